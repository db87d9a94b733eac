"""Tell a table's row from a line of working, and cut it into cells."""

import re
from itertools import pairwise

from khata.notation.prose.passages import Passage

_BARS, _TABS, _AMPERSANDS = re.compile(r"(?<!\\)[|│┃]"), re.compile(r"\t"), re.compile(r"(?<!\\)&")
_WIDE_GAPS = re.compile(r"(?<=\S) {2,}")
_ALIGNS_RELATION = re.compile(r"[\t&] *(?:[=#≈]|\\approx)|[=≈] *\t")
_ANY_LINK = re.compile(r"[=≈#→<>≤≥]|//| % ")


def cells(passage: Passage) -> list[Passage]:
    """The cells of a row in Markdown, LaTeX, or text lined up by tabs or spaces; none if the passage is no row."""
    text = passage.text.rstrip()
    if not (border := _border(text)):
        return []
    edges = [(0, 0), *(found.span() for found in border.finditer(text)), (len(text), 0)]
    row = [Passage(passage.start + start, text[start:end]) for (_, start), (end, _) in pairwise(edges)]
    first, last = border is _BARS and not row[0].text.strip(), len(row) - (not row[-1].text.strip())
    return row[first:last] if last - first > 1 + (border is _WIDE_GAPS) else []


def _border(text: str) -> re.Pattern[str] | None:
    body = text.lstrip()
    if (body.startswith(("|", "│", "┃")) and body.endswith(("|", "│", "┃"))) or (" | " in body and "=" not in body):
        return _BARS
    if "|" in body and not body.strip("|-: "):
        return _BARS
    if "\t" in body:
        return None if _ALIGNS_RELATION.search(body) else _TABS
    if " & " in body and body.endswith(("\\\\", "\\hline")) and "matrix" not in body:
        return None if _ALIGNS_RELATION.search(body) else _AMPERSANDS
    return _WIDE_GAPS if "  " in body and "\n" not in body and not _ANY_LINK.search(body) else None
