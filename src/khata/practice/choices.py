"""Four choices for a question: the answer, then what real mistakes give, then near misses if those run out."""

from collections.abc import Iterator
from typing import Any, NamedTuple

import numpy as np

from khata.graph.spelling import MOST_ENTRIES, MOST_SIDE
from khata.locale import Unit
from khata.locale.numbers import decimal
from khata.marking.alternatives import Alternatives, Outcome
from khata.practice.answers import Form
from khata.sheet import Draw

CHOICES = 4
SMALL_COUNT, SMALL_SHARE = 300, 0.1
_RATIOS = ((1, 2), (2, 1), (3, 2), (3, 4), (1, 4), (4, 1))
_NEAR = (0.5, 0.6, 0.75, 0.85, 1.2, 1.35, 1.5, 2)


class Choice(NamedTuple):
    value: Any
    right: bool
    mistake: str | None


def choices(ways: Alternatives, form: Form, draw: Draw, trap: str | None = None) -> list[Choice]:
    """No two are alike as printed, and none but the answer is right, under this convention or another."""
    truth = ways.truth
    found = [Choice(truth.value, True, None)]
    taken = [outcome.entries for outcome in (truth, *ways.conventional)]
    for entries, shape, mistake in _distractors(ways, form, draw, trap):
        if all(form.tells_apart(entries, other) for other in taken):
            taken.append(entries)
            found.append(Choice(np.array(entries, dtype=object).reshape(shape).tolist(), False, mistake))
        if len(found) == CHOICES:
            break
    return draw.shuffled(found)


def _distractors(
    ways: Alternatives, form: Form, draw: Draw, trap: str | None
) -> Iterator[tuple[list[Any], tuple[int, ...], str | None]]:
    truth = ways.truth
    # The trap asked for, then each mistake once, then the other ways of making them
    ranked = sorted(ways.mistaken, key=lambda outcome: outcome.route.mistakes != (trap,))
    firsts = {outcome.route.mistakes: outcome for outcome in reversed(ranked)}
    for outcome in sorted(ranked, key=lambda outcome: outcome is not firsts[outcome.route.mistakes]):
        if outcome.route.mistakes == (trap,) or _is_tempting(outcome, ways):
            # Where two mistakes give one value, marking names the first; the choice must carry that name.
            first = next(other for other in ways.mistaken if not form.tells_apart(other.entries, outcome.entries))
            yield outcome.entries, outcome.shape, first.route.mistakes[0]
    for entries in _near_misses(truth.entries, draw):
        is_apart = form.tells_apart(entries, truth.entries, 30) and not form.may_round(truth.entries, entries)
        if is_apart and all(form.tells_apart(entries, outcome.entries) for outcome in ways.mistaken):
            yield entries, truth.shape, None


def _is_tempting(outcome: Outcome, ways: Alternatives) -> bool:
    """Nobody picks a negative count, or an answer of another shape."""
    if not outcome.is_numeric or outcome.shape != ways.truth.shape:
        return False
    return outcome.route.factor != -1 or ways.unit is Unit.NATS or min(ways.truth.entries) < 0


def _near_misses(entries: list[Any], draw: Draw) -> Iterator[list[Any]]:
    """Answers that look like the right one: whole if it is whole, between 0 and 1 if it is, and as short."""
    is_trend = entries in (sorted(entries), sorted(entries, reverse=True))
    if not is_trend:
        yield from (entries[::-1], entries[1:] + entries[:1], [entries[1], entries[0], *entries[2:]])
    if all(entry % 1 == 0 for entry in entries):
        yield from _other_counts(entries, draw)
    elif min(entries) >= 0 and SMALL_SHARE < max(entries) <= 1:
        yield from (_as_short(_other_shares(entries, power), entries) for power in draw.shuffled(_NEAR))
    yield from (_as_short([entry * factor for entry in entries], entries) for factor in draw.shuffled(_NEAR))
    for step in range(1, 100):
        yield [entry + step for entry in entries]


def _other_counts(entries: list[Any], draw: Draw) -> Iterator[list[Any]]:
    """A small count is off by one or two, and a large one by a simple factor."""
    *first, last = entries
    if abs(last) <= SMALL_COUNT:
        steps = (*draw.shuffled((-1, 1, -2, *[2, 4, -4] * (abs(last) > 10))), 2, -3, 3)
        yield from ([*first, last + step] for step in steps if last + step > 0 or last <= 0)
    for above, below in draw.shuffled(_RATIOS):
        if not any(entry * above % below for entry in entries):
            yield [entry * above // below for entry in entries]


def _other_shares(entries: list[Any], power: float) -> list[float]:
    """A power keeps shares in range and in order. Those that summed to 1 still do."""
    bent = [entry**power for entry in entries]
    return [entry / sum(bent) for entry in bent] if np.isclose(sum(entries), 1) else bent


def _as_short(missed: list[float], entries: list[Any]) -> list[Any]:
    """With no more decimals than the answer has, since a lone round choice would give itself away."""
    if all(isinstance(entry, int) for entry in entries):
        return [*map(round, missed)]
    exponents = [int(decimal(entry).normalize().as_tuple().exponent) for entry in entries]
    finest = -decimal(max(map(abs, entries))).adjusted() + 1  # two significant digits at least
    return [round(float(entry), max(-min(exponents), finest)) for entry in missed]


def can_be_written(truth: Outcome) -> bool:
    """Whether an answer is small enough to be printed, and typed, in full."""
    return bool(truth.entries) and max(truth.shape, default=0) <= (MOST_SIDE if len(truth.shape) > 1 else MOST_ENTRIES)
