"""Check a gradient with no calculus: nudge an input both ways and measure the slope."""

from collections.abc import Mapping

import numpy as np

from khata import graph
from khata.graph import Named, Node, Operation, Undefined, Value, backward, forward, variable
from khata.graph.printer import plain
from khata.graph.spelling import entry_symbol
from khata.graph.terms import Binding, Symbol, infix
from khata.sheet import Sheet

NUDGES = (1e-3, 1e-5, 1e-7)
TOLERANCE = 1e-4
SLIGHT = 1e-8  # a slope that passes for 0
FLOAT_NOISE = 1e-15

_KINKED = (graph.relu, graph.absolute, graph.maximum, graph.minimum, graph.largest, graph.smallest)
_STEPPED = (graph.floor, graph.ceil, graph.round_even, graph.round_away, graph.truncate, graph.sign)

near = Operation(
    "near",
    lambda a, b: bool(abs(a - b) <= TOLERANCE * abs(a) + SLIGHT),
    infix(" ≈ ", Binding.RELATION),
    f"np.isclose({{all}}, rtol={TOLERANCE})",
)


def check_slope(s: Sheet, output: Named, leaf: Named, gradient: Node) -> None:
    """Check the gradient's steepest entry, with the sentence `slope` of `[checks]`."""
    where = tuple(map(int, np.unravel_index(np.argmax(np.abs(gradient.value)), gradient.shape)))
    name = entry_symbol(leaf.symbol, where if where[1:] else where[0]) if where else leaf.symbol
    s.check(
        "slope",
        lambda: near(_measured(output, leaf, where), gradient[where] if where else gradient),
        name=plain(Symbol(name)),
    )


def _measured(output: Named, leaf: Named, where: tuple[int, ...]) -> Node:
    """The central difference, at the largest nudge that can be trusted. At a kink there is none."""
    entry = np.zeros(leaf.shape)
    entry[where] = 1
    pieces = _pieces(forward(output))
    noise = FLOAT_NOISE * sum(np.sum(np.abs(node.value * slope)) for node, slope in backward(output).items())
    for nudge in NUDGES:
        try:
            runs = [forward(output, {leaf: leaf.value + way * nudge * entry}) for way in (1, -1, 0.5, -0.5)]
        except Undefined:  # the nudge left a function's domain
            continue
        above, below, just_above, just_below = (run[output] for run in runs)
        slope = (above - below) / (2 * nudge)
        doubt = abs(slope - (just_above - just_below) / nudge) + (noise + FLOAT_NOISE * abs(above)) / nudge
        if near.value(slope, slope + 4 * doubt) and all(_pieces(run) == pieces for run in runs):
            return variable("rise", above - below, f"Δ{output.symbol}") / (2 * nudge)
    raise Undefined(near, (output,), ArithmeticError("no slope can be measured here"))


def _pieces(values: Mapping[Node, Value]) -> list[bytes]:
    """Which smooth piece each kinked or stepped operation is on."""
    sides = [np.asarray(values[node], float) for node in values if node.op in _STEPPED]
    sides += [np.equal(values[source], values[node]) for node in values if node.op in _KINKED for source in node.inputs]
    sides += [np.equal(values[node], 0) for node in values if node.op in _KINKED]
    return [side.tobytes() for side in sides]
