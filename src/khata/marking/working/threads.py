"""Follow a chain `a = b ≈ c` from side to side, judging each link and giving its names their value."""

import copy
import operator
import re
from typing import NamedTuple

from khata.marking.agreement import last_place
from khata.marking.working.amounts import MOST_ENTRIES, Amount
from khata.marking.working.certainty import FAINT, LIKELY, SURE, Certainty, certainty
from khata.marking.working.comparing import Setting, comparable
from khata.marking.working.findings import Finding, failed, held
from khata.marking.working.memory import Known, Memory, is_name_like, key_of
from khata.marking.working.readings import Match, match
from khata.marking.working.report import CARRIED, RIGHT, UNCHECKED, WRONG, say
from khata.marking.working.spread import Span, around, entries, hull
from khata.marking.working.substituting import changed_term
from khata.notation.parser import LIST, SUM, Tree
from khata.notation.prose import EQUALITIES, Link, Side
from khata.notation.tokens import NAME, NUMBER

ORDERS = {Link.LESS: operator.lt, Link.AT_MOST: operator.le, Link.MORE: operator.gt, Link.AT_LEAST: operator.ge}

_INTRODUCES = re.compile(
    "(?:input|target|label|weight|bias|rate|size|length|dimension|width|temperature|momentum|prediction|parameter"
    "|vector|matrix|query|key|logit|constant)s?|সংখ্যা|হার"
)


class Stated(NamedTuple):
    """A value that the working comes to, with what the learner calls it. `work` is the expression that gave it."""

    amount: Amount
    span: Span
    labels: tuple[str, ...]
    work: Amount | None
    rough: bool = False
    is_named: bool = False  # it follows a name, an = or an arrow


