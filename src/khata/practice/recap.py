"""What a practice sitting came to: each question's verdict, the mistakes to watch for, and the pages to redo."""

from typing import Any, NamedTuple

from khata.locale import Message
from khata.practice.book.contents import Link
from khata.practice.exams import pages_to_redo
from khata.practice.responses import Response
from khata.sheet.solution import Shown


class Done(NamedTuple):
    title: Message
    verdict: str
    hints: int = 0
    response: Response | None = None  # the self-test's ordering question has none


class Recap(Shown):
    def __init__(self) -> None:
        self.done: list[Done] = []

    @property
    def right(self) -> int:
        return sum(it.verdict == "right" for it in self.done)

    @property
    def _responses(self) -> list[Response]:
        return [it.response for it in self.done if it.response]

    def mistakes(self, lang: str | None = None) -> list[str]:
        """Each one that was made, explained once."""
        made = (
            response.question.solution.calculation.mistake(name).text(lang)
            for response in self._responses
            for mark in response.marks.marks.values()
            for name in mark.mistakes
        )
        return list(dict.fromkeys(made))

    def redo(self, lang: str | None = None) -> list[Link]:
        """Only for calculations whose latest question was missed."""
        return pages_to_redo({it.question.calculation: it for it in self._responses}.values(), lang)

    def to_dict(self, lang: str | None = None) -> dict[str, Any]:
        return {
            "right": self.right,
            "of": len(self.done),
            "questions": [{"title": it.title.text(lang), "verdict": it.verdict, "hints": it.hints} for it in self.done],
            "mistakes": self.mistakes(lang),
            "redo": [page._asdict() for page in self.redo(lang)],
        }
