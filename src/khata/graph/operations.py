"""The table of operations: each one's value, how it is written, its NumPy, and its local gradients.

In a rule, `a`, `b` and `x` are inputs, `y` is the result and `g` is the gradient from upstream.
At a kink the slope is 0 for ReLU and |x|, and goes to the first operand for max and min.
"""

import math
from collections.abc import Callable
from functools import reduce
from typing import Any

import numpy as np

from khata.graph import paper, pulls
from khata.graph import terms as write
from khata.graph.node import OPERATIONS, Node, Operation, Rule, as_value, variable
from khata.graph.terms import Binding


def _row(name: str, value: Rule, notation: Callable[..., write.Term] | None, code: str, **rules: Any) -> Operation:
    OPERATIONS[name] = Operation(name, value, notation, code, **rules)
    return OPERATIONS[name]


def _each(name: str, value: Rule, notation: Callable[..., write.Term], code: str, *local: Rule) -> Operation:
    """An operation that works entry by entry."""
    return _row(name, value, notation, code, local=local)


def _smooth(name: str, of_scalar: Rule, of_array: Rule, local: Rule, written: str = "") -> Operation:
    value = paper.function(of_scalar, of_array)
    return _each(name, value, write.call(written or name), f"np.{of_array.__name__}({{0}})", local)


def _stepwise(name: str, value: Rule, notation: Callable[..., write.Term], code: str) -> Operation:
    return _each(name, value, notation, code, _zero)


def _comparison(name: str, value: Rule, sign: str, code: str) -> Operation:
    return _each(name, value, write.infix(sign, Binding.RELATION), code, _zero, _zero)


def _reduction(name: str, value: Rule, notation: Any, function: str, pull: Rule, spell: Rule | None) -> Operation:
    """`op(x)` reduces all entries; `op(x, 0)` each column and `op(x, 1)` each row."""
    return _row(name, value, notation, f"{function}({{all}})", pull=(pull,), spell=spell, operands=1)


def _move(name: str, move: Rule, notation: Any, code: str, operands: int | None = 1) -> Operation:
    return _row(name, _tidied(move), notation, code, moves=True, spell=move, operands=operands)


def _zero(*_: Any) -> int:
    return 0


def _unwritten(term: write.Term) -> write.Term:
    return term


def _sigmoid(x: Any) -> Any:
    return paper.tidy(np.exp(-np.logaddexp(0, -paper.real(x))))


def _softmax(x: Any) -> Any:
    exps = np.exp(paper.real(x) - np.max(paper.real(x), axis=-1, keepdims=True))
    return exps / exps.sum(axis=-1, keepdims=True)


def _pick(choose: Rule) -> Rule:
    return lambda a, b: paper.tidy(choose(a, b, dtype=object) if type(a) is type(b) is int else choose(a, b))


def _tidied(function: Rule) -> Rule:
    return lambda *values: paper.tidy(function(*values))


def _stack(*parts: Any) -> Any:
    return np.stack(parts) if isinstance(parts[0], np.ndarray) else as_value(parts)


def _index(x: Any, where: Any) -> Any:
    return x[where.astype(int) if isinstance(where, np.ndarray) and where.dtype == object else where]


def _spelled_norm(x: Any) -> Any:
    return sqrt(np.sum(x**2)) if x.ndim == 1 else np.frompyfunc(sqrt, 1, 1)(np.sum(x**2, -1))


PI = variable("pi", math.pi, "π")

# fmt: off
same = _each("same", lambda x: x, _unwritten, "{0}", lambda x, y: 1)
add = _each("add", paper.add, write.infix(" + ", Binding.SUM, associative=True), "{0} + {1}",
            lambda a, b, y: 1, lambda a, b, y: 1)
subtract = _each("subtract", paper.subtract, write.infix(" − ", Binding.SUM), "{0} - {1}",
                 lambda a, b, y: 1, lambda a, b, y: -1)
