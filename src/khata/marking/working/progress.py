"""How far a working gets with a calculation: the values that it puts forward, and the result that they reach."""

import re
from typing import NamedTuple

import numpy as np

from khata.locale import Unit
from khata.marking.alternatives import Alternatives, Outcome
from khata.marking.judge import judge
from khata.marking.working.amounts import MOST_ENTRIES, Amount
from khata.marking.working.paths import Claimed, Path
from khata.marking.working.reading import Reader
from khata.marking.working.threads import Stated
from khata.notation import vocabulary as words
from khata.notation.answers import LARGEST_ANSWER
from khata.notation.measures import DIMENSIONS, PURE
from khata.notation.parser import PRODUCT
from khata.sheet import Solution
from khata.sheet.sheet import Step

_CHECK_LINE = re.compile(r"(?i)(?:\W|item)*+(?:(?:sanity|quick|cross|double)\W)?(?:check|verif|যাচাই)")


class Reached(NamedTuple):
    result: str
    claimed: Claimed
    outcome: Outcome


class Progress:
    """`values` are all that the working states before it checks itself; `worked`, those that it puts forward."""

    def __init__(self, reader: Reader, solution: Solution, asked: str | None) -> None:
        self.solution, self.asked, self.truth = solution, asked, Path(solution)
        numeric = {step.name for step in self.truth.steps}
        main_first = dict.fromkeys([*reversed(solution.asked), *reversed(list(solution))])
        self.results = [name for name in ([asked] if asked else main_first) if name in numeric]
        within_reach = (each for each in reader.stated if np.all(abs(each.amount.value) < LARGEST_ANSWER))
        stated = sorted(within_reach, key=lambda each: each.amount.tree.start)
        if (asked or solution.asked[-1]).endswith("size"):
            stated = [_side_of_square(each) for each in stated]
        every = [Claimed(each, reader.line_at(each.amount.tree.start)) for each in stated]
        checks_from = next((n for n, line in enumerate(reader.lines[1:], 2) if _CHECK_LINE.match(line)), None)
        before = [claimed for claimed in every if not checks_from or claimed.line < checks_from or claimed.concludes]
        self.values = [
            claimed for claimed in before or every if self.names(claimed) or not self.truth.is_given(claimed)
        ]
        self.values = [claimed for claimed in self.values if not self._is_namesake(claimed)]
        self.worked = [claimed for claimed in self.values if self._is_put_forward(claimed)]
        self._ways: dict[str, Alternatives] = {}

    def ways(self, result: str) -> Alternatives:
        if result not in self._ways:
            self._ways[result] = Alternatives(self.solution, result)
        return self._ways[result]

    def names(self, claimed: Claimed) -> list[Step]:
        return self.truth.named_by(claimed, loosely=True)

    def _is_namesake(self, claimed: Claimed) -> bool:
        """Whether a bare count only shares a size's name: "K and V" heads their weights as well as their cache."""
        named = self.truth.named_by(claimed)
        if not named or claimed.amount.measures or claimed.concludes or any(map(claimed.is_step, named)):
            return False
        dimension, later = (
            DIMENSIONS.get(named[-1].unit or Unit.FRACTION),
            self.values[self.values.index(claimed) + 1 :],
        )
        is_measured_later = dimension not in (None, PURE) and any(each.amount.dimension == dimension for each in later)
        return is_measured_later and not any(each.builds_on(claimed) for each in later)

    def _is_put_forward(self, claimed: Claimed) -> bool:
        """Whether a value is worked out or announced, and is not merely a number in a sentence."""
        stated = claimed.stated
        is_announced = not words.SAYS.isdisjoint(stated.labels[-2:]) and bool(self.names(claimed))
        return bool(stated.work) or stated.is_named or claimed.concludes or is_announced

    def conclusion(self) -> Claimed:
        """The last value, unless the working gives the one asked for by name and then goes on to something else."""
        last = self.worked[-1]
        named = [
            claimed for claimed in self.worked if self.asked in [step.name for step in self.truth.named_by(claimed)]
        ]
        return last if not named or last.concludes or self.revises(last, named[-1]) else named[-1]

    def revises(self, later: Claimed, earlier: Claimed) -> bool:
        """Whether a value is worked from an earlier one and is not plainly something else."""
        is_other = (later.label or self.truth.steps_at(later)) and not self.names(later)
        return not is_other and later.builds_on(earlier)

    def reached(self, values: list[Claimed]) -> Reached | None:
        """The result that these values give, in the solution's conventions or in others."""
        for result in self.results:
            for outcome in (self.ways(result).truth, *self.ways(result).conventional):
                if claimed := self.giving(outcome, result, values):
                    return Reached(result, claimed, outcome)
        return None

    def giving(self, outcome: Outcome, result: str, values: list[Claimed]) -> Claimed | None:
        steps = outcome.solution.steps_of(result)
        for claimed in reversed(values):
            if not (claimed.is_telling or claimed in self.worked or self.names(claimed) or claimed is self.values[-1]):
                continue
            is_whole = len(claimed.values) == len(outcome.entries)
            if any(map(claimed.is_step, steps)):
                is_last_of_loop = len(steps) > 1 and claimed.is_step(steps[-1])
                if is_whole or is_last_of_loop or not claimed.amount.written or self._has_every_entry(outcome, claimed):
                    return claimed
            elif is_whole and claimed is self.worked[-1] and outcome is self.ways(result).truth:
                return (
                    claimed
                    if judge(claimed.answer, self.ways(result)).verdict == "right"
                    else self.giving(outcome, result, values[: values.index(claimed)])
                )
        return None

    def _has_every_entry(self, outcome: Outcome, last: Claimed) -> bool:
        """A vector may be found entry by entry. With nothing asked, the entry that the learner wanted is enough."""
        if not self.asked:
            return last.is_telling and last in self.worked
        stated = [float(value) for claimed in self.values for value in claimed.values]
        return all(is_about(stated, entry) for entry in outcome.entries[:MOST_ENTRIES])


def is_about(values: list[float], value: float) -> bool:
    """Whether any of the values is this one, after the coarsest rounding that a learner would do."""
    return bool(np.isclose(np.array(values, dtype=float), float(value), rtol=0.02, atol=1e-3).any())


def _side_of_square(stated: Stated) -> Stated:
    """26×26 gives a size of 26."""
    tree = stated.amount.tree
    if tree.kind != PRODUCT or len(tree.parts) > 3 or not tree.parts[0].text == tree.parts[1].text > "":
        return stated
    side = Amount.of(tree.parts[0], stated.amount.memory) or stated.amount
    return stated._replace(
        amount=side, span=side.span, work=None if stated.work is stated.amount else stated.work, is_named=True
    )
