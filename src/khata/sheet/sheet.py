"""The sheet that a calculation is worked on. It records the steps, and decides which way each trap falls."""

from collections.abc import Callable, Mapping, Sequence
from fractions import Fraction
from typing import Any, NamedTuple, cast

import numpy as np

from khata.graph import Named, Node, Undefined, Value, ceil, constant, log, log2, log10, same
from khata.locale import InputError, Message, Unit, Words

Override = Callable[[str, int, Value], Value]  # (a step's name, how often it has occurred before, its value) → a value

_say = Words("inputs")


class Slip(NamedTuple):
    """A mistake switched on. `way` picks among the wrong rules of a mistake that has several."""

    name: str
    way: int = 0


class Either:
    """The alternatives of a mistake that can be made in several ways."""

    def __init__(self, *ways: Any) -> None:
        self.ways = ways


class Step(NamedTuple):
    name: str
    node: Named
    unit: Unit | None
    title: Message | None
    aka: str  # other labels that people give it, split by commas
    is_result: bool


class Table(NamedTuple):
    title: Message
    columns: tuple[Message, ...]
    rows: list[list[Any]]


class Picture(NamedTuple):
    kind: str
    parts: dict[str, Any]


class Sheet:
    """One run of a calculation. `slips` are the mistakes to make on purpose; `override` may replace a step's value."""

    def __init__(
        self, words: Words, inputs: Mapping[str, Any], slips: tuple[Slip, ...] = (), override: Override | None = None
    ) -> None:
        self.words, self.inputs = words, inputs
        self._slips, self._override = dict(slips), override
        self._occurrences: dict[str, int] = {}
        self.givens: dict[Named, str] = {}  # the node, and the input that it came from
        self.working: list[Step | Table | Message] = []
        self.results: dict[str, Step | list[Step]] = {}
        self.traps: dict[str, int] = {}  # every mistake met, and in how many ways it can be made
        self.assumptions: dict[str, Message] = {}
        self.checks: list[tuple[Message, Callable[[], Node]]] = []
        self.meanings: list[Message] = []
        self.pictures: list[Picture] = []
        self.asked: tuple[str, ...] = ()

    # The working

    def step(
        self,
        name: str,
        work: Any,
        symbol: str = "",
        unit: Unit | None = None,
        *,
        aka: str = "",
        title: Message | str | None = None,
    ) -> Named:
        """Write a line of working. Its title is `[steps]`'s entry for `title`, or else for its name."""
        return self._write(name, work, symbol, unit, aka, title, is_result=False).node

    def result(
        self,
        name: str,
        work: Any,
        symbol: str = "",
        unit: Unit | None = None,
        *,
        aka: str = "",
        title: Message | str | None = None,
        each: bool = False,
    ) -> Named:
        """A step that is also an answer. With `each`, it is written in a loop and the answer is the list of them."""
        step = self._write(name, work, symbol, unit, aka, title, is_result=True)
        if each:
            earlier = self.results.setdefault(name, [])
            assert isinstance(earlier, list)
            earlier.append(step)
        else:
            self.results[name] = step
        return step.node

    def _write(
        self, name: str, work: Any, symbol: str, unit: Unit | None, aka: str, title: Any, *, is_result: bool
    ) -> Step:
        source = work if isinstance(work, Node) else constant(work)
        if unit is Unit.BYTES and isinstance(source.value, float | Fraction) and source.value % 1:
            source = ceil(source)
        value = source.value
        if isinstance(value, Fraction) or (unit is Unit.BYTES and isinstance(value, float)):
            value = float(value) if value % 1 else int(value)
        if not _is_finite(value, masked=not is_result):
            raise Undefined(source.op or same, (source,), OverflowError("too large"))
        written = value
        if self._override:
            self._occurrences[name] = self._occurrences.get(name, -1) + 1
            written = self._override(name, self._occurrences[name], value)
        node = Named(name, symbol or name, written, source if written is value else None)
        step = Step(name, node, unit, self.say("steps", title) if isinstance(title, str) else title, aka, is_result)
        self.working.append(step)
        return step

    def table(
        self, name: str | Message, columns: Sequence[str | Message], rows: list[list[Any]], **arguments: Any
    ) -> None:
        """Show a discrete procedure's bookkeeping. The headings are keys of `[columns]`, or stand as they are."""
        title = self.say("steps", name, **arguments) if isinstance(name, str) else name
        headings = tuple(self.say("columns", column) if isinstance(column, str) else column for column in columns)
        self.working.append(Table(title, headings, rows))

    def note(self, key: str, /, **arguments: Any) -> None:
        """Say something between two steps, such as why a decision fell as it did."""
        self.working.append(self.say("notes", key, **arguments))

    def assume(self, key: str, /, **arguments: Any) -> None:
        """State something from `[notes]` at the top, beside the conventions."""
        self.assumptions[key] = self.say("notes", key, **arguments)

    def check(self, key: str, claim: Callable[[], Node], /, **arguments: Any) -> None:
        """A comparison, such as `equal(total(p), 1)`, that verifies the work. It is computed when it is shown."""
        self.checks.append((self.say("checks", key, **arguments), claim))

    def meaning(self, key: str, /, **arguments: Any) -> None:
        self.meanings.append(self.say("meanings", key, **arguments))

    def picture(self, kind: str, /, **parts: Any) -> None:
        """Offer one of the pictures that `render.pictures` draws."""
        self.pictures.append(Picture(kind, parts))

    def ask(self, *results: str) -> None:
        """Which results a question asks for, the main one last. By default it asks for all of them."""
        self.asked = results

    def say(self, section: str, key: str, /, **arguments: Any) -> Message:
        """A sentence of this calculation's own, as for a title with a number in it."""
        values = {name: given.value if isinstance(given, Node) else given for name, given in arguments.items()}
        return Message(self.words.under(section), key, values)

    # Mistakes

    def trap[T](self, right: T, /, **mistakes: Any) -> T:
        """The right thing, unless one of these mistakes is switched on. Give a lambda for one that is dear or may fail.

        copies = s.trap(2, k_and_v_counted_once=1)
        """
        chosen: Any = right
        for keyword, wrong in mistakes.items():
            name = keyword.replace("_", "-")
            ways = wrong.ways if isinstance(wrong, Either) else (wrong,)
            self.traps[name] = max(len(ways), self.traps.get(name, 0))
            if self._slips.get(name, len(ways)) < len(ways):
                chosen = ways[self._slips[name]]
                chosen = chosen() if callable(chosen) and not callable(right) else chosen
        return cast(T, constant(chosen) if isinstance(right, Node) and not isinstance(chosen, Node) else chosen)

    def slips(self, mistake: str) -> bool:
        """Whether a mistake that changes the course of the work is switched on."""
        self.traps.setdefault(mistake, 1)
        return mistake in self._slips

    def ln(self, x: Any) -> Node:
        """The natural log, which learners take to another base."""
        self.assumptions["ln"] = _say("natural-logs")
        return self.trap(log, wrong_log_base=Either(log2, log10))(x)

    def log2(self, x: Any) -> Node:
        return self.trap(log2, wrong_log_base=Either(log, log10))(x)

    # Refusals

    def require(self, holds: Any, key: str, /, **arguments: Any) -> None:
        """Refuse impossible input with a sentence from `[errors]`, which names every input involved in backticks."""
        if not (holds.all() if isinstance(holds := getattr(holds, "value", holds), np.ndarray) else holds):
            raise InputError(self.say("errors", key, **arguments))

    def either(self, *names: str) -> None:
        """Exactly one of these inputs must be given."""
        given = [name for name in names if name in self.inputs]
        if len(given) != 1:
            raise InputError(_say("only-one-of", names=given) if given else _say("one-of", names=names))

    def needs(self, name: str, *others: str) -> None:
        """If this input is given, the others must be too."""
        missing = [other for other in others if other not in self.inputs]
        if name in self.inputs and missing:
            raise InputError(_say("needs", name=name, others=missing))

    def has_all(self, result: str, *names: str) -> bool:
        """Whether every optional input that a result needs is given. If only some are, a note says what is missing."""
        missing = [name for name in names if name not in self.inputs]
        if 0 < len(missing) < len(names):
            self.working.append(_say("also-give", result=result, others=missing))
        return not missing

    def same_shape(self, *names: str) -> None:
        """Those of these inputs that are given must have one shape."""
        shapes = {name: np.shape(self.inputs[name]) for name in names if name in self.inputs}
        if len(set(shapes.values())) > 1:
            raise InputError(_say("shapes-differ", names=list(shapes), shapes=[*map(shape_in_words, shapes.values())]))


def shape_in_words(shape: tuple[int, ...]) -> Message:
    if len(shape) == 2:
        return _say("a-matrix-of", rows=shape[0], columns=shape[1])
    return _say("a-list-of", entries=shape[0]) if shape else _say("scalar")


def _is_finite(value: Value, *, masked: bool) -> bool:
    """A step on the way may hold −∞, as masked scores do."""
    if isinstance(value, float):
        return value - value == 0
    if isinstance(value, np.ndarray) and value.dtype == float:
        return bool((value < np.inf).all() if masked else np.isfinite(value).all())
    return not isinstance(value, int) or value.bit_length() <= 1000
