"""Claims made in words: “multiplying 3 by 4 gives 12”, “৩ আর ৪ যোগ করলে ৭ হয়”."""

from collections.abc import Iterator
from itertools import groupby

from khata.marking.working.amounts import Amount
from khata.marking.working.certainty import FAINT, LIKELY, NEVER, SURE, Certainty
from khata.marking.working.comparing import Setting
from khata.marking.working.findings import Finding, failed, held
from khata.marking.working.memory import LONGEST_NAME, Memory
from khata.marking.working.readings import match
from khata.marking.working.report import UNCHECKED, WRONG
from khata.marking.working.ways import Way
from khata.notation import vocabulary as words
from khata.notation.parser import CALL, LIST, MEASURED, NEGATIVE, POWER, PRODUCT, SUM, Tree
from khata.notation.prose import EQUALITIES, Link, Side
from khata.notation.tokens import NUMBER

MOST_OPERANDS = 12
BRIEF = 7  # words, within which a verb and its two numbers can mean only one thing

_SIGNS = ("+", "-", "×", "/")
_OF_LISTS = {"sum": "sum", "total": "sum", "যোগফল": "sum", "mean": "mean", "গড়": "mean"}
_FORMS = {CALL: "{text}({parts})", POWER: "{parts}", NEGATIVE: "−{parts}", MEASURED: "{parts} {text}"}


def spoken_claims(
    sides: list[Side], earlier: list[Side], judged: list[Finding], memory: Memory, setting: Setting
) -> list[Finding]:
    """`earlier` are the sides of the line before, which “them” or a missing operand may refer to."""
    findings: list[Finding] = []
    done = {finding.end for finding in judged}
    for _, sentence in groupby(sides, lambda side: side.sentence):
        operands: list[Side] = []
        for side in sentence:
            is_worked = side.end in done or (side.link in EQUALITIES and not _follows_number(operands))
            claim = None if is_worked else _Spoken(operands[-MOST_OPERANDS:], side, earlier[-MOST_OPERANDS:])
            if claim and not claim.is_made:
                operands.append(side)
                continue
            if claim and (found := claim.judged(memory, setting)):
                findings.append(found)
            earlier, operands = [side], []
        earlier = operands or earlier
    return findings


def summed_lists(sides: list[Side], memory: Memory) -> Iterator[Finding]:
    """`sum = 6.499`, straight after a list. It may sum something else, so only a close likeness is wrong."""
    for listed, name, result in zip(sides, sides[1:], sides[2:], strict=False):
        if listed.tree and listed.tree.kind == LIST and result.link in EQUALITIES and result.tree:
            verb = _OF_LISTS.get(str(name).lower())
            left = verb and Amount.of(_made(CALL, verb, [listed.tree]), memory, (Way.FRESH,))
            if not (left and (right := Amount.of(result.tree, memory)) and right.written):
                continue
            found, claimed = match([left], [right], Setting()), f"{verb}({listed})"
            finding = held(found, left.tainted) if found else failed(left, right, claimed, FAINT, Setting())
            if finding.verdict != UNCHECKED:
                yield finding._replace(read_as=f"{claimed} = {result}")


def _follows_number(operands: list[Side]) -> bool:
    return bool(operands) and operands[-1].tokens[0].kind == NUMBER and len(operands[-1].tokens) < 3


