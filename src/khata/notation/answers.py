"""Read a final answer for marking, keeping how it was written: its digits, its unit, and whether it was worked out."""

import math
import re
from collections.abc import Iterable
from decimal import Decimal
from fractions import Fraction
from itertools import product
from typing import Any, NamedTuple

import numpy as np

from khata.graph.node import Node
from khata.graph.passes import strict
from khata.locale import Unit
from khata.locale.numbers import Figures, Real, figures, grouped
from khata.notation.building import Builder, digits_of
from khata.notation.errors import Unreadable, bounded
from khata.notation.frames import unframed
from khata.notation.measures import Measure, dimension_name, measure
from khata.notation.numerals import RAISED_POINT, plainly, with_parts_joined
from khata.notation.parser import MEASURED, NEGATIVE, POWER, PRODUCT, Tree, parse, ungrouped
from khata.notation.statements import Statement, statements
from khata.notation.tokens import NUMBER, Commas, Token, tokenize
from khata.notation.values import MOST_WORKED_OUT, listed, nested
from khata.notation.vocabulary import ROUGHLY, word_key

LARGEST_ANSWER = 1e280  # so that it can still be tried in every unit
RESTATED = 0.01  # how far an answer may be from itself, rounded in another unit

_SPACED_GROUP = re.compile(r"(?<=\d), (?=\d\d)")


class Expected(NamedTuple):
    """What the answer should be like. It only settles what the text leaves open."""

    shape: tuple[int, ...] = ()
    unit: Unit | None = None
    whole: bool = False


class Quantity(NamedTuple):
    """One entry of an answer. `value`, in base units, is `written` × `scale`; a formula has no `written`."""

    value: Real
    written: Decimal | None
    scale: Real
    unit: str | None
    dimension: str | None
    approximate: bool
    node: Node

    def __str__(self) -> str:
        number = str(figures(self.value / self.scale if self.scale != 1 else self.value, 6))
        if self.written is not None:
            small = not -7 < self.written.adjusted() < 21 or int(self.written.as_tuple().exponent) > 0
            exponent = self.written.adjusted() if small else 0
            number = str(Figures(f"{self.written.scaleb(-exponent):f}".replace("-", "−"), exponent))
        return number + ("" if not self.unit else "%" if self.unit == "%" else f" {self.unit}")


class Answer(NamedTuple):
    """`evaluated` says that khata had to work the answer out, as with sqrt(2/784).

    `passed_over` is an unknown word beside the number, which was left out but may have been its sign or its scale.
    """

    entries: list[Quantity]
    shape: tuple[int, ...]
    evaluated: bool
    passed_over: str = ""

    @property
    def read_as(self) -> str:
        if not self.shape:
            number, space, unit = str(self.entries[0]).partition(" ")
            return (grouped(number) if number.lstrip("−").replace(".", "").isdigit() else number) + space + unit
        shown = [str(entry) for entry in self.entries]
        for size in reversed(self.shape):
            shown = [f"({', '.join(shown[at : at + size])})" for at in range(0, len(shown), size)]
        return shown[0]


def read_answer(text: str, like: Expected = Expected()) -> Answer:
    """The likeliest reading."""
    return read_answers(text, like)[0]


def read_answers(text: str, like: Expected = Expected()) -> list[Answer]:
    """Every ordinary reading, likeliest first: `1,234` is a count or, with a decimal comma, 1.234."""
    many = math.prod(like.shape) > 1
    text = plainly(unframed(bounded(text), many), alone=not many)
    commas = [Commas.SEPARATE if many else Commas.GROUP]
    if "," in text:
        commas += [Commas.DECIMAL, Commas.GROUP] if many else [Commas.DECIMAL] * (not like.whole or "." not in text)
    units = [like.unit, None] if like.unit is Unit.BYTES and text.endswith("B") else [like.unit]
    answers: list[Answer] = []
    failures: list[Unreadable] = []
    tried = set()  # most commas can mean only one thing, and the same tokens need no second reading
    for spelling, comma, unit in product(_spellings(text, many), commas, units):
        try:
            tokens = tokenize(spelling, comma)
            if (reading := (spelling, unit, *[token.text for token in tokens])) in tried:
                continue
            tried.add(reading)
            answer = _stated(tokens, like._replace(unit=unit), many)
        except Unreadable as unreadable:
            failures.append(unreadable)
            continue
        if not any(_values(answer) == _values(earlier) for earlier in answers):
            answers.append(answer)
    if not answers:
        raise failures[0].within(text)
    fitting = [answer for answer in answers if len(answer.entries) == math.prod(like.shape)] or answers[:1]
    whole = [answer for answer in fitting if all(value == int(value) for value in _values(answer))]
    return whole if like.whole and whole else fitting


