"""The words that may follow a number: multipliers (M, লাখ, %), units (GiB, ms) and their quotients (TFLOP/s)."""

import math
from fractions import Fraction
from functools import cache, lru_cache
from typing import NamedTuple

from khata.locale import Unit
from khata.locale.numbers import Real
from khata.locale.units import BINARY_BYTES, DECIMAL_BYTES, TIMES

Dimension = tuple[int, int]  # the powers of bytes and of seconds
PURE, BYTES, SECONDS = (0, 0), (1, 0), (0, 1)

DIMENSIONS = {
    Unit.BYTES: BYTES,
    Unit.SECONDS: SECONDS,
    Unit.BYTES_PER_SECOND: (1, -1),
    **dict.fromkeys((Unit.FLOPS_PER_SECOND, Unit.TOKENS_PER_SECOND, Unit.REQUESTS_PER_SECOND), (0, -1)),
}


class Measure(NamedTuple):
    """`scale` takes a number written in this measure to base units."""

    name: str
    scale: Real = 1
    dimension: Dimension = PURE

    def then(self, other: Measure, power: int = 1) -> Measure:
        """This measure times another (million tokens), or with a power of −1, for each of another (GB/s)."""
        (bytes_, seconds), (more_bytes, more_seconds) = self.dimension, other.dimension
        return Measure(
            f"{self.name}{' ' if power > 0 else '/'}{other.name}".strip(),
            self.scale * (other.scale if power > 0 else 1 / Fraction(other.scale)),
            (bytes_ + power * more_bytes, seconds + power * more_seconds),
        )


MULTIPLIERS: dict[str, tuple[int | Fraction, str]] = {
    "k": (10**3, "K thousand হাজার"),
    "lakh": (10**5, "lakhs lac লাখ লক্ষ"),
    "M": (10**6, "m mn mil million millions মিলিয়ন"),
    "crore": (10**7, "crores cr কোটি"),
    "billion": (10**9, "B b G bn billions বিলিয়ন"),
    "T": (10**12, "tn trillion trillions ট্রিলিয়ন"),
    "quadrillion": (10**15, ""),
    "quintillion": (10**18, ""),
    "%": (Fraction(1, 100), "percent pct শতাংশ"),
}
_TIMES = {
    "ns": "nanosecond",
    "µs": "μs us microsecond",
    "ms": "msec millisecond মিলিসেকেন্ড",
    "s": "sec second সেকেন্ড সেকেন্ডে",
    "min": "minute মিনিট মিনিটে",
    "hours": "h hr hour ঘণ্টা ঘন্টা ঘণ্টায়",
    "days": "d day দিন দিনে",
    "weeks": "week সপ্তাহ",
    "years": "year yr বছর",
}
_SIZES = {"k": "kilo কিলো kibi", "M": "mega মেগা mebi", "G": "giga গিগা gibi", "T": "tera টেরা tebi", "P": "peta পেটা pebi"}
_NOUNS = """token tok request req parameter param weight layer head step epoch sample image vector element value dim
    dimension user gpu word char character pixel px channel sequence batch block chunk doc document
    টি টা জন খানা টোকেন প্যারামিটার"""


@cache
def _table() -> dict[str, Measure]:
    table: dict[str, Measure] = {}

    def enter(measure: Measure, spellings: str) -> None:
        for word in (measure.name, *spellings.replace("\u09df", "\u09af\u09bc").split()):
            table[word] = measure
            if len(word) > 1:
                table.setdefault(word.lower(), measure)
            if len(word) > 1 and word != "ms":
                table.setdefault(word.lower() + "s", measure)

    for name, (size, spellings) in MULTIPLIERS.items():
        enter(Measure(name, size), spellings)
    times = {**TIMES, "ns": Fraction(1, 10**9), "weeks": 7 * 86400, "years": 365 * 86400}
    for name, spellings in _TIMES.items():
        enter(Measure(name, times[name], SECONDS), spellings)
    for letter, prefixes in _SIZES.items():
        decimal, bangla, binary = prefixes.split()
        size, two = DECIMAL_BYTES[f"{letter}B"], f"{letter.upper()}iB"
        enter(Measure(f"{letter}B", size, BYTES), f"{decimal}byte {letter}byte {bangla}বাইট")
        enter(Measure(two, BINARY_BYTES[two], BYTES), f"{binary}byte {two[:2]}")
        enter(Measure(f"{letter}bit", Fraction(size, 8), BYTES), f"{decimal}bit")
    for power, prefix in enumerate(("", "kilo", "Mega", "Giga", "Tera", "Peta", "Exa", "Zetta", "Yotta")):
        for work in ("FLOP", "MAC"):
            enter(Measure(f"{prefix[:1]}{work}s", 1000**power), f"{prefix[:1]}{work} {prefix}{work}")
    for letter, bangla in {"k": "কে", "M": "এম", "G": "জি", "T": "টি"}.items():
        enter(table[f"{letter}B"], f"{bangla}বি")
        enter(table[f"{letter.upper()}iB"], f"{bangla}আইবি")
    enter(table["GB"], "gig")
    enter(Measure("bytes", 1, BYTES), "byte বাইট")
    enter(Measure("bits"), "bit বিট")
    enter(Measure("nats"), "nat")
    enter(Measure("requests/s", 1, (0, -1)), "rps qps")
    enter(Measure("tokens/s", 1, (0, -1)), "tps")
    for noun in _NOUNS.split():
        table[noun] = table[noun + "s"] = Measure(noun + "s" * noun.isascii())
    return table


def is_measure(word: str) -> bool:
    return _entry(word) is not None


def _entry(word: str) -> Measure | None:
    table = _table()
    if not word.isascii():
        word = word.replace("\u09df", "\u09af\u09bc")  # য় is typed as one character or as two
    return table.get(word) or (table.get(word.lower()) if len(word) > 1 else None)


@lru_cache(maxsize=512)
def measure(words: str, expected: Unit | None = None) -> Measure:
    """What a unit token means: its words, with `/` before each that divides. A word not in the table counts things."""
    whole, power = Measure(""), 1
    for word in words.replace("/", " / ").split():
        if word == "/":
            power = -1
        else:
            whole = whole.then(_settled(word, expected) or _entry(word) or Measure(word), power)
    return whole


def _settled(word: str, expected: Unit | None) -> Measure | None:
    """The words whose meaning depends on what is being measured."""
    name = (_entry(word) or Measure(word)).name
    if expected in (Unit.BYTES, Unit.BYTES_PER_SECOND):
        if word in ("B", "b"):
            return _entry("bytes")
        return Measure(name, Fraction(1, 8), BYTES) if name == "bits" else None
    if word == "m" and expected is Unit.SECONDS:
        return _entry("min")
    if (name, expected) == ("bits", Unit.NATS):
        return Measure(name, math.log(2))
    return Measure(name, 1 / math.log(2)) if (name, expected) == ("nats", Unit.BITS) else None


def suits(found: Measure, expected: Unit | None) -> bool:
    """Whether a number in this measure can be an amount of what is expected. A bare multiplier suits anything."""
    if expected is None or found.name in MULTIPLIERS:
        return True
    wanted = DIMENSIONS.get(expected, PURE)
    return found.dimension == wanted or (found.dimension, wanted) == (PURE, (0, -1))


def dimension_name(dimension: Dimension) -> str | None:
    return {PURE: None, BYTES: "bytes", SECONDS: "seconds", (1, -1): "bytes/s", (0, -1): "1/s"}.get(dimension, "other")
