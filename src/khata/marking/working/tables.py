"""The claims that a table makes across its cells: a heading's formula, a column of working, a row of totals."""

import re
from collections.abc import Iterator, Sequence
from itertools import zip_longest
from typing import TYPE_CHECKING, NamedTuple

from khata.marking.working.amounts import Amount, Way, is_name_like, key_of
from khata.marking.working.certainty import Certainty
from khata.marking.working.comparing import Setting, match
from khata.marking.working.findings import Finding, failed
from khata.marking.working.memory import Known, Memory
from khata.marking.working.report import CARRIED, CHECKED, CONVENTION, RIGHT, WRONG, say
from khata.marking.working.threads import Stated
from khata.notation.measures import is_measure
from khata.notation.parser import MEASURED, SUM, Tree
from khata.notation.prose import Passage, Side
from khata.notation.prose import vocabulary as words
from khata.notation.tokens import NAME

if TYPE_CHECKING:
    from khata.marking.working.reading import Heard

MOST_COLUMNS = 24

_BORDER = re.compile(r"(?<!\\)[|│┃]")
_HEADING_UNIT = re.compile(r"[(\[](?:in )?([^()\[\]\s]{1,12})[)\]]\W*$|(%)|^\W*([KMGT]i?B|ms)\W*$")
_WORKING = re.compile(r"(?i)working|calc|comput|formula|expression|arithmetic|how|math|হিসাব|সূত্র")


def cells(passage: Passage) -> list[Passage]:
    """The cells of a row in Markdown, LaTeX or tab-separated text; none if the passage is not a row."""
    text = passage.text.rstrip()
    if text.lstrip()[:1] in ("|", "│", "┃") and text[-1] in "|│┃" or text.count(" | ") > 1 and "=" not in text:
        border = _BORDER
    elif "\t" in text.lstrip("\t") and not re.search(r"\t\s*[=#≈]|[=≈]\s*\t", text):
        border = re.compile(r"\t")
    elif (
        " & " in text
        and text.endswith(("\\\\", "\\hline"))
        and "matrix" not in text
        and not re.search(r"&\s*(=|\\approx)", text)
    ):
        border = re.compile(r"(?<!\\)&")
    else:
        return []
    edges = [-1, *(found.start() for found in border.finditer(text)), len(text)]
    row = [Passage(passage.start + a + 1, text[a + 1 : b]) for a, b in zip(edges, edges[1:], strict=False)]
    row = row[not row[0].text.strip() and border is _BORDER : len(row) - (not row[-1].text.strip())]
    return row if len(row) > 1 else []


class Cell:
    def __init__(self, passage: Passage, heard: "Heard") -> None:
        self.text, self.start = passage.text, passage.start
        self.chain: Sequence[Side] = heard.chains[-1] if heard.chains else ()
        self.words = set(re.findall(r"[^\s*:()|]+", passage.text.lower()))
        thread = heard.threads[-1] if heard.threads else None
        self.amount = thread.amounts[0] if thread and thread.amounts and not thread.unread else None
        self.is_value = bool(
            self.amount and self.amount.written and not self.chain[0].before[:-1] and len(heard.chains) == 1
        )
        self.line = thread.memory.line if thread else 0


