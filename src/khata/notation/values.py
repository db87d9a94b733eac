"""Read the inputs of a calculation: a number, an array, or a line of `name=value` pairs."""

from itertools import pairwise
from typing import Any

from khata.graph.passes import strict
from khata.locale import Unit, quoted
from khata.notation.building import Builder
from khata.notation.errors import Unreadable, bounded
from khata.notation.numerals import RAISED_POINT, plainly, with_parts_joined
from khata.notation.parser import CALL, GROUP, LIST, MEASURED, NEGATIVE, POWER, PRODUCT, ROWS, Tree, parse, ungrouped
from khata.notation.phrasing import TIMES_SIGNS, with_powers_of_ten, with_separators, with_units
from khata.notation.tokens import CLOSERS, NAME, NUMBER, OPENERS, Commas, Token, tokenize

MOST_NESTING = 3
MOST_WORKED_OUT = 100_000  # entries, in the arrays that arithmetic within a value makes


def phrased(tokens: list[Token]) -> list[Token]:
    """The tokens of a value, which has units but no names, without what a printed tensor says of itself."""
    kept: list[Token] = []
    skipping = depth = 0
    for token in tokens:
        depth += (token.kind in OPENERS) - (token.kind in CLOSERS)
        if token.text in ("dtype", "device", "grad_fn", "requires_grad") and depth and not skipping:
            skipping = depth
            del kept[len(kept) - (kept[-1].kind == ",") :]
        elif depth < skipping:
            skipping = 0
        if not skipping:
            kept.append(token)
    while kept and kept[-1].kind in (".", "\n"):
        kept.pop()
    return with_powers_of_ten(with_units(kept))


def read_number(text: str, unit: Unit | None = None) -> int | float:
    """One number in base units, exact if it is whole. `unit` says what is expected, which settles `B` and `m`."""
    if len(text) < 16 and text.replace(".", "", 1).isdecimal():
        return _whole(float(text))
    text = plainly(bounded(text), alone=True)
    try:
        _refuse_raised_point(text)
        tree = parse(with_parts_joined(phrased(tokenize(text))))
        if tree.kind == LIST and len(tree.parts) == 2:
            tree = parse(phrased(tokenize(text, Commas.DECIMAL)))
        number = _numbers(nested(tree), Builder(unit, MOST_WORKED_OUT))
        while isinstance(number, list) and len(number) == 1:
            number = number[0]
        if isinstance(number, list):
            raise Unreadable("not-one-number")
    except Unreadable as unreadable:
        raise unreadable.within(text) from None
    return _whole(number)


def _refuse_raised_point(text: str) -> None:
    """1·5 is one and a half in older books, and 5 in newer ones."""
    if found := RAISED_POINT.search(text):
        raise Unreadable("raised-point", found.start(), first=quoted(found[1]), second=quoted(found[2]))


def read_array(text: str, unit: Unit | None = None, *, shape: bool = False, rows: bool = False) -> Any:
    """A number, or nested lists of numbers that may be ragged. `|` stands between the matrices of a list.

    With `shape`, `32x4x5` is three sizes. With `rows`, `1; 2` is a column and not a flat list.
    """
    text = plainly(bounded(text), alone=False)
    try:
        _refuse_raised_point(text)
        tokens = tokenize(text, Commas.SEPARATE)
        if any(token.kind == NUMBER and token.text[0] == "0" and token.text[1:3].isdigit() for token in tokens):
            tokens = tokenize(text)  # no list has an entry 024, so the comma of 1,024 groups thousands
        blocks: list[list[Token]] = [[]]
        for token in phrased(tokens):
            blocks.append([]) if token.kind == "|" else blocks[-1].append(token)
        trees = [nested(listed(block), shape=shape, rows=rows or len(blocks) > 1) for block in blocks]
        arrays = _numbers(trees, Builder(unit, MOST_WORKED_OUT))
        depth = max(map(_depth, arrays))
        array = arrays[0] if len(arrays) == 1 else [_deepened(each, max(depth, 1)) for each in arrays]
        if _depth(array) > MOST_NESTING:
            raise Unreadable("too-nested", most=MOST_NESTING)
    except Unreadable as unreadable:
        raise unreadable.within(text) from None
    return array


def listed(tokens: list[Token]) -> Tree:
    """The tree of a list, whatever stands between its entries."""
    tokens = with_separators(tokens, listing=True)
    for at in range(1, len(tokens) - 3):
        if tokens[at].text == " " and _holds_comma(tokens[at + 1 : at + 4]):
            raise Unreadable("mixed-separators", tokens[at].start)
    return parse(tokens)


