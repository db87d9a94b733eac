"""A solution laid out as the page a careful student hands in: words in one language, mathematics as terms.

Every format prints this page, so what is said, and in what order, is decided here and nowhere else.
"""

from typing import Any, NamedTuple

import numpy as np

from khata.graph import Named, Node, Undefined, strict, topological_order
from khata.graph.printer import plain
from khata.graph.spelling import literal
from khata.graph.terms import EQUALS, Row, Sign, Symbol, Term, Word
from khata.locale import InputError, Message, Unit
from khata.locale.numbers import DIGITS, MOST_DIGITS
from khata.sheet import lines
from khata.sheet.choices import Convention, DType
from khata.sheet.kinds import Kind, say
from khata.sheet.sheet import Step, Table
from khata.sheet.solution import Solution, plain_data


class Given(NamedTuple):
    label: str
    maths: Term


class Worked(NamedTuple):
    """A step. `lines` is what to print; the three ways of writing it are there for hints and steppers."""

    step: Step
    title: str
    formula: Term
    substitution: Term
    lines: list[Term]

    @property
    def has_formula(self) -> bool:
        """A procedure's answer, or a plain number, has none."""
        return plain(self.formula).replace("·", "×") != plain(self.substitution)

    @property
    def restates(self) -> bool:
        """Whether it only hands back, under the same symbol, a value that is on the page already."""
        node = self.step.node
        return any(isinstance(source, Named) and source.symbol == node.symbol for source in node.inputs)

    @property
    def shape(self) -> tuple[int, ...]:
        """The shape to show beside it: a list of counts has none worth showing."""
        value = self.step.node.value
        return value.shape if isinstance(value, np.ndarray) and (value.dtype == float or value.ndim > 1) else ()

    def to_dict(self) -> dict[str, Any]:
        node, unit = self.step.node, self.step.unit
        return {
            **_entry(self.step.name, self.title, plain_data(node.value)),
            "symbol": plain(Symbol(node.symbol)),
            "formula": plain(self.formula),
            "substitution": plain(self.substitution),
            "shape": list(node.shape),
            "unit": unit.value if unit else None,
            "lines": [plain(line) for line in self.lines],
        }


class Tabled(NamedTuple):
    table: Table
    title: str
    columns: list[str]
    rows: list[list[Term]]

    def to_dict(self) -> dict[str, Any]:
        rows = [[plain(cell) for cell in row] for row in self.rows]
        return {**_entry(self.table.title.key, self.title, rows), "columns": self.columns}


class Remark(NamedTuple):
    text: str

    def to_dict(self) -> dict[str, Any]:
        return _entry("note", "", self.text)


class Verified(NamedTuple):
    text: str
    lines: list[Term]
    holds: bool

    def to_dict(self) -> dict[str, Any]:
        return {"text": self.text, "lines": [plain(line) for line in self.lines], "holds": self.holds}


class Page(NamedTuple):
    lang: str
    title: str
    givens: list[Given]
    assumptions: list[str]
    working: list[Worked | Tabled | Remark]
    checks: list[Verified]
    meaning: str


def page(solution: Solution, lang: str, digits: int) -> Page:
    if not isinstance(digits, int) or not 0 <= digits <= MOST_DIGITS:
        raise InputError(say("digits", most=MOST_DIGITS))
    sheet = solution.sheet
    with strict():
        return Page(
            lang,
            solution.calculation.title.text(lang),
            givens(solution, lang),
            assumptions(solution, lang),
            [_block(solution, line, lang, digits) for line in sheet.working],
            [check for text, claim in sheet.checks if (check := _verified(text.text(lang), claim, digits))],
            " ".join(meaning.text(lang) for meaning in sheet.meanings),
        )


def givens(solution: Solution, lang: str) -> list[Given]:
    """The inputs in their declared order, leaving out the defaults that played no part."""
    calculation, sheet = solution.calculation, solution.sheet
    used = set(topological_order(*(step.node for step in solution.steps)))
    nodes: dict[str, list[Named]] = {}
    for node, name in sheet.givens.items():
        nodes.setdefault(name, []).append(node)
    shown = []
    for name, value in sheet.inputs.items():
        kind, label = calculation.kinds[name], calculation.label(name).text(lang)
        if name not in nodes and not isinstance(kind, Convention):
            setting = say("value", value=value).text(lang) if isinstance(value, bool) else kind.typed(value)
            shown.append(Given(label, Word(setting.replace(",", ", "))))
        elif name in nodes and not (used.isdisjoint(nodes[name]) and calculation.is_default(name, sheet.inputs)):
            shown += [Given("" if n else label, _stated(node, kind, value, lang)) for n, node in enumerate(nodes[name])]
    return shown


def _stated(node: Named, kind: Kind, given: Any, lang: str) -> Term:
    if isinstance(node.value, str) and not kind.symbol:
        return literal(node.value)
    unit = Unit.BYTES if isinstance(kind, DType) else getattr(kind, "unit", None)
    is_tiny = isinstance(node.value, float) and abs(node.value) < 1e-4 and float(f"{node.value:.3g}") == node.value
    digits = DIGITS if is_tiny else MOST_DIGITS  # every digit given, but 10⁻⁸ and not a row of zeros
    stated = (Symbol(node.symbol), EQUALS, lines.amount(node.value, unit, digits, lang))
    return Row((*stated, Sign(" "), Word(f"({given})")) if isinstance(kind, DType) else stated)


def assumptions(solution: Solution, lang: str) -> list[str]:
    """The conventions in force, then whatever else the calculation takes for granted."""
    calculation, sheet = solution.calculation, solution.sheet
    stated = [
        calculation.words.under("conventions", name)(value)
        for name, value in solution.conventions.items()
        if not (when := getattr(calculation.kinds[name], "when", "")) or np.any(sheet.inputs.get(when, False))
    ]
    return [message.text(lang) for message in (*stated, *sheet.assumptions.values())]


def title_of(solution: Solution, step: Step) -> Message | None:
    titles = solution.calculation.words.under("steps")
    return step.title or (titles(step.name) if titles.has(step.name) else None)


def step_title(solution: Solution, step: Step, lang: str) -> str:
    return title.text(lang) if (title := title_of(solution, step)) else ""


def _block(solution: Solution, line: Step | Table | Message, lang: str, digits: int) -> Worked | Tabled | Remark:
    if isinstance(line, Step):
        return Worked(line, step_title(solution, line, lang), *lines.worked(line.node, line.unit, digits, lang))
    if isinstance(line, Table):
        rows = [[lines.cell(cell, digits, lang) for cell in row] for row in line.rows]
        return Tabled(line, line.title.text(lang), [column.text(lang) for column in line.columns], rows)
    return Remark(line.text(lang))


def _verified(text: str, claim: Any, digits: int) -> Verified | None:
    try:
        comparison: Node = claim()
    except Undefined:  # a second route may be closed where the first was open
        return None
    return Verified(text, lines.compared(comparison, digits), bool(np.all(comparison.value)))


def _entry(name: str, title: str, value: Any) -> dict[str, Any]:
    return {"name": name, "title": title, "formula": "", "substitution": "", "value": value, "shape": [], "unit": None}