class _Spoken:
    def __init__(self, operands: list[Side], result: Side, earlier: list[Side]) -> None:
        self.operands, self.result, self.earlier = operands, result, earlier
        self.said = [word for side in (*operands, result) for word in side.before[-20:]]
        self.verbs = [words.VERBS[word] for word in self.said if word in words.VERBS]
        asserts = result.link is Link.EQUALS or not words.LEADS_TO_RESULT.isdisjoint(result.before[-4:])
        self.is_made = asserts and bool(self.verbs)

    def judged(self, memory: Memory, setting: Setting) -> Finding | None:
        right = Amount.of(self.result.tree, memory)
        if not right or not right.written or right.node.ndim or not all(side.tree for side in self.operands):
            return None
        if not words.QUALIFIERS.isdisjoint(self.result.after[:1]) or right.noun == "times" or "on" in self.said:
            return None
        turns_sign = not words.TURNS_SIGN.isdisjoint(self.said)
        trees = (_made(CALL, "abs", [tree]) if turns_sign else tree for tree in self._meanings())
        lefts = [amount for tree in trees if (amount := Amount.of(tree, memory))]
        setting = setting._replace(rough=not words.ROUGHLY.isdisjoint(self.result.before))
        if lefts and (found := match(lefts, [right], setting)):
            return held(found, found.left.tainted)
        sure = NEVER if any(left.doubtful for left in lefts) else self._certainty()
        for left in lefts:
            finding = failed(left, right, _in_signs(left.tree), sure if left is lefts[0] else min(sure, FAINT), setting)
            if finding.verdict == WRONG:
                return finding._replace(read_as=f"{_in_signs(left.tree)} = {self.result}")
        return None

    def _certainty(self) -> Certainty:
        count, verb = len(self.operands), self.verbs[0]
        if len(set(self.verbs)) > 1 or (count > 2 and verb not in ("+", "mean")):
            return FAINT
        if count < 2:
            return FAINT if words.REFERS_BACK.isdisjoint(self.said) else LIKELY
        is_brief = count == 2 and verb in _SIGNS and len(self.said) <= BRIEF and not self.result.after
        return SURE if is_brief and all(len(side.tokens) == 1 for side in self.operands) else LIKELY

    def _meanings(self) -> Iterator[Tree]:
        """The expressions that the words may mean, the likeliest first."""
        own, before, verb = _numbers(self.operands), _numbers(self.earlier), self.verbs[-1]
        if len(set(self.verbs)) > 1 and len(self.operands) > 1:
            yield from self._in_turn(before[-1:])
        if verb not in (*_SIGNS, "mean"):
            yield from (_applied(verb, tree) for tree in own[:1] + before[-1:])
            return
        refers_to_all = not own and not words.EARLIER.isdisjoint(self.said)
        for parts in own, before * refers_to_all, (before[-1:] + own) * (len(own) < 3):
            orders = [parts, parts[::-1]] if verb in ("-", "/") else [parts]
            for order in orders[:: -1 if "from" in self.said and parts is own else 1] if len(parts) > 1 else ():
                yield _made(CALL, "mean", order) if verb == "mean" else _joined(verb * (len(order) - 1), order)

    def _in_turn(self, start: list[Tree]) -> Iterator[Tree]:
        """“Multiply by 2, then add 3”: each number is taken with the verb before it."""
        for total in (None, *start):
            verb = "+"
            for side in self.operands:
                verb = next((words.VERBS[word] for word in reversed(side.before) if word in words.VERBS), verb)
                if side.tree and verb in _SIGNS:
                    total = _joined(verb, [total, side.tree]) if total else side.tree
            yield from filter(None, [total])


def _numbers(sides: list[Side]) -> list[Tree]:
    trees = [side.tree for side in sides if side.tree and len(side.tokens) < 100]
    return [part for tree in trees for part in (tree.parts if tree.kind == LIST and not tree.text else [tree])]


def _applied(verb: str, tree: Tree) -> Tree:
    two = Tree(NUMBER, "2", (), tree.start, tree.end)
    if verb == "sqrt":
        return _made(CALL, verb, [tree])
    return _made(POWER, "", [tree, two]) if verb == "square" else _joined("/" if verb == "half" else "×", [tree, two])


def _joined(signs: str, parts: list[Tree]) -> Tree:
    return _made(SUM if signs[0] in "+-" else PRODUCT, signs, parts)


def _made(kind: str, text: str, parts: list[Tree]) -> Tree:
    """A tree that stands nowhere in the text, and is too wide to be taken for a name."""
    return Tree(kind, text, parts, parts[0].start, parts[0].start + LONGEST_NAME + 1)


def _in_signs(tree: Tree) -> str:
    parts = [_in_signs(part) for part in tree.parts[:MOST_OPERANDS]]
    if tree.kind in (SUM, PRODUCT):
        return parts[0] + "".join(f" {sign} {part}" for sign, part in zip(tree.text, parts[1:], strict=False))
    form = _FORMS.get(tree.kind, "({parts})" if parts else "{text}")
    return form.format(text=tree.text, parts=("^" if tree.kind == POWER else ", ").join(parts))
