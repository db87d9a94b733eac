"""Walking a recorded graph: forwards for values, backwards for gradients. Neither walk recurses."""

from collections.abc import Mapping
from operator import attrgetter
from typing import Any

import numpy as np

from khata.graph import paper, pulls
from khata.graph.node import Node, Undefined, Value, as_value


def strict() -> np.errstate:
    """Within this, NumPy raises where it would warn and carry on with NaN."""
    return np.errstate(all="raise", under="ignore")


def topological_order(*outputs: Node) -> list[Node]:
    """Every node that the outputs depend on, each after its inputs."""
    found, seen = list(dict.fromkeys(outputs)), set(outputs)
    for node in found:
        for source in node.inputs:
            if source not in seen:
                seen.add(source)
                found.append(source)
    return sorted(found, key=attrgetter("serial"))


def forward(output: Node, changed: Mapping[Node, Any] | None = None) -> dict[Node, Value]:
    """The value of every node, with some nodes given new values. Only what depends on those is computed again."""
    values = {node: as_value(value) for node, value in (changed or {}).items()}
    stale = set(values)
    with strict():
        for node in topological_order(output):
            if node in values:
                continue
            if node.op and not stale.isdisjoint(node.inputs):
                values[node] = node.op(*[Node(values[source]) for source in node.inputs]).value
                stale.add(node)
            else:
                values[node] = node.value
    return values


class Gradients(dict[Node, Value]):
    """∂output/∂node by node. It is 0 for a node that the output does not depend on."""

    def __missing__(self, node: Node) -> Value:
        return np.zeros(node.shape) if node.shape else 0


def backward(output: Node, upstream: Any = None) -> Gradients:
    """The chain rule from the output down: each input gets upstream × local gradient, summed over every path to it.

    Constants get none. For an output that is an array, `upstream` weighs its entries, by default all with 1.
    """
    ones = np.ones(output.shape) if output.shape else 1
    gradients = Gradients({output: ones if upstream is None else as_value(upstream)})
    with strict():
        for node in reversed(topological_order(output)):
            if node.op is None or node not in gradients:
                continue
            gradient, position = gradients[node], 0
            for source in node.inputs:
                if source.op is not None or type(source) is not Node:
                    share = passed_back(gradient, node, position)
                    if share is not None:
                        gradients[source] = paper.add(gradients[source], share) if source in gradients else share
                position += 1  # noqa: SIM113 (enumerate costs a tenth of the pass)
    return gradients


def passed_back(upstream: Value, node: Node, position: int) -> Value:
    """What one edge carries back, from a node to its input at `position`. None if no gradient flows there."""
    op, inputs = node.op, node.inputs
    assert op is not None
    try:
        if op.local:
            if len(inputs) == 2:  # the usual case, spared a list
                local = op.local[position](inputs[0].value, inputs[1].value, node.value)
            else:
                local = op.local[position](*[source.value for source in inputs], node.value)
            share = upstream * (local.value if isinstance(local, Node) else local)
            return share if type(share) is float else _unbroadcast(share, inputs[position].shape)
        if position < len(op.pull):
            share = op.pull[position](upstream, *[source.value for source in inputs], node.value)
            return paper.tidy(share.value if isinstance(share, Node) else share)
        if op.moves and position < (op.operands or len(inputs)):
            return pulls.rearranged(upstream, node, position)
    except (ArithmeticError, ValueError) as cause:
        raise Undefined(op, inputs, cause) from None
    return None


def _unbroadcast(share: Value, shape: tuple[int, ...]) -> Value:
    """An entry that broadcasting used many times collects the gradient of every use."""
    if not isinstance(share, np.ndarray) or share.shape == shape:
        return paper.tidy(share)
    added = share.ndim - len(shape)
    axes = (*range(added), *(added + axis for axis, size in enumerate(shape) if size == 1))
    return paper.tidy(np.reshape(share.sum(axes), shape))


def local_gradient(node: Node, position: int = 0) -> Node:
    """∂node/∂input in textbook form, as a graph that can be printed: for y = σ(x) it is y·(1 − y)."""
    recorded = node.inputs[0] if node.op and node.op.name == "same" and node.inputs[0].op else node
    if recorded.op is None or not recorded.op.local:
        raise ValueError(f"{node!r} is not an entry-by-entry operation")
    local = recorded.op.local[position](*recorded.inputs, node)
    return local if isinstance(local, Node) else Node(local)


def finite_difference(output: Node, node: Node, step: float = 1e-5) -> Value:
    """The slope of a scalar output, measured by nudging each entry of a node both ways: the check on `backward`."""
    at = np.array(node.value, dtype=float)
    slopes = np.zeros(at.shape)
    for where in np.ndindex(at.shape):
        nudge = np.zeros(at.shape)
        nudge[where] = step
        above, below = (forward(output, {node: paper.tidy(at + way * nudge)})[output] for way in (1, -1))
        slopes[where] = (above - below) / (2 * step)
    return paper.tidy(slopes)
