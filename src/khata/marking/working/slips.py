"""What a wrong number looks like: a lost sign, two digits swapped, a decimal point out of place, a unit."""

from decimal import Decimal
from typing import NamedTuple

from khata.locale.numbers import Real, decimal, rounded
from khata.marking.agreement import agrees, significant
from khata.marking.working.amounts import Amount
from khata.marking.working.comparing import Setting, fits
from khata.notation.answers import LARGEST_ANSWER
from khata.notation.parser import PRODUCT, SUM, Tree

MOST_OPERANDS = 12  # beyond this, a slip in one sign is not searched for
FARTHEST = 7  # powers of ten, between a number and one that it resembles

_UNIT_RATIOS = (8, 60, *(1024**n for n in (1, 2)), *(1.024**n for n in (1, 2, 3, 4)), *(1000**n for n in (1, 2)))
_INSTEAD = {"+": "-×", "-": "+", "×": "+/", "*": "+/", "·": "+/", " ": "+", "/": "×"}


class Likeness(NamedTuple):
    """`telling` says that so close a resemblance hardly comes by chance, so the two numbers were meant to be one."""

    kind: str
    telling: bool = False


def likeness(written: Decimal, value: Real, has_unit: bool = False) -> Likeness | None:
    figures = significant(written.normalize())
    if not written or not value or not -LARGEST_ANSWER < value < LARGEST_ANSWER:
        return None
    if abs(written.adjusted() - decimal(value).adjusted()) > FARTHEST:
        return None
    if agrees(-written, value):
        return Likeness("sign", figures >= 3)
    if has_unit and any(
        _is_rounding(written, value * ratio) or _is_rounding(written, value / ratio) for ratio in _UNIT_RATIOS
    ):
        return Likeness("unit", figures >= 3)
    if any(_is_rounding(written, value * 10.0**shift) for shift in (1, -1, 2, -2, 3, -3, 4, -4, 5, -5, 6, -6)):
        return Likeness("decimal-point", figures >= 3)
    true = rounded(decimal(value), -int(written.as_tuple().exponent))
    return miswritten(f"{written:f}", f"{true:f}")


def _is_rounding(written: Decimal, value: float) -> bool:
    return agrees(written, value) and abs(float(written) - value) <= 0.02 * abs(value)


def miswritten(written: str, true: str) -> Likeness | None:
    """How one string of digits might have been written for the other."""
    figures = len(true.replace(".", "").strip("-0"))
    if len(written) != len(true):
        longer, shorter = sorted((written, true), key=len, reverse=True)
        dropped = any(longer[:at] + longer[at + 1 :] == shorter for at in range(len(longer)))
        return Likeness("lost-digit", figures >= 5) if dropped and figures >= 3 else None
    places = [at for at, pair in enumerate(zip(written, true, strict=True)) if pair[0] != pair[1]]
    if len(places) == 1 and figures > 1:
        return Likeness("one-digit", figures >= 4)
    if len(places) == 2 and written[places[0]] + written[places[1]] == true[places[1]] + true[places[0]]:
        between = len(written[places[0] + 1 : places[1]].replace(".", ""))
        return Likeness("swapped-digits", figures >= 3 + 2 * between) if between < 2 else None
    return None


def misapplied(left: Amount, right: Amount) -> str | None:
    """Whether the claim would hold with one sign changed or one term left out."""
    tree = left.tree
    if tree.kind not in (SUM, PRODUCT) or len(left.numbers) + len(left.used) > MOST_OPERANDS:
        return None
    signs, parts = tree.text, list(tree.parts)
    for at, sign in enumerate(signs):
        for other in _INSTEAD.get(sign, ""):
            if _holds(signs[:at] + other + signs[at + 1 :], parts, left, right):
                return "sign" if other in "+-" and sign in "+-" else "operation"
    for at in range(len(parts)) if len(parts) > 2 or tree.kind == SUM else ():
        if _holds(signs[: max(at - 1, 0)] + signs[max(at, 1) :], parts[:at] + parts[at + 1 :], left, right):
            return "term-left-out" if tree.kind == SUM else "factor-left-out"
    return None


def _holds(signs: str, parts: list[Tree], left: Amount, right: Amount) -> bool:
    changed = Amount.of(Tree(SUM, signs, parts, left.tree.start, left.tree.end), left.memory)
    return changed is not None and fits(changed, right, Setting())
