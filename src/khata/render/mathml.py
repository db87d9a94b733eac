"""Terms as MathML Core, which every current browser sets by itself."""

from collections.abc import Iterable
from functools import lru_cache
from html import escape

from khata.graph.printer import plain
from khata.graph.terms import (
    EQUALS,
    Binding,
    Fence,
    Matrix,
    Number,
    Power,
    Ratio,
    Root,
    Row,
    Sign,
    Symbol,
    Term,
    Token,
    Word,
    enclosed,
    stages,
)
from khata.render.document import harmless
from khata.render.symbols import Accented, Name, Scripted, called, is_tall, structure

WIDEST_PIECE = 30  # characters: about what a phone has room for

_MATH = '<math displaystyle="true">'
_TAGS = {Number: "mn", Name: "mi", Word: "mtext"}
_BREAKABLE = (Row, Fence, Ratio)
_ACCENTS = {"hat": "\u02c6", "bar": "\u00af", "tilde": "\u02dc", "dot": "\u02d9"}
_SIGNS = {
    " ": '<mspace width="0.25em"></mspace>',
    "?  ": '<mtext>?</mtext><mspace width="1em"></mspace>',
    "Σ": '<mo largeop="false" rspace="0.1em">∑</mo>',
    "Π": '<mo largeop="false" rspace="0.1em">∏</mo>',
    "−": '<mo form="prefix">−</mo>',
    "′": '<mo lspace="0" rspace="0">′</mo>',
    "·": '<mo lspace="0.11em" rspace="0.11em">·</mo>',
    "×": '<mo lspace="0.11em" rspace="0.11em">×</mo>',
}


def mathml(term: Term) -> str:
    """One `<math>` element."""
    return f"{_MATH}{_element(term)}</math>"


def wrapping(line: Term) -> str:
    """A line that can wrap, as one `<math>` cannot: a `<span>` of short pieces for each stage between equals signs."""
    written = [
        _element(stage) if isinstance(stage, Token) else f"</math>{_MATH}".join(map(_elements, _pieces(stage)))
        for stage in stages(line)
    ]
    start, end = f'<span class="khata-stage">{_MATH}', "</math></span>"
    return start + f"{end}{start}{_element(EQUALS)}".join(written) + end


def _elements(terms: Iterable[Term]) -> str:
    return "".join([_element(term) for term in terms])


def _pieces(term: Term) -> list[list[Term]]:
    """Runs of terms between which a line may break: before a sign, or after a comma."""
    if not isinstance(term, _BREAKABLE) or _width(term) <= WIDEST_PIECE:
        return [[term]]
    if isinstance(term, Ratio):
        if _width(term) <= 1.4 * WIDEST_PIECE:
            return [[term]]
        parts: tuple[Term, ...] = (enclosed(term.top, Binding.ATOM), Sign(" / "), enclosed(term.bottom, Binding.ATOM))
    else:
        parts = term.parts if isinstance(term, Row) else (Sign(term.left), term.body, Sign(term.right))
    pieces: list[list[Term]] = [[]]
    for n, part in enumerate(parts):
        sign = part.text if isinstance(part, Sign) else ""
        if n and (sign in ("×", "·") or (sign.startswith(" ") and sign != " ")):
            pieces.append([])
        first, *rest = _pieces((n == 0 and called(parts)) or part)
        pieces[-1] += first
        pieces += [[]] if sign == ", " else rest
    return pieces


def _width(term: Term) -> int:
    """Roughly, in characters."""
    match term:
        case Row():
            return sum([len(part.text) if isinstance(part, Token) else _width(part) for part in term.parts])
        case Fence(_, body, _):
            return _width(body) + 2
        case Ratio(top, bottom):
            return max(_width(top), _width(bottom))
        case Matrix(rows):
            return max((sum(_width(entry) + 2 for entry in row) for row in rows), default=0)
    return len(plain(term))


def _element(term: Term) -> str:
    if isinstance(term, Token):
        return _token(type(term), term.text)  # type: ignore[arg-type]
    match term:
        case Row():
            parts = (name, term.parts[1]) if (name := called(term.parts)) else term.parts
            return f"<mrow>{_elements(parts)}</mrow>"
        case Fence(left, body, right):
            size = f'stretchy="{str(is_tall(body)).lower()}" lspace="0" rspace="0"'
            return f"<mrow><mo {size}>{left}</mo>{_element(body)}<mo {size}>{right}</mo></mrow>"
        case Ratio(top, bottom):
            return f"<mfrac>{_element(top)}{_element(bottom)}</mfrac>"
        case Power(Symbol(text), exponent) if isinstance(under := structure(text), Scripted) and not under.above:
            return _element(Scripted(under.base, under.below, exponent))
        case Power(base, exponent):
            return f"<msup>{_element(base)}{_element(exponent)}</msup>"
        case Scripted(base, None, Sign() as prime):  # the glyph is raised already
            return f"<mrow>{_element(base)}{_element(prime)}</mrow>"
        case Scripted(base, below, above):
            tag = f"m{'sub' if below else ''}{'sup' if above else ''}"
            return f"<{tag}>{''.join(_element(part) for part in (base, below, above) if part)}</{tag}>"
        case Accented(base, accent):
            return f'<mover accent="true">{_element(base)}<mo stretchy="false">{_ACCENTS[accent]}</mo></mover>'
        case Root(body):
            return f"<msqrt>{_element(body)}</msqrt>"
        case Matrix(rows):
            lines = ["".join(f"<mtd>{_element(entry)}</mtd>" for entry in row) for row in rows]
            return f"<mrow><mo>[</mo><mtable><mtr>{'</mtr><mtr>'.join(lines)}</mtr></mtable><mo>]</mo></mrow>"
    raise TypeError(term)


@lru_cache(maxsize=4096)
def _token(kind: type[Token], text: str) -> str:
    if kind is Symbol:
        return _element(structure(text))
    if kind is not Sign:
        return f"<{_TAGS[kind]}>{escape(harmless(text))}</{_TAGS[kind]}>"
    if text in _SIGNS:
        return _SIGNS[text]
    # A piece may start with its sign, which would then be spaced as a prefix.
    form = 'form="infix"' if " " in text else 'stretchy="false" lspace="0" rspace="0"'
    return f"<mo {form}>{escape(text.strip())}</mo>"
