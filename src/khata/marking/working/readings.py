"""A claim is right if any ordinary reading makes it right. Find the likeliest one that does."""

from collections.abc import Iterator
from decimal import Decimal
from typing import NamedTuple

from khata.locale.numbers import Real, decimal
from khata.marking.agreement import agrees, last_place, significant
from khata.marking.slack import slack
from khata.marking.working.amounts import MOST_ENTRIES, Amount
from khata.marking.working.comparing import Setting, comparable, fits, nearest
from khata.marking.working.shapes import shapes_agree
from khata.marking.working.spread import entries
from khata.marking.working.ways import Way, is_multiplier, thousands_in
from khata.notation.measures import PURE, SECONDS, Measure, measure
from khata.notation.parser import GROUP, PRODUCT, SUM, Tree, ungrouped

MOST_DRIFTING = 1000  # entries × numbers, for which unwritten rounded steps are allowed for

_DIVISORS = frozenset({8, 24, 60, 100, 365, 3600, 86400, *(k**n for k in (1000, 1024) for n in range(1, 7))})
_MULTIPLES = frozenset({60, 100, 1000, 3600})


class Match(NamedTuple):
    left: Amount
    right: Amount
    convention: str = ""
    factor: Real = 1  # from the left's units to the right's
    is_value: bool = True  # the right side states the left's value, and does not go on to something else


def match(lefts: list[Amount], rights: list[Amount], setting: Setting) -> Match | None:
    """Each list has one side's ways of being parsed."""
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
    return conventional or _running_total(left, right, setting) or _through_rounded_steps(left, right)


def _readings(lefts: list[Amount], rights: list[Amount], setting: Setting) -> Iterator[Match]:
    left, right = lefts[0], rights[0]
    is_untraced = bool(left.written) and left.numbers[0].text not in left.memory.results
    all_rights = _variants(rights, left, fresh=not right.written and not _is_exact(left, right))
    for mine in _variants(lefts, right, fresh=is_untraced):
        for theirs in all_rights:
            if Way.FLOORED not in mine.ways or Way.FLOORED not in theirs.ways:
                convention = _convention(mine) or _convention(theirs)
                yield Match(mine, theirs, convention)
                if mine.measures or theirs.measures:
                    yield from (found._replace(convention=convention) for found in _in_other_units(mine, theirs))
    if right.written and not right.measures and _is_score(left, right.written[0].digits, setting):
        yield Match(left, right, factor=100)


def _variants(amounts: list[Amount], other: Amount, fresh: bool) -> list[Amount]:
    first = amounts[0]
    ways = dict.fromkeys(first.options + [Way.FRESH] * fresh)
    if first.rounds or not all(number.text.isdigit() for number in first.numbers):
        ways.pop(Way.FLOORED, None)
    copied = other.exact_parts if fresh else ()
    return amounts + [amount for way in ways if (amount := first.read(way, copied))]


def _is_exact(left: Amount, right: Amount) -> bool:
    """Whether the left ends within the right's decimals, so that rounding cannot explain a difference."""
    finest = min((last_place(Decimal(number.text)) for number in right.numbers), default=1.0)
    places = (last_place(decimal(value).normalize()) for value in entries(left.value)[:MOST_ENTRIES])
    return not left.loose and all(place >= finest for place in places)


def _convention(amount: Amount) -> str:
    if Way.LOG2 in amount.ways or Way.LOG10 in amount.ways:
        return "log-base-2" if Way.LOG2 in amount.ways else "log-base-10"
    is_binary = Way.BINARY in amount.ways and any(thousands_in(unit) and unit.dimension[0] for unit in amount.measures)
    return "binary-units" if is_binary else ""


# Units


