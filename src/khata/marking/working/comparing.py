"""Whether two sides are equal, as they stand. The other ways of reading them are in `readings`."""

import math
from decimal import Decimal
from typing import NamedTuple

from khata.locale.numbers import Real
from khata.marking.agreement import SAME, agrees, last_place, significant
from khata.marking.working.amounts import Amount, Written
from khata.marking.working.spread import entries
from khata.notation.parser import PRODUCT

ROUGH = 0.1  # how far apart two formulas joined by ≈ may be
VANISHING = 5e-5  # what a plain 0 may stand for


class Setting(NamedTuple):
    """What the words of a line allow."""

    rough: bool = False
    score: bool = False  # a share may be given out of 100
    ceiling: bool = False  # a quotient may be rounded up
    goes_on: bool = False  # another link follows, so the right side may be a running total


def comparable(left: Amount, right: Amount) -> bool:
    """A row and a column of the same entries count as the same shape."""
    mine, theirs = left.node.shape, right.node.shape
    return mine == theirs or [size for size in mine if size != 1] == [size for size in theirs if size != 1]


def fits(left: Amount, right: Amount, setting: Setting, factor: Real = 1) -> bool:
    """`factor` takes the left's value to the right's units."""
    if type(left.value) is type(right.value) is int and factor == 1 and left.value == right.value:
        return True
    if not comparable(left, right):
        return False
    if left.written and not right.written and not misfits(right, left, setting, 1 / factor):
        return True
    return not misfits(left, right, setting, factor)


def misfits(left: Amount, right: Amount, setting: Setting, factor: Real = 1) -> list[int]:
    """The entries of the right side that the left does not give."""
    if not right.written:
        return _apart(left, right, setting, factor)
    lows, highs = map(entries, left.span)
    wrong = []
    for n, written in enumerate(right.written):
        low, high = lows[n], highs[n]
        if written.scale != 1 or factor != 1:
            low, high = float(low * factor / written.scale), float(high * factor / written.scale)
        value = nearest(written.digits, low, high)
        if not (agrees(written.digits, value) or _is_loosely(written, float(value), left, right, setting)):
            wrong.append(n)
    return wrong


def nearest(digits: Decimal, low: Real, high: Real) -> Real:
    return low if low == high else min(max(float(digits), low), high)


def _is_loosely(written: Written, value: float, left: Amount, right: Amount, setting: Setting) -> bool:
    """What a whole number may stand for beyond its own digits: a vanishing value, a round figure, a floored size."""
    digits = written.digits
    if not digits:
        finest = min(last_place(each.digits) for each in (right.written or [written])[:64])
        return abs(value) < (finest / 2 if finest < 1 else 0.05 if setting.rough else VANISHING)
    if last_place(digits) != 1:
        return False
    short, whole = digits.normalize(), int(digits)
    gap = abs(value) - abs(whole)
    if setting.rough and (agrees(short, value) or (whole % 5 == 0 and whole > 5 and abs(value - whole) <= 2.5)):
        return True
    if (setting.rough or written.scale != 1) and significant(digits) > 1 and 0 <= gap < 1 and value * whole > 0:
        return True
    if value % 1 and significant(short) < significant(digits) > 3:  # 1,016,000 for 1,016,524.8
        kept = max(significant(short), 3)
        if agrees(Decimal(f"{digits:.{kept - 1}e}"), value):
            return True
    if left.rounds or not any(part.kind == PRODUCT and "/" in part.text for part in left.tree.walk()):
        return False
    return math.floor(value + 1e-9) == digits or (setting.ceiling and math.ceil(value - 1e-9) == digits)


def _apart(left: Amount, right: Amount, setting: Setting, factor: Real) -> list[int]:
    """Two formulas agree if their spans meet."""
    wrong = []
    for n, (low, high, least, most) in enumerate(zip(*map(entries, (*left.span, *right.span)), strict=True)):
        are_counts = not low % 1 and not least % 1
        share = ROUGH if setting.rough and not left.written else 1e-12 if are_counts else SAME
        give = share * max(abs(least), abs(most))
        if low * factor > most + give or high * factor < least - give:
            wrong.append(n)
    return wrong
