"""What one side of a claim comes to, from the learner's own earlier values, under one of its ordinary readings."""

import math
from collections.abc import Container
from decimal import Decimal
from enum import Enum
from functools import cached_property
from typing import NamedTuple

import numpy as np

from khata.graph import Node, Undefined, Value
from khata.graph import operations as ops
from khata.locale import Unit
from khata.locale.numbers import Real
from khata.marking.agreement import agrees, last_place, significant
from khata.marking.working.memory import Known, Memory
from khata.marking.working.spread import Span, hull, spread
from khata.notation.building import Builder
from khata.notation.errors import Unreadable
from khata.notation.functions import function_named
from khata.notation.measures import BYTES, MULTIPLIERS, PURE, Measure, measure
from khata.notation.parser import BESIDE, CALL, GROUP, INDEX, LIST, MEASURED, NEGATIVE, POWER, PRODUCT, ROWS, Tree
from khata.notation.prose import EARLIER
from khata.notation.prose.vocabulary import is_symbol, name_key
from khata.notation.tokens import NAME, NUMBER


class Way(Enum):
    """A departure from the likeliest reading of a side."""

    NO_UNITS = "units are only labels, though M and % still multiply"
    FACE = "nothing after a number counts"
    BINARY = "MB is MiB, and 4k is 4096"
    B_BYTES = "every B is bytes"
    B_BILLION = "every B is billions"
    B_BOTH = "the first B is billions and the rest are bytes"
    BITS = "a bit is an eighth of a byte"
    NATS = "a bit is ln 2 nats"
    LETTERS = "a letter after a number is a name, and e is Euler's number"
    LOG2 = "log is to base 2"
    LOG10 = "log is to base 10"
    DEGREES = "angles are in degrees"
    MATMUL = "× between arrays is the matrix product"
    ENTRYWISE = "· between arrays is entry by entry"
    TRANSPOSED = "the second matrix is taken by rows"
    COLUMN = "a vector beside a matrix has one entry for each row"
    TIGHT = "1/2π is 1/(2π)"
    FLOORED = "each division is floored"
    ROUNDED = "a short decimal is a rounding of an earlier value"
    FRESH = "any decimal may have just been rounded"
    BACK_1, BACK_2, BACK_3 = 1, 2, 3  # it carries on from an older value than the last


Ways = tuple[Way, ...]
_BACK = (Way.BACK_1, Way.BACK_2, Way.BACK_3)


class Written(NamedTuple):
    """A plain number on the page, which claims its own precision."""

    digits: Decimal
    scale: Real
    tree: Tree


