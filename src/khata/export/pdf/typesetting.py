"""Turn documents into calls of the functions in `khata.typ`, and those into a PDF.

Words enter only as string literals, so nothing that anyone types can become Typst's markup or code.
"""

from collections.abc import Iterable
from functools import cache
from pathlib import Path
from typing import Any

from khata.export.extras import library
from khata.graph.printer import plain
from khata.graph.terms import Term, Word
from khata.render.columns import cells
from khata.render.document import Block, Document, Entry, Grid, Maths, Prose, Verbatim
from khata.render.typst import sentence, string, typst

LONGEST_BESIDE, WIDEST_ABREAST = 17, 44  # characters: of a label in the margin, and of givens set two to a line

# Typst keeps a document's layout in memory, a gigabyte for a long key, until so many more have been compiled.
CACHE_AGE, LONG_SOURCE = 10, 100_000

_HERE = Path(__file__).parent


def pdf(body: Iterable[str], title: str, lang: str, *, tagged: bool = False) -> bytes:
    """`body` is calls. Of its metadata, a file carries the title and the language alone."""
    start = ['#import "khata.typ": *', f"#show: khata.with({string(title)}, {string(lang)})"]
    source = "\n".join([*start, *(f"#{called}" for called in body)]).encode()
    compiler = library("pdf").Compiler(root=str(_HERE), font_paths=_fonts())
    made: bytes = compiler.compile(source, pdf_tags=tagged)
    if len(source) > LONG_SOURCE:
        for _ in range(CACHE_AGE + 1):
            compiler.compile(b"")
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
    blocks = [_in_a_run(it) if entry.role == "given" and isinstance(it, Grid) else block(it) for it in entry.blocks]
    if not entry.label and entry.role == "summary":
        return call("across", *blocks)
    is_beside = cells(entry.label) <= LONGEST_BESIDE and entry.role != "table"
    return call("beside" if is_beside else "above", words(entry.label), *blocks)


def _in_a_run(givens: Grid) -> str:
    return call("in-a-run", *(_cell(cell) for row in givens.rows for cell in row))


def block(shown: Block) -> str:
    match shown:
        case Maths(term, aside):
            return call("aside", maths(term), words(aside)) if aside else maths(term)
        case Prose(text, tone):
            return call("quiet", words(text)) if tone == "quiet" else words(text)
        case Grid(columns, rows) if columns:
            return call("tabled", array(map(words, columns)), *(_cell(cell) for row in rows for cell in row))
        case Grid(_, rows):
            widest = max(sum(cells(it if isinstance(it, str) else plain(it)) for it in row) for row in rows)
            abreast = 2 if len(rows) > 3 and widest <= WIDEST_ABREAST and all(row[0] for row in rows) else 1
            return call("labelled", str(abreast), *(_cell(cell) for row in rows for cell in row))
        case Verbatim():
            return call("raw", string("".join(shown.parts)))


def _cell(cell: Term | str) -> str:
    return words(cell) if isinstance(cell, str) else maths(cell)
