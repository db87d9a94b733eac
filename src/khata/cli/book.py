"""`khata book [PAGE]`: read the book, with solutions hidden until they are asked for."""

import re
import sys
from shutil import get_terminal_size

import click

from khata.cli._shared import command, format_option, terminal
from khata.locale import InputError, Message, Words, quoted
lazy from khata.practice import book
lazy from khata.render.book import Printable, printed

_say = Words("book/common", ("cli",))
_next = Words("book/common", ("next",))


@command(_say)
@click.argument("page", nargs=-1, metavar="[PAGE]")
@click.option("-s", "--solution", "--solutions", "--reveal", "solution", is_flag=True)
@format_option("text", "markdown", "python")
def main(page: tuple[str, ...], solution: bool, format: str) -> None:
    pages = _pages(" ".join(page).strip())
    if format == "python":
        click.echo(_code(pages))
        return
    written = [printed(it, format, solutions=solution, **terminal()) for it in pages]
    if format == "text" and len(pages) == 1 and (hint := _what_next(pages[0], solution)):
        written.append(hint.text())
    text = "\n\n".join(written)
    if sys.stdout.isatty() and text.count("\n") >= get_terminal_size().lines:
        click.echo_via_pager(text)
    else:
        click.echo(text)


def _pages(typed: str) -> list[Printable]:
    if not typed:
        return [book.contents()]
    if typed.lower() == "all":
        contents = book.contents()
        links = [*(chapter for chapter, _ in contents.chapters), *contents.back_pages]
        return [contents, *(book.page(link.name) for link in links)]
    first, _, rest = typed.partition(" ")
    if first.lower() == "assistant" and rest:
        return [book.assistant(about=rest)]
    if lettered := re.fullmatch(r"(.{0,12}\d\.\d{1,2}) ?\(?([^\W\d])\)?", typed):
        return [book.problem(lettered[1]).only(lettered[2])]
    try:
        return [book.page(typed)]
    except InputError:
        if definition := book.define(quoted(typed)):
            return [definition]
        raise


def _code(pages: list[Printable]) -> str:
    match pages:
        case [book.Problem() as problem]:
            listings = [book.listing(problem)]
        case [book.Chapter() as chapter]:
            listings = chapter.listings
        case [book.Article(book.LESSON, _, blocks)]:
            listings = [block for block in blocks if isinstance(block, book.Listing)]
        case _:
            raise InputError(_say("no-code"))
    return "\n\n\n".join(listing.source for listing in listings)


def _what_next(page: Printable, solved: bool) -> Message | None:
    match page:
        case book.Contents():
            return _next("read")
        case book.Problem() if not solved:
            return _next("solution", name=page.link.name + (page.parts[0].name if len(page.parts) == 1 else ""))
        case book.Chapter() if not solved:
            return _next("solutions", name=page.link.name)
        case book.TimedSet() | book.SelfTest() if not solved:
            return _next("timed" if isinstance(page, book.TimedSet) else "quiz")
    return None
