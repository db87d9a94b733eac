"""A progress bar for long work, shown only on a terminal and only once the work has proved long."""

import sys
from collections.abc import Iterator, Sequence
from time import monotonic

lazy from rich import progress
lazy from rich.console import Console

from khata.locale import Message

PATIENCE = 0.5  # seconds


def track[T](items: Sequence[T], doing: Message, /) -> Iterator[T]:
    start, done = monotonic(), 0
    while done < len(items) and (not sys.stderr.isatty() or monotonic() - start < PATIENCE):
        yield items[done]
        done += 1
    if done < len(items):
        yield from progress.track(
            items[done:], doing.text(), len(items), completed=done, console=Console(stderr=True), transient=True
        )
