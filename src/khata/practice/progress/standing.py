"""Where a learner stands with one calculation: how well it is known, when it is due, and at what level."""

from collections.abc import Iterator, Sequence
from datetime import datetime, timedelta
from itertools import islice
from typing import NamedTuple

from fsrs import Card, Rating, Scheduler

from khata.practice.progress.attempts import CREDIT, Outcome, moment
from khata.sheet import LEVELS

RECENT = 5  # attempts that mastery is judged on
FEWEST = 3  # right answers that full mastery takes
EASY_WORTH = 0.7  # an exam asks more than the easy level does
RUN = 2  # like results in a row that change the level, or lay a mistake to rest
SITTING = 6 * 3600 * 1000  # milliseconds; attempts this close together are one sitting
MOST_SITTINGS = 30  # older ones have no say left in the schedule

_AGAIN_SOON = (timedelta(minutes=10),)
_SCHEDULER = Scheduler(
    learning_steps=_AGAIN_SOON, relearning_steps=_AGAIN_SOON, maximum_interval=180, enable_fuzzing=False
)


class Standing(NamedTuple):
    mastery: float  # from 0 to 1
    due: datetime
    level: str  # to practise at next
    slip: Outcome | None  # the last named mistake, until it has been put right


def standing(history: Sequence[Outcome], now: datetime) -> Standing:
    """From a calculation's judged attempts, oldest first. There must be at least one."""
    card = Card(card_id=0, due=now)
    for outcome in reversed([*islice(_reviews(history), 2 * MOST_SITTINGS)]):
        # A device with a wrong clock must not put a calculation off for years.
        card, _ = _SCHEDULER.review_card(card, _rating(outcome), min(moment(outcome.time), now))
    recent, recall = history[-RECENT:], _SCHEDULER.get_card_retrievability(card, now)
    earned = sum(_credit(outcome) * (EASY_WORTH if outcome.level == "easy" else 1) for outcome in recent)
    return Standing(recall * earned / max(len(recent), FEWEST), card.due, _level(history), _slip(recent))


def _credit(outcome: Outcome) -> float:
    return (CREDIT[outcome.verdict] or 0) / (2 if outcome.hints else 1)


def _rating(outcome: Outcome) -> Rating:
    credit = _credit(outcome)
    return Rating.Good if credit == 1 else Rating.Hard if credit else Rating.Again


def _reviews(history: Sequence[Outcome]) -> Iterator[Outcome]:
    """Newest first, each sitting's last attempt (what was learnt) and its first (what was remembered)."""
    last = first = history[-1]
    yield last
    for outcome in reversed(history):
        if last.time - outcome.time > SITTING:
            yield from (outcome,) if first is last else (first, outcome)
            last = outcome
        first = outcome
    if first is not last:
        yield first


def _level(history: Sequence[Outcome]) -> str:
    level = history[-1].level
    credits = [_credit(outcome) for outcome in history[-RUN:] if outcome.level == level]
    change = (credits == [1] * RUN) - (credits == [0] * RUN)
    return LEVELS[min(max(LEVELS.index(level) + change, 0), len(LEVELS) - 1)]


def _slip(recent: Sequence[Outcome]) -> Outcome | None:
    put_right = 0
    for outcome in reversed(recent):
        if outcome.mistake:
            return outcome if put_right < RUN else None
        put_right += _credit(outcome) == 1
    return None
