"""Set an exam: the same calculations on every paper, each paper with its own numbers and its own code."""

import math
from collections.abc import Iterable, Iterator, Sequence
from itertools import count as forever
from itertools import islice
from typing import Any, NamedTuple

from khata.export.codes import paper_code
from khata.export.tracking import Track, silently
from khata.export.variants import PATIENCE, seed_or_secret, variants
from khata.locale import InputError, Words, language
from khata.marking import Wanted
from khata.practice import Question, chosen_calculations, level_named
from khata.sheet import Draw, Solution
from khata.topics import find

MARKS, MINUTES_EACH = 10, 8  # for a question
MOST_PAPERS, MOST_QUESTIONS_IN_ALL, LONGEST_TITLE = 10_000, 100_000, 200

_say = Words("export")


class Student(NamedTuple):
    id: str = ""
    name: str = ""


class Part(NamedTuple):
    """A result that was asked for, in which unit and to how many decimals, and what it is worth."""

    result: str
    unit: str | None
    decimals: int | None
    marks: float


class Item(NamedTuple):
    """A question by its inputs and not by its seed, so that it is the same question whatever the samplers become."""

    calculation: str
    inputs: dict[str, Any]
    parts: tuple[Part, ...]

    @property
    def marks(self) -> float:
        return round(sum(part.marks for part in self.parts), 6)

    @property
    def wanted(self) -> dict[str, Wanted]:
        return {part.result: Wanted(part.unit, part.decimals) for part in self.parts}

    def solution(self) -> Solution:
        return find(self.calculation).solve(**self.inputs)

    def question(self) -> Question:
        solution = self.solution()
        return Question(solution, [solution.known(part.result) for part in self.parts], wanted=self.wanted)


class Paper(NamedTuple):
    code: str
    student: Student
    items: tuple[Item, ...]

    @property
    def marks(self) -> float:
        return round(sum(item.marks for item in self.items), 6)


class Exam(NamedTuple):
    title: str
    minutes: int
    lang: str
    level: str
    seed: str
    papers: tuple[Paper, ...]


def set_exam(
    subjects: Iterable[str] = (),
    count: int = 8,
    level: str = "medium",
    seed: object = None,
    *,
    copies: int | None = None,
    roster: Sequence[Student] = (),
    title: str = "",
    minutes: int | None = None,
    marks: int = MARKS,
    lang: str | None = None,
    track: Track = silently,
) -> Exam:
    """A paper for each student on the roster, and unnamed ones to make up `copies`."""
    lang, level, seed = language(lang), level_named(level), seed_or_secret(seed)
    chosen = chosen_calculations(subjects, count, seed)
    copies = max(len(roster), 1) if copies is None else copies
    if not 1 <= copies <= (most := min(MOST_PAPERS, MOST_QUESTIONS_IN_ALL // count)):
        raise InputError(_say("copies", most=most))
    if copies < len(roster):
        raise InputError(_say("too-few-copies", copies=copies, students=len(roster)))
    if len(title) > LONGEST_TITLE:
        raise InputError(_say("long-title", most=LONGEST_TITLE))
    supplies = {calculation: _supply(calculation.name, level, seed, marks) for calculation in chosen}
    unseen = _all_different([supplies[calculation] for calculation in chosen])
    papers: dict[str, Paper] = {}
    for student in track([*roster, *[Student()] * (copies - len(roster))], _say("setting")):
        if not (items := next(unseen, None)):
            raise InputError(_say("run-out", made=len(papers), copies=copies))
        codes = (paper_code(seed, f"{attempt}/{items}") for attempt in forever())
        code = next(code for code in codes if code not in papers)
        papers[code] = Paper(code, student, items)
    title = title.strip() or _say("title").text(lang)
    return Exam(title, minutes or 5 * math.ceil(MINUTES_EACH * count / 5), lang, level, seed, tuple(papers.values()))


def _supply(name: str, level: str, seed: str, marks: int) -> Iterator[Item]:
    """Variants without end, none repeated until it must be. All have the same parts, so one answer sheet serves."""
    trial = [variant.asked for variant in islice(variants(name, level, seed), 7)]
    usual = max(trial, key=trial.count)
    used = []
    for variant in variants(name, level, seed, lambda variant: variant.asked == usual):
        used.append(_item(variant, marks))
        yield used[-1]
    draw = Draw(f"{seed}/{name}/again")
    while True:
        yield from draw.shuffled(used)


def _all_different(supplies: list[Iterator[Item]]) -> Iterator[tuple[Item, ...]]:
    seen: set[str] = set()
    in_vain = 0
    while in_vain < PATIENCE * 10:
        items = tuple(map(next, supplies))
        in_vain = in_vain + 1 if repr(items) in seen else 0
        if not in_vain:
            seen.add(repr(items))
            yield items


def _item(question: Question, marks: int) -> Item:
    """Marks are shared out whole where they can be, the later parts getting what is over."""
    size = len(question.asked)
    shares = [(marks + n) // size if marks >= size else marks / size for n in range(size)]
    parts = [Part(name, *wanted, share) for (name, wanted), share in zip(question.wanted.items(), shares, strict=True)]
    return Item(question.calculation, question.inputs, tuple(parts))
