"""Kinds of input. Each reads what a person gave, hands it to the calculation, and can write it back as typed text.

A calculation declares its inputs as default values: `bias: bool = flag(True)`. Numbers are in `numeric`.
"""

import json
import re
from collections.abc import Mapping, Sequence
from fractions import Fraction
from typing import Any, NamedTuple

import numpy as np

from khata import notation
from khata.graph import Named, as_value
from khata.locale import InputError, Message, Words, did_you_mean, quoted
from khata.sheet.sheet import Either, Sheet

REQUIRED: Any = ...
MOST_ITEMS = 100
MOST_CHARACTERS = 2000

say = Words("inputs")


class Like(NamedTuple):
    """A default that follows another input: `Like("d_model", times=4)`."""

    name: str
    times: int = 1


class Kind:
    """An input with no default is required, and one whose default is None is optional."""

    options: tuple[str, ...] = ()  # all the values that it can take, if they are few

    def __init__(self, symbol: str = "", default: Any = REQUIRED) -> None:
        self.symbol, self.default = symbol, default

    def read(self, name: str, given: Any) -> Any:
        """The clean value of what was given, or an InputError that names the input."""
        raise NotImplementedError

    def bind(self, sheet: Sheet, name: str, value: Any, label: str = "") -> Any:
        """What the calculation receives. `label` tells apart the items of one input."""
        symbol = f"{self.symbol or name}_{label}" if label else self.symbol or name
        node = Named(f"{name}_{label}" if label else name, symbol, value)
        sheet.givens[node] = name
        return node

    def typed(self, value: Any) -> str:
        """Text that reads back as this value."""
        return str(value)

    def expects(self) -> Message:
        """What to give, as a phrase: "a whole number, at least 1"."""
        raise NotImplementedError

    def refusal(self, name: str, given: Any, *hints: Message | None) -> InputError:
        return InputError(say("must-be", name=name, expected=self.expects(), given=quoted(given)), *hints)


class Flag(Kind):
    options = ("true", "false")

    def read(self, name: str, given: Any) -> bool:
        if isinstance(given, bool | np.bool_ | int) and given in (0, 1):
            return bool(given)
        try:
            return notation.read_flag(str(given))
        except InputError:
            raise self.refusal(name, given) from None

    def bind(self, sheet: Sheet, name: str, value: Any, label: str = "") -> Any:
        return value

    def typed(self, value: Any) -> str:
        return str(value).lower()

    def expects(self) -> Message:
        return say("flag")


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


class Text(Kind):
    def __init__(self, symbol: str, default: Any, most: int) -> None:
        super().__init__(symbol, default)
        self.most = most

    def read(self, name: str, given: Any) -> str:
        if not isinstance(given, str) or not given.strip() or len(given) > self.most or re.search(_UNWRITABLE, given):
            raise self.refusal(name, given)
        return given.strip()

    def expects(self) -> Message:
        return say("text", most=self.most)


_UNWRITABLE = "[\x00-\x08\x0e-\x1f\x7f\ud800-\udfff]"


class Several(Kind):
    """A list of inputs of one kind, such as a matrix for each layer. Typed, its items are split by `|`."""

    def __init__(self, item: Kind, default: Any, most: int) -> None:
        super().__init__(item.symbol, default)
        self.item, self.most = item, most

    def read(self, name: str, given: Any) -> list[Any]:
        items = self._split(name, given) if isinstance(given, str) else given
        items = items.tolist() if isinstance(items, np.ndarray | np.generic) else items
        items = [items] if isinstance(items, int | float | Fraction) else items
        if not isinstance(items, list | tuple) or not 0 < len(items) <= self.most:
            raise self.refusal(name, given)
        is_one_item = _depth(items) <= min(getattr(self.item, "forms", [0]))
        return [self.item.read(name, item) for item in ([items] if is_one_item else items)]

    def _split(self, name: str, given: str) -> Any:
        if isinstance(self.item, Choice):
            return re.findall(r"[^\s,;|'\"()\[\]]+", given)
        if isinstance(self.item, Text):
            return _listed(given) or [part for part in re.split(r"[|\n]", given) if part.strip()]
        return given.split("|") if "|" in given else parsed(name, notation.read_array, given)

    def bind(self, sheet: Sheet, name: str, value: Any, label: str = "") -> Any:
        return [self.item.bind(sheet, name, item, str(n)) for n, item in enumerate(value, 1)]

    def typed(self, value: Any) -> str:
        items = [self.item.typed(item) for item in value]
        if isinstance(self.item, Text) and any(re.search(r"[|\n]|^\[", item) for item in items):
            return json.dumps(items, ensure_ascii=False)
        return ("," if isinstance(self.item, Choice) else " | ").join(items)

    def expects(self) -> Message:
        return say("several", most=self.most, item=self.item.expects())


