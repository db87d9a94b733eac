"""An exam as files: the papers in a folder to hand out, and everything that gives answers away in another."""

import math
from collections.abc import Iterator, Sequence
from concurrent.futures import Future, ThreadPoolExecutor, wait

from khata.export import manifest, tables
from khata.export.exam import Exam, Item, Paper
from khata.export.extras import is_installed
from khata.export.grading import blank_sheet
from khata.export.pdf.typesetting import array, block, call, entries, maths, pdf, words
from khata.export.tracking import Track, silently
from khata.locale import Words
from khata.locale.numbers import in_prose, numerals
from khata.practice import Question
from khata.render.document import Grid
from khata.render.typst import string
from khata.render.views import solution

HAND_OUT, TEACHER = "hand-out", "teacher"
PAPERS_IN_A_FILE = 100  # Typst holds a whole file's pages in memory
ROOM_LINES = range(6, 14)  # of room to work, from the shortest calculation to the longest

_say = Words("export", ("paper",))


def exam_files(exam: Exam, *, separate: bool = False, track: Track = silently) -> dict[str, bytes]:
    """Everything that a new exam needs, by its path within the exam's folder."""
    sheet = blank_sheet(exam)
    files = {f"{TEACHER}/manifest.json": manifest.written(exam), f"{TEACHER}/answers.csv": tables.as_csv(sheet)}
    if is_installed("xlsx"):
        files[f"{TEACHER}/answers.xlsx"] = tables.as_xlsx({_say("answers").text(exam.lang): sheet})
    return files | printed_files(exam, separate=separate, track=track)


def printed_files(exam: Exam, *, separate: bool = False, track: Track = silently) -> dict[str, bytes]:
    """The papers and their key. With `separate`, each paper is a file of its own, named by its code."""
    starts = range(0, len(exam.papers), PAPERS_IN_A_FILE)
    jobs: list[tuple[str, Sequence[Paper]]] = []
    for n, start in enumerate(starts, 1):
        papers, suffix = exam.papers[start : start + PAPERS_IN_A_FILE], f"-{n:02}" if len(starts) > 1 else ""
        together = [(f"{HAND_OUT}/papers{suffix}.pdf", papers)]
        jobs += [(f"{HAND_OUT}/paper-{paper.code}.pdf", (paper,)) for paper in papers] if separate else together
        jobs.append((f"{TEACHER}/key{suffix}.pdf", papers))
    files: dict[str, Future[bytes]] = {}
    with ThreadPoolExecutor(1) as typesetter:  # Typst sets one file while Python writes the next, and no more
        busy: list[Future[bytes]] = []
        for path, batch in track(jobs, Words("export")("typesetting")):
            body, title = _papers(exam, batch) if path.startswith(HAND_OUT) else _keys(exam, batch)
            wait(busy)
            files[path] = typesetter.submit(pdf, body, title, exam.lang)
            busy = [files[path]]
    return {path: file.result() for path, file in files.items()}


def _papers(exam: Exam, batch: Sequence[Paper]) -> tuple[list[str], str]:
    return [_paper(exam, paper, len(batch) > 1) for paper in batch], exam.title


def _keys(exam: Exam, batch: Sequence[Paper]) -> tuple[list[str], str]:
    title = _say("key-title", title=exam.title).text(exam.lang)
    return [_key(paper, title, exam.lang) for paper in batch], title


def _said(key: str, lang: str, **arguments: object) -> str:
    return string(_say(key, **arguments).text(lang))


def _paper(exam: Exam, paper: Paper, among_others: bool) -> str:
    lang = exam.lang
    return call(
        "paper",
        *(_question(n, item, lang) for n, item in enumerate(paper.items, 1)),
        title=string(exam.title),
        code=array([_said("code", lang), string(paper.code)]),
        terms=array([_said("time", lang, minutes=exam.minutes), _said("full-marks", lang, marks=paper.marks)]),
        student=array([_said("name", lang), string(paper.student.name), _said("id", lang), string(paper.student.id)]),
        instructions=_said("instructions", lang),
        rough=_said("rough-work", lang) if among_others else "none",
    )


def _question(number: int, item: Item, lang: str) -> str:
    question = item.question()
    statement = question.statement(lang)
    stated = [words(line) for line in statement.setting.splitlines() if line.strip()]
    stated += [call("pad", block(Grid((), statement.givens)), left="1.2em")] if statement.givens else []
    stated += [words(" ".join(statement.assumptions))] if statement.assumptions else []
    parts = [
        array([string(part.letter), words(part.text), string(in_prose(it.marks, lang, 2)), _box(question, part.result)])
        for part, it in zip(statement.parts, item.parts, strict=True)
    ]
    room = min(max(2 * len(question.solution.steps), ROOM_LINES[0]), ROOM_LINES[-1])
    heading = [string(numerals(f"{number}.", lang)), words(statement.title), _said("marks", lang, n=item.marks)]
    return call("question", array(heading), array(stated), array(parts), str(room))


def _box(question: Question, result: str) -> str:
    """The lines that an answer's box needs. A list of counts gets one, since its length may be part of the answer."""
    truth, is_exact = question.ways[result].truth, question.forms[result].is_exact
    return str(truth.shape[0] if len(truth.shape) > 1 else 1 if is_exact else math.ceil(len(truth.entries) / 3))


def _key(paper: Paper, title: str, lang: str) -> str:
    questions = [item.question() for item in paper.items]
    return call(
        "key",
        *(_worked(n, question, lang) for n, question in enumerate(questions, 1)),
        title=string(title),
        code=array([_said("code", lang), string(paper.code)]),
        student=string("  ".join(filter(None, paper.student))),
        answers=array(_answers(paper, questions, lang)),
    )


def _answers(paper: Paper, questions: list[Question], lang: str) -> Iterator[str]:
    """Four cells for each part: its number, what was asked, the answer and its marks."""
    letters = Words("questions")("letters").text(lang)
    for n, (item, question) in enumerate(zip(paper.items, questions, strict=True), 1):
        for letter, part in zip(letters, item.parts, strict=False):
            yield string(numerals(str(n), lang) + (f" ({letter})" if len(item.parts) > 1 else ""))
            yield words(question.solution.describe(part.result).text(lang))
            yield from (maths(question.answer(part.result, lang)), string(in_prose(part.marks, lang, 2)))


def _worked(number: int, question: Question, lang: str) -> str:
    document = solution.page_document(question.solution.page(lang))
    heading = [string(numerals(f"{number}.", lang)), words(document.title), '""']
    return call("worked", array(heading), entries(document, "givens", "working"))
