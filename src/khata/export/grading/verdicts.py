"""What one answer earns. An answer that khata cannot be sure of earns nothing yet: it waits for the teacher."""

import re
from collections.abc import Mapping
from typing import NamedTuple

from khata.export.exam import Item, Part
from khata.export.grading.answers import say
from khata.graph.printer import plain
from khata.locale import Message, quoted
from khata.marking import Marks, Wanted, mark
from khata.marking.alternatives import flattened

Shares = Mapping[str, float | None]

# The share of a part's marks that a teacher may set for each of these. None leaves it for the teacher to decide.
SHARES: Shares = {"follow-through": 1.0, "imprecise": None, "convention": None, "unevaluated": None}
FIXED: Shares = {"right": 1.0, "mistake": 0.0, "wrong": 0.0, "blank": 0.0}

_NO_NEWS = ("right", "wrong", "all-entries", "unreadable")  # marking's sentences that only repeat the verdict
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
    marks = mark(item.solution(), written, wanted=item.wanted) if written else None
    found: list[Scored] = []
    for part, answer in zip(item.parts, answers, strict=True):
        it = Scored("", "no-column" if answer is None else "blank", None, part.marks)
        if answer and marks:
            it = _judged(answer, marks, part)
        if it.verdict == "wrong" and any(earlier.verdict in ("unreadable", "altered") for earlier in found):
            it = it._replace(verdict="may-follow")
        if (share := FIXED.get(it.verdict, shares.get(it.verdict))) is not None:
            it = it._replace(marks=share * part.marks)
        elif answer:
            it = it._replace(reasons=(*it.reasons, say("key", answer=plain(item.question().answer(part.result, "en")))))
        found.append(it)
    return found


def _judged(answer: str, marks: Marks, part: Part) -> Scored:
    marked = marks[part.result]
    it = Scored(answer, marked.verdict, None, part.marks)
    if change := _spreadsheets_doing(answer, marks, part):
        return it._replace(verdict="altered", reasons=(say.under("altered")(change),))
    if marked.earns_credit and marked.evaluated:
        return it._replace(verdict="unevaluated")
    reasons = tuple(sentence for sentence in marked.sentences if sentence.key not in _NO_NEWS)
    return it._replace(reasons=reasons, mistakes=marked.mistakes)


def _spreadsheets_doing(answer: str, marks: Marks, part: Part) -> str | None:
    """What a spreadsheet may have done to the answer that the student typed."""
    marked, solution = marks[part.result], marks.solution
    if _SHORTENED.fullmatch(answer):
        truth = solution[part.result]
        lost_digits = type(truth) is int and not part.unit and float(answer.replace(",", ".")) != truth
        return "shortened" if lost_digits or marked.verdict in ("wrong", "imprecise") else None
    if marked.earns_credit:
        return None
    if answer.startswith("#"):
        return "error"
    if _DATE.match(answer):
        return "date"
    if plainly := _unformatted(answer):
        wanted = {part.result: Wanted(part.unit, part.decimals)}
        return "formatted" if mark(solution, {part.result: plainly}, wanted=wanted).verdict == "right" else None
    shape, entries = flattened(solution[part.result])
    if re.fullmatch(r"-?\d{1,40}", answer) and all(type(entry) in (int, float) for entry in entries):
        if shape and answer.lstrip("-") == "".join(map(str, entries)):
            return "joined"  # 2,100 lost its comma, or (5) was taken for an accountant's −5
        if marked.verdict == "wrong" and int(answer) in _DAY_NUMBERS and max(map(abs, entries)) <= 31:
            return "date"
    return None


def _unformatted(answer: str) -> str | None:
    """What 6.144 stands for where points group thousands, or (0.25) where brackets mean minus."""
    if re.fullmatch(r"-?[1-9]\d{0,2}(?:\.\d{3})+(?:,\d+)?", answer):
        return answer.replace(".", "").replace(",", ".")
    return f"-{answer[1:-1]}" if re.fullmatch(r"\([\d.,]+\)", answer) else None
