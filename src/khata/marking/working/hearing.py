"""Judge one line, or one cell of a table: each of its chains, and what its words claim."""

import copy
import re
from collections import OrderedDict
from typing import NamedTuple

from khata.marking.working.certainty import FAINT, LIKELY, NEVER, SURE, Certainty
from khata.marking.working.comparing import Setting
from khata.marking.working.findings import Finding
from khata.marking.working.memory import Memory, key_of
from khata.marking.working.report import CHECKED, UNCHECKED, WRONG
from khata.marking.working.spoken import spoken_claims, summed_lists
from khata.marking.working.threads import ORDERS, Thread
from khata.notation import vocabulary as words
from khata.notation.parser import CALL, POWER, PRODUCT, SUM
from khata.notation.prose import EQUALITIES, Chain, Link, Passage, Side, read_chains
from khata.notation.tokens import NAME, Commas, tokenize

MOST_CHAINS = 100  # that can be taken up again by name; keeping them all would keep the whole working in memory

_DISOWNED = re.compile(r"(?:which|that) (?:is|was) wrong(?! \?)|(?:mistake|error) is to |tempting to |অনেকে ভুল করে ")
_DISOWNING = frozenset({"wrong", "mistake", "error", "tempting", "ভুল"})
_ASSERTS = words.SAYS | words.ROUGHLY
_PLAIN = Setting()
_ARITHMETIC = (SUM, PRODUCT, POWER, CALL, NAME)


class Context:
    """What the lines so far leave for the next to take up."""

    def __init__(self) -> None:
        self.memory = Memory()
        self.open: list[Thread] = []  # the last line's chains, which a line that starts with = carries on
        self.sides: list[Side] = []  # the last line's
        self.by_name: OrderedDict[str, Thread] = OrderedDict()  # the chain that last gave each name its value

    def name(self, key: str, thread: Thread) -> None:
        self.by_name[key] = thread
        self.by_name.move_to_end(key)
        if len(self.by_name) > MOST_CHAINS:
            self.by_name.popitem(last=False)


class Cues(NamedTuple):
    """What the lines around a line say about it."""

    link: Link = Link.NONE  # to the line before, as when it is the value printed at a prompt
    limit: Certainty = SURE
    is_unfinished: bool = False  # the next line starts with a sign


