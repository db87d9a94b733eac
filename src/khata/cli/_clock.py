"""An exam's clock, which stands at the start of the prompt and keeps ticking while the learner thinks."""

import math
import os
import sys
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from shutil import get_terminal_size
from threading import Event, Thread
from time import monotonic

from khata.cli._shared import terminal
from khata.render.columns import cells
from khata.render.text import Pen

TICK = 0.25  # seconds
HURRY = 120  # seconds left, from which the clock changes colour


class Clock:
    def __init__(self, minutes: float) -> None:
        self.allowed, self.started = 60 * minutes, monotonic()

    @property
    def used(self) -> float:
        return monotonic() - self.started

    @property
    def is_up(self) -> bool:
        return self.used > self.allowed

    @property
    def face(self) -> str:
        """The time left, or with a plus sign the time over, always at one width."""
        left = math.ceil(self.allowed - self.used)
        shown = f"+{minutes_and_seconds(-left)}" if self.is_up else minutes_and_seconds(left)
        return f"[{shown:>{max(len(minutes_and_seconds(self.allowed)), 5)}}]"

    @contextmanager
    def ticking(self, prompt: str) -> Iterator[None]:
        """Redraw the face at the start of the line, for as long as the block waits at `prompt`."""
        stop = Event()
        thread = Thread(target=self._tick, args=(prompt, stop), daemon=True)
        thread.start()
        try:
            yield
        finally:
            stop.set()
            thread.join()

    def _tick(self, prompt: str, stop: Event) -> None:
        readline, pen = sys.modules.get("readline"), Pen(terminal()["colour"])
        if not readline or os.environ.get("TERM") == "dumb":
            return
        with suppress(OSError):  # the window has gone
            while not stop.wait(TICK):
                face, line = self.face, prompt + readline.get_line_buffer()
                # On a line that has wrapped, the cursor's row is no longer the clock's.
                if (
                    line.isprintable()
                    and cells(line) < get_terminal_size().columns - 1
                    and prompt[len(face) - 1] == "]"
                ):
                    style = "wrong" if self.is_up else "unsure" if self.allowed - self.used <= HURRY else ""
                    os.write(sys.stdout.fileno(), f"\x1b7\r{pen.styled(face, style)}\x1b8".encode())


def minutes_and_seconds(seconds: float) -> str:
    return "{}:{:02}".format(*divmod(round(seconds), 60))
