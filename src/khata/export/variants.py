"""Draw variants of a question that really differ, from a seed that is secret unless it is given."""

from collections.abc import Callable, Iterable, Iterator
from itertools import count, islice
from secrets import token_hex

from khata.export.tracking import Track
from khata.locale import InputError, Words
from khata.practice import Question, chosen_calculations, question

PATIENCE = 30  # draws in a row that bring nothing new, after which a sampler is taken to have run out
MOST_VARIANTS = 20_000  # in one bank or deck

_say = Words("export")


def seed_or_secret(seed: object) -> str:
    return token_hex(16) if seed is None else str(seed)


def variants(name: str, level: str, seed: str, suits: Callable[[Question], bool] = bool) -> Iterator[Question]:
    """Questions on one calculation, no two with the same inputs, for as long as new ones turn up."""
    seen: set[str] = set()
    in_vain = 0
    for draw in count():
        variant = question(name, f"{seed}/{draw}", level)
        if (inputs := repr(variant.inputs)) not in seen and suits(variant):
            seen.add(inputs)
            in_vain = 0
            yield variant
        elif (in_vain := in_vain + 1) == PATIENCE:
            return


def collection(
    subjects: Iterable[str],
    count: int | None,
    level: str,
    seed: str,
    each: int,
    track: Track,
    suits: Callable[[Question], bool] = bool,
) -> Iterator[Iterator[Question]]:
    """For each of `count` calculations, or of all those in the subjects, `each` variants, or as many as there are."""
    names = list(dict.fromkeys(calculation.name for calculation in chosen_calculations(subjects, count, seed)))
    if not 1 <= each <= MOST_VARIANTS // len(names):
        raise InputError(_say("variants", most=MOST_VARIANTS // len(names), calculations=len(names)))
    return (islice(variants(name, level, seed, suits), each) for name in track(names, _say("setting")))
