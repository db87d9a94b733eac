"""The grammar of an expression, as a Pratt parser from tokens to a tree.

entries  = row {";" row}                 row = sum {"," sum}
sum      = product {("+" | "-") product}
product  = signed {("×" | "/" | "@" | …) signed | power}          2x and (0.4)(1) need no sign
signed   = {"-" | "+"} power
power    = (number | name | function operand | bracket entries bracket) {unit | "ᵀ" | "[" row "]"} ["^" signed]
"""

from collections.abc import Container, Iterator, Sequence

from khata.locale import quoted
from khata.notation.errors import Unreadable
from khata.notation.functions import function_named
from khata.notation.tokens import END, NAME, NUMBER, OPENERS, UNIT, Token

MOST_DEPTH = 120  # each pair of brackets takes about three

SUM, PRODUCT, NEGATIVE, POWER, CALL = "sum", "product", "negative", "power", "call"
LIST, ROWS, GROUP, INDEX, MEASURED = "list", "rows", "group", "index", "measured"
BESIDE = " "  # the sign of a product written with none

_ADDING, _MULTIPLYING, _RAISING = 1, 2, 3
_BINDING = {**dict.fromkeys("+-", _ADDING), **dict.fromkeys("×*·/⫽%@⊙⊗", _MULTIPLYING)}
_UNSIGNED_FACTORS = frozenset({NAME, "(", "[", "√", "Σ", "⌊", "⌈"})
_PREFIXES = {"√": "sqrt", "Σ": "sum", "Π": "prod"}
_FENCES = {"⌊": "floor", "⌈": "ceil", "|": "abs", "‖": "norm"}
_WRAPPERS = frozenset(
    {"tensor", "Tensor", "array", "Array", "Size", "TensorShape", "matrix", "Matrix"}
    | {f"{sort}{bits}" for sort in ("float", "int") for bits in (16, 32, 64)}
)


class Tree:
    """`text` is a number's digits, a name, a function, a unit, a bracket, or the signs between the parts.

    Sums and products are flat, so a long one is never walked by recursion.
    """

    __slots__ = ("end", "kind", "parts", "start", "text")

    def __init__(self, kind: str, text: str, parts: Sequence[Tree], start: int, end: int) -> None:
        self.kind, self.text, self.parts, self.start, self.end = kind, text, parts, start, end

    def walk(self) -> Iterator[Tree]:
        """This tree and all within it, in reading order."""
        waiting = [self]
        while waiting:
            tree = waiting.pop()
            yield tree
            waiting += reversed(tree.parts)

    def __repr__(self) -> str:
        return f"{self.kind}[{self.text}]{list(self.parts)}" if self.parts else self.text


def parse(tokens: Sequence[Token], values: Container[str] = ()) -> Tree:
    """The tree of all the tokens. A name in `values` is a factor even before a bracket, as in w(x + 1)."""
    parser = _Parser(tokens, values)
    tree = parser.entries(parser.token, END)
    if parser.token.kind != END:
        raise parser.unexpected()
    return tree


