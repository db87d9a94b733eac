"""Inputs that take one of a few named values: a choice, a convention or a number format."""

import re
from collections.abc import Mapping, Sequence
from fractions import Fraction
from typing import Any

from khata.locale import Message, did_you_mean
from khata.sheet.kinds import REQUIRED, Kind, say
from khata.sheet.sheet import Either, Sheet


class Choice(Kind):
    def __init__(self, options: Sequence[str], default: Any, spellings: Mapping[str, str] | None = None) -> None:
        super().__init__("", default)
        self.options = tuple(options)
        self._spellings = {_folded(word): option for word, option in (spellings or {}).items()}
        self._spellings |= {_folded(option): option for option in options}

    def read(self, name: str, given: Any) -> str:
        if isinstance(given, str) and given in self.options:
            return given
        if option := self._spellings.get(_folded(str(given))):
            return option
        raise self.refusal(name, given, did_you_mean(str(given), self.options))

    def bind(self, sheet: Sheet, name: str, value: Any, label: str = "") -> Any:
        return value

    def expects(self) -> Message:
        return say("choice", options=", ".join(self.options))


class Convention(Choice):
    """Two accepted ways to do one thing. An answer that is right under the other is told so, and is no mistake."""

    def __init__(self, usual: str, other: str, also: Sequence[str], when: str) -> None:
        super().__init__((usual, other, *also), usual)
        self.when = when

    def other(self, value: str) -> str | None:
        usual, other = self.options[:2]
        return {usual: other, other: usual}.get(value)


class DType(Choice):
    """A number format. The calculation receives the bytes that one value takes."""

    def __init__(self, default: Any, symbol: str) -> None:
        super().__init__(tuple(DTYPE_BYTES), default, _DTYPE_SPELLINGS)
        self.symbol = symbol

    def read(self, name: str, given: Any) -> str:
        written = getattr(given, "__name__", given)  # np.float16, torch.bfloat16
        return super().read(name, re.sub(r"^\s*(torch|np|numpy)\.", "", str(written)))

    def bind(self, sheet: Sheet, name: str, value: Any, label: str = "") -> Any:
        size = DTYPE_BYTES[value]
        others = Either(*(other for other in _USUAL_SIZES if other != size))
        return Kind.bind(self, sheet, name, sheet.trap(size, wrong_dtype=others, bits_vs_bytes=int(size * 8)))


DTYPE_BYTES: dict[str, int | Fraction] = {"fp32": 4, "fp16": 2, "bf16": 2, "int8": 1, "fp8": 1, "int4": Fraction(1, 2)}
_USUAL_SIZES = (4, 2, 1, Fraction(1, 2))
_DTYPE_SPELLINGS = {
    spelling: name
    for name, spellings in {
        "fp32": "float32 f32 float single full 32-bit 32",
        "fp16": "float16 f16 half 16-bit 16",
        "bf16": "bfloat16 bfloat",
        "int8": "i8 uint8 q8 8-bit 8",
        "fp8": "float8 f8 e4m3 e5m2 float8_e4m3fn float8_e5m2",
        "int4": "i4 uint4 q4 nf4 fp4 4-bit 4",
    }.items()
    for spelling in spellings.split()
}


def _folded(word: str) -> str:
    return re.sub(r"\d", lambda digit: str(int(digit[0])), re.sub(r"[\s_-]", "", word[:100].lower()))


def choice(*options: str, default: Any = REQUIRED, spellings: Mapping[str, str] | None = None) -> Any:
    return Choice(options, default, spellings)


def convention(usual: str, other: str, *, also: Sequence[str] = (), when: str = "") -> Any:
    """`also` are further values that are no convention. With `when`, it is stated only if that input is set."""
    return Convention(usual, other, also, when)


def dtype(default: Any, symbol: str = "b") -> Any:
    return DType(default, symbol)
