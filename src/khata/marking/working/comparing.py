"""Whether two sides are equal under any ordinary reading of them."""

import math
from collections.abc import Iterator
from decimal import Decimal
from typing import NamedTuple

import numpy as np

from khata.graph import Value
from khata.locale.numbers import Real, decimal
from khata.marking.agreement import SAME, agrees, last_place, significant
from khata.marking.slack import slack
from khata.marking.working.amounts import Amount, Way, Written, is_bytes
from khata.marking.working.shapes import shapes_agree
from khata.notation.measures import MULTIPLIERS, SECONDS, measure
from khata.notation.parser import GROUP, NEGATIVE, PRODUCT, SUM, Tree, ungrouped

ROUGH = 0.1  # how far apart two formulas joined by ≈ may be
MOST_DRIFTING = 16  # entries for which unwritten rounded steps are allowed for; each costs a backward pass

_CONVERSIONS = frozenset({8, 24, 60, 100, 365, 3600, 86400, *(k**n for k in (1000, 1024) for n in range(1, 7))})


class Setting(NamedTuple):
    """What the words of a line allow."""

    rough: bool = False
    score: bool = False  # a share may be given out of 100
    ceiling: bool = False  # a quotient may be rounded up
    goes_on: bool = False  # another = follows, so the right side may be a running total


class Match(NamedTuple):
    left: Amount
    right: Amount
    convention: str = ""
    factor: Real = 1  # from the left's units to the right's
    is_value: bool = True  # the right side states the left's value, and does not go on to something else


def match(lefts: list[Amount], rights: list[Amount], setting: Setting) -> Match | None:
    """The likeliest reading under which the claim holds. Each list has a side's ways of being parsed."""
    left, right = lefts[0], rights[0]
    if fits(left, right, setting):
        return Match(left, right)
    conventional = None
    for found in _readings(lefts, rights, setting):
        if fits(found.left, found.right, setting, found.factor):
            if not found.convention:
                return found
            conventional = conventional or found
    if shapes_agree(left, right):
        return Match(left, right, is_value=False)
    return conventional or _running_total(left, rights, setting) or _through_rounded_steps(left, right)


def entries(value: Value) -> list[Real]:
    return value.ravel().tolist() if type(value) is np.ndarray else [value]


def comparable(left: Amount, right: Amount) -> bool:
    """A row and a column of the same entries count as the same shape."""
    mine, theirs = left.node.shape, right.node.shape
    return mine == theirs or [size for size in mine if size != 1] == [size for size in theirs if size != 1]


def fits(left: Amount, right: Amount, setting: Setting, factor: Real = 1) -> bool:
    if type(left.value) is type(right.value) is int and factor == 1 and left.value == right.value:
        return True
    if not comparable(left, right):
        return False
    if left.written and not right.written:
        return not misfits(right, left, setting, 1 / factor) or not _apart(left, right, setting, factor)
    return not misfits(left, right, setting, factor)


def misfits(left: Amount, right: Amount, setting: Setting, factor: Real = 1) -> list[int]:
    """The entries of the right side that the left does not give."""
    if not right.written:
        return _apart(left, right, setting, factor)
    lows, highs = map(entries, left.span)
    finest = min(last_place(each.digits) for each in right.written) if len(lows) > 1 else 1.0
    wrong = []
    for n, (low, high, written) in enumerate(zip(lows, highs, right.written, strict=True)):
        if written.scale != 1 or factor != 1:
            low, high = float(low * factor / written.scale), float(high * factor / written.scale)
        nearest = low if low == high else min(max(float(written.digits), low), high)
        if not _states(written, nearest, setting, finest, left):
            wrong.append(n)
    return wrong


