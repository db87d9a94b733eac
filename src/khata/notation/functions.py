"""The functions that may be typed, under each of their usual names."""

from collections.abc import Callable
from functools import reduce

from khata.graph import operations as ops
from khata.graph.node import Node, Operation

Function = Callable[..., Node]


def _of_one(op: Function) -> Function:
    """Several arguments are the entries of one vector, as in exp(0, −1, −2.5)."""
    return lambda *operands: op(operands[0] if len(operands) == 1 else ops.stack(*operands))


def _extreme(of_entries: Operation, of_two: Operation) -> Function:
    return lambda *operands: of_entries(operands[0]) if len(operands) == 1 else reduce(of_two, operands)


def _along(op: Operation, axis: int) -> Function:
    return lambda x: op(x, axis)


def _round(x: Node, places: Node | None = None) -> Node:
    return ops.round_even(x) if places is None else ops.round_even(x * 10**places) / 10**places


def _clip(x: Node, low: Node, high: Node) -> Node:
    return ops.minimum(ops.maximum(x, low), high)


def _log(x: Node, base: Node | None = None) -> Node:
    return ops.log(x) if base is None else ops.log(x) / ops.log(base)


_SINGLE: dict[str, Function] = {
    "sigmoid σ sigma sig logistic expit": ops.sigmoid,
    "tanh": ops.tanh,
    "relu": ops.relu,
    "exp": ops.exp,
    "ln loge": ops.log,
    "log2 lg": ops.log2,
    "log10": ops.log10,
    "sqrt": ops.sqrt,
    "abs": ops.absolute,
    "sin": ops.sin,
    "cos": ops.cos,
    "softmax": ops.softmax,
    "sum": ops.total,
    "mean avg average": ops.mean,
    "prod": ops.product,
    "norm": ops.norm,
    "floor": ops.floor,
    "ceil": ops.ceil,
    "trunc int": ops.truncate,
    "sign": ops.sign,
    "relu'": ops.relu_slope,
    "order": ops.ranked,
    "cumsum": ops.cumsum,
    "cumprod": ops.cumprod,
    "transpose": ops.transpose,
    "diag": ops.diagonal,
}
_REDUCTIONS = {"sum": ops.total, "mean": ops.mean, "prod": ops.product, "max": ops.largest, "min": ops.smallest}

FUNCTIONS: dict[str, Function] = {
    **{name: _of_one(op) for names, op in _SINGLE.items() for name in names.split()},
    **{way + name: _along(op, axis) for name, op in _REDUCTIONS.items() for axis, way in enumerate(("col", "row"))},
    **dict.fromkeys(("max", "maximum"), _extreme(ops.largest, ops.maximum)),
    **dict.fromkeys(("min", "minimum"), _extreme(ops.smallest, ops.minimum)),
    **dict.fromkeys(("dot", "matmul"), lambda a, b: a @ b),
    "outer": lambda a, b: ops.outer(a, b),
    "pow": lambda a, b: a**b,
    "clip": _clip,
    "clamp": _clip,
    "round": _round,
    "log": _log,
}
_PLAIN = str.maketrans("₀₁₂ₑ", "012e", "_")


def function_named(name: str) -> Function | None:
    """ReLU is relu, and log₂ and log_2 are log2."""
    lowered = name.lower()
    return FUNCTIONS.get(lowered.translate(_PLAIN) if lowered.startswith("log") else lowered)