class _Parser:
    __slots__ = ("bar", "depth", "last", "rest", "token", "values")

    def __init__(self, tokens: Sequence[Token], values: Container[str]) -> None:
        end = tokens[-1].end if tokens else 0
        self.rest = [Token(END, "", end, end)] * 2 + list(reversed(tokens))
        self.token = self.last = self.rest.pop()
        self.values, self.depth, self.bar = values, 0, ""

    def take(self) -> Token:
        self.last, self.token = self.token, self.rest.pop()
        return self.last

    def unexpected(self) -> Unreadable:
        token = self.token
        return Unreadable("unfinished" if token.kind == END else "unexpected", token.start, found=quoted(token.text))

    def entries(self, opener: Token, closer: str) -> Tree:
        """One expression as it is; several as a list; several rows as rows."""
        first = self.expression(0)
        if self.token.kind != "," and self.token.kind != ";":
            return first
        rows = [[first]]
        while self.token.kind in (",", ";"):
            separator = self.take()
            if self.token.kind == closer:
                break
            if separator.kind == ";":
                rows.append([])
            rows[-1].append(self.expression(0))
        lists = [Tree(LIST, "", row, row[0].start, row[-1].end) for row in rows]
        return lists[0] if len(lists) == 1 else Tree(ROWS, "", lists, opener.start, self.last.end)

    def expression(self, floor: int) -> Tree:
        """As much as holds together more tightly than `floor`."""
        self.depth += 1
        if self.depth > MOST_DEPTH:
            raise Unreadable("too-deep", self.token.start)
        tree = self.operand()
        while (binding := _BINDING.get(self.token.kind) or self.unsigned()) > floor:
            parts, signs = [tree], []
            while (_BINDING.get(self.token.kind) or self.unsigned()) == binding:
                signs.append(self.take().kind if self.token.kind in _BINDING else BESIDE)
                parts.append(self.expression(binding))
            tree = Tree(SUM if binding == _ADDING else PRODUCT, "".join(signs), parts, tree.start, self.last.end)
        self.depth -= 1
        return tree

    def unsigned(self) -> int:
        """The binding of a factor that follows with no sign, or 0 if none does."""
        kind = self.token.kind
        if kind in _UNSIGNED_FACTORS or (kind == "‖" and not self.bar):
            return _MULTIPLYING
        return _MULTIPLYING if kind == NUMBER and self.last.kind == ")" else 0

    def operand(self) -> Tree:
        token = self.token
        kind = token.kind
        if kind == NUMBER:
            self.take()
            tree = Tree(NUMBER, token.text, (), token.start, token.end)
        elif kind == NAME:
            tree = self.named(self.take())
        elif kind in OPENERS or kind in _FENCES:
            tree = self.bracketed()
        elif kind in ("-", "+"):
            self.take()
            body = self.expression(_MULTIPLYING)
            return Tree(NEGATIVE, "", (body,), token.start, body.end) if kind == "-" else body
        elif kind in _PREFIXES:
            return self.applied(_PREFIXES[kind], self.take())
        else:
            raise self.unexpected()
        return self.suffixed(tree) if self.token.kind in (UNIT, "^", "ᵀ", "[") else tree

    def suffixed(self, tree: Tree) -> Tree:
        for _ in range(8):
            token = self.token
            if token.kind == UNIT:
                tree = Tree(MEASURED, self.take().text, (tree,), tree.start, token.end)
            elif token.kind == "ᵀ":
                tree = Tree(CALL, "transpose", (tree,), tree.start, self.take().end)
            elif token.kind == "[" and not token.gap and tree.kind in (NAME, INDEX, CALL):
                tree = Tree(INDEX, "", (tree, *self.bracketed().parts), tree.start, self.last.end)
            elif token.kind == "^":
                self.take()
                tree = _raised(tree, self.expression(_RAISING))
            else:
                break
        return tree

    def named(self, name: Token) -> Tree:
        following, is_function = self.token, function_named(name.text)
        if following.kind == "(" and name.text in _WRAPPERS:
            return self.bracketed()
        if following.kind == "(" and (is_function or not (following.gap or name.text in self.values)):
            inside = self.bracketed()
            return Tree(CALL, name.text, inside.parts if inside.kind != ROWS else (inside,), name.start, inside.end)
        if is_function and following.kind in (NUMBER, NAME, "[", "√", "{") and name.text not in self.values:
            return self.applied(name.text, name)
        return Tree(NAME, name.text, (), name.start, name.end)

    def applied(self, function: str, token: Token) -> Tree:
        """A function written with no brackets, as in ln 2 or √d, takes the next factor."""
        body = self.expression(_MULTIPLYING)
        if body.kind == MEASURED:
            return Tree(
                MEASURED, body.text, (Tree(CALL, function, body.parts, token.start, body.end),), token.start, body.end
            )
        return Tree(CALL, function, (body,), token.start, body.end)

    def bracketed(self) -> Tree:
        opener = self.take()
        closer = OPENERS.get(opener.kind, opener.kind)
        outer_bar, self.bar = self.bar, opener.kind if closer == opener.kind else ""
        inside = self.entries(opener, closer)
        if self.token.kind != closer:
            raise (
                Unreadable("unclosed", opener.start, found=opener.text) if self.token.kind == END else self.unexpected()
            )
        self.bar, end = outer_bar, self.take().end
        if opener.kind in _FENCES:
            return Tree(CALL, _FENCES[opener.kind], (inside,), opener.start, end)
        if inside.kind in (LIST, ROWS) and not inside.text:
            return Tree(inside.kind, opener.kind, inside.parts, opener.start, end)
        return Tree(GROUP, opener.kind, (inside,), opener.start, end)


def _raised(base: Tree, exponent: Tree) -> Tree:
    """A unit after an exponent belongs to the whole power: 2^30 bytes."""
    signed = exponent.parts[0] if exponent.kind == NEGATIVE else exponent
    if signed.kind != MEASURED:
        return Tree(POWER, "", (base, exponent), base.start, exponent.end)
    bare = signed.parts[0] if signed is exponent else Tree(NEGATIVE, "", signed.parts, exponent.start, exponent.end)
    return Tree(MEASURED, signed.text, (_raised(base, bare),), base.start, exponent.end)


def ungrouped(tree: Tree) -> Tree:
    """The tree without the brackets that stand around all of it."""
    while tree.kind == GROUP:
        tree = tree.parts[0]
    return tree
