"""The answer sheet: write a blank one, and read one back under whatever headings a form has given it."""

import re
from typing import NamedTuple

from khata.export import tables
from khata.export.exam import Exam, Student
from khata.export.roster import Columns, folded
from khata.locale import LANGUAGES, InputError, Words, quoted
from khata.locale.numbers import numerals

say = Words("grading")

_LETTERS = {lang: Words("questions")("letters").text(lang) for lang in LANGUAGES}
_LETTER = f"[{''.join(_LETTERS.values())}]"
_HEADING = re.compile(
    rf"(?:q|question|ans|answer|প্রশ্ন|উত্তর)?[ ._#-]*(\d{{1,3}})(?:[ ._-]*(?:part )?[(\[]?({_LETTER}))?(?:$|[ .:)\]–—-])"
)
_NOT_AN_ANSWER = re.compile(r"\[(?:score|feedback|স্কোর|মতামত)\]$")  # Google Forms adds these to a quiz


class Place(NamedTuple):
    """A part of a question, both counted from 0."""

    question: int
    part: int


class Response(NamedTuple):
    row: int
    student: Student
    code: str
    answers: dict[Place, str]  # only those that the sheet has a column for
    overflows: bool  # it has more cells than there are headings, so nobody knows which answer is which


def labels(exam: Exam, lang: str) -> dict[Place, str]:
    """Q1a, Q1b, Q2…"""
    return {
        Place(n, m): say("label", n=numerals(str(n + 1), lang), part=_letter(m, len(item.parts), lang)).text(lang)
        for n, item in enumerate(exam.papers[0].items)
        for m in range(len(item.parts))
    }


def _letter(part: int, parts: int, lang: str) -> str:
    return _LETTERS[lang][part % len(_LETTERS[lang])] if parts > 1 else ""


def blank_sheet(exam: Exam) -> list[list[str]]:
    places = labels(exam, exam.lang)
    heading = [*(say.under("columns")(key).text(exam.lang) for key in ("id", "name", "code")), *places.values()]
    return [heading, *([*paper.student, paper.code, *[""] * len(places)] for paper in exam.papers)]


def read_responses(exam: Exam, data: bytes, name: str) -> list[Response]:
    places = labels(exam, exam.lang)

    def answered(heading: list[str]) -> list[tuple[Place, int]]:
        return [(place, n) for n, text in enumerate(heading) if (place := _place(text, places))]

    def score(row: list[str]) -> int:
        return len(fields) + len(answered(row)) if (fields := Columns(row).at) and answered(row) else 0

    table = tables.read(data, name, score)
    name = quoted(name, 200)
    if not table:
        raise InputError(say("no-heading", name=name, labels=", ".join(list(places.values())[:3])))
    columns, at = Columns(table.heading), dict[Place, int]()
    for place, n in answered(table.heading):
        if at.setdefault(place, n) != n:
            twice = [quoted(table.heading[column]) for column in (at[place], n)]
            raise InputError(say("two-columns", name=name, label=places[place], first=twice[0], second=twice[1]))
    if "code" not in columns.at and len(exam.papers) > 1 and not any(exam.papers[0].student):
        raise InputError(say("no-code-column", name=name))
    if not table.rows:
        raise InputError(say("no-rows", name=name))
    return [
        Response(
            number,
            columns.student(row),
            quoted(columns.cell(row, "code")),
            {place: row[n] for place, n in at.items()},
            any(row[len(table.heading) :]),
        )
        for number, row in table.rows
    ]


def _place(heading: str, places: dict[Place, str]) -> Place | None:
    match = _HEADING.match(text := folded(heading))
    if not match or _NOT_AN_ANSWER.search(text):
        return None
    question = int(match[1]) - 1
    if match[2]:
        place = Place(question, max(letters.find(match[2]) for letters in _LETTERS.values()))
    else:
        place = Place(question, -1 if Place(question, 1) in places else 0)
    return place if place in places else None