def _holds_comma(tokens: list[Token]) -> bool:
    before, comma, after = tokens
    return before.kind == after.kind == NUMBER and comma.text == "," and not after.gap


def nested(tree: Tree, *, shape: bool = False, rows: bool = False) -> Any:
    """A tree's entries in nested lists. A unit after a list goes to each entry."""
    kind, parts = tree.kind, tree.parts
    if kind == GROUP:
        inside = nested(parts[0], shape=shape, rows=rows)
        is_matrix = parts[0].kind == ROWS or (isinstance(inside, list) and parts[0].text != "[")
        return [inside] if tree.text == "[" and not is_matrix else inside
    if kind == ROWS and not rows and all(len(row.parts) == 1 for row in parts):
        return [nested(row.parts[0], shape=shape) for row in parts]
    if kind == ROWS:
        found = [nested(row, shape=shape) for row in parts]
        return [row[0] if len(row) == 1 and isinstance(row[0], list) else row for row in found]
    if kind == LIST or (shape and kind == PRODUCT and TIMES_SIGNS.issuperset(tree.text) and "*" not in tree.text):
        return [nested(part, rows=rows) for part in parts]
    if kind == MEASURED and parts[0].kind == LIST:
        return [Tree(MEASURED, tree.text, (part,), part.start, part.end) for part in parts[0].parts]
    if (kind, tree.text) == (CALL, "transpose") or (kind == POWER and ungrouped(parts[1]).text == "T"):
        return _transposed(nested(parts[0])) or tree
    return tree


def _transposed(rows: Any) -> Any:
    """A vector as it is, a matrix turned over, and None for anything else."""
    if not isinstance(rows, list):
        return None
    lengths = {len(row) if isinstance(row, list) else 0 for row in rows}
    if len(lengths) > 1:
        return None
    return [list(column) for column in zip(*rows, strict=True)] if any(lengths) else rows


def _numbers(trees: Any, builder: Builder) -> Any:
    if isinstance(trees, list):
        return [_numbers(tree, builder) for tree in trees]
    if trees.kind == NUMBER:
        return _whole(builder.number(trees).value)
    if trees.kind == NEGATIVE and trees.parts[0].kind == NUMBER:
        return -_numbers(trees.parts[0], builder)
    with strict():
        node = builder.build(trees)
    return node.value.tolist() if node.ndim else _whole(node.value, noise=4e-16)


def _whole(number: Any, noise: float = 0) -> int | float:
    """An int where the value is one. Arithmetic such as 0.1 × 30 leaves binary noise; typed digits have none."""
    nearest: int = round(number)
    return nearest if abs(number - nearest) <= noise * abs(number) else float(number)


def _depth(array: Any) -> int:
    return 1 + max(map(_depth, array)) if isinstance(array, list) else 0


def _deepened(array: Any, depth: int) -> Any:
    return array if _depth(array) >= depth else _deepened([array], depth)


def read_assignments(text: str) -> dict[str, str]:
    """The text of each name's value, from `w=2 x=3`, `w: 2; v = 1 2` or `{"w": 2}`."""
    body = bounded(text).strip("\ufeff \t\r\n")
    body = body[1:-1] if body[:1] + body[-1:] == "{}" else body
    tokens = [token for token in tokenize(body, Commas.SEPARATE) if token.kind not in ("'", '"')]
    heads, depth = [], 0
    for name, sign in pairwise(tokens):
        depth += (name.kind in OPENERS) - (name.kind in CLOSERS)
        if name.kind == NAME and sign.kind in ("=", ":") and not depth:
            heads.append((name, sign))
    if tokens and (not heads or any(token.kind != "\n" for token in tokens[: tokens.index(heads[0][0])])):
        raise Unreadable("not-assignments").within(body)
    found: dict[str, str] = {}
    for (name, sign), end in zip(heads, [*(name.start for name, _ in heads[1:]), len(body)], strict=False):
        quote_closed = body[name.start - 1] == name.text[-1] == "'"
        key, value = name.text[: -1 if quote_closed else None], body[sign.end : end].strip(" \t\r\n,;'\"")
        if key in found or not value:
            raise Unreadable("given-twice" if value else "no-value", name.start, name=quoted(key)).within(body)
        found[key] = value
    return found
