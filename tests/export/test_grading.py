"""Marking a class, from files as forms and spreadsheets save them."""

import csv
import datetime
import io

import openpyxl
import pytest

from khata.export import tables
from khata.export.exam import Student, set_exam
from khata.export.grading import blank_sheet, grade, report
from khata.graph.printer import plain
from khata.locale import InputError

HEADING = ["ID", "Name", "Paper code", "Q1a", "Q1b", "Q2a", "Q2b"]
A = ["01", "Student A", "YRT-ZGF", "196608", "6144", "(0.6897, 0.2537, 0.0566)", "0.3715"]
B = ["02", "Student B", "XBH-JLY", "98304", "768", "1/3, 1/3, 1/3", "1.585"]


def saved(*rows, separator=",", encoding="utf-8"):
    text = io.StringIO()
    csv.writer(text, delimiter=separator).writerows(rows)
    return text.getvalue().encode(encoding)


def workbook(*rows):
    book, file = openpyxl.Workbook(), io.BytesIO()
    book.active.append(["Notes on another sheet"])
    sheet = book.create_sheet()
    for row in rows:
        sheet.append(row)
    book.save(file)
    return file.getvalue()


def verdicts(script):
    return [part.verdict for part in script.parts.values()]


def notes(graded):
    return [[note.key for note in script.notes] for script in graded.scripts]


def test_a_version_1_manifest_is_marked_with_follow_through(exam):
    graded = grade(exam, saved(HEADING, A, B))
    first, second, absent = graded.scripts
    assert (first.total, verdicts(first)) == (20, ["right"] * 4)
    assert (second.total, verdicts(second)) == (10, ["mistake", "follow-through", "right", "mistake"])
    assert graded.commonest_mistakes() == [(0, "k-and-v-counted-once", 1), (1, "wrong-log-base", 1)]
    assert absent.total is None and notes(graded) == [[], [], ["absent"]]


def test_the_keys_own_answers_earn_full_marks(calculation, lang):
    exam = set_exam([calculation.name], 1, "hard", seed=lang, lang=lang)
    [question] = [item.question() for item in exam.papers[0].items]
    heading, row = blank_sheet(exam)
    row[3:] = [plain(question.answer(name, lang)) for name in question.asked]
    [script] = grade(exam, tables.as_csv([heading, row])).scripts
    assert script.total == 10, [part.reason("en") for part in script.parts.values()]


GOOGLE = ["Timestamp", "Email Address", "Your roll number", "Paper code (on page 1)", "1(a)", "1(a) [Score]"]
MICROSOFT = ["ID", "Start time", "Email", "Name", "Roll", "Paper Code", "Question 1a", "Points - Question 1a"]


@pytest.mark.parametrize(
    "data",
    [
        saved(["Quiz 1"], [], HEADING, [""] * 7, A, separator=";", encoding="utf-8-sig"),
        saved(HEADING, [*A[:5], "0,6897; 0,2537; 0,0566", "0,3715"], separator="\t", encoding="utf-16"),
        saved([*GOOGLE, "1 b. Bytes", "2a)", "2.b"], ["2027/01/02", "x", "1", "yrt zgf\u200e", A[3], "0 / 1", *A[4:]]),
        saved([*MICROSOFT, "Q1b", "Q2a", "Q2b"], ["2", "", "anonymous", "", "01", "YRTZGF", A[3], "", *A[4:]]),
        saved(["রোল", "১ক", "১(খ)", "প্রশ্ন ২ক", "২খ"], ["০১", "১,৯৬,৬০৮", "৬ GiB", "০.৬৮৯৭, ০.২৫৩৭, ০.০৫৬৬", "'০.৩৭১৫"]),
        workbook(["Quiz 1"], [], HEADING, [1, None, "YRT-ZGF", 196608, 6144.0, A[5], "=0.3715"]),
    ],
    ids=["title", "unicode-text", "google", "microsoft", "bangla", "xlsx"],
)
def test_answers_as_they_are_saved(exam, data):
    script = grade(exam, data).scripts[0]
    assert (script.total, script.notes, script.student.name) == (20, [], "Student A")


@pytest.mark.parametrize(
    ("column", "answer", "verdict"),
    [
        *((6, date, "altered") for date in ("3-Jan", "01. Mrz", "Jan-03", "1/3/2027", "2027-01-03", "46390", "#NAME?")),
        (3, "1.97E+05", "altered"),
        (3, "2E+05", "altered"),
        (4, "6.144", "altered"),
        (6, "?.????", "unreadable"),
        (6, "0.4", "imprecise"),
        (6, "-ln(0.6897)", "unevaluated"),
    ],
)
def test_a_doubtful_answer_waits_for_the_teacher(exam, column, answer, verdict):
    graded = grade(exam, saved(HEADING, [*A[:column], answer, *A[column + 1 :]]))
    script = graded.scripts[0]
    assert (verdicts(script)[column - 3], script.total, script.undecided) == (verdict, 15, 5)
    assert "The key has" in list(script.parts.values())[column - 3].reason("en")


