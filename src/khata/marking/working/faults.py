"""What is wrong with a working's method: a mistake's result, a wrong answer, or a step that disagrees."""

from collections.abc import Iterator
from functools import cached_property
from typing import NamedTuple

import numpy as np

from khata.locale import Unit, Words
from khata.marking.judge import judge
from khata.marking.working.paths import Claimed, Path
from khata.marking.working.progress import Progress, is_about
from khata.notation.measures import DIMENSIONS, PURE
from khata.notation.parser import PRODUCT
from khata.sheet.sheet import Step

MOST_BUILT = 8  # values that one may be traced back through at a time

_EVERYONES = Words("mistakes")


class Fault(NamedTuple):
    claimed: Claimed
    step: Step
    mistakes: tuple[str, ...] = ()
    path: Path | None = None  # the mistaken way that gives it


class Diagnosis:
    def __init__(self, progress: Progress) -> None:
        self.progress, self.solution, self.truth = progress, progress.solution, progress.truth

    @cached_property
    def mistaken(self) -> list[tuple[str, Path]]:
        variants = ((slip.name, self.solution.variant((slip,))) for slip in self.solution.slips)
        return [(mistake, Path(variant)) for mistake, variant in variants if variant]

    @cached_property
    def has_reached(self) -> bool:
        return self.progress.reached(self.progress.values) is not None

    def of_conclusion(self, last: Claimed) -> Fault | None:
        """A working may go on from its answer, to a share or a cost, so the values just before are tried too."""
        fault = self._of(last)
        if (fault and fault.mistakes) or self.truth.passes(last) or self.has_reached:
            return fault
        if fault and (last.concludes or self.progress.names(last) or self._is_like(last, fault.step)):
            return fault
        before = (self._of(claimed) for claimed in reversed(self.progress.worked[-3:-1]) if last.builds_on(claimed))
        return next((found for found in before if found and found.mistakes), None)

    def with_its_mistake(self, fault: Fault) -> Fault:
        """One entry of a result may be enough to name the mistake."""
        return fault if fault.mistakes else self._by_mistake(fault.claimed, [fault.step]) or fault

    def _is_like(self, claimed: Claimed, step: Step) -> bool:
        """A share in per cent is no count, and a time is no size."""
        unit = claimed.amount.unit
        if unit and unit.name == "%":
            return isinstance(step.node.value, float)
        return claimed.amount.dimension in (PURE, DIMENSIONS.get(step.unit or Unit.FRACTION))

    def _of(self, last: Claimed) -> Fault | None:
        progress = self.progress
        named, on_path = progress.names(last), self.truth.steps_at(last)
        if any(step in on_path for step in named):
            return None
        labelled = [name for name in progress.results if any(step.name == name for step in named)]
        for result in labelled or progress.results:
            if fault := self._as_answer(last, result, is_labelled=bool(labelled)):
                return fault
        if on_path and not labelled:
            return None
        work = last.stated.work
        is_telling = labelled or last.is_telling or (work and len(work.numbers) > 1)
        is_astray = not (self.truth.passes(last) or last.counts_values or self.has_reached)
        if is_telling and is_astray and (fault := self._by_mistake(last, named)):
            return fault
        if progress.asked and self._is_meant_as_answer(last, progress.asked, named):
            return Fault(last, self.solution.steps_of(progress.asked)[-1])
        results = [step for step in self.truth.named_by(last) if step.is_result]
        return Fault(last, results[-1]) if results and self.contradicts(last, results) else None

    def _as_answer(self, last: Claimed, result: str, *, is_labelled: bool) -> Fault | None:
        """The mistake that marking would name, were this value given as the result."""
        progress, step = self.progress, self.solution.steps_of(result)[-1]
        ways, is_expected = progress.ways(result), is_labelled or bool(progress.asked)
        if len(last.values) != len(ways.truth.entries) or not (is_expected or last.is_telling):
            return None
        if not is_labelled:
            earlier = progress.giving(
                ways.truth, result, [claimed for claimed in progress.worked if claimed is not last]
            )
            has_moved_on = earlier and not progress.revises(last, earlier) and not last.concludes
            if has_moved_on or (step.unit is Unit.BYTES and last.counts_values):
                return None
        found = judge(last.answer, ways)
        if found.verdict != "mistake" or not found.outcome:
            return None
        if not (is_expected or found.outcome.route.slips) and self.truth.passes(last):
            return None
        return self._likeliest(Fault(last, step, found.mistakes, Path(found.outcome.solution)), found.also)

    def _likeliest(self, fault: Fault, others: tuple[str, ...]) -> Fault:
        """Where several mistakes give one answer, the numbers on the way tell which was made."""
        rivals = [
            fault._replace(mistakes=(mistake,), path=path)
            for mistake, path in (self.mistaken if others else ())
            if mistake in others and any(step.name == fault.step.name for step in path.steps_at(fault.claimed))
        ]
        worked = self.progress.worked
        return max([fault, *rivals], key=lambda each: each.path.explains(worked) if each.path and rivals else 0)

    def _by_mistake(self, claimed: Claimed, named: list[Step]) -> Fault | None:
        """The mistake under which some step, or the step that it is labelled as, has this value."""
        true = {step.name: step for step in named or self.truth.steps}
        for mistake, path in self.mistaken:
            is_credible = named or not _EVERYONES.has(mistake)  # another dtype would explain any partial product
            for step in path.steps_at(claimed) if is_credible else ():
                if step.name in true and (named or claimed.is_among(step.node.value)):
                    return Fault(claimed, true[step.name], (mistake,), path)
        return None

    def _is_meant_as_answer(self, last: Claimed, asked: str, named: list[Step]) -> bool:
        """Whether a wrong value was offered as the one asked for, so that the working has not merely stopped short."""
        ways, is_labelled = self.progress.ways(asked), any(step.name == asked for step in named)
        if len(last.values) != len(ways.truth.entries):
            return is_labelled and len(last.values) == 1 and last.is_telling and not self.truth.passes(last)
        if judge(last.answer, ways).verdict not in ("wrong", "mistake"):
            return False
        if is_labelled or last.concludes:
            return True
        if named or self.truth.passes(last) or self.has_reached:
            return False
        work, ratio = last.stated.work, ways.truth.entries[0] / last.values[0] if last.values[0] else 0.5
        is_part_of_product = work is not None and work.tree.kind == PRODUCT and ratio > 1 and float(ratio).is_integer()
        return not is_part_of_product and self._has_used_the_inputs()

    def _has_used_the_inputs(self) -> bool:
        """Whether at most one of the problem's own numbers has yet to turn up."""
        sheet, is_default = self.solution.sheet, self.solution.calculation.is_default
        works = [claimed.stated.work for claimed in self.progress.worked if claimed.stated.work]
        if any(work.used or work.measures for work in works):
            return True
        used = {size for work in works for size in work.operands}
        given = [
            node.value for node, name in sheet.givens.items() if not node.ndim and not is_default(name, sheet.inputs)
        ]
        return sum(isinstance(value, int | float) and abs(value) not in used for value in given) <= (len(given) > 2)

    def contradicts(self, claimed: Claimed, steps: list[Step]) -> bool:
        """Whether a value is unlike every step that its label names, in any convention and after any rounding."""
        name, is_comparable = steps[-1].name, len(claimed.values) in (1, np.size(steps[-1].node.value))
        if not is_comparable or self.truth.passes(claimed) or self.truth.steps_at(claimed):
            return False
        if name not in self.solution:
            return True
        ways = self.progress.ways(name)
        if self._is_conventional(claimed, name):
            return False
        if len(claimed.values) != len(ways.truth.entries):
            return ways.truth.is_numeric and not is_about(ways.truth.entries, claimed.values[0])
        return judge(claimed.answer, ways).verdict in ("wrong", "mistake")

    def of_labelled_steps(self) -> Iterator[Fault]:
        """Values that disagree with the step they are labelled as. One that leads to a right answer is only a part."""
        worked = self.progress.worked
        for at, claimed in enumerate(worked):
            named, later = self.truth.named_by(claimed), worked[at + 1 :]
            if not named or any(map(claimed.is_step, named)) or any(other.label == claimed.label for other in later):
                continue
            if self._leads_to_the_truth(claimed, later):
                continue
            is_result, contradicts = named[-1].is_result, self.contradicts(claimed, named)
            if (is_result or contradicts) and not self._is_conventional(claimed, named[-1].name):
                if fault := self._by_mistake(claimed, named):
                    yield fault
                elif (
                    is_result
                    and contradicts
                    and claimed.stated.work
                    and len(claimed.label) > 2
                    and claimed.label != "total"
                ):
                    yield Fault(claimed, named[-1])

    def _leads_to_the_truth(self, claimed: Claimed, later: list[Claimed]) -> bool:
        built = [claimed]
        for other in later if self.has_reached else ():
            built += [other] if any(map(other.builds_on, built[-MOST_BUILT:])) else []
        return any(step.is_result for other in built[1:] for step in self.truth.steps_at(other))

    def _is_conventional(self, claimed: Claimed, name: str) -> bool:
        others = self.progress.ways(name).conventional if name in self.solution else []
        return any(claimed.is_step(step) for outcome in others for step in outcome.solution.steps_of(name))
