"""The questions of a practice sitting, one turn at a time: what comes next and why, and the help that goes with it."""

import re
from collections.abc import Callable, Iterable, Iterator, Sequence
from itertools import count
from typing import NamedTuple

from khata.graph.printer import plain
from khata.locale import InputError, Message, Words, did_you_mean, quoted
from khata.marking import Report, check
from khata.practice import book
from khata.practice.choosing import chosen_calculations
from khata.practice.progress import Progress
from khata.practice.questions import Hint, Question
from khata.practice.setting import question
from khata.sheet import Calculation, Draw
from khata.sheet.page import Page, Worked

_say = Words("practice")


class Turn(NamedTuple):
    question: Question
    why: Message | None = None
    item: book.Item | None = None  # where it is one of the book's, which may state a step in place of the inputs

    def solution(self, lang: str | None = None) -> Page:
        return self.item.working.page if self.item else self.question.solution.page(lang)

    def hints(
        self, result: str, done: Sequence[str] = (), taken: Sequence[Hint] = (), lang: str | None = None
    ) -> list[Hint]:
        """For one part, its formulas and then its steps; not those of the parts `done`, nor the hints `taken`."""
        solution = self.question.solution
        shown = {block.step.node for block in self.solution(lang).working if isinstance(block, Worked)}
        wanted = shown - {step.node for part in done for step in solution.steps_of(part)}
        needless = [it for it in solution.page(lang).working if isinstance(it, Worked) and it.step.node not in wanted]
        known = [hint for part in done for hint in Question(solution, [part]).hints(lang)]
        seen = {plain(line) for it in (*known, *taken) for line in it.lines}
        seen |= {plain(line) for it in needless for line in it.lines}
        hints = Question(solution, [result]).hints(lang)
        fresh = [hint._replace(lines=[line for line in hint.lines if plain(line) not in seen]) for hint in hints]
        return [hint for hint in fresh if hint.lines]

    def checked(self, working: str, result: str) -> Report:
        """Check a working for one part. It may well run on to a later one."""
        asked = self.question.asked
        reports = [check(working, self.question.solution, asked=part) for part in asked[asked.index(result) :]]
        return next((report for report in reports if report.verdict == "right"), reports[0])

    def with_trap(self, mistake: str) -> Turn | None:
        """A fresh question in which the same mistake can be made, if there is one."""
        last = self.question
        try:
            return Turn(question(last.calculation, f"{last.seed}+", last.level, mistake), _say("same-trap"))
        except InputError:
            return None


def to_practise(subjects: Iterable[str], trap: str | None = None) -> list[Calculation]:
    """Calculations as `chosen_calculations` finds them. A problem of the book, such as 5.2, stands for its own."""
    among = chosen_calculations([name for subject in subjects for name in _worked_in(subject)])
    if trap is None or len(among) == 1:
        return among
    traps = {calculation: calculation.words.under("mistakes").table("en") for calculation in among}
    folded = trap.strip().lower().replace("_", "-")
    if found := [calculation for calculation in among if folded in traps[calculation]]:
        return found
    if Words("mistakes").has(folded):
        return among
    known = [name for own in traps.values() for name in own]
    raise InputError(_say("unknown-trap", trap=quoted(trap)), did_you_mean(folded, known))


def _worked_in(subject: str) -> list[str]:
    if not re.fullmatch(r"\d+\.\d+", subject):
        return [subject]
    names = [solution.calculation.name for solution in book.problem(subject).solutions.values()]
    return [name for name in names if name != "graph"] or names  # the book does its side sums as graphs


def in_rotation(among: Sequence[Calculation], level: str, seed: object, trap: str | None = None) -> Iterator[Turn]:
    """Each calculation in turn, without end. The same arguments give the same questions, whatever the learner did."""
    waiting, numbers = Draw(f"rotation/{seed}").shuffled(among), count()
    while True:
        calculation, *waiting = waiting
        n = next(numbers)
        try:
            yield Turn(question(calculation.name, f"{seed}/{n}" if n else seed, level, trap))
        except InputError:  # the trap cannot spring in this one
            if not waiting:
                raise
        else:
            waiting.append(calculation)


def by_progress(among: Sequence[Calculation], level: str | None, progress: Callable[[], Progress]) -> Iterator[Turn]:
    """Whatever is most worth doing after each turn, without end. One that was passed over waits for all the rest."""
    passed: set[Calculation] = set()
    now = progress()
    while True:
        passed = passed if len(passed) < len(among) else set()
        chosen = now.suggest([calculation for calculation in among if calculation not in passed])
        turn = Turn(question(chosen.calculation.name, None, level or chosen.level))
        turn = (chosen.trap and turn.with_trap(chosen.trap)) or turn
        why = chosen._replace(trap=turn.question.trap).message
        yield turn._replace(why=why if len(among) > 1 or turn.question.trap else None)
        before, now = now, progress()
        if now.attempts == before.attempts:
            passed.add(chosen.calculation)


def self_test_turns(lang: str | None = None) -> Iterator[Turn]:
    return (Turn(item.question(), item=item) for item in book.self_test(lang).items)
