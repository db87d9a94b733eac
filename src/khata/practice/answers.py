"""How a question wants an answer written, and how it writes one itself."""

import math
from typing import Any

import numpy as np

from khata.graph import as_value
from khata.graph.terms import Term
from khata.locale import Message, Unit, Words
from khata.locale.numbers import DIGITS, decimal
from khata.locale.units import fitting
from khata.locale.words import unit_name
from khata.marking import Wanted
from khata.marking.agreement import agrees
from khata.marking.alternatives import Outcome
from khata.marking.judge import UNIT_SIZES
from khata.sheet import lines

_COUNTED = (Unit.FLOPS, Unit.MACS, Unit.TOKENS)  # what is asked for already names these

ROUNDS_UP = 1.00005  # 0.00099999 is written 0.001000

_say = Words("questions")


class Form:
    """The unit and the precision that suit one result: MiB for a cache, significant digits for a learning rate."""

    def __init__(self, truth: Outcome, unit: Unit | None, wanted: Wanted | None = None) -> None:
        """With `wanted`, they are those of a question that was set earlier."""
        self.base = unit
        handiest = _handiest(truth.entries[0], unit) if truth.is_numeric and not truth.shape else None
        self.unit = wanted.unit if wanted else handiest
        self.scale = UNIT_SIZES[unit][self.unit] if self.unit else 1
        self.is_exact = not truth.is_numeric or (not self.unit and all(type(entry) is int for entry in truth.entries))
        largest = 0 if self.is_exact else max(abs(entry / self.scale) for entry in truth.entries)
        self.decimals = wanted.decimals if wanted else None if 0 < largest < 0.01 else 2 if largest >= 100 else DIGITS
        self._digits = self.decimals or (
            DIGITS - 1 - math.floor(math.log10(largest * ROUNDS_UP)) if largest >= 1e-4 else DIGITS
        )
        # What the last digit asked for is worth, in base units
        self.place = (
            0.0 if self.is_exact else float(self.scale * (10.0**-self.decimals if self.decimals else largest / 1000))
        )

    @property
    def wanted(self) -> Wanted:
        return Wanted(self.unit, self.decimals)

    def instruction(self) -> list[Message]:
        """The unit, then the precision, each as a phrase."""
        name = self.unit or (self.base.value if self.base else "")
        said = _say.under("units")(name) if _say.under("units").has(name) else unit_name(name, 2)
        phrases = [_say("in-unit", unit=said)] if name and name not in _COUNTED else []
        if self.is_exact:
            return phrases
        return [*phrases, _say("decimals", n=self.decimals) if self.decimals else _say("significant", n=DIGITS)]

    def written(self, value: Any, lang: str) -> Term:
        if isinstance(value, list) and len(value) == 1 and type(value[0]) in (int, float):
            value = value[0]
        if isinstance(value, bool):
            return lines.cell(value, DIGITS, lang)
        if self.unit:
            return lines.measured(float(value / self.scale), self.unit, self._digits, lang)
        return lines.amount(as_value(value), self.base, self._digits, lang)

    def may_round(self, exact: list[Any], short: list[Any]) -> bool:
        """Whether one answer could pass for the other written briefly, as 0.3 could for 0.25."""
        pairs = zip(exact, short, strict=False)
        return not self.is_exact and all(agrees(decimal(b / self.scale), a / self.scale) for a, b in pairs)

    def tells_apart(self, first: list[Any], second: list[Any], places: float = 3) -> bool:
        """Whether two answers differ, in some entry, by more than a few units in the last digit asked for."""
        if len(first) != len(second):
            return True
        if not self.place:
            return first != second
        return any(abs(a - b) > places * self.place for a, b in zip(first, second, strict=True))


def _handiest(value: float, unit: Unit | None) -> str | None:
    """Of the units that fit, one in which the value comes out even, if there is one."""
    if unit not in (Unit.BYTES, Unit.SECONDS) or (unit is Unit.BYTES and value < 10_000):
        return None
    options = fitting(value, unit)
    even = (name for amount, name in options if np.isclose(amount, round(amount, 2), rtol=1e-12, atol=0))
    return next(even, options[0][1] if options else None)
