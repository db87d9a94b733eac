"""Marking final answers: read each one, judge it, and carry the wrong ones forward to the later ones."""

import json
from collections.abc import Iterator, Mapping
from typing import Any, NamedTuple

import numpy as np

from khata import notation
from khata.graph import Value, as_value
from khata.locale import InputError, Message, Unit
from khata.marking.agreement import SAFE_DIGITS
from khata.marking.alternatives import Alternatives, Outcome
from khata.marking.judge import UNIT_SIZES, Finding, judge, rescaled, say
from khata.marking.matching import matched
from khata.notation import Answer, Expected
from khata.sheet import Solution
from khata.sheet.admission import admitted
from khata.sheet.solution import Shown

VERDICTS = ("right", "follow-through", "convention", "mistake", "imprecise", "wrong", "unreadable")


class Wanted(NamedTuple):
    """How a question asked for an answer: the unit of a bare number, and the decimals that are enough."""

    unit: str | None = None
    decimals: int | None = SAFE_DIGITS


class Mark(NamedTuple):
    verdict: str
    sentences: tuple[Message, ...]
    read_as: str | None = None
    mistakes: tuple[str, ...] = ()  # one, or a pair made together
    also: tuple[str, ...] = ()
    entry: tuple[int, ...] | None = None  # the first wrong entry, counted from 0
    evaluated: bool = False  # it was left as an expression, which khata worked out

    @property
    def mistake(self) -> str | None:
        return self.mistakes[0] if self.mistakes else None

    @property
    def earns_credit(self) -> bool:
        return self.verdict in ("right", "follow-through")

    def message(self, lang: str | None = None) -> str:
        return " ".join(sentence.text(lang) for sentence in self.sentences)

    def to_dict(self, lang: str | None = None) -> dict[str, Any]:
        return {
            "verdict": self.verdict,
            "mistake": self.mistake,
            "mistakes": list(self.mistakes),
            "also": list(dict.fromkeys((*self.mistakes[1:], *self.also))),
            "read_as": self.read_as,
            "message": self.message(lang),
            "entry": self.entry and list(self.entry),
            "evaluated": self.evaluated,
        }


class Marks(Shown):
    """A mark for each answer, by the result's name, in the order of the working."""

    def __init__(self, solution: Solution, marks: dict[str, Mark]) -> None:
        self.solution, self.marks = solution, marks

    def __getitem__(self, result: str) -> Mark:
        return self.marks[self.solution.known(result)]

    def __iter__(self) -> Iterator[str]:
        return iter(self.marks)

    @property
    def verdict(self) -> str:
        """Of them all: right, wrong, or unchecked where some could not be judged and none is wrong."""
        verdicts = {mark.verdict for mark in self.marks.values()}
        if verdicts & {"mistake", "wrong"}:
            return "wrong"
        return "unchecked" if verdicts & {"imprecise", "unreadable"} else "right"

    def to_dict(self, lang: str | None = None) -> dict[str, Any]:
        marks = {name: mark.to_dict(lang) for name, mark in self.marks.items()}
        return {"calculation": self.solution.calculation.name, "verdict": self.verdict, "marks": marks}

    def __repr__(self) -> str:
        return f"<Marks {', '.join(f'{name}: {mark.verdict}' for name, mark in self.marks.items())}>"


def mark(solution: Solution, answers: Mapping[str, Any], *, wanted: Mapping[str, Wanted] | None = None) -> Marks:
    """Mark answers, given by result name as typed text or as Python values."""
    if not isinstance(answers, Mapping) or not answers:
        raise InputError(say("no-answers", example=solution.asked[-1]))
    given = {solution.known(name): answer for name, answer in answers.items()}
    marks: dict[str, Mark] = {}
    pins: dict[str, Value] = {}
    for name in filter(given.__contains__, solution):
        ways = Alternatives(solution, name, dict(pins))
        try:
            marks[name], read = _marked(_as_text(name, given[name]), ways, (wanted or {}).get(name, Wanted()))
        except InputError as error:
            marks[name], read = Mark("unreadable", (say("unreadable"), *error.messages)), None
        if read and marks[name].verdict not in ("right", "convention", "unreadable"):
            pins |= _pin(read, ways)
    return Marks(solution, marks)


