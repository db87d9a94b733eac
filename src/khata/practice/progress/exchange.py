"""The JSON file that carries attempts between the terminal and the web app. It is read whole or not at all."""

import json
import math
from collections.abc import Callable, Iterable
from datetime import datetime
from typing import Any, BinaryIO

from khata.locale import InputError, Message, quoted
from khata.practice.progress.attempts import CREDIT, TIMES, Attempt, milliseconds, portable, say
from khata.sheet import LEVELS

FORMAT = "khata-progress"
VERSION = 1
MOST_BYTES = 200_000_000
MOST_DEPTH = 8  # of an attempt's inputs
MOST_HINTS = 10_000
LONGEST_NAME = 200

_errors, _expected = say.under("file"), say.under("expected")


def to_dict(attempts: Iterable[Attempt]) -> dict[str, Any]:
    return {"format": FORMAT, "version": VERSION, "attempts": [attempt.to_dict() for attempt in attempts]}


def to_json(attempts: Iterable[Attempt]) -> str:
    """The file's text, with a line for each attempt."""
    lines = ",\n".join([json.dumps(attempt.to_dict()) for attempt in attempts])
    return json.dumps(to_dict([])).replace("[]", f"[\n{lines}\n]") + "\n"


def from_stream(stream: BinaryIO, name: str) -> list[Attempt]:
    return from_json(stream.read(MOST_BYTES + 1), name)


def from_json(content: str | bytes, name: str = "progress") -> list[Attempt]:
    """The attempts in a file's content. `name` is what an error calls it."""
    if len(content) > MOST_BYTES:
        raise InputError(_errors("too-large", name=name, most=MOST_BYTES // 10**6))
    try:
        document = json.loads(content.removeprefix("\ufeff") if isinstance(content, str) else content)
    except json.JSONDecodeError as error:
        raise InputError(_errors("not-json", name=name, line=error.lineno, column=error.colno)) from None
    except (ValueError, RecursionError):
        raise InputError(_errors("not-progress", name=name)) from None
    return from_dict(document, name)


def from_dict(document: Any, name: str = "progress") -> list[Attempt]:
    if not isinstance(document, dict) or document.get("format") != FORMAT:
        raise InputError(_errors("not-progress", name=name))
    version, entries = document.get("version"), document.get("attempts")
    if type(version) is int and version > VERSION:
        raise InputError(_errors("newer", name=name, version=quoted(version), known=str(VERSION)))
    if type(version) is not int or version < 1 or not isinstance(entries, list) or len(document) != 3:
        raise InputError(_errors("not-progress", name=name))
    attempts: dict[str, Attempt] = {}
    for number, entry in enumerate(entries, 1):
        attempt = _attempt(entry, name, number)
        if attempts.setdefault(attempt.id, attempt) != attempt:
            raise InputError(_errors("id-reused", name=name, number=number))
    return list(attempts.values())


def merged(*histories: Iterable[Attempt]) -> list[Attempt]:
    """Every attempt once, oldest first. Of those that share an id, the first history's is kept."""
    by_id = {attempt.id: attempt for history in reversed(histories) for attempt in history}
    return sorted(by_id.values(), key=lambda attempt: (attempt.time, attempt.id))


def _attempt(entry: Any, name: str, number: int) -> Attempt:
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
    return Attempt(**{**entry, "time": time, "inputs": portable(entry["inputs"])})


def _is_name(value: Any) -> bool:
    return isinstance(value, str) and 0 < len(value) <= LONGEST_NAME and value.isprintable()


def _is_time(value: Any) -> bool:
    try:
        when = datetime.fromisoformat(value)
        return when.tzinfo is not None and milliseconds(when) in TIMES
    except (TypeError, ValueError, OverflowError):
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
    "hints": (lambda value: type(value) is int and 0 <= value <= MOST_HINTS, _expected("hints", most=MOST_HINTS)),
    "source": (_is_name, _NAME),
}
