"""How one step is written out: the formula, then the numbers, then the result, with nothing said twice."""

from functools import cache
from typing import Any

import numpy as np

from khata.graph import Named, Node, Value, column, equal, outer, same
from khata.graph.printer import plain
from khata.graph.spelling import (
    entry_symbol,
    formula,
    has_symbols,
    is_looked_up,
    literal,
    places,
    spelled,
    substitution,
)
from khata.graph.terms import EQUALS, Binding, Row, Sign, Symbol, Term, Word, joined
from khata.locale import Message, Unit, Words
from khata.locale.units import fitting
from khata.locale.words import unit_name

MOST_ENTRY_LINES = 9  # a larger result is not worked entry by entry
LONGEST_SPELLED = 150  # characters, for a sum with every term shown
LONGEST_WHOLE = 90  # characters, for vectors put into a formula whole

_say = Words("common")


def worked(step: Named, unit: Unit | None, digits: int, lang: str) -> tuple[Term, Term, list[Term]]:
    """A step's formula, its substitution, and the lines that show them."""
    work, symbol = step.inputs[0] if step.inputs else Node(step.value), Symbol(step.symbol)
    in_numbers = _numbers(work, digits)
    in_symbols = formula(work, digits) if has_symbols(work) else in_numbers
    if isinstance(step.value, bool):
        reasons = [] if is_looked_up(work) else [in_symbols, Sign("?  "), in_numbers, Sign(" → ")]
        return in_symbols, in_numbers, [Row((*(reasons or (symbol, Sign(": "))), cell(step.value, digits, lang)))]
    value = literal(step.value, places(step, digits))
    answer = chain(amount(step.value, unit, places(step, digits), lang), *_handier(step.value, unit, digits, lang))
    if entries := _entry_lines(step, work, in_numbers, digits):
        return in_symbols, in_numbers, [chain(symbol, in_symbols), *entries, Row((symbol, EQUALS, *answer.parts))]
    stages = chain(symbol, in_symbols, in_numbers, value).parts[:-1] or (symbol, EQUALS)
    return in_symbols, in_numbers, [Row((*stages, *answer.parts))]


def compared(comparison: Node, digits: int) -> list[Term]:
    """A check: each side worked out, and then, unless they are plainly the same, how they compare."""
    sides = [side for side in comparison.inputs if side.op or isinstance(side, Named)]
    chains: list[Term] = [_side(side, digits) for side in sides]
    read_alike = len({plain(literal(side.value, digits)) for side in comparison.inputs}) == 1
    if np.all(comparison.value) and (comparison.op is equal or (read_alike and len(sides) == 2)):
        return chains
    if comparison.op is equal:
        return [*chains, joined([literal(side.value, digits) for side in comparison.inputs], Sign(" ≠ "))]
    assert comparison.op is not None
    outcome = comparison.op(*[Node(side.value) for side in comparison.inputs])
    named = [line for line, side in zip(chains, sides, strict=True) if has_symbols(side)]
    return [*named, substitution(outcome, digits)]


def _side(side: Node, digits: int) -> Row:
    in_symbols = [formula(side, digits)] if has_symbols(side) else []
    return chain(*in_symbols, _numbers(side, digits), literal(side.value, places(side, digits)))


def amount(value: Value, unit: Unit | None, digits: int, lang: str) -> Term:
    return measured(value, unit.value, digits, lang) if unit else literal(value, digits)


def cell(content: Any, digits: int, lang: str) -> Term:
    """An entry of a table. Text stands as it is; a node that is not a step shows its working."""
    if isinstance(content, Term):
        return content
    if isinstance(content, bool):
        content = _say("yes" if content else "no")
    if isinstance(content, Message | str):
        return Word(content.text(lang) if isinstance(content, Message) else content)
    if isinstance(content, Node):
        return chain(_numbers(content, digits), literal(content.value, digits))
    return literal(content, digits)


def chain(*stages: Term) -> Row:
    """Stages joined by equals signs. Of those that read the same, the last is kept."""
    written = [plain(stage) for stage in stages]
    return joined([stage for n, stage in enumerate(stages) if written[n] not in written[n + 1 :]], EQUALS)


def measured(value: Value, unit: str, digits: int, lang: str) -> Term:
    is_one = type(value) in (int, float) and value == 1
    return Row((literal(value, digits), *_unit(unit, is_one, lang)), Binding.PRODUCT)


@cache
def _unit(unit: str, is_one: bool, lang: str) -> tuple[Term, ...]:
    name = Word(unit_name(unit, int(is_one)).text(lang))
    return (name,) if unit == "%" else (Sign(" "), name)


def _handier(value: Value, unit: Unit | None, digits: int, lang: str) -> list[Term]:
    if unit is None or isinstance(value, np.ndarray):
        return []
    return [measured(size, name, min(digits, 2) if size >= 1 else digits, lang) for size, name in fitting(value, unit)]


def _numbers(work: Node, digits: int) -> Term:
    """The substitution, with a lone number's sums and products spelled out term by term where there is room."""
    is_lone = all(size == 1 for size in work.shape)
    is_worked = not is_looked_up(work.inputs[0] if work.op is same else work)
    if is_lone and is_worked and _has_arrays(work) and (entries := spelled(work)) is not None:
        term = substitution(entries.item(), digits)
        if len(plain(term)) <= LONGEST_SPELLED:
            return term
    return substitution(work, digits)


def _entry_lines(step: Named, work: Node, whole: Term, digits: int) -> list[Term]:
    """A line for each entry, where whole vectors would hide the arithmetic or crowd the line."""
    if not work.ndim or is_looked_up(work) or not 1 < work.value.size <= MOST_ENTRY_LINES:
        return []
    if (not _mixes_entries(work) and len(plain(whole)) <= LONGEST_WHOLE) or (entries := spelled(work)) is None:
        return []
    lines: list[Term] = []
    for where, entry in np.ndenumerate(entries):
        name = Symbol(entry_symbol(step.symbol, where[0] + step.first if len(where) == 1 else where))
        lines.append(chain(name, substitution(entry, digits), literal(work.value[where], digits)))
    return lines if all(len(plain(line)) <= LONGEST_SPELLED for line in lines) else []


def _has_arrays(work: Node) -> bool:
    pending = [work]
    for node in pending:
        if isinstance(node.value, np.ndarray):
            return True
        if not is_looked_up(node):
            pending += node.inputs
    return False


def _mixes_entries(work: Node) -> bool:
    """Whether an entry of the result draws on other entries than its own, as in a matrix product."""
    if work.op is column:
        return True
    if is_looked_up(work) or work.op is None:
        return False
    return bool(work.op.spell and work.ndim and work.op is not outer) or any(map(_mixes_entries, work.inputs))