class Amount(Builder):
    """A side, worked out. `options` are the other ways of reading it that would make a difference."""

    def __init__(self, tree: Tree, memory: Memory, ways: Ways = (), copied: Container[float] = ()) -> None:
        self.tree, self.memory, self.ways = tree, memory, ways
        self.copied = copied  # numbers that the side before holds too, and so were not just rounded
        self.loose: dict[Node, Span] = {}
        self.options: dict[Way, None] = {}
        self.measures: list[Measure] = []  # those that scale a number or give it a dimension
        self.noun = ""
        self.numbers: list[Tree] = []
        self.used: list[tuple[Tree, Known]] = []
        self.doubtful = self.tainted = False
        self._letter_bs = 0
        self.node = self.build(tree)
        self.value: Value = self.node.value
        self.written = None if self.used else self._as_written(tree)

    @classmethod
    def of(cls, tree: Tree | None, memory: Memory, ways: Ways = (), copied: Container[float] = ()) -> "Amount | None":
        try:
            return cls(tree, memory, ways, copied) if tree else None
        except (Unreadable, Undefined):
            return None

    def read(self, *ways: Way, copied: Container[float] = ()) -> "Amount | None":
        return Amount.of(self.tree, self.memory, self.ways + ways, copied)

    @property
    def operands(self) -> set[float]:
        """The size of every number that it is made from, whether written or named."""
        named = (value for _, known in self.used for value in np.ravel(known.value)[:64])
        return {float(number.text) for number in self.numbers} | {abs(float(value)) for value in named}

    @cached_property
    def span(self) -> Span:
        return spread(self.node, self.loose)

    @property
    def unit(self) -> Measure | None:
        """The one measure that the whole amount is in."""
        whole = self.written or self.tree.kind == NAME
        return self.measures[0] if whole and len(set(self.measures)) == 1 else None

    def _as_written(self, tree: Tree, sign: str = "", scale: Real = 1) -> list[Written] | None:
        kind = tree.kind
        if kind == NUMBER:
            return [Written(Decimal(sign + tree.text), scale, tree)]
        if kind == MEASURED:
            return self._as_written(tree.parts[0], sign, scale * self._scales.get(tree, 1))
        if kind == NEGATIVE:
            return self._as_written(tree.parts[0], "" if sign else "-", scale)
        if kind == CALL and tree.text == "transpose" and self.node.ndim == 1:
            kind = GROUP
        if kind not in (GROUP, LIST, ROWS):
            return None
        entries: list[Written] = []
        for part in tree.parts:
            if (found := self._as_written(part, sign, scale)) is None:
                return None
            entries += found
        return entries

    # Leaves

    def number(self, tree: Tree) -> Node:
        """Operands are exact, except decimals with three significant digits and those that were rounded earlier."""
        node, text = super().number(tree), tree.text
        self.numbers.append(tree)
        if known := self.memory.results.get(text):
            self.tainted |= known.tainted
            if known.low != known.high:
                self.loose[node] = known.low, known.high
        elif not text.isdigit():
            digits = Decimal(text)
            if (significant(digits) >= 3 and text.strip("9") != "0.") or (
                Way.FRESH in self.ways and "." in text and node.value not in self.copied
            ):
                self.loose[node] = around(node.value, last_place(digits))
            elif Way.ROUNDED in self.ways:
                self.loose[node] = hull(node.value, *self._rounded_to(digits))
            else:
                self.options[Way.ROUNDED] = None
        elif Way.FRESH in self.ways and len(text) > 2 and node.value not in self.copied:
            self.loose[node] = around(node.value, 1)
        return node

    def _rounded_to(self, digits: Decimal) -> list[float]:
        """The recent values that these digits may be a shorter form of."""
        if significant(digits) < 2 and last_place(digits) > 0.05:
            return []
        sizes = (
            np.abs(np.ravel(known.value)[:32] / (known.measure.scale if known.measure else 1))
            for known in self.memory.latest
        )
        return [float(size) for entries in sizes for size in entries if agrees(digits, float(size))]

    def name(self, tree: Tree) -> Node:
        if tree.text == EARLIER:
            back = next((way.value for way in self.ways if way in _BACK), 0)
            self.options.update(dict.fromkeys(_BACK))
            if back >= len(self.memory.latest):
                raise self.unknown(tree)
            return self._recalled(tree, self.memory.latest[-1 - back]._replace(part=self.memory.part))
        key = name_key(tree.text)
        if key in self.memory.names:
            return self._recalled(tree, self.memory.names[key])
        if 1 < len(key) < 4 and all(letter in self.memory.names for letter in key):  # wx is w × x
            self.doubtful = True
            return math.prod(
                (self._recalled(tree, self.memory.names[letter]) for letter in key[1:]),
                start=self._recalled(tree, self.memory.names[key[0]]),
            )
        if key[:2] == "ln" and key[2:].isdecimal() and len(key) < 9:
            return ops.log(int(key[2:]))
        self.doubtful |= key == "e"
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
        if known.measure is None:
            return node
        scale = self._scale(known.measure)
        return node if scale == known.measure.scale else node * float(scale / known.measure.scale)

    def knows(self, name: str) -> bool:
        if name == "e" and name in self.memory.names:
            self.options[Way.LETTERS] = None
            return Way.LETTERS not in self.ways and np.ndim(getattr(self.memory.names[name], "value", 0)) == 0
        return False

    def _compound(self, tree: Tree) -> Node | None:
        """σ², len(c) and z[0] are names too, once the learner has given them values."""
        if tree.parts and tree.parts[0].kind in (NAME, GROUP, NUMBER) and (key := key_of(tree)) in self.memory.names:
            return self._recalled(tree, self.memory.names[key])
        return None

    # Units

    def measured(self, tree: Tree) -> Node:
        body, words = self.build(tree.parts[0]), tree.text
        if name_key(words) in self.memory.names:
            self.options[Way.LETTERS] = None
            if Way.LETTERS in self.ways:
                return body * self._recalled(tree, self.memory.names[name_key(words)])
        found = self._measure(tree)
        if found.scale == 1 and found.dimension == PURE:
            self.noun = found.name
            return body
        self._scales[tree] = scale = self._scale(found)
        if tree.parts[0].kind == NUMBER and found.scale >= 10**5 and significant(Decimal(tree.parts[0].text)) > 1:
            self.options[Way.FRESH] = None
        return body if scale == 1 else body * (scale if isinstance(scale, int) else float(scale))

    @cached_property
    def _scales(self) -> dict[Tree, Real]:
        return {}

    def _measure(self, tree: Tree) -> Measure:
        words, ways = tree.text, self.ways
        if words[0] == "B" and not words[1:2].isalpha():
            self._letter_bs += 1
            self.options.update(dict.fromkeys((Way.B_BYTES, Way.B_BILLION, Way.B_BOTH)))
            spaced = tree.end - tree.parts[0].end > len(words) and " " not in words
            is_bytes = Way.B_BYTES in ways or (
                self._letter_bs > 1 if Way.B_BOTH in ways else spaced and Way.B_BILLION not in ways
            )
            return measure(words, Unit.BYTES if is_bytes else None)
        if "bit" in words or "বিট" in words:
            self.options.update(dict.fromkeys((Way.BITS, Way.NATS)))
            return measure(words, Unit.BYTES if Way.BITS in ways else Unit.NATS if Way.NATS in ways else None)
        return measure(words)

    def _scale(self, found: Measure) -> Real:
        self.measures.append(found)
        counts = found.name.split()[0] in MULTIPLIERS
        if Way.FACE in self.ways or (Way.NO_UNITS in self.ways and not counts):
            return 1
        if thousands := _THOUSANDS.get(found.name.split()[0].split("/")[0]):
            self.options[Way.BINARY] = None
            if Way.BINARY in self.ways:
                return found.scale * 1024**thousands // 1000**thousands if isinstance(found.scale, int) else found.scale
        return found.scale

    # Operations

    def negative(self, tree: Tree) -> Node:
        return -self.build(tree.parts[0])

    def product(self, tree: Tree) -> Node:
        if "/" + BESIDE in tree.text:
            self.options[Way.TIGHT] = None
            if Way.TIGHT in self.ways:
                signs = tree.text
                while "/" + BESIDE in signs:
                    signs = signs.replace("/" + BESIDE, "//")
                tree = Tree(PRODUCT, signs, tree.parts, tree.start, tree.end)
        return self.sum(tree)

    def combined(self, sign: str, left: Node, right: Node) -> Node:
        if sign == "/" and type(left.value) is type(right.value) is int:
            self.options[Way.FLOORED] = None
            sign = "⫽" if Way.FLOORED in self.ways and left.value > right.value else sign
        elif left.ndim + right.ndim == 3 and min(left.ndim, right.ndim) and sign in "+-/⊙":
            self.options[Way.COLUMN] = None
            if Way.COLUMN in self.ways or left.shape[-1] != right.shape[-1]:
                left, right = (ops.column(node) if node.ndim == 1 else node for node in (left, right))
        elif type(left.value) is type(right.value) is np.ndarray and sign in "×*·@ ":
            return self._multiplied(sign, left, right)
        return super().combined(sign, left, right)

    def _multiplied(self, sign: str, left: Node, right: Node) -> Node:
        """People write any sign for any product of arrays. The shapes settle what they can."""
        self.options.update(dict.fromkeys((Way.MATMUL, Way.ENTRYWISE, Way.TRANSPOSED)))
        if Way.TRANSPOSED in self.ways:
            return ops.outer(left, right) if left.ndim == right.ndim == 1 else left @ right.T
        entrywise = Way.ENTRYWISE in self.ways or (
            sign in "×*" and Way.MATMUL not in self.ways and left.shape == right.shape
        )
        if entrywise:
            return left * right
        if left.ndim == right.ndim == 1 and left.shape != right.shape:
            return ops.outer(left, right)
        return left @ right

    def power(self, tree: Tree) -> Node:
        if (node := self._compound(tree)) is not None:
            return node
        base, exponent = tree.parts
        self.doubtful |= (
            base.kind == NAME
            and base.text != "e"
            and exponent.kind == GROUP
            and exponent.parts[0].kind in (NUMBER, GROUP)
        )  # h^(2) may be a layer's
        return super().power(tree)

    def index(self, tree: Tree) -> Node:
        if (node := self._compound(tree)) is not None:
            return node
        self.doubtful = True  # it may count from 1
        return super().index(tree)

    def call(self, tree: Tree) -> Node:
        if (node := self._compound(tree)) is not None:
            return node
        name = tree.text.lower()
        if name == "log" and len(tree.parts) == 1:
            self.options.update(dict.fromkeys((Way.LOG2, Way.LOG10)))
            name = "log2" if Way.LOG2 in self.ways else "log10" if Way.LOG10 in self.ways else name
        elif name in ("sin", "cos") and len(tree.parts) == 1:
            self.options[Way.DEGREES] = None
            if Way.DEGREES in self.ways:
                return getattr(ops, name)(self.build(tree.parts[0]) * (math.pi / 180))  # type: ignore[no-any-return]
        elif name == "round":
            return self._rounded(tree)
        elif not function_named(name):
            raise self.unknown(tree)
        self.doubtful |= name_key(tree.text) in self.memory.names and is_symbol(tree.text)
        return super().call(Tree(CALL, name, tree.parts, tree.start, tree.end))

    def _rounded(self, tree: Tree) -> Node:
        """A half may go either way. Several numbers are a vector, unless the second of two can be the decimal places."""
        operands, places = [self.build(part) for part in tree.parts], 0
        if len(operands) == 2 and tree.parts[1].text.isdigit() and operands[1].value < 13:
            places = operands.pop().value
            self.doubtful |= (
                not operands[0].ndim
                and places > 0
                and len(tree.parts[0].text) <= places + 2
                and tree.parts[0].kind == NUMBER
            )
        self.loose[nudge := Node(1.0)] = 1 - 1e-9, 1 + 1e-9
        whole = ops.round_even((operands[0] if len(operands) == 1 else self.stacked(operands)) * nudge * 10**places)
        return whole / 10**places


_THOUSANDS = {"k": 1, "M": 2, **{f"{letter}B": power for power, letter in enumerate("kMGTP", 1)}}


def around(value: Real, place: float) -> Span:
    """What a number may have been before it was rounded or cut short."""
    return value - place / 2, value + place * (1 - 1e-6)


def key_of(tree: Tree) -> str:
    """The spelling under which a name, or a short formula used as one, is remembered."""
    if tree.kind == NAME:
        return name_key(tree.text)
    if tree.kind == GROUP:
        return key_of(tree.parts[0])
    if tree.end - tree.start > 40:
        return ""
    return f"{tree.text}{tree.kind[0]}({','.join(map(key_of, tree.parts))})"


def is_name_like(tree: Tree) -> bool:
    return (
        tree.kind == NAME
        or (tree.kind in (POWER, CALL, INDEX) and any(part.kind == NAME for part in tree.walk()) and bool(key_of(tree)))
        or (tree.kind == CALL and not function_named(tree.text))
    )


def is_bytes(amount: Amount) -> bool:
    return any(found.dimension[0] == BYTES[0] for found in amount.measures)
