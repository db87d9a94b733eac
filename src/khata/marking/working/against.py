"""Hold a working against a calculation, to catch sound arithmetic on a wrong formula while accepting any valid route.

The conclusion is judged first, as an answer, because a harmless partial product can equal a mistake's value.
"""

import re
from collections.abc import Iterator
from functools import cached_property
from typing import NamedTuple

import numpy as np

from khata.graph import Value
from khata.graph.printer import plain
from khata.graph.spelling import literal
from khata.locale import Message, Unit
from khata.marking.alternatives import Alternatives, Outcome, Route
from khata.marking.judge import judge
from khata.marking.working.amounts import Amount
from khata.marking.working.threads import Stated
from khata.marking.working.findings import Finding
from khata.marking.working.paths import Claimed, Path
from khata.marking.working.reading import Reader
from khata.marking.working.report import CONVENTION, RIGHT, WRONG, say
from khata.notation.measures import DIMENSIONS, PURE
from khata.notation.parser import PRODUCT
from khata.notation.prose import vocabulary as words
from khata.sheet import Solution
from khata.sheet.sheet import Step

MOST_VALUES = 400  # of a working's last values that are compared
MOST_PINS = 60  # reruns spent on finding where an unnamed wrong rule began

_CHECK_LINE = re.compile(r"(?i)^(?:\W|item)*(?:(?:sanity|quick|cross|double)\W)?(?:check|verif|যাচাই)")


class Verdict(NamedTuple):
    """What the calculation adds to the check of the arithmetic."""

    findings: list[Finding]
    reached: str | None = None


class _Fault(NamedTuple):
    claimed: Claimed
    step: Step
    mistakes: tuple[str, ...] = ()
    path: Path | None = None  # the mistaken way that gives it


def _side_of_square(stated: Stated) -> Stated:
    """26×26 gives a size of 26."""
    tree = stated.amount.tree
    if (
        tree.kind != PRODUCT
        or len(tree.parts) > 3
        or not tree.parts[0].text.isdigit()
        or tree.parts[0].text != tree.parts[1].text
    ):
        return stated
    side = Amount(tree.parts[0], stated.amount.memory)
    return stated._replace(
        amount=side, span=side.span, work=None if stated.work is stated.amount else stated.work, is_named=True
    )


