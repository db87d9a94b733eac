"""An exam's clock, which stands at the start of the prompt and keeps ticking while the learner thinks."""

import math
from time import monotonic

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

    @property
    def tone(self) -> str:
        return "wrong" if self.is_up else "unsure" if self.allowed - self.used <= HURRY else ""


def minutes_and_seconds(seconds: float) -> str:
    return "{}:{:02}".format(*divmod(round(seconds), 60))
