"""A document as Markdown, with LaTeX between dollar signs, as GitHub, Jupyter and Obsidian read it."""

import re

from khata.graph.terms import Term, Word
from khata.render.columns import cells
from khata.render.document import Block, Document, Entry, Grid, Maths, Prose, Verbatim, pieces
from khata.render.tex import tex

_MARKUP = re.compile(r"[\\`*\[\]<>$|&~]|(?<![^\W_])_|_(?![^\W_])|^[#+-]")


def printed(document: Document, level: int = 2) -> str:
    """`level` is that of the title's heading."""
    title = [f"{'#' * level} {sentence(document.title)}"] if document.title else []
    return "\n\n".join(title + [_entry(entry) for entries in document.sections.values() for entry in entries])


def sentence(text: str) -> str:
    """A sentence in which nothing but its `backticks` is markup."""
    return "".join(f"`{run}`" if is_code else _MARKUP.sub(r"\\\g<0>", run) for run, is_code in pieces(text))


def _entry(entry: Entry) -> str:
    written, joint = f"**{sentence(entry.label.strip())}**" if entry.label.strip() else "", "  \n"
    for block in entry.blocks:
        is_line = isinstance(block, Prose | Maths)
        written += ((joint if is_line else "\n\n") if written else "") + _block(block)
        joint = "  \n" if is_line else "\n\n"
    return written


def _block(block: Block) -> str:
    match block:
        case Maths(term, aside):
            return _cell(term) + (f", {sentence(aside)}" if aside else "")
        case Prose(text):
            return sentence(text)
        case Grid(columns, rows) if columns:
            table = [[re.sub(r"(?<!\\)\|", r"\\|", _cell(cell)) for cell in row] for row in (columns, *rows)]
            table.insert(1, ["---"] * len(columns))
            return "\n".join(f"| {' | '.join(row)} |" for row in table)
        case Grid(_, rows):
            return "\n".join("- " + ": ".join(filter(None, map(_cell, row))) for row in rows)
        case Verbatim():
            before, span, after = block.parts
            lines = [before + span + after] + ([" " * cells(before) + "^" * cells(span)] if span else [])
            fence = "`" * max([2, *map(len, re.findall("`+", lines[0]))]) + "`"
            return "\n".join([fence, *lines, fence])


def _cell(cell: Term | str) -> str:
    if isinstance(cell, Word):
        return sentence(cell.text.replace("`", "‘"))
    return sentence(cell) if isinstance(cell, str) else f"${tex(cell)}$"
