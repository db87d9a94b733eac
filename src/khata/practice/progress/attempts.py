"""One try at one question, kept whole so that it outlives changes to the samplers."""

import json
import math
import os
from collections.abc import Callable, Iterable, Mapping
from datetime import UTC, datetime, timedelta
from typing import Any, NamedTuple

from khata.locale import InputError, Message, Words, quoted
from khata.sheet import LEVELS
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
MOST_DEPTH = 8  # of an attempt's inputs
MOST_HINTS = 10_000
LONGEST_NAME = 200

_EPOCH = datetime(1970, 1, 1, tzinfo=UTC)
_MILLISECOND = timedelta(milliseconds=1)

say = Words("progress")
_errors, _expected = say.under("file"), say.under("expected")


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
    ) -> Attempt:
        """An attempt with an id of its own, made now unless `when` says otherwise."""
        time, given = milliseconds(when or datetime.now(UTC)), plain_data(dict(inputs))
        typed = {result: str(answer) for result, answer in (answers or {}).items()}
        made = cls(os.urandom(16).hex(), time, calculation, given, level, typed, verdict, mistake, hints, source)
        return cls.from_dict(made.to_dict())

    @classmethod
    def from_dict(cls, entry: Any, name: str = "attempt", number: int = 1) -> Attempt:
        """Strictly, so that whatever is stored can be read again. An error calls it attempt `number` of `name`."""
        if not isinstance(entry, dict):
            raise InputError(_errors("not-an-attempt", name=name, number=number))
        if entry.keys() != _FIELDS.keys():
            field = min(entry.keys() ^ _FIELDS.keys())
            key = "unknown-field" if field in entry else "missing-field"
            raise InputError(_errors(key, name=name, number=number, field=quoted(field)))
        for field, (is_valid, expected) in _FIELDS.items():
            if not is_valid(entry[field]):
                given = quoted(json.dumps(entry[field], ensure_ascii=False, default=str))
                raise InputError(
                    _errors("bad-field", name=name, number=number, field=field, expected=expected, given=given)
                )
        time = milliseconds(datetime.fromisoformat(entry["time"]))
        return cls(**{**entry, "time": time, "hints": int(entry["hints"]), "inputs": _portable(entry["inputs"])})

    @property
    def outcome(self) -> Outcome:
        return Outcome(self.time, self.calculation, self.level, self.verdict, self.mistake, self.hints)

    def to_dict(self) -> dict[str, Any]:
        return {**self._asdict(), "time": written(self.time)}


def _portable(value: Any) -> Any:
    """Plain data with each count that JavaScript would round as its digits, which `solve` reads just the same."""
    if isinstance(value, dict):
        return {key: _portable(item) for key, item in value.items()}
    if isinstance(value, list):
        return [_portable(item) for item in value]
    return str(value) if isinstance(value, int) and abs(value) > LARGEST_SAFE else value


def milliseconds(when: datetime) -> int:
    return (when.astimezone(UTC) - _EPOCH) // _MILLISECOND


def moment(time: int) -> datetime:
    return _EPOCH + time * _MILLISECOND


def written(time: int) -> str:
    """A time as JavaScript's `toISOString` writes it."""
    return moment(time).isoformat(timespec="milliseconds").replace("+00:00", "Z")


def is_count(value: Any) -> bool:
    """JSON has one kind of number, so 2.0 is as whole as 2."""
    return type(value) in (int, float) and value >= 0 and value % 1 == 0


def _is_name(value: Any) -> bool:
    return isinstance(value, str) and 0 < len(value) <= LONGEST_NAME and value.isprintable()


def _is_time(value: Any) -> bool:
    try:
        when = datetime.fromisoformat(value)
        return when.tzinfo is not None and milliseconds(when) in TIMES
    except TypeError, ValueError, OverflowError:
        return False


def _is_plain(value: Any, depth: int = MOST_DEPTH) -> bool:
    if isinstance(value, dict | list):
        items = value.values() if isinstance(value, dict) else value
        return depth > 0 and all(_is_plain(item, depth - 1) for item in items)
    return math.isfinite(value) if isinstance(value, float) else value is None or isinstance(value, int | str)


def _are_typed(value: Any) -> bool:
    return isinstance(value, dict) and all(isinstance(answer, str) for answer in value.values())


def _one_of(known: Iterable[str]) -> tuple[Callable[[Any], bool], Message]:
    names = tuple(known)
    return names.__contains__, _expected("one-of", names=", ".join(names))


_NAME = _expected("name", most=LONGEST_NAME)
_FIELDS: dict[str, tuple[Callable[[Any], bool], Message]] = {
    "id": (_is_name, _NAME),
    "time": (_is_time, _expected("time")),
    "calculation": (_is_name, _NAME),
    "inputs": (lambda value: isinstance(value, dict) and _is_plain(value), _expected("inputs", most=MOST_DEPTH)),
    "level": _one_of(LEVELS),
    "answers": (_are_typed, _expected("answers")),
    "verdict": _one_of(CREDIT),
    "mistake": (lambda value: value is None or _is_name(value), _expected("mistake")),
    "hints": (lambda value: is_count(value) and value <= MOST_HINTS, _expected("hints", most=MOST_HINTS)),
    "source": (_is_name, _NAME),
}
