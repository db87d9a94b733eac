"""Set an exam and mark it. Nothing is kept between the two: a few plain values name the same exam anywhere.

exam = book_exam()                                   # or fresh_exam(["vision", "5"], 6, "hard", seed=7)
exam.questions, exam.minutes
script = exam.marked([{"output_size": "32"}, {}])    # one dict of typed answers for each question, in order
script.right, script.band, script.redo(), script.responses, script.attempts()
"""

import math
from collections.abc import Collection, Iterable, Mapping, Sequence
from itertools import zip_longest
from typing import Any, NamedTuple

from khata.locale import InputError, Message, Words
from khata.practice.book.contents import CHAPTERS, LESSON, Link, link, problems_on
from khata.practice.book.papers import Item, timed_set
from khata.practice.book.runs import outline
from khata.practice.choosing import chosen_questions
from khata.practice.progress.attempts import Attempt
from khata.practice.questions import Question
from khata.practice.responses import Response
from khata.sheet import Calculation
from khata.sheet.solution import Shown

MINUTES = {"easy": 2.5, "medium": 3, "hard": 4}  # for a question of one part; each further part adds half as much

_say = Words("exam")


class Exam(NamedTuple):
    title: Message
    questions: list[Question]
    minutes: int
    items: Sequence[Item] = ()  # the book's own, where it is the book's set: they hold its shorter solutions

    def marked(self, answers: Sequence[Mapping[str, str]], late: Collection[int] = ()) -> Script:
        """`late` holds the places, from 0, of questions answered after time: they are marked, and score nothing."""
        if len(answers) > len(self.questions):
            raise InputError(_say("too-many-answers", questions=len(self.questions)))
        responses = [Response(question, given or {}) for question, given in zip_longest(self.questions, answers)]
        return Script(self, responses, late)


def book_exam(lang: str | None = None) -> Exam:
    paper = timed_set(lang)
    questions = [item.question() for item in paper.items]
    return Exam(Words("book/common", ("pages",))("timed"), questions, paper.minutes, paper.items)


def fresh_exam(subjects: Iterable[str] = (), count: int = 8, level: str = "medium", seed: object = 0) -> Exam:
    questions = chosen_questions(subjects, count, level, seed)
    minutes = sum(MINUTES[question.level] * (len(question.asked) + 1) / 2 for question in questions)
    return Exam(_say("title"), questions, math.ceil(minutes))


class Script(Shown):
    """A marked exam. A question scores when every part of it is right and was answered in time."""

    def __init__(self, exam: Exam, responses: list[Response], late: Collection[int]) -> None:
        self.exam, self.responses = exam, responses
        self.late = {n for n, response in enumerate(responses) if n in late and response.answers}

    @property
    def right(self) -> int:
        return sum(response.verdict == "right" for response in self._in_time)

    @property
    def earned(self) -> int:
        """Parts, with follow-through, as an examiner would count them."""
        return sum(response.earned for response in self._in_time)

    @property
    def parts(self) -> int:
        return sum(len(question.asked) for question in self.exam.questions)

    @property
    def _in_time(self) -> list[Response]:
        return [response for n, response in enumerate(self.responses) if n not in self.late]

    @property
    def band(self) -> str:
        """ready, nearly or again: the timed set's bands, as the same shares of any number of questions."""
        timed = outline("papers")["timed"]
        bands: dict[str, int] = timed["bands"]
        return next(name for name in bands if self.right * len(timed["items"]) >= bands[name] * len(self.responses))

    @property
    def advice(self) -> Message:
        return _say.under("bands")(self.band)

    def redo(self, lang: str | None = None) -> list[Link]:
        """The book's pages for the questions that were missed. One that was right but late needs none."""
        return pages_to_redo(self.responses, lang)

    def attempts(self) -> list[Attempt]:
        """One for each question that was tried. A question left blank says nothing about the learner."""
        return [response.attempt(source="exam") for response in self.responses if response.answers]

    def to_dict(self, lang: str | None = None) -> dict[str, Any]:
        return {
            "right": self.right,
            "of": len(self.responses),
            "earned": self.earned,
            "parts": self.parts,
            "band": self.band,
            "advice": self.advice.text(lang),
            "questions": [{**it.to_dict(lang), "late": n in self.late} for n, it in enumerate(self.responses)],
            "redo": [page._asdict() for page in self.redo(lang)],
        }


def pages_to_redo(responses: Iterable[Response], lang: str | None = None) -> list[Link]:
    missed = [response.question.solution.calculation for response in responses if response.verdict != "right"]
    return [link(name, lang) for name in dict.fromkeys(map(page_to_redo, missed)) if name]


def page_to_redo(calculation: Calculation) -> str | None:
    """The book's problem on a calculation, or failing that its chapter. One from outside khata may have neither."""
    if calculation.name == "graph":  # problems use it only for their side sums
        return LESSON
    chapters = [number for number, topic in CHAPTERS.items() if topic == calculation.topic]
    return next(iter(problems_on(calculation.name) or chapters), None)
