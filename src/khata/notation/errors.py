"""Say what could not be read, and where."""

from typing import Any

from khata.locale import InputError, Message, Words, quoted

MOST_CHARACTERS = 200_000

say = Words("notation")


class NotationError(InputError):
    """Text that cannot be read. `column` counts from 1."""

    def __init__(self, *messages: Message | None, column: int = 1) -> None:
        super().__init__(*messages)
        self.column = column


class Unreadable(Exception):
    """A cause and its place, raised by code that holds only tokens. Whoever holds the text words the error."""

    def __init__(self, cause: str, start: int = 0, hint: Message | None = None, **details: Any) -> None:
        self.cause, self.start, self.hint, self.details = cause, start, hint, details

    def within(self, text: str) -> NotationError:
        first, line = text.rfind("\n", 0, self.start) + 1, text[max(self.start - 40, 0) :]
        shown = quoted(text.strip()) if self.start <= 50 else "…" + quoted(line)
        column = self.start - first + 1
        return NotationError(say(self.cause, text=shown, column=column, **self.details), self.hint, column=column)


def bounded(text: str) -> str:
    """The text, unless it is empty or too long to be anything a person typed."""
    if len(text) > MOST_CHARACTERS:
        raise NotationError(say("too-long", most=MOST_CHARACTERS))
    if not text.strip():
        raise NotationError(say("empty"))
    return text
