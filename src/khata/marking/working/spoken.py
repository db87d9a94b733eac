"""Claims made in words: “multiplying 3 by 4 gives 12”, “৩ আর ৪ যোগ করলে ৭ হয়”."""

from collections.abc import Iterator
from itertools import groupby

from khata.marking.working.amounts import Amount
from khata.marking.working.certainty import Certainty
from khata.marking.working.comparing import Setting, match
from khata.marking.working.findings import Finding, failed
from khata.marking.working.memory import Memory
from khata.marking.working.report import CARRIED, RIGHT, WRONG
from khata.notation.parser import CALL, LIST, POWER, PRODUCT, SUM, Tree
from khata.notation.prose import Chain, Link, Side
from khata.notation.prose import vocabulary as words
from khata.notation.tokens import NUMBER

MOST_OPERANDS = 12

_LEADS_TO_RESULT = words.SAYS | {"করলে", "দিলে", "নিলে"}
_REFERS_BACK = words.EARLIER | {"by", "of", "it", "that", "this", "adding", "subtracting", "এর", "দিয়ে", "যোগ", "বাদ"}
_TURNS_SIGN = frozenset({"flip", "negate", "negating", "negative", "sign", "চিহ্ন"})


def spoken_claims(
    chains: list[Chain], earlier: list[Side], judged: list[Finding], memory: Memory, setting: Setting
) -> list[Finding]:
    """`earlier` are the sides of the line before, which “them” or a missing operand may refer to."""
    findings, done = [], {finding.end for finding in judged}
    sides = [side for chain in chains for side in chain]
    for _, group in groupby(sides, lambda side: side.sentence):
        sentence, start = list(group), 0
        for at, side in enumerate(sentence):
            if side.end in done or side.link in (Link.EQUALS, Link.ROUGHLY) and len(sentence[at - 1].tokens) > 2:
                earlier, start = [side], at + 1
            elif not _LEADS_TO_RESULT.isdisjoint(side.before[-4:]) or (
                side.link is Link.EQUALS and at and sentence[at - 1].tokens[0].kind == NUMBER
            ):
                if all(
                    words.VERBS.keys().isdisjoint(each.before)
                    for each in sentence[max(start, at - MOST_OPERANDS) : at + 1]
                ):
                    continue
                if found := _claim(sentence[max(start, at - MOST_OPERANDS) : at], side, earlier, memory, setting):
                    findings.append(found)
                earlier, start = [side], at + 1
        earlier = sentence[start:] or earlier
    return findings


def _claim(operands: list[Side], result: Side, earlier: list[Side], memory: Memory, setting: Setting) -> Finding | None:
    said = [word for side in (*operands, result) for word in side.before]
    verbs = [words.VERBS[word] for word in said if word in words.VERBS]
    right = Amount.of(result.tree, memory)
    if not verbs or not right or not right.written or right.node.ndim or any(side.tree is None for side in operands):
        return None
    if not words.QUALIFIERS.isdisjoint(result.after[:1]) or right.noun == "times" or "on" in said[-8:]:
        return None
    lefts = [amount for tree in _meanings(operands, verbs, earlier, said) if (amount := Amount.of(tree, memory))]
    if not _TURNS_SIGN.isdisjoint(said):
        lefts = [amount for left in lefts if (amount := Amount.of(_made(CALL, "abs", [left.tree]), memory))]
    if not lefts:
        return None
    setting = setting._replace(rough=not words.ROUGHLY.isdisjoint(result.before))
    if found := match(lefts, [right], setting):
        return Finding(CARRIED if found.left.tainted else RIGHT, result.start, result.end)
    plain = len(set(verbs)) == 1 and len(operands) <= (MOST_OPERANDS if verbs[0] in ("+", "mean") else 2)
    plain &= len(operands) > 1 or not _REFERS_BACK.isdisjoint(said)
    sure = Certainty.NEVER if any(left.doubtful for left in lefts) else Certainty.LIKELY if plain else Certainty.FAINT
    for left in lefts:
        finding = failed(
            left, right, _in_signs(left.tree), sure if left is lefts[0] else min(sure, Certainty.FAINT), setting
        )
        if finding.verdict == WRONG:
            return finding
    return None


def _meanings(operands: list[Side], verbs: list[str], earlier: list[Side], said: list[str]) -> Iterator[Tree]:
    """The expressions that the words may mean, the likeliest first."""
    own = [part for side in operands if side.tree for part in _entries(side.tree)]
    before = [part for side in earlier[-MOST_OPERANDS:] if side.tree for part in _entries(side.tree)]
    verb = verbs[-1]
    if len(set(verbs)) > 1 and len(operands) > 1:
        yield from _in_turn(operands, before[-1:])
    unary = verb not in "+-×/" and verb != "mean"
    choices = [own] if len(own) > 1 - unary else []
    choices += [before] if not own and not words.EARLIER.isdisjoint(said) and not unary else []
    choices += [before[-1:] + own] if before and len(own) < 3 else []
    for parts in choices:
        if unary:
            yield _applied(verb, parts[0])
        elif len(parts) > 1:
            turned = verb == "-" and len(parts) == 2 and "from" in said and parts is own
            for order in (parts[::-1], parts) if turned else (parts, parts[::-1])[: 1 + (verb in "-/")]:
                yield _made(CALL, "mean", order) if verb == "mean" else _joined(verb * (len(order) - 1), order)


def _in_turn(operands: list[Side], start: list[Tree]) -> Iterator[Tree]:
    """“Multiply by 2, then add 3”: each number is taken with the verb before it."""
    for total in (None, *start):
        verb = "+"
        for side in operands:
            verb = next((words.VERBS[word] for word in reversed(side.before) if word in words.VERBS), verb)
            if side.tree and verb in "+-×/":
                total = _joined(verb, [total, side.tree]) if total else side.tree
        if total:
            yield total


def _applied(verb: str, tree: Tree) -> Tree:
    two = Tree(NUMBER, "2", (), tree.start, tree.end)
    if verb == "sqrt":
        return _made(CALL, verb, [tree])
    return _made(POWER, "", [tree, two]) if verb == "square" else _joined("/" if verb == "half" else "×", [tree, two])


def _entries(tree: Tree) -> list[Tree]:
    return list(tree.parts[:MOST_OPERANDS]) if tree.kind == LIST and not tree.text else [tree]


def _joined(signs: str, parts: list[Tree]) -> Tree:
    return _made(SUM if signs[0] in "+-" else PRODUCT, signs, parts)


def _made(kind: str, text: str, parts: list[Tree]) -> Tree:
    return Tree(kind, text, parts, parts[0].start, parts[0].start + 100)


def _in_signs(tree: Tree) -> str:
    parts = [_in_signs(part) for part in tree.parts[:MOST_OPERANDS]]
    if tree.kind in (SUM, PRODUCT):
        return parts[0] + "".join(f" {sign} {part}" for sign, part in zip(tree.text, parts[1:], strict=False))
    forms = {CALL: "{text}({all})", POWER: "{all}", "negative": "−{all}", "measured": "{all} {text}"}
    joint = "^" if tree.kind == POWER else ", "
    return forms.get(tree.kind, "({all})" if parts else "{text}").format(text=tree.text, all=joint.join(parts))
