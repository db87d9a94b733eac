"""From nodes to terms. A node can be written three ways: as a formula, with its numbers put in, or as its value."""

from collections.abc import Callable
from fractions import Fraction
from functools import lru_cache
from typing import Any

import numpy as np

from khata.graph import operations as ops
from khata.graph import terms as write
from khata.graph.node import Named, Node, Value
from khata.graph.terms import ELLIPSIS, Binding, Matrix, Number, Power, Row, Sign, Symbol, Term, Word
from khata.locale.numbers import DIGITS, figures, grouped

MOST_ENTRIES = 12  # in a vector, before it is cut short
MOST_SIDE = 8  # rows or columns of a matrix, likewise
MOST_OPERANDS = 64  # entries that may take part in a product spelled out
MOST_DEPTH = 60  # operations within one another, likewise

_REDUCTIONS = {"Σ": "sum", "Π": "prod"}
_PRODUCTS = {sign: write.infix(sign, Binding.PRODUCT, associative=True) for sign in ("·", "×", " ⊙ ")}
_AT_A_GLANCE = (ops.largest, ops.smallest, ops.one_hot)
_OPPOSITES = {ops.less: ops.at_least, ops.at_most: ops.greater, ops.greater: ops.at_most, ops.at_least: ops.less}


def literal(value: Value, digits: int = DIGITS, *, commas: bool = True) -> Term:
    """A value on its own. Numbers in a list go without commas between their thousands, which would split them."""
    if type(value) is float or type(value) is int:
        return _number(value, digits, commas)
    if isinstance(value, np.ndarray) and value.ndim == 2:
        return Matrix(_short(value, MOST_SIDE, lambda row: _entries(row, MOST_SIDE, digits), [Sign("⋮")]))
    if isinstance(value, np.ndarray | list | tuple):
        return write.vector(_entries(value, MOST_ENTRIES, digits))
    if isinstance(value, dict):
        pairs = _short(list(value), MOST_ENTRIES, lambda key: _pair(key, value[key], digits), ELLIPSIS)
        return write.Fence("{", write.joined(pairs), "}")
    if isinstance(value, bool | np.bool_):
        return Number(str(int(value)))
    if isinstance(value, Fraction | np.number):
        return _number(value.item() if isinstance(value, np.number) else value, digits, commas)
    return Word(f"“{value}”")


@lru_cache(maxsize=4096, typed=True)  # a solution writes each value several times
def _number(value: int | float | Fraction, digits: int, commas: bool) -> Term:
    mantissa, exponent = figures(value, digits)
    size = mantissa.lstrip("−")
    term: Term = Number(grouped(size) if commas else size)
    if exponent:
        scale = Power(Number("10"), _number(exponent, 0, False))
        term = scale if size == "1" else Row((term, Sign("×"), scale), Binding.PRODUCT)
    return term if size == mantissa else write.negative(term)


def _pair(key: Any, value: Value, digits: int) -> Term:
    return Row((literal(key), Sign(": "), literal(value, digits, commas=False)))


def _entries(values: Any, most: int, digits: int) -> list[Term]:
    if isinstance(values, np.ndarray) and values.ndim == 1 and len(values) <= most:
        values = values.tolist()  # Python's own numbers are written much sooner than NumPy's
    return _short(values, most, lambda entry: literal(entry, digits, commas=False), ELLIPSIS)


def _short(items: Any, most: int, written: Callable[[Any], Any], gap: Any) -> list[Any]:
    return [*map(written, items)] if len(items) <= most else [*map(written, items[:3]), gap, written(items[-1])]


def formula(node: Node, digits: int = DIGITS) -> Term:
    """A node in the symbols of the inputs and steps that it is made from."""

    def leaf(node: Node, commas: bool) -> Term | None:
        if isinstance(node, Named):
            return Symbol(node.symbol)
        if node.op in (ops.index, ops.pick) and isinstance(whole := node.inputs[0], Named):
            at = node.inputs[1]
            if isinstance(at, Named):
                return Symbol(f"{whole.symbol}[{at.symbol}]")
            return Symbol(entry_symbol(whole.symbol, at.value + whole.first if whole.first else at.value))
        return None if node.op and node.op.notation else literal(node.value, digits, commas=commas)

    return _written(node, leaf, "·")


def substitution(node: Node, digits: int = DIGITS) -> Term:
    """The same formula with each symbol's value in its place. A comparison is written the way it came out."""

    def leaf(node: Node, commas: bool) -> Term | None:
        return literal(node.value, places(node, digits), commas=commas) if is_looked_up(node) else None

    if node.op in _OPPOSITES and node.value is False:
        node = _OPPOSITES[node.op](*node.inputs)
    return _written(node, leaf, "×")