class Comparison:
    def __init__(self, reader: Reader, solution: Solution, asked: str | None) -> None:
        self.solution, self.asked, self.truth = solution, asked, Path(solution)
        stated = sorted(reader.stated, key=lambda each: each.amount.tree.start)[-MOST_VALUES:]
        sizes_asked = (asked or solution.asked[-1]).endswith("size")
        every = [
            Claimed(_side_of_square(each) if sizes_asked else each, reader.line_at(each.amount.tree.start))
            for each in stated
        ]
        checking = next((n for n, line in enumerate(reader.lines, 1) if n > 1 and _CHECK_LINE.match(line[:60])), None)
        before = [claimed for claimed in every if not checking or claimed.line < checking or claimed.concludes]
        self.values = [
            claimed for claimed in before or every if not self.truth.is_given(claimed) or self._names(claimed)
        ]
        self.worked = [claimed for claimed in self.values if self._is_put_forward(claimed)]
        numeric = {step.name for step in self.truth.steps}
        order = dict.fromkeys([*reversed(solution.asked), *reversed(list(solution))])
        self.results = [name for name in ([asked] if asked else order) if name in numeric]
        self._ways: dict[str, Alternatives] = {}

    def verdict(self) -> Verdict:
        if not self.worked or not self.results:
            return Verdict([])
        last = self._conclusion()
        reached = self._reached([claimed for claimed in self.values if claimed.line >= last.line])
        fault = None if reached else self._fault_in(last)
        if not (reached or (fault and fault.mistakes) or self.truth.passes(last) or self._reached(self.values)):
            before = (
                self._fault_in(claimed) for claimed in reversed(self.worked[-3:-1]) if self._builds_on(last, claimed)
            )
            is_final = bool(fault and (last.concludes or self._names(last) or self._is_like_asked(last)))
            fault = fault if is_final else next((found for found in before if found and found.mistakes), None)
        if fault is None:
            reached = reached or self._reached(self.values)
            fault = next(self._mislabelled(reached is not None), None)
        if fault:
            return Verdict([self._finding(fault)])
        return Verdict([reached[1]], reached[0]) if reached else Verdict([])

    # Which value is the conclusion

    def _is_like_asked(self, claimed: Claimed) -> bool:
        """A share in per cent is no count, and a time is no size."""
        unit, wanted = claimed.amount.unit, self.solution.steps_of(self.results[0])[-1]
        if unit and unit.name == "%":
            return isinstance(wanted.node.value, float)
        return not unit or unit.dimension in (PURE, DIMENSIONS.get(wanted.unit or Unit.FRACTION))

    def _names(self, claimed: Claimed) -> list[Step]:
        return self.truth.named_by(claimed, loosely=True)

    def _is_put_forward(self, claimed: Claimed) -> bool:
        """Whether a value is worked out or announced, and is not merely a number in a sentence."""
        stated = claimed.stated
        return bool(
            stated.work
            or stated.is_named
            or claimed.concludes
            or (self._names(claimed) and not words.SAYS.isdisjoint(stated.labels[-2:]))
        )

    def _conclusion(self) -> Claimed:
        """The last value, unless the working gives the one asked for by name and then goes on to something else."""
        last = self.worked[-1]
        if self.asked and not last.concludes:
            named = [
                claimed
                for claimed in self.worked
                if any(step.name == self.asked for step in self.truth.named_by(claimed))
            ]
            if named and named[-1] is not last and not self._builds_on(last, named[-1], closely=True):
                return named[-1]
        return last

    def _builds_on(self, later: Claimed, earlier: Claimed, closely: bool = False) -> bool:
        work, written = later.stated.work, earlier.amount.written or ()
        if closely and (later.label or self.truth.steps_at(later)) and not self._names(later):
            return False
        if not work:
            return False
        digits = {each.tree.text for each in written}
        return any(number.text in digits for number in work.numbers) or any(
            known.line == earlier.line for _, known in work.used
        )

    # Whether it is right

    def ways(self, result: str) -> Alternatives:
        if result not in self._ways:
            self._ways[result] = Alternatives(self.solution, result)
        return self._ways[result]

    def _reached(self, values: list[Claimed]) -> tuple[str, Finding] | None:
        """The result that these values give, in the solution's conventions or in others."""
        for result in self.results:
            for outcome in (self.ways(result).truth, *self.ways(result).conventional):
                if claimed := self._giving(outcome, result, values):
                    place = claimed.amount.tree.start, claimed.amount.tree.end
                    for name, value in outcome.route.conventions:
                        stated = self.solution.calculation.words.under("conventions", name)
                        return result, Finding(CONVENTION, *place, say("other-convention", theirs=stated(value)))
                    return result, Finding(RIGHT, *place)
        return None

    def _giving(self, outcome: Outcome, result: str, values: list[Claimed]) -> Claimed | None:
        steps = outcome.solution.steps_of(result)
        for claimed in reversed(values):
            if not (claimed in self.worked or claimed.is_telling or self._names(claimed) or claimed is self.values[-1]):
                continue
            whole = len(claimed.values) == len(outcome.entries)
            if any(map(claimed.is_step, steps)):
                if (
                    whole
                    or len(steps) > 1
                    and claimed.is_step(steps[-1])
                    or not claimed.amount.written
                    or self._has_every_entry(outcome, claimed)
                ):
                    return claimed
            elif (
                whole
                and claimed is self.worked[-1]
                and not outcome.route.conventions
                and judge(claimed.answer, self.ways(result)).verdict == "right"
            ):
                return claimed
        return None

    def _has_every_entry(self, outcome: Outcome, last: Claimed) -> bool:
        """A vector may be found entry by entry. With nothing asked, the entry that the learner wanted is enough."""
        if not self.asked:
            return last.is_telling and last in self.worked
        stated = np.array([float(value) for claimed in self.values for value in claimed.values])
        return all(np.isclose(stated, entry, rtol=0.02, atol=1e-3).any() for entry in outcome.entries[:64])

    # What is wrong with it

    @cached_property
    def mistaken(self) -> list[tuple[Route, Path]]:
        variants = ((Route((slip,)), self.solution.variant((slip,))) for slip in self.solution.slips)
        return [(route, Path(variant)) for route, variant in variants if variant]

    def _fault_in(self, last: Claimed) -> _Fault | None:
        named = self._names(last)
        on_path = self.truth.steps_at(last)
        if any(step in on_path for step in named):
            return None
        labelled = [name for name in self.results if any(step.name == name for step in named)]
        for result in labelled or self.results:
            step = self.solution.steps_of(result)[-1]
            if not labelled and (self._was_reached(result, last) or (step.unit is Unit.BYTES and last.counts_values)):
                continue
            if len(last.values) == len(self.ways(result).truth.entries) and (labelled or self.asked or last.is_telling):
                found = judge(last.answer, self.ways(result))
                if (
                    found.verdict == "mistake"
                    and found.outcome
                    and (labelled or self.asked or found.outcome.route.slips or not self.truth.passes(last))
                ):
                    return self._likeliest(_Fault(last, step, found.mistakes, Path(found.outcome.solution)), found.also)
        if on_path and not labelled:
            return None
        if (
            (labelled or last.is_telling or len(last.stated.work.numbers if last.stated.work else ()) > 1)
            and not self.truth.passes(last)
            and not last.counts_values
            and not self._reached(self.values)
            and (fault := self._by_mistake(last, named))
        ):
            return fault
        if self.asked and self.results and self._is_offered_as_answer(last, bool(labelled), bool(named)):
            return _Fault(last, self.solution.steps_of(self.asked)[-1])
        results = [step for step in self.truth.named_by(last) if step.is_result]
        return _Fault(last, results[-1]) if results and self._contradicts(last, results) else None

    def _likeliest(self, fault: _Fault, others: tuple[str, ...]) -> _Fault:
        """Where several mistakes give one answer, the steps on the way tell which was made."""
        rivals = [
            fault._replace(mistakes=route.mistakes, path=path)
            for route, path in self.mistaken
            if route.mistakes[0] in others
            and any(step.name == fault.step.name for step in path.steps_at(fault.claimed))
        ]
        return max([fault, *rivals], key=lambda each: each.path.explains(self.worked) if each.path and rivals else 0)

    def _was_reached(self, result: str, last: Claimed) -> bool:
        earlier = self._giving(
            self.ways(result).truth, result, [claimed for claimed in self.worked if claimed is not last]
        )
        return earlier is not None and not self._builds_on(last, earlier, closely=True) and not last.concludes

    def _by_mistake(self, claimed: Claimed, named: list[Step]) -> _Fault | None:
        """The mistake under which some step, or the step that it is labelled as, has this value."""
        names = {step.name for step in named}
        for route, path in self.mistaken:
            for step in path.steps_at(claimed):
                true = [other for other in self.truth.steps if other.name == step.name]
                if true and (step.name in names or (not names and claimed.is_among(step.node.value))):
                    return _Fault(claimed, true[-1], route.mistakes, path)
        return None

    def _is_offered_as_answer(self, last: Claimed, is_labelled: bool, names_other: bool) -> bool:
        """Whether a value that is not the one asked for was meant as it, so the working has not merely stopped short."""
        assert self.asked
        truth = self.ways(self.asked).truth
        if len(last.values) != len(truth.entries):
            return is_labelled and not self.truth.passes(last) and last.is_telling and len(last.values) == 1
        if judge(last.answer, self.ways(self.asked)).verdict not in ("wrong", "mistake"):
            return False
        if is_labelled or last.concludes:
            return True
        if names_other or self.truth.passes(last) or self._reached(self.values):
            return False
        work, ratio = last.stated.work, truth.entries[0] / last.values[0] if last.values[0] else 0.5
        is_part_of_product = work is not None and work.tree.kind == PRODUCT and ratio > 1 and float(ratio).is_integer()
        return not is_part_of_product and self._has_used_the_inputs()

    def _has_used_the_inputs(self) -> bool:
        """Whether at most one of the problem's own numbers has yet to turn up."""
        calculation, inputs = self.solution.calculation, self.solution.sheet.inputs
        works = [claimed.stated.work for claimed in self.worked if claimed.stated.work]
        used = {float(number.text) for work in works for number in work.numbers}
        used |= {abs(float(value)) for claimed in self.values for value in claimed.values}
        given = [
            node.value
            for node, name in self.solution.sheet.givens.items()
            if not calculation.is_default(name, inputs) and isinstance(node.value, int | float)
        ]
        return any(work.used or work.measures for work in works) or sum(abs(value) not in used for value in given) <= (
            len(given) > 2
        )

    def _contradicts(self, claimed: Claimed, steps: list[Step]) -> bool:
        """Whether a value is unlike every step that its label names, in any convention and after any rounding."""
        name = steps[-1].name
        if (
            self.truth.passes(claimed)
            or self.truth.steps_at(claimed)
            or len(claimed.values) not in (1, np.size(steps[-1].node.value))
        ):
            return False
        if name not in self.solution:
            return True
        ways = self.ways(name)
        if any(claimed.is_step(step) for outcome in ways.conventional for step in outcome.solution.steps_of(name)):
            return False
        if len(claimed.values) != len(ways.truth.entries):
            return not np.isclose(ways.truth.entries, float(claimed.values[0]), rtol=0.02, atol=1e-3).any()
        return judge(claimed.answer, ways).verdict in ("wrong", "mistake")

    def _mislabelled(self, has_reached: bool) -> Iterator[_Fault]:
        """Values that disagree with the step they are labelled as. One on the way to a right answer is only a part of it."""
        for at, claimed in enumerate(self.worked):
            named = self.truth.named_by(claimed)
            later = self.worked[at + 1 :]
            if not named or any(other.label == claimed.label for other in later):
                continue
            if (has_reached and any(self._builds_on(other, claimed) for other in later)) or not self._contradicts(
                claimed, named
            ):
                continue
            if fault := self._by_mistake(claimed, named):
                yield fault
            elif claimed.stated.work and named[-1].is_result and len(claimed.label) > 2 and claimed.label != "total":
                yield _Fault(claimed, named[-1])

    # Where it began

    def _finding(self, fault: _Fault) -> Finding:
        first = self._departure(fault)
        calculation = self.solution.calculation
        about = self.solution.describe(fault.step.name) if fault.step.name in self.solution else fault.step.node.symbol
        message: Message = say("off-the-path" if first is not fault.claimed else "not-the-result", result=about)
        for mistake in fault.mistakes:
            message = say("two", first=message, second=calculation.mistake(mistake))
        truth = say(
            "result-is",
            result=about,
            value=plain(literal(fault.step.node.value)) + (f" {fault.step.unit}" if fault.step.unit else ""),
        )
        tree = (first.stated.work or first.amount).tree
        return Finding(
            WRONG, tree.start, tree.end, message, "method", truth, fault.mistakes[0] if fault.mistakes else None
        )

    def _departure(self, fault: _Fault) -> Claimed:
        """The first value that left the right path."""
        last = fault.claimed
        before = self.worked[: self.worked.index(last)]
        earlier = [claimed for claimed in before if not self.truth.steps_at(claimed)]
        for claimed in before:
            named = {step.name for step in self._names(claimed)}
            if (
                fault.path
                and named & {step.name for step in fault.path.steps_at(claimed)}
                and not any(map(claimed.is_step, self._names(claimed)))
            ):
                return claimed
            if claimed not in earlier:
                continue
            if fault.path and fault.path.solution is not self.solution:
                steps = fault.path.steps_at(claimed)
                if (steps and (claimed.is_telling or claimed.stated.work)) or (
                    claimed.is_telling and fault.path.passes(claimed) and not self.truth.passes(claimed)
                ):
                    return claimed
        if not fault.mistakes and (pinned := self._pinned(earlier, fault)):
            return pinned
        same = [
            claimed
            for claimed in earlier
            if claimed.stated.work
            and (last.is_among(claimed.amount.value) or claimed.is_step(fault.step._replace(node=last.amount.node)))
        ]  # type: ignore[arg-type]
        return same[0] if same else last

    def _pinned(self, earlier: list[Claimed], fault: _Fault) -> Claimed | None:
        """An earlier value which, put in for a step, leads by the right rules to the learner's conclusion."""
        pairs = [
            (claimed, step)
            for claimed in earlier
            if self._names(claimed) or not self.truth.passes(claimed)
            for step in self._names(claimed) or self.truth.steps
            if step.node.shape == claimed.amount.node.shape and step.name != fault.step.name
        ]
        for claimed, step in pairs[:MOST_PINS]:

            def pin(name: str, _: int, value: Value, step: Step = step, claimed: Claimed = claimed) -> Value:
                return claimed.amount.value if name == step.name else value

            rerun = self.solution.rerun(override=pin)
            if rerun and any(fault.claimed.is_step(other) for other in rerun.steps if other.name == fault.step.name):
                return claimed
        return next(
            (
                claimed
                for claimed in earlier
                if (named := self.truth.named_by(claimed)) and named[-1].is_result and self._contradicts(claimed, named)
            ),
            None,
        )
