"""How closely a numeric answer fits an outcome: exactly, at its own precision, or only through rounded steps."""

from decimal import Decimal
from enum import IntEnum
from fractions import Fraction

from khata.locale.numbers import Real, decimal, rounded
from khata.marking.agreement import COARSE, SAFE_DIGITS, agrees, is_coarse, is_same, last_place, significant
from khata.marking.alternatives import Outcome
from khata.marking.slack import slack
from khata.notation import Answer, Quantity

MOST_DRIFTING = 200  # entries whose slack is worked out; each costs a backward pass
# Of the largest entry: rounding is not asked to explain more. Right work gets more benefit of the doubt than a mistake.
FARTHEST_DRIFT, FARTHEST_MISTAKE = 0.25, 0.03
_LARGEST = Fraction(10**305)  # beyond any answer, and still a float


class Fit(IntEnum):
    EXACT = 0
    OWN_PRECISION = 1
    ROUNDED_STEPS = 2


class Digits:
    """A numeric answer, as digits that claim a precision."""

    def __init__(self, answer: Answer) -> None:
        self.answer, self.entries = answer, answer.entries
        self.written = [_written(entry) for entry in self.entries]
        self.largest = max(range(len(self.entries)), key=lambda n: abs(float(self.entries[n].value)))
        self.lead = self.written[self.largest]  # the entry by which a short vector is too short
        self.significant = max(map(significant, self.written))  # an exact 2 beside 1.3302 has dropped its zeros
        self.place = min(last_place(digits) for digits in self.written)

    def fits(self, outcome: Outcome, fit: Fit) -> bool:
        if not outcome.is_numeric or not self.is_shaped_like(outcome):
            return False
        return all(self.entry_fits(outcome, n, fit) for n in range(len(self.entries)))

    def is_shaped_like(self, outcome: Outcome) -> bool:
        """A matrix may be given as one long list, and axes of length 1 do not count."""
        mine, theirs = ([size for size in shape if size != 1] for shape in (self.answer.shape, outcome.shape))
        return len(self.entries) == len(outcome.entries) and (len(mine) < 2 or mine == theirs)

    def entry_fits(self, outcome: Outcome, n: int, fit: Fit) -> bool:
        entry, truth = self.entries[n], outcome.entries[n]
        if entry.value == truth:
            return True
        is_count = isinstance(truth, int) and not entry.approximate and not entry.value % 1
        if is_count or (fit is not Fit.ROUNDED_STEPS and entry.written is None):
            return not is_count and is_same(float(entry.value), truth)
        written, value = self._as_claimed(n), _in_units(truth, entry)
        if agrees(written, value):
            return fit is not Fit.EXACT or is_same(float(entry.value), truth) or abs(truth) < 1e-12
        if fit is not Fit.ROUNDED_STEPS or len(self.entries) > MOST_DRIFTING:
            return False
        farthest = FARTHEST_MISTAKE if outcome.route.mistakes else FARTHEST_DRIFT
        if abs(float(entry.value - truth)) > farthest * max(map(abs, outcome.entries)) + self.place:
            return False
        scale = abs(float(entry.scale / outcome.route.factor))
        drift = slack(*outcome.source(n), self.place * scale, self.significant, counts_too=entry.approximate)
        return agrees(written, value, drift / scale)

    def _as_claimed(self, n: int) -> Decimal:
        """A bare 0 beside 0.9933 stands for 0.0000, and 12350 may be 12345.6 to four digits."""
        written = self.written[n]
        if not written and len(self.entries) > 1:
            return Decimal(0).scaleb(min(int(digits.as_tuple().exponent) for digits in (written, self.lead)))
        if last_place(written) == 1 and significant(short := written.normalize()) < significant(written) > SAFE_DIGITS:
            return rounded(written, max(significant(short), SAFE_DIGITS) - written.adjusted() - 1)
        return written

    def is_coarse(self, outcome: Outcome) -> bool:
        """Whether it has too few digits to tell."""
        return is_coarse(self.lead, _in_units(outcome.entries[self.largest], self.entries[self.largest]))

    def has_dropped_zeros(self, outcome: Outcome) -> bool:
        """Whether it would be as good written out to four digits, as 2 is for 1.9999."""
        pairs = zip(self.entries, outcome.entries, strict=True)
        return all(abs(float(entry.value - truth)) <= abs(truth) * 10.0**-SAFE_DIGITS for entry, truth in pairs)

    def has_rough_entry(self, outcome: Outcome) -> bool:
        """Whether an entry is cut far shorter than the rest, as the 0.2 in (0.6590, 0.2, 0.0986) is."""
        return any(
            last_place(written) > self.place
            and is_coarse(written, value := _in_units(truth, entry))
            and abs(float(written) - value) > COARSE * abs(float(self.lead))
            for written, truth, entry in zip(self.written, outcome.entries, self.entries, strict=True)
        )


def _written(entry: Quantity) -> Decimal:
    """A fraction or a formula claims no digits; if it is not exact, it is taken to come from rounded operands."""
    if entry.written is not None:
        return entry.written
    return Decimal(f"{decimal(entry.value / entry.scale):.{SAFE_DIGITS - 1}e}")


def _in_units(value: Real, entry: Quantity) -> Real:
    if entry.scale == 1:
        return value
    return float(max(-_LARGEST, min(Fraction(value) / Fraction(entry.scale), _LARGEST)))
