"""The verdict on one answer: which way of working the problem gives it."""

import math
from collections.abc import Iterator
from fractions import Fraction
from typing import Any, NamedTuple

from khata.locale import Message, Unit, Words, quoted
from khata.locale.units import BINARY_BYTES, DECIMAL_BYTES, TIMES
from khata.marking.agreement import SAFE_DIGITS
from khata.marking.alternatives import Alternatives, Outcome
from khata.marking.fitting import Digits, Fit
from khata.notation import Answer
from khata.sheet.sheet import shape_in_words

say = Words("marking")

UNITS_MIXED = "binary-vs-decimal-units"
_DIMENSIONS = {Unit.BYTES: "bytes", Unit.SECONDS: "seconds"}


class Finding(NamedTuple):
    """`outcome` is what the answer fits, if anything does; `why` explains a verdict that no route explains."""

    verdict: str
    outcome: Outcome | None = None
    mistakes: tuple[str, ...] = ()
    also: tuple[str, ...] = ()
    why: Message | None = None
    entry: tuple[int, ...] | None = None


def judge(answer: Answer, ways: Alternatives, decimals: int | None = SAFE_DIGITS) -> Finding:
    """Judge a numeric answer. One that has the `decimals` asked for is never called imprecise.

    The closest fit wins; among equally close ones, the truth, then the order of `Alternatives`.
    """
    if stray := _stray_unit(answer, ways.unit):
        return Finding("wrong", why=say("wrong-unit", unit=stray))
    digits = Digits(answer)
    is_long = digits.significant >= SAFE_DIGITS
    is_enough = is_long or (decimals is not None and digits.place <= 1.001 * 10.0**-decimals)
    to_truth = next((fit for fit in Fit if digits.fits(ways.truth, fit)), None)
    if not to_truth and answer.passed_over and _is_right_but_for_scale(answer, ways.truth):
        return Finding("unreadable", why=say("word-unknown", word=quoted(answer.passed_over)))
    if to_truth and digits.has_rough_entry(ways.truth):
        is_long = is_enough = False
        # The 1 in (1, 0.3333) is no rough 0.7143 if another route gives exactly that.
        found = _explained(digits, ways, Fit.OWN_PRECISION, pairs=False)
        if found and found.outcome and not digits.has_rough_entry(found.outcome):
            return found
    if to_truth is Fit.EXACT or (to_truth is Fit.OWN_PRECISION and is_long):
        return Finding("right", ways.truth)
    for fit in Fit:
        if fit is to_truth:
            return Finding("right", ways.truth) if is_enough else _doubted(digits, ways)
        # It takes more than a coincidence of two mistakes to outweigh the truth, or one mistake that gives four digits.
        if found := _explained(digits, ways, fit, pairs=to_truth is None and not (fit is Fit.EXACT and is_long)):
            return found
    return _unexplained(digits, ways)


def _is_right_but_for_scale(answer: Answer, truth: Outcome) -> bool:
    """Whether a sign or a power of ten would make it right."""
    mine, true = float(answer.entries[0].value), truth.entries[0]
    if not mine or not true:
        return False
    power = round(math.log10(abs(true)) - math.log10(abs(mine)))
    factor = Fraction(10) ** power * (1 if (mine > 0) == (true > 0) else -1)
    return factor != 1 and abs(power) <= 30 and Digits(rescaled(answer, factor)).fits(truth, Fit.OWN_PRECISION)


def _doubted(digits: Digits, ways: Alternatives) -> Finding:
    """A short answer that fits the truth may be too short to tell."""
    if digits.is_coarse(ways.truth) or digits.has_rough_entry(ways.truth):
        return Finding("imprecise", ways.truth, why=say("too-few-digits"))
    if digits.has_dropped_zeros(ways.truth):
        return Finding("right", ways.truth)
    if rival := next((outcome for outcome in ways.mistaken if digits.fits(outcome, Fit.OWN_PRECISION)), None):
        return Finding("imprecise", ways.truth, also=rival.route.mistakes, why=say("same-as-a-mistake"))
    return Finding("right", ways.truth)


