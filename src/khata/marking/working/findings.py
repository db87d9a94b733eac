"""The verdict on one claim, and for a wrong one, where and why."""

from decimal import Decimal
from typing import NamedTuple

from khata.locale import Message, quoted
from khata.locale.numbers import Real, figures
from khata.marking.agreement import significant
from khata.marking.working.amounts import Amount
from khata.marking.working.certainty import Certainty
from khata.marking.working.comparing import Setting, comparable, entries, fits, misfits
from khata.marking.working.report import UNCHECKED, WRONG, say
from khata.marking.working.shapes import outcome, sizes
from khata.marking.working.slips import Likeness, likeness, misapplied
from khata.notation.parser import MEASURED, NEGATIVE, PRODUCT, SUM, Tree, ungrouped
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
    suspected: "Finding | None" = None  # what it would be, were the claim sure


def failed(left: Amount, right: Amount, claimed: str, sure: Certainty, setting: Setting) -> Finding:
    """The finding on a claim that no reading makes true. `claimed` is the left side as it was read."""
    place = right.tree.start, right.tree.end
    stated, made = sizes(right.tree, right), outcome(left.tree, left)
    if (
        stated
        and left.tree.kind in (SUM, PRODUCT)
        and all(
            sizes(part, left) or part.parts and part.kind != "list" and outcome(part, left)
            for part in left.tree.parts[:8]
        )
    ):
        as_numbers = comparable(left, right) and (
            left.tree.kind == SUM or len(misfits(left, right, setting)) < right.node.value.size
            if right.node.ndim
            else not made
        )
        if not as_numbers:
            found = Finding(WRONG, *place, say("shape"), "shape", say("should-be", value=str(made)))
            return found if made and sure is Certainty.SURE else Finding(UNCHECKED, *place, say("unsure"))
    if not comparable(left, right):
        return Finding(UNCHECKED, *place, say("unlike-shapes"))
    found, resemblance, ratio = _miscopied(left, right) or _miscalculated(left, right, quoted(claimed), setting)
    if sure is Certainty.SURE or (sure and resemblance and resemblance.telling):
        return found
    if sure is Certainty.LIKELY and (resemblance or 1 / NEARLY < ratio < NEARLY):
        return found
    return Finding(UNCHECKED, *place, say("unsure"), suspected=found if sure else None)


Explained = tuple[Finding, Likeness | None, float]


def _miscalculated(left: Amount, right: Amount, claimed: str, setting: Setting) -> Explained:
    wrong = misfits(left, right, setting) or [0]
    n, place = wrong[0], right.tree
    value, stated, resemblance = entries(left.value)[n], entries(right.value)[n], None
    shown = _shown(value)
    if right.written:
        digits, scale, number = right.written[n]
        place = number if right.node.ndim else place
        unit = right.unit
        if (
            scale != 1
            and not left.measures
            and abs(value / stated if stated else 0) < 1e-2
            and unit
            and unit.dimension != (0, 0)
        ):
            scale, stated = 1, float(digits)  # the left side is in the right's unit, as in 57,344 / 1024 = 56 KiB
        resemblance = likeness(
            digits, float(value / scale) if scale != 1 else value, bool(unit and unit.dimension != (0, 0))
        )
        shown = _shown(value / scale if scale != 1 else value, digits) + (f" {unit.name}" if unit else "")
    elif left.written and not right.node.ndim:
        resemblance = likeness(left.written[0].digits, float(stated / left.written[0].scale))
    kind = resemblance.kind if resemblance else None
    if kind in (None, "one-digit", "lost-digit") and not (resemblance and resemblance.telling):
        kind = misapplied(left, right) or kind
    if right.node.ndim and right.written:
        what = say("entries" if len(wrong) > 1 else "entry", n=n + 1, count=len(wrong), left=claimed)
    else:
        what = say("unequal", left=claimed)
    message = say("two", first=what, second=say.under("slips")(kind)) if kind else what
    found = Finding(WRONG, place.start, place.end, message, kind or "arithmetic", say("should-be", value=shown))
    return found, resemblance, float(stated / value) if value else 0.0


def _miscopied(left: Amount, right: Amount) -> Explained | None:
    """Where numbers are put in for names, the first that is not the name's value."""
    known = dict(left.used)
    pairs: list[tuple[Tree, Tree]] = [(left.tree, right.tree)]
    while pairs and known:
        mine, theirs = map(ungrouped, pairs.pop())
        if mine in known:
            value, put = Amount.of(mine, left.memory), Amount.of(theirs, left.memory)
            if (
                value
                and put
                and put.written
                and not any(
                    fits(value, put, Setting(), 1 / scale) for scale in {1, *(found.scale for found in value.measures)}
                )
            ):
                if right.tree is theirs or mine.kind != NAME:
                    return None
                earlier = known[mine]
                message = say("miscopied", name=quoted(mine.text), line=earlier.line)
                found = Finding(
                    WRONG,
                    theirs.start,
                    theirs.end,
                    message,
                    "miscopied",
                    say("should-be", value=_shown(entries(earlier.value)[0])) if not value.node.ndim else None,
                )
                return found, likeness(put.written[0].digits, entries(earlier.value)[0]), 0.0
        elif (
            mine.kind == theirs.kind
            and len(mine.parts) == len(theirs.parts)
            and mine.kind not in (MEASURED,)
            or mine.kind == theirs.kind == NEGATIVE
        ):
            pairs += reversed(list(zip(mine.parts, theirs.parts, strict=True)))
    return None


def _shown(value: Real, like: Decimal | None = None) -> str:
    places = max(-int(like.as_tuple().exponent), 0 if significant(like) > 3 else 4) if like is not None else 4
    return str(figures(value if isinstance(value, int) else float(value), min(places, 12)))
