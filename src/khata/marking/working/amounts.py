"""What one side of a claim comes to, from the learner's own earlier values, under one of its ordinary readings."""

import math
from collections.abc import Container
from decimal import Decimal
from functools import partial, reduce
from typing import NamedTuple

import numpy as np

from khata.graph import Node, Undefined, Value, topological_order
from khata.graph import operations as ops
from khata.locale.numbers import Real
from khata.marking.agreement import agrees, last_place, significant
from khata.marking.working.memory import Known, Memory, key_of
from khata.marking.working.spread import Span, around, entries, hull, spread
from khata.marking.working.ways import Way, Ways, is_letter_b, meant, scale_of, thousands_in
from khata.notation.building import Builder
from khata.notation.errors import Unreadable
from khata.notation.functions import function_named
from khata.notation.measures import PURE, Dimension, Measure
from khata.notation.parser import BESIDE, CALL, GROUP, LIST, MEASURED, NEGATIVE, PRODUCT, ROWS, Tree
from khata.notation.prose import EARLIER
from khata.notation.tokens import NAME, NUMBER
from khata.notation.vocabulary import is_symbol, name_key

MOST_ENTRIES = 64  # of one value, that are traced to later lines
MOST_PRODUCTS = 100_000  # multiplications in one product of arrays

_OVER_PRODUCT = "/" + BESIDE
_broadcast = ops.procedure(np.broadcast_shapes)


class Written(NamedTuple):
    """A plain number on the page, which claims its own precision."""

    digits: Decimal
    scale: Real
    tree: Tree