def _explained(digits: Digits, ways: Alternatives, fit: Fit, *, pairs: bool) -> Finding | None:
    for compound in (False, True)[: 1 + pairs]:
        fitting = [
            (outcome, (*outcome.route.mistakes, *unit_slip))
            for outcome, reading, unit_slip in _candidates(digits, ways, compound=compound)
            if reading.fits(outcome, fit) and (fit is Fit.EXACT or _is_telling(reading, outcome, compound or fit > 1))
        ]
        if fitting:
            outcome, mistakes = fitting[0]
            others = dict.fromkeys(names[0] for _, names in fitting if len(names) == 1 and names != mistakes)
            return Finding("mistake" if mistakes else outcome.route.verdict, outcome, mistakes, tuple(others))
    return None


def _is_telling(digits: Digits, outcome: Outcome, far_fetched: bool) -> bool:
    """Among many wrong routes one will give a digit or two by chance, so a rough fit names nothing."""
    enough = 3 if far_fetched else 2
    return digits.significant * len(digits.entries) >= enough or not digits.is_coarse(outcome)


def _candidates(digits: Digits, ways: Alternatives, *, compound: bool) -> Iterator[tuple[Outcome, Digits, Any]]:
    singles = (*ways.followed, *ways.conventional, *ways.mistaken)
    yield from ((outcome, digits, ()) for outcome in (ways.compound if compound else singles))
    for reading in _with_units_mixed(digits.answer):
        yield from ((outcome, reading, (UNITS_MIXED,)) for outcome in (singles if compound else (ways.truth,)))


def _with_units_mixed(answer: Answer) -> Iterator[Digits]:
    """The answer as meant by someone who divided by 1000 for 1024, or the reverse, at some or all of the steps."""
    unit = answer.entries[0].unit
    for scale in (BINARY_BYTES, DECIMAL_BYTES):
        steps = list(scale).index(unit) + 1 if unit in scale else 0
        for swapped in range(steps, 0, -1):
            yield Digits(rescaled(answer, Fraction(1000, 1024) ** (swapped if scale is BINARY_BYTES else -swapped)))


def rescaled(answer: Answer, factor: Any, unit: str | None = None) -> Answer:
    entries = [
        entry._replace(
            value=entry.value * factor, scale=entry.scale * factor, unit=unit or entry.unit, approximate=True
        )
        for entry in answer.entries
    ]
    return answer._replace(entries=entries)


def _stray_unit(answer: Answer, unit: Unit | None) -> str | None:
    """A unit of time on a size, or the reverse."""
    other = {name for known, name in _DIMENSIONS.items() if known is not unit} if unit in _DIMENSIONS else set()
    return next((entry.unit or entry.dimension for entry in answer.entries if entry.dimension in other), None)


def _unexplained(digits: Digits, ways: Alternatives) -> Finding:
    truth, answer = ways.truth, digits.answer
    if not digits.is_shaped_like(truth):
        return Finding("wrong", why=say("wrong-shape", given=_shape(answer.shape), wanted=_shape(truth.shape)))
    if all(entry.unit is None for entry in answer.entries):
        for name, size in UNIT_SIZES.get(ways.unit, {}).items():
            reading = Digits(rescaled(answer, size))
            if reading.fits(truth, Fit.OWN_PRECISION) and not reading.is_coarse(truth):
                return Finding("unreadable", why=say("unit-missing", unit=name))
    if len(truth.entries) == 1:
        return Finding("wrong", why=say("wrong"))
    wrong = [n for n in range(len(truth.entries)) if not digits.entry_fits(truth, n, Fit.ROUNDED_STEPS)]
    shape = [size for size in truth.shape if size != 1]
    where = divmod(wrong[0], shape[1]) if len(shape) == 2 else (wrong[0],)
    place = say("cell", row=where[0] + 1, column=where[-1] + 1) if len(where) == 2 else say("entry", n=where[0] + 1)
    key = "all-entries" if len(wrong) == len(truth.entries) else "one-entry" if len(wrong) == 1 else "some-entries"
    return Finding("wrong", why=say(key, place=place, count=len(wrong)), entry=where)


def _shape(shape: tuple[int, ...]) -> Message:
    return shape_in_words(shape) if len(shape) < 3 else say("an-array-of", sizes="×".join(map(str, shape)))


UNIT_SIZES: dict[Unit | None, dict[str, Any]] = {
    Unit.BYTES: {**BINARY_BYTES, **DECIMAL_BYTES},
    Unit.SECONDS: TIMES,
    Unit.FRACTION: {"%": Fraction(1, 100)},
}
