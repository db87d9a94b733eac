"""The other ways to an answer: the same calculation with an earlier value pinned, another convention, or a mistake."""

import math
from collections.abc import Iterator, Mapping
from fractions import Fraction
from functools import cached_property
from itertools import combinations, islice
from typing import Any, NamedTuple

import numpy as np

from khata.graph import Node, Value
from khata.locale import Unit, Words
from khata.locale.numbers import Real
from khata.marking.agreement import is_same
from khata.sheet import Slip, Solution
from khata.sheet.choices import Convention

MOST_PAIRS = 120

_EVERYONES = Words("mistakes")

Changes = tuple[tuple[str, str], ...]


class Route(NamedTuple):
    """One way of working the problem. `factor` is a slip made on the final value alone, such as a lost sign."""

    slips: tuple[Slip, ...] = ()
    conventions: Changes = ()
    pinned: tuple[str, ...] = ()
    general: tuple[str, ...] = ()
    factor: Real = 1

    def then(self, other: Route) -> Route:
        return Route(
            self.slips + other.slips,
            self.conventions + other.conventions,
            self.pinned + other.pinned,
            self.general + other.general,
            self.factor * other.factor,
        )

    @property
    def mistakes(self) -> tuple[str, ...]:
        return (*(slip.name for slip in self.slips), *self.general)

    @property
    def verdict(self) -> str:
        if self.mistakes:
            return "mistake"
        return "follow-through" if self.pinned else "convention" if self.conventions else "right"


class Outcome:
    """What a route gives for one result."""

    def __init__(self, route: Route, solution: Solution, result: str) -> None:
        self.route, self.solution = route, solution
        self.nodes = [step.node for step in solution.steps_of(result)]
        self.value = solution[result]
        self.shape, self.entries = flattened(self.value)
        self.is_numeric = bool(self.entries) and all(type(entry) in (int, float) for entry in self.entries)
        if route.factor != 1 and self.is_numeric:
            self.entries = [_scaled(entry, route.factor) for entry in self.entries]

    def source(self, entry: int) -> tuple[Node, int]:
        """The node that holds an entry, and the entry's place in it."""
        for node in self.nodes:
            if entry < np.size(node.value):
                break
            entry -= np.size(node.value)
        return node, entry

    def is_like(self, other: Outcome) -> bool:
        if not (self.is_numeric and other.is_numeric):
            return bool(self.value == other.value)
        return len(self.entries) == len(other.entries) and all(map(is_same, self.entries, other.entries, strict=True))


class Alternatives:
    """The outcomes for one result, in the order that they are tried. None of them equals the truth.

    `pins` are the learner's earlier wrong answers. Nothing is worked out until it is asked for.
    """

    def __init__(self, solution: Solution, result: str, pins: Mapping[str, Value] | None = None) -> None:
        self.solution, self.result, self.pins = solution, result, pins or {}
        self.truth = Outcome(Route(), solution, result)
        self.unit = solution.steps_of(result)[0].unit

    @cached_property
    def followed(self) -> list[Outcome]:
        """From all the earlier wrong answers, or from any one. One that makes this answer a bare 0 earns nothing."""
        choices = dict.fromkeys([tuple(self.pins), *((name,) for name in self.pins)]) if self.pins else {}
        return [found for found in self._outcomes(Route(pinned=names) for names in choices) if any(found.entries)]

    @cached_property
    def conventional(self) -> list[Outcome]:
        kinds = self.solution.calculation.kinds
        others = [
            (name, other)
            for name, value in self.solution.conventions.items()
            if isinstance(kind := kinds[name], Convention) and (other := kind.other(value))
        ]
        choices = [*combinations(others, 1), *combinations(others, 2)]
        return self._outcomes(Route(conventions=changes) for changes in choices)

    @cached_property
    def own_mistakes(self) -> list[Outcome]:
        """In the order of the calculation's `[mistakes]`, so that of two that give one value the likelier is named."""
        rank = {name: n for n, name in enumerate(self.solution.calculation.words.under("mistakes").table("en"))}
        own = (slip for slip in self.solution.slips if not _EVERYONES.has(slip.name))
        return self._outcomes(Route((slip,)) for slip in sorted(own, key=lambda slip: rank.get(slip.name, len(rank))))

    @cached_property
    def mistaken(self) -> list[Outcome]:
        """One mistake each: the calculation's own first, then those that any calculation can meet."""
        general = [Route((slip,)) for slip in self.solution.slips if _EVERYONES.has(slip.name)]
        return self.own_mistakes + self._outcomes([*general, *self._on_the_final_value()])

    @cached_property
    def compound(self) -> list[Outcome]:
        """Two departures at once: a mistake on top of a follow-through, a convention or another mistake."""
        singles = [found.route for found in (*self.followed, *self.conventional, *self.mistaken)]
        pairs = (
            first.then(second)
            for first, second in combinations(singles, 2)
            if not set(first.mistakes) & set(second.mistakes)
            and not (first.pinned and second.pinned)
            and not (first.conventions and second.conventions)
            and not (first.general and second.general)
        )
        return self._outcomes(islice(pairs, MOST_PAIRS))

    def _on_the_final_value(self) -> Iterator[Route]:
        if not self.truth.is_numeric:
            return
        for mistake, factors in _FACTORS.get(self.unit, {}).items():
            yield from (Route(general=(mistake,), factor=factor) for factor in factors)
        yield Route(general=("sign-flipped",), factor=-1)

    def _outcomes(self, routes: Any) -> list[Outcome]:
        worked = ((route, self._worked(route)) for route in routes)
        found = [Outcome(route, way, self.result) for route, way in worked if way and self.result in way]
        return [outcome for outcome in found if not outcome.is_like(self.truth)]

    def _worked(self, route: Route) -> Solution | None:
        if not route.pinned:
            return self.solution.variant(route.slips, route.conventions)
        loops = {name for name in route.pinned if isinstance(self.solution.sheet.results[name], list)}

        def pin(name: str, occurrence: int, value: Value) -> Value:
            if name not in route.pinned:
                return value
            return self.pins[name][occurrence] if name in loops else self.pins[name]

        return self.solution.rerun(*route.slips, changed=dict(route.conventions), override=pin)


_FACTORS: dict[Unit | None, dict[str, tuple[Real, ...]]] = {
    Unit.BYTES: {"bits-vs-bytes": (8, Fraction(1, 8))},
    Unit.NATS: {"wrong-log-base": (1 / math.log(2), 1 / math.log(10))},
    Unit.BITS: {"wrong-log-base": (math.log(2), math.log10(2))},
}


def flattened(value: Any) -> tuple[tuple[int, ...], list[Any]]:
    """The shape and the entries of nested lists. Rows of unequal length count as one long list."""
    if not isinstance(value, list):
        return (), [value]
    if not value or not isinstance(value[0], list):
        return (len(value),), value
    shapes, rows = zip(*map(flattened, value), strict=True)
    entries = [entry for row in rows for entry in row]
    return (len(value), *shapes[0]) if len(set(shapes)) == 1 else (len(entries),), entries


def _scaled(entry: Real, factor: Real) -> Real:
    scaled = entry * factor
    return (float(scaled) if scaled % 1 else int(scaled)) if isinstance(scaled, Fraction) else scaled