class Hearing:
    def __init__(self, passage: Passage, commas: Commas, context: Context, cues: Cues) -> None:
        self.context, self.memory, self.limit = context, context.memory, cues.limit
        self.findings: list[Finding] = []
        self.threads: list[Thread] = []
        self.chains, heard = read_chains(tokenize(passage.text, commas, passage.start), self.memory.names, cues.link)
        self.said = set(heard)
        self.is_score, self.rounds_up = not self.said.isdisjoint(words.SCORES), not self.said.isdisjoint(words.CEILINGS)
        if not self.said.isdisjoint(_DISOWNING) and _DISOWNED.search(" ".join(heard)):
            self.limit = NEVER
        if cues.is_unfinished and self.chains and len(self.chains[-1][-1].tokens) > 2:
            self.chains[-1][-1].cut = True
        self.sides = [side for chain in self.chains for side in chain]
        for chain in self.chains:
            self._follow(chain)
        if not words.VERBS.keys().isdisjoint(heard):
            setting = Setting(ceiling=self.rounds_up)
            self.findings += spoken_claims(self.sides, context.sides, self.findings, self.memory, setting)
        self.findings += summed_lists(context.sides[-1:] + self.sides, self.memory)
        verdicts = [finding.verdict for finding in self.findings]
        self.wrong, self.unchecked = verdicts.count(WRONG), verdicts.count(UNCHECKED)

    @property
    def checked(self) -> int:
        return len(self.findings) - self.unchecked

    def _follow(self, chain: Chain) -> None:
        thread, is_misstated = None, self._restate(chain) == WRONG
        for at, side in enumerate(chain):
            following = chain[at + 1] if at + 1 < len(chain) else None
            if following and following.link in EQUALITIES and side.link in (Link.ARROW, Link.SAYS, Link.COMMENT):
                if thread and side.link is Link.COMMENT and str(side) in [name.text for name in thread.names]:
                    following.link = Link.COMMENT  # m = 0.1 * g  # m = 0.03
                    continue
                side.link = Link.NONE  # it opens a claim of its own
            if thread is None or not side.link:
                if thread:
                    thread.settle()
                thread = (self._resumed(side) if side.link else None) or Thread(self.memory, side)
                thread.tainted |= is_misstated and not at
                self.threads.append(thread)
            self._add(thread, side, following is not None)
            if side.echo and thread.side is side:
                side.echo.link = Link.ECHO
                self._add(thread, side.echo, False)
        if thread:
            thread.settle()

    def _add(self, thread: Thread, side: Side, goes_on: bool) -> None:
        is_question = side.link in ORDERS and not self.said.isdisjoint(words.DENIALS)
        if found := thread.add(side, self._setting(thread, side, goes_on), NEVER if is_question else self.limit):
            self.findings.append(found)

    def _setting(self, thread: Thread, side: Side, goes_on: bool) -> Setting:
        if thread.side is None:  # nothing is claimed yet
            return _PLAIN
        is_rough = side.link is Link.ROUGHLY or not words.ROUGHLY.isdisjoint(side.before)
        name = thread.names[0].text.lower().partition("-")[0] if thread.names else ""
        return Setting(is_rough, self.is_score or name in words.SCORES, self.rounds_up, goes_on)

    def _resumed(self, side: Side) -> Thread | None:
        """The chain that a leading = carries on: the last that ends in an expression, or else the last."""
        earlier = [thread for thread in self.threads[-8:] if thread.side is None or thread.side.start < side.start]
        threads = earlier or self.context.open[-8:]
        if side.link is Link.COMMENT:
            threads = threads[-1:]
        elif side.link in ORDERS:  # a line that starts with < or > is as often a quotation or a link
            threads = [thread for thread in threads if thread.work and thread.links]
        waiting = [thread for thread in threads if not thread.has_result]
        return (waiting or threads)[-1].resumed() if threads else None

    def _restate(self, chain: Chain) -> str | None:
        """A name may be said again to carry its chain on (`L = 0.5×0.49`, then `L = 0.245`), or to give the answer."""
        name, side = _named_value(chain)
        earlier = self.context.by_name.get(name)
        if not (
            earlier and side and side.tree and earlier.work and earlier.amounts and earlier.part == self.memory.part
        ):
            return None
        parts = list(side.tree.walk())
        if any(part.kind == NAME and key_of(part) == name for part in parts):
            return None
        is_plain, is_next = not any(part.kind in _ARITHMETIC for part in parts), earlier in self.context.open
        if side.link is Link.COMMENT:
            sure = SURE
        elif not earlier.has_result and (is_plain or is_next):
            sure = SURE if is_next and len(earlier.amounts[0].numbers) > 2 and not earlier.work.used else LIKELY
        elif is_plain and (side is chain[-1] or len(chain) == 1):
            concludes = side.link is Link.ROUGHLY or not words.CONCLUSIONS.isdisjoint(chain[0].before)
            sure = FAINT if concludes or len(chain) == 1 else NEVER
        else:
            return None
        found = earlier.resumed().add(side, self._setting(earlier, side, len(chain) > 2), min(self.limit, sure))
        if found and found.verdict in CHECKED:
            self.findings.append(found)
        return found.verdict if found else None


def _named_value(chain: Chain) -> tuple[str, Side | None]:
    """The name that a chain opens with and the side that it is given, in signs or as in “so the loss is 0.3”."""
    first = chain[0]
    if len(chain) > 1 and first.tree and first.link in (Link.NONE, Link.ARROW):
        is_given = chain[1].link in EQUALITIES or chain[1].link is Link.COMMENT
        return key_of(first.tree), chain[1] if is_given else None
    if len(first.before) < 2 or first.before[-1] not in _ASSERTS:
        return "", None
    called = [word for word in first.before[-5:] if word not in _ASSERTS and word not in words.FILLERS]
    side = copy.copy(first)
    side.link, side.before = Link.EQUALS, first.before[-1:]
    return words.name_key(called[-1]) if called else "", side
