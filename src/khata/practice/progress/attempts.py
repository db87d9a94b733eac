"""One try at one question, kept whole so that it outlives changes to the samplers."""

import os
from collections.abc import Mapping
from datetime import UTC, datetime, timedelta
from typing import Any, NamedTuple

from khata.locale import Words
from khata.sheet.solution import plain_data

# What each verdict earns. An answer that could not be read says nothing about the learner, either way.
CREDIT: dict[str, float | None] = {
    "right": 1,
    "follow-through": 0.5,
    "convention": 0.5,
    "imprecise": 0.5,
    "mistake": 0,
    "wrong": 0,
    "skipped": 0,
    "unreadable": None,
}
TIMES = range(32_503_680_000_000)  # from 1970 up to 3000
LARGEST_SAFE = 2**53 - 1  # JavaScript rounds a whole number past this

_EPOCH = datetime(1970, 1, 1, tzinfo=UTC)
_MILLISECOND = timedelta(milliseconds=1)

say = Words("progress")


class Outcome(NamedTuple):
    """The part of an attempt that progress is worked out from."""

    time: int
    calculation: str
    level: str
    verdict: str
    mistake: str | None
    hints: int


class Attempt(NamedTuple):
    id: str
    time: int  # milliseconds since 1970, in UTC
    calculation: str
    inputs: dict[str, Any]
    level: str
    answers: dict[str, str]  # by result, as typed
    verdict: str
    mistake: str | None
    hints: int
    source: str

    @classmethod
    def new(
        cls,
        calculation: str,
        inputs: Mapping[str, Any],
        *,
        verdict: str,
        level: str = "medium",
        answers: Mapping[str, str] | None = None,
        mistake: str | None = None,
        hints: int = 0,
        source: str = "practice",
        when: datetime | None = None,
    ) -> "Attempt":
        """An attempt with an id of its own, made now unless `when` says otherwise."""
        time, given = milliseconds(when or datetime.now(UTC)), portable(plain_data(dict(inputs)))
        typed = {result: str(answer) for result, answer in (answers or {}).items()}
        return cls(os.urandom(16).hex(), time, calculation, given, level, typed, verdict, mistake, hints, source)

    @property
    def outcome(self) -> Outcome:
        return Outcome(self.time, self.calculation, self.level, self.verdict, self.mistake, self.hints)

    def to_dict(self) -> dict[str, Any]:
        return {**self._asdict(), "time": written(self.time)}


def portable(value: Any) -> Any:
    """Plain data with each count that JavaScript would round as its digits, which `solve` reads just the same."""
    if isinstance(value, dict):
        return {key: portable(item) for key, item in value.items()}
    if isinstance(value, list):
        return [portable(item) for item in value]
    return str(value) if isinstance(value, int) and abs(value) > LARGEST_SAFE else value


def milliseconds(when: datetime) -> int:
    return (when.astimezone(UTC) - _EPOCH) // _MILLISECOND


def moment(time: int) -> datetime:
    return _EPOCH + time * _MILLISECOND


def written(time: int) -> str:
    """A time as JavaScript's `toISOString` writes it."""
    return moment(time).isoformat(timespec="milliseconds").replace("+00:00", "Z")