class Pairs(Kind):
    """Names with a value each, typed `w=2 x=3` or `bar:6 bark:3`. The calculation receives a dict of nodes."""

    def __init__(self, item: Kind, default: Any, most: int) -> None:
        super().__init__("", default)
        self.item, self.most = item, most

    def read(self, name: str, given: Any) -> dict[str, Any]:
        pairs = parsed(name, notation.read_assignments, given) if isinstance(given, str) else given
        if not isinstance(pairs, Mapping) or len(pairs) > self.most:
            raise self.refusal(name, given)
        keys = Text("", REQUIRED, 100)
        try:
            return {keys.read(name, key): self.item.read(quoted(key), value) for key, value in pairs.items()}
        except InputError as error:
            raise InputError(say("inside", name=name), *error.messages) from None

    def bind(self, sheet: Sheet, name: str, value: Any, label: str = "") -> Any:
        nodes = {key: Named(key, key, as_value(item)) for key, item in value.items()}
        sheet.givens |= dict.fromkeys(nodes.values(), name)
        return nodes

    def typed(self, value: Any) -> str:
        written = {key: self.item.typed(item) for key, item in value.items()}
        return " ".join(f"{key}={f'({text})' if np.ndim(value[key]) else text}" for key, text in written.items())

    def expects(self) -> Message:
        return say("mapping", most=self.most, item=self.item.expects())


def parsed(name: str, reader: Any, given: str, *arguments: Any, **options: Any) -> Any:
    """Call one of `notation`'s readers, and name the input if it fails."""
    try:
        return reader(given, *arguments, **options)
    except InputError as error:
        raise InputError(say("unreadable", name=name), *error.messages) from None


def _folded(word: str) -> str:
    return re.sub(r"\d", lambda digit: str(int(digit[0])), re.sub(r"[\s_-]", "", word[:100].lower()))


def _depth(items: Any) -> int:
    """How deeply lists are nested. Text is yet to be read, and counts as a whole item."""
    if isinstance(items, list | tuple) and items:
        return 1 + _depth(items[0])
    return 2 if isinstance(items, str) else getattr(items, "ndim", 0)


def _listed(given: str) -> list[Any] | None:
    try:
        items = json.loads(given) if given.lstrip().startswith('["') else None
    except (ValueError, RecursionError):
        return None
    return items


def flag(default: bool) -> Any:
    return Flag("", default)


def choice(*options: str, default: Any = REQUIRED, spellings: Mapping[str, str] | None = None) -> Any:
    return Choice(options, default, spellings)


def convention(usual: str, other: str, *, also: Sequence[str] = (), when: str = "") -> Any:
    """`also` are further values that are no convention. With `when`, it is stated only if that input is set."""
    return Convention(usual, other, also, when)


def dtype(default: Any, symbol: str = "b") -> Any:
    return DType(default, symbol)


def text(symbol: str = "", *, default: Any = REQUIRED, most: int = MOST_CHARACTERS) -> Any:
    return Text(symbol, default, most)


def several(item: Kind, *, default: Any = REQUIRED, most: int = MOST_ITEMS) -> Any:
    return Several(item, default, most)


def mapping(item: Kind, *, default: Any = REQUIRED, most: int = MOST_ITEMS) -> Any:
    return Pairs(item, default, most)
