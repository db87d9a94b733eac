"""How sure it is that two sides are claimed to be equal. Only a sure claim is wrong merely because it fails."""

from enum import IntEnum

from khata.marking.working.amounts import Amount
from khata.marking.working.spread import entries
from khata.notation import vocabulary as words
from khata.notation.measures import MULTIPLIERS, PURE
from khata.notation.parser import MEASURED, PRODUCT, SUM
from khata.notation.prose import EQUALITIES, Link, Side
from khata.notation.tokens import NAME


class Certainty(IntEnum):
    """What it takes to call a failed claim wrong."""

    NEVER = 0
    FAINT = 1  # a resemblance too close for chance, such as two of four digits swapped
    LIKELY = 2  # any resemblance, or a value that is nearly right
    SURE = 3


NEVER, FAINT, LIKELY, SURE = Certainty

_COEFFICIENTS = frozenset("23456789")
_CONDITIONS = frozenset({"if", "either", "or", "when", "where", "whether", "until", "solve", "of", "যদি", "যখন"})
_IDLE = words.SAYS | words.FILLERS | words.ROUGHLY


def certainty(before: Side, left: Amount, side: Side, right: Amount, opens_chain: bool) -> Certainty:
    """The least that any of the signs allows."""
    if left.doubtful or right.doubtful or side.link is Link.ARROW or _is_renewed(left, right):
        return NEVER
    return min(
        _of_edges(before, left, side, opens_chain),
        _of_link(left, side, right),
        _of_two_numbers(before, left, side, right, opens_chain) if left.written and right.written else SURE,
        FAINT if _may_be_algebra(left, right) or _may_be_algebra(right, left) or _adds_per_cent(left) else SURE,
    )


def _is_renewed(left: Amount, right: Amount) -> bool:
    """Whether a number put in for a name is one that has come up since, and so may be the name's new value."""
    if not left.used or right.written:
        return False
    put, memory = right.operands, left.memory
    since = min((known.line for _, known in left.used if abs(entries(known.value)[0]) not in put), default=memory.line)
    return any(memory.seen.get(size, 0) > since for size in put - left.operands)


def _of_edges(before: Side, left: Amount, side: Side, opens_chain: bool) -> Certainty:
    """Never judge half an expression."""
    if before.cut or side.cut:
        return FAINT
    if before.carries_on and left.used and left.used[0][1].line < left.memory.line - 1:
        return LIKELY
    if not opens_chain:
        return SURE
    word, previous = [*reversed(before.before), "", ""][:2]
    if word in words.PREFIXES or (word == "of" and previous in words.MODIFIERS):  # half of 8 × 2
        return FAINT
    if word in _CONDITIONS and left.used and len(side.tokens) == 1 and side.tokens[0].text in ("0", "1"):
        return FAINT  # where sin(x) = 0 is an equation to solve
    if left.written and left.dimension == PURE and (before.has_noun or left.noun or (word and not left.measures)):
        return FAINT  # a label: layer 1 = …, 15% VAT = …
    if left.noun and [token.kind for token in before.tokens[1:-1:2] if not token.gap] == ["×"]:  # 2×2 pooling = 12
        return FAINT
    is_part_of_name = before.tokens[0].kind == NAME and word not in {"", ":", *words.OPENERS, *_IDLE}  # grad w × 0.1
    return LIKELY if is_part_of_name and left.used else SURE


def _of_link(left: Amount, side: Side, right: Amount) -> Certainty:
    is_amount_of = side.after[:1] == ["of"] and right.dimension != PURE  # 14 GB of memory
    is_qualified = not words.QUALIFIERS.isdisjoint(side.after[:2]) and not is_amount_of
    if side.link in EQUALITIES:
        return SURE if _IDLE.issuperset(side.before) and not (is_qualified and left.written) else FAINT
    if side.link is Link.COMMENT:
        return _of_comment(left, side, right)
    if is_qualified or not right.written or _is_size(left):
        return FAINT
    if side.link is Link.ECHO:
        return LIKELY if not words.ROUGHLY.isdisjoint(side.before) and not side.after else FAINT
    is_plain = not words.PLAINLY_SAYS.isdisjoint(side.before) and not side.after and not left.written
    return SURE if is_plain else LIKELY


def _of_comment(left: Amount, side: Side, right: Amount) -> Certainty:
    """A comment may explain one of the code's own numbers, or say something else altogether."""
    explains = right.written and any(number.text == right.numbers[0].text for number in left.numbers)
    if (left.written and right.written) or explains or sum(word not in _IDLE for word in side.before) > 1:
        return NEVER
    if left.written:  # batch = 576  # 6 * 12 * 8
        return FAINT
    return SURE if right.written and not (side.after or right.noun) and right.node.ndim == left.node.ndim else LIKELY


def _is_size(amount: Amount) -> bool:
    """3×3, written with no spaces, is as likely a kernel as a product."""
    tree, digits = amount.tree, sum(len(number.text) for number in amount.numbers)
    return tree.kind == PRODUCT and tree.text in ("×", "××") and tree.end - tree.start == digits + len(tree.text)


def _of_two_numbers(before: Side, left: Amount, side: Side, right: Amount, opens_chain: bool) -> Certainty:
    """They may be one amount in two units, or a label and its value: 3 blocks = 4,800."""
    unit = right.unit.name if right.unit else ""
    if left.dimension == right.dimension != PURE:
        is_another = side.link not in EQUALITIES and left.unit == right.unit
        return NEVER if is_another else LIKELY if side.after else SURE
    if left.dimension != PURE or (_noun(left) not in ("", _noun(right)) and unit not in MULTIPLIERS):
        return FAINT
    if side.link not in EQUALITIES:
        return NEVER if not unit else FAINT if opens_chain else LIKELY
    if opens_chain and left.numbers[0].text not in left.memory.results:
        return LIKELY if unit and not before.before else FAINT
    if unit == "%" and not (side.after or left.node.ndim or right.node.ndim):
        is_the_rest = abs(left.value + right.value - 1) < 0.01  # 0.25 = 75% saved
        return SURE if abs(left.value) < 2 and not is_the_rest else FAINT
    return LIKELY if right.noun or side.after or right.dimension != PURE else SURE


def _noun(amount: Amount) -> str:
    return amount.noun or (amount.unit.name.partition(" ")[2] if amount.unit else "")


def _adds_per_cent(amount: Amount) -> bool:
    """14 GB + 20% is a fifth more."""
    parts = amount.tree.parts
    return (
        amount.tree.kind == SUM and parts[-1].text == "%" and parts[0].text != "%" and abs(entries(amount.value)[0]) > 2
    )


def _may_be_algebra(amount: Amount, other: Amount) -> bool:
    """In 2k + 1 = 7, the letter is no multiplier."""
    if not amount.measures or other.measures or other.node.ndim or abs(other.value) >= 1000:
        return False
    letters = [tree for tree in amount.tree.walk() if tree.kind == MEASURED and len(tree.text) == 1]
    return len(letters) == 1 and letters[0].text.isalpha() and letters[0].parts[0].text in _COEFFICIENTS
