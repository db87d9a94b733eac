"""Find who is who in a table: the columns for ID, name and paper code, under the headings that people give them."""

import re
import unicodedata
from collections.abc import Sequence

from khata.export import tables
from khata.export.exam import Student
from khata.locale import InputError, Words, quoted

LONGEST_NAME = 120

_say = Words("export", ("roster",))

_FILLER = re.compile(
    r"\(.*\)|'s|’s|\b(?:students?|candidate|your|the|of|what|is|enter|please|full|class|no|number|num|address|exam)\b"
    r"|শিক্ষার্থীর|পরীক্ষার্থীর|ছাত্রছাত্রীর|ছাত্রের|আপনার|পুরো|পূর্ণ|নম্বর|নাম্বার|নং|লিখুন|ঠিকানা"
)
# For each field, its headings from the best to the last resort, without spaces
_HEADINGS = {
    "id": "id studentid আইডি roll rollno রোল rollid idroll rollorid রোলবাআইডি registration reg রেজিস্ট্রেশন matric "
    "matriculation index idnumber sisid studentnumber studentno email ইমেইল ইমেল username",
    "name": "name1 name2 name studentname fullname নাম names student students শিক্ষার্থী",
    "first": "firstname givenname forename first",
    "last": "lastname surname familyname last",
    "code": "papercode প্রশ্নপত্রেরকোড প্রশ্নপত্রকোড পেপারকোড questionpapercode codeonpaper code কোড paperid paper setcode",
}
_RANKS = {word: (field, rank) for field, words in _HEADINGS.items() for rank, word in enumerate(words.split())}


def folded(text: str) -> str:
    """Text as it is compared: one letter case, ASCII digits, single spaces."""
    text = " ".join(unicodedata.normalize("NFC", text).casefold().split())
    return text if text.isascii() else re.sub(r"\d", lambda digit: str(int(digit[0])), text)


def same_id(typed: str) -> str:
    """An ID as it is compared. Spreadsheets drop leading zeros."""
    return folded(typed).lstrip("0") or typed


class Columns:
    """Where each field is. Of two headings alike, as Microsoft Forms has, the later is the one that was asked for."""

    def __init__(self, heading: Sequence[str]) -> None:
        found = sorted((known, -n) for n, text in enumerate(heading) if (known := _field(text)))
        self.at = {field: -n for (field, _), n in reversed(found)}
        if "id" in self.at and _is_response_number(heading, self.at["id"]):
            self.at = Columns(["", *heading[1:]]).at

    def cell(self, row: Sequence[str], field: str) -> str:
        return " ".join(row[self.at[field]].split()) if field in self.at else ""

    def student(self, row: Sequence[str]) -> Student:
        name = self.cell(row, "name") or f"{self.cell(row, 'first')} {self.cell(row, 'last')}".strip()
        number = re.sub(r"^(\d+)\.0$", r"\1", self.cell(row, "id"))  # as a program that took it for a number saves it
        number = "" if number == "anonymous" else number  # the e-mail address of everyone on an open Microsoft form
        return Student(quoted(number, LONGEST_NAME), quoted(name, LONGEST_NAME))


def _field(heading: str) -> tuple[str, int] | None:
    text = folded(heading[:100]).replace("_", " ")
    readings = (re.sub(r"[^\w\u0980-\u09ff]", "", words) for words in (text, _FILLER.sub("", text)))
    return next(filter(None, map(_RANKS.get, readings)), None)


def _is_response_number(heading: Sequence[str], column: int) -> bool:
    """Microsoft Forms numbers its responses in a first column called ID."""
    return column == 0 and [folded(text) for text in heading[:2]] == ["id", "start time"]


def read_roster(data: bytes, name: str = "roster.csv") -> list[Student]:
    table = tables.read(data, name, lambda row: len(Columns(row).at.keys() - {"code"}))
    name = quoted(name, 200)
    if not table:
        raise InputError(_say("no-heading", name=name))
    columns = Columns(table.heading)
    students: dict[object, tuple[int, Student]] = {}
    for number, row in table.rows:
        if any(row[len(table.heading) :]):
            raise InputError(_say("too-many-cells", name=name, row=number))
        student = columns.student(row)
        if re.fullmatch(r"\d([.,]\d+)?E\+\d+", student.id):
            raise InputError(_say("shortened", name=name, row=number, id=student.id))
        if (key := same_id(student.id) or number) in students:
            raise InputError(_say("repeated", name=name, id=student.id, rows=[students[key][0], number]))
        if any(student):
            students[key] = number, student
    if not students:
        raise InputError(_say("empty", name=name))
    return [student for _, student in students.values()]
