"""Marked answers: for each, how it was read and what it earns. The right values are held back."""

from khata.locale import Words
from khata.marking import Mark, Marks
from khata.render.document import Document, Entry, Prose

_say = Words("render", ("marks",))
_TONES = {"right": "right", "follow-through": "right", "mistake": "wrong", "wrong": "wrong"}


def document(marks: Marks, lang: str) -> Document:
    entries = [
        Entry("mark", name, told(mark, lang), name=name, tone=tone_of(mark.verdict))
        for name, mark in marks.marks.items()
    ]
    right = sum(mark.verdict == "right" for mark in marks.marks.values())
    tally = [Prose(_say("tally", right=right, of=len(entries)).text(lang))] if len(entries) > 1 else []
    sections = {"answers": entries, "closing": [Entry("summary", "", tally)]}
    return Document("marks", lang, marks.solution.calculation.title.text(lang), sections)


def told(mark: Mark, lang: str) -> list[Prose]:
    """One answer's verdict, how it was read, and why."""
    verdict = _say(mark.verdict, names=list(mark.mistakes))
    headline = _say("read-as", verdict=verdict, answer=mark.read_as) if mark.read_as else verdict
    blocks = [Prose(headline.text(lang), tone_of(mark.verdict))]
    blocks += [Prose(mark.message(lang))] if mark.verdict != "right" else []
    return blocks + ([Prose(_say("also", names=list(mark.also)).text(lang), "quiet")] if mark.also else [])


def tone_of(verdict: str) -> str:
    return _TONES.get(verdict, "unsure")