def places(node: Node, digits: int) -> int:
    return digits + node.spare_digits if isinstance(node, Named) else digits


def has_symbols(node: Node) -> bool:
    """Whether its formula says anything that its numbers do not."""
    pending = [node]
    for part in pending:
        if isinstance(part, Named):
            return True
        if part.op and part.op.notation:
            pending += part.inputs[: part.op.operands]
    return False


def is_looked_up(node: Node) -> bool:
    """Whether a node's value is simply at hand: an input, a step, a procedure's answer, or a piece of one of them."""
    if node.op is None or isinstance(node, Named) or node.op.notation is None:
        return True
    return (node.op.moves or node.op in _AT_A_GLANCE) and all(map(is_looked_up, node.inputs[: node.op.operands]))


def _written(node: Node, leaf: Callable[[Node, bool], Term | None], times: str, commas: bool = True) -> Term:
    if term := leaf(node, commas):
        return term
    if node.op is ops.multiply:
        left, right = node.inputs
        sign = " ⊙ " if isinstance(left.value, np.ndarray) and isinstance(right.value, np.ndarray) else times
        return _PRODUCTS[sign](_unambiguous(_written(left, leaf, times, commas)), _written(right, leaf, times, commas))
    spine = [node]  # a long sum leans left, and is walked down without recursing
    while spine[-1].op is ops.add and (below := spine[-1].inputs[0]).op is ops.add:
        spine.append(below)
    node, op = spine.pop(), node.op
    assert op is not None and op.notation is not None
    listed = len(node.inputs[: op.operands]) > 1 and op in (ops.maximum, ops.minimum, ops.stack, ops.concatenate)
    parts = [_written(source, leaf, times, commas and not listed) for source in node.inputs[: op.operands]]
    if op is ops.index:
        return Row((write.enclosed(parts[0], Binding.ATOM), Word(_subscript(node.inputs[1].value))), Binding.ATOM)
    term = op.notation(*parts)
    if op.operands == 1 and len(node.inputs) == 2 and not op.moves and node.inputs[0].ndim == 2:
        term = _along(term, node.inputs[1].value)
    for above in reversed(spine):
        term = op.notation(term, _written(above.inputs[1], leaf, times, commas))
    return term


def _unambiguous(factor: Term) -> Term:
    """A first factor that is negative gets brackets too: (−0.25)×2."""
    return write.enclosed(factor, Binding.ATOM) if factor.binding is Binding.NEGATION else factor


def _along(reduction: Term, axis: int | None) -> Term:
    """Say which way a matrix is reduced: colsum(x) gives one sum for each column."""
    if axis is None or not isinstance(reduction, Row):
        return reduction
    name, operand = reduction.parts
    assert isinstance(name, write.Token)
    return write.call(f"{'row' if axis else 'col'}{_REDUCTIONS.get(name.text, name.text)}")(operand)


def entry_symbol(symbol: str, where: Any) -> str:
    """p₀ where the symbol has room for a subscript, and z₁[0] where it has not."""
    if isinstance(where, int) and where >= 0 and not set(symbol) & set("_^/²³ (") and not symbol[-1].isdigit():
        return f"{symbol}_{where}"
    return symbol + _subscript(where)


def _subscript(where: Any) -> str:
    def part(index: Any) -> str:
        if isinstance(index, slice):
            ends = ":".join("" if end is None else str(end) for end in (index.start, index.stop))
            return f"{ends}:{index.step}" if index.step else ends
        return f"({', '.join(map(str, index))})" if isinstance(index, np.ndarray | list) else str(index)

    return f"[{', '.join(map(part, where if isinstance(where, tuple) else (where,)))}]"


def spelled(node: Node, depth: int = 0) -> Any:
    """The node as an array of scalar nodes, one for each entry, so that sums and products show every term.

    None if it is too large for that, or if an operation in it has no such form.
    """
    if np.size(node.value) > MOST_OPERANDS or depth > MOST_DEPTH:
        return None
    if isinstance(node, Named) and node.spare_digits:
        return _boxed(node)
    if is_looked_up(node):
        return _boxed(np.frompyfunc(Node, 1, 1)(node.value))
    assert node.op is not None
    op, operands = node.op, node.inputs[: node.op.operands]
    if not op.local and not op.spell:
        return None if node.ndim else _boxed(node)
    arrays = [spelled(source, depth + 1) for source in operands]
    if any(array is None for array in arrays):
        return None
    settings = [source.value for source in node.inputs[len(operands) :]]
    return _boxed(op.spell(*arrays, *settings) if op.spell else np.frompyfunc(op, len(arrays), 1)(*arrays))


def _boxed(entries: Any) -> Any:
    if not isinstance(entries, Node):
        return entries
    box = np.empty((), dtype=object)
    box[()] = entries
    return box
