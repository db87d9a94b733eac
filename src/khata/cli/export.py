"""`khata export FORMAT`: papers, question banks, flashcards and the book, as files."""

import re
from collections.abc import Callable
from pathlib import Path
from shlex import quote
from typing import Any

import click

from khata.cli._choosing import Chosen, choosing
from khata.cli._shared import group, tell
from khata.cli._tracking import track
from khata.export.files import refuse_existing, write
from khata.locale import InputError, Words, language, quoted
lazy from khata.export import extras, pdf
lazy from khata.export.anki import deck
lazy from khata.export.codes import tidied
lazy from khata.export.exam import set_exam
lazy from khata.export.manifest import read
lazy from khata.export.moodle import bank
lazy from khata.export.roster import read_roster

_say = Words("export", ("cli",))
_done = Words("export", ("done",))
_PATH = click.Path(path_type=Path, readable=False)
_PRINTED = re.compile(r"(papers|key)(-\d+)?\.pdf|paper-[A-Z]{3}-[A-Z]{3}\.pdf")

_title = click.option("--title", default="")
_separate = click.option("--separate", is_flag=True)


def _destination(default: str, metavar: str = "FILE") -> Callable[[Any], Any]:
    output = click.option("-o", "--output", type=_PATH, default=default, metavar=metavar)
    return lambda function: output(click.option("--force", is_flag=True)(function))


def _choice(chosen: Chosen) -> tuple[tuple[str, ...], int | None, str, str | None]:
    """With no seed given, the exports make up their own, which is too long to guess."""
    subjects, _, level, seed = chosen.arguments
    return subjects, chosen.count_given, level, seed if chosen.is_seeded else None


@group(_say)
def main() -> None: ...


@main.command("pdf", words=_say.under("pdf"))
@choosing
@click.option("--copies", type=click.IntRange(min=1))
@click.option("--roster", type=_PATH, metavar="FILE")
@_title
@click.option("--minutes", type=click.IntRange(1, 10_000))
@click.option("--marks", type=click.IntRange(1, 1000), default=10)
@_separate
@_destination("exam", "FOLDER")
def _pdf(chosen: Chosen, roster: Path | None, separate: bool, output: Path, force: bool, **options: Any) -> None:
    extras.library("pdf")
    teacher = output / pdf.TEACHER
    kept = [teacher / name for name in ("manifest.json", "answers.csv", "answers.xlsx")]
    refuse_existing([*kept, *_printed_in(output)], force)
    students = read_roster(roster.read_bytes(), str(roster)) if roster else ()
    subjects, _, level, seed = _choice(chosen)
    exam = set_exam(subjects, chosen.arguments[1], level, seed, roster=students, track=track, **options)
    _write_exam(pdf.exam_files(exam, separate=separate, track=track), output, force)
    tell(_done("papers", n=len(exam.papers), folder=output / pdf.HAND_OUT))
    tell(_done("private", folder=teacher))
    tell(_done("then-grade", manifest=quote(str(kept[0])), answers=quote(str(kept[1]))))


@main.command("reprint", words=_say.under("reprint"))
@click.argument("manifest", type=_PATH)
@click.argument("codes", nargs=-1, metavar="[CODE]...")
@_separate
@_destination("reprint", "FOLDER")
@click.pass_context
def _reprint(
    ctx: click.Context, manifest: Path, codes: tuple[str, ...], separate: bool, output: Path, force: bool
) -> None:
    exam = read(manifest.read_bytes(), str(manifest))
    papers = {paper.code: paper for paper in exam.papers}
    if unknown := [code for code in codes if tidied(code) not in papers]:
        raise InputError(_say("unknown-code", code=quoted(unknown[0]), manifest=manifest))
    if codes:
        exam = exam._replace(papers=tuple(papers[code] for code in dict.fromkeys(map(tidied, codes))))
    if ctx.get_parameter_source("lang") is click.core.ParameterSource.COMMANDLINE:
        exam = exam._replace(lang=language())
    refuse_existing(_printed_in(output), force)
    _write_exam(pdf.printed_files(exam, separate=separate, track=track), output, force)
    tell(_done("papers", n=len(exam.papers), folder=output / pdf.HAND_OUT), _done("key", folder=output / pdf.TEACHER))


def _printed_in(folder: Path) -> list[Path]:
    found = (path for part in (pdf.HAND_OUT, pdf.TEACHER) for path in (folder / part).glob("*.pdf"))
    return [path for path in found if _PRINTED.fullmatch(path.name)]


def _write_exam(files: dict[str, bytes], folder: Path, force: bool) -> None:
    """Papers of an exam that has been replaced go too: nothing could mark them."""
    placed = {folder / path: content for path, content in files.items()}
    write(placed, force, private=[path for path in placed if path.parent.name == pdf.TEACHER])
    for stale in set(_printed_in(folder)) - placed.keys() if force else ():
        stale.unlink()


@main.command("moodle", words=_say.under("moodle"))
@choosing
@click.option("--variants", type=click.IntRange(min=1), default=20)
@_title
@_destination("khata-moodle.xml")
def _moodle(chosen: Chosen, variants: int, title: str, output: Path, force: bool) -> None:
    refuse_existing([output], force)
    xml, sizes = bank(*_choice(chosen), variants=variants, title=title, track=track)
    write({output: xml}, force, private=[output])
    tell(_done("moodle", n=sum(sizes.values()), categories=len(sizes), path=output))
    if short := [f"{name} ({size})" for name, size in sizes.items() if size < variants]:
        tell(_done("fewer", names=short))


@main.command("anki", words=_say.under("anki"))
@choosing
@click.option("--variants", type=click.IntRange(min=1), default=3)
@_title
@_destination("khata.apkg")
def _anki(chosen: Chosen, variants: int, title: str, output: Path, force: bool) -> None:
    refuse_existing([output], force)
    made = deck(*_choice(chosen), variants=variants, title=title, track=track)
    write({output: made.package}, force)
    tell(_done("anki", n=made.cards, path=output), None if chosen.is_seeded else _done("same-cards", seed=made.seed))


@main.command("book", words=_say.under("book"))
@click.option("--solutions/--no-solutions", default=True)
@_destination("khata-book.pdf")
def _book(solutions: bool, output: Path, force: bool) -> None:
    refuse_existing([output], force)
    write({output: pdf.book(solutions=solutions, track=track)}, force)
    tell(_done("file", path=output))


@main.command("formulas", words=_say.under("formulas"))
@_destination("khata-formulas.pdf")
def _formulas(output: Path, force: bool) -> None:
    refuse_existing([output], force)
    write({output: pdf.formula_sheet()}, force)
    tell(_done("file", path=output))


@main.command("site", words=Words("web", ("site",)))
@click.argument("folder", type=_PATH)
@click.option("--force", is_flag=True)
def _site(folder: Path, force: bool) -> None:
    try:
        from khata.web import site
    except ModuleNotFoundError as error:
        raise InputError(Words("web")("no-extra", name=error.name)) from None

    made = site.export(folder, force=force, watch=lambda paths: track(paths, site.say("pages")))
    tell(site.say("written", folder=folder, size=made.offline_bytes))
