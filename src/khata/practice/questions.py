"""A question: a solved problem with its answers held back, an exam-style statement, hints and four choices."""

from collections.abc import Mapping, Sequence
from functools import cached_property
from typing import Any, NamedTuple

from khata.graph import topological_order
from khata.graph.printer import plain
from khata.graph.terms import EQUALS, Row, Symbol, Term, Word
from khata.locale import Message, Words, language
from khata.marking import Marks, Wanted, mark
from khata.marking.alternatives import Alternatives
from khata.practice.answers import Form
from khata.practice.choices import Choice, choices
from khata.sheet import Draw, Solution
from khata.sheet.page import Given, Worked, assumptions, givens
from khata.sheet.solution import Shown

_say = Words("questions")


class Part(NamedTuple):
    result: str
    letter: str  # (a) or (ক); empty where there is only one part
    text: str


class Statement(NamedTuple):
    """A question in one language, for any format to print."""

    title: str
    setting: str
    givens: list[Given]
    assumptions: list[str]
    parts: list[Part]


class Hint(NamedTuple):
    title: str
    lines: list[Term]


class Question(Shown):
    def __init__(
        self,
        solution: Solution,
        asked: Sequence[str],
        *,
        wording: Message | None = None,
        level: str = "medium",
        seed: object = 0,
        trap: str | None = None,
        wanted: Mapping[str, Wanted] | None = None,
    ) -> None:
        self.solution, self.asked, self.wording = solution, list(asked), wording
        self.level, self.seed, self.trap = level, seed, trap
        self.ways = {name: Alternatives(solution, name) for name in asked}
        self.forms = {name: Form(ways.truth, ways.unit, (wanted or {}).get(name)) for name, ways in self.ways.items()}

    @property
    def calculation(self) -> str:
        return self.solution.calculation.name

    @property
    def inputs(self) -> dict[str, Any]:
        return self.solution.inputs

    @property
    def wanted(self) -> dict[str, Wanted]:
        return {name: form.wanted for name, form in self.forms.items()}

    @cached_property
    def choices(self) -> list[Choice]:
        """For the last result asked. They depend on the inputs alone, so a stored question gets the same ones."""
        main = self.asked[-1]
        if not self.ways[main].truth.is_numeric:
            return []
        draw = Draw(f"{self.calculation}/{self.inputs}/{main}")
        return choices(self.ways[main], self.forms[main], draw, self.trap)

    def written(self, choice: Choice, lang: str | None = None) -> Term:
        return self.forms[self.asked[-1]].written(choice.value, language(lang))

    def answer(self, result: str, lang: str | None = None) -> Term:
        """The right answer to one part, in the unit and precision asked for."""
        return self.forms[result].written(self.solution[result], language(lang))

    def mark(self, answers: Mapping[str, Any]) -> Marks:
        """Mark answers as this question asked for them: a bare number is in the unit that it named."""
        return mark(self.solution, answers, wanted=self.wanted)

    def statement(self, lang: str | None = None) -> Statement:
        lang, solution = language(lang), self.solution
        calculation, letters = solution.calculation, _say("letters").text(lang)
        parts = [
            Part(name, f"({letters[n % len(letters)]})" if len(self.asked) > 1 else "", self._demand(name).text(lang))
            for n, name in enumerate(self.asked)
        ]
        if self.wording:
            return Statement(calculation.title.text(lang), self.wording.text(lang), [], [], parts)
        setting = calculation.words("setting").text(lang) if calculation.words.has("setting") else ""
        stated = givens(solution, lang), assumptions(solution, lang)
        return Statement(calculation.title.text(lang), setting, *stated, parts)

    def _demand(self, result: str) -> Message:
        how = self.forms[result].instruction()
        return _say(f"find-{len(how)}", what=self.solution.describe(result), **dict(zip("ab", how, strict=False)))

    def hints(self, lang: str | None = None) -> list[Hint]:
        """The formulas, then one step at a time. The last step stops at its numbers, short of the answer."""
        lang, solution = language(lang), self.solution
        needed = set(topological_order(*(step.node for name in self.asked for step in solution.steps_of(name))))
        steps = [line for line in solution.page(lang).working if isinstance(line, Worked) and line.step.node in needed]
        formulas: list[Term] = [_equation(step, step.formula) for step in steps if step.has_formula]
        last = [Hint(step.title, [_equation(step, step.substitution)]) for step in steps[-1:] if step.has_formula]
        first = [Hint(_say("formulas").text(lang), formulas)] if formulas else []
        return [*first, *(Hint(step.title, step.lines) for step in steps[:-1]), *last]

    def to_dict(self, lang: str | None = None) -> dict[str, Any]:
        statement = self.statement(lang)
        stated = "; ".join(map(_in_words, statement.givens))
        paragraphs = [statement.setting, stated and _say("given", givens=stated).text(lang), *statement.assumptions]
        return {
            "calculation": self.calculation,
            "title": statement.title,
            "level": self.level,
            "seed": self.seed,
            "inputs": self.inputs,
            "text": "\n".join(
                [*filter(None, paragraphs), *(f"{part.letter} {part.text}".strip() for part in statement.parts)]
            ),
            "asked": self.asked,
            "parts": [{**part._asdict(), **self.wanted[part.result]._asdict()} for part in statement.parts],
            "choices": [
                {"text": plain(self.written(choice, lang)), "right": choice.right, "mistake": choice.mistake}
                for choice in self.choices
            ],
        }

    def __repr__(self) -> str:
        return f"<Question on {self.calculation}: {', '.join(self.asked)}>"


def posed(
    solution: Solution, asked: Sequence[str] | None = None, text: Message | None = None, level: str = "medium"
) -> Question:
    """The question that a solved problem answers. `text` stands in place of the usual setting and givens."""
    return Question(solution, [solution.known(name) for name in asked or solution.asked], wording=text, level=level)


def _in_words(given: Given) -> str:
    """`layers L = 24`, but `activation: tanh`."""
    between = ": " if isinstance(given.maths, Word) else " "
    return between.join(filter(None, (given.label, plain(given.maths))))


def _equation(step: Worked, right: Term) -> Term:
    if isinstance(step.step.node.value, bool):
        return right
    return Row((Symbol(step.step.node.symbol), EQUALS, right))
