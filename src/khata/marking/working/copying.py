"""Catch a result that is miscopied into a later line, where no name ties the two together."""

import re
from collections import Counter, deque

from khata.marking.working.findings import Finding
from khata.marking.working.memory import Memory
from khata.marking.working.report import WRONG, say
from khata.marking.working.slips import miswritten
from khata.marking.working.threads import Thread
from khata.notation.prose import vocabulary as words

MOST_WAITING = 12
NEARBY = 2  # lines within which even a three-digit look-alike is no coincidence


class Copies:
    """A number is taken for a bad copy if it is new, and looks just like a value that is never used again."""

    def __init__(self, text: str) -> None:
        self.uses = Counter(re.findall(r"\d[\d.]*\d", text.replace("{,}", "").replace(",", "")))
        self.waiting: deque[tuple[str, int]] = deque(maxlen=MOST_WAITING)

    def note(self, threads: list[Thread], memory: Memory) -> None:
        for thread in threads:
            if (
                (thread.names or thread.work)
                and thread.amounts
                and len(written := thread.amounts[0].written or ()) == 1
            ):
                digits = written[0].tree.text
                if self.uses[digits] == 1 and not thread.tainted:
                    self.waiting.append((digits, memory.line))

    def miscopied(self, threads: list[Thread], memory: Memory) -> list[Finding]:
        for thread in threads if self.waiting else ():
            concludes = not words.CONCLUSIONS.isdisjoint(thread.labels)
            amount = thread.work or (thread.amounts[0] if concludes and thread.amounts else None)
            for number in amount.numbers if amount and not amount.used else ():
                if len(number.text) < 3 or float(number.text) in memory.seen or _is_familiar(number.text):
                    continue
                for digits, line in self.waiting:
                    if len(digits) == len(number.text) and _is_copy(
                        number.text, digits, memory.line - line, not thread.work
                    ):
                        self.waiting.clear()
                        message = say("looks-miscopied", line=line)
                        return [
                            Finding(
                                WRONG, number.start, number.end, message, "miscopied", say("should-be", value=digits)
                            )
                        ]
        return []


def _is_familiar(digits: str) -> bool:
    """Sizes such as 128, 768 and 784 are everywhere."""
    return digits.isdigit() and int(digits[-6:]) % 16 == 0 and len(digits) < 5


def _is_copy(written: str, true: str, distance: int, concludes: bool) -> bool:
    resemblance, figures = miswritten(written, true), len(true.replace(".", "").strip("0"))
    if not resemblance or not resemblance.telling or written[:-1] == true[:-1]:
        return False
    if resemblance.kind == "swapped-digits":
        return figures > 3 or distance <= NEARBY
    return figures > 4 or (distance <= 1 and concludes)
