"""Read a final answer for marking, keeping how it was written: its digits, its unit, and whether it was worked out."""

import math
from decimal import Decimal
from fractions import Fraction
from typing import Any, NamedTuple

import numpy as np

from khata.graph.node import Node
from khata.graph.passes import strict
from khata.locale import Unit
from khata.locale.numbers import Figures, Real, figures, grouped
from khata.notation.building import Builder, digits_of
from khata.notation.errors import Unreadable, bounded
from khata.notation.functions import function_named
from khata.notation.measures import DIMENSIONS, Measure, dimension_name, is_measure, measure
from khata.notation.parser import MEASURED, NEGATIVE, POWER, PRODUCT, Tree, parse, ungrouped
from khata.notation.tokens import CLOSERS, NAME, NUMBER, OPENERS, UNIT, Commas, Token, tokenize
from khata.notation.values import listed, nested, phrased
from khata.notation.vocabulary import ROUGHLY, word_key

LARGEST_ANSWER = 1e280  # so that it can still be tried in every unit

_BINDING_WORDS = frozenset(
    {"e", "pi", "π", "not", "than", "over", "under", "squared", "half", "না", "tensor", "array", "Size"}
)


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
    """`evaluated` says that khata had to work the answer out, as with sqrt(2/784)."""

    entries: list[Quantity]
    shape: tuple[int, ...]
    evaluated: bool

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
    bounded(text)
    many = math.prod(like.shape) > 1
    commas = [Commas.SEPARATE if many else Commas.GROUP]
    if "," in text:
        commas += [Commas.DECIMAL, Commas.GROUP] if many else [Commas.DECIMAL] * (not like.whole or "." not in text)
    units = [like.unit, None] if like.unit is Unit.BYTES and text.rstrip().endswith("B") else [like.unit]
    answers: list[Answer] = []
    failures: list[Unreadable] = []
    for comma in commas:
        for unit in units:
            try:
                answer = _read(tokenize(text, comma), like._replace(unit=unit), many)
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


def _values(answer: Answer) -> list[Real]:
    return [entry.value for entry in answer.entries]


def _read(tokens: list[Token], like: Expected, many: bool) -> Answer:
    rough = any(token.kind in ("≈", "…") or word_key(token.text) in ROUGHLY for token in tokens)
    tokens = _without_words(_last_sides(phrased(tokens), many), like.unit)
    entries: list[Tree] = []
    shape = _flatten(nested(listed(tokens) if many else parse(tokens), shape=many and like.whole), entries)
    reader = _Entries(like.unit, rough)
    with strict():
        quantities = [reader.quantities(entry) for entry in entries]
    if len({found.shape for found, _ in quantities}) > 1:
        raise Unreadable("uneven")
    flat = [quantity for _, found in quantities for quantity in found]
    shape += quantities[0][0].shape
    if [size for size in shape if size != 1] == [size for size in like.shape if size != 1]:
        shape = like.shape
    return Answer(flat, shape, reader.evaluated)


def _last_sides(tokens: list[Token], many: bool) -> list[Token]:
    """Of a chain, or of each entry's chain in `p1 = 0.6, p2 = 0.4`, only the last side is the answer."""
    kept: list[Token] = []
    starts = [0]
    for token in tokens:
        if token.kind in ("=", "≈", ":", "→") or token.text in ("is", "or"):
            del kept[starts[-1] :]
            if token.text == "or":
                raise Unreadable("not-one-number", token.start)
            continue
        kept.append(token)
        if token.kind in OPENERS:
            aside = len(starts) == 1 and token.gap and len(kept) > 1 and kept[-2].kind in (NUMBER, UNIT, *CLOSERS)
            if aside and not many and kept[-2].kind != ")" and tokens[-1].kind == ")" and _is_aside(tokens, token):
                return kept[:-1]
            starts.append(len(kept))
        elif token.kind in CLOSERS and len(starts) > 1:
            starts.pop()
        elif many and token.kind in (",", ";", "\n"):
            starts[-1] = len(kept)
    return kept


def _is_aside(tokens: list[Token], opener: Token) -> bool:
    """Whether the closing brackets hold a remark, as in `6 GiB (6.44 GB)`, and not a factor."""
    tail = tokens[-12:]
    inside = tail[tail.index(opener) + 1 : -1] if opener in tail else []
    return any(token.kind in (NAME, UNIT, "≈") for token in inside) and not any(token.kind == "(" for token in inside)


def _without_words(tokens: list[Token], unit: Unit | None) -> list[Token]:
    """Leave out the words around the number: `about 124M parameters`. A word that might be its unit is kept."""

    def idle(token: Token) -> bool:
        if token.kind != NAME:
            return token.kind in ("\n", "…", "!", "✓", "∴", '"')
        return token.text not in _BINDING_WORDS and not function_named(token.text)

    start, end = 0, len(tokens)
    while start < end - 1 and idle(tokens[start]) and (tokens[start + 1].gap or tokens[start].kind != NAME):
        if tokens[start].text.lower() in ("minus", "negative"):
            tokens[start] = tokens[start].turned("-")
            break
        start += 1
    while end - 1 > start and idle(tokens[end - 1]):
        end -= 1
    after = tokens[end] if end < len(tokens) else None
    is_unknown = after and after.kind == NAME and tokens[end - 1].kind != UNIT and not is_measure(after.text)
    if after and is_unknown and (unit in DIMENSIONS or (not after.gap and after.text.isascii())):
        raise Unreadable("unknown-word", after.start, found=after.text[:40])
    return tokens[start:end]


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
        super().__init__(expected)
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
        if bare.kind == NUMBER:
            written = digits_of(bare).copy_negate() if sign < 0 and value else digits_of(bare)
        elif (fraction := _fraction(bare)) is not None:
            value = sign * fraction * unit.scale
        else:
            self.evaluated = True
            if not np.all(abs(value) < LARGEST_ANSWER):
                raise Unreadable("too-large", tree.start)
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