multiply = _each("multiply", paper.multiply, write.infix("×", Binding.PRODUCT, associative=True), "{0} * {1}",
                 lambda a, b, y: b, lambda a, b, y: a)
divide = _each("divide", paper.divide, write.Ratio, "{0} / {1}",
               lambda a, b, y: 1 / b, lambda a, b, y: -a / b**2)
power = _each("power", paper.power, write.Power, "{0} ** {1}",
              pulls.power_by_base, pulls.power_by_exponent)
negate = _each("negate", lambda x: -1 * x, write.negative, "-{0}", lambda x, y: -1)
absolute = _each("absolute", abs, write.between("|", "|"), "np.abs({0})", lambda x, y: sign(x))
sqrt = _each("sqrt", paper.function(math.sqrt, np.sqrt), write.Root, "np.sqrt({0})", lambda x, y: 1 / (2 * y))

exp = _smooth("exp", math.exp, np.exp, lambda x, y: y)
log = _smooth("log", math.log, np.log, lambda x, y: 1 / x, "ln")
log2 = _smooth("log2", math.log2, np.log2, lambda x, y: 1 / (x * log(2)), "log₂")
log10 = _smooth("log10", math.log10, np.log10, lambda x, y: 1 / (x * log(10)), "log₁₀")
sin = _smooth("sin", math.sin, np.sin, lambda x, y: cos(x))
cos: Operation = _smooth("cos", math.cos, np.cos, lambda x, y: -sin(x))
tanh = _smooth("tanh", math.tanh, np.tanh, lambda x, y: 1 - y**2)
sigmoid = _each("sigmoid", _sigmoid, write.call("σ"), "1 / (1 + np.exp(-{0}))", lambda x, y: y * (1 - y))
relu = _each("relu", lambda x: _pick(np.maximum)(x, 0), write.call("ReLU"), "np.maximum({0}, 0)",
             lambda x, y: relu_slope(x))
maximum = _each("maximum", _pick(np.maximum), write.call("max"), "np.maximum({all})",
                lambda a, b, y: 1 * (a >= b), lambda a, b, y: 1 * (a < b))
minimum = _each("minimum", _pick(np.minimum), write.call("min"), "np.minimum({all})",
                lambda a, b, y: 1 * (a <= b), lambda a, b, y: 1 * (a > b))

relu_slope: Operation = _stepwise("relu_slope", lambda x: 1.0 * (x > 0), write.call("ReLU′"), "np.heaviside({0}, 0)")
sign: Operation = _stepwise("sign", _tidied(np.sign), write.call("sign"), "np.sign({0})")
floor = _stepwise("floor", paper.floor, write.between("⌊", "⌋"), "np.floor({0})")
ceil = _stepwise("ceil", paper.ceil, write.between("⌈", "⌉"), "np.ceil({0})")
truncate = _stepwise("truncate", paper.truncate, write.call("trunc"), "np.trunc({0})")
round_even = _stepwise("round_even", paper.round_even, write.call("round"), "np.round({0})")
round_away = _stepwise("round_away", paper.round_away, write.call("round"), "np.trunc({0} + np.copysign(0.5, {0}))")

less = _comparison("less", paper.less, " < ", "{0} < {1}")
at_most = _comparison("at_most", paper.at_most, " ≤ ", "{0} <= {1}")
greater = _comparison("greater", paper.greater, " > ", "{0} > {1}")
at_least = _comparison("at_least", paper.at_least, " ≥ ", "{0} >= {1}")
equal = _row("equal", paper.equal, write.infix(" = ", Binding.RELATION), "np.allclose({all})")
where = _each("where", _tidied(np.where), write.call("where"), "np.where({all})",
              _zero, lambda test, a, b, y: 1 * test, lambda test, a, b, y: 1 - test)

matmul = _row("matmul", paper.matmul, write.infix("·", Binding.PRODUCT), "{0} @ {1}",
              pull=(pulls.matmul_left, pulls.matmul_right), spell=np.matmul)