class Thread:
    """One chain, which may run over several lines."""

    def __init__(self, memory: Memory, first: Side) -> None:
        self.memory, self.part = memory, memory.part
        self.labels = [word for word in first.before if word != ":"]
        self.names: list[Tree] = []
        self.names_surely = first.stands_apart
        self.side: Side | None = None  # the last that could be worked out
        self.amounts: list[Amount] = []  # that side's, in each way of parsing it
        self.span: Span = (0, 0)  # where the chain's unrounded value lies
        self.work: Amount | None = None  # the first side with any arithmetic in it
        self.unread: Side | None = None  # a side since the last, that could not be worked out
        self.links = 0
        self.tainted = self.rough = False
        self.stated: list[Stated] = []

    @property
    def has_result(self) -> bool:
        return bool(self.amounts and self.amounts[0].written and not self.unread)

    def resumed(self) -> Thread:
        """A copy to carry on with, since a line may be read more than once."""
        thread = copy.copy(self)
        thread.names, thread.stated = list(self.names), []
        return thread

    def add(self, side: Side, setting: Setting, limit: Certainty = SURE) -> Finding | None:
        """Take the next side. The finding is on its link to the last, if that makes a claim."""
        if side.tree and self._is_name(side.tree, side.link):
            self.names.append(side.tree)
            if self.side or not self.memory.is_matrix_product(key_of(side.tree)):
                return None
        if not (amounts := self._worked_out(side)):
            return self._pass_over(side)
        before, self.side = self.side, side
        if before is None:
            return self._begin(side, amounts, limit)
        if side.link in ORDERS or side.link is Link.DIFFERS:
            return self._compare(side, amounts, limit)
        if found := match(self.amounts, amounts, setting) or self._from_the_start(amounts, setting):
            return self._accept(found, amounts, setting)
        return self._reject(before, side, amounts, setting, FAINT if self.unread and limit else limit)

    def _worked_out(self, side: Side) -> list[Amount]:
        amounts = [amount] if (amount := Amount.of(side.tree, self.memory)) else []
        if side.others:
            amounts += filter(None, [Amount.of(tree, self.memory) for tree in side.others])
        if not amounts and self.work and not self.unread and (amount := Amount.of(side.quantity, self.memory)):
            return [amount]
        return amounts

    def _is_name(self, tree: Tree, link: Link) -> bool:
        """Whether a side is being given the chain's value, and has none of its own to compare."""
        is_first = self.side is None and not self.unread
        if link in EQUALITIES:
            if tree.kind != NAME or tree.text in ("e", "π", "pi"):
                return False
            return key_of(tree) not in self.memory.names or not (is_first or not self.amounts or self.amounts[0].used)
        if not is_first or link not in (Link.NONE, Link.ARROW):
            return False
        if tree.kind in (NAME, LIST):
            return all(part.kind == NAME for part in tree.parts)
        return is_name_like(tree) and (key_of(tree) in self.memory.names or not Amount.of(tree, self.memory))

    def _pass_over(self, side: Side) -> Finding | None:
        if side.link in EQUALITIES or not side.link:
            self.unread = side
            if self.side and side.tree is None and any(token.kind == NUMBER for token in side.tokens):
                return Finding(UNCHECKED, side.start, side.end, say("unread"))
        elif side.link not in (Link.COMMENT, Link.ECHO):
            self._start_afresh([])
        return None

    def _begin(self, side: Side, amounts: list[Amount], limit: Certainty) -> Finding | None:
        unread = self.unread
        self._move_to(amounts, amounts[0].span)
        if unread and self.names and side.link in EQUALITIES and (found := self._put_in_wrongly(unread, side, limit)):
            self.tainted = True
            return found
        if unread and amounts[0].written and side.link is not Link.ARROW:
            return Finding(UNCHECKED, unread.start, unread.end, say("no-values" if unread.tree else "unread"))
        return None

    def _put_in_wrongly(self, formula: Side, side: Side, limit: Certainty) -> Finding | None:
        if not (formula.tree and side.tree) or formula.cut or side.cut:
            return None
        terms = changed_term(formula.tree, side.tree, self.memory)
        found = terms and failed(*terms, str(formula), min(limit, LIKELY), Setting())
        return found._replace(truth=None) if found and found.verdict == WRONG else None

    def _from_the_start(self, amounts: list[Amount], setting: Setting) -> Match | None:
        """A side that fits the chain's first expression is right, whatever became of the sides between."""
        work = self.work
        is_short = work is not None and len(work.numbers) + len(work.used) <= MOST_ENTRIES
        return match([work], amounts, setting) if work and is_short and work is not self.amounts[0] else None

    def _accept(self, found: Match, amounts: list[Amount], setting: Setting) -> Finding:
        left, right, side = found.left, found.right, self.side
        self.tainted |= left.tainted or right.tainted
        self.rough |= setting.rough
        if side and side.link is Link.COMMENT and left.tree is not self.amounts[0].tree:
            return held(found, self.tainted)  # it gives one part of the code's value
        plain = right if right in amounts else next(amount for amount in amounts if amount.tree is right.tree)
        if not found.is_value:
            self.work = None
            last_term = Amount.of(plain.tree.parts[-1], self.memory) if plain.tree.kind == SUM else None
            self._move_to([plain, *filter(None, [last_term])], plain.span)  # 2×3 = 6 + 4×5 = 20 speaks of 4×5 alone
        elif left.node.shape != right.node.shape or (right.ways and (right.node.ndim or not right.written)):
            self._move_to([plain], plain.span)
        else:
            factor = found.factor * (plain.value / right.value if right.ways and right.value else 1)
            low, high = left.span if factor == 1 else (end * float(factor) for end in left.span)
            self._move_to([plain], hull(plain.value, low, high))
        self._remember(plain)
        return held(found, self.tainted)

    def _reject(
        self, before: Side, side: Side, amounts: list[Amount], setting: Setting, limit: Certainty
    ) -> Finding | None:
        left, right = self.amounts[0], amounts[0]
        if right.node.ndim and not comparable(left, right):  # the result's shape tells which product was meant
            others = (left.read(way) for way in dict.fromkeys(left.options))
            left = next((other for other in others if other and comparable(other, right)), left)
        sure = min(limit, certainty(before, left, side, right, not self.links))
        finding = failed(left, right, str(before), sure, setting)
        if finding.verdict == WRONG:  # later lines may go on from either value
            self.tainted, self.links = True, self.links + 1
            self._move_to(amounts, hull(*left.span, right.value) if left.node.shape == right.node.shape else right.span)
            for digits, _, tree in (right.written or ())[:MOST_ENTRIES]:
                size, place = abs(float(digits)), 0 if tree.text.isdigit() else last_place(digits)
                if len(tree.text) > 1:
                    self.memory.note_result(tree.text, *around(size, place), tainted=True)
            return finding
        is_claim = side.link in EQUALITIES and (self.links or not left.written)
        if side.link in (Link.COMMENT, Link.ECHO):
            self.side = before
        else:
            self.names_surely &= not is_claim or bool(left.written)
            self._start_afresh(amounts)
        return finding if is_claim else None

    def _compare(self, side: Side, amounts: list[Amount], limit: Certainty) -> Finding | None:
        left, right, span = self.amounts[0], amounts[0], self.span
        self._start_afresh(amounts)
        if side.link is Link.DIFFERS or left.node.ndim or right.node.ndim or left.doubtful or right.doubtful:
            return None
        if any(ORDERS[side.link](mine, theirs) for mine in span for theirs in right.span):
            return Finding(CARRIED if self.tainted else RIGHT, side.start, side.end)
        if limit < SURE or left.used or right.used or left.measures or right.measures or side.cut or side.after:
            return None
        return Finding(WRONG, side.start, side.end, say("not-ordered", sign=side.link.value), "comparison")

    def _start_afresh(self, amounts: list[Amount]) -> None:
        """What follows is not the same value, so the names keep the one that they have."""
        self.settle()
        self.names, self.labels, self.work, self.links, self.unread = [], [], None, 0, None
        if amounts:
            self._move_to(amounts, amounts[0].span)
        else:
            self.side, self.amounts = None, []

    def _move_to(self, amounts: list[Amount], span: Span) -> None:
        self.amounts, self.span, self.unread = amounts, span, None
        self.tainted |= amounts[0].tainted
        if self.work is None and not amounts[0].written:
            self.work = amounts[0]

    def _remember(self, result: Amount) -> None:
        """Later uses of these digits stand for the unrounded value. Small counts turn up too often to be traced."""
        self.links += 1
        if not result.written or len(result.written) > MOST_ENTRIES:
            return
        result.span = self.span
        for (digits, scale, tree), low, high in zip(result.written, *map(entries, self.span), strict=True):
            is_small_count = len(tree.text) < 3 and tree.text.isdigit() and not self.rough and scale == 1
            ends = (digits, digits) if is_small_count else (low / scale, high / scale)
            if len(tree.text) > 1:
                least, most = sorted((abs(float(ends[0])), abs(float(ends[1]))))
                self.memory.note_result(tree.text, least, most, self.tainted)

    def _is_introduced(self) -> bool:
        """`learning rate η = 0.5` gives a new name its value, where `grad w = 0.5` is about something else."""
        is_given = self.has_result and not self.work and len(self.names) == 1
        is_new = is_given and key_of(self.names[0]) not in self.memory.names
        return is_new and any(map(_INTRODUCES.fullmatch, self.labels[-1:]))

    def settle(self) -> None:
        """Give the names the chain's value as it now stands."""
        memory, known = self.memory, None
        if self.amounts and self.side:
            amount = self.amounts[0]
            is_doubted = amount.doubtful or self.unread or self.side.cut or len(self.amounts) > 1
            part = memory.part if (self.names_surely or self._is_introduced()) and not is_doubted else -1
            known = Known(amount.value, *self.span, memory.line, amount.unit, self.tainted, part, self.side.start)
            if self.names or self.work or not self.labels:
                memory.latest.append(known)
            is_named = bool(self.names) or self.side.link in (*EQUALITIES, Link.ARROW)
            labels = (*self.labels, *map(key_of, self.names))
            self.stated.append(Stated(amount, self.span, labels, self.work, self.rough, is_named))
        for name in self.names:
            memory.bind(name, known)