def _states(written: Written, value: Real, setting: Setting, finest: float, left: Amount) -> bool:
    digits = written.digits
    if agrees(digits, value):
        return True
    place = last_place(digits)
    if not digits:
        vanishes = min(finest, place) / 2 if finest < 1 or place < 1 else 0.05 if setting.rough else 5e-5
        return abs(value) < vanishes
    if place != 1:
        return False
    short = digits.normalize()
    if setting.rough or written.scale != 1:  # ≈ 120 for 115.8, and 15 min for 14.2
        fives = setting.rough and digits % 5 == 0 and abs(value - int(digits)) <= 2.5 and abs(digits) > 5
        cut = significant(digits) > 1 and 0 <= abs(value) - abs(int(digits)) < 1
        if fives or cut or (setting.rough and agrees(short, value)):
            return True
    if (
        value % 1
        and significant(digits) > 3
        and agrees(
            digits.quantize(Decimal(1).scaleb(min(int(short.as_tuple().exponent), digits.adjusted() - 2))), value
        )
    ):
        return True
    divides = any(part.kind == PRODUCT and "/" in part.text for part in left.tree.walk())
    return divides and (math.floor(value + 1e-9) == digits or (setting.ceiling and math.ceil(value - 1e-9) == digits))


def _apart(left: Amount, right: Amount, setting: Setting, factor: Real) -> list[int]:
    spans = zip(*map(entries, (*left.span, *right.span)), strict=True)
    wrong = []
    for n, (low, high, least, most) in enumerate(spans):
        counts = type(low) is type(least) is int or (not low % 1 and not least % 1)
        give = max(abs(least), abs(most)) * (ROUGH if setting.rough and not left.written else 1e-12 if counts else SAME)
        if low * factor > most + give or high * factor < least - give:
            wrong.append(n)
    return wrong


def _readings(lefts: list[Amount], rights: list[Amount], setting: Setting) -> Iterator[Match]:
    left, right = lefts[0], rights[0]
    all_rights = _variants(rights, left, fresh=not right.written and not _is_exact(left, right))
    for mine in _variants(lefts, right, fresh=bool(left.written) and left.numbers[0].text not in left.memory.results):
        for theirs in all_rights:
            if Way.FLOORED in mine.ways and Way.FLOORED in theirs.ways:
                continue
            convention = _convention(mine) or _convention(theirs)
            yield Match(mine, theirs, convention)
            if mine.measures or theirs.measures:
                yield from _in_other_units(mine, theirs, convention)
    if right.written and not right.measures and not right.node.ndim == 2 and _is_share(left, right, setting):
        yield Match(left, right, factor=100)


def _variants(amounts: list[Amount], other: Amount, fresh: bool) -> list[Amount]:
    first, copied = amounts[0], other.operands if fresh else ()
    whole = all(number.text.isdigit() for number in first.numbers)
    ways = [way for way in (*first.options, *[Way.FRESH] * fresh) if way is not Way.FLOORED or whole]
    return amounts + [amount for way in dict.fromkeys(ways) if (amount := first.read(way, copied=copied))]


def _is_exact(left: Amount, right: Amount) -> bool:
    """Whether the left ends within the right's decimals, so that rounding cannot explain a difference."""
    if left.loose:
        return False
    finest = min((last_place(Decimal(number.text)) for number in right.numbers), default=1.0)
    return all(last_place(decimal(value).normalize()) >= finest for value in entries(left.value)[:64])


def _convention(amount: Amount) -> str:
    if Way.LOG2 in amount.ways or Way.LOG10 in amount.ways:
        return "log-base-2" if Way.LOG2 in amount.ways else "log-base-10"
    return (
        "binary-units"
        if Way.BINARY in amount.ways and any(found.name.split("/")[0][1:] == "B" for found in amount.measures)
        else ""
    )


