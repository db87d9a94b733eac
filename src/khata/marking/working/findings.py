"""The verdict on one claim, and for a wrong one, where and why."""

from decimal import Decimal
from typing import NamedTuple

from khata.locale import Message, quoted
from khata.locale.numbers import DIGITS, MOST_DIGITS, Real, figures
from khata.marking.agreement import significant
from khata.marking.working.amounts import Amount
from khata.marking.working.certainty import LIKELY, SURE, Certainty
from khata.marking.working.comparing import Setting, comparable, fits, misfits
from khata.marking.working.readings import Match
from khata.marking.working.report import CARRIED, CONVENTION, RIGHT, UNCHECKED, WRONG, say, sentences
from khata.marking.working.shapes import operands, outcome, sizes
from khata.marking.working.slips import Likeness, likeness, misapplied
from khata.marking.working.spread import entries
from khata.marking.working.substituting import paired
from khata.notation.measures import PURE
from khata.notation.parser import SUM
from khata.notation.tokens import NAME

NEARLY = 1.3  # a value within this ratio of the right one was probably meant as it


class Finding(NamedTuple):
    """`start` and `end` are places in the working. `truth` is said only to a learner who asks for it."""

    verdict: str
    start: int
    end: int
    message: Message | None = None
    slip: str | None = None
    truth: Message | None = None
    mistake: str | None = None
    read_as: str = ""  # for a claim that the line does not spell out, as in a table
    suspected: Finding | None = None  # what it would be, were the claim sure


class _Explained(NamedTuple):
    finding: Finding
    likeness: Likeness | None
    is_near: bool = False


def held(found: Match, tainted: bool) -> Finding:
    """The finding on a claim that some reading makes true."""
    tree = found.right.tree
    if found.convention:
        return Finding(CONVENTION, tree.start, tree.end, say(found.convention))
    return Finding(CARRIED if tainted else RIGHT, tree.start, tree.end)


def failed(left: Amount, right: Amount, claimed: str, sure: Certainty, setting: Setting) -> Finding:
    """The finding on a claim that no reading makes true. `claimed` is the left side as it was read."""
    place = right.tree.start, right.tree.end
    if _is_about_shapes(left, right, setting):
        made = outcome(left.tree, left.memory)
        if made and sure is SURE:
            return Finding(WRONG, *place, say("shape"), "shape", _should_be(str(made)))
        return Finding(UNCHECKED, *place, say("unsure"))
    if not comparable(left, right):
        return Finding(UNCHECKED, *place, say("unlike-shapes"))
    found, like, is_near = _miscopied(left, right) or _miscalculated(left, right, quoted(claimed), setting)
    if sure is SURE or (sure is LIKELY and (like or is_near)) or (sure and like and like.telling):
        return found
    return Finding(UNCHECKED, *place, say("unsure"), suspected=found if sure else None)


def _is_about_shapes(left: Amount, right: Amount, setting: Setting) -> bool:
    """Vectors of counts are taken for shapes unless they are added, or some entry fits as a number."""
    if not (sizes(right.tree, right.memory) and operands(left.tree, left.memory)):
        return False
    if not comparable(left, right):
        return True
    if not right.node.ndim:
        return outcome(left.tree, left.memory) is not None
    return left.tree.kind != SUM and len(misfits(left, right, setting)) == right.value.size


def _miscalculated(left: Amount, right: Amount, claimed: str, setting: Setting) -> _Explained:
    wrong = misfits(left, right, setting) or [0]
    n, place, like = wrong[0], right.tree, None
    value, stated = entries(left.value)[n], entries(right.value)[n]
    truth, what = _shown(value), say("unequal", left=claimed)
    if right.written:
        digits, scale, number = right.written[n]
        has_unit = right.dimension != PURE
        if has_unit and not left.measures and abs(value) < abs(stated) / 100:  # as in 57,344 / 1024 = 56 KiB
            scale, stated = 1, float(digits)
        in_unit = value if scale == 1 else float(value / scale)
        like = likeness(digits, in_unit, has_unit)
        truth = _shown(in_unit, digits) + (f" {right.unit.name}" if right.unit else "")
        if right.node.ndim:
            place, what = number, say("entries" if wrong[1:] else "entry", n=n + 1, count=len(wrong), left=claimed)
    elif left.written and not right.node.ndim:
        like = likeness(left.written[0].digits, float(stated / left.written[0].scale))
    kind = like.kind if like else None
    if not like or (kind in ("one-digit", "lost-digit") and not like.telling):
        kind = misapplied(left, right) or kind
    message = sentences(what, say.under("slips")(kind) if kind else None)
    finding = Finding(WRONG, place.start, place.end, message, kind or "arithmetic", _should_be(truth))
    return _Explained(finding, like, bool(value) and 1 / NEARLY < stated / value < NEARLY)


def _miscopied(left: Amount, right: Amount) -> _Explained | None:
    """Where numbers are put in for names, the first that is not its name's value."""
    known = {tree: value for tree, value in left.used if tree.kind == NAME and tree is not left.tree}
    for name, number in paired(left.tree, right.tree) if known else ():
        if name not in known:
            continue
        value, put = Amount.of(name, left.memory), Amount.of(number, left.memory)
        if not (value and put and put.written) or value.node.ndim or put.node.ndim:
            continue
        if not any(fits(value, put, Setting(), 1 / scale) for scale in (1, *(unit.scale for unit in value.measures))):
            message = say("miscopied", name=quoted(name.text), line=known[name].line)
            finding = Finding(WRONG, number.start, number.end, message, "miscopied", _should_be(_shown(value.value)))
            return _Explained(finding, likeness(put.written[0].digits, value.value))
    return None


def _should_be(value: str) -> Message:
    return say("should-be", value=value)


def _shown(value: Real, like: Decimal | None = None) -> str:
    """The value to as many decimals as the learner wrote, or to the usual four if those were few."""
    places = -int(like.as_tuple().exponent) if like is not None and significant(like) > 3 else DIGITS
    return str(figures(value if isinstance(value, int) else float(value), min(max(places, 2), MOST_DIGITS)))
