"""Keep an exam in a file from which any later release can reprint and mark it."""

import json
import math
from typing import Any

from khata.export.exam import Exam, Item, Paper, Part, Student
from khata.locale import InputError, Words, language, quoted
from khata.locale.numbers import MOST_DIGITS
from khata.marking.judge import UNIT_SIZES

FORMAT, VERSION = "khata-exam", 1
MOST_BYTES = 100_000_000


_say = Words("export", ("manifest",))


def written(exam: Exam) -> bytes:
    """JSON with one paper on each line."""
    head = {"format": FORMAT, "version": VERSION, **exam._asdict(), "papers": []}
    papers = ",\n".join(json.dumps(_paper_as_data(paper), ensure_ascii=False) for paper in exam.papers)
    return f"{json.dumps(head, ensure_ascii=False).removesuffix(']}')}\n{papers}\n]}}\n".encode(errors="replace")


def _paper_as_data(paper: Paper) -> dict[str, Any]:
    questions = [{**item._asdict(), "parts": [part._asdict() for part in item.parts]} for item in paper.items]
    return {"code": paper.code, "student": paper.student._asdict(), "questions": questions}


def read(data: bytes, name: str = "manifest.json") -> Exam:
    name = quoted(name, 200)
    try:
        stored = json.loads(data) if len(data) <= MOST_BYTES else None
    except ValueError, RecursionError:
        stored = None
    if not isinstance(stored, dict) or stored.get("format") != FORMAT:
        raise InputError(_say("not-one", name=name))
    try:
        version = _a(int, stored["version"])
        exam = _exam(stored) if version <= VERSION else None
    except ValueError, LookupError, TypeError:
        raise InputError(_say("damaged", name=name)) from None
    if exam is None:
        raise InputError(_say("newer", name=name, version=version))
    return exam


def _exam(stored: dict[str, Any]) -> Exam:
    papers = tuple(map(_paper, stored["papers"]))
    shapes = {tuple(len(item.parts) for item in paper.items) for paper in papers}
    if len(shapes) != 1 or not min(*shapes, default=0) or len({paper.code for paper in papers}) < len(papers):
        raise ValueError
    title, lang, level, seed = (_a(str, stored[key]) for key in ("title", "lang", "level", "seed"))
    return Exam(title, _a(int, stored["minutes"]), language(lang), level, seed, papers)


def _paper(stored: dict[str, Any]) -> Paper:
    student = Student(*(_a(str, stored["student"][key]) for key in Student._fields))
    items = (
        Item(_a(str, item["calculation"]), _a(dict, item["inputs"]), tuple(map(_part, item["parts"])))
        for item in stored["questions"]
    )
    return Paper(_a(str, stored["code"]), student, tuple(items))


def _part(stored: dict[str, Any]) -> Part:
    part = Part(_a(str, stored["result"]), stored["unit"], stored["decimals"], stored["marks"])
    is_known_unit = part.unit is None or any(part.unit in sizes for sizes in UNIT_SIZES.values())
    if not is_known_unit or not 0 <= _a(int, part.decimals or 0) <= MOST_DIGITS or not 0 <= part.marks < math.inf:
        raise ValueError
    return part


def _a[T](kind: type[T], value: object) -> T:
    if not isinstance(value, kind):
        raise TypeError
    return value