def _in_other_units(left: Amount, right: Amount, convention: str) -> Iterator[Match]:
    """People leave units off one side, or convert by hand: 57,344 / 1024 = 56 KiB."""
    mine, theirs = ({found for found in amount.measures if found.scale != 1} for amount in (left, right))
    has_units = any(found.name.split()[0] not in MULTIPLIERS or found.name == "%" for found in left.measures)
    lost_percent = (
        any(found.name == "%" for found in theirs) and not mine and _is_quotient(left) and not _converts(left)
    )
    if not right.measures:
        yield from (Match(left, right, convention, 1 / found.scale) for found in mine)
    elif not has_units:
        implied = {left.memory.measures.get(number.text) for number in left.numbers}
        if left.memory.has_milliseconds and any(found.dimension == SECONDS for found in right.measures):
            implied.add(measure("ms"))
        dimensions = {found.dimension for found in right.measures} | {(0, 0)}
        yield from (
            Match(left, right, convention, found.scale) for found in implied if found and found.dimension in dimensions
        )
    converts = _converts(left) or _converts(right)
    same = bool(mine) and mine <= theirs
    for way, allowed in (Way.NO_UNITS, not has_units or converts), (Way.FACE, same or not left.measures or converts):
        if (allowed or not right.measures) and not lost_percent and (a := left.read(way)) and (b := right.read(way)):
            yield Match(a, b, convention)
    if is_bytes(right) and "bit" in left.noun and (a := left.read(Way.BITS)):
        yield Match(a, right, convention)


def _converts(amount: Amount) -> bool:
    """Whether it divides by 1024, or multiplies by 1000 or the like, which is how a unit is changed by hand."""
    for tree in amount.tree.walk():
        for sign, part in zip("×" + tree.text, tree.parts, strict=False) if tree.kind == PRODUCT else ():
            factor = Amount.of(part, amount.memory) if part.end - part.start < 40 else None
            if (
                factor
                and not factor.measures
                and not factor.noun
                and not factor.node.ndim
                and factor.value in _CONVERSIONS
            ):
                if (
                    sign == "/"
                    or factor.value in (60, 100, 1000, 3600)
                    or (factor.value % 1024 == 0 and len(tree.parts) == 2)
                ):
                    return True
    return False


def _is_quotient(amount: Amount) -> bool:
    tree = ungrouped(amount.tree)
    return tree.kind == PRODUCT and "/" in tree.text and all(abs(value) <= 1 for value in entries(amount.value))


def _is_share(left: Amount, right: Amount, setting: Setting) -> bool:
    """A quotient may be given as a score out of 100."""
    assert right.written
    precise = significant(right.written[0].digits) >= 3
    return (_is_quotient(left) and precise) or (setting.score and all(0 <= value <= 1 for value in entries(left.value)))


def _running_total(left: Amount, rights: list[Amount], setting: Setting) -> Match | None:
    """`3×3 = 9 + 1 = 10`: the right side starts from the left's value and goes on. So does `… = 28×28`, a square."""
    right = rights[0]
    tree: Tree = right.tree
    square = tree.kind == PRODUCT and len(tree.parts) < 4 and tree.parts[0].text == tree.parts[1].text
    while (setting.goes_on or square) and tree.kind in (SUM, PRODUCT, GROUP):
        tree = tree.parts[0]
        if tree.kind == NEGATIVE and tree.parts[0].kind == GROUP:
            break
        start = Amount.of(tree, right.memory)
        if start and start.written and match([left], [start], setting._replace(goes_on=False)):
            return Match(left, right, is_value=False)
    return None


def _through_rounded_steps(left: Amount, right: Amount) -> Match | None:
    """The learner may have rounded steps that were never written down."""
    if not right.written or left.written or not comparable(left, right) or len(right.written) > MOST_DRIFTING:
        return None
    lows, highs = map(entries, left.span)
    for n, (digits, scale, _) in enumerate(right.written):
        drift = slack(left.node, n, last_place(digits) * float(scale), significant(digits))
        low, high = (lows[n] - drift) / scale, (highs[n] + drift) / scale
        if not agrees(digits, min(max(float(digits), low), high)):
            return None
    return Match(left, right)