def test_a_date_cell_in_a_workbook_waits_too(exam):
    script = grade(exam, workbook(HEADING, [*A[:6], datetime.date(2027, 1, 3)])).scripts[0]
    assert verdicts(script)[-1] == "altered"


def test_several_processes_give_the_same_marks(exam):
    data = saved(HEADING, *[A, B, [*A[:6], "?"]] * 90)
    assert report.as_data(grade(exam, data, workers=2), "bn") == report.as_data(grade(exam, data), "bn")


def test_follow_through_is_not_lost_with_an_unreadable_answer(exam):
    script = grade(exam, saved(HEADING, [*A[:3], "#####", "1234", *A[5:]])).scripts[0]
    assert (verdicts(script)[:2], script.undecided) == (["altered", "may-follow"], 10)


def test_shares_set_the_marks(exam):
    data = saved(HEADING, [*A[:6], "0.4"], B)
    first, second, _ = grade(exam, data, shares={"imprecise": 0.5, "follow-through": 0}).scripts
    assert (first.total, first.undecided, second.total) == (17.5, 0, 5)
    with pytest.raises(InputError, match="`imprecise`"):
        grade(exam, data, shares={"imprecise": float("nan")})


def test_no_row_is_dropped(exam):
    rows = [A, A, ["09", "", "XBH-JLT", *B[3:]], ["03", "", *B[2:]], ["", "", "", "1"], [*B, "surplus"]]
    graded = grade(exam, saved(HEADING, *rows))
    assert notes(graded) == [
        ["repeated"],
        ["repeated"],
        ["unknown-code", "meant"],
        ["anothers-paper", "shared-code"],
        ["no-code"],
        ["overflows", "shared-code"],
    ]
    assert [script.total for script in graded.scripts] == [20, 20, None, 10, None, None]


def test_a_blank_is_zero_but_a_missing_column_is_not(exam):
    graded = grade(exam, saved(HEADING[:-1], [*A[:3], "", *A[4:-1]]))
    assert verdicts(graded.scripts[0]) == ["blank", "right", "right", "no-column"]
    assert (graded.scripts[0].total, graded.scripts[0].undecided) == (10, 5)


def test_a_few_papers_may_be_shared_by_a_class(exam):
    exam = exam._replace(papers=tuple(paper._replace(student=Student()) for paper in exam.papers))
    assert not any(notes(grade(exam, saved(HEADING, *([str(n), "", *A[2:]] for n in range(1, 10))))))


@pytest.mark.parametrize(
    ("data", "said"),
    [
        (b"", "no row of headings"),
        (saved(HEADING), "no rows"),
        (saved([*HEADING, "1a"], A), "two columns"),
        (b"PK\x03\x04 damaged", "could not be read"),
        (b"\xd0\xcf\x11\xe0" + bytes(range(256)), "could not be read"),
    ],
)
def test_a_file_that_is_no_answer_sheet_is_refused(exam, data, said):
    with pytest.raises(InputError, match=said):
        grade(exam, data)


def test_no_cell_becomes_a_formula(exam, lang):
    graded = grade(exam, saved(HEADING, ["+1", "=1+1;=2+2", "@X", *A[3:]], [*B[:3], "=SUM(A1)", "-1\x07", *B[5:]]))
    text = report.sheet(graded, lang, xlsx=False).decode("utf-8-sig")
    for separator in ",;":
        assert not any(
            cell.startswith(tuple("=+-@")) for row in csv.reader(io.StringIO(text), delimiter=separator) for cell in row
        )
    book = openpyxl.load_workbook(io.BytesIO(report.sheet(graded, lang, xlsx=True)))
    assert book.worksheets[0]["C2"].value == "=1+1;=2+2"
    assert not any(cell.data_type == "f" for sheet in book for row in sheet.rows for cell in row)


def test_the_blank_workbook_keeps_answers_as_text(exam):
    sheet = openpyxl.load_workbook(io.BytesIO(tables.as_xlsx({"Answers": blank_sheet(exam)}))).active
    assert [cell.value for cell in sheet[1]] == HEADING
    assert (sheet["A2"].value, sheet["G4"].value, sheet["G4"].number_format) == ("01", None, "@")