outer = _row("outer", np.outer, write.infix(" ⊗ ", Binding.PRODUCT), "np.outer({all})",
             pull=(pulls.outer_left, pulls.outer_right), spell=np.outer)
softmax = _row("softmax", _softmax, write.call("softmax"), "np.exp({0} - np.logaddexp.reduce({0}, -1, keepdims=True))",
               pull=(pulls.softmax,))
cumprod = _row("cumprod", np.cumprod, write.call("cumprod"), "np.cumprod({0})", pull=(pulls.cumprod,), spell=np.cumprod)
cumsum: Operation = _row("cumsum", np.cumsum, write.call("cumsum"), "np.cumsum({0})",
              pull=(lambda g, x, y: pulls.unflattened(cumsum(g[::-1])[::-1], x),), spell=np.cumsum)
one_hot = _row("one_hot", lambda at, size: np.equal.outer(at, np.arange(size)).astype(float), write.call("onehot"),
               "np.eye({1})[{0}]", operands=1)
ranked = _row("ranked", paper.ranked, write.call("order"), "np.argsort(-{0}, kind='stable')")

total = _reduction("total", paper.total, write.prefix("Σ"), "np.sum", pulls.total, np.sum)
mean = _reduction("mean", paper.mean, write.call("mean"), "np.mean", pulls.mean,
                  lambda x, axis=None: np.sum(x, axis) / paper.members(x, axis))
product = _reduction("product", _tidied(np.prod), write.prefix("Π"), "np.prod", pulls.product, np.prod)
largest = _reduction("largest", _tidied(np.max), write.call("max"), "np.max", pulls.extreme, None)
smallest = _reduction("smallest", _tidied(np.min), write.call("min"), "np.min", pulls.extreme, None)
norm = _row("norm", lambda x: paper.tidy(np.linalg.norm(paper.real(x), axis=-1)), write.between("‖", "‖"),
            "np.linalg.norm({0}, axis=-1)", pull=(pulls.norm,), spell=_spelled_norm)

index = _move("index", _index, _unwritten, "{0}[{1}]")
pick = _move("pick", lambda rows, at: rows[np.arange(len(at)), at.astype(int)], _unwritten,
             "{0}[np.arange(len({1})), {1}]")
transpose = _move("transpose", np.transpose, lambda x: write.Power(x, write.Word("T")), "{0}.T")
column = _move("column", lambda x: np.reshape(x, (-1, 1)), _unwritten, "np.reshape({0}, (-1, 1))")
reshape = _move("reshape", np.reshape, _unwritten, "np.reshape({all})")
diagonal = _move("diagonal", np.diagonal, write.call("diag"), "np.diagonal({0})")
stack = _move("stack", _stack, lambda *parts: write.vector(parts), "np.array([{all}])", None)
concatenate = _move("concatenate", lambda *parts: np.hstack(parts), lambda *parts: write.vector(parts),
                    "np.hstack([{all}])", None)
# fmt: on


def added(terms: Any) -> Node:
    """The terms joined by plus signs, with no leading 0 as Python's `sum` would write."""
    summed: Node = reduce(add, terms)
    return summed


def quotients(top: Node, bottom: Node, otherwise: float = 0) -> Node:
    """`top / bottom` along a vector, with an agreed value wherever `bottom` is 0."""
    if bottom.value.all():
        return top / bottom
    return stack(*[(top[n] if top.ndim else top) / by if by else otherwise for n, by in enumerate(bottom)])


def procedure(function: Rule) -> Operation:
    """Make a discrete procedure (counting, merging, cutting) an operation.

    It has no formula, so a solution shows only what it gave. Exported code carries the function's source,
    which may therefore use only its arguments, `np` and what it imports itself.
    """

    def value(*inputs: Any) -> Any:
        return as_value(paper.tidy(function(*inputs)))

    value.__wrapped__ = function  # type: ignore[attr-defined]
    return Operation(function.__name__, value, None, f"{function.__name__}({{all}})")
