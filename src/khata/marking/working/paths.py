"""Whether a value that the learner states lies on a solution's path, and which step its label names."""

import re
from functools import cached_property

import numpy as np

from khata.graph import Node, Value, topological_order
from khata.locale import LANGUAGES, Unit
from khata.marking.agreement import agrees, is_coarse, significant
from khata.marking.judge import UNIT_SIZES
from khata.marking.working.shapes import sizes
from khata.marking.working.spread import entries
from khata.marking.working.threads import Stated
from khata.notation import Answer, Quantity
from khata.notation import vocabulary as words
from khata.notation.measures import dimension_name
from khata.sheet import Solution
from khata.sheet.page import step_title
from khata.sheet.sheet import Step

MOST_NODES = 2000
DRIFT = 1e-4  # an ε that the learner left out moves a value this far at most

_IDLE = (words.FILLERS | words.SAYS | words.OPENERS | words.ROUGHLY | {"our", "my", "final"}) - {
    "total",
    "output",
    "var",
}
_COUNTED = frozenset({"values", "elements", "numbers", "entries", "floats", "scalars", "parameters", "params"})


class Claimed:
    """A stated value, ready to be held against a solution's."""

    def __init__(self, stated: Stated, line: int) -> None:
        self.stated, self.line, self.amount = stated, line, stated.amount
        self.values = entries(stated.amount.value)
        self.spans = list(zip(*map(entries, stated.span), strict=True))
        labels = [label for label in stated.labels if label not in _IDLE or (len(label) == 1 and stated.is_named)]
        self.label = _folded("".join(labels))
        self.last_labels = {_folded("".join(labels[-n:])) for n in (1, 2, 3)} - {""}
        self.concludes = not words.CONCLUSIONS.isdisjoint(stated.labels)

    @property
    def is_telling(self) -> bool:
        """Whether it has digits enough that meeting a value is no coincidence."""
        written = self.amount.written
        return (
            not written
            or len(written) > 1
            or significant(written[0].digits.normalize()) > 1
            or written[0].digits >= 100
        )

    @property
    def counts_values(self) -> bool:
        return self.amount.noun in _COUNTED or not _COUNTED.isdisjoint(self.stated.labels)

    def builds_on(self, earlier: Claimed) -> bool:
        work, digits = self.stated.work, {each.tree.text for each in earlier.amount.written or ()}
        if not work:
            return False
        return any(number.text in digits for number in work.numbers) or any(
            known.line == earlier.line for _, known in work.used
        )

    def restates(self, earlier: Claimed, unit: Unit | None) -> bool:
        """Whether it is an earlier value again, perhaps in another unit."""
        sizes = (1, *UNIT_SIZES.get(unit, {}).values())
        return any(self.is_among(earlier.amount.value, float(scale)) for size in sizes for scale in (size, 1 / size))

    def is_among(self, value: Value, scale: float = 1) -> bool:
        """Whether it is the value, or one of the value's entries, rows or columns."""
        array = _numbers(value) / scale
        if len(self.values) == 1:
            nearest = array.flat[np.abs(array - self.values[0]).argmin()] if array.size else np.nan
            return self._is_entry(0, float(nearest))
        size = len(self.values)
        rows = [array.ravel()] if array.size == size else []
        if array.ndim == 2 and max(array.shape) <= 64:
            rows += [row for row in (*array, *array.T) if row.size == size]
        return any(all(self._is_entry(n, float(entry)) for n, entry in enumerate(row)) for row in rows)

    def _is_entry(self, n: int, value: float) -> bool:
        low, high = self.spans[n]
        give = 0 if value.is_integer() else DRIFT * abs(value)
        if not np.isfinite(value) or low - give <= value <= high + give:
            return bool(np.isfinite(value))
        written = self.amount.written[n] if self.amount.written else None
        is_count = written is not None and written.tree.text.isdigit() and written.scale == 1 and not self.stated.rough
        if written is None or is_count:
            return False
        value /= float(written.scale)
        return agrees(written.digits, value) and not (
            self.stated.work and significant(written.digits) < 2 and is_coarse(written.digits, value)
        )

    def is_step(self, step: Step) -> bool:
        """As `is_among`, allowing for a unit that was left unsaid and for a share out of 100."""
        scales = (
            [1]
            if self.amount.measures
            else [1, *UNIT_SIZES.get(step.unit, {}).values(), *[0.01] * self.is_telling * (step.unit is None)]
        )
        return any(self.is_among(step.node.value, float(scale)) for scale in scales) or any(
            np.array_equal(shape, step.node.value) for shape in self._shapes
        )

    @cached_property
    def _shapes(self) -> list[Value]:
        """26×26×8 may state a shape, or the side of a square."""
        shape = sizes(self.amount.tree, self.amount.memory) if not self.amount.written else None
        return [shape, shape[:2], shape[-2:], *(size for size in shape if shape.count(size) > 1)] if shape else []

    @cached_property
    def answer(self) -> Answer:
        amount, unit = self.amount, self.amount.unit
        name, dimension = (unit.name, dimension_name(unit.dimension)) if unit else (None, None)
        quantities = []
        for n, value in enumerate(self.values):
            digits, scale, tree = amount.written[n] if amount.written else (None, 1, amount.tree)
            rough = self.stated.rough or scale != 1 or (digits is not None and "e" in tree.text.lower())
            quantities.append(Quantity(value, digits, scale, name, dimension, rough, Node(value)))
        return Answer(quantities, amount.node.shape, not amount.written)


