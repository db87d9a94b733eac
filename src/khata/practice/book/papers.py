"""The timed set and the self-test: short questions with one answer each."""

from functools import cache
from typing import Any, NamedTuple

from khata.locale import Message, Words, language
from khata.locale.numbers import numerals
from khata.practice.book.contents import Link, level_name, link, problems_on
from khata.practice.book.runs import Outline, outline, runs
from khata.practice.book.working import Scribe, Working
from khata.practice.questions import Question, posed
from khata.sheet import Solution

_say = Words("book/papers")


class Item(NamedTuple):
    name: str  # "timed.3"
    label: str
    level: str
    level_name: str
    text: str
    wording: Message  # the same text, before it is given a language
    working: Working
    redo: Link  # the problem to go back to after a wrong answer

    @property
    def solution(self) -> Solution:
        return self.working.solution

    @property
    def calculation(self) -> str:
        return self.solution.calculation.name

    @property
    def inputs(self) -> dict[str, Any]:
        return self.solution.inputs

    @property
    def asked(self) -> list[str]:
        return [ask.result for ask in self.working.asks]

    def question(self) -> Question:
        """The item with its four choices, the wrong ones from real mistakes."""
        return posed(self.solution, self.asked, self.wording, self.level)


class Band(NamedTuple):
    name: str  # "ready", "nearly" or "again"
    least: int  # right answers
    advice: str


class TimedSet(NamedTuple):
    title: str
    introduction: str
    minutes: int
    items: list[Item]
    bands: list[Band]  # the best first

    def band(self, right: int) -> Band:
        return next(band for band in self.bands if right >= band.least)


class Ordering(NamedTuple):
    """Steps to put in order. `right` gives their places in `steps`, first step first."""

    label: str
    text: str
    steps: list[str]
    right: list[int]
    why: str


class SelfTest(NamedTuple):
    title: str
    introduction: str
    items: list[Item]
    ordering: Ordering


def timed_set(lang: str | None = None) -> TimedSet:
    lang, written, words = language(lang), outline("papers")["timed"], _say.under("timed")
    items, least = _items("timed", lang), written["bands"]
    above = dict(zip(least, [len(items) + 1, *least.values()], strict=False))
    bands = [Band(name, least[name], words(name, least=least[name], most=above[name] - 1).text(lang)) for name in least]
    introduction = words("introduction", items=len(items), minutes=written["minutes"]).text(lang)
    return TimedSet(link("timed", lang).title, introduction, written["minutes"], items, bands)


def self_test(lang: str | None = None) -> SelfTest:
    lang, written, words = language(lang), outline("papers")["ordering"], _say.under("ordering")
    items = _items("quiz", lang)
    ordering = Ordering(
        numerals(str(len(items) + 1), lang),
        words("text").text(lang),
        [words(step).text(lang) for step in written["shown"]],
        [written["shown"].index(step) for step in written["right"]],
        words("why").text(lang),
    )
    return SelfTest(link("quiz", lang).title, _say.under("quiz")("introduction").text(lang), items, ordering)


@cache
def _items(paper: str, lang: str) -> list[Item]:
    return [_item(paper, str(n), written, lang) for n, written in enumerate(outline("papers")[paper]["items"], 1)]


def _item(paper: str, number: str, written: Outline, lang: str) -> Item:
    words, named, level = _say.under(paper), runs({"it": written["run"]}), written.get("level", "easy")
    working = Scribe(words, named, lang, written).working("it", [written["asks"]], written.get("stated", "").split())
    redo = link(problems_on(written["run"]["solve"])[0], lang)
    wording, label = words(number, **named), numerals(number, lang)
    return Item(f"{paper}.{number}", label, level, level_name(level, lang), wording.text(lang), wording, working, redo)
