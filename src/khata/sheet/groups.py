"""Inputs that hold several of another kind: a list of them, or one for each name."""

import json
import re
from collections.abc import Mapping
from fractions import Fraction
from typing import Any

import numpy as np

from khata import notation
from khata.graph import Named, as_value
from khata.locale import InputError, Message, quoted
from khata.sheet.admission import admitted
from khata.sheet.choices import Choice
from khata.sheet.kinds import REQUIRED, Kind, Text, parsed, say
from khata.sheet.sheet import Sheet

MOST_ITEMS = 100


class Several(Kind):
    """A list of inputs of one kind, such as a matrix for each layer. Typed, its items are split by `|`."""

    def __init__(self, item: Kind, default: Any, most: int) -> None:
        super().__init__(item.symbol, default)
        self.item, self.most = item, most

    def read(self, name: str, given: Any) -> list[Any]:
        items = self._split(name, given) if isinstance(given, str) else given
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


def _depth(items: Any) -> int:
    """How deeply lists are nested. Text is yet to be read, and counts as a whole item."""
    if isinstance(items, list | tuple) and items:
        return 1 + _depth(items[0])
    return 2 if isinstance(items, str) else 0


def _listed(given: str) -> Any:
    try:
        return admitted("", json.loads(given)) if given.lstrip().startswith('["') else None
    except ValueError, RecursionError:
        return None


def several(item: Kind, *, default: Any = REQUIRED, most: int = MOST_ITEMS) -> Any:
    return Several(item, default, most)


def mapping(item: Kind, *, default: Any = REQUIRED, most: int = MOST_ITEMS) -> Any:
    return Pairs(item, default, most)
