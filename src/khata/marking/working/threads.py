"""Follow a chain `a = b ≈ c` from side to side, judging each link and giving its names their value."""

import copy
import operator
from typing import NamedTuple

from khata.marking.agreement import last_place
from khata.marking.working.amounts import Amount, around, is_name_like, key_of
from khata.marking.working.certainty import Certainty, certainty
from khata.marking.working.comparing import Match, Setting, entries, match
from khata.marking.working.findings import Finding, failed
from khata.marking.working.memory import Known, Memory
from khata.marking.working.report import CARRIED, CONVENTION, RIGHT, UNCHECKED, WRONG, say
from khata.marking.working.spread import Span, hull
from khata.notation.parser import LIST, SUM, Tree
from khata.notation.prose import Link, Side
from khata.notation.prose import vocabulary as words
from khata.notation.tokens import NAME, NUMBER

MOST_REMEMBERED = 64  # entries of one result

_EQUALITIES = (Link.EQUALS, Link.ROUGHLY)
_ORDERS = {Link.LESS: operator.lt, Link.AT_MOST: operator.le, Link.MORE: operator.gt, Link.AT_LEAST: operator.ge}
_RENEWED = ("new", "next", "updated", "'")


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
        self.labels = tuple(word for word in first.before if word != ":")
        self.names: list[Tree] = []
        self.is_named_surely = not first.before or first.before[-1] in words.OPENERS or first.before[-1] == ":"
        self.side: Side | None = None  # the last that could be worked out
        self.amounts: list[Amount] = []  # that side's, in each way of parsing it
        self.work: Amount | None = None  # the first side with any arithmetic in it
        self.span: Span = (0, 0)
        self.links = 0
        self.unread: Side | None = None  # a side since then that could not be worked out
        self.tainted = self.rough = self.confirmed = False
        self.stated: list[Stated] = []

    @property
    def called(self) -> tuple[str, ...]:
        return (*self.labels, *(name.text.lower() for name in self.names[:4]))

    def resumed(self) -> "Thread":
        """A copy to carry on with, since a line may be read more than once."""
        thread = copy.copy(self)
        thread.names, thread.amounts, thread.stated = list(self.names), list(self.amounts), []
        return thread

    def add(self, side: Side, setting: Setting, limit: Certainty = Certainty.SURE) -> Finding | None:
        """Take the next side. The finding is on its link to the last, if that makes a claim."""
        tree, memory = side.tree, self.memory
        if tree and self.side is None and not self.unread and self._is_given_value(tree, side):
            self.names.append(tree)
            return None
        amounts = [amount for each in (tree, *side.others) if (amount := Amount.of(each, memory))]
        if not amounts or (
            tree and tree.kind == NAME and self.side and side.link in _EQUALITIES and not self.amounts[0].used
        ):
            return self._pass_over(side)
        before, self.side = self.side, side
        if before is None:
            return self._begin(side, amounts)
        if side.link in _ORDERS or side.link is Link.DIFFERS:
            return self._compare(side, amounts, limit)
        setting = setting._replace(rough=side.link is Link.ROUGHLY or not words.ROUGHLY.isdisjoint(side.before))
        found = match(self.amounts, amounts, setting) or self._from_the_start(amounts, setting)
        if found:
            return self._accept(side, found, setting)
        left, right = self.amounts[0], amounts[0]
        sure = min(limit, certainty(before, left, side, right, not self.links), self._limit(before, left, right))
        finding = failed(left, right, str(before), sure, setting)
        if finding.verdict == WRONG:
            self.tainted = True
            self._move_to(
                amounts,
                hull(*left.span, right.value) if left.node.shape == right.node.shape else right.span,
                is_wrong=True,
            )
            return finding
        is_label = left.written and not self.links
        if side.link in (Link.COMMENT, Link.ECHO):
            self.side = before
        else:
            self._start_afresh(amounts, doubt=side.link in _EQUALITIES and not left.written)
        return finding if side.link in _EQUALITIES and not is_label else finding._replace(verdict="")

    def _is_given_value(self, tree: Tree, side: Side) -> bool:
        if side.link not in (Link.NONE, Link.ARROW):
            return tree.kind == NAME and key_of(tree) not in self.memory and tree.text not in ("e", "π", "pi")
        if tree.kind == LIST:
            return all(part.kind == NAME for part in tree.parts)
        return tree.kind == NAME or (
            is_name_like(tree) and (key_of(tree) in self.memory or not Amount.of(tree, self.memory))
        )

    def _pass_over(self, side: Side) -> Finding | None:
        if side.tree and side.tree.kind == NAME and side.link in _EQUALITIES:
            self.names.append(side.tree)
            return None
        if side.link not in _EQUALITIES and side.link is not Link.NONE:
            if side.link is not Link.COMMENT:
                self._start_afresh([], doubt=False)
            return None
        self.unread = side
        if self.side and any(token.kind == NUMBER for token in side.tokens) and side.tree is None:
            return Finding(UNCHECKED, side.start, side.end, say("unread"))
        return None

    def _begin(self, side: Side, amounts: list[Amount]) -> Finding | None:
        unread = self.unread
        self._move_to(amounts, amounts[0].span, is_result=False)
        if unread and amounts[0].written and side.link is not Link.ARROW:
            return Finding(UNCHECKED, unread.start, unread.end, say("no-values" if unread.tree else "unread"))
        return None

    def _limit(self, before: Side, left: Amount, right: Amount) -> Certainty:
        if self.unread:
            return Certainty.FAINT
        if before.lead and self.memory.latest and self.memory.latest[-1].line < self.memory.line - 1:
            return Certainty.LIKELY
        if left.used and not right.written and self._is_renewed(left, right):
            return Certainty.NEVER
        return Certainty.SURE

    def _is_renewed(self, left: Amount, right: Amount) -> bool:
        """Whether a number put in for a name is one that has come up since, and so may be the name's new value."""
        own, put = left.operands, right.operands
        stale = [known.line for _, known in left.used if abs(entries(known.value)[0]) not in put]
        since = min(stale, default=self.memory.line)
        return any(self.memory.seen.get(size, 0) > since for size in put - own)

    def _from_the_start(self, amounts: list[Amount], setting: Setting) -> Match | None:
        """A side that fits the chain's first expression is right, whatever became of the sides between."""
        return match([self.work], amounts, setting) if self.work and self.work is not self.amounts[0] else None

    def _accept(self, side: Side, found: Match, setting: Setting) -> Finding:
        left, right = found.left, found.right
        self.tainted |= left.tainted or right.tainted
        self.rough |= setting.rough
        self.confirmed = True
        if found.is_value and not right.ways and right.node.shape == left.node.shape:
            span = hull(right.value, *(end * found.factor for end in left.span))
        elif found.is_value and right.written and not left.node.ndim:
            per_unit = Amount(right.tree, self.memory).value / right.value if right.value else 1
            span = hull(right.value * per_unit, *(end * found.factor * per_unit for end in left.span))
            right = Amount(right.tree, self.memory)
        else:
            right = Amount.of(right.tree, self.memory) or right
            span = right.span
        if not found.is_value:
            self.work = None
        others = [] if found.is_value else [tail for tail in [_last_term(right)] if tail]
        self._move_to([right, *others, *filter(None, (Amount.of(tree, self.memory) for tree in side.others))], span)
        if found.convention:
            return Finding(CONVENTION, side.start, side.end, say(found.convention))
        return Finding(CARRIED if self.tainted else RIGHT, side.start, side.end)

    def _compare(self, side: Side, amounts: list[Amount], limit: Certainty) -> Finding | None:
        left, right, was_number = self.amounts[0], amounts[0], not self.amounts[0].used
        span = self.span
        self._start_afresh(amounts, doubt=False)
        if side.link is Link.DIFFERS or left.node.ndim or right.node.ndim or left.doubtful or right.doubtful:
            return None
        if any(_ORDERS[side.link](mine, theirs) for mine in span for theirs in right.span):
            return Finding(CARRIED if self.tainted else RIGHT, side.start, side.end)
        plain = was_number and not (right.used or left.measures or right.measures or side.cut or side.after)
        verdict = WRONG if plain and limit is Certainty.SURE else ""
        return Finding(verdict, side.start, side.end, say("not-ordered", sign=side.link.value), "comparison")

    def _start_afresh(self, amounts: list[Amount], doubt: bool) -> None:
        """What follows is not the same value, so the names keep the one that they have."""
        self.is_named_surely &= not doubt
        self.settle()
        self.names, self.labels, self.work, self.links, self.unread = [], (), None, 0, None
        if amounts:
            self._move_to(amounts, amounts[0].span, is_result=False)
        else:
            self.side, self.amounts = None, []

    def _move_to(self, amounts: list[Amount], span: Span, is_result: bool = True, is_wrong: bool = False) -> None:
        amount = amounts[0]
        self.amounts, self.span, self.unread = amounts, span, None
        self.links += is_result
        self.tainted |= amount.tainted
        if self.work is None and not amount.written:
            self.work = amount
        if is_result and amount.written and len(amount.written) <= MOST_REMEMBERED:
            self._remember(amount, is_wrong)
            self.amounts[0] = Amount.of(amount.tree, self.memory, amount.ways) or amount

    def _remember(self, amount: Amount, is_wrong: bool) -> None:
        """Later uses of these digits stand for the unrounded value. Small counts turn up too often to be traced."""
        assert amount.written
        for (digits, scale, tree), *ends in zip(amount.written, *map(entries, self.span), strict=True):
            if len(tree.text) > 1:
                size = abs(float(digits))
                low, high = hull(size, *(float(end / scale) * (-1 if digits < 0 else 1) for end in ends))
                if is_wrong:
                    low, high = around(size, last_place(digits)) if not tree.text.isdigit() else (size, size)
                elif tree.text.isdigit() and not self.rough and scale == 1 and len(tree.text) < 3:
                    low = high = size
                self.memory.note_result(tree.text, Known(size, low, high, self.memory.line, None, self.tainted))

    def settle(self) -> None:
        """Give the names the chain's value as it now stands."""
        memory = self.memory
        if not self.amounts:
            for name in self.names:
                for part in name.parts if name.kind == LIST else [name]:
                    memory.bind(key_of(part), None)
            return
        amount, (low, high) = self.amounts[0], self.span
        sure = self.is_named_surely and not (
            amount.doubtful
            or self.unread
            or (self.side and self.side.cut)
            or (len(self.amounts) > 1 and not self.confirmed)
        )
        known = Known(amount.value, low, high, memory.line, amount.unit, self.tainted, memory.part if sure else -1)
        if self.names or self.work or not self.labels:
            memory.latest.append(known)
        for name in self.names:
            self._bind(name, known)
        is_named = bool(self.names or (self.side and self.side.link in (*_EQUALITIES, Link.ARROW)))
        self.stated.append(
            Stated(amount, self.span, (*self.labels, *map(key_of, self.names)), self.work, self.rough, is_named)
        )

    def _bind(self, name: Tree, known: Known) -> None:
        if name.kind != LIST:
            key = key_of(name)
            self.memory.bind(key, known)
            for mark in _RENEWED:
                self.memory.doubt(
                    key.removesuffix(mark)
                    if key.endswith(mark)
                    else key.removeprefix(mark)
                    if key.startswith(mark)
                    else ""
                )
            return
        unpacks = getattr(known.value, "shape", ())[:1] == (len(name.parts),)
        for n, part in enumerate(name.parts):
            value, low, high = (
                (each[n] if each.ndim > 1 else each.tolist()[n] for each in known[:3]) if unpacks else (0, 0, 0)
            )
            self.memory.bind(key_of(part), known._replace(value=value, low=low, high=high) if unpacks else None)


def _last_term(amount: Amount) -> Amount | None:
    """After `2×3 = 6 + 4×5`, the next = may speak of the 4×5 alone."""
    return Amount.of(amount.tree.parts[-1], amount.memory) if amount.tree.kind == SUM else None
