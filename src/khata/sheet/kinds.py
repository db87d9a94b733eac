"""Kinds of input. Each reads what a person gave, hands it to the calculation, and can write it back as typed text.

A calculation declares its inputs as default values: `bias: bool = flag(True)`. This file has what they share,
flags and text; the others are in `numeric`, `choices` and `groups`.
"""

import re
from typing import Any, NamedTuple

from khata import notation
from khata.graph import Named
from khata.locale import InputError, Message, Words, quoted
from khata.sheet.admission import MOST_ENTRIES
from khata.sheet.sheet import Sheet

REQUIRED: Any = ...
MOST_CHARACTERS = 2000

say = Words("inputs")


class Like(NamedTuple):
    """A default that follows another input: `Like("d_model", times=4)`."""

    name: str
    times: int = 1


class Kind:
    """An input with no default is required, and one whose default is None is optional."""

    options: tuple[str, ...] = ()  # all the values that it can take, if they are few
    entries = MOST_ENTRIES  # the most numbers that it can hold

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
        if isinstance(given, int) and given in (0, 1):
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


def parsed(name: str, reader: Any, given: str, *arguments: Any, **options: Any) -> Any:
    """Call one of `notation`'s readers, and name the input if it fails."""
    try:
        return reader(given, *arguments, **options)
    except InputError as error:
        raise InputError(say("unreadable", name=name), *error.messages) from None


def flag(default: bool) -> Any:
    return Flag("", default)


def text(symbol: str = "", *, default: Any = REQUIRED, most: int = MOST_CHARACTERS) -> Any:
    return Text(symbol, default, most)
