"""Text in fixed-width cells: how wide it is, and how to pad and wrap it. Bangla's vowel signs often take no cell."""

import re
import unicodedata
from collections.abc import Iterable
from functools import cache

_STYLE = re.compile("\x1b\\[[0-9;]*m")


def cells(text: str) -> int:
    if "\x1b" in text:
        text = _STYLE.sub("", text)
    return len(text) if text.isascii() else sum(map(_cells_of, text))


@cache
def _cells_of(character: str) -> int:
    if unicodedata.category(character) in ("Mn", "Me", "Cf"):
        return 0
    return 2 if unicodedata.east_asian_width(character) in "WF" else 1


def padded(text: str, width: int) -> str:
    return text + " " * (width - cells(text))


def filled(units: Iterable[str], width: int | None, indent: str = "") -> list[str]:
    """Units run together on as few lines as fit. None is split, and each line but the first starts with `indent`."""
    if width is None:
        return ["".join(units)]
    lines, used = [""], 0
    for unit in units:
        if used and used + cells(unit.rstrip()) > width:
            lines.append("")
            unit, used = indent + unit.lstrip(), 0
        lines[-1] += unit
        used += cells(unit)
    return [line.rstrip() for line in lines]


def wrapped(text: str, width: int | None) -> list[str]:
    return [text] if width is None else filled(re.findall(" *[^ ]+", text), width)


def hanging(head: str, lines: list[str]) -> list[str]:
    """Lines that start after `head`, and keep that margin."""
    margin = " " * cells(head) if len(lines) > 1 else ""
    return [((margin if n else head) + line).rstrip() for n, line in enumerate(lines)]
