"""From a tree to graph nodes. A reader that knows names or units of its own extends `Builder`."""

import math
import operator
from collections.abc import Callable, Iterable, Sequence
from decimal import Decimal
from fractions import Fraction
from itertools import zip_longest

import numpy as np

from khata.graph import operations as ops
from khata.graph.node import Node, Undefined
from khata.locale import Unit, did_you_mean, quoted
from khata.locale.numbers import Real
from khata.notation.errors import Unreadable
from khata.notation.functions import FUNCTIONS, function_named
from khata.notation.measures import Measure, measure, suits
from khata.notation.parser import BESIDE, CALL, GROUP, LIST, MEASURED, POWER, ROWS, Tree, ungrouped
from khata.notation.tokens import NAME, NUMBER

MOST_DIGITS = 100
MOST_EXPONENT = 300
MOST_ENTRIES = 1_000_000  # in all the arrays that one text works out
LARGEST = 1e305


_GROWING = frozenset({POWER, CALL, MEASURED})  # a sum or a product is watched at every step


def _dot(a: Node, b: Node) -> Node:
    return a @ b if a.ndim and b.ndim else a * b


OPERATORS: dict[str, Callable[[Node, Node], Node]] = {
    **dict.fromkeys("×*⊙", operator.mul),
    **dict.fromkeys(("·", BESIDE), _dot),
    **{"+": operator.add, "-": operator.sub, "/": operator.truediv, "@": operator.matmul, "⊗": ops.outer},
    "%": lambda a, b: a - b * ops.floor(a / b),
    "⫽": lambda a, b: ops.floor(a / b),
}


def digits_of(number: Tree) -> Decimal:
    """A number's digits as written, so that its exponent tells how precise it claims to be."""
    if len(number.text) > MOST_DIGITS:
        raise Unreadable("many-digits", number.start, most=MOST_DIGITS)
    if len(number.text.lower().partition("e")[2]) > 5:
        raise Unreadable("too-large", number.start)
    written = Decimal(number.text)
    if abs(written.adjusted()) > MOST_EXPONENT:
        raise Unreadable("too-large", number.start)
    return written


def scaled(written: Decimal, scale: Real = 1) -> int | float:
    """The product with no binary noise: 1.1 billion is an exact int."""
    exact = Fraction(written) * scale
    if not -LARGEST < exact < LARGEST:
        raise Unreadable("too-large")
    return int(exact) if exact == int(exact) else float(exact)


