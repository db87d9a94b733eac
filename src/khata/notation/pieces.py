"""Read an answer made of a tokenizer's pieces: `car k`, `(a, r), (b, ar)` or `bar: bar; bark: bar k`."""

import re
from typing import Any

from khata.notation.errors import Unreadable, bounded
from khata.notation.vocabulary import ANDS

_PIECE = (
    r"""“([^“”]*)”|"([^"]*)"|‘([^‘’]*)’|'([^']*)'|(->|→|=>|[\[\](){},;:+|·\n=])|((?:(?!->)[^\s\[\](){},;:+|·→=])+)"""
)
_DECORATION = r"^.* (?:is|are|হলো) |(?<!\S)\d\d?[.)]|[.।]$|##|/(?!w>)|-(?!>)|<(?!/w>)([^\s<>]++)>"
_MOST_DEPTH = 4
_ARROWS = ("->", "→", "=>", "=", ":")


class _Mark(str):
    """Punctuation, as against a piece that happens to be a comma."""


def read_tokens(text: str) -> Any:
    """A list of pieces, a list of such lists, or a dict from each word to its pieces."""
    levels: list[list[Any]] = [[]]
    body = re.sub(r"\*\*|[`$\u200e\u200f\u202a-\u202e\ufeff]", "", bounded(text)).strip()
    for found in re.finditer(_PIECE, body):
        mark = found[5]
        if not mark:
            levels[-1].append(found[found.lastindex or 0])
        elif mark in "([{":
            levels.append([])
        elif mark in ")]}" and len(levels) > 1:
            items = levels.pop()
            levels[-1].append(items if len(items) == 1 and not isinstance(items[0], _Mark) else _arranged(items))
        else:
            levels[-1].append(_Mark(mark))
        if len(levels) > _MOST_DEPTH:
            raise Unreadable("too-deep", found.start()).within(body)
    if len(levels) > 1:
        raise Unreadable("unfinished", len(body)).within(body)
    return _arranged(levels[0])


def undecorated(text: str) -> str:
    """The text without what usually only parts or numbers the pieces, though any of it could be a piece itself."""
    words = re.sub(_DECORATION, r" \1 ", text.strip()).split(" ")
    return " ".join(word for word in words if word not in ANDS)


def _arranged(items: list[Any]) -> Any:
    """The items within one pair of brackets, grouped by the loosest mark that stands between them."""
    arrows = [at for at, item in enumerate(items) if at and _is(item, *_ARROWS)]
    if arrows and arrows[0] == 1 and isinstance(items[0], str):
        ends = [at - 1 for at in arrows[1:]] + [len(items)]
        return {str(items[at - 1]): _pieces(items[at + 1 : end]) for at, end in zip(arrows, ends, strict=True)}
    for marks in ((";", "\n"), (",",)):
        groups = [_before_arrow(group) for group in _split(items, marks)]
        if len(groups) > 1 and any(len(_pieces(group)) > 1 for group in groups):
            return [_arranged(group) for group in groups]
    return _pieces(_before_arrow(items))


def _is(item: Any, *marks: str) -> bool:
    return isinstance(item, _Mark) and item in marks


def _split(items: list[Any], marks: tuple[str, ...]) -> list[list[Any]]:
    groups: list[list[Any]] = [[]]
    for item in items:
        groups.append([]) if _is(item, *marks) else groups[-1].append(item)
    return [group for group in groups if group]


def _before_arrow(items: list[Any]) -> list[Any]:
    """Of the merge `a + r → ar`, the pair."""
    return items[:-2] if len(items) > 2 and _is(items[-2], *_ARROWS) else items


def _pieces(items: list[Any]) -> Any:
    pieces = [item for item in items if not isinstance(item, _Mark)]
    return pieces[0] if len(pieces) == 1 and not isinstance(pieces[0], str) else pieces
