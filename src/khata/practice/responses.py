"""What a learner gave for one question: its marks, its verdict as a whole, and the attempt to log.

Every interface goes through `Response`, so that the terminal and the web app judge and record alike.
"""

from collections.abc import Mapping, Sequence
from functools import cached_property
from typing import Any

from khata.locale import Message
from khata.marking import Mark, Marks
from khata.practice.progress.attempts import Attempt
from khata.practice.questions import Part, Question

SKIPPED = "skipped"

# A question's verdict is the first of these that any of its parts has.
_GRAVEST_FIRST = ("mistake", "wrong", SKIPPED, "unreadable", "imprecise", "convention", "follow-through", "right")


class Response:
    """Answers as typed, by result. A part that is blank or left out counts as skipped.

    If the learner was `interrupted`, the question is judged on the parts that they had answered.
    """

    def __init__(self, question: Question, answers: Mapping[str, str], *, interrupted: bool = False) -> None:
        given = {question.solution.known(result): str(answer).strip() for result, answer in answers.items()}
        self.question, self.interrupted = question, interrupted
        self.answers = {result: given[result] for result in question.asked if given.get(result)}

    @cached_property
    def marks(self) -> Marks:
        return self.question.mark(self.answers) if self.answers else Marks(self.question.solution, {})

    @property
    def verdict(self) -> str:
        verdicts = {mark.verdict for mark in self.marks.marks.values()}
        if not self.answers or (len(self.answers) < len(self.question.asked) and not self.interrupted):
            verdicts.add(SKIPPED)
        return min(verdicts, key=_GRAVEST_FIRST.index)

    @property
    def mistake(self) -> str | None:
        """The first named mistake, in the order of the working."""
        return next(filter(None, (mark.mistake for mark in self.marks.marks.values())), None)

    @property
    def earned(self) -> int:
        """How many parts are right, or follow rightly from an earlier wrong one."""
        return sum(mark.earns_credit for mark in self.marks.marks.values())

    def attempt(self, *, hints: int = 0, source: str = "practice") -> Attempt:
        question = self.question
        judged: dict[str, Any] = {"verdict": self.verdict, "mistake": self.mistake, "answers": self.answers}
        return Attempt.new(
            question.calculation, question.inputs, level=question.level, hints=hints, source=source, **judged
        )

    def to_dict(self, lang: str | None = None) -> dict[str, Any]:
        marks = self.marks.to_dict(lang)
        return {**marks, "verdict": self.verdict, "mistake": self.mistake, "answers": self.answers}


def why_illegible(question: Question, result: str, typed: str) -> tuple[Message, ...]:
    """Why an answer cannot be read at all, or nothing if it can. It tells nothing of whether the answer is right."""
    mark = question.mark({result: typed})[result]
    return without_preface(mark.sentences) if mark.read_as is None else ()


def without_preface(sentences: tuple[Message, ...]) -> tuple[Message, ...]:
    """An answer that is about to be asked for again need not be told that it was not marked."""
    return tuple(sentence for sentence in sentences if sentence.key != "unreadable") or sentences


def lettered(mark: Mark, parts: Sequence[Part]) -> Mark:
    """A mark that calls earlier answers (a) and (b), as the question did."""
    letters = {part.result: part.letter for part in parts}
    sentences = [
        it._replace(arguments={"names": [letters[name] for name in it.arguments["names"]]})
        if it.key in ("follow-through", "built-on")
        else it
        for it in mark.sentences
    ]
    return mark._replace(sentences=tuple(sentences), also=() if mark.earns_credit else mark.also)


def last_part(question: Question) -> Question:
    """The question as multiple choice sets it: only the part that its choices answer."""
    kept: dict[str, Any] = {"level": question.level, "seed": question.seed, "trap": question.trap}
    return Question(question.solution, question.asked[-1:], wording=question.wording, **kept)
