"""Turn documents into calls of the functions in `khata.typ`, and those into a PDF.

Words enter only as string literals, so nothing that anyone types can become Typst's markup or code.
"""

from collections.abc import Iterable
from functools import cache
from pathlib import Path
from typing import Any

from khata.export.extras import library
from khata.graph.terms import Term, Word
from khata.render.document import Block, Document, Entry, Grid, Maths, Prose, Verbatim
from khata.render.typst import sentence, string, typst

_HERE = Path(__file__).parent


def pdf(body: Iterable[str], title: str, lang: str, *, tagged: bool = False) -> bytes:
    """`body` is calls. Of its metadata, a file carries the title and the language alone."""
    start = ['#import "khata.typ": *', f"#show: khata.with({string(title)}, {string(lang)})"]
    source = "\n".join([*start, *(f"#{called}" for called in body)]).encode()
    made: bytes = library("pdf").compile(source, root=str(_HERE), font_paths=_fonts(), pdf_tags=tagged)
    return made


@cache
def _fonts() -> Any:
    """The system's own come last, for a name in a script that khata has no font for."""
    return library("pdf").Fonts(font_paths=[str(_HERE / "fonts")])


def call(function: str, *arguments: str, **named: str) -> str:
    options = (f"{name.replace('_', '-')}: {value}" for name, value in named.items())
    return f"{function}({', '.join([*arguments, *options])})"


def array(items: Iterable[str]) -> str:
    return f"({''.join(f'{item}, ' for item in items)})"


def words(text: str) -> str:
    """A sentence of khata's own, with `code` and **bold**."""
    if "`" not in text and "**" not in text:
        return string(text)
    runs = (f"#strong[{sentence(run)}];" if n % 2 else sentence(run) for n, run in enumerate(text.split("**")))
    return f"[{''.join(runs)}]"


def maths(term: Term) -> str:
    return string(term.text) if isinstance(term, Word) else f"$display({typst(term)})$"


def entries(document: Document, *sections: str) -> str:
    """The entries of some sections, by default of all, as one grid of labels and what they label."""
    chosen = (entry for name in sections or document.sections for entry in document.sections.get(name, ()))
    return call("entries", *map(_entry, chosen))


def _entry(entry: Entry) -> str:
    return array([words(entry.label), *map(block, entry.blocks)])


def block(shown: Block) -> str:
    match shown:
        case Maths(term, aside):
            return call("aside", maths(term), words(aside)) if aside else maths(term)
        case Prose(text, tone):
            return call("quiet", words(text)) if tone == "quiet" else words(text)
        case Grid(columns, rows) if columns:
            return call("tabled", array(map(words, columns)), *(_cell(cell) for row in rows for cell in row))
        case Grid(_, rows):
            return call("labelled", *(_cell(cell) for row in rows for cell in row))
        case Verbatim():
            return call("raw", string("".join(shown.parts)))


def _cell(cell: Term | str) -> str:
    return words(cell) if isinstance(cell, str) else maths(cell)
