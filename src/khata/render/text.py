"""A document as text: labels in a margin, and the rest beside them.

With no `width`, as in a pipe, each line of working is one line. With one, long lines break at `=` and matrices stand
in rows.
"""

import re
from collections.abc import Sequence
from itertools import pairwise

from khata.graph.printer import plain
from khata.graph.terms import Matrix, Term, stages
from khata.render.columns import cells, filled, hanging, padded, wrapped
from khata.render.document import Block, Document, Entry, Grid, Maths, Prose, Verbatim, harmless, pieces

WIDEST_LABEL = 24  # cells; a longer one gets a line to itself
NARROWEST_BODY = 44  # with less room than this beside the labels, they all do
GAP = "  "

_STYLES = {"strong": "1", "quiet": "2", "wrong": "31", "right": "32", "unsure": "33", "code": "35", "label": "36"}


def printed(document: Document, width: int | None = None, colour: bool = False) -> str:
    pen = Pen(colour)
    widest = WIDEST_LABEL if width is None else min(WIDEST_LABEL, width - NARROWEST_BODY)
    labels = [cells(entry.label) for part in document.sections.values() for entry in part if entry.role != "part"]
    margin = max((label for label in labels if label <= widest), default=0) if widest >= 8 else 0
    paragraphs = [pen.prose(document.title, width, "strong")] if document.title else []
    for entries in document.sections.values():
        paragraphs.append([line for entry in entries for line in pen.entry(entry, margin, width)])
    return "\n\n".join(map("\n".join, paragraphs))


class Pen:
    """Writes each kind of block as lines that fit the room given, if any is."""

    def __init__(self, colour: bool) -> None:
        self.colour = colour

    def styled(self, text: str, style: str) -> str:
        return f"\x1b[{_STYLES[style]}m{text}\x1b[0m" if self.colour and text and style in _STYLES else text

    def entry(self, entry: Entry, margin: int, width: int | None) -> list[str]:
        if entry.role == "summary":
            return [line for block in entry.blocks for line in self.block(block, width, entry)]
        room = width and width - margin - len(GAP)
        lines = [line for block in entry.blocks for line in self.block(block, room, entry)]
        label, style = harmless(entry.label), entry.tone if entry.tone in _STYLES else "label"
        if cells(label) > margin:
            return [*self.prose(label, width, style), *hanging(" " * margin + GAP, lines)]
        return hanging(padded(self.styled(label, style), margin) + GAP, lines)

    def block(self, block: Block, room: int | None, entry: Entry) -> list[str]:
        match block:
            case Maths(term, aside):
                *lines, last = self.maths(term, room, is_result=entry.tone == "result" and block is entry.blocks[-1])
                return [*lines, *filled([last, "    " + self.styled(aside, "quiet")] if aside else [last], room)]
            case Prose(text, tone):
                return self.prose(text, room, tone)
            case Grid(columns, rows):
                return self.grid(columns, rows, room)
            case Verbatim():
                return self.verbatim(*block.parts, room)

    def prose(self, text: str, room: int | None, style: str = "") -> list[str]:
        if not self.colour:
            return wrapped(harmless(text), room)
        # Each word is styled alone, so that a line may break between any two.
        runs = [[self.styled(word, "code" if code else style) for word in run.split(" ")] for run, code in pieces(text)]
        return wrapped("".join(map(" ".join, runs)), room)

    def maths(self, term: Term, room: int | None, *, is_result: bool = False) -> list[str]:
        if room is None and not self.colour:
            return [harmless(plain(term))]
        *_, answer = chain = stages(term)
        written = [harmless(plain(stage)) for stage in chain]
        last, style = len(chain) - 1, "strong" if is_result else ""
        has_rows = isinstance(answer, Matrix) and len(answer.rows) > 1
        if room is None or (cells(" = ".join(written)) <= room and not has_rows):
            return [" = ".join([*written[:last], self.styled(written[last], style)])]
        if not last:
            return _broken(term, room)
        # The name stays on the first line, and every equals sign stands under the first.
        name, lines = written[0] if cells(written[0]) <= room // 3 else "", []
        margin = cells(name) + 1 if name else 2
        for n, stage in enumerate(chain[1:], 1):
            parts = _broken(stage, room - margin - 2)
            lines += hanging("= ", [self.styled(part, style if n == last else "") for part in parts])
        return hanging(name + " ", lines) if name else [*_broken(chain[0], room), *hanging(GAP, lines)]

    def grid(self, columns: Sequence[str], rows: Sequence[Sequence[Term | str]], room: int | None) -> list[str]:
        """Columns side by side, the last wrapping in what is left. If too little is, each cell gets its own line."""
        headings = [[self.styled(harmless(column), "quiet") for column in columns]] if columns else []
        table = headings + [[self.cell(cell, None)[0] for cell in row] for row in rows]
        widths = [max(cells(row[n]) for row in table if n < len(row)) for n in range(max(map(len, table), default=0))]
        left = room and room - sum(widths[:-1]) - len(GAP) * (len(widths) - 1)
        if room and left is not None and widths and left < min(widths[-1], 24):
            return [line for row in rows for line in self.stacked(columns, row, room)]
        lines = []
        for written, row in zip(table, [*headings, *rows], strict=True):
            head = "".join(padded(cell, width) + GAP for cell, width in zip(written[:-1], widths, strict=False))
            is_ready = left is None or (headings and written is table[0])
            lines += hanging(head, written[-1:] if is_ready else self.cell(row[-1], left))
        return lines

    def stacked(self, columns: Sequence[str], row: Sequence[Term | str], room: int) -> list[str]:
        lines = []
        for n, cell in enumerate(row):
            heading = self.styled(harmless(columns[n]) + ": ", "quiet") if n < len(columns) and columns[n] else ""
            head = (GAP if n else "") + heading
            if cells(head) > room // 2:
                lines += wrapped(head.rstrip(), room)
                head = 2 * GAP
            lines += hanging(head, self.cell(cell, room - cells(head)))
        return [line for line in lines if line]

    def cell(self, cell: Term | str, room: int | None) -> list[str]:
        if not isinstance(cell, str):
            return self.maths(cell, room)
        if name := re.fullmatch("`([^`]+)`", cell):  # alone in its column, it needs no quoting
            return [self.styled(harmless(name[1]), "code")]
        return self.prose(cell, room)

    def verbatim(self, before: str, span: str, after: str, room: int | None) -> list[str]:
        if not span:
            return [before + after]
        if room and cells(before + span + after) > room:  # wrapped, the line would part from its pointer
            side = max(room - cells(span), 8) // 2
            before = before if len(before) <= side else "…" + before[1 - side :]
            after = after if len(after) <= side else after[: side - 1] + "…"
        pointer = " " * cells(before) + self.styled("^" * max(cells(span), 1), "wrong")
        return [before + self.styled(span, "wrong") + after, pointer]


