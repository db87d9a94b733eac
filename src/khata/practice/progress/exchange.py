"""The JSON file that carries attempts between the terminal and the web app. It is read whole or not at all."""

import json
from collections.abc import Iterable
from typing import Any, BinaryIO

from khata.locale import InputError, quoted
from khata.practice.progress.attempts import Attempt, is_count, say

FORMAT = "khata-progress"
VERSION = 1
MOST_BYTES = 200_000_000

_errors = say.under("file")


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
    except ValueError, RecursionError:
        raise InputError(_errors("not-progress", name=name)) from None
    return from_dict(document, name)


def from_dict(document: Any, name: str = "progress") -> list[Attempt]:
    if not isinstance(document, dict) or document.get("format") != FORMAT:
        raise InputError(_errors("not-progress", name=name))
    version, entries = document.get("version", 0), document.get("attempts")
    if not is_count(version) or not version:
        raise InputError(_errors("bad-version", name=name, known=str(VERSION)))
    if version > VERSION:
        raise InputError(_errors("newer", name=name, version=quoted(version), known=str(VERSION)))
    if not isinstance(entries, list) or len(document) != 3:
        raise InputError(_errors("bad-layout", name=name))
    attempts: dict[str, Attempt] = {}
    for number, entry in enumerate(entries, 1):
        attempt = Attempt.from_dict(entry, name, number)
        if attempts.setdefault(attempt.id, attempt) != attempt:
            raise InputError(_errors("id-reused", name=name, number=number))
    return list(attempts.values())


def merged(*histories: Iterable[Attempt]) -> list[Attempt]:
    """Every attempt once, oldest first. Of those that share an id, the first history's is kept."""
    by_id = {attempt.id: attempt for history in reversed(histories) for attempt in history}
    return sorted(by_id.values(), key=lambda attempt: (attempt.time, attempt.id))
