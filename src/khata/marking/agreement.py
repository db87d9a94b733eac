"""The one rule for whether written digits agree with a value. No fixed tolerance: a number claims its own precision."""

from decimal import Decimal

from khata.locale.numbers import Real

SAME = 1e-5  # values closer than this, relatively, are one value: an ε under a root makes no new answer
FLOAT32 = 1e-6  # digits pasted from a framework are noise beyond this
COARSE = 0.005
SAFE_DIGITS = 4


def last_place(written: Decimal) -> float:
    """What one unit in the last written digit is worth."""
    return 10.0 ** int(written.as_tuple().exponent)


def significant(written: Decimal) -> int:
    return len(written.as_tuple().digits) if written else 0


def agrees(written: Decimal, value: Real, slack: float = 0) -> bool:
    """Whether the digits are the value rounded, or cut short among its decimals: 2.71 for e, but not 3 for 11/3.

    An exact half may go either way. `slack` widens the value to an interval.
    """
    place = last_place(written)
    if not written and place > 1e-3:
        return abs(float(value)) <= 1e-12
    if isinstance(value, int) and place == 1 and not slack:
        return written == value
    shortfall = (float(value) - float(written)) * (-1 if (written or value) < 0 else 1)
    noise = abs(float(value)) * (FLOAT32 if place < 1 and significant(written) > 7 else 1e-13)
    may_be_cut = place < 1 or (place > 1 and significant(written) > 1)
    return -place / 2 - slack - noise <= shortfall and (
        shortfall <= place / 2 + slack + noise or (may_be_cut and shortfall < place * (1 - 1e-9) + slack - noise)
    )


def is_same(a: Real, b: Real) -> bool:
    if isinstance(a, int) and isinstance(b, int):
        return a == b
    return abs(float(a) - float(b)) <= SAME * abs(float(b)) + 1e-300


def is_coarse(written: Decimal, value: Real) -> bool:
    """Whether digits that agree with a value are still too few to show that it was found."""
    return significant(written) < 3 and abs(float(written) - float(value)) > COARSE * abs(float(value))
