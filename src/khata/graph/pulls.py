"""The gradient rules that are too long for their row in the table of operations."""

from typing import Any

import numpy as np

from khata.graph import paper
from khata.graph.node import OPERATIONS, Node


def _value(x: Any) -> Any:
    return x.value if isinstance(x, Node) else x


def _ndim(x: Any) -> int:
    return getattr(x, "ndim", 0)


def power_by_base(base: Any, exponent: Any, _: Any) -> Any:
    """n·xⁿ⁻¹, written as a textbook does for the plain cases: 2x, not 2·x^(2 − 1)."""
    if isinstance(exponent, Node) and type(exponent) is Node and exponent.op is None and not exponent.ndim:
        exponent = exponent.value
    if isinstance(exponent, int | float) and exponent in (0, 1, 2):
        return exponent * base if exponent == 2 else exponent
    return exponent * OPERATIONS["power"](base, exponent - 1)


def power_by_exponent(base: Any, _: Any, y: Any) -> Any:
    """y·ln x. Where x ≤ 0 the exponent cannot move freely, and gets no gradient."""
    positive = _value(base) > 0
    return y * OPERATIONS["log"](base if np.all(positive) else paper.tidy(np.where(positive, _value(base), 1.0)))


def matmul_left(g: Any, a: Any, b: Any, _: Any) -> Any:
    if _ndim(b) == 1:
        return g * b if _ndim(a) == 1 else OPERATIONS["outer"](g, b)
    return g @ b.T


def matmul_right(g: Any, a: Any, b: Any, _: Any) -> Any:
    if _ndim(a) == 1:
        return g * a if _ndim(b) == 1 else OPERATIONS["outer"](a, g)
    return a.T @ g


def _axis(rest: tuple[Any, ...]) -> Any:
    """After a reduction's operand come its axis, if it has one, and its result."""
    return _value(rest[0]) if len(rest) == 2 else None


def _spread(reduced: Any, axis: Any) -> Any:
    """Give a reduction's result back the axis that it lost, so that it broadcasts over the operand."""
    return OPERATIONS["column"](reduced) if axis in (1, -1) and _ndim(reduced) else reduced


def total(g: Any, x: Any, *rest: Any) -> Any:
    return _spread(g, _axis(rest)) * np.ones(np.shape(_value(x)))


def mean(g: Any, x: Any, *rest: Any) -> Any:
    return total(g, x, *rest) / (np.size(_value(x)) // np.size(_value(g)))


def extreme(g: Any, x: Any, *rest: Any) -> Any:
    """All of the gradient goes to the first entry that is the largest (or the smallest)."""
    axis = _axis(rest)
    hits = _value(x) == _value(_spread(rest[-1], axis))
    return total(g, x, *rest) * (hits & (np.cumsum(hits, axis).reshape(np.shape(hits)) == 1))


def product(g: Any, x: Any, *rest: Any) -> Any:
    """The product of the other entries, found without dividing: one of them may be 0."""
    axis = _axis(rest)
    zero = np.equal(_value(x), 0)
    safe = np.where(zero, 1.0, paper.real(_value(x)))
    others = np.prod(safe, axis, keepdims=True) / safe
    return total(g, x, *rest) * np.where(np.sum(zero, axis, keepdims=True) > zero, 0.0, others)


def cumprod(g: Any, x: Any, _: Any) -> Any:
    upstream, factors = _value(g), np.ravel(paper.real(_value(x)))
    later = np.array(upstream, dtype=float)
    for i in range(len(factors) - 2, -1, -1):
        later[i] += later[i + 1] * factors[i + 1]
    return unflattened(later * np.cumprod([1.0, *factors[:-1]]), x)


def outer_left(g: Any, a: Any, b: Any, _: Any) -> Any:
    return unflattened(g @ _flattened(b), a)


def outer_right(g: Any, a: Any, b: Any, _: Any) -> Any:
    return unflattened(_flattened(a) @ g, b)


def _flattened(x: Any) -> Any:
    """As in NumPy, an operation on vectors takes anything else as one long vector."""
    return x if _ndim(x) == 1 else np.ravel(_value(x))


def unflattened(g: Any, x: Any) -> Any:
    return g if _ndim(x) == 1 else np.reshape(_value(g), np.shape(_value(x)))[()]


def norm(g: Any, x: Any, y: Any) -> Any:
    return _spread(g / y, -1) * x


def softmax(g: Any, _: Any, y: Any) -> Any:
    if not _ndim(y):  # a lone number's softmax is always 1
        return 0 * g
    return y * (g - _spread(OPERATIONS["total"](g * y, -1), -1) if _ndim(y) > 1 else g - g @ y)


def rearranged(g: Any, node: Node, position: int) -> Any:
    """For any operation that only moves entries: number an operand's entries, move the numbers, see where each went."""
    assert node.op is not None
    moved, settings = node.inputs[: node.op.operands], node.inputs[node.op.operands or len(node.inputs) :]
    tags = [np.zeros(operand.shape) for operand in moved]
    shape, size = tags[position].shape, tags[position].size
    tags[position] = np.arange(1.0, size + 1).reshape(shape)
    sources = np.ravel(node.op.value(*tags, *map(_value, settings))).astype(int)
    return paper.tidy(np.bincount(sources, np.ravel(paper.real(_value(g))), size + 1)[1:].reshape(shape))
