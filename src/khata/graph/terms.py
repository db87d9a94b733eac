"""Mathematics as a tree of terms: what to write, with no word on how. Each format has a small printer for it."""

from collections.abc import Callable, Iterable
from enum import IntEnum


class Binding(IntEnum):
    """How tightly a term holds together. One that binds more loosely than its place needs gets brackets."""

    RELATION = 0
    SUM = 1
    NEGATION = 2
    PRODUCT = 3
    PREFIX = 4
    POWER = 5
    ATOM = 6


class Term:
    __slots__ = ()
    binding = Binding.ATOM


class Token(Term):
    __slots__ = __match_args__ = ("text",)

    def __init__(self, text: str) -> None:
        self.text = text


class Number(Token):
    """Digits, with no sign and no exponent."""


class Symbol(Token):
    """A name, such as `x`, `d_k`, `m̂_1`, `σ²`, `W_1^new` or `∂L/∂z_1`."""

    @property
    def binding(self) -> Binding:  # type: ignore[override]
        return Binding.PRODUCT if "/" in self.text else Binding.POWER if self.text[-1] in "²³" else Binding.ATOM


class Word(Token):
    """Upright text: a function's name, a unit, a token of a user's sentence."""


class Sign(Token):
    """An operator or a punctuation mark, with the spaces that plain text wants around it."""


class Row(Term):
    __slots__ = __match_args__ = ("parts", "binding")

    def __init__(self, parts: Iterable[Term], binding: Binding = Binding.RELATION) -> None:
        self.parts, self.binding = tuple(parts), binding


class Fence(Term):
    __slots__ = __match_args__ = ("left", "body", "right")

    def __init__(self, left: str, body: Term, right: str) -> None:
        self.left, self.body, self.right = left, body, right


class Ratio(Term):
    __slots__ = __match_args__ = ("top", "bottom")
    binding = Binding.PRODUCT

    def __init__(self, top: Term, bottom: Term) -> None:
        self.top, self.bottom = top, bottom


class Power(Term):
    __slots__ = __match_args__ = ("base", "exponent")
    binding = Binding.POWER

    def __init__(self, base: Term, exponent: Term) -> None:
        self.base, self.exponent = enclosed(base, Binding.ATOM), exponent


class Root(Term):
    __slots__ = __match_args__ = ("body",)
    binding = Binding.PREFIX

    def __init__(self, body: Term) -> None:
        self.body = body


class Matrix(Term):
    __slots__ = __match_args__ = ("rows",)

    def __init__(self, rows: Iterable[Iterable[Term]]) -> None:
        self.rows = [list(row) for row in rows]


COMMA, EQUALS, ELLIPSIS = Sign(", "), Sign(" = "), Sign("…")


def enclosed(term: Term, binding: int) -> Term:
    return term if term.binding >= binding else Fence("(", term, ")")


def joined(terms: Iterable[Term], sign: Sign = COMMA) -> Row:
    return Row([part for term in terms for part in (sign, term)][1:])


def stages(line: Term) -> list[Term]:
    """What stands between a line's equals signs."""
    if not isinstance(line, Row) or EQUALS not in line.parts:
        return [line]
    runs: list[list[Term]] = [[]]
    for part in line.parts:
        if part is EQUALS:
            runs.append([])
        else:
            runs[-1].append(part)
    return [run[0] if len(run) == 1 else Row(run) for run in runs]


def vector(terms: Iterable[Term]) -> Fence:
    return Fence("(", joined(terms), ")")


def leads_with_minus(term: Term) -> bool:
    while isinstance(term, Row) and term.binding is not Binding.NEGATION:
        term = term.parts[0]
    return isinstance(term, Row)


def infix(sign: str, binding: Binding, *, associative: bool = False) -> Callable[[Term, Term], Term]:
    written, tightness = Sign(sign), binding + (not associative)

    def write(left: Term, right: Term) -> Term:
        if type(right) is not Number:  # most are, and never need brackets
            right = enclosed(right, Binding.ATOM if leads_with_minus(right) and binding else tightness)
        left = enclosed(left, binding)
        start = left.parts if isinstance(left, Row) and left.binding is binding else (left,)  # long sums stay flat
        return Row((*start, written, right), binding)

    return write


def negative(term: Term) -> Term:
    return Row((Sign("−"), enclosed(term, Binding.PRODUCT)), Binding.NEGATION)


def call(name: str) -> Callable[..., Term]:
    def write(*arguments: Term) -> Term:
        bracketed = len(arguments) == 1 and isinstance(arguments[0], Fence) and arguments[0].left == "("
        return Row((Word(name), arguments[0] if bracketed else vector(arguments)), Binding.ATOM)

    return write


def prefix(sign: str) -> Callable[[Term], Term]:
    return lambda term: Row((Sign(sign), enclosed(term, Binding.POWER)), Binding.PREFIX)


def between(left: str, right: str) -> Callable[[Term], Term]:
    return lambda term: Fence(left, term, right)
