"""Go through a working line by line, collecting a finding for each claim and every value that it states."""

import copy
import re
from bisect import bisect_right
from itertools import accumulate
from typing import NamedTuple

from khata.marking.working.amounts import key_of
from khata.marking.working.certainty import Certainty
from khata.marking.working.comparing import Setting
from khata.marking.working.copying import Copies
from khata.marking.working.findings import Finding
from khata.marking.working.memory import Memory
from khata.marking.working.report import CHECKED, UNCHECKED, WRONG
from khata.marking.working.spoken import spoken_claims
from khata.marking.working.tables import Cell, Table, cells
from khata.marking.working.threads import Stated, Thread
from khata.notation.measures import measure
from khata.notation.parser import CALL, MEASURED, POWER, PRODUCT, SUM
from khata.notation.prose import Chain, Link, Passage, Side, passages, read_chains
from khata.notation.prose import vocabulary as words
from khata.notation.tokens import NAME, NUMBER, Commas, folded, tokenize

_TIGHT_COMMA = re.compile(r"\d,\d|\d \d{3}")
_DECIMAL_COMMA = re.compile(r"[=≈] *-?(?:0,\d+|\d+,(?:\d\d?|\d{4,}))(?![\d,])")
_RESTATING = (Link.EQUALS, Link.ROUGHLY, Link.COMMENT)
_RULE = re.compile(r"\s*[-_=─—]{3,}\s*")
_DISOWNED = re.compile(r"(?:which|that) (?:is|was) wrong(?! \?)")
_BLOCK = re.compile(r"\s*(?:for|while|def|if|elif|else)\b.*:\s*(?:#.*)?$")
_CARRIES_ON = re.compile(r"[\s&$]*(?:[+×*/-]|\\times|\\cdot|x )\s*[\d(\\]")


class Heard(NamedTuple):
    """What came of one passage, or of one cell of a table."""

    findings: list[Finding]
    threads: list[Thread]
    chains: list[Chain]


