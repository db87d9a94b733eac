"""What the lines so far have established: the learner's names, and where each written number came from."""

from collections import deque
from typing import Any, NamedTuple

import numpy as np

from khata.graph import Value
from khata.notation.functions import function_named
from khata.notation.measures import Measure
from khata.notation.parser import CALL, GROUP, INDEX, LIST, POWER, Tree
from khata.notation.tokens import NAME
from khata.notation.vocabulary import name_key

MOST_RECENT = 24
LONGEST_NAME = 40  # characters, for a formula that is used as one

_RENEWED = ("new", "next", "updated", "'")


class Known(NamedTuple):
    """A value as the learner wrote it, in base units, with the span that the unrounded value lies in."""

    value: Value
    low: Value
    high: Value
    line: int
    measure: Measure | None = None
    tainted: bool = False  # it is wrong, or was worked from something wrong
    part: int = -1  # a name is certain only within the part that gave it its value
    start: int = -1  # its place in the working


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
        self._latest = self.latest

    def bind(self, name: Tree, known: Known | None) -> None:
        """Give a name its value, or each name of `lr, mu` an entry. After w_new is found, w may mean either."""
        if name.kind == LIST:
            unpacks = known is not None and np.shape(known.value)[:1] == (len(name.parts),)
            for n, part in enumerate(name.parts):
                self.bind(part, _entry(known, n) if known and unpacks else None)
            return
        key = key_of(name)
        self._set(self.names, key, known)
        if key.endswith(_RENEWED) or key.startswith(_RENEWED):
            for stem in {key.removesuffix(mark).removeprefix(mark) for mark in _RENEWED} - {key}:
                if old := self.names.get(stem):
                    self._set(self.names, stem, old._replace(part=-1))

    def is_matrix_product(self, key: str) -> bool:
        """Wx may name a value, but it also claims to be W times x."""
        if len(key) != 2 or key in self.names:
            return False
        return [np.ndim(known.value) for letter in key if (known := self.names.get(letter))] in ([2, 1], [2, 2])

    def note_result(self, digits: str, low: float, high: float, tainted: bool) -> None:
        """Two results with the same digits cannot be told apart later, so the digits stand for either."""
        if earlier := self.results.get(digits):
            low, high = min(low, earlier.low), max(high, earlier.high)
        self._set(self.results, digits, Known(low, low, high, self.line, None, tainted))

    def note_measure(self, digits: str, measure: Measure) -> None:
        self.measures[digits] = measure
        self.has_milliseconds |= measure.name == "ms"

    def mark(self) -> None:
        """Start a trial that `undo` can take back."""
        self._undo.clear()
        self._latest = self.latest.copy()

    def undo(self) -> None:
        while self._undo:
            table, key, value = self._undo.pop()
            if value is ...:
                del table[key]
            else:
                table[key] = value
        self.latest = self._latest.copy()

    def _set(self, table: dict[Any, Any], key: Any, value: Any) -> None:
        self._undo.append((table, key, table.get(key, ...)))
        table[key] = value


def _entry(known: Known, n: int) -> Known:
    value, low, high = (array[n] if array.ndim > 1 else array.item(n) for array in known[:3])
    return known._replace(value=value, low=low, high=high)


def key_of(tree: Tree) -> str:
    """The spelling under which a name is remembered. σ², len(c) and z[0] can be names too."""
    if tree.kind == NAME:
        return name_key(tree.text)
    if tree.kind == GROUP:
        return key_of(tree.parts[0])
    if not tree.parts or tree.end - tree.start > LONGEST_NAME:
        return "" if tree.parts else tree.text
    parts = [key_of(part) for part in tree.parts]
    return "^".join(parts) if tree.kind == POWER else f"{tree.text or tree.kind}({','.join(parts)})"


def is_name_like(tree: Tree) -> bool:
    if tree.kind not in (POWER, CALL, INDEX) or not key_of(tree):
        return tree.kind == NAME
    return any(part.kind == NAME for part in tree.walk()) or (tree.kind == CALL and not function_named(tree.text))
