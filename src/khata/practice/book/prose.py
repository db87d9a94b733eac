"""Running text as blocks that any format can print. Inside a block, only `code` and **bold** are marked.

Blocks are written with an empty line between them: a paragraph, `## A heading`, `- a list`, `| a | table |`, or
`@name` for something that the page supplies, such as a worked example.
"""

from collections.abc import Callable, Sequence
from typing import NamedTuple

from khata.practice.book.working import Working


class Heading(NamedTuple):
    text: str


class Bullets(NamedTuple):
    items: list[str]


class Table(NamedTuple):
    columns: list[str]
    rows: list[list[str]]


class Listing(NamedTuple):
    """Text to copy exactly. If its `language` is "python" it runs as it stands; a prompt has no language."""

    title: str
    source: str
    language: str = "python"


Block = str | Heading | Bullets | Table | Listing | Working


class Article(NamedTuple):
    """A page of running text."""

    name: str
    title: str
    blocks: Sequence[Block]


def blocks(text: str, supplied: Callable[[str], Block] = str) -> list[Block]:
    return [_block(written, supplied) for written in paragraphs(text)]


def paragraphs(text: str) -> list[str]:
    return text.strip().split("\n\n")


def _block(written: str, supplied: Callable[[str], Block]) -> Block:
    if written.startswith("## "):
        return Heading(written[3:])
    if written.startswith("- "):
        return Bullets([line[2:] for line in written.splitlines()])
    if written.startswith("| "):
        columns, *rows = (line[2:-2].split(" | ") for line in written.splitlines())
        return Table(columns, rows)
    return supplied(written[1:]) if written.startswith("@") else written
