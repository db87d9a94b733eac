"""A symbol taken apart for the printers that typeset: `m̂_1` is m with a hat and a subscript, `∂L/∂z` a fraction."""

import re
import unicodedata
from functools import lru_cache

from khata.graph.terms import Fence, Matrix, Number, Ratio, Row, Sign, Term, Token, Word


class Name(Token):
    """A letter, which is set in italics, or a run of letters, which is not."""


class Accented(Term):
    """`accent` is a value of ACCENTS."""

    __slots__ = __match_args__ = ("base", "accent")

    def __init__(self, base: Term, accent: str) -> None:
        self.base, self.accent = base, accent


class Scripted(Term):
    __slots__ = __match_args__ = ("base", "below", "above")

    def __init__(self, base: Term, below: Term | None, above: Term | None) -> None:
        self.base, self.below, self.above = base, below, above


ACCENTS = {"\u0302": "hat", "\u0304": "bar", "\u0305": "bar", "\u0303": "tilde", "\u0307": "dot"}

LOWERED, RAISED = "₀₁₂₃₄₅₆₇₈₉₊₋ₐₑₒₓₕₖₗₘₙₚₛₜᵢⱼᵣᵤᵥ", "⁰¹²³⁴⁵⁶⁷⁸⁹⁺⁻ⁿⁱᵀᵗᵏ"
_MARKS = "".join(ACCENTS)
_GROUP = r"\{[^{}]*\}|\([^()]*\)"
_SCRIPT = rf"[_^](?:{_GROUP}|\*|[A-Za-z0-9Α-ω{_MARKS}\u0980-\u09ff]+)|[{LOWERED}]+|[{RAISED}]+|[′']"
_ITEM = re.compile(
    rf"(?:(?P<letters>[A-Za-z]+|[Α-ωϵϕℓ∂∇])(?P<accent>[{_MARKS}])?(?P<digits>[0-9]*)|(?P<number>[0-9][0-9.]*)"
    rf"|(?P<word>[\u0980-\u09ff\u200c\u200d]+)|(?P<other>.))(?P<scripts>(?:{_SCRIPT})*)",
    re.DOTALL,
)


@lru_cache(maxsize=2048)
def structure(symbol: str) -> Term:
    """Whatever is not understood, as in a name that a user made up, stays as the text that it is."""
    top, slash, bottom = symbol.partition("/")
    if slash and top.startswith("∂") and bottom.startswith("∂"):
        return Ratio(structure(top), structure(bottom))
    items = [_item(match) for match in _ITEM.finditer(re.sub("[À-ɏḀ-ỿᾀ-ῼ]", _decomposed, symbol))]
    return items[0] if len(items) == 1 else Row(items)


def _decomposed(letter: re.Match[str]) -> str:
    parts = unicodedata.normalize("NFD", letter[0])
    return parts if parts[1:] in ACCENTS else letter[0]


def _item(match: re.Match[str]) -> Term:
    base: Term
    if letters := match["letters"]:
        base = Accented(Name(letters), ACCENTS[match["accent"]]) if match["accent"] else Name(letters)
    elif match["number"]:
        base = Number(match["number"])
    else:
        text = match["word"] or match["other"]
        base = Sign(text) if text in "()[]|‖,:/+−-*·×=→ " else Word(text)
    below, above = [match["digits"]] if match["digits"] else [], []
    for script in re.findall(_SCRIPT, match["scripts"]):
        if script in "′'":
            base = Scripted(base, None, Sign("′")) if not below else base
            above += ["′"] if below else []
        elif script[0] in "_^":
            is_grouped = script[1] == "{" or script.startswith("_(")
            (below if script[0] == "_" else above).append(script[2:-1] if is_grouped else script[1:])
        else:
            (below if script[0] in LOWERED else above).append(unicodedata.normalize("NFKC", script))
    return Scripted(base, _script(below), _script(above)) if below or above else base


def _script(parts: list[str]) -> Term | None:
    return (Sign("′") if parts == ["′"] else structure(",".join(parts))) if parts else None


def is_tall(term: Term) -> bool:
    """Whether brackets round it must grow."""
    match term:
        case Row(parts):
            return any(map(is_tall, parts))
        case Fence(_, body, _):
            return is_tall(body)
    return isinstance(term, Ratio | Matrix) or (isinstance(term, Token) and "/∂" in term.text)


def called(parts: tuple[Term, ...]) -> Term | None:
    """The function's name, taken apart, if these are the parts of a call such as `log₂(x)`."""
    is_call = len(parts) == 2 and type(parts[0]) is Word and type(parts[1]) is Fence
    return structure(parts[0].text) if is_call else None  # type: ignore[attr-defined]
