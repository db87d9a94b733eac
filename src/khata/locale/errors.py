"""The one error that bad input raises."""

import re
from collections.abc import Iterable

from khata.locale.words import Message, Words

_say = Words("common")


class InputError(ValueError):
    """Bad input. It holds its sentences as messages, so that whoever shows it picks the language."""

    def __init__(self, *messages: Message | None) -> None:
        super().__init__(*messages)
        self.messages = tuple(filter(None, messages))

    def text(self, lang: str | None = None) -> str:
        return " ".join(message.text(lang) for message in self.messages)

    @property
    def names(self) -> list[str]:
        """The inputs at fault: the first sentence puts each in backticks."""
        return re.findall(r"`([^`]+)`", self.messages[0].text("en"))

    def __str__(self) -> str:
        return self.text()


def quoted(given: object, most: int = 60) -> str:
    """What a user gave, cut short and without control characters, to stand in a message."""
    try:
        whole = str(given)
    except ValueError, RecursionError:  # Python will not print the longest ints or the deepest lists
        return "…"
    text = "".join(c if c.isprintable() or c in "\u200c\u200d" else " " for c in whole[: most + 1])
    return text if len(text) <= most else text[:most] + "…"


def did_you_mean(typed: str, known: Iterable[str]) -> Message | None:
    from difflib import get_close_matches

    word, known = typed[:100].lower(), list(known)
    close = get_close_matches(word, known, n=1) or [name for name in known if len(word) > 2 and word in name]
    return _say("did-you-mean", name=close[0]) if close else None
