"""Catch a result that is miscopied into a later line, where no name ties the two together."""

import re
from collections import Counter, deque

from khata.marking.working.findings import Finding
from khata.marking.working.memory import Memory
from khata.marking.working.report import WRONG, say
from khata.marking.working.slips import miswritten
from khata.marking.working.threads import Thread
from khata.notation import vocabulary as words
from khata.notation.parser import Tree

MOST_WAITING = 6
NEARBY = 2  # lines within which even a three-digit look-alike is no coincidence
BUSIEST = 400  # different numbers in a working, beyond which short look-alikes come by chance


class Copies:
    """A number is taken for a bad copy if it is new, and looks just like a value that is never used again."""

    def __init__(self, text: str) -> None:
        self.uses = Counter(re.findall(r"\d++(?:\.\d++)?", text.replace("{,}", "").replace(",", "")))
        self.shortest = 3 if len(self.uses) <= BUSIEST else 8
        self.waiting: deque[tuple[str, int]] = deque(maxlen=MOST_WAITING)

    def note(self, threads: list[Thread], memory: Memory) -> None:
        for thread in threads:
            if (thread.names or thread.work) and thread.has_result and not thread.tainted:
                digits, *more = (number.text for number in thread.amounts[0].numbers)
                if not more and len(digits) >= self.shortest and self.uses[digits] == 1:
                    self.waiting.append((digits, memory.line))

    def miscopied(self, threads: list[Thread], memory: Memory) -> list[Finding]:
        for thread in threads if self.waiting else ():
            concludes = thread.has_result and not thread.work and not words.CONCLUSIONS.isdisjoint(thread.labels)
            amount = thread.amounts[0] if concludes else thread.work
            for number in amount.numbers if amount and not amount.used else ():
                if found := self._original_of(number, memory, concludes):
                    self.waiting.clear()
                    return [found]
        return []

    def _original_of(self, number: Tree, memory: Memory, concludes: bool) -> Finding | None:
        text = number.text
        if len(text) < self.shortest or float(text) in memory.seen:
            return None
        if len(text) < 5 and text.isdigit() and int(text) % 16 == 0:  # a familiar size: 128, 768, 784
            return None
        for digits, line in self.waiting:
            if len(digits) == len(text) and _is_copy(text, digits, memory.line - line, concludes):
                message, truth = say("looks-miscopied", line=line), say("should-be", value=digits)
                return Finding(WRONG, number.start, number.end, message, "miscopied", truth)
        return None


def _is_copy(written: str, true: str, distance: int, concludes: bool) -> bool:
    like, figures = miswritten(written, true), len(true.replace(".", "").strip("0"))
    if not like or not like.telling or written[:-1] == true[:-1]:
        return False
    if like.kind == "swapped-digits":
        return figures > 3 or distance <= NEARBY
    return figures > 4 or (distance <= 1 and concludes)