def _in_other_units(left: Amount, right: Amount) -> Iterator[Match]:
    """People leave the units off one side, or convert by hand: 57,344 / 1024 = 56 KiB."""
    mine, theirs = ({unit for unit in amount.measures if unit.scale != 1} for amount in (left, right))
    has_units = any(not is_multiplier(unit) or unit.name == "%" for unit in left.measures)
    if not right.measures:
        yield from (Match(left, right, factor=1 / unit.scale) for unit in mine)
    elif not has_units:
        yield from (Match(left, right, factor=unit.scale) for unit in _implied(left, right))
    converts = _converts(left) or _converts(right) or any(map(_is_slow_rate, mine | theirs))
    if any(unit.name == "%" for unit in theirs) and not mine and _is_share(left) and not converts:
        return  # 3/4 is not 0.75%
    are_labels = converts or not right.measures or not has_units
    are_alike = converts or not right.measures or not left.measures or (bool(mine) and mine <= theirs)
    for way in [Way.NO_UNITS] * are_labels + [Way.FACE] * are_alike:
        if (plain_left := left.read(way)) and (plain_right := right.read(way)):
            yield Match(plain_left, plain_right)


def _implied(left: Amount, right: Amount) -> set[Measure]:
    """The units that bare numbers may be in, from how they were written before."""
    memory, dimensions = left.memory, {PURE, *(unit.dimension for unit in right.measures)}
    earlier = {memory.measures.get(number.text) for number in left.numbers}
    earlier |= {measure("ms")} if memory.has_milliseconds and SECONDS in dimensions else set()
    return {unit for unit in earlier if unit and unit.dimension in dimensions}


def _is_slow_rate(unit: Measure) -> bool:
    """3600 s/h is a conversion, and 30 requests/min × 60 is an hour's."""
    return "/" in unit.name and measure(unit.name.rpartition("/")[2]).scale >= 60


def _converts(amount: Amount) -> bool:
    """Whether it divides by 1024, or multiplies by 1000 or the like, which is how a unit is changed by hand."""
    products = (tree for tree in amount.tree.walk() if tree.kind == PRODUCT)
    for tree in products:
        for sign, part in zip("×" + tree.text, tree.parts, strict=True):
            factor = Amount.of(part, amount.memory) if part.end - part.start < 40 else None
            if not factor or factor.measures or factor.noun or factor.node.ndim or factor.value not in _DIVISORS:
                continue
            if sign == "/" or factor.value in _MULTIPLES or (factor.value % 1024 == 0 and len(tree.parts) == 2):
                return True
    return False


def _is_share(amount: Amount) -> bool:
    tree = ungrouped(amount.tree)
    return tree.kind == PRODUCT and "/" in tree.text and all(abs(value) <= 1 for value in entries(amount.value))


def _is_score(left: Amount, digits: Decimal, setting: Setting) -> bool:
    """A quotient may be given as a score out of 100."""
    if setting.score:
        return all(0 <= value <= 1 for value in entries(left.value))
    return _is_share(left) and significant(digits) >= 3


# Last resorts


def _running_total(left: Amount, right: Amount, setting: Setting) -> Match | None:
    """`3×3 = 9 + 1 = 10`: the right side starts from the left's value and goes on. So does `… = 28×28`, a square."""
    tree: Tree = right.tree
    is_square = tree.kind == PRODUCT and len(tree.parts) < 4 and tree.parts[0].text == tree.parts[1].text
    while (setting.goes_on or is_square) and tree.kind in (SUM, PRODUCT, GROUP):
        tree = tree.parts[0]
        start = Amount.of(tree, right.memory) if tree.kind not in (SUM, PRODUCT, GROUP) else None
        if start and start.written and match([left], [start], setting._replace(goes_on=False)):
            return Match(left, right, is_value=False)
    return None


def _through_rounded_steps(left: Amount, right: Amount) -> Match | None:
    """The learner may have rounded steps that were never written down."""
    if not right.written or left.written or not comparable(left, right):
        return None
    if len(right.written) * (len(left.numbers) + len(left.used)) > MOST_DRIFTING:
        return None
    lows, highs = map(entries, left.span)
    for n, (digits, scale, _) in enumerate(right.written):
        low, high, place = float(lows[n] / scale), float(highs[n] / scale), last_place(digits)
        if abs(nearest(digits, low, high) - float(digits)) > place + abs(low) / 20:
            return None
        drift = slack(left.node, n, place * float(scale), significant(digits)) / scale
        if not agrees(digits, nearest(digits, low - drift, high + drift)):
            return None
    return Match(left, right)