class Builder:
    """`build` calls the method named after a tree's kind. Run it within `graph.strict()`."""

    most_entries, entries_made = MOST_ENTRIES, 0

    def __init__(self, expected: Unit | None = None, most_entries: int = MOST_ENTRIES) -> None:
        self.expected, self.most_entries = expected, most_entries

    def make_room(self, entries: int) -> None:
        """Arrays are counted before they are made: two short vectors can have a vast product."""
        self.entries_made += entries
        if self.entries_made > self.most_entries:
            raise Unreadable("too-many", most=self.most_entries)

    def build(self, tree: Tree) -> Node:
        try:
            node: Node = getattr(self, tree.kind)(tree)
        except Undefined as undefined:
            raise _explained(undefined, tree) from None
        return _bounded(node, tree) if tree.kind in _GROWING else node

    def number(self, tree: Tree) -> Node:
        text = tree.text
        if len(text) < 16 and "e" not in text and "E" not in text:
            return Node(float(text) if "." in text else int(text))
        return Node(scaled(digits_of(tree)))

    def name(self, tree: Tree) -> Node:
        if tree.text in ("pi", "π"):
            return ops.PI
        if tree.text == "e":
            return ops.exp(1)
        raise self.unknown(tree)

    def unknown(self, name: Tree) -> Unreadable:
        return Unreadable("unknown-word", name.start, found=quoted(name.text))

    def knows(self, name: str) -> bool:
        """Whether the user has given this name a value, which then outranks `e` and the T of a transpose."""
        return False

    def sum(self, tree: Tree) -> Node:
        node = self.build(tree.parts[0])
        for sign, part in zip(tree.text, tree.parts[1:], strict=True):
            other = self.build(part)
            if type(node.value) is np.ndarray or type(other.value) is np.ndarray:
                self.make_room(_cost(sign, [node, other]))
            node = _bounded(self.combined(sign, node, other), tree)
        return node

    product = sum

    def combined(self, sign: str, left: Node, right: Node) -> Node:
        return OPERATORS[sign](left, right)

    def negative(self, tree: Tree) -> Node:
        body = self.build(tree.parts[0])
        return Node(-body.value) if tree.parts[0].kind == NUMBER else -body

    def power(self, tree: Tree) -> Node:
        base, exponent = tree.parts
        if base.kind == NAME and base.text == "e" and not self.knows("e"):
            return ops.exp(self.build(exponent))
        node = self.build(base)
        if ungrouped(exponent).text == "T" and not self.knows("T"):
            return node.T
        raised_to = self.build(exponent)
        self.make_room(_cost("^", [node, raised_to]))
        return node**raised_to

    def call(self, tree: Tree) -> Node:
        function = function_named(tree.text)
        if function is None:
            raise Unreadable("unknown-function", tree.start, did_you_mean(tree.text, FUNCTIONS), name=quoted(tree.text))
        operands = [self.build(part) for part in tree.parts]
        self.make_room(_cost(tree.text.lower(), operands) * max(len(operands) - 1, 1))
        try:
            return function(*operands)
        except TypeError:
            raise Unreadable("arguments", tree.start, name=tree.text, given=len(operands)) from None

    def group(self, tree: Tree) -> Node:
        inside = tree.parts[0]
        is_row = tree.text == "[" and inside.text == "[" and inside.kind in (LIST, GROUP)
        return ops.stack(self.build(inside)) if is_row else self.build(inside)

    def list(self, tree: Tree) -> Node:
        return self.stacked(self.entry(part) for part in tree.parts)

    def entry(self, tree: Tree) -> Node:
        """Within a list, [1] is a row of one entry; elsewhere its brackets only group."""
        node = self.build(tree)
        return ops.stack(node) if tree.kind == GROUP and tree.text == "[" and not node.ndim else node

    def rows(self, tree: Tree) -> Node:
        if all(len(row.parts) == 1 for row in tree.parts):
            return self.stacked(self.build(row.parts[0]) for row in tree.parts)
        return self.stacked(map(self.build, tree.parts))

    def stacked(self, entries: Iterable[Node]) -> Node:
        nodes = tuple(entries)
        if len({node.shape for node in nodes}) > 1:
            raise Undefined(
                ops.stack, nodes[:1] + tuple(n for n in nodes if n.shape != nodes[0].shape)[:1], ValueError()
            )
        self.make_room(_cost("", nodes[:1]) * len(nodes))
        return ops.stack(*nodes)

    def index(self, tree: Tree) -> Node:
        node, *places = map(self.build, tree.parts)
        where = tuple(place.value for place in places)
        if len(where) > node.ndim or not all(
            type(n) is int and -size <= n < size for n, size in zip(where, node.shape, strict=False)
        ):
            raise Unreadable("no-entry", tree.start, shape=node.shape)
        return node[where if len(where) > 1 else where[0]]

    def measured(self, tree: Tree) -> Node:
        scale, body = self.measure(tree).scale, tree.parts[0]
        if body.kind == NUMBER:
            return Node(scaled(digits_of(body), scale))
        return self.build(body) * (scale if isinstance(scale, int) else float(scale))

    def measure(self, tree: Tree) -> Measure:
        found = measure(tree.text, self.expected)
        if not suits(found, self.expected):
            raise Unreadable(
                "wrong-unit" if self.expected else "no-unit", tree.start, found=tree.text, unit=str(self.expected)
            )
        return found


def _cost(operation: str, operands: Sequence[Node]) -> int:
    """The entries of the array that an operation makes, or 0 for a number. A hundred multiplications count as one."""
    shapes = [node.shape for node in operands if node.ndim]
    if operation in ("⊗", "outer"):
        return math.prod(map(math.prod, shapes))
    if operation in ("@", "·", BESIDE, "dot", "matmul") and len(shapes) == 2:
        inner = shapes[0][-1]
        multiplications = math.prod(map(math.prod, shapes)) // inner
        return multiplications // min(inner, 100)
    return math.prod(map(max, zip_longest(*map(reversed, shapes), fillvalue=1))) if shapes else 0


def _bounded(node: Node, tree: Tree) -> Node:
    value = node.value
    if type(value) is np.ndarray:
        value = np.abs(value).max(initial=0)
    if not -LARGEST < value < LARGEST:
        raise Unreadable("too-large", tree.start)
    return node


def _explained(undefined: Undefined, tree: Tree) -> Unreadable:
    cause, shapes = undefined.cause, [operand.shape for operand in undefined.operands]
    if isinstance(cause, OverflowError) or "overflow" in str(cause):
        return Unreadable("too-large", tree.start)
    if undefined.op is ops.divide and isinstance(cause, ArithmeticError):
        return Unreadable("zero-division", tree.start)
    if isinstance(cause, ValueError) and len(shapes) == 2 and (any(shapes) or undefined.op is ops.matmul):
        ragged = tree.kind in (LIST, ROWS)
        return Unreadable("ragged" if ragged else "shapes", tree.start, left=shapes[0], right=shapes[1])
    return Unreadable("undefined", tree.start, name=undefined.op.name)
