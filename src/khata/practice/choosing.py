"""The one way of choosing a set of questions: by topics, chapters or names, with a count, a level and a seed."""

import re
from collections.abc import Iterable
from itertools import cycle, islice, zip_longest

from khata.locale import InputError, Words, did_you_mean, quoted
from khata.practice.questions import Question
from khata.practice.setting import question
from khata.sheet import Calculation, Draw
from khata.topics import TOPICS, calculations, topics

MOST_QUESTIONS = 200
FIRST_CHAPTER = 2  # the lesson comes before the topics
LAST_CHAPTER = FIRST_CHAPTER + len(TOPICS) - 1

_say = Words("questions")


def chosen_calculations(subjects: Iterable[str] = (), count: int | None = None, seed: object = 0) -> list[Calculation]:
    """Calculations from subjects such as "vision", "kv-cache", "3" or "2-5"; with none, from the whole catalogue.

    With a count, they are spread evenly over the subjects, and repeat only when all have been used.
    """
    words = [word for subject in subjects for word in re.split(r"[,\s]+", _closed_up(str(subject))) if word]
    groups = [group for word in words or topics() for group in _groups(word.lower().replace("_", "-"))]
    everything = list(dict.fromkeys(calculation for group in groups for calculation in group))
    if count is None:
        return everything
    if not isinstance(count, int) or not 1 <= count <= MOST_QUESTIONS:
        raise InputError(_say("count", most=MOST_QUESTIONS))
    draw = Draw(f"choosing/{seed}")
    rounds = zip_longest(*(draw.shuffled(group) for group in draw.shuffled(groups)))
    in_turn = dict.fromkeys(calculation for turn in rounds for calculation in turn if calculation)
    return sorted(islice(cycle(in_turn), count), key=everything.index)


def chosen_questions(
    subjects: Iterable[str] = (), count: int = 8, level: str = "medium", seed: object = 0, copy: int = 0
) -> list[Question]:
    """A set of questions. Each `copy` of one seed has the same calculations in the same order, with its own numbers."""
    chosen = chosen_calculations(subjects, count, seed)
    return [question(calculation.name, f"{seed}/{copy}/{n}", level) for n, calculation in enumerate(chosen)]


def _closed_up(subject: str) -> str:
    return re.sub(r"(?<=\d)\s*(?:[-–]|\.\.|to|থেকে)\s*(?=\d)", "-", subject[:2000])


def _groups(word: str) -> list[list[Calculation]]:
    if word in topics():
        return [calculations(word)]
    if chapters := re.fullmatch(r"(\d{1,3})(?:-(\d{1,3}))?", word):
        first, last = int(chapters[1]), int(chapters[2] or chapters[1])
        if not 1 <= first <= last <= LAST_CHAPTER:
            raise InputError(_say("unknown-chapter", chapter=word, last=LAST_CHAPTER))
        names = ["graph" if n < FIRST_CHAPTER else TOPICS[n - FIRST_CHAPTER] for n in range(first, last + 1)]
        return [group for name in names for group in _groups(name)]
    known = {calculation.name: calculation for calculation in calculations()}
    if word not in known:
        raise InputError(_say("unknown-subject", subject=quoted(word)), did_you_mean(word, [*topics(), *known]))
    return [[known[word]]]
