"""Go through a working line by line, collecting a finding for each claim and every value that it states."""

import re
from bisect import bisect_right
from collections import defaultdict, deque
from itertools import accumulate, groupby, pairwise

from khata.marking.working.cells import Cell
from khata.marking.working.certainty import FAINT, SURE
from khata.marking.working.copying import Copies
from khata.marking.working.findings import Finding
from khata.marking.working.hearing import Context, Cues, Hearing
from khata.marking.working.memory import key_of
from khata.marking.working.tables import Table
from khata.marking.working.threads import Stated
from khata.notation.measures import measure
from khata.notation.parser import MEASURED
from khata.notation.prose import Link, Passage, cells, passages
from khata.notation.tokens import NUMBER, Commas, folded, tokenize

MOST_VALUES = 200  # the last that a working states, which are kept to be held against a calculation

_TIGHT_COMMA = re.compile(r"\d,\d|\d \d{3}")
_DECIMAL_COMMA = re.compile(r"[=≈] *-?(?:0,\d+|\d+,(?:\d\d?|\d{4,}))(?![\d,])")
_JOINTS = {link: f" {link} " for link in Link} | {Link.NONE: "; ", Link.SAYS: " = ", Link.COMMENT: " = "}
_RULE = re.compile(r"\s*+[-_=─—]{3,}+\s*")
_BLOCK = re.compile(r"\s*+(?:for|while|def|if|elif|else)\b.{0,200}:\s*+(?:#.*)?$")
_CARRIES_ON = re.compile(r"[\s&$]*+(?:\+|(?:[×*/−-]|\\times|\\cdot|x )\s*+[\d(\\])")


def _spelling(passage: Passage, commas: Commas) -> tuple[str, ...]:
    return tuple([token.text for token in tokenize(passage.text, commas)])


class Reader:
    """Reads its lines when made. Run it within `graph.strict()`."""

    def __init__(self, lines: list[str]) -> None:
        self.lines = lines
        self.starts = [0, *accumulate(len(line) + 1 for line in lines)]
        self.findings: list[Finding] = []
        self.read_as: defaultdict[int, list[str]] = defaultdict(list)  # in pieces, by line
        self.stated: deque[Stated] = deque(maxlen=MOST_VALUES)
        whole = folded("\n".join(lines))
        has_decimal_commas = _DECIMAL_COMMA.search(whole) and not re.search(r"\d\.\d", whole)
        self._commas = Commas.DECIMAL if has_decimal_commas else Commas.GROUP
        self._context, self._copies = Context(), Copies(whole)
        self._memory = self._context.memory
        rows = ((passage, cells(passage)) for passage in passages(lines))
        for is_table, group in groupby(rows, lambda pair: bool(pair[1])):
            if is_table:
                self._read_table([row for _, row in group])
            else:
                self._read_lines([passage for passage, _ in group])

    def line_at(self, place: int) -> int:
        return bisect_right(self.starts, place)

    def _read_table(self, rows: list[list[Passage]]) -> None:
        table = Table(self._memory)
        for row in rows:
            table.add([Cell(cell, self._hear(cell, Cues())) for cell in row])
        self.findings += table.findings()
        self.stated += table.stated
        self._context.open = []

    def _read_lines(self, lines: list[Passage]) -> None:
        link, loop_indent = Link.NONE, None
        for passage, following in pairwise([*lines, Passage(0, "")]):
            if _RULE.fullmatch(passage.text):
                link = Link.EQUALS if self._ends_in_column() else Link.NONE
                continue
            if _BLOCK.match(passage.text):
                loop_indent = passage.indent
            elif loop_indent is not None and passage.indent <= loop_indent:
                loop_indent = None
            self._memory.part += passage.new_part
            limit = SURE if loop_indent is None else FAINT
            link = Link.COMMENT if passage.output else Link.NONE if passage.prompt else link
            self._hear(passage, Cues(link, limit, bool(_CARRIES_ON.match(following.text))))
            self._memory.part += loop_indent is not None  # a loop gives its names many values
            link = Link.COMMENT if passage.prompt else Link.NONE

    def _ends_in_column(self) -> bool:
        """Whether numbers have been set one under another, so that their total comes below the rule."""
        return any(thread.side and thread.side.carries_on and not thread.links for thread in self._context.open[-1:])

    def _hear(self, passage: Passage, cues: Cues) -> Hearing:
        memory = self._memory
        memory.line = self.line_at(passage.start)
        memory.mark()
        heard = Hearing(passage, self._commas, self._context, cues)
        if (heard.wrong or heard.unchecked) and _TIGHT_COMMA.search(folded(passage.text)):
            heard = self._with_other_commas(passage, cues, heard)
        self.findings += heard.findings
        self.findings += [] if heard.wrong else self._copies.miscopied(heard.threads, memory)
        self._note(heard)
        return heard

    def _with_other_commas(self, passage: Passage, cues: Cues, first: Hearing) -> Hearing:
        """A comma may group thousands, mark decimals or part a list. Take a meaning under which the line is right."""
        readings = {_spelling(passage, commas): commas for commas in reversed(Commas)}
        del readings[_spelling(passage, self._commas)]
        if not readings:
            return first
        for commas in Commas:
            if commas in readings.values():
                self._memory.undo()
                trial = Hearing(passage, commas, self._context, cues)
                is_better = (trial.wrong, trial.unchecked) < (first.wrong, first.unchecked)
                if is_better and not trial.wrong and trial.checked >= max(first.checked, 1):
                    return trial
        self._memory.undo()
        return Hearing(passage, self._commas, self._context, cues)

    def _note(self, heard: Hearing) -> None:
        context, memory = self._context, self._memory
        self._copies.note(heard.threads, memory)
        for chain in heard.chains:
            if len(chain) > 1 or chain[0].link or len(chain[0].tokens) > 2:  # not just a number in a sentence
                for side in chain:
                    self.read_as[self.line_at(side.start)] += _JOINTS[side.link], str(side)
        for side in heard.sides:
            for token in side.tokens:
                if token.kind == NUMBER:
                    memory.seen[float(token.text)] = memory.line
            if (tree := side.tree) and tree.kind == MEASURED and (unit := measure(tree.text)).scale != 1:
                memory.note_measure(tree.parts[0].text, unit)
        for thread in heard.threads:
            self.stated += thread.stated
            for name in thread.names:
                context.name(key_of(name), thread)
        if heard.sides:
            context.open, context.sides = heard.threads, heard.sides
