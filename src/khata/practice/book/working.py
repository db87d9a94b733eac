"""Share out a solution's steps among the parts of a problem, so that no line of working is printed twice."""

from collections.abc import Iterable, Sequence
from typing import NamedTuple

from khata.graph import Node, Undefined, topological_order
from khata.graph.printer import plain
from khata.locale import Words
from khata.practice.book.runs import Run
from khata.sheet import Solution
from khata.sheet.page import Given, Page, Remark, Tabled, Verified, Worked


class Ask(NamedTuple):
    """One answer box. `khata.mark(solution, {result: answer})` marks it."""

    result: str
    label: str


class Working(NamedTuple):
    """What a part asks of one solution, and the piece of the solution's page that answers it.

    `caption` tells apart the workings of one part, and is empty if there is only one. `page` holds the givens that
    are new, this part's steps, and the checks and the meaning that they complete.
    """

    name: str
    caption: str
    solution: Solution
    asks: list[Ask]
    page: Page


class Scribe:
    """Writes out one problem's workings in order, and remembers what is already on the paper."""

    def __init__(self, words: Words, named: dict[str, Run], lang: str) -> None:
        self.words, self.runs, self.lang = words, named, lang
        self._pages: dict[Run, Page] = {}
        self._reached: dict[Run, set[Node]] = {}
        self._written: set[object] = set()

    def working(self, name: str, asked: Sequence[str], stated: Sequence[str] = ()) -> Working:
        """`stated` are steps that the question gives outright, so that the inputs behind them go unmentioned."""
        run = self.runs[name]
        solution, whole = run.solution, self._page(run)
        givens = [] if stated or run in self._reached else self._new_givens(run)
        answers = {step.node for result in asked for step in solution.steps_of(result)}
        given = _behind(step.node for step in solution.steps if step.name in stated)
        needed = _behind(answers) - given
        reached = self._reached[run] = self._reached.get(run, set()) | needed
        is_complete = solution.steps_of(solution.asked[-1])[-1].node in reached and not stated
        page = whole._replace(
            givens=givens,
            assumptions=[text for text in whole.assumptions if self._is_new(text)],
            working=self._steps(whole, needed, answers),
            checks=self._checks(solution, whole, reached),
            meaning=whole.meaning if is_complete and self._is_new(whole.meaning) else "",
        )
        asks = [
            Ask(result, self._own("labels", result) or solution.describe(result).text(self.lang)) for result in asked
        ]
        return Working(name, self._own("captions", name), solution, asks, page)

    def _page(self, run: Run) -> Page:
        if run not in self._pages:
            self._pages[run] = run.solution.page(self.lang)
        return self._pages[run]

    def _own(self, section: str, key: str) -> str:
        words = self.words.under(section)
        return words(key, **self.runs).text(self.lang) if words.has(key) else ""

    def _is_new(self, written: object) -> bool:
        is_new = written not in self._written
        self._written.add(written)
        return is_new

    def _new_givens(self, run: Run) -> list[Given]:
        """A variation lists only what it changes."""
        earlier = self._page(run.base).givens if run.base else []
        known = {(label, plain(maths)) for label, maths in earlier}
        return [given for given in self._page(run).givens if (given.label, plain(given.maths)) not in known]

    def _steps(self, whole: Page, needed: set[Node], answers: set[Node]) -> list[Worked | Tabled | Remark]:
        """The steps that lead to the answers. A table or a remark goes with the step that it is next to."""
        shown = {
            n: block.step.node in needed
            and (self._is_new(tuple(map(plain, block.lines))) or block.step.node in answers)
            for n, block in enumerate(whole.working)
            if isinstance(block, Worked)
        }

        def owner(n: int) -> int:
            before, after = [m for m in shown if m <= n][-1:], [m for m in shown if m >= n][:1]
            return (after + before if isinstance(whole.working[n], Tabled) else before + after)[0]

        return [
            block
            for n, block in enumerate(whole.working)
            if shown[owner(n)] and (n in shown or self._is_new(repr(block.to_dict())))
        ]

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
        return [
            check for check in whole.checks if check.text in due and self._is_new((solution.calculation, check.text))
        ]


def _behind(nodes: Iterable[Node]) -> set[Node]:
    return set(topological_order(*nodes))
