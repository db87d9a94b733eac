"""Mark every row of an answer sheet against its own paper. A row that cannot be marked is kept, with the reason."""

import signal
from collections import Counter, defaultdict
from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import ProcessPoolExecutor
from contextlib import contextmanager
from functools import partial
from typing import NamedTuple

from khata.export.codes import probably_meant, tidied
from khata.export.exam import Exam, Paper, Student
from khata.export.grading.answers import Place, Response, labels, read_responses, say
from khata.export.grading.verdicts import SHARES, Scored, Shares, scored
from khata.export.roster import folded, same_id
from khata.export.tracking import Track, silently
from khata.locale import InputError, Message

ROWS_FOR_A_WORKER = 125  # fewer are marked sooner than a process starts
MOST_SUGGESTIONS = 100  # each looks through every code; more unknown codes than this mean the wrong manifest

_note = say.under("notes")


class Script(NamedTuple):
    """One student's answers, marked. `parts` is empty if they could not be, and `notes` then says why."""

    row: int | None
    student: Student
    code: str
    parts: dict[Place, Scored]
    notes: list[Message]

    @property
    def total(self) -> float | None:
        return round(sum(part.marks or 0 for part in self.parts.values()), 2) if self.parts else None

    @property
    def undecided(self) -> float:
        """The marks that wait for the teacher."""
        return round(sum(part.out_of for part in self.parts.values() if part.marks is None), 2)


class Graded(NamedTuple):
    exam: Exam
    scripts: list[Script]
    missing_columns: list[Place]

    def commonest_mistakes(self) -> list[tuple[int, str, int]]:
        """Each as the question, the mistake's name, and how many students made it there."""
        made = Counter(
            pair
            for script in self.scripts
            for pair in dict.fromkeys(
                (at.question, name) for at, part in script.parts.items() for name in part.mistakes
            )
        )
        return [(question, name, students) for (question, name), students in made.most_common()]


def grade(
    exam: Exam,
    data: bytes,
    name: str = "answers.csv",
    shares: Shares | None = None,
    *,
    workers: int = 1,
    track: Track = silently,
) -> Graded:
    """Mark a CSV or xlsx file. `shares` changes any of `SHARES`. A large class may use so many processes."""
    shares = {**SHARES, **(shares or {})}
    for verdict, share in shares.items():
        if verdict not in SHARES or not (share is None or 0 <= share <= 1):
            raise InputError(say("share", name=verdict))
    responses, papers = read_responses(exam, data, name), _Papers(exam)
    jobs = [(response, *papers.find(response), shares) for response in responses]
    with _mapping(min(workers, len(jobs) // ROWS_FOR_A_WORKER)) as mapped:
        marked = mapped(_script, *zip(*jobs, strict=True))
        scripts = [next(marked) for _ in track(jobs, say("marking"))]
    for note, repeated in _repeats(scripts, exam):
        for script in repeated:
            script.notes.append(_note(note, rows=[other.row for other in repeated[:6]]))
    missing = [place for place in labels(exam, exam.lang) if place not in responses[0].answers]
    return Graded(exam, [*scripts, *_absent(scripts, exam)], missing)


@contextmanager
def _mapping(workers: int) -> Iterator[Callable[..., Iterator[Script]]]:
    if workers < 2:
        yield map
        return
    pool = ProcessPoolExecutor(workers, initializer=signal.signal, initargs=(signal.SIGINT, signal.SIG_IGN))
    try:
        yield partial(pool.map, chunksize=20)
    finally:  # Ctrl-C is this process's to answer, and it does not wait for the rest of the class
        pool.shutdown(cancel_futures=True)


class _Papers:
    """Finds the paper that a row answers."""

    def __init__(self, exam: Exam) -> None:
        self.by_code = {paper.code: paper for paper in exam.papers}
        self.by_id = {same_id(paper.student.id): paper for paper in exam.papers if paper.student.id}
        names = Counter(folded(paper.student.name) for paper in exam.papers)
        self.by_name = {name: it for it in exam.papers if (name := folded(it.student.name)) and names[name] == 1}
        self.suggestions = MOST_SUGGESTIONS

    def find(self, response: Response) -> tuple[Paper | None, list[Message]]:
        student, code = response.student, response.code
        own = (
            self.by_id.get(same_id(student.id)) if student.id and self.by_id else self.by_name.get(folded(student.name))
        )
        if not code:
            paper = next(iter(self.by_code.values())) if len(self.by_code) == 1 else own
            return paper, [] if paper else [_note("no-code")]
        if paper := self.by_code.get(tidied(code)):
            is_anothers = any(paper.student) and own is not None and own is not paper
            return paper, [_note("anothers-paper", owner=" ".join(paper.student).strip())] if is_anothers else []
        self.suggestions -= 1
        meant = own.code if own else self.suggestions >= 0 and probably_meant(code, self.by_code)
        return None, [_note("unknown-code", code=code), *([_note("meant", code=meant)] if meant else [])]


def _script(response: Response, paper: Paper | None, notes: list[Message], shares: Shares) -> Script:
    known = paper.student if paper else Student()
    student = Student(response.student.id or known.id, response.student.name or known.name)
    parts: dict[Place, Scored] = {}
    if response.overflows:
        notes.append(_note("overflows"))
    elif not any(response.answers.values()):
        notes.append(_note("no-answers"))
    elif paper:
        for n, item in enumerate(paper.items):
            places = [Place(n, m) for m in range(len(item.parts))]
            parts.update(zip(places, scored(item, list(map(response.answers.get, places)), shares), strict=True))
    return Script(response.row, student, paper.code if paper else response.code, parts, notes)


def _repeats(scripts: Sequence[Script], exam: Exam) -> Iterator[tuple[str, list[Script]]]:
    """Rows of one student; and of one paper, unless a few papers were photocopied for the whole class."""
    students, codes = defaultdict[str, list[Script]](list), defaultdict[str, list[Script]](list)
    for script in scripts:
        students[_who(script)].append(script)
        codes[script.code].append(script)
    yield from (("repeated", rows) for who, rows in students.items() if who and len(rows) > 1)
    are_shared = len(students) > 1.5 * len(exam.papers) and not any(exam.papers[0].student)
    for code, rows in codes.items():
        if code and len(rows) > 1 and not are_shared and len({_who(row) or row.row for row in rows}) > 1:
            yield "shared-code", rows


def _who(script: Script) -> str:
    return same_id(script.student.id) or folded(script.student.name)


def _absent(scripts: Sequence[Script], exam: Exam) -> Iterator[Script]:
    """Students on the roster of whom the sheet has no trace."""
    traces = {trace for script in scripts for trace in (script.code, _who(script))}
    for paper in exam.papers:
        script = Script(None, paper.student, paper.code, {}, [_note("absent")])
        if any(paper.student) and paper.code not in traces and _who(script) not in traces:
            yield script
