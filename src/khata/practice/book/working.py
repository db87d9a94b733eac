"""Share out a solution's page among the parts of a problem, so that no line of working is printed twice."""

from __future__ import annotations  # or `inspect.signature` fails on the names imported only for types

from collections.abc import Iterable, Mapping, Sequence
from typing import TYPE_CHECKING, Any, NamedTuple

from khata.graph import Node, Undefined, topological_order
from khata.graph.printer import plain
from khata.locale import Words
from khata.locale.numbers import DIGITS
from khata.practice.book.runs import Outline, Run
from khata.sheet import Solution
from khata.sheet.page import Given, Page, Remark, Tabled, Verified, Worked

if TYPE_CHECKING:
    from khata.marking import Marks


class Ask(NamedTuple):
    """One answer box. `unit` is that of a bare number typed into it, where the question names one."""

    result: str
    label: str
    unit: str | None = None


class Working(NamedTuple):
    """What a part asks of one solution, and the piece of the solution's page that answers it.

    `caption` tells apart the workings of one part, and is empty if there is only one. `page` holds this part's steps,
    the givens that they are the first to use, and the checks and the meaning that they complete.
    """

    name: str
    caption: str
    solution: Solution
    asks: list[Ask]
    page: Page

    def mark(self, answers: Mapping[str, Any]) -> Marks:
        """`khata.mark` on this solution, reading a bare number in the unit that was asked for."""
        from khata.marking import Wanted, mark

        return mark(self.solution, answers, wanted={ask.result: Wanted(ask.unit) for ask in self.asks})


class Scribe:
    """Writes out one problem's workings in order, and remembers what is already on the paper."""

    def __init__(self, words: Words, named: dict[str, Run], lang: str, problem: Outline) -> None:
        self.words, self.runs, self.lang = words, named, lang
        self.digits, self.units = problem.get("digits", DIGITS), problem.get("units", {})
        self._pages: dict[Run, Page] = {}
        self._reached: dict[Run, set[Node]] = {}
        self._written: set[object] = set()

    def working(self, name: str, asked: Sequence[str], stated: Sequence[str] = (), *, last: bool = True) -> Working:
        """`stated` are steps that the question gives outright, so that the inputs behind them go unmentioned.

        The meaning may give away any result, so it waits for the `last` working of its run.
        """
        run = self.runs[name]
        solution = run.solution
        if run not in self._pages:
            self._pages[run] = solution.page(self.lang, self.digits)
        whole, answers = self._pages[run], _nodes(solution, asked)
        needed = _behind(answers) - _behind(step.node for step in solution.steps if step.name in stated)
        reached = self._reached[run] = self._reached.get(run, set()) | needed
        is_complete = last and not stated and _nodes(solution, solution.asked) <= reached
        page = whole._replace(
            givens=[] if stated else self._givens(run, whole, needed),
            assumptions=[text for text in whole.assumptions if not stated and self._is_new(text)],
            working=self._steps(solution, whole, needed, answers),
            checks=self._checks(solution, whole, reached),
            meaning=whole.meaning if is_complete and self._is_new(whole.meaning) else "",
        )
        labels = {it: self._own("labels", it) or solution.describe(it).text(self.lang) for it in asked}
        asks = [Ask(result, label, self.units.get(result)) for result, label in labels.items()]
        return Working(name, self._own("captions", name), solution, asks, page)

    def _own(self, section: str, key: str) -> str:
        words = self.words.under(section)
        return words(key, **self.runs).text(self.lang) if words.has(key) else ""

    def _is_new(self, written: object) -> bool:
        is_new = written not in self._written
        self._written.add(written)
        return is_new

    def _givens(self, run: Run, whole: Page, needed: set[Node]) -> list[Given]:
        """An input comes with the first step to use it, and a setting at once. A variation lists what it changes."""
        calculation, inputs = run.solution.calculation, run.solution.sheet.givens
        used = _behind(step.node for step in run.solution.steps)
        due = {inputs[node] for node in inputs if node in needed}
        due |= run.stated.keys() - {inputs[node] for node in inputs if node in used} - {"program"}
        labels = {calculation.label(name).text(self.lang) for name in due & calculation.kinds.keys()}
        shown, label = [], ""
        for given in whole.givens:
            label = given.label or label  # the later items of one input have no label
            if label in labels and self._is_new((run.parent or run, plain(given.maths))):
                shown.append(given)
        return shown

    def _steps(
        self, solution: Solution, whole: Page, needed: set[Node], answers: set[Node]
    ) -> list[Worked | Tabled | Remark]:
        """The steps that lead to the answers. A remark goes with the step before, any other aside with the next."""
        useful = _behind(_nodes(solution, solution))
        steps = {n: it.step.node for n, it in enumerate(whole.working) if isinstance(it, Worked)}
        steps = {n: node for n, node in steps.items() if node in useful}
        shown = []
        for n, block in enumerate(whole.working):
            before, after = [m for m in steps if m <= n][-1:], [m for m in steps if m >= n][:1]
            owner = (before + after if isinstance(block, Remark) else after + before)[0]
            if steps[owner] in needed and (self._is_new(repr(block.to_dict())) or steps.get(n) in answers):
                shown.append(block)
        return shown

    def _checks(self, solution: Solution, whole: Page, reached: set[Node]) -> list[Verified]:
        """A check comes as soon as every step that it speaks of has been worked."""
        ahead = {step.node for step in solution.steps} - reached
        due = set()
        for text, claim in solution.sheet.checks:
            try:
                if ahead.isdisjoint(topological_order(claim())):
                    due.add(text.text(self.lang))
            except Undefined:  # the page has left this check out too
                continue
        return [it for it in whole.checks if it.text in due and self._is_new((solution.calculation, it.text))]


def _nodes(solution: Solution, results: Iterable[str]) -> set[Node]:
    return {step.node for result in results for step in solution.steps_of(result)}


def _behind(nodes: Iterable[Node]) -> set[Node]:
    return set(topological_order(*nodes))
