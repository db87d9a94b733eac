"""Seeded choices for samplers. The same seed and level give the same numbers on any machine and any Python."""

from collections.abc import Sequence
from typing import Any

Inputs = dict[str, Any]

LEVELS = ("easy", "medium", "hard")


class Draw:
    def __init__(self, seed: object, level: str = "medium") -> None:
        from random import Random

        self.level = level
        self.easy, self.hard = level == "easy", level == "hard"
        # A string is hashed, so neighbouring seeds are unrelated; and only random() is promised never to change.
        self._uniform = Random(f"{seed}/{level}".encode(errors="replace")).random

    def by_level[T](self, easy: T, medium: T, hard: T) -> T:
        return easy if self.easy else hard if self.hard else medium

    def chance(self, probability: float = 0.5) -> bool:
        return self._uniform() < probability

    def whole(self, least: int, most: int, step: int = 1) -> int:
        return least + step * int(self._uniform() * ((most - least) // step + 1))

    def pick[T](self, *options: T) -> T:
        return options[self.whole(0, len(options) - 1)]

    def shuffled[T](self, items: Sequence[T]) -> list[T]:
        return sorted(items, key=lambda _: self._uniform())

    def number(self, least: float, most: float, step: float = 0.1, *, zero: bool = True) -> float:
        """A multiple of `step`, so that it is pleasant by hand."""
        value = round(step * self.whole(round(least / step), round(most / step)), 12)
        return value if value or zero else self.number(least, most, step, zero=False)

    def vector(self, size: int, least: float, most: float, step: float = 0.1, *, zero: bool = True) -> list[float]:
        return [self.number(least, most, step, zero=zero) for _ in range(size)]

    def distinct(self, size: int, least: float, most: float, step: float = 0.1) -> list[float]:
        """A vector with no two entries alike."""
        found: dict[float, None] = {}
        while len(found) < size:
            found[self.number(least, most, step)] = None
        return list(found)

    def matrix(
        self, rows: int, columns: int, least: float, most: float, step: float = 0.1, *, zero: bool = True
    ) -> list[list[float]]:
        return [self.vector(columns, least, most, step, zero=zero) for _ in range(rows)]

    def distribution(self, size: int, step: float = 0.05) -> list[float]:
        """Probabilities above 0 that sum to 1."""
        cuts = [0, *sorted(self.distinct(size - 1, step, 1 - step, step)), 1]
        return [round(cuts[i + 1] - cuts[i], 12) for i in range(size)]
