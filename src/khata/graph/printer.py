"""The plain printer: a term as one line of Unicode text."""

import re
from functools import lru_cache

from khata.graph.terms import Binding, Fence, Matrix, Power, Ratio, Root, Row, Symbol, Term, Token, enclosed
from khata.locale.numbers import SUPERSCRIPTS

_SUBSCRIPTS = str.maketrans("0123456789", "₀₁₂₃₄₅₆₇₈₉")


def plain(term: Term) -> str:
    if isinstance(term, Token):  # most terms are, and this is quicker than a case
        return _subscripted(term.text) if type(term) is Symbol else term.text
    match term:
        case Row() if term.binding is Binding.PRODUCT:
            # 1/2×3 could be read two ways, so a quotient that is a factor stands in brackets
            texts = [plain(part) for part in term.parts]
            if "/" not in (text := "".join(texts)):
                return text
            return "".join([f"({texts[n]})" if _is_quotient(part) else texts[n] for n, part in enumerate(term.parts)])
        case Row():
            return "".join([plain(part) for part in term.parts])
        case Fence(left, body, right):
            return left + plain(body) + right
        case Ratio(top, bottom):
            above = plain(enclosed(top, Binding.ATOM if _is_quotient(top) else Binding.NEGATION))
            below = plain(enclosed(bottom, Binding.PREFIX))
            return f"{above} / {below}" if " " in above + below else f"{above}/{below}"
        case Power(base, exponent):
            raised = plain(exponent)
            if raised == "T" or raised.lstrip("−").isdigit():
                return plain(base) + raised.translate(SUPERSCRIPTS).replace("T", "ᵀ")
            return f"{plain(base)}^{plain(enclosed(exponent, Binding.ATOM))}"
        case Root(body):
            return "√" + plain(enclosed(body, Binding.ATOM))
        case Matrix(rows):
            return f"[{', '.join('[' + ', '.join(map(plain, row)) + ']' for row in rows)}]"
    raise TypeError(term)


@lru_cache(maxsize=1024)
def _subscripted(symbol: str) -> str:
    return re.sub(r"_(\d+)", lambda digits: digits[1].translate(_SUBSCRIPTS), symbol)


def _is_quotient(term: Term) -> bool:
    return isinstance(term, Ratio) or (isinstance(term, Symbol) and "/" in term.text)