class Reader:
    def __init__(self, lines: list[str]) -> None:
        self.lines = lines
        self.starts = [0, *accumulate(len(line) + 1 for line in lines)]
        whole = folded("\n".join(lines))
        self.commas = (
            Commas.DECIMAL if _DECIMAL_COMMA.search(whole) and not re.search(r"\d\.\d", whole) else Commas.GROUP
        )
        self.memory, self.copies = Memory(), Copies(whole)
        self.findings: list[Finding] = []
        self.sides: list[Side] = []
        self.stated: list[Stated] = []
        self.open: list[Thread] = []  # the last line's chains, which a line that starts with = carries on
        self.earlier: list[Side] = []
        self.by_name: dict[str, Thread] = {}  # the chain that last gave each name its value

    def line_at(self, place: int) -> int:
        return bisect_right(self.starts, place)

    def read(self) -> None:
        table, block, prompted, ruled = None, None, False, False
        every = list(passages(self.lines))
        for passage, following in zip(every, [*every[1:], None], strict=False):
            self.memory.line = self.line_at(passage.start)
            if row := cells(passage):
                table = table or Table(self.memory)
                table.add([Cell(part, self.hear(part, Link.NONE, Certainty.SURE)) for part in row])
                continue
            if table:
                self._close(table)
                table = None
            self.memory.part += passage.new_part
            block = (
                passage.indent
                if _BLOCK.match(passage.text[:200])
                else block
                if block is not None and passage.indent > block
                else None
            )
            if _RULE.fullmatch(passage.text):
                ruled = bool(self.open and self.open[-1].side and self.open[-1].side.lead and not self.open[-1].links)
                continue
            link = Link.COMMENT if prompted and not passage.prompt else Link.EQUALS if ruled else Link.NONE
            ruled = False
            unfinished = bool(following and not following.bullet and _CARRIES_ON.match(following.text)) or bool(
                following and following.text[:1] == "+"
            )
            self.hear(passage, link, Certainty.SURE if block is None else Certainty.FAINT, unfinished)
            self.memory.part += block is not None  # a loop gives its names many values
            prompted = passage.prompt
        if table:
            self._close(table)

    def _close(self, table: Table) -> None:
        self.findings += table.findings()
        self.stated += table.stated
        self.open = []

    def hear(self, passage: Passage, link: Link, limit: Certainty, unfinished: bool = False) -> Heard:
        """Judge a passage. If it fails and its commas could mean something else, the kindest meaning is taken."""
        self.memory.mark()
        heard = self._judge(passage, self.commas, link, limit, unfinished)
        if _faults(heard) > (0, 0) and _TIGHT_COMMA.search(folded(passage.text)):
            trials = {self.commas: heard}
            for commas in Commas:
                self.memory.undo()
                trials[commas] = trials.get(commas) or self._judge(passage, commas, link, limit, unfinished)
            least = max(1, sum(finding.verdict in CHECKED for finding in heard.findings))
            sound = [
                commas
                for commas, trial in trials.items()
                if not _faults(trial)[0] and sum(finding.verdict in CHECKED for finding in trial.findings) >= least
            ]
            self.memory.undo()
            heard = self._judge(
                passage,
                min(sound, key=lambda commas: _faults(trials[commas]), default=self.commas),
                link,
                limit,
                unfinished,
            )
        sides = [side for chain in heard.chains for side in chain]
        self.findings += heard.findings
        if not _faults(heard)[0]:
            self.findings += self.copies.miscopied(heard.threads, self.memory)
        self.copies.note(heard.threads, self.memory)
        self._note(sides)
        self.stated += [stated for thread in heard.threads for stated in thread.stated]
        self.by_name |= {key_of(name): thread for thread in heard.threads for name in thread.names}
        if sides:
            self.open, self.earlier = heard.threads, sides
        return heard

    def _note(self, sides: list[Side]) -> None:
        self.sides += sides
        for side in sides:
            for token in side.tokens:
                if token.kind == NUMBER:
                    self.memory.seen[float(token.text)] = self.memory.line
            tree = side.tree
            if tree and tree.kind == MEASURED and measure(tree.text).scale != 1:
                self.memory.note_measure(tree.parts[0].text, measure(tree.text))

    def _judge(self, passage: Passage, commas: Commas, link: Link, limit: Certainty, unfinished: bool) -> Heard:
        tokens = tokenize(passage.text, commas)
        for token in tokens:
            token.start += passage.start
            token.end += passage.start
        chains, heard = read_chains(tokens, self.memory, link)
        said = set(heard)
        setting = Setting(False, not said.isdisjoint(words.SCORES), not said.isdisjoint(words.CEILINGS))
        if "wrong" in said and _DISOWNED.search(" ".join(heard)):
            limit = Certainty.NEVER
        if unfinished and chains and len(chains[-1][-1].tokens) > 2:
            chains[-1][-1].cut = True
        findings: list[Finding] = []
        threads: list[Thread] = []
        for chain in chains:
            self._follow(chain, setting, limit, said, findings, threads)
        if not said.isdisjoint(words.VERBS):
            findings += spoken_claims(chains, self.earlier, findings, self.memory, setting)
        return Heard(findings, threads, chains)

    def _follow(
        self,
        chain: Chain,
        setting: Setting,
        limit: Certainty,
        said: set[str],
        findings: list[Finding],
        threads: list[Thread],
    ) -> None:
        thread = None
        found = self._restated(chain, setting, limit)
        findings += [found] if found else []
        for side, following in zip(chain, [*chain[1:], None], strict=False):
            goes_on = following is not None and following.link in (Link.EQUALS, Link.ROUGHLY)
            renames = side.link in (Link.ARROW, Link.SAYS, Link.COMMENT) and goes_on and not self._repeats(side, thread)
            if thread is None and side.link is not Link.NONE and not renames:
                thread = self._resumed(threads or self.open)
            elif thread and renames:
                thread.settle()
                thread = None
            elif thread and side.link is Link.COMMENT and goes_on:
                assert following is not None
                following.link = Link.COMMENT
                continue
            if thread is None:
                side.link = Link.NONE if renames else side.link
                thread = Thread(self.memory, side)
                thread.tainted = bool(found and found.verdict == WRONG and side is chain[0])
            if not threads or threads[-1] is not thread:
                threads.append(thread)
            doubts = side.link.value in "<>≤≥" and side.link.value and not said.isdisjoint(words.DENIALS)
            if words.SCORES.intersection(word.split("-")[0] for word in thread.called):
                setting = setting._replace(score=True)
            found = thread.add(side, setting._replace(goes_on=goes_on), Certainty.NEVER if doubts else limit)
            findings += [found] if found and found.verdict else []
            if side.echo and thread.side is side:
                side.echo.link = Link.ECHO
                found = thread.add(side.echo, setting, limit)
                findings += [found] if found and found.verdict else []
        if thread:
            thread.settle()

    def _restated(self, chain: Chain, setting: Setting, limit: Certainty) -> Finding | None:
        """A name may be said again to carry its chain on (`L = 0.5×0.49`, then `L = 0.245`), or to give the answer."""
        first = chain[0]
        if len(chain) > 1 and first.tree and first.link in (Link.NONE, Link.ARROW):
            name, side = key_of(first.tree), chain[1]
        elif len(first.before) > 1 and first.before[-1] in words.SAYS | words.ROUGHLY:
            called = [word for word in first.before[-5:] if word not in words.SAYS | words.ROUGHLY | words.FILLERS]
            name, side = words.name_key(called[-1]) if called else "", copy.copy(first)
            side.link, side.before = Link.EQUALS, first.before[-1:]
        else:
            return None
        earlier = self.by_name.get(name)
        if not (earlier and earlier.work and earlier.amounts and side.tree and side.link in _RESTATING):
            return None
        if earlier.part != self.memory.part or any(
            key_of(part) == name for part in side.tree.walk() if part.kind == NAME
        ):
            return None
        is_plain = not any(part.kind in (SUM, PRODUCT, POWER, CALL, NAME) for part in side.tree.walk())
        if not earlier.amounts[0].written:
            if not (is_plain or earlier in self.open):
                return None
            sure = (
                Certainty.SURE
                if side.link is Link.COMMENT
                or (earlier in self.open and len(earlier.amounts[0].numbers) > 2 and not earlier.work.used)
                else Certainty.LIKELY
            )
        elif is_plain and side is chain[-1] or is_plain and side.link is Link.EQUALS and len(chain) == 1:
            sure = (
                Certainty.FAINT
                if not words.CONCLUSIONS.isdisjoint(first.before)
                or side.link is not Link.EQUALS
                or earlier not in self.open
                and len(chain) == 1
                else Certainty.NEVER
            )
        else:
            return None
        found = earlier.resumed().add(side, setting._replace(goes_on=len(chain) > 2), min(limit, sure))
        return found if found and found.verdict in CHECKED else None

    def _repeats(self, side: Side, thread: Thread | None) -> bool:
        """`m = 0.1 * g  # m = 0.03`: the comment names the same thing again."""
        return bool(
            thread
            and side.link is Link.COMMENT
            and side.tree
            and side.tree.text in [name.text for name in thread.names]
        )

    def _resumed(self, threads: list[Thread]) -> Thread | None:
        """The chain that a leading = carries on: the last that ends in an expression, or else the last."""
        waiting = [
            thread for thread in threads[-8:] if thread.unread or not thread.amounts or not thread.amounts[0].written
        ]
        if not threads:
            return None
        return (waiting or threads)[-1].resumed()


def _faults(heard: Heard) -> tuple[int, int]:
    verdicts = [finding.verdict for finding in heard.findings]
    return verdicts.count(WRONG), verdicts.count(UNCHECKED)
