"""Numeric inputs: counts and real numbers, alone or in a vector or a matrix, within stated bounds."""

import math
import operator
from decimal import Decimal
from fractions import Fraction
from typing import Any

import numpy as np

from khata import notation
from khata.graph import Value
from khata.locale import InputError, Message, Unit
from khata.sheet.admission import MOST_ENTRIES
from khata.sheet.kinds import REQUIRED, Kind, parsed, say

Forms = frozenset[int]  # the numbers of dimensions allowed; join them with |
SCALAR, VECTOR, MATRIX = frozenset({0}), frozenset({1}), frozenset({2})

LARGEST = 10**30

_BOUNDS = {"least": operator.ge, "above": operator.gt, "most": operator.le, "below": operator.lt}


class Numbers(Kind):
    def __init__(
        self,
        symbol: str,
        forms: Forms,
        default: Any,
        *,
        whole: bool,
        unit: Unit | None,
        entries: int,
        bounds: dict[str, float | None],
    ) -> None:
        super().__init__(symbol, default)
        self.forms, self.whole, self.unit, self.entries = forms, whole, unit, entries
        self.bounds = {side: bound for side, bound in bounds.items() if bound is not None}

    def read(self, name: str, given: Any) -> Value:
        value = given
        if isinstance(value, str) and self.forms == SCALAR:
            value = parsed(name, notation.read_number, value, self.unit)
        elif isinstance(value, str):
            value = parsed(name, notation.read_array, value, self.unit, shape=self.whole)
        shape: tuple[int, ...]
        if isinstance(value, list | tuple):
            rows = self._rows(name, value)
            entries = [self._entry(name, entry) for row in rows for entry in row]
            shape = (len(rows), len(rows[0])) if rows[0] is not value else (len(entries),)
        else:
            entries, shape = [self._entry(name, value)], ()
        if len(shape) not in self.forms:
            shape = self._refitted(name, given, shape)
        return np.array(entries, dtype=object if self.whole else float).reshape(shape) if shape else entries[0]

    def _rows(self, name: str, value: Any) -> Any:
        rows = value if value and isinstance(value[0], list | tuple) else [value]
        lengths = {len(row) if isinstance(row, list | tuple) else -1 for row in rows}
        if len(lengths) > 1:
            raise InputError(say("ragged", name=name))
        if min(lengths) < 1:
            raise InputError(say("empty", name=name))
        if len(rows) * len(rows[0]) > self.entries:
            raise InputError(say("too-many", name=name, most=self.entries))
        return rows

    def _entry(self, name: str, given: Any) -> int | float:
        entry = given
        if type(entry) is not float and type(entry) is not int:
            entry = parsed(name, notation.read_number, entry, self.unit) if isinstance(entry, str) else entry
            entry = float(entry) if isinstance(entry, Decimal) and not entry.is_snan() else entry
            is_stray_flag = isinstance(entry, bool) and self.bounds.get("most") != 1
            if is_stray_flag or not isinstance(entry, int | float | Fraction):
                raise self.refusal(name, given)
        if not abs(entry) <= float(LARGEST):  # 1e30 is a hair above 10³⁰
            if isinstance(entry, float) and not math.isfinite(entry):
                raise self.refusal(name, given)
            raise InputError(say("too-large", name=name, most=min(self.bounds.get("most", LARGEST), LARGEST)))
        for side, bound in self.bounds.items():
            if not _BOUNDS[side](entry, bound):
                raise self.refusal(name, given)
        if not self.whole:
            return float(entry)
        if entry % 1:
            raise self.refusal(name, given)
        return int(Decimal(repr(entry))) if isinstance(entry, float) else int(entry)  # 1e23 means 10²³, not its float

    def _refitted(self, name: str, given: Any, shape: tuple[int, ...]) -> tuple[int, ...]:
        """A lone number may stand for a list of one, a list for one row, and a single row or column for a list."""
        size = math.prod(shape)
        if len(shape) < min(self.forms):
            return (1,) * (min(self.forms) - len(shape)) + shape
        if 1 in self.forms and 1 in shape:
            return (size,)
        if 0 in self.forms and size == 1:
            return ()
        if 2 in self.forms and len(shape) == 1:
            return (1, size)
        raise self.refusal(name, given)

    def typed(self, value: Any) -> str:
        if np.ndim(value) == 2:
            rows = "; ".join(" ".join(map(self.typed, row)) for row in value)
            return rows if len(value) > 1 else f"[[{rows.replace(' ', ', ')}]]"
        if np.ndim(value):
            entries = ", ".join(map(self.typed, value))
            return entries if len(value) > 1 or 0 not in self.forms else f"[{entries}]"
        return str(value) if isinstance(value, int) else repr(float(value)).removesuffix(".0")

    def expects(self) -> Message:
        sort = "whole" if self.whole else "real"
        forms = [say(f"{sort}-{dimensions}") for dimensions in sorted(self.forms)]
        described = forms[0]
        for form in forms[1:]:
            described = say("or", first=described, second=form)
        bounds = [say(side, bound=bound) for side, bound in self.bounds.items()]
        return say("bounded", forms=described, bounds=bounds) if bounds else described


def count(
    symbol: str,
    forms: Forms = SCALAR,
    *,
    default: Any = REQUIRED,
    least: int | None = 1,
    most: int | None = None,
    unit: Unit | None = None,
    entries: int = MOST_ENTRIES,
) -> Any:
    """Whole numbers, exact at any size. Give `most` or `entries` to any that drives a loop or sizes an array."""
    bounds: dict[str, float | None] = {"least": least, "most": most}
    return Numbers(symbol, forms, default, whole=True, unit=unit, entries=entries, bounds=bounds)


def number(
    symbol: str,
    forms: Forms = SCALAR,
    *,
    default: Any = REQUIRED,
    least: float | None = None,
    above: float | None = None,
    most: float | None = None,
    below: float | None = None,
    unit: Unit | None = None,
    entries: int = MOST_ENTRIES,
) -> Any:
    """Real numbers. `unit` lets people type `25ms` or `24GiB`."""
    bounds = {"least": least, "above": above, "most": most, "below": below}
    return Numbers(symbol, forms, default, whole=False, unit=unit, entries=entries, bounds=bounds)
