"""A calculation's formula card, as data that any interface can show: `Card(calculation)`.

Nothing on it is written twice. The formulas are read off the graphs of the calculation's own samples.
"""

import re
from functools import cached_property
from typing import Any, NamedTuple

from khata.graph.printer import plain
from khata.graph.spelling import formula, has_symbols, is_looked_up
from khata.graph.terms import EQUALS, Row, Symbol, Term
from khata.locale import Message, Unit, Words
from khata.sheet.choices import Convention
from khata.sheet.draw import LEVELS
from khata.sheet.kinds import REQUIRED, Kind, Like
from khata.sheet.page import title_of
from khata.sheet.registry import Calculation, command_line
from khata.sheet.solution import Shown, Solution

SEEDS = 6  # samples read at each level
MOST_FORMS = 4  # of one step, where its formula depends on the inputs given
MOST_FORMULAS = 40

_say = Words("render", ("card",))


class Formula(NamedTuple):
    step: str
    title: Message | None
    maths: Term


class Input(NamedTuple):
    """`default` is as typed, and empty if there is none. `terms` says in words whether and how it may be left out."""

    name: str
    symbol: str
    label: Message
    expects: Message
    required: bool
    default: str
    terms: Message
    options: tuple[str, ...]
    help: Message | None


class Result(NamedTuple):
    name: str
    text: Message
    unit: Unit | None


class Card(Shown):
    def __init__(self, calculation: Calculation) -> None:
        self.calculation = calculation
        self.title = calculation.title
        self.about = calculation.words("about") if calculation.words.has("about") else None

    @cached_property
    def _samples(self) -> list[Solution]:
        """The fullest first, since it sets the order of the steps."""
        made = self.calculation
        solutions = [made.solve(**made.sample(seed, level)) for level in LEVELS for seed in range(SEEDS)]
        return sorted(solutions, key=lambda solution: -len(solution.steps))

    @cached_property
    def _typical(self) -> list[Solution]:
        """All the samples; but where each has formulas of its own, as typed ones do, only the example."""
        is_one_method = len(_formulas(self._samples)) <= MOST_FORMULAS
        return self._samples if is_one_method else [self.calculation.solve(**self.calculation.example)]

    @cached_property
    def formulas(self) -> list[Formula]:
        return _formulas(self._typical)

    @cached_property
    def inputs(self) -> list[Input]:
        return [self._input(name, kind) for name, kind in self.calculation.kinds.items()]

    def _input(self, name: str, kind: Kind) -> Input:
        required, default = kind.default is REQUIRED, ""
        if isinstance(kind.default, Like):
            default = kind.default.name if kind.default.times == 1 else f"{kind.default.times}·{kind.default.name}"
        elif not required and kind.default is not None:
            default = kind.typed(kind.read(name, kind.default))
        terms = _say("required") if required else _say("default", value=default) if default else _say("optional")
        helps, label = self.calculation.words.under("help"), self.calculation.label(name)
        advice = helps(name) if helps.has(name) else None
        return Input(name, kind.symbol, label, kind.expects(), required, default, terms, kind.options, advice)

    @cached_property
    def results(self) -> list[Result]:
        solutions: dict[str, Solution] = {}
        for solution in self._typical:
            solutions |= {name: solution for name in solution if name not in solutions}
        return [Result(name, found.describe(name), found.steps_of(name)[0].unit) for name, found in solutions.items()]

    @property
    def conventions(self) -> dict[str, dict[str, Message]]:
        """For each convention, what each of its values means, the usual one first."""
        words = self.calculation.words.under("conventions")
        return {
            name: {value: words.under(name)(value) for value in kind.options}
            for name, kind in self.calculation.kinds.items()
            if isinstance(kind, Convention)
        }

    @property
    def mistakes(self) -> dict[str, Message]:
        """The calculation's own, then the general ones that it can meet."""
        met = [name for solution in self._samples for name in solution.sheet.traps]
        own = self.calculation.words.under("mistakes").table("en")
        return {name: self.calculation.mistake(name) for name in (*own, *met)}

    @property
    def example(self) -> str:
        """A command to paste."""
        return f"khata solve {self.calculation.name} {command_line(self.calculation.example)}"

    def to_dict(self, lang: str | None = None) -> dict[str, Any]:
        def data(part: Any) -> Any:
            if isinstance(part, Message):
                return part.text(lang)
            if isinstance(part, Formula | Input | Result):
                return data(part._asdict())
            if isinstance(part, dict):
                return {key: data(item) for key, item in part.items()}
            if isinstance(part, list | tuple):
                return [*map(data, part)]
            return plain(part) if isinstance(part, Term) else part

        parts = ("title", "about", "formulas", "inputs", "results", "conventions", "mistakes", "example")
        named = {"calculation": self.calculation.name, "topic": self.calculation.topic}
        return named | {part: data(getattr(self, part)) for part in parts}

    def __repr__(self) -> str:
        return f"<Card of {self.calculation.name}>"


def _formulas(solutions: list[Solution]) -> list[Formula]:
    """In the order of the working. Steps that differ only in their numbering, as layers do, appear once."""
    found: list[Formula] = []
    forms: list[tuple[str, str]] = []
    for solution in solutions:
        place = 0
        for step in solution.steps:
            work = step.node.inputs[0]
            maths = formula(work)
            if not has_symbols(work):  # numbers alone are no formula
                continue
            if not isinstance(work.value, bool):
                maths = Row((Symbol(step.node.symbol), EQUALS, maths))
            form = (_unnumbered(step.name), _unnumbered(plain(maths)))
            kin = [n for n, (name, _) in enumerate(forms) if name == form[0]]
            if form in forms or len(kin) >= MOST_FORMS:
                place = max(place, kin[-1] + 1)
            elif not is_looked_up(work):
                at = kin[-1] + 1 if kin and solution is not solutions[0] else place
                found.insert(at, Formula(step.name, title_of(solution, step), maths))
                forms.insert(at, form)
                place = max(place, at) + 1
    return found


def _unnumbered(text: str) -> str:
    """Without indices and constants, and with a run of like terms as one."""
    return re.sub(r"( [+−] [^+−]+?)\1+", r"\1", re.sub(r"[\d₀-₉⁰¹²³⁴-⁹.]+(, )?", "", text))
