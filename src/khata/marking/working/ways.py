"""The ways in which one side of a claim may be meant, and what each does to the units in it."""

from enum import Enum

from khata.locale import Unit
from khata.locale.numbers import Real
from khata.notation.measures import MULTIPLIERS, Measure, measure


class Way(Enum):
    """A departure from the likeliest reading."""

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
    TRANSPOSED = "the second array lies the other way"
    LENGTH = "|v| is a vector's length"
    TIGHT = "1/2π is 1/(2π)"
    FLOORED = "each division is floored"
    ROUNDED = "a short decimal is a rounding of an earlier value"
    FRESH = "any decimal may have just been rounded"
    ROUND_FIGURE = "124M has been rounded"
    SECOND_LAST = "it carries on from the value before the last"
    THIRD_LAST = "it carries on from the value before that"


Ways = tuple[Way, ...]

_THOUSANDS = {"k": 1, "M": 2, **{f"{letter}B": power for power, letter in enumerate("kMGTP", 1)}}


def is_letter_b(words: str) -> bool:
    return words[0] == "B" and not words[1:2].isalpha()


def meant(words: str, ways: Ways, *, is_spaced: bool, follows_b: bool) -> tuple[Measure, Ways]:
    """The measure that a unit token stands for, and the ways that would change it. 7B is billions, and 2 B is bytes."""
    if is_letter_b(words):
        is_bytes = follows_b if Way.B_BOTH in ways else is_spaced and Way.B_BILLION not in ways
        return measure(words, Unit.BYTES if is_bytes or Way.B_BYTES in ways else None), (
            Way.B_BYTES,
            Way.B_BILLION,
            Way.B_BOTH,
        )
    if "bit" in words or "বিট" in words:
        return measure(words, Unit.BYTES if Way.BITS in ways else Unit.NATS if Way.NATS in ways else None), (
            Way.BITS,
            Way.NATS,
        )
    return measure(words), ()


def is_multiplier(found: Measure) -> bool:
    return found.name.partition(" ")[0] in MULTIPLIERS


def thousands_in(found: Measure) -> int:
    """How many factors of 1000 in it might be meant as 1024."""
    return _THOUSANDS.get(found.name.partition(" ")[0].partition("/")[0], 0) if isinstance(found.scale, int) else 0


def scale_of(found: Measure, ways: Ways) -> Real:
    if not ways:
        return found.scale
    if Way.FACE in ways or (Way.NO_UNITS in ways and not is_multiplier(found)):
        return 1
    if Way.BINARY in ways and (power := thousands_in(found)):
        return found.scale * 1024**power // 1000**power  # type: ignore[no-any-return]
    return found.scale