class _Claim(NamedTuple):
    column: object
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
        claims = list(self._under_headings(self.rows)) + list(self._across())
        if not claims and len(self.rows) <= MOST_COLUMNS:
            claims = list(
                self._under_headings([[cell for cell in column if cell] for column in zip_longest(*self.rows)])
            )
        agreeing: dict[object, int] = {}
        for claim in claims:
            agreeing[claim.column] = agreeing.get(claim.column, 0) + (
                1 if claim.finding.verdict in CHECKED and claim.finding.verdict != WRONG else -1
            )
        found = []
        for column, finding, is_announced in claims:
            if finding.suspected and (agreeing[column] >= 0 or is_announced):
                finding = finding.suspected
            found += [finding] if finding.verdict in CHECKED or is_announced else []
        return found + list(self._totals())

    def _under_headings(self, rows: list[list[Cell]]) -> Iterator[_Claim]:
        """A heading such as g² or `m = 0.9m + 0.1g` is worked out from the other cells of each row."""
        headings, memory = rows[0], self.memory
        names = [_heading_name(cell) for cell in headings]
        formulas = [_heading_formula(cell) for cell in headings]
        if not any(formulas):
            return
        outer = {key: memory.names.get(key) for name in names if name for key in (name, name + "₋1") if key in memory}
        for row in rows[1:]:
            for name, cell, formula in zip(names, row, formulas, strict=False):
                if name and name + "₋1" not in outer and name in memory and row is not rows[1]:
                    memory.bind(name + "₋1", memory.names[name])
                if name and not formula:
                    memory.bind(name, self._known(cell))
            for at, (name, cell, formula) in enumerate(zip(names, row, formulas, strict=False)):
                if formula and name and name == key_of(formula.tree or _NOTHING):
                    memory.names.pop(name, None)
                left = Amount.of(formula.tree, memory) if formula and cell.is_value else None
                if left and left.used and formula:
                    yield _Claim(("heading", at), self._judged(left, str(formula), cell, headings[at]))
                if name and formula:
                    memory.bind(name, self._known(cell))
        for name in filter(None, names):
            memory.names.pop(name, None)
        memory.names.update(outer)

    def _known(self, cell: Cell) -> Known | None:
        amount = cell.amount
        return amount and Known(amount.value, *amount.span, cell.line, amount.unit, amount.tainted, self.memory.part)

    def _across(self) -> Iterator[_Claim]:
        """A cell of working is followed by its value."""
        headings = self.rows[0]
        for row in self.rows:
            label = tuple(words.word_key(word) for word in re.findall(r"[^\s*:()|$`]+", row[0].text)[:6])
            for at, cell in enumerate(row[:-1]):
                later = [n for n in range(at + 1, len(row)) if row[n].is_value]
                if (
                    not later
                    or not cell.amount
                    or cell.amount.written
                    or not (cell.amount.numbers or cell.amount.tree.parts)
                ):
                    continue
                left, claimed = cell.amount, str(cell.chain[-1])
                tries = [
                    (n, self._judged(left, claimed, row[n], headings[n] if n < len(headings) else row[n]))
                    for n in later
                ]
                n, finding = next((pair for pair in tries if pair[1].verdict in (RIGHT, CARRIED, CONVENTION)), tries[0])
                yield _Claim(
                    ("across", at, n),
                    finding,
                    at < len(headings) and bool(_WORKING.search(headings[at].text)) and len(later) == 1,
                )
                if finding.verdict in CHECKED and (amount := row[n].amount):
                    self.stated.append(Stated(amount, amount.span, label, left, False))
            self._name_row(row)

    def _name_row(self, row: list[Cell]) -> None:
        name, values = _heading_name(row[0]), [cell for cell in row[1:] if cell.is_value]
        if name and len(values) == 1 and (known := self._known(values[0])):
            self.memory.bind(name, known._replace(part=-1))

    def _totals(self) -> Iterator[Finding]:
        first = 1
        for at, row in enumerate(self.rows):
            if (
                words.TOTALS.isdisjoint(row[0].words)
                or at < 3
                or any(cell.amount and not cell.amount.written for cell in row)
            ):
                continue
            for n, cell in enumerate(row):
                above = [
                    other[n].amount.tree
                    for other in self.rows[first:at]
                    if n < len(other) and other[n].is_value and other[n].amount
                ]  # type: ignore[union-attr]
                if cell.is_value and len(above) > 1:
                    tree = Tree(SUM, "+" * (len(above) - 1), above, above[0].start, above[-1].end)
                    left = Amount.of(tree, self.memory)
                    finding = left and self._judged(
                        left,
                        " + ".join(
                            str(other[n].chain[-1])
                            for other in self.rows[first:at][:20]
                            if n < len(other) and other[n].is_value
                        ),
                        cell,
                        cell,
                        Certainty.LIKELY if first == 1 and len(row[0].words) < 3 else Certainty.FAINT,
                    )
                    yield from [finding] if finding and finding.verdict in CHECKED else []
            first = at + 1

    def _judged(
        self, left: Amount, claimed: str, cell: Cell, heading: Cell, sure: Certainty = Certainty.FAINT
    ) -> Finding:
        right = cell.amount
        assert right is not None
        rights, tree = [right], right.tree
        unit = next(filter(None, (found := _HEADING_UNIT.search(heading.text[-40:])) and found.groups() or ()), "")
        if unit and is_measure(unit) and not right.measures and heading is not cell:
            rights = [
                *filter(None, [Amount.of(Tree(MEASURED, unit, (tree,), tree.start, tree.end), self.memory)]),
                right,
            ]
        rough = "≈" in cell.text or "~" in cell.text or "approx" in cell.text
        setting = Setting(rough, not words.SCORES.isdisjoint(heading.words))
        lefts = [left, *filter(None, [left.read(Way.FRESH)] if sure is Certainty.LIKELY else [])]
        read_as = f"{claimed} = {cell.chain[-1]}"
        if not (matched := match(lefts, rights, setting)):
            finding = failed(left, rights[0], claimed, Certainty.NEVER if left.doubtful else sure, setting)
            if finding.verdict == WRONG or finding.suspected:
                self.memory.note_result(
                    right.numbers[0].text, Known(0, *(float(right.numbers[0].text),) * 2, cell.line, None, True)
                )
            return finding._replace(
                read_as=read_as, suspected=finding.suspected and finding.suspected._replace(read_as=read_as)
            )
        if matched.convention:
            return Finding(CONVENTION, tree.start, tree.end, say(matched.convention), read_as=read_as)
        self.memory.latest.append(Known(left.value, *left.span, cell.line))
        return Finding(
            CARRIED
            if left.tainted or any(self.memory.results.get(number.text, _CLEAN).tainted for number in left.numbers)
            else RIGHT,
            tree.start,
            tree.end,
            read_as=read_as,
        )


_NOTHING = Tree(NAME, "", (), 0, 0)
_CLEAN = Known(0, 0, 0, 0)


def _heading_name(cell: Cell) -> str | None:
    tree = cell.chain[0].tree if cell.chain else None
    if tree and is_name_like(tree):
        return key_of(tree)
    alone = (
        re.fullmatch(r"[\s*$`]*(?:\w+ )*?([^\s*$`()]+)[\s*$`]*(?:\(.*\))?[\s*]*", cell.text[:80])
        if not cell.chain
        else None
    )
    return words.name_key(alone[1]) if alone else None


def _heading_formula(cell: Cell) -> Side | None:
    side = cell.chain[-1] if cell.chain else None
    return (
        side if side and side.tree and side.tree.parts and any(part.kind == NAME for part in side.tree.walk()) else None
    )
