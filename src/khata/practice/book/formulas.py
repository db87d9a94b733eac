"""The formula sheet and the five habits: the last two pages to read before an exam."""

from functools import cache
from typing import NamedTuple

from khata.graph.spelling import formula
from khata.graph.terms import EQUALS, Row, Symbol, Term
from khata.locale import Words, language
from khata.practice.book.contents import Link, chapter_of, link, problems_on
from khata.practice.book.problems import runs_of
from khata.practice.book.prose import Article, blocks
from khata.practice.book.runs import Outline, outline

_say = Words("book/formulas")


class Reminder(NamedTuple):
    """A row of the sheet. `note` adds what the formulas leave unsaid, and may be empty."""

    title: str
    formulas: list[Term]
    note: str
    mistake: str
    redo: list[Link]


class FormulaSheet(NamedTuple):
    title: str
    columns: list[str]  # topic, formula, common mistake, problems to redo
    chapters: list[tuple[Link, list[Reminder]]]


def formula_sheet(lang: str | None = None) -> FormulaSheet:
    return _formula_sheet(language(lang))


def habits(lang: str | None = None) -> Article:
    return Article("habits", link("habits", lang).title, blocks(_say("habits").text(lang)))


@cache
def _formula_sheet(lang: str) -> FormulaSheet:
    chapters: dict[Link, list[Reminder]] = {}
    for name, row in outline("formulas").items():
        chapters.setdefault(link(chapter_of(row["problem"]), lang), []).append(_reminder(name, row, lang))
    columns = list(_say.under("columns").table(lang).values())
    return FormulaSheet(link("formulas", lang).title, columns, list(chapters.items()))


def _reminder(name: str, row: Outline, lang: str) -> Reminder:
    solution, words = runs_of(row["problem"])[row["run"]].solution, _say.under(name)
    steps = {step.name: step.node for step in reversed(solution.steps)}
    nodes = [steps[step] for step in row["steps"].split()]
    return Reminder(
        words("title").text(lang),
        [Row((Symbol(node.symbol), EQUALS, formula(node.inputs[0]))) for node in nodes],
        words("note").text(lang) if words.has("note") else "",
        words("mistake").text(lang),
        [link(number, lang) for number in problems_on(solution.calculation.name)],
    )
