"""How sure it is that two sides are claimed to be equal. Only a sure claim is wrong merely because it fails."""

from enum import IntEnum

from khata.marking.working.amounts import Amount
from khata.notation.measures import MULTIPLIERS, PURE
from khata.notation.parser import MEASURED, PRODUCT
from khata.notation.prose import Link, Side
from khata.notation.prose import vocabulary as words
from khata.notation.tokens import NAME, NUMBER


class Certainty(IntEnum):
    """What it takes to call a failed claim wrong."""

    NEVER = 0
    FAINT = 1  # a resemblance too close for chance, such as two of four digits swapped
    LIKELY = 2  # any resemblance, or a value that is nearly right
    SURE = 3


_IDLE = words.SAYS | words.FILLERS | words.ROUGHLY
_PLAINLY_SAYS = frozenset({"is", "equals", "equal", "comes", "works", "be", "that's", "হয়", "সমান", "হলো", "হল"})
_BINDING_MODIFIERS = frozenset({"half", "twice", "minus", "negative", "plus", "times", "over", "mod", "root", "log"})


def certainty(before: Side, left: Amount, side: Side, right: Amount, opens_chain: bool) -> Certainty:
    if left.doubtful or right.doubtful or side.link is Link.ARROW:
        return Certainty.NEVER
    if before.cut or side.cut or (opens_chain and _is_modified(before)):
        return Certainty.FAINT
    limits = [_of_link(left, side, right)]
    if left.written and right.written:
        limits.append(_of_restatement(before, left, side, right, opens_chain))
    elif left.written and opens_chain and (before.before or left.noun):  # layer 1 = 784 × 256
        limits.append(Certainty.FAINT)
    if (
        opens_chain
        and before.tokens[0].kind == NAME
        and left.used
        and before.before
        and not _opens_thought(before.before[-1])
    ):
        limits.append(Certainty.LIKELY)  # `grad w × 0.1` does not use w
    if _may_be_algebra(left, right) or _may_be_algebra(right, left):
        limits.append(Certainty.FAINT)
    return min(limits)


def _opens_thought(word: str) -> bool:
    return word == ":" or word in words.OPENERS or word in _IDLE


def _is_modified(side: Side) -> bool:
    last = side.before[-2:]
    return bool(last) and (last[-1] in _BINDING_MODIFIERS or (last[-1] == "of" and last[0] in words.MODIFIERS))


def _of_link(left: Amount, side: Side, right: Amount) -> Certainty:
    qualified = not words.QUALIFIERS.isdisjoint(side.after[:2]) and not (
        side.after[0] == "of" and right.unit and right.unit.dimension != PURE
    )
    if side.link in (Link.EQUALS, Link.ROUGHLY):
        return Certainty.SURE if _IDLE.issuperset(side.before) and not (qualified and left.written) else Certainty.FAINT
    if qualified or (not right.written and side.link is not Link.COMMENT):
        return Certainty.FAINT
    if side.link is Link.COMMENT:
        repeats = right.written and any(number.text == right.numbers[0].text for number in left.numbers)
        if left.written or repeats or len([word for word in side.before if word not in _IDLE]) > 1:
            return Certainty.NEVER
        return (
            Certainty.SURE
            if right.written and not (side.after or right.noun or right.node.ndim != left.node.ndim)
            else Certainty.LIKELY
        )
    if side.link is Link.ECHO:
        return Certainty.LIKELY if not words.ROUGHLY.isdisjoint(side.before) and not side.after else Certainty.FAINT
    is_size = (
        left.tree.kind == PRODUCT
        and len(left.numbers) < 4
        and "×" in left.tree.text
        and left.tree.end - left.tree.start < sum(len(number.text) + 1 for number in left.numbers) + 1
    )
    if is_size:  # a 3×3 kernel gives 26
        return Certainty.FAINT
    return (
        Certainty.SURE
        if not _PLAINLY_SAYS.isdisjoint(side.before) and not side.after and not left.written
        else Certainty.LIKELY
    )


def _of_restatement(before: Side, left: Amount, side: Side, right: Amount, opens_chain: bool) -> Certainty:
    """Two plain numbers may be one amount in two units, or a label and its value: 3 blocks = 4,800."""
    mine, theirs = (amount.unit.dimension if amount.unit else PURE for amount in (left, right))
    if mine == theirs != PURE:
        if side.link in (Link.SAYS, Link.ECHO) and left.unit == right.unit:
            return Certainty.NEVER
        return Certainty.LIKELY if side.after else Certainty.SURE
    nouns = [amount.noun or (amount.unit.name.partition(" ")[2] if amount.unit else "") for amount in (left, right)]
    if mine != PURE or (nouns[0] and nouns[0] != nouns[1] and not (right.unit and right.unit.name in MULTIPLIERS)):
        return Certainty.FAINT
    if side.link not in (Link.EQUALS, Link.ROUGHLY):
        return (
            Certainty.LIKELY if right.unit and not opens_chain else Certainty.FAINT if right.unit else Certainty.NEVER
        )
    if right.unit and right.unit.name == "%" and not (opens_chain or side.after or left.node.ndim or right.node.ndim):
        is_rest = abs(left.value + right.value - 1) < 0.01  # 0.25 = 75% saved
        return Certainty.SURE if abs(left.value) < 2 and not is_rest else Certainty.FAINT
    if opens_chain and not left.numbers[0].text in left.memory.results:
        return Certainty.LIKELY if right.unit and not before.before else Certainty.FAINT
    return (
        Certainty.LIKELY
        if right.noun or side.after or theirs != PURE or (right.unit and right.unit.name == "%")
        else Certainty.SURE
    )


def _may_be_algebra(amount: Amount, other: Amount) -> bool:
    """In 2k + 1 = 7, the letter is no multiplier."""
    if not amount.measures or other.measures or other.node.ndim or abs(other.value) >= 1000:
        return False
    letters = [
        tree for tree in amount.tree.walk() if tree.kind == MEASURED and len(tree.text) == 1 and tree.text.isalpha()
    ]
    return len(letters) == 1 and letters[0].parts[0].kind == NUMBER and len(letters[0].parts[0].text) == 1
