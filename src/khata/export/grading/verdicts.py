"""What one answer earns. An answer that khata cannot be sure of earns nothing yet: it waits for the teacher."""

import re
from collections.abc import Mapping
from typing import Any, NamedTuple

from khata.export.exam import Item
from khata.export.grading.answers import say
from khata.locale import Message, quoted
from khata.marking import Mark, mark
from khata.marking.alternatives import flattened

Shares = Mapping[str, float | None]

# The share of a part's marks that a teacher may set for each of these. None leaves it for the teacher to decide.
SHARES: Shares = {"follow-through": 1.0, "imprecise": None, "convention": None, "unevaluated": None}
FIXED: Shares = {"right": 1.0, "mistake": 0.0, "wrong": 0.0, "blank": 0.0}

_MONTH = (
    "(?:jan|feb|m[aä]r|mrz|apr|ma[iy]|jun|jul|aug|sep|o[ck]t|nov|de[cz]|জানু|ফেব|মার্চ|এপ্রি|মে$|জুন|জুল|আগ|সেপ|অক্টো|নভে|ডিসে)"
)
_DATE = re.compile(
    rf"(?:\d\d?[-./ ]+{_MONTH}|{_MONTH}[^\d]{{1,8}}\d+$"
    r"|\d{4}([-/.])\d\d?\1\d\d?\b|\d\d?([-/.])\d\d?\2(?:\d\d|\d{4})\b|\d\d?:\d\d)",
    re.IGNORECASE,
)
_SHORTENED = re.compile(r"-?\d(?:[.,]\d+)?E\+\d\d+")
_DAY_NUMBERS = range(36_526, 73_051)  # what a date in this century becomes when its cell is formatted again


class Scored(NamedTuple):
    given: str
    verdict: str
    marks: float | None
    out_of: float
    reasons: tuple[Message, ...] = ()
    mistakes: tuple[str, ...] = ()

    def reason(self, lang: str) -> str:
        verdict = say.under("verdicts")(self.verdict)
        head = say("wrote", verdict=verdict, given=quoted(self.given, 200)) if self.given else verdict
        return " ".join(sentence.text(lang) for sentence in (head, *self.reasons))


def scored(item: Item, answers: list[str | None], shares: Shares) -> list[Scored]:
    """The parts of one question, marked together for the follow-through. None stands for a missing column."""
    written = {part.result: answer for part, answer in zip(item.parts, answers, strict=True) if answer}
    solution = item.solution() if written else None
    marks = mark(solution, written, wanted=item.wanted) if solution else None
    found: list[Scored] = []
    for part, answer in zip(item.parts, answers, strict=True):
        verdict, reasons, mistakes = (
            "no-column" if answer is None else "blank",
            tuple[Message, ...](),
            tuple[str, ...](),
        )
        if answer and marks:
            verdict, reasons = _verdict(answer, marks[part.result], marks.solution[part.result], bool(part.unit))
            mistakes = marks[part.result].mistakes if verdict == "mistake" else ()
        share = FIXED.get(verdict, shares.get(verdict))
        earned = None if share is None else share * part.marks
        if share is None and solution:
            reasons += (say("key", answer=_key(item, part.result)),)
        found.append(Scored(answer or "", verdict, earned, part.marks, reasons, mistakes))
    return found


def _key(item: Item, result: str) -> str:
    from khata.graph.printer import plain

    return plain(item.question().answer(result, "en"))


def _verdict(answer: str, marked: Mark, truth: Any, has_unit: bool) -> tuple[str, tuple[Message, ...]]:
    if marked.verdict == "right" and not marked.evaluated and "E+" not in answer:
        return "right", ()
    if change := _spreadsheets_doing(answer, marked, truth, has_unit):
        return "altered", (say.under("altered")(change),)
    if marked.earns_credit and marked.evaluated:
        return "unevaluated", ()
    return marked.verdict, () if marked.verdict == "right" or _is_unexplained(marked) else marked.sentences


def _is_unexplained(marked: Mark) -> bool:
    """These sentences only send a learner to have the working checked."""
    return marked.sentences[0].key in ("wrong", "all-entries")


def _spreadsheets_doing(answer: str, marked: Mark, truth: Any, has_unit: bool) -> str | None:
    """What a spreadsheet may have done to the answer that the student typed."""
    shape, entries = flattened(truth)
    if _SHORTENED.fullmatch(answer):
        lost_digits = type(truth) is int and not has_unit and float(answer.replace(",", ".")) != truth
        return "shortened" if lost_digits or marked.verdict in ("wrong", "imprecise") else None
    if marked.earns_credit:
        return None
    if answer.startswith("#"):
        return "error"
    if _DATE.match(answer):
        return "date"
    if re.fullmatch(r"-?\d{1,40}", answer) and all(type(entry) in (int, float) for entry in entries):
        if shape and answer.lstrip("-") == "".join(map(str, entries)):
            return "joined"  # 2,100 lost its comma, or (5) was taken for an accountant's −5
        if marked.verdict == "wrong" and int(answer) in _DAY_NUMBERS and max(map(abs, entries)) <= 31:
            return "date"
    return None
