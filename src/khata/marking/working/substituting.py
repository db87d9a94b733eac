"""Where numbers are put in for a formula's names, pair off the parts of the two sides."""

from collections.abc import Iterator

from khata.marking.working.amounts import Amount
from khata.marking.working.comparing import Setting
from khata.marking.working.memory import Memory
from khata.marking.working.readings import match
from khata.notation.parser import NEGATIVE, SUM, Tree, ungrouped

MOST_TERMS = 12


def paired(formula: Tree, numbers: Tree) -> Iterator[tuple[Tree, Tree]]:
    """Each part of the formula with what stands in its place, in reading order, as far as the two are built alike."""
    waiting = [(formula, numbers)]
    while waiting:
        part, put = map(ungrouped, waiting.pop())
        yield part, put
        if part.kind == put.kind and len(part.parts) == len(put.parts):
            waiting += zip(part.parts[::-1], put.parts[::-1], strict=True)


def changed_term(formula: Tree, numbers: Tree, memory: Memory) -> tuple[Amount, Amount] | None:
    """Though w has no value, `w − 0.1×(−6) = 2 − 0.6` says that −0.1×(−6) is −0.6. The first term that is not so."""
    if not (formula.kind == numbers.kind == SUM and len(formula.parts) == len(numbers.parts) <= MOST_TERMS):
        return None
    terms, results = _terms(formula, memory), _terms(numbers, memory)
    for term, result in zip(terms, results, strict=True):
        is_worked_out = term and result and result.written and not (term.written or term.used or term.doubtful)
        if term and result and is_worked_out and not any(match([term], [each], Setting()) for each in results if each):
            return term, result
    return None


def _terms(total: Tree, memory: Memory) -> list[Amount | None]:
    signed = (
        Tree(NEGATIVE, "", (part,), part.start, part.end) if sign == "-" else part
        for sign, part in zip("+" + total.text, total.parts, strict=True)
    )
    return [Amount.of(term, memory) for term in signed]
