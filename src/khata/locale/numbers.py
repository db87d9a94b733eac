"""Numbers as they are written on paper: halves round away from zero, and small values keep their digits."""

import re
from decimal import ROUND_HALF_UP, Context, Decimal
from fractions import Fraction
from functools import lru_cache
from typing import NamedTuple

DIGITS = 4
MOST_DIGITS = 12  # a float is trusted this far; what lies beyond is binary noise
SUPERSCRIPTS = str.maketrans("0123456789-−+", "⁰¹²³⁴⁵⁶⁷⁸⁹⁻⁻⁺")
BANGLA_DIGITS = str.maketrans("0123456789", "০১২৩৪৫৬৭৮৯")

Real = int | float | Fraction

_PAPER = Context(prec=400, rounding=ROUND_HALF_UP)
_SEPARATORS = {"en": r"(?<=\d)(?=(\d{3})+$)", "bn": r"(?<=\d)(?=(\d\d)*\d{3}$)"}


class Figures(NamedTuple):
    """A written number: `mantissa × 10^exponent`, where an exponent of 0 is left out."""

    mantissa: str
    exponent: int = 0

    def __str__(self) -> str:
        return f"{self.mantissa}×10{str(self.exponent).translate(SUPERSCRIPTS)}" if self.exponent else self.mantissa


def decimal(value: Real) -> Decimal:
    """The decimal that a value stands for: 0.1 + 0.2 is 0.3."""
    return Decimal(value) if isinstance(value, int) else Decimal(f"{float(value):.{MOST_DIGITS}g}")


def rounded(value: Decimal, places: int) -> Decimal:
    return value.quantize(Decimal(1).scaleb(-places), context=_PAPER)


@lru_cache(maxsize=4096, typed=True)  # a solution writes each value several times
def figures(value: Real, digits: int = DIGITS) -> Figures:
    """Write a value to `digits` decimals. One that ends sooner is written as it is, with no padding."""
    if isinstance(value, int) and abs(value) < 10**12:
        return Figures(str(value).replace("-", "−"))
    number = decimal(value).normalize(_PAPER)
    if not number.is_finite():
        return Figures("−∞" if number < 0 else "∞")
    if not number:
        return Figures("0")
    length, size = len(number.as_tuple().digits), number.adjusted()
    if isinstance(value, int):
        places = -size + length - 1 if length <= 6 else 0
        exponent = size if length <= 6 else 0
    else:
        small = size < -4 or size + 1 + digits < min(3, max(digits, 1))
        small |= digits > DIGITS and size + 1 + digits < DIGITS and length <= digits  # 0.00049975, not 0.000500
        significant = length if length <= digits + 1 else max(digits, 1)
        if small or size >= 12:  # rounding may carry: 0.0099997 is 0.01000
            size = Context(prec=significant, rounding=ROUND_HALF_UP).plus(number).adjusted()
        exponent = size if not -4 <= size < 12 else 0
        places = significant - size - 1 if small or exponent else min(digits, max(length - size - 1, 0))
    mantissa = rounded(number.scaleb(-exponent, _PAPER), places + exponent)
    return Figures(f"{mantissa:f}".replace("-", "−"), exponent)


def grouped(mantissa: str, lang: str = "en") -> str:
    """Put commas in the whole part, from five digits up: thousands in English, lakhs and crores in Bangla."""
    whole, point, fraction = mantissa.partition(".")
    if len(whole.lstrip("−")) < 5:
        return mantissa
    return re.sub(_SEPARATORS[lang], ",", whole) + point + fraction


def numerals(text: str, lang: str) -> str:
    return text.translate(BANGLA_DIGITS) if lang == "bn" else text


def in_prose(value: Real, lang: str, digits: int = DIGITS) -> str:
    """A number inside a sentence: 124,439,808 or ১২,৪৪,৩৯,৮০৮."""
    mantissa, exponent = figures(value, digits)
    written = numerals(grouped(mantissa, lang), lang)
    if exponent and lang == "bn":  # Bangla has no superscript digits
        return written + numerals(f"×10^{exponent}".replace("-", "−"), lang)
    return str(Figures(written, exponent))