def _as_text(name: str, answer: Any) -> str:
    answer = admitted(name, answer)
    if isinstance(answer, list | dict):
        return json.dumps(answer, ensure_ascii=False, default=str, skipkeys=True)
    return "" if answer is None else str(answer)


def _marked(text: str, ways: Alternatives, wanted: Wanted) -> tuple[Mark, Answer | None]:
    if not text.strip():
        raise InputError(say("blank"))
    if not ways.truth.is_numeric:
        finding, read_as = matched(text, ways)
        return _told(finding, ways.solution, read_as), None
    judged = []
    for answer in _readings(text, ways, wanted):
        judged.append((judge(answer, ways, wanted.decimals), answer))
        if judged[-1][0].verdict != "wrong":
            break
    finding, answer = next((pair for pair in judged if pair[0].verdict != "wrong"), judged[0])
    return _told(finding, ways.solution, answer.read_as)._replace(evaluated=answer.evaluated), answer


def _readings(text: str, ways: Alternatives, wanted: Wanted) -> Iterator[Answer]:
    """Every ordinary reading of the text, likeliest first. The first that fits any outcome is the one meant."""
    truth = ways.truth
    like = Expected(truth.shape, ways.unit, all(isinstance(entry, int) for entry in truth.entries))
    size = UNIT_SIZES.get(ways.unit, {}).get(wanted.unit or "")
    if like.whole and not like.shape and ways.result.endswith("size") and (side := _side_of_square(text)):
        yield side
    for answer in notation.read_answers(text, like._replace(whole=like.whole and not size)):
        units = {entry.unit for entry in answer.entries}
        if size and units == {None}:
            yield rescaled(answer, size, wanted.unit)
        yield answer
        if units == {"%"} and ways.unit is not Unit.FRACTION and max(truth.entries) > 1:
            yield rescaled(answer, 100)  # a score out of 100, written with its sign


def _side_of_square(text: str) -> Answer | None:
    """112×112, where the size of a square is asked for."""
    try:
        pair = notation.read_answer(text, Expected((2,), whole=True))
    except InputError:
        return None
    is_square = len(pair.entries) == 2 and pair.entries[0].value == pair.entries[1].value
    return pair._replace(entries=pair.entries[:1], shape=()) if is_square else None


def _told(finding: Finding, solution: Solution, read_as: str) -> Mark:
    sentences = [finding.why] if finding.why else []
    if finding.outcome and not finding.why:
        sentences += _route_in_words(finding, finding.outcome, solution)
    return Mark(finding.verdict, tuple(sentences), read_as, finding.mistakes, finding.also, finding.entry)


def _route_in_words(finding: Finding, outcome: Outcome, solution: Solution) -> Iterator[Message]:
    calculation, route = solution.calculation, outcome.route
    if finding.verdict == "right":
        yield say("right")
    if len(finding.mistakes) > 1:
        yield say("two-mistakes")
    yield from map(calculation.mistake, finding.mistakes)
    if route.pinned:
        yield say("built-on" if finding.mistakes else "follow-through", names=list(route.pinned))
    for name, value in route.conventions:
        stated = calculation.words.under("conventions", name)
        key = "also-convention" if finding.mistakes else "convention"
        yield say(key, theirs=stated(value), ours=stated(solution.conventions[name]))


def _pin(answer: Answer, ways: Alternatives) -> dict[str, Value]:
    """A learner's value in the form of the true one, to stand in for it in the later steps."""
    truth = ways.truth
    if len(answer.entries) != len(truth.entries):
        return {}
    pairs = zip(answer.entries, truth.entries, strict=True)
    entries = [
        int(mine.value) if isinstance(true, int) and not mine.value % 1 else float(mine.value) for mine, true in pairs
    ]
    value = np.array(entries, dtype=object).reshape(truth.shape).tolist()
    is_loop = isinstance(ways.solution.sheet.results[ways.result], list)
    return {ways.result: [as_value(item) for item in value] if is_loop else as_value(value)}
