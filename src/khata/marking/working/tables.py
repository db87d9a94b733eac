"""The claims that a table makes across its cells: a heading's formula, a column of working, a row of totals."""

import re
from collections import Counter
from collections.abc import Iterator
from itertools import zip_longest
from typing import NamedTuple

from khata.marking.working.amounts import Amount
from khata.marking.working.cells import Cell
from khata.marking.working.certainty import FAINT, LIKELY, NEVER, Certainty
from khata.marking.working.comparing import Setting
from khata.marking.working.findings import Finding, failed, held
from khata.marking.working.memory import Known, Memory, key_of
from khata.marking.working.readings import match
from khata.marking.working.report import CHECKED, UNCHECKED, WRONG
from khata.marking.working.threads import Stated
from khata.marking.working.ways import Way
from khata.notation import vocabulary as words
from khata.notation.parser import CALL, MEASURED, SUM, Tree

MOST_COLUMNS = 24

_WORKING = re.compile(r"(?i)working|calc|comput|substitut|expression|arithmetic|হিসাব")
_LAST_ROW = "₋1"  # m_{t-1} is the m_t of the row above


class _Claim(NamedTuple):
    column: tuple[int, ...]
    finding: Finding
    is_announced: bool = False  # the heading says that the column holds working


class Table:
    """Whether a column follows its heading, or its neighbour, is learnt from the rows in which it does."""

    def __init__(self, memory: Memory) -> None:
        self.memory = memory
        self.rows: list[list[Cell]] = []
        self.stated: list[Stated] = []

    def add(self, row: list[Cell]) -> None:
        if any(cell.text.strip(" :-=─━+") for cell in row):
            self.rows.append(row[:MOST_COLUMNS])

    def findings(self) -> list[Finding]:
        if not self.rows:
            return []
        claims = [*self._under_headings(self.rows), *self._across(), *self._row_totals()]
        if not claims and len(self.rows) <= MOST_COLUMNS:
            claims += self._under_headings([[*filter(None, column)] for column in zip_longest(*self.rows)])
        support: Counter[tuple[int, ...]] = Counter()
        for claim in claims:
            support[claim.column] += -1 if claim.finding.verdict in (WRONG, UNCHECKED) else 1
        found = []
        for column, finding, is_announced in claims:
            if finding.suspected and (support[column] >= 0 or is_announced):
                finding = finding.suspected._replace(read_as=finding.read_as)
            found += [finding] if finding.verdict in CHECKED or is_announced else []
        return found + list(self._totals())

    def _under_headings(self, rows: list[list[Cell]]) -> Iterator[_Claim]:
        """A heading such as g² or `m = 0.9m + 0.1g` is worked out from the other cells of each row."""
        headings, names = rows[0], self.memory.names
        if len(rows) > 1 and len(headings) == len(rows[1]) + 1:  # a title stands before the headings
            headings = headings[1:]
        columns = [(heading, heading.name, heading.formula) for heading in headings]
        if not any(formula for *_, formula in columns):
            return
        keys = [key for _, name, _ in columns for key in (name, name + _LAST_ROW)]
        outside = {key: names[key] for key in keys if key in names}
        for row in rows[1:]:
            names.update(
                {name: self._known(cell) for (_, name, formula), cell in zip(columns, row, strict=False) if not formula}
            )
            for at, ((heading, name, formula), cell) in enumerate(zip(columns, row, strict=False)):
                if formula and name == key_of(formula):
                    names.pop(name, None)
                if cell.value and (left := Amount.of(formula, self.memory)) and left.used:
                    yield _Claim((at,), self._judged(left, str(heading.chain[-1]), cell.value, cell, heading))
                names[name] = self._known(cell)
            names.update({name + _LAST_ROW: names.get(name) for _, name, _ in columns})
        for key in keys:
            names.pop(key, None)
        names.update(outside)

    def _known(self, cell: Cell) -> Known | None:
        if (amount := cell.amount) is None:
            return None
        return Known(amount.value, *amount.span, cell.line, amount.unit, amount.tainted, self.memory.part)

    def _across(self) -> Iterator[_Claim]:
        """A cell of working is followed by its value."""
        for row in self.rows:
            headings = self.rows[0] if len(self.rows[0]) == len(row) else row
            values = [(n, cell.value) for n, cell in enumerate(row) if cell.value]
            for at, cell in enumerate(row):
                left, later = cell.amount, [(n, value) for n, value in values if n > at]
                if not (later and left and left.tree.parts) or left.written:
                    continue
                tries = [
                    (self._judged(left, str(cell.chain[-1]), value, row[n], headings[n]), n, value)
                    for n, value in later
                ]
                finding, n, value = min(tries, key=lambda each: each[0].verdict in (WRONG, UNCHECKED))
                yield _Claim((at, n), finding, len(later) == 1 and bool(_WORKING.search(headings[at].text)))
                if finding.verdict in CHECKED:
                    self.stated.append(Stated(value, value.span, tuple(row[0].words), left))
            if len(values) == 1 and values[0][0] and (known := self._known(row[values[0][0]])):
                self.memory.names[row[0].name] = known._replace(part=-1)

    def _totals(self) -> Iterator[Finding]:
        first = 1
        for at, row in enumerate(self.rows):
            is_called_total = not words.TOTALS.isdisjoint(row[0].words)
            is_bold_foot = row is self.rows[-1] and "**" in row[0].text and "**" not in self.rows[at - 1][0].text
            has_working = any(cell.amount and not cell.amount.written for cell in row)
            is_mean = row is self.rows[-1] and len(row[0].words) == 1 and words.VERBS.get(row[0].words[0]) == "mean"
            if at < 3 or has_working or not (is_called_total or is_bold_foot or is_mean):
                continue
            is_plain = len(row) == 2 if is_mean else is_called_total  # another column may hold a mean's weights
            sure = LIKELY if is_plain and first == 1 and len(row[0].words) < 3 else FAINT
            for n, cell in enumerate(row):
                above = [other[n] for other in self.rows[first:at] if len(other) == len(row)]
                if (finding := self._summed(above, cell, sure, is_mean)) and finding.verdict in CHECKED:
                    yield finding
            first = at + 1

    def _row_totals(self) -> Iterator[_Claim]:
        """A column headed Total may add up the cells to its left."""
        for n, heading in enumerate(self.rows[0]):
            for row in self.rows[1:] if words.TOTALS.intersection(heading.words) else ():
                if n < len(row) and (finding := self._summed(row[1:n], row[n], FAINT)):
                    yield _Claim((n, n), finding)

    def _summed(self, cells: list[Cell], total: Cell, sure: Certainty, is_mean: bool = False) -> Finding | None:
        parts = [cell.value.tree for cell in cells if cell.value]
        if len(parts) < 2 or not total.value:
            return None
        kind, text = (CALL, "mean") if is_mean else (SUM, "+" * (len(parts) - 1))
        if not (left := Amount.of(Tree(kind, text, parts, parts[0].start, parts[-1].end), self.memory)):
            return None
        shown = [str(cell.chain[-1]) for cell in cells if cell.value][:MOST_COLUMNS]
        claimed = f"mean({', '.join(shown)})" if is_mean else " + ".join(shown)
        return self._judged(left, claimed, total.value, total, None, sure)

    def _judged(
        self, left: Amount, claimed: str, right: Amount, cell: Cell, heading: Cell | None, sure: Certainty = FAINT
    ) -> Finding:
        memory, tree, rights = self.memory, right.tree, [right]
        if heading and heading is not cell and heading.unit and not right.measures:
            rights[:0] = filter(None, [Amount.of(Tree(MEASURED, heading.unit, (tree,), tree.start, tree.end), memory)])
        is_rough = any(sign in cell.text for sign in ("≈", "~", "approx"))
        setting = Setting(is_rough, score=heading is not None and not words.SCORES.isdisjoint(heading.words))
        lefts = [left, *filter(None, [None if heading else left.read(Way.FRESH)])]
        if found := match(lefts, rights, setting):
            memory.latest.append(Known(left.value, *left.span, cell.line))
            earlier = (memory.results.get(number.text) for number in left.numbers)
            finding = held(found, left.tainted or any(known.tainted for known in earlier if known))
        else:
            finding = failed(left, rights[0], claimed, NEVER if left.doubtful else sure, setting)
            if finding.verdict == WRONG:
                digits = right.numbers[0].text
                memory.note_result(digits, float(digits), float(digits), tainted=True)
        return finding._replace(read_as=f"{claimed} = {cell.chain[-1]}")
