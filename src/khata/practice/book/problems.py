"""The book's problems: a statement, lettered parts with their workings, and what to take away."""

from functools import cache
from typing import NamedTuple

from khata.locale import Words, language
from khata.practice.book.contents import Link, link, numbers, page_name, say, words_of
from khata.practice.book.prose import paragraphs
from khata.practice.book.runs import Outline, Run, outline, runs
from khata.practice.book.working import Scribe, Working
from khata.sheet import Solution


class Explanation(NamedTuple):
    """One choice in a part that is answered in words. `why` is shown once it has been chosen."""

    text: str
    right: bool
    why: str


class Part(NamedTuple):
    """It has workings, or else explanations to choose among. `comment` follows the solution, and may be empty."""

    name: str  # "a"
    letter: str  # "a" or "ক"
    text: str
    workings: list[Working]
    explanations: list[Explanation]
    comment: str


class Problem(NamedTuple):
    link: Link
    statement: list[str]
    parts: list[Part]
    takeaway: str
    stepper: Solution | None  # one that repays going through a step at a time

    @property
    def solutions(self) -> dict[str, Solution]:
        """Every solution that a part asks of, by its working's name."""
        return {working.name: working.solution for part in self.parts for working in part.workings}


def problem(number: str, lang: str | None = None) -> Problem:
    return _problem(page_name(number, numbers()), language(lang))


@cache
def runs_of(number: str) -> dict[str, Run]:
    return runs(outline("problems")[number]["runs"])


@cache
def _problem(number: str, lang: str) -> Problem:
    written, words, named = outline("problems")[number], words_of(number), runs_of(number)
    scribe = Scribe(words, named, lang)
    return Problem(
        link(number, lang),
        paragraphs(words("statement", **named).text(lang)),
        [_part(name, part, scribe) for name, part in written["parts"].items()],
        words("takeaway", **named).text(lang),
        named[written["stepper"]].solution if "stepper" in written else None,
    )


def _part(name: str, written: Outline, scribe: Scribe) -> Part:
    def said(words: Words, key: str) -> str:
        return words(key, **scribe.runs).text(scribe.lang) if words.has(key) else ""

    workings = [scribe.working(run, asked.split()) for run, asked in written.items() if run != "right"]
    if len(workings) == 1:
        workings = [workings[0]._replace(caption="")]
    choices, reasons = scribe.words.under("choices"), scribe.words.under("why")
    explanations = [
        Explanation(said(choices, key), int(key) == written["right"], said(reasons, key))
        for key in ([] if workings else choices.table(scribe.lang))
    ]
    comment = said(scribe.words.under("comments"), name)
    return Part(name, said(say.under("letters"), name), said(scribe.words, name), workings, explanations, comment)
