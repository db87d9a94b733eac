"""Settle what a word or a space means from where it stands, so that the parser needs no dialects.

After a number, `x` is a times sign and `GiB` a unit; `3 × 10⁻⁴` is one number; in `[1 -2 3]` the spaces are commas.
"""

from itertools import pairwise

from khata.notation.measures import MULTIPLIERS, is_measure, measure
from khata.notation.tokens import CLOSERS, NAME, NUMBER, OPENERS, UNIT, Token

TIMES_SIGNS = frozenset("×*·")
OPERAND_ENDS = CLOSERS | {NUMBER, NAME, UNIT, "ᵀ"}
OPERAND_STARTS = frozenset({NUMBER, NAME, "√", "Σ", "Π", *OPENERS})

_STARTS_ROW, _ENDS_ROW = frozenset({",", ";", "|", *OPENERS}), CLOSERS | {",", ";", "|", "\n"}


def with_units(tokens: list[Token]) -> list[Token]:
    """Mark the times signs typed as `x`, and join the measures after each number into one UNIT token."""
    phrased: list[Token] = []
    at = 0
    while at < len(tokens):
        token, after = tokens[at], at + 1
        if phrased and phrased[-1].kind in OPERAND_ENDS and (token.kind == NAME or token.kind == "%"):
            if token.text in ("x", "X"):
                followed = after < len(tokens) and (tokens[after].kind in OPERAND_STARTS or tokens[after].kind == "-")
                token = token.turned("×") if followed else token.turned(UNIT, "×")
            elif phrased[-1].kind != NAME and is_measure(token.text):
                token, after = unit_at(tokens, at)
        phrased.append(token)
        at = after
    return phrased


def unit_at(tokens: list[Token], at: int) -> tuple[Token, int]:
    """The unit that starts here, such as `million tokens per second`, and the place after it."""
    unit = tokens[at].turned(UNIT, tokens[at].text)
    at += 1
    if at < len(tokens) and is_measure(tokens[at].text) and measure(unit.text).name in MULTIPLIERS:
        unit.text, unit.end, at = f"{unit.text} {tokens[at].text}", tokens[at].end, at + 1
    for _ in range(3):
        if at + 1 >= len(tokens) or tokens[at].text not in ("/", "per") or not is_measure(tokens[at + 1].text):
            break
        unit.text, unit.end, at = f"{unit.text}/{tokens[at + 1].text}", tokens[at + 1].end, at + 2
    return unit, at


def with_powers_of_ten(tokens: list[Token]) -> list[Token]:
    """Make `3 × 10^-4` the one number 3e-4."""
    phrased: list[Token] = []
    at = 0
    while at < len(tokens):
        token = tokens[at]
        at += 1
        if token.text == "10" and _ends_in_mantissa(phrased) and (power := _exponent_at(tokens, at)):
            exponent, at = power
            mantissa = phrased[-2]
            token = Token(NUMBER, f"{mantissa.text}e{exponent}", mantissa.start, tokens[at - 1].end, mantissa.gap)
            del phrased[-2:]
        phrased.append(token)
    return phrased


def _ends_in_mantissa(tokens: list[Token]) -> bool:
    if len(tokens) < 2 or tokens[-1].kind not in TIMES_SIGNS or tokens[-2].kind != NUMBER:
        return False
    before = [token.kind for token in tokens[-4:-2]]
    return "e" not in tokens[-2].text.lower() and before[-1:] != ["^"] and before != ["^", "-"]


def _exponent_at(tokens: list[Token], at: int) -> tuple[str, int] | None:
    ahead = tokens[at : at + 6]
    shape = "".join("n" if token.kind == NUMBER and token.text.isdigit() else token.kind[0].upper() for token in ahead)
    for form in ("^n", "^-n", "^+n", "^(n)", "^(-n)"):
        if shape.startswith(form) and not shape.startswith(form + "^"):
            return "".join(token.text for token in ahead[: len(form)]).strip("^()"), at + len(form)
    return None


def with_separators(tokens: list[Token], *, listing: bool = False) -> list[Token]:
    """Turn the spaces between entries into commas, and the line breaks between rows into semicolons.

    In `1 -2` the minus starts an entry only where a list is plainly meant: in square brackets with no commas,
    beside other spaced entries, or anywhere if the caller is `listing`.
    """
    tokens = _with_rows(tokens)
    breaks: set[Token] = set()
    levels = [_Level(listing)]
    for before, token, after in zip([None, *tokens], tokens, [*tokens[1:], None], strict=False):
        level = levels[-1]
        if before and before.kind in OPERAND_ENDS and before.kind != NAME:
            nested = before.kind in CLOSERS and token.kind in OPENERS and (listing or level.square)
            if token.gap and (token.kind == NUMBER or nested) and (listing or len(levels) > 1):
                level.certain.append(token)
            elif token.gap and token.kind in ("-", "+") and after and not after.gap:
                level.signed.append(token)
            elif token.gap and listing and token.kind in OPERAND_STARTS:
                level.certain.append(token)
        if token.kind == ",":
            level.commas = True
        elif token.kind in OPENERS:
            levels.append(_Level(listing or token.kind == "[", token.kind == "["))
        elif token.kind in CLOSERS and len(levels) > 1:
            breaks.update(levels.pop().breaks())
    breaks.update(levels[0].breaks())
    if not breaks:
        return tokens
    return [part for token in tokens for part in ((token.turned(",", " "), token) if token in breaks else (token,))]


class _Level:
    """What has been seen within one pair of brackets."""

    def __init__(self, listing: bool, square: bool = False) -> None:
        self.listing, self.square, self.commas = listing, square, False
        self.certain: list[Token] = []
        self.signed: list[Token] = []

    def breaks(self) -> list[Token]:
        return self.certain + self.signed if self.certain or (self.listing and not self.commas) else []


def _with_rows(tokens: list[Token]) -> list[Token]:
    if not any(token.kind == "\n" for token in tokens):
        return tokens
    phrased: list[Token] = []
    for token, after in pairwise([*tokens, None]):
        assert token is not None
        if token.kind != "\n":
            phrased.append(token)
        elif phrased and phrased[-1].kind not in _STARTS_ROW and after and after.kind not in _ENDS_ROW:
            phrased.append(token.turned(";"))
    return phrased