class Path:
    """One way through a calculation: the right one, or one with a mistake or another convention."""

    def __init__(self, solution: Solution) -> None:
        self.solution = solution
        self.steps = [step for step in solution.steps if _numbers(step.node.value).size]

    @cached_property
    def _inner(self) -> list[Value]:
        nodes = topological_order(*(step.node for step in self.steps), *self.solution.sheet.givens)[-MOST_NODES:]
        return [array for node in nodes if (array := _numbers(node.value)).size]

    @cached_property
    def _scalars(self) -> Value:
        return np.concatenate([array.ravel() for array in self._inner] or [np.empty(0)])

    def steps_at(self, claimed: Claimed) -> list[Step]:
        return [step for step in self.steps if claimed.is_step(step)]

    def passes(self, claimed: Claimed) -> bool:
        """Whether the value turns up anywhere on the way, even inside a step."""
        if len(claimed.values) == 1:
            return claimed.is_among(self._scalars)
        return any(claimed.is_among(array) for array in self._inner)

    def is_given(self, claimed: Claimed) -> bool:
        return not claimed.stated.work and any(claimed.is_among(node.value) for node in self.solution.sheet.givens)

    def explains(self, values: list[Claimed]) -> int:
        """How many of the numbers met in working these values out lie on this path."""
        works = [claimed.stated.work.node for claimed in values if claimed.stated.work]
        met = {float(node.value) for node in topological_order(*works)[-MOST_NODES:] if not node.ndim}
        return sum(bool(np.isclose(self._scalars, value, rtol=1e-3).any()) for value in met)

    @cached_property
    def _labels(self) -> dict[str, list[Step]]:
        labels: dict[str, list[Step]] = {}
        for step in self.steps:
            titles = [step_title(self.solution, step, lang) for lang in LANGUAGES]
            for label in {_folded(label) for label in (step.name, step.node.symbol, *step.aka.split(","), *titles)} - {
                ""
            }:
                labels.setdefault(label, []).append(step)
        return labels

    def named_by(self, claimed: Claimed, *, loosely: bool = False) -> list[Step]:
        """The steps that go by this value's label; `loosely`, by its last words or with an index after them."""
        labels = [claimed.label]
        if loosely:
            labels += [*claimed.last_labels, *(label.rstrip("0123456789") for label in claimed.last_labels)]
        return next((self._labels[label] for label in labels if label in self._labels), [])


def _folded(label: str) -> str:
    """One spelling for σ² and σ^2, or for per token and per_token. Only a single letter keeps its case."""
    bare = words.name_key(label.strip()).replace("²", "2").replace("′", "'")
    bare = re.sub(r"[\s\-_^()]", "", bare).replace("∂", "d")
    return bare if len(bare.rstrip("0123456789'")) == 1 else bare.lower()


def _numbers(value: Value) -> Value:
    """A value as an array of floats, which is empty if it is not numbers."""
    if isinstance(value, bool | str | dict) or value is None:
        return np.empty(0)
    try:
        return np.asarray(value, dtype=float)
    except TypeError, ValueError, OverflowError:
        return np.empty(0)