def _spellings(text: str, many: bool) -> Iterable[str]:
    """`1·5` may be a decimal or a product, `1 2 / 3 4` two rows, and `124, 439` one number."""
    other = text.replace(" / ", " ; ") if many else _SPACED_GROUP.sub(",", text)
    return dict.fromkeys((RAISED_POINT.sub(r"\1.\2", text), text, other))


def _values(answer: Answer) -> list[Real]:
    return [entry.value for entry in answer.entries]


def _stated(tokens: list[Token], like: Expected, many: bool) -> Answer:
    """An answer may be said again in another unit, as in `0.659 or 65.9%`, but two different ones are none."""
    rough = any(token.kind in ("≈", "…") or word_key(token.text) in ROUGHLY for token in tokens)
    first, *others = (_read(part, like, many, rough) for part in statements(tokens, like.unit, many))
    mine = first.entries[0]
    for other in others:
        theirs = other.entries[0]
        if many or theirs.unit == mine.unit or not math.isclose(theirs.value, mine.value, rel_tol=RESTATED):
            raise Unreadable("not-one-number")
    return first


def _read(statement: Statement, like: Expected, many: bool, rough: bool) -> Answer:
    tokens, entries = statement.tokens, list[Tree]()
    if many and like.whole and all(token.kind in (NUMBER, "*") for token in tokens):  # a shape, 32*4*5
        tokens = [token.turned("×") if token.kind == "*" else token for token in tokens]
    tree = listed(tokens) if many else parse(with_parts_joined(tokens))
    shape = _flatten(nested(tree, shape=many and like.whole), entries)
    reader = _Entries(like.unit, rough)
    with strict():
        quantities = [reader.quantities(entry) for entry in entries]
    if len({found.shape for found, _ in quantities}) > 1:
        raise Unreadable("uneven")
    flat = [quantity for _, found in quantities for quantity in found]
    shape += quantities[0][0].shape
    if [size for size in shape if size != 1] == [size for size in like.shape if size != 1]:
        shape = like.shape
    return Answer(flat, shape, reader.evaluated, statement.passed_over)


def _flatten(entries: Any, flat: list[Tree]) -> tuple[int, ...]:
    if not isinstance(entries, list):
        flat.append(entries)
        return ()
    shapes = {_flatten(entry, flat) for entry in entries}
    if len(shapes) > 1:
        raise Unreadable("uneven")
    return (len(entries), *shapes.pop())


class _Entries(Builder):
    def __init__(self, expected: Unit | None, rough: bool) -> None:
        super().__init__(expected, MOST_WORKED_OUT)
        self.rough, self.evaluated = rough, False

    def measure(self, tree: Tree) -> Measure:
        """A unit of the wrong kind is read, so that marking can say so."""
        return measure(tree.text, self.expected)

    def quantities(self, tree: Tree) -> tuple[Node, list[Quantity]]:
        node = self.build(tree)
        sign, unit, bare = 1, Measure(""), ungrouped(tree)
        while bare.kind in (NEGATIVE, MEASURED):
            sign, unit = (-sign, unit) if bare.kind == NEGATIVE else (sign, unit.then(self.measure(bare)))
            bare = ungrouped(bare.parts[0])
        written, value = None, node.value
        if not np.all(abs(value) < LARGEST_ANSWER):
            raise Unreadable("too-large", tree.start)
        if bare.kind == NUMBER:
            written = digits_of(bare).copy_negate() if sign < 0 and value else digits_of(bare)
        elif (fraction := _fraction(bare)) is not None:
            value = sign * fraction * unit.scale
        else:
            self.evaluated = True
            if not unit.name:
                unit = next(
                    (self.measure(part)._replace(scale=1, name="") for part in bare.walk() if part.kind == MEASURED),
                    unit,
                )
        rough = self.rough or unit.scale != 1 or (bare.kind == NUMBER and "e" in bare.text.lower())
        kind = dimension_name(unit.dimension)
        nodes = [node[where] for where in np.ndindex(node.shape)] if node.ndim else [node]
        return node, [
            Quantity(each.value if node.ndim else value, written, unit.scale, unit.name or None, kind, rough, each)
            for each in nodes
        ]


def _fraction(tree: Tree) -> Fraction | None:
    """The value of a plain fraction or power of ten, which counts as worked out already."""
    if (tree.kind, tree.text) not in ((PRODUCT, "/"), (POWER, "")):
        return None
    first, second = map(_integer, tree.parts)
    if first is None or second is None:
        return None
    if tree.kind == POWER:
        return Fraction(10) ** second if first == 10 and abs(second) <= 300 else None
    return Fraction(first, second)


def _integer(tree: Tree) -> int | None:
    tree = ungrouped(tree)
    if tree.kind == NEGATIVE:
        size = _integer(tree.parts[0])
        return None if size is None else -size
    return int(tree.text) if tree.kind == NUMBER and tree.text.isdigit() else None
