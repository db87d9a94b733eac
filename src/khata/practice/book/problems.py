"""The book's problems: a statement, lettered parts with their workings, and what to take away."""

from functools import cache
from typing import NamedTuple

from khata.locale import LANGUAGES, InputError, language, quoted
from khata.practice.book.contents import Link, link, numbers, page_name, say, words_of
from khata.practice.book.prose import paragraphs
from khata.practice.book.runs import Outline, Run, outline, runs
from khata.practice.book.working import Scribe, Working
from khata.sheet import Solution
from khata.sheet.page import Worked


class Explanation(NamedTuple):
    """One choice in a part that is answered in words. `why` is shown once it has been chosen."""

    text: str
    right: bool
    why: str


class Part(NamedTuple):
    """It has workings, or else explanations to choose among."""

    name: str  # "a"
    letter: str  # "a" or "ক"
    text: str
    workings: list[Working]
    explanations: list[Explanation]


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

    def only(self, letter: str) -> Problem:
        """The problem with one of its parts, named in either language, and no takeaway to give the others away."""
        letters = say.under("letters")
        for part in self.parts:
            if letter.lower() in (letters(part.name).text(lang) for lang in LANGUAGES):
                return self._replace(parts=[part], takeaway="")
        known = [part.letter for part in self.parts]
        raise InputError(say("no-part", number=self.link.label, part=quoted(letter), parts=known))


def problem(number: str, lang: str | None = None) -> Problem:
    return _problem(page_name(number, numbers()), language(lang))


@cache
def runs_of(number: str) -> dict[str, Run]:
    return runs(outline("problems")[number]["runs"])


@cache
def _problem(number: str, lang: str) -> Problem:
    written, words, named = outline("problems")[number], words_of(number), runs_of(number)
    scribe, parts = Scribe(words, named, lang, written), []
    for name, part in written["parts"].items():
        later = [run for other, asks in written["parts"].items() if other > name for run in asks]
        workings = [] if "right" in part else _workings(part, scribe, later, written.get("bare", []))
        explanations = _explanations(part["right"], scribe) if "right" in part else []
        letter, text = say.under("letters")(name).text(lang), words(name, **named).text(lang)
        parts.append(Part(name, letter, text, workings, explanations))
    return Problem(
        link(number, lang),
        paragraphs(words("statement", **named).text(lang)),
        parts,
        words("takeaway", **named).text(lang),
        named[written["stepper"]].solution if "stepper" in written else None,
    )


def _workings(part: Outline, scribe: Scribe, later: list[str], bare: list[str]) -> list[Working]:
    """A calculation's meaning is said once in a part, and never where it would answer a part that is still to come."""
    finals = {scribe.runs[name].solution.calculation: name for name in part}.values()
    workings = []
    for name, asked in part.items():
        is_last = name in finals and name not in later and "right" not in later
        working = scribe.working(name, asked.split(), last=is_last)
        if name in bare or working.solution.calculation.name == "graph":  # its own words are about something else
            lines = [it._replace(title="") for it in working.page.working if isinstance(it, Worked)]
            working = working._replace(page=working.page._replace(givens=[], working=[*lines], checks=[], meaning=""))
        workings.append(working if len(part) > 1 else working._replace(caption=""))
    return workings


def _explanations(right: int, scribe: Scribe) -> list[Explanation]:
    def said(section: str, key: str) -> str:
        return scribe.words.under(section)(key, **scribe.runs).text(scribe.lang)

    keys = scribe.words.under("choices").table(scribe.lang)
    return [Explanation(said("choices", key), int(key) == right, said("why", key)) for key in keys]
