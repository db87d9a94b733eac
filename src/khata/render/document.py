"""What every format prints: labelled entries, each a few blocks of prose, mathematics, table or code."""

import re
from collections.abc import Callable, Iterator, Sequence

from khata.graph.terms import Term

_CONTROLS = re.compile("[\x00-\x1f\x7f-\x9f\u2028-\u202e\u2066-\u2069\ud800-\udfff\ufffe\uffff]")


class Prose:
    """A sentence, in which `backticks` mark code. Its tone is "", "quiet", "right", "wrong" or "unsure"."""

    __match_args__ = ("text", "tone")

    def __init__(self, text: str, tone: str = "") -> None:
        self.text, self.tone = text, tone


class Maths:
    """A line of mathematics, perhaps with a few words in the margin."""

    __match_args__ = ("term", "aside")

    def __init__(self, term: Term, aside: str = "") -> None:
        self.term, self.aside = term, aside


class Grid:
    """A table of terms and sentences. One without column headings is a list of labels and what they label."""

    __match_args__ = ("columns", "rows")

    def __init__(self, columns: Sequence[str], rows: Sequence[Sequence[Term | str]]) -> None:
        self.columns, self.rows = columns, rows


class Verbatim:
    """One line exactly as typed: a command, or a user's own line, with `text[start:stop]` pointed at."""

    def __init__(self, text: str, start: int = 0, stop: int = 0) -> None:
        text = harmless(text)
        self.parts = text[:start], text[start:stop], text[stop:]


Block = Prose | Maths | Grid | Verbatim


class Entry:
    """One item of a page. `role` says what sort ("given", "step", "check"…), and `name` which one."""

    def __init__(self, role: str, label: str, blocks: Sequence[Block], *, name: str = "", tone: str = "") -> None:
        self.role, self.label, self.blocks, self.name, self.tone = role, label, blocks, name, tone


class Document:
    """Entries in named sections. `pictures` draws SVG, and is called only by formats that can show it."""

    def __init__(
        self,
        kind: str,
        lang: str,
        title: str,
        sections: dict[str, list[Entry]],
        pictures: Callable[[], list[str]] = list,
    ) -> None:
        self.kind, self.lang, self.title, self.pictures = kind, lang, title, pictures
        filled = {name: [entry for entry in entries if entry.blocks] for name, entries in sections.items()}
        self.sections = {name: entries for name, entries in filled.items() if entries}


def harmless(text: str) -> str:
    """Text with a space for each character that could move a cursor, end a line or turn the writing round."""
    return text if text.isprintable() else _CONTROLS.sub(" ", text)


def pieces(sentence: str) -> Iterator[tuple[str, bool]]:
    """A sentence's runs of text, each with whether it stood in backticks."""
    return ((run, n % 2 == 1) for n, run in enumerate(re.split("`([^`]+)`", harmless(sentence))) if run)
