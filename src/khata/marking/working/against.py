"""Hold a working against a calculation, to catch sound arithmetic on a wrong formula while accepting any valid route.

The conclusion is judged first, as an answer, because a harmless partial product can equal a mistake's value.
"""

from collections.abc import Iterator
from functools import partial

from khata.graph import Value
from khata.graph.printer import plain
from khata.graph.spelling import literal
from khata.marking.working.faults import MOST_BUILT, Diagnosis, Fault
from khata.marking.working.findings import Finding
from khata.marking.working.paths import Claimed
from khata.marking.working.progress import Progress, Reached
from khata.marking.working.reading import Reader
from khata.marking.working.report import CARRIED, CONVENTION, RIGHT, WRONG, say, sentences
from khata.sheet import Solution

MOST_PINS = 60  # reruns spent on finding where a wrong rule with no name began


def compared(reader: Reader, solution: Solution, asked: str | None) -> tuple[list[Finding], str | None]:
    """What the calculation adds to the findings on the arithmetic, and the result that the working reaches."""
    progress = Progress(reader, solution, asked)
    if not progress.worked or not progress.results:
        return [], None
    diagnosis, last = Diagnosis(progress), progress.conclusion()
    reached = progress.reached([claimed for claimed in progress.values if claimed.line >= last.line])
    fault = (None if reached else diagnosis.of_conclusion(last)) or next(diagnosis.of_labelled_steps(), None)
    if fault is None:
        reached = reached or progress.reached(progress.values)
        return ([_arrival(reached, solution)], reached.result) if reached else ([], None)
    fault = diagnosis.with_its_mistake(fault)
    first = _departure(fault, diagnosis)
    slipped = min((reader.line_at(found.start) for found in reader.findings if found.verdict == WRONG), default=None)
    if slipped and first.line >= slipped:  # after a slip in the arithmetic, a wrong value says nothing of the method
        return [], None
    return [_told(fault, first, solution), *_carried(first, progress)], None


def _arrival(reached: Reached, solution: Solution) -> Finding:
    tree, stated = reached.claimed.amount.tree, solution.calculation.words.under("conventions")
    for name, value in reached.outcome.route.conventions:
        return Finding(CONVENTION, tree.start, tree.end, say("other-convention", theirs=stated.under(name)(value)))
    return Finding(RIGHT, tree.start, tree.end)


def _told(fault: Fault, first: Claimed, solution: Solution) -> Finding:
    step, tree = fault.step, (first.stated.work or first.amount).tree
    about = solution.describe(step.name) if step.name in solution else step.node.symbol
    opening = say("not-the-result" if first is fault.claimed else "off-the-path", result=about)
    message = sentences(opening, *map(solution.calculation.mistake, fault.mistakes))
    truth = say("result-is", result=about, value=f"{plain(literal(step.node.value))} {step.unit or ''}".strip())
    return Finding(WRONG, tree.start, tree.end, message, "method", truth, next(iter(fault.mistakes), None))


def _carried(first: Claimed, progress: Progress) -> Iterator[Finding]:
    """Later values that are worked from the wrong one. A lone digit met again is no sign of that."""
    wrong = [first]
    for claimed in progress.worked[progress.worked.index(first) + 1 :]:
        sources = (each for each in wrong[-MOST_BUILT:] if each.is_telling)
        if any(map(claimed.builds_on, sources)) and not progress.truth.passes(claimed):
            wrong.append(claimed)
            yield Finding(CARRIED, claimed.amount.tree.start, claimed.amount.tree.end)


def _departure(fault: Fault, diagnosis: Diagnosis) -> Claimed:
    """The first value that left the right path."""
    progress, last = diagnosis.progress, fault.claimed
    before = progress.worked[: progress.worked.index(last)]
    astray = [claimed for claimed in before if not progress.truth.steps_at(claimed)]
    if fault.path and fault.path.solution is not progress.solution:
        first = next((claimed for claimed in before if _is_mistaken(claimed, fault, progress)), None)
    else:
        first = None if fault.mistakes else _pinned(astray, fault, diagnosis)
    restated = (claimed for claimed in astray if claimed.stated.work and last.restates(claimed, fault.step.unit))
    return first or next(restated, last)


def _is_mistaken(claimed: Claimed, fault: Fault, progress: Progress) -> bool:
    """Whether a value lies on the mistake's path, and not on the right one."""
    assert fault.path is not None
    steps, named = fault.path.steps_at(claimed), progress.names(claimed)
    if {step.name for step in named} & {step.name for step in steps} and not any(map(claimed.is_step, named)):
        return True
    if progress.truth.steps_at(claimed):
        return False
    if steps:
        return claimed.is_telling or claimed.stated.work is not None
    return claimed.is_telling and fault.path.passes(claimed) and not progress.truth.passes(claimed)


def _pinned(astray: list[Claimed], fault: Fault, diagnosis: Diagnosis) -> Claimed | None:
    """An earlier value which, put in for a step, leads by the right rules to the learner's conclusion."""
    progress, truth = diagnosis.progress, diagnosis.truth
    pairs = [
        (claimed, step)
        for claimed in astray
        for step in progress.names(claimed) or ([] if truth.passes(claimed) else truth.steps)
        if step.node.shape == claimed.amount.node.shape and step.name != fault.step.name
    ]
    for claimed, step in pairs[:MOST_PINS]:
        rerun = progress.solution.rerun(override=partial(_in_place_of, step.name, claimed.amount.value))
        if rerun and any(fault.claimed.is_step(other) for other in rerun.steps if other.name == fault.step.name):
            return claimed
    for claimed in astray:
        if (named := truth.named_by(claimed)) and named[-1].is_result and diagnosis.contradicts(claimed, named):
            return claimed
    return None


def _in_place_of(step: str, pinned: Value, name: str, _occurrence: int, value: Value) -> Value:
    return pinned if name == step else value
