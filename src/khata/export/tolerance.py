"""khata's rule for a right number, as the fixed intervals that another system can apply.

An interval takes in the answer rounded or cut short at the last digit asked for, and the drift of rounded steps. It
stops short of every named mistake, however that mistake's value is rounded.
"""

import math
from decimal import ROUND_DOWN, Context, Decimal
from typing import NamedTuple

from khata.locale import Message, Words
from khata.locale.numbers import DIGITS, decimal
from khata.locale.units import BINARY_BYTES, DECIMAL_BYTES
from khata.marking.fitting import FARTHEST_MISTAKE
from khata.marking.judge import UNITS_MIXED
from khata.marking.slack import slack
from khata.practice import Question

APART = 2.5  # units of the last digit: closer than this, two values may be written with the same or touching digits

_TWO_DIGITS = Context(prec=2, rounding=ROUND_DOWN)


class Interval(NamedTuple):
    centre: Decimal
    tolerance: Decimal
    feedback: Message | None = None


class Rival(NamedTuple):
    """What a mistake or another convention gives, in the unit asked for."""

    entries: list[float]
    feedback: Message
    is_mistake: bool = True


class Target:
    """One numeric part of a question, in the unit that was asked for."""

    def __init__(self, question: Question, result: str) -> None:
        self.ways, self.form = question.ways[result], question.forms[result]
        self.entries = self._in_unit(self.ways.truth.entries)
        self.place = self._last_place()
        self.rivals = [rival for rival in self._rivals() if len(rival.entries) == len(self.entries)]

    @property
    def is_clear(self) -> bool:
        """Whether every mistake shows in some entry, at the precision asked for."""
        places = range(len(self.entries))
        return all(any(self._differs(rival, n) for n in places) for rival in self.rivals if rival.is_mistake)

    def intervals(self, n: int) -> list[Interval]:
        """For one entry: the right answer, and then the wrong ones that can be named. No two overlap."""
        truth, rivals = self.entries[n], [rival for rival in self.rivals if self._differs(rival, n)]
        halfway = min((abs(rival.entries[n] - truth) / 2 for rival in rivals), default=math.inf)
        found = [self._interval(truth, min(self.place + self._drift(n), halfway - self.place / 4))]
        if len(self.entries) > 1 and self.form.is_exact:
            return found  # one small count in a list is too easily hit by chance to name a mistake
        for rival in rivals:
            wrong = self._interval(rival.entries[n], self.place, rival.feedback)
            if all(abs(wrong.centre - it.centre) > wrong.tolerance + it.tolerance for it in found):
                found.append(wrong)
        return found

    def _interval(self, centre: float, tolerance: float, feedback: Message | None = None) -> Interval:
        if not self.place:
            return Interval(decimal(centre), Decimal(0), feedback)
        rounded = round(decimal(centre), 2 - round(math.log10(self.place))).normalize()
        return Interval(rounded, _TWO_DIGITS.create_decimal(decimal(max(tolerance, self.place))), feedback)

    def _differs(self, rival: Rival, n: int) -> bool:
        return abs(rival.entries[n] - self.entries[n]) > APART * self.place

    def _last_place(self) -> float:
        if self.form.is_exact:
            return 0
        if self.form.decimals is not None:
            return 10.0**-self.form.decimals
        return 10.0 ** (math.floor(math.log10(max(map(abs, self.entries)))) + 1 - DIGITS)

    def _drift(self, n: int) -> float:
        if not self.place:
            return 0
        largest, scale = max(self.place, *map(abs, self.entries)), float(self.form.scale)
        digits = math.floor(math.log10(largest / self.place)) + 1
        return min(slack(*self.ways.truth.source(n), self.place * scale, digits) / scale, FARTHEST_MISTAKE * largest)

    def _in_unit(self, entries: list[float]) -> list[float]:
        return [float(entry / self.form.scale) for entry in entries] if self.form.unit else entries

    def _rivals(self) -> list[Rival]:
        calculation = self.ways.solution.calculation
        other_convention = Words("export", ("moodle",))("convention")
        rivals = [
            Rival(self._in_unit(it.entries), calculation.mistake(names[0]) if names else other_convention, bool(names))
            for it in (*self.ways.mistaken, *self.ways.conventional)
            for names in [it.route.mistakes]
            if it.is_numeric
        ]
        for (binary, large), (metric, small) in zip(BINARY_BYTES.items(), DECIMAL_BYTES.items(), strict=True):
            if self.form.unit in (binary, metric):
                factor = large / small if self.form.unit == binary else small / large
                rivals.append(Rival([self.entries[0] * float(factor)], calculation.mistake(UNITS_MIXED)))
        return rivals
