"""Show a graded class: as a sheet of marks and reasons, as a short summary, or as JSON."""

from collections.abc import Iterator
from statistics import mean, median
from typing import Any

from khata.export import tables
from khata.export.grading.answers import labels, say
from khata.export.grading.scripts import Graded, Script
from khata.locale.numbers import in_prose, numerals
from khata.render.document import Block, Document, Entry, Prose
from khata.topics import find

MOST_MISTAKES, MOST_LISTED = 5, 12  # in the summary; the sheet has them all

Row = list[tables.Cell]


def sheet(graded: Graded, lang: str, *, xlsx: bool) -> bytes:
    """A workbook also has the answers to decide, and the class's mistakes, on sheets of their own."""
    if not xlsx:
        return tables.as_csv(list(_marks(graded, lang)))
    sheets = {"marks": _marks, "undecided": _undecided, "mistakes": _mistakes}
    return tables.as_xlsx({say.under("sheets")(key).text(lang): list(it(graded, lang)) for key, it in sheets.items()})


def _headings(lang: str, keys: str) -> Row:
    return [say.under("columns")(key).text(lang) for key in keys.split()]


def _notes(script: Script, lang: str) -> str:
    return " ".join(note.text(lang) for note in script.notes)


def _number(marks: float | None) -> float | None:
    return None if marks is None else round(marks, 2) if marks % 1 else int(marks)


def _marks(graded: Graded, lang: str) -> Iterator[Row]:
    places, out_of = labels(graded.exam, lang), _number(graded.exam.papers[0].marks)
    reasons = [say.under("columns")("reason-for", label=label).text(lang) for label in places.values()]
    yield [*_headings(lang, "row id name code total out-of undecided notes"), *places.values(), *reasons]
    for script in graded.scripts:
        parts = [script.parts.get(place) for place in places]
        yield [
            *(script.row, *script.student, script.code),
            *(_number(script.total), out_of, _number(script.undecided or None), _notes(script, lang)),
            *(_number(part.marks) if part else None for part in parts),
            *(part.reason(lang) if part else None for part in parts),
        ]


def _undecided(graded: Graded, lang: str) -> Iterator[Row]:
    places = labels(graded.exam, lang)
    yield _headings(lang, "row id name code question out-of reason")
    for script in graded.scripts:
        for place, part in script.parts.items():
            if part.marks is None and place not in graded.missing_columns:
                yield [script.row, *script.student, script.code, places[place], _number(part.out_of), part.reason(lang)]


def _mistakes(graded: Graded, lang: str) -> Iterator[Row]:
    yield _headings(lang, "question calculation students mistake reason")
    for question, name, students in graded.commonest_mistakes():
        calculation = find(graded.exam.papers[0].items[question].calculation)
        yield [question + 1, calculation.name, students, name, calculation.mistake(name).text(lang)]


def summary(graded: Graded, lang: str) -> Document:
    def said(key: str, **arguments: Any) -> str:
        return say.under("summary")(key, **arguments).text(lang)

    def listed(key: str, lines: list[str]) -> list[Entry]:
        blocks: list[Block] = [Prose(line) for line in lines[:MOST_LISTED]]
        more = [Prose(said("more", n=len(lines) - MOST_LISTED), "quiet")] if len(lines) > MOST_LISTED else []
        return [Entry("part", said(key, n=len(lines)), [*blocks, *more], name=key)]

    def who(row: Any, *student: Any) -> str:
        return ", ".join(filter(None, [row and said("row", n=numerals(str(row), lang)), " ".join(student).strip()]))

    totals = [total for script in graded.scripts if (total := script.total) is not None]
    overview = [said("marked", n=len(totals), of=len(graded.scripts))]
    if totals:
        spread = {"mean": mean(totals), "median": median(totals), "least": min(totals), "most": max(totals)}
        figures = {key: in_prose(value, lang, 1) for key, value in spread.items()}
        overview.append(said("spread", out_of=graded.exam.papers[0].marks, **figures))
    places = labels(graded.exam, lang)
    rows = [said("no-column", labels=[places[it] for it in graded.missing_columns])] if graded.missing_columns else []
    rows += [f"{who(it.row, *it.student)}: {_notes(it, lang)}" for it in graded.scripts if it.notes]
    _, *undecided = _undecided(graded, lang)
    _, *mistakes = _mistakes(graded, lang)
    sections = {
        "overview": [Entry("summary", "", [Prose(" ".join(overview))])],
        "rows": listed("rows", rows),
        "undecided": listed("undecided", [f"{who(*row[:3])}, {row[4]}: {row[6]}" for row in undecided]),
        "mistakes": listed(
            "mistakes",
            [said("mistake", question=it[0], n=it[2], name=it[3], why=it[4]) for it in mistakes[:MOST_MISTAKES]],
        ),
    }
    return Document("graded", lang, graded.exam.title, sections)


def as_data(graded: Graded, lang: str) -> dict[str, Any]:
    places = labels(graded.exam, "en")
    students = [
        {
            "row": script.row,
            **script.student._asdict(),
            "code": script.code,
            "total": _number(script.total),
            "undecided": _number(script.undecided),
            "notes": [{"kind": note.key, "message": note.text(lang)} for note in script.notes],
            "answers": {
                places[place]: {
                    "given": part.given,
                    "verdict": part.verdict,
                    "marks": _number(part.marks),
                    "mistakes": list(part.mistakes),
                    "reason": part.reason(lang),
                }
                for place, part in script.parts.items()
            },
        }
        for script in graded.scripts
    ]
    return {
        "title": graded.exam.title,
        "out_of": _number(graded.exam.papers[0].marks),
        "students": students,
        "missing_columns": [places[place] for place in graded.missing_columns],
        "mistakes": [
            {"question": n + 1, "mistake": it, "students": made} for n, it, made in graded.commonest_mistakes()
        ],
    }
