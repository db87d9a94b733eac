"""Chapters 2 to 10: an introduction, formula cards, the problems, and NumPy that reproduces their answers."""

from functools import cache
from typing import NamedTuple

from khata.graph.terms import Symbol, Term
from khata.locale import language
from khata.practice.book.contents import CHAPTERS, Link, link, numbers, page_name, say, words_of
from khata.practice.book.problems import Problem, problem
from khata.practice.book.prose import Block, Listing, blocks
from khata.sheet import Calculation
from khata.sheet.card import Card


class FormulaCard(NamedTuple):
    calculation: str
    title: str
    symbols: list[tuple[Term, str]]  # each input's symbol, and what it stands for
    formulas: list[tuple[str, Term]]  # each with its step's title


class Chapter(NamedTuple):
    link: Link
    topic: str
    introduction: list[Block]
    cards: list[FormulaCard]
    problems: list[Problem]
    lang: str

    @property
    def listings(self) -> list[Listing]:
        """One for each problem."""
        return [listing(it, self.lang) for it in self.problems]


def chapter(name: str, lang: str | None = None) -> Chapter:
    """By its number or its topic. Chapter 1 is `lesson`."""
    return _chapter(page_name(name, list(CHAPTERS)), language(lang))


@cache
def _chapter(name: str, lang: str) -> Chapter:
    problems = [problem(number, lang) for number in numbers(name)]
    worked = dict.fromkeys(solution.calculation for it in problems for solution in it.solutions.values())
    return Chapter(
        link(name, lang),
        CHAPTERS[name],
        blocks(words_of(name)("introduction").text(lang)),
        [_card(made, lang) for made in worked if made.topic == CHAPTERS[name] and made.name != "graph"],
        problems,
        lang,
    )


def _card(calculation: Calculation, lang: str) -> FormulaCard:
    card = Card(calculation)
    symbols: list[tuple[Term, str]] = [(Symbol(it.symbol), it.label.text(lang)) for it in card.inputs if it.symbol]
    formulas = [(it.title.text(lang) if it.title else "", it.maths) for it in card.formulas]
    return FormulaCard(calculation.name, card.title.text(lang), symbols, formulas)


def listing(about: Problem, lang: str | None = None) -> Listing:
    """NumPy that works a problem from its inputs and prints the answers."""
    programs = [solution.render("python", lang) for solution in about.solutions.values()]
    return Listing(say("problem", number=about.link.label).text(lang), "\n\n".join(programs))
