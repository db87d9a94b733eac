"""What the lines so far have established: the learner's names, and where each written number came from."""

from collections import deque
from typing import Any, NamedTuple

from khata.graph import Value
from khata.notation.measures import Measure

MOST_RECENT = 24


class Known(NamedTuple):
    """A value as the learner wrote it, in base units, with the span that the unrounded value lies in."""

    value: Value
    low: Value
    high: Value
    line: int
    measure: Measure | None = None
    tainted: bool = False  # it is wrong, or was worked from something wrong
    part: int = -1  # a name is certain only within the part that gave it its value


class Memory:
    def __init__(self) -> None:
        self.names: dict[str, Known | None] = {}  # None for a name whose value could not be read
        self.results: dict[str, Known] = {}  # by their digits, without sign or unit
        self.seen: dict[float, int] = {}  # the last line that each number stood on
        self.measures: dict[str, Measure] = {}  # the unit last written after these digits
        self.latest: deque[Known] = deque(maxlen=MOST_RECENT)
        self.part = self.line = 0
        self.has_milliseconds = False
        self._undo: list[tuple[dict[Any, Any], Any, Any]] = []
        self._latest: tuple[Known, ...] = ()

    def __contains__(self, name: object) -> bool:
        return name in self.names

    def bind(self, name: str, known: Known | None) -> None:
        self._set(self.names, name, known)

    def doubt(self, name: str) -> None:
        """The name may by now stand for something else."""
        if known := self.names.get(name):
            self.bind(name, known._replace(part=-1))

    def note_result(self, digits: str, known: Known) -> None:
        """Two results with the same digits cannot be told apart later, so the digits stand for either."""
        if earlier := self.results.get(digits):
            known = known._replace(low=min(known.low, earlier.low), high=max(known.high, earlier.high))
        self._set(self.results, digits, known)

    def note_measure(self, digits: str, measure: Measure) -> None:
        self.measures[digits] = measure
        self.has_milliseconds |= measure.name == "ms"

    def mark(self) -> None:
        """Start a trial that `undo` can take back."""
        self._undo.clear()
        self._latest = tuple(self.latest)

    def undo(self) -> None:
        while self._undo:
            table, key, value = self._undo.pop()
            if value is ...:
                del table[key]
            else:
                table[key] = value
        self.latest = deque(self._latest, MOST_RECENT)

    def _set(self, table: dict[Any, Any], key: Any, value: Any) -> None:
        self._undo.append((table, key, table.get(key, ...)))
        table[key] = value