def _broken(stage: Term, room: int) -> list[str]:
    """One stage on as many lines as it needs: a matrix by rows, anything else after a comma or a sign."""
    if isinstance(stage, Matrix):
        rows = [[harmless(plain(entry)) for entry in row] for row in stage.rows]
        widths = [max(len(row[n]) for row in rows if n < len(row)) for n in range(max(map(len, rows), default=0))]
        lines = [f"[{', '.join(map(str.rjust, row, widths, strict=False))}]," for row in rows]
        if lines and len(max(lines, key=len)) < room:
            return hanging("[", [*lines[:-1], lines[-1][:-1] + "]"])
    text = harmless(plain(stage))
    if cells(text) <= room:
        return [text]
    # A sign that ends a line stands apart, since "3×" alone means threefold.
    return [re.sub(r"(?<=\S)(?=[×·/]$)", " ", line) for line in filled(_units(text, room - 1), room - 1)]


def _units(text: str, room: int) -> list[str]:
    """Pieces that fit a line, cut at the loosest joints: outside brackets before inside, and at + before ×."""
    if cells(text) <= room:
        return [text]
    joints: dict[int, list[int]] = {}
    depth = 0
    for mark in re.finditer(r"(?P<loose>[,+−] )|[⊙⊗/] |[×·/ ](?![+−⊙⊗/] )|(?P<open>[(\[{])|(?P<close>[)\]}])", text):
        if mark["open"] or mark["close"]:
            depth += 1 if mark["open"] else -1
        elif mark.end() < len(text):
            joints.setdefault(2 * depth + (not mark["loose"]), []).append(mark.end())
    if not joints:
        return [text]
    cuts = [0, *joints[min(joints)], len(text)]
    return [unit for start, end in pairwise(cuts) for unit in _units(text[start:end], room)]