class Amount(Builder):
    """A side, worked out. `written` is its entries if it is only numbers, with nothing left to work out.

    `copied` are numbers that the other side holds too, and that were therefore not just rounded.
    """

    def __init__(self, tree: Tree, memory: Memory, ways: Ways = (), copied: Container[float] = ()) -> None:
        self.tree, self.memory, self.ways, self.copied = tree, memory, ways, copied
        self.options: list[Way] = []  # the other ways of reading it that would make a difference
        self.loose: dict[Node, Span] = {}
        self.numbers: list[Tree] = []
        self.used: list[tuple[Tree, Known]] = []
        self.measures: list[Measure] = []  # those that scale a number or give it a dimension
        self.noun = ""
        self.doubtful = self.tainted = self._has_b = False
        self.rounds = False  # it says how to round, so nothing in it is silently floored
        self._scales: dict[Tree, Real] = {}
        self._span: Span | None = None
        self.node = self.build(tree)
        self.value: Value = self.node.value
        self.written = None if self.used else self._as_written(tree)

    @staticmethod
    def of(tree: Tree | None, memory: Memory, ways: Ways = (), copied: Container[float] = ()) -> Amount | None:
        try:
            return Amount(tree, memory, ways, copied) if tree else None
        except Unreadable, Undefined:
            return None

    def read(self, way: Way, copied: Container[float] = ()) -> Amount | None:
        return Amount.of(self.tree, self.memory, (*self.ways, way), copied)

    @property
    def span(self) -> Span:
        """Where the value lies, given that some operands are rounded."""
        if self._span is None:
            self._span = spread(self.node, self.loose)
        return self._span

    @span.setter
    def span(self, span: Span) -> None:
        self._span = span

    @property
    def unit(self) -> Measure | None:
        """The one measure that the whole amount is in."""
        is_whole = self.measures and (self.written or self.tree.kind == NAME)
        return self.measures[0] if is_whole and len(set(self.measures)) == 1 else None

    @property
    def dimension(self) -> Dimension:
        return self.unit.dimension if self.unit else PURE

    @property
    def operands(self) -> set[float]:
        """The size of every number that it is made from, whether written or named."""
        named = {abs(float(value)) for _, known in self.used for value in entries(known.value)[:MOST_ENTRIES]}
        return named | {float(number.text) for number in self.numbers}

    @property
    def exact_parts(self) -> set[float]:
        """Its operands, and the sizes of what exact ones come to on the way: the 0.0005 of 0.5 × 0.001 × cos 1."""
        parts = (node.value for node in topological_order(self.node) if node.op and not node.ndim)
        return self.operands | {float(f"{abs(value):.12g}") for value in parts if isinstance(value, float)}

    def _as_written(self, tree: Tree, sign: str = "", scale: Real = 1) -> list[Written] | None:
        kind = tree.kind
        if kind == NUMBER:
            return [Written(Decimal(sign + tree.text), scale, tree)]
        if kind == MEASURED:
            return self._as_written(tree.parts[0], sign, scale * self._scales.get(tree, 1))
        if kind == NEGATIVE:
            return self._as_written(tree.parts[0], "" if sign else "-", scale)
        if kind not in (GROUP, LIST, ROWS) and (tree.text != "transpose" or self.node.ndim != 1):
            return None
        found = [self._as_written(part, sign, scale) for part in tree.parts]
        return None if None in found else [entry for part in found for entry in part or ()]

    # Numbers and names

    def number(self, tree: Tree) -> Node:
        """Operands are exact, except those rounded earlier and decimals of three significant digits, short of 0.999."""
        node, text = Builder.number(self, tree), tree.text
        self.numbers.append(tree)
        if known := self.memory.results.get(text):
            self.tainted |= known.tainted
            if known.low != known.high:
                self.loose[node] = known.low, known.high
        elif self.ways or not text.isdigit():
            self._loosen(node, text)
        return node

    def _loosen(self, node: Node, text: str) -> None:
        digits, is_whole = Decimal(text), text.isdigit()
        is_fresh = Way.FRESH in self.ways and node.value not in self.copied and ("." in text or len(text) > 2)
        if is_fresh or (not is_whole and significant(digits) >= 3 and text.rstrip("9") != "0."):
            self.loose[node] = around(node.value, last_place(digits))
        elif Way.ROUNDED in self.ways and not is_whole:
            self.loose[node] = hull(node.value, *self._shortened_to(digits))
        else:
            self.options.append(Way.ROUNDED)

    def _shortened_to(self, digits: Decimal) -> list[float]:
        """The recent values that these digits may be a shorter form of."""
        if significant(digits) < 2 and last_place(digits) > 0.05:
            return []
        sizes = (
            abs(float(value / (known.measure.scale if known.measure else 1)))
            for known in self.memory.latest
            if known.start < self.tree.start
            for value in entries(known.value)[:MOST_ENTRIES]
        )
        return [size for size in sizes if abs(size - float(digits)) < last_place(digits) and agrees(digits, size)]

    def name(self, tree: Tree) -> Node:
        key, names = name_key(tree.text), self.memory.names
        if key in names:
            return self._recalled(tree, names[key])
        if key == EARLIER:
            self.options += [Way.SECOND_LAST, Way.THIRD_LAST]
            back, latest = (
                3 if Way.THIRD_LAST in self.ways else 2 if Way.SECOND_LAST in self.ways else 1,
                self.memory.latest,
            )
            return self._recalled(tree, latest[-back]._replace(part=self.memory.part) if back <= len(latest) else None)
        if key[:2] == "ln" and key[2:].isdecimal() and len(key) < 9:
            return ops.log(int(key[2:]))
        self.doubtful |= key not in ("π", "pi") and not self.memory.is_matrix_product(key)
        if len(key) < 4 and all(letter in names for letter in key):  # wx is w × x
            return reduce(partial(self.combined, BESIDE), [self._recalled(tree, names[letter]) for letter in key])
        return super().name(tree)

    def _recalled(self, tree: Tree, known: Known | None) -> Node:
        if known is None:
            raise self.unknown(tree)
        self.used.append((tree, known))
        self.tainted |= known.tainted
        self.doubtful |= known.part != self.memory.part
        node = Node(known.value)
        if known.low is not known.high:
            self.loose[node] = known.low, known.high
        if known.measure is None or (scale := self._scale(known.measure)) == known.measure.scale:
            return node
        return node * float(scale / known.measure.scale)

    def knows(self, name: str) -> bool:
        """Even where e is the learner's error, e^2 may be Euler's."""
        if name != "e" or name not in self.memory.names:
            return False
        self.options.append(Way.LETTERS)
        return Way.LETTERS not in self.ways and not np.ndim(getattr(self.memory.names[name], "value", 0))

    def _as_name(self, tree: Tree) -> Node | None:
        key = key_of(tree)
        return self._recalled(tree, self.memory.names[key]) if key and key in self.memory.names else None

    # Units

    def measured(self, tree: Tree) -> Node:
        words, counted = tree.text, tree.parts[0]
        body = self.build(counted)
        if name_key(words) in self.memory.names:
            self.options.append(Way.LETTERS)
            if Way.LETTERS in self.ways:
                return body * self._recalled(tree, self.memory.names[name_key(words)])
        is_spaced = tree.end - counted.end > len(words) and " " not in words
        found, options = meant(words, self.ways, is_spaced=is_spaced, follows_b=self._has_b)
        self.options += options
        self._has_b |= is_letter_b(words)
        if found.scale == 1 and found.dimension == PURE:
            self.noun = found.name
            return body
        if found.scale >= 10**5 and counted.kind == NUMBER and len(counted.text) > 2:
            self.options.append(Way.ROUND_FIGURE)
            if Way.ROUND_FIGURE in self.ways:
                self.loose[body] = around(body.value, last_place(Decimal(counted.text)))
        self._scales[tree] = scale = self._scale(found)
        return body if scale == 1 else body * (scale if isinstance(scale, int) else float(scale))

    def _scale(self, found: Measure) -> Real:
        self.measures.append(found)
        self.options += [Way.BINARY] * bool(thousands_in(found))
        return scale_of(found, self.ways)

    # Operations

    def negative(self, tree: Tree) -> Node:
        return -self.build(tree.parts[0])

    def product(self, tree: Tree) -> Node:
        if _OVER_PRODUCT in tree.text:
            self.options.append(Way.TIGHT)
            if Way.TIGHT in self.ways:
                tree = Tree(PRODUCT, tree.text.replace(_OVER_PRODUCT, "//"), tree.parts, tree.start, tree.end)
        return self.sum(tree)

    def combined(self, sign: str, left: Node, right: Node) -> Node:
        if type(left.value) is type(right.value) is np.ndarray:
            return self._of_arrays(sign, left, right)
        if sign == "/" and type(left.value) is type(right.value) is int and left.value > right.value:
            self.options.append(Way.FLOORED)
            sign = "⫽" if Way.FLOORED in self.ways else sign
        return Builder.combined(self, sign, left, right)

    def _of_arrays(self, sign: str, left: Node, right: Node) -> Node:
        """People write any sign for any product of arrays. The shapes settle what they can."""
        if left.value.size * right.value.size > MOST_PRODUCTS * min(len(left), len(right)):
            raise Unreadable("too-large")
        turned = Way.TRANSPOSED in self.ways
        are_counts = left.value.dtype == right.value.dtype == object and left.ndim == right.ndim == 1
        if sign == "+" and are_counts and len(left) != len(right):
            return _broadcast(left, right)  # counts of unequal length can only be shapes
        if sign not in "×*·@ ":
            if left.ndim + right.ndim == 3:  # a vector may have one entry for each row
                self.options.append(Way.TRANSPOSED)
                if turned or left.shape[-1] != right.shape[-1]:
                    left, right = (ops.column(node) if node.ndim == 1 else node for node in (left, right))
            return Builder.combined(self, sign, left, right)
        self.options += [Way.MATMUL, Way.ENTRYWISE, Way.TRANSPOSED]
        if Way.ENTRYWISE in self.ways or (sign in "×*" and left.shape == right.shape and not self.ways):
            return left * right
        if left.ndim == right.ndim == 1 and (turned or left.shape != right.shape):
            return ops.outer(left, right)
        return left @ (right.T if turned else right)

    def power(self, tree: Tree) -> Node:
        base, exponent = tree.parts
        if base.kind == NUMBER or (node := self._as_name(tree)) is None:
            is_layer = base.kind == NAME and base.text != "e" and exponent.kind == GROUP  # h^(2)
            self.doubtful |= is_layer and exponent.parts[0].kind in (NUMBER, GROUP)
            return super().power(tree)
        return node

    def index(self, tree: Tree) -> Node:
        if (node := self._as_name(tree)) is not None:
            return node
        self.doubtful = True  # it may count from 1
        return super().index(tree)

    def call(self, tree: Tree) -> Node:
        name, is_single = tree.text.lower(), len(tree.parts) == 1
        if (node := self._as_name(tree)) is not None:
            return node
        if not function_named(name):
            raise self.unknown(tree)
        self.doubtful |= name_key(tree.text) in self.memory.names and is_symbol(tree.text)
        self.rounds |= name in ("round", "ceil")
        if name == "round":
            return self._rounded(tree)
        if name == "abs":
            self.options.append(Way.LENGTH)
            name = "norm" if Way.LENGTH in self.ways else name
        elif name == "log" and is_single:
            self.options += [Way.LOG2, Way.LOG10]
            name = "log2" if Way.LOG2 in self.ways else "log10" if Way.LOG10 in self.ways else name
        elif name in ("sin", "cos") and is_single and not any(part.text in ("π", "pi") for part in tree.walk()):
            self.options.append(Way.DEGREES)
            if Way.DEGREES in self.ways:
                return (ops.sin if name == "sin" else ops.cos)(self.build(tree.parts[0]) * (math.pi / 180))
        return super().call(Tree(CALL, name, tree.parts, tree.start, tree.end))

    def _rounded(self, tree: Tree) -> Node:
        """A half may go either way. Several numbers are a vector, unless the second of two can be decimal places."""
        operands, places = [self.build(part) for part in tree.parts], 0
        if len(operands) == 2 and tree.parts[1].text.isdigit() and operands[1].value < 13:
            places = operands.pop().value
        self.loose[nudge := Node(1.0)] = 1 - 1e-9, 1 + 1e-9
        shifted = (operands[0] if len(operands) == 1 else self.stacked(operands)) * nudge * 10**places
        rounded: Node = ops.round_even(shifted) / 10**places
        return rounded
