"""What checking a working found, line by line."""

from collections.abc import Sequence
from functools import reduce
from typing import Any, NamedTuple

from khata.locale import Message, Words, language
from khata.sheet.solution import Shown

RIGHT, WRONG, CARRIED, CONVENTION, UNCHECKED, PROSE = "right", "wrong", "carried", "convention", "unchecked", "prose"
CHECKED = (RIGHT, WRONG, CARRIED, CONVENTION)

say = Words("working")


def sentences(*messages: Message | None) -> Message:
    """Those of the messages that there are, one after another."""
    return reduce(lambda first, second: say("two", first=first, second=second), filter(None, messages))


class Line(NamedTuple):
    """One line that is not blank. `line` and `column` count from 1; `column` and `width` mark what is at fault.

    A line is `carried` if it is sound but builds on a wrong one, and `prose` if it claims nothing.
    `slip` is what a wrong line looks like (sign, swapped-digits, …); `mistake` is a calculation's named mistake.
    """

    line: int
    text: str
    verdict: str
    read_as: str = ""
    message: Message | None = None
    column: int | None = None
    width: int = 0
    slip: str | None = None
    mistake: str | None = None

    def to_dict(self, lang: str | None = None) -> dict[str, Any]:
        return {**self._asdict(), "message": self.message.text(lang) if self.message else ""}


class Report(Shown):
    """`verdict` is right, wrong or unchecked. `reached` is the result of the calculation that the working came to."""

    def __init__(self, verdict: str, lines: Sequence[Line], summary: Message, reached: str | None = None) -> None:
        self.verdict, self.lines, self.summary, self.reached = verdict, list(lines), summary, reached

    @property
    def first_wrong(self) -> Line | None:
        return next((line for line in self.lines if line.verdict == WRONG), None)

    @property
    def first_wrong_line(self) -> int | None:
        return self.first_wrong.line if self.first_wrong else None

    @property
    def mistake(self) -> str | None:
        return next((line.mistake for line in self.lines if line.mistake), None)

    @property
    def checked(self) -> int:
        return sum(line.verdict in CHECKED for line in self.lines)

    @property
    def unchecked(self) -> int:
        return sum(line.verdict == UNCHECKED for line in self.lines)

    def to_dict(self, lang: str | None = None) -> dict[str, Any]:
        lang = language(lang)
        return {
            "verdict": self.verdict,
            "first_wrong_line": self.first_wrong_line,
            "mistake": self.mistake,
            "reached": self.reached,
            "checked": self.checked,
            "unchecked": self.unchecked,
            "summary": self.summary.text(lang),
            "lines": [line.to_dict(lang) for line in self.lines],
        }

    def __repr__(self) -> str:
        return f"<Report: {self.verdict}{f' at line {self.first_wrong_line}' if self.first_wrong else ''}>"
