"""Formulas to learn: a chapter's cards, the one-page sheet, and the five habits that follow it."""

from functools import cache
from typing import NamedTuple

from khata.graph import Named, Node
from khata.graph.spelling import formula, is_looked_up
from khata.graph.terms import EQUALS, Row, Symbol, Term
from khata.locale import Words, language
from khata.practice.book.contents import Link, chapter_of, link, problems_on
from khata.practice.book.problems import runs_of
from khata.practice.book.prose import Article, blocks
from khata.practice.book.runs import Outline, Run, outline
from khata.sheet.page import step_title

_say = Words("book/formulas")


class FormulaCard(NamedTuple):
    calculation: str
    title: str
    symbols: list[tuple[Term, str]]  # those that the formulas use and do not define, and what each stands for
    formulas: list[tuple[str, Term]]  # each with its step's title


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


def cards(chapter: str, lang: str) -> list[FormulaCard]:
    rows = outline("formulas").items()
    return [_Formulas(name, row, "card").card(lang) for name, row in rows if chapter_of(row["of"]) == chapter]


@cache
def _formula_sheet(lang: str) -> FormulaSheet:
    chapters: dict[Link, list[Reminder]] = {}
    for name, row in outline("formulas").items():
        if "sheet" in row:
            chapters.setdefault(link(chapter_of(row["of"]), lang), []).append(
                _Formulas(name, row, "sheet").reminder(lang)
            )
    columns = list(_say.under("columns").table(lang).values())
    return FormulaSheet(link("formulas", lang).title, columns, list(chapters.items()))


class _Formulas:
    """A row of `formulas.toml`, for its card or for the sheet. A repeated step is taken at its last turn."""

    def __init__(self, name: str, row: Outline, place: str) -> None:
        number, run = row["of"].split()
        self.shown, self.words = row[place].split(), _say.under(name)
        self.solution = Run({"like": run, **row.get("with", {})}, runs_of(number)).solution
        self.steps = {step.name: step for step in self.solution.steps}
        self.opened = {self.steps[step].node for step in row.get("opened", "").split() if step not in self.shown}

    def card(self, lang: str) -> FormulaCard:
        solution, shown = self.solution, self.shown
        title = self.words("card") if self.words.has("card") else solution.calculation.title
        formulas = [(step_title(solution, self.steps[step], lang), self.equation(step)) for step in shown]
        meanings = {node: solution.calculation.label(name).text(lang) for node, name in solution.sheet.givens.items()}
        meanings |= {it.node: step_title(solution, it, lang) for it in solution.steps if it.name not in shown}
        used = {leaf for step in shown for leaf in _leaves(self.written_out(self.steps[step].node.inputs[0]))}
        symbols: list[tuple[Term, str]] = [(Symbol(it.symbol), text) for it, text in meanings.items() if it in used]
        return FormulaCard(solution.calculation.name, title.text(lang), symbols, formulas)

    def reminder(self, lang: str) -> Reminder:
        return Reminder(
            self.words("title").text(lang),
            [self.equation(step) for step in self.shown],
            self.words("note").text(lang) if self.words.has("note") else "",
            self.words("mistake").text(lang),
            [link(number, lang) for number in problems_on(self.solution.calculation.name)],
        )

    def equation(self, step: str) -> Term:
        node = self.steps[step].node
        return Row((Symbol(node.symbol), EQUALS, formula(self.written_out(node.inputs[0]))))

    def written_out(self, node: Node) -> Node:
        if isinstance(node, Named):
            return self.written_out(node.inputs[0]) if node in self.opened else node
        if is_looked_up(node):
            return node
        assert node.op is not None
        return node.op(*map(self.written_out, node.inputs))


def _leaves(node: Node) -> list[Named]:
    """The symbols in a formula."""
    return [node] if isinstance(node, Named) else [leaf for source in node.inputs for leaf in _leaves(source)]
