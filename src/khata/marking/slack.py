"""How far an answer may drift when every step on the way to it is rounded, as it is on paper."""

import math

import numpy as np

from khata.graph import Named, Node, Undefined, Value, backward, matmul, topological_order
from khata.marking.agreement import SAFE_DIGITS

OTHER_ROUTES = 1.5  # a learner's steps are not exactly khata's, and a few are rounded twice


def slack(node: Node, entry: int, place: float, digits: int, *, counts_too: bool = False) -> float:
    """The most that one entry of a node moves if each inexact intermediate is rounded as the answer was.

    That is to the answer's last `place`, keeping 3 significant digits, or to its significant `digits`. Each
    rounding is carried to the answer by the gradient. Counts stay exact unless the answer is itself approximate.
    """
    upstream = np.eye(1, node.value.size, entry).reshape(node.shape) if node.shape else 1
    try:
        gradients = backward(node, upstream)
    except Undefined:  # an infinite slope, as under a root of 0
        return 0
    drift, final = 0.0, _unwrapped(node)
    for earlier in topological_order(node):
        if earlier not in gradients or earlier.op is None or isinstance(earlier, Named) or earlier.op.moves:
            continue
        products = earlier.inputs[0].shape[-1] if earlier.op is matmul and earlier.inputs[0].ndim else 0
        roundings = products + (earlier is not final)
        if roundings and (counts_too or not _is_count(earlier.value)):
            error = _rounding_error(earlier.value, place, max(digits, SAFE_DIGITS))
            drift += roundings * float(np.sum(np.abs(gradients[earlier]) * error))
    return drift if math.isfinite(drift) else 0


def _unwrapped(node: Node) -> Node:
    while isinstance(node, Named) and node.inputs:
        node = node.inputs[0]
    return node


def _is_count(value: Value) -> bool:
    return value.dtype != float if isinstance(value, np.ndarray) else not isinstance(value, float)


def _rounding_error(value: Value, place: float, digits: int) -> Value:
    size = np.abs(np.asarray(value, dtype=float))
    size = np.where((size > 1e-290) & np.isfinite(size), size, 1.0)  # a zero or a masked score needs no rounding
    leading = 10.0 ** np.floor(np.log10(size))
    by_place, by_digits = np.minimum(place, leading / 100), leading / 10.0 ** (digits - 1)
    return np.maximum(OTHER_ROUTES * _half(size, by_place), _half(size, by_digits))


def _half(size: Value, unit: Value) -> Value:
    """Half a unit, or nothing where the value ends at that unit anyway."""
    units = size / np.maximum(unit, size * 1e-20)  # a float has no finer digits
    return np.where(np.abs(units - np.round(units)) < 1e-9, 0.0, unit / 2)
