"""Four choices for a question: the answer, then what real mistakes give, then near misses if those run out."""

from collections.abc import Iterator
from typing import Any, NamedTuple

import numpy as np

from khata.graph.spelling import MOST_ENTRIES, MOST_SIDE
from khata.locale import Unit
from khata.marking.alternatives import Alternatives, Outcome
from khata.practice.answers import Form
from khata.sheet import Draw

CHOICES = 4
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
        if all(form.tells_apart(entries, other) for other in taken) and not form.may_round(truth.entries, entries):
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
    for entries in _near_misses(truth, draw):
        is_apart = form.tells_apart(entries, truth.entries, 30)
        if is_apart and all(form.tells_apart(entries, outcome.entries) for outcome in ways.mistaken):
            yield entries, truth.shape, None


def _is_tempting(outcome: Outcome, ways: Alternatives) -> bool:
    """Nobody picks a negative count, or an answer of another shape."""
    if not outcome.is_numeric or outcome.shape != ways.truth.shape:
        return False
    return outcome.route.factor != -1 or ways.unit is Unit.NATS or min(ways.truth.entries) < 0


def _near_misses(truth: Outcome, draw: Draw) -> Iterator[list[Any]]:
    entries = truth.entries
    is_share = all(0 <= entry <= 1 for entry in entries) and any(isinstance(entry, float) for entry in entries)
    if len(entries) > 1:
        yield from (entries[::-1], entries[1:] + entries[:1], [entries[1], entries[0], *entries[2:]])
    for factor in draw.shuffled(_NEAR):
        scaled = [round(entry * factor) if isinstance(entry, int) else entry * factor for entry in entries]
        if not is_share or max(scaled) <= 1:
            yield scaled
    for step in range(1, 100):
        yield [entry + (step / 8 if is_share else step) for entry in entries]


def can_be_written(truth: Outcome) -> bool:
    """Whether an answer is small enough to be printed, and typed, in full."""
    return bool(truth.entries) and max(truth.shape, default=0) <= (MOST_SIDE if len(truth.shape) > 1 else MOST_ENTRIES)
