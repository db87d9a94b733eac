"""Respell the rarer ways of writing one number, which would otherwise be read as arithmetic or not at all.

These hold for values and answers only. In a line of working, `2 1/2` and `0·5` may well be what they seem.
"""

import re
from collections.abc import Callable
from decimal import Decimal
from fractions import Fraction
from unicodedata import numeric

from khata.notation.measures import PURE, SECONDS, Measure, measure
from khata.notation.tokens import NUMBER, UNIT, Token
from khata.notation.vocabulary import ANDS

Respellings = list[tuple[re.Pattern[str], str | Callable[[re.Match[str]], str]]]

_START = r"(?<![\w.,^/'’])"  # of a number that is not the tail of another
_SCORE = rf"{_START}(\d\d?(?:\.\d+)?|100)"
RAISED_POINT = re.compile(rf"(?<![·×*]){_START}(\d++)·(?!10[\^⁻⁰¹²³⁴-⁹])(\d++)(?![·.^])")


def _digits_only(found: re.Match[str]) -> str:
    return re.sub(r"\D", "", found[0])


def _improper(found: re.Match[str]) -> str:
    whole, *part = filter(None, found.groups())
    fraction = Fraction(*map(int, part)) if len(part) == 2 else Fraction(numeric(part[0])).limit_denominator(10)
    return f"({int(whole) + fraction})" if fraction < 1 else found[0]


def respellings(*rows: tuple[str, str | Callable[[re.Match[str]], str]]) -> Respellings:
    return [(re.compile(pattern), plain) for pattern, plain in rows]


_ANYWHERE = respellings(
    (rf"{_START}[1-9]\d?\d?(?:(?:['’]\d{{3}})++|(?:\.\d{{3}}){{2,}}+)(?![\d,]|\.\d)", _digits_only),  # 1'024, 1.048.576
    (r"(?<=(?<![\d.])[0০])·(?=\d)|(?<=\d) (?:point|দশমিক) (?=\d)", "."),  # 0·659
    (r"(?<=\d) (?=[eE][-−+]\d)", ""),  # 3 e-4
    (r"(?<=\d)( ?[xX×] ?10)(?=[-−–]\d\d?(?![\d.]))", r"\1^"),  # 3 × 10-4, as a pasted superscript falls
    (rf"{_START}(\d{{1,9}})(?:([¼-¾⅓-⅞])|\\[dt]?frac\{{(\d{{1,4}})\}}\{{([1-9]\d{{0,3}})\}})", _improper),  # 1½
    (r"(^|[=≈:;,(\[] ?)—(?=\d)", r"\1-"),  # —1.5
    (r"(?<=\d)[fL]$", ""),  # 0.5f
    (r"(?<=[\d ])t/s\b|\btokens (?:a second|s(?:⁻¹|\^-1))", "tokens/s"),
)
_ALONE = respellings(
    (rf"{_START}(\d{{1,9}}) (?:and )?(\d{{1,4}})/([1-9১-৯]\d{{0,3}})(?![\d.])", _improper),  # 1 1/2
    (r"(?<=^[0০]\.) \d|(?<=\.)(?:\d{3} ){1,9}\d{1,3}(?![\d./])", _digits_only),  # 0. 659, 0.000 316
    (rf"{_START}(\d\d?):(\d\d):(\d\d(?:\.\d+)?)", r"\1 h \2 min \3 s"),
    (rf"(?:^|(?<=[=:] )){_SCORE} ?(?:/|out of) ?(?:100|১০০)$", r"\1%"),
    (rf"(?:শতকরা|১০০-?(?:তে|এ)) {_SCORE}(?: ভাগ|%)?", r"\1%"),
)


def respelled(text: str, rows: Respellings) -> str:
    for pattern, plain in rows:
        text = pattern.sub(plain, text)
    return text


def plainly(text: str, *, alone: bool) -> str:
    """The text with each number spelled as the tokenizer knows it. If one number is `alone`, no space parts entries."""
    return respelled(text.strip(), _ANYWHERE + _ALONE if alone else _ANYWHERE)


def with_parts_joined(tokens: list[Token]) -> list[Token]:
    """Make an amount in falling units one number in the last of them: 12 crore 44 lakh is 1244 lakh."""
    joined: list[Token] = []
    tokens = [token.turned(UNIT, "min") if _is_minutes(tokens, n) else token for n, token in enumerate(tokens)]
    for token, after in zip(tokens, [*tokens[1:], None], strict=False):
        linked = bool(joined) and _is_link(joined[-1])
        earlier = joined[-2 - linked : len(joined) - linked]
        if token.kind == NUMBER and [part.kind for part in earlier] == [NUMBER, UNIT]:
            amount, unit = earlier
            times = _times_larger(unit.text, after.text if after and after.kind == UNIT else "")
            if re.fullmatch(r"\d{1,15} [\d.]{1,9}", f"{amount.text} {token.text}") and 1 < times > float(token.text):
                del joined[-2 - linked :]
                token = amount.turned(NUMBER, str(int(amount.text) * times + Decimal(token.text)))
        joined.append(token)
    return joined


def _is_minutes(tokens: list[Token], n: int) -> bool:
    """Next to another part of a time, as in 1h 5m or 5m 30s, m is not a million."""
    if (tokens[n].kind, tokens[n].text) != (UNIT, "m"):
        return False
    before = [token for token in tokens[max(n - 3, 0) : n] if not _is_link(token)][-2:-1]
    after = tokens[n + 2 : n + 3] if [token.kind for token in tokens[n + 1 : n + 2]] == [NUMBER] else []
    return any(token.kind == UNIT and measure(token.text).dimension == SECONDS for token in before + after)


def _is_link(token: Token) -> bool:
    return token.kind == "," or token.text in ANDS


def _times_larger(larger: str, smaller: str) -> int:
    """How many of the smaller unit make the larger, or 0 if they do not go together."""
    first, second = measure(larger), measure(smaller) if smaller else Measure("")
    times = Fraction(first.scale) / Fraction(second.scale)
    return int(times) if first.dimension == second.dimension in (PURE, SECONDS) and not times % 1 else 0
