"""The one set of options for choosing questions, for every command that sets some."""

import re
from collections.abc import Callable
from functools import wraps
from typing import Any, NamedTuple
lazy from random import randrange
lazy from shlex import join

import click

lazy from khata.practice import Question, chosen_questions, level_named
lazy from khata.topics import calculations, topics

COUNT, LEVEL = 8, "medium"


class Chosen(NamedTuple):
    """What was asked for. `count` and `level` are None if they were not given; `seed` is then made up."""

    subjects: tuple[str, ...]
    count_given: int | None
    level_given: str | None
    seed: str
    is_seeded: bool

    @property
    def is_default(self) -> bool:
        return not (self.subjects or self.count_given or self.level_given or self.is_seeded)

    @property
    def arguments(self) -> tuple[tuple[str, ...], int, str, str]:
        """As `chosen_questions` and `fresh_exam` take them."""
        return self.subjects, self.count_given or COUNT, self.level_given or LEVEL, self.seed

    def questions(self, copy: int = 0) -> list[Question]:
        return chosen_questions(*self.arguments, copy)

    def command_line(self) -> str:
        """The words that choose these questions again."""
        subjects, count, level, seed = self.arguments
        return join([*subjects, "--count", str(count), "--level", level, "--seed", seed])


def choosing(function: Callable[..., int | None]) -> Callable[..., int | None]:
    """Give a command `[SUBJECT]...`, `--count`, `--level` and `--seed`, which it receives as one `chosen`."""

    @click.argument("subjects", nargs=-1, metavar="[SUBJECT]...", shell_complete=_subjects)
    @click.option("-n", "--count", type=click.IntRange(min=1))
    @click.option("--level", metavar="easy|medium|hard", shell_complete=lambda *_: ["easy", "medium", "hard"])
    @click.option("--seed", metavar="SEED")
    @wraps(function)
    def chosen(subjects: tuple[str, ...], count: int | None, level: str | None, seed: str | None, **rest: Any) -> Any:
        level = None if level is None else level_named(level)
        named = str(randrange(10**6)) if seed is None else re.sub(r"\d", lambda digit: str(int(digit[0])), seed)
        return function(chosen=Chosen(subjects, count, level, named, seed is not None), **rest)

    return chosen


def _subjects(_: click.Context, __: click.Parameter, start: str) -> list[str]:
    names = [*topics(), *(calculation.name for calculation in calculations())]
    return [name for name in dict.fromkeys(names) if name.startswith(start)]
