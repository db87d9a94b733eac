"""How far a value may lie from what its written operands give, when some of them are rounded."""

from collections.abc import Mapping
from itertools import product
from typing import Any

import numpy as np

from khata.graph import Node, Value, topological_order
from khata.graph import operations as ops
from khata.locale.numbers import Real

Span = tuple[Value, Value]  # the least and the most that it may be

MOST_NUDGES = 256

_RISING = frozenset({ops.total, ops.mean, ops.largest, ops.smallest, ops.cumsum})


def spread(output: Node, loose: Mapping[Node, Span]) -> Span:
    """Push the spans of the loose leaves through the graph."""
    spans = dict(loose)
    for node in topological_order(output) if loose and output.op else ():
        if node.op and not spans.keys().isdisjoint(node.inputs):
            try:
                spans[node] = _through(node, [spans.get(source) or (source.value,) for source in node.inputs])
            except ArithmeticError, ValueError, TypeError, IndexError:  # the span reaches past an edge, as at ln 0
                continue
    return spans.get(output) or (output.value, output.value)


def around(size: Real, place: float) -> Span:
    """What a number may have been before it was rounded or cut short at this place."""
    return size - place / 2, size + place * (1 - 1e-6)


def entries(value: Value) -> list[Any]:
    return value.ravel().tolist() if type(value) is np.ndarray else [value]


def hull(*values: Value) -> Span:
    if np.ndarray in map(type, values):
        stacked = np.array(np.broadcast_arrays(*values), dtype=float)
        return stacked.min(0), stacked.max(0)
    return min(values), max(values)


def _through(node: Node, ends: list[tuple[Value, ...]]) -> Span:
    op = node.op
    assert op is not None
    if op.local:
        return hull(node.value, *[op.value(*corner) for corner in product(*ends)])
    if op.moves or op in _RISING:
        return op.value(*[end[0] for end in ends]), op.value(*[end[-1] for end in ends])
    return _nudged(node, ends)


def _nudged(node: Node, ends: list[tuple[Value, ...]]) -> Span:
    """Where entries mix, as in a matrix product, move each to its two ends in turn and add up the effects."""
    assert node.op is not None
    values, low, high = [source.value for source in node.inputs], node.value, node.value
    for at, span in enumerate(ends):
        if len(span) < 2 or np.size(span[0]) > MOST_NUDGES:
            continue
        for entry in np.ndindex(np.shape(values[at])):
            moves = []
            for end in span:
                moved = np.array(values[at], dtype=float)
                moved[entry] = np.asarray(end)[entry]
                moves.append(node.op.value(*values[:at], moved, *values[at + 1 :]) - node.value)
            down, up = hull(0, *moves)
            low, high = low + down, high + up
    return low, high
