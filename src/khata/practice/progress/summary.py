"""What attempts add up to: mastery by topic, the commonest mistakes, what is due and what to practise next.

Nothing here reads or writes anything, so the same attempts and the same time give the same answer anywhere.
"""

from collections import Counter, defaultdict
from collections.abc import Iterable
from datetime import UTC, datetime
from operator import itemgetter
from typing import Any, NamedTuple

from khata.locale import InputError, Message, Words, language
from khata.practice.progress.attempts import CREDIT, Attempt, Outcome, milliseconds, say, written
from khata.practice.progress.standing import standing
from khata.sheet import LEVELS, Calculation
from khata.sheet.solution import Shown
from khata.topics import calculations, topic_title

MOST_MISTAKES = 5
TRAP_SAMPLES = 12  # tried in search of a question that can spring a mistake

_general = Words("mistakes")


class Topic(NamedTuple):
    name: str
    mastery: float  # the mean over its calculations, an untried one counting as 0
    tried: int
    calculations: list[Calculation]


class Habit(NamedTuple):
    """A mistake, how often it was made, and in which calculation, unless it was made in several."""

    mistake: str
    times: int
    calculation: Calculation | None

    @property
    def message(self) -> Message:
        explained = self.calculation.mistake(self.mistake) if self.calculation else _general(self.mistake)
        return explained if explained.words.has(self.mistake) else say("unexplained", mistake=self.mistake)


class Suggestion(NamedTuple):
    calculation: Calculation
    level: str
    trap: str | None
    reason: str  # due, new or weakest

    @property
    def message(self) -> Message:
        return say.under("reasons")("trap" if self.trap else self.reason)

    def to_dict(self, lang: str | None = None) -> dict[str, Any]:
        chosen = {"level": self.level, "trap": self.trap, "reason": self.reason, "message": self.message.text(lang)}
        return {**_named(self.calculation, lang), **chosen}


class Progress(Shown):
    """Attempts, in any order, as they stand at `now`. Those of calculations that are not installed are only counted."""

    def __init__(self, attempts: Iterable[Attempt | Outcome], now: datetime | None = None) -> None:
        self.now = (now or datetime.now(UTC)).astimezone(UTC)
        self.known = {calculation.name: calculation for calculation in calculations()}
        outcomes = [attempt.outcome if isinstance(attempt, Attempt) else attempt for attempt in attempts]
        outcomes.sort(key=itemgetter(0))
        judged: dict[str, list[Outcome]] = defaultdict(list)
        for outcome in outcomes:
            if CREDIT[outcome.verdict] is not None:
                judged[outcome.calculation].append(outcome)
        self.histories = {name: judged[name] for name in self.known if name in judged}
        self.standings = {name: standing(history, self.now) for name, history in self.histories.items()}
        self.attempts = len(outcomes)
        self.right = [outcome.verdict for outcome in outcomes].count("right")
        self.unknown = sum(len(history) for name, history in judged.items() if name not in self.known)
        self._latest = outcomes[-1].calculation if outcomes else None

    @property
    def topics(self) -> list[Topic]:
        members: dict[str, list[Calculation]] = defaultdict(list)
        for calculation in self.known.values():
            members[calculation.topic].append(calculation)
        topics = []
        for topic, within in members.items():
            tried = [self.standings[made.name].mastery for made in within if made.name in self.standings]
            topics.append(Topic(topic, sum(tried) / len(within), len(tried), within))
        return topics

    @property
    def mistakes(self) -> list[Habit]:
        """The commonest first. One that any calculation can meet, such as a flipped sign, is counted across them."""
        places: dict[tuple[str, str], Counter[str]] = defaultdict(Counter)
        for name, history in self.histories.items():
            for mistake, times in Counter(filter(None, [outcome.mistake for outcome in history])).items():
                places[mistake, "" if _general.has(mistake) else name][name] = times
        habits = [
            Habit(mistake, made.total(), self.known[min(made)] if len(made) == 1 else None)
            for (mistake, _), made in places.items()
        ]
        return sorted(habits, key=lambda habit: (-habit.times, habit.mistake))[:MOST_MISTAKES]

    @property
    def due(self) -> list[Calculation]:
        """What it is time to revise, the least well known first."""
        names = [name for name, stands in self.standings.items() if stands.due <= self.now]
        return [self.known[name] for name in sorted(names, key=lambda name: self.standings[name].mastery)]

    @property
    def next_due(self) -> datetime | None:
        return min((stands.due for stands in self.standings.values() if stands.due > self.now), default=None)

    def suggest(self, among: Iterable[Calculation] | None = None) -> Suggestion:
        """What is due; failing that something new, in the book's order; failing that the weakest."""
        wanted = list(self.known.values() if among is None else among)
        if not wanted:
            raise InputError(say("nothing-to-choose"))
        if due := [calculation for calculation in self.due if calculation in wanted]:
            return self._revision(due[0], "due")
        if new := [calculation for calculation in wanted if calculation.name not in self.standings]:
            return Suggestion(new[0], LEVELS[0], None, "new")
        weakest = min(wanted, key=lambda made: (made.name == self._latest, self.standings[made.name].mastery))
        return self._revision(weakest, "weakest")

    def _revision(self, calculation: Calculation, reason: str) -> Suggestion:
        stands = self.standings[calculation.name]
        if stands.slip and _can_spring(calculation, stands.slip):
            return Suggestion(calculation, stands.slip.level, stands.slip.mistake, reason)
        return Suggestion(calculation, stands.level, None, reason)

    def to_dict(self, lang: str | None = None) -> dict[str, Any]:
        lang = language(lang)
        return {
            "attempts": self.attempts,
            "right": self.right,
            "unknown": self.unknown,
            "topics": [
                {
                    "topic": topic.name,
                    "title": topic_title(topic.name).text(lang),
                    "mastery": round(topic.mastery, 4),
                    "tried": topic.tried,
                    "calculations": [self._entry(calculation, lang) for calculation in topic.calculations],
                }
                for topic in self.topics
            ],
            "mistakes": [
                {"mistake": habit.mistake, "times": habit.times, "message": habit.message.text(lang)}
                | _named(habit.calculation, lang)
                for habit in self.mistakes
            ],
            "due": [self._entry(calculation, lang) for calculation in self.due],
            "next_due": _time(self.next_due),
            "next": self.suggest().to_dict(lang),
        }

    def _entry(self, calculation: Calculation, lang: str) -> dict[str, Any]:
        stands = self.standings.get(calculation.name)
        return {
            **_named(calculation, lang),
            "attempts": len(self.histories.get(calculation.name, ())),
            "mastery": round(stands.mastery, 4) if stands else 0.0,
            "level": stands.level if stands else LEVELS[0],
            "due": _time(stands.due if stands else None),
        }


def _can_spring(calculation: Calculation, slip: Outcome) -> bool:
    """A flipped sign is no trap that a question can set, nor is a mistake that has since been renamed."""
    samples = (calculation.solve(**calculation.sample(seed, slip.level)) for seed in range(TRAP_SAMPLES))
    return any(slip.mistake in solution.sheet.traps for solution in samples)


def _named(calculation: Calculation | None, lang: str | None) -> dict[str, Any]:
    if calculation is None:
        return {"calculation": None, "title": None}
    return {"calculation": calculation.name, "title": calculation.title.text(lang)}


def _time(when: datetime | None) -> str | None:
    return written(milliseconds(when)) if when else None
