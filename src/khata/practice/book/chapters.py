"""Chapters 2 to 10: an introduction, formula cards, the problems, and NumPy that reproduces their answers."""

from copy import copy
from functools import cache
from typing import NamedTuple

from khata.locale import language
from khata.practice.book.contents import CHAPTERS, Link, link, numbers, page_name, say, words_of
from khata.practice.book.formulas import FormulaCard, cards
from khata.practice.book.problems import Problem, problem
from khata.practice.book.prose import Block, Listing, blocks
from khata.sheet import Solution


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
    introduction = blocks(words_of(name)("introduction").text(lang))
    problems = [problem(number, lang) for number in numbers(name)]
    return Chapter(link(name, lang), CHAPTERS[name], introduction, cards(name, lang), problems, lang)


def listing(about: Problem, lang: str | None = None) -> Listing:
    """NumPy that works a problem from its inputs, and prints what its parts ask for under their letters."""
    imports, programs = set(), []
    for name, solution in about.solutions.items():
        uses = [(part, working) for part in about.parts for working in part.workings if working.name == name]
        heading = " ".join([about.link.label, *(f"({part.letter})" for part, _ in uses), uses[0][1].caption]).strip()
        asked = [ask.result for _, working in uses for ask in working.asks]
        lines = _narrowed(solution, asked).render("python", lang).splitlines()
        imports |= {line for line in lines if line.startswith(("import ", "from "))}
        programs.append("\n".join([f"print({heading!r})", *(line for line in lines if line and line not in imports)]))
    source = "\n\n".join(["\n".join(sorted(imports)), *programs])
    return Listing(say("problem", number=about.link.label).text(lang), source)


def _narrowed(solution: Solution, results: list[str]) -> Solution:
    """The solution with only these results, so that its program stops at them."""
    sheet = copy(solution.sheet)
    sheet.results = {name: sheet.results[name] for name in results}
    return Solution(solution.calculation, sheet)
