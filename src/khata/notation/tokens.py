"""Cut text into numbers, names and signs, giving each sign one spelling however it was typed."""

import re
from enum import Enum
from functools import cache

NUMBER, NAME, UNIT, END = "number", "name", "unit", "end"
OPENERS = {"(": ")", "[": "]", "{": "}", "⌊": "⌋", "⌈": "⌉"}
CLOSERS = frozenset(OPENERS.values())


class Token:
    """`kind` is NUMBER, NAME, UNIT or the sign itself. `gap` is the width of the space before it."""

    __slots__ = ("end", "gap", "kind", "start", "text")

    def __init__(self, kind: str, text: str, start: int, end: int, gap: int = 0) -> None:
        self.kind, self.text, self.start, self.end, self.gap = kind, text, start, end, gap

    def turned(self, kind: str, text: str = "") -> Token:
        """Another token in this one's place."""
        return Token(kind, text or kind, self.start, self.end, self.gap)

    def __repr__(self) -> str:
        return self.text


class Commas(Enum):
    """What a comma between digits does. Each value is the pattern of a number that holds one."""

    GROUP = r"(?<!\d,)(?:[1-9]\d?(?:,\d\d){1,9},\d{3}|[1-9]\d{0,2}(?:[, \u2009]\d{3}(?!\d)){1,12}+)(?!\d|,\d)(?:\.\d+)?"
    DECIMAL = r"(?<!\d,)(?:[1-9]\d{0,2}(?:\.\d{3}){1,9}|\d++),\d++(?![,.]\d)"
    SEPARATE = r"[1-9]\d{0,2}(?:\u2009\d{3}(?!\d)){1,12}"


# Only characters that change nothing but the look are folded. NFKC would turn 10² into 102.
_LOOKALIKES = {
    "-": "−–‐‑‒﹣－➖",
    "×": "✕✖⨯",
    "·": "⋅∙•",
    "*": "∗＊",
    "/": "⁄∕",
    "(": "（⟨",
    ")": "）⟩",
    ",": "，",
    ".": "．",
    "=": "＝",
    "+": "＋",
    "≈": "≃≅∼≒",
    "→": "⇒⟹⟶➔➜↦⇨",
    "μ": "µ",
    "Σ": "∑",
    "Π": "∏",
    "'": "′’",
    "\u2009": "\u202f\u200a",
    " ": "\u00a0\u200b\u200e\u200f\u202a\u202b\u202c\u202d\u202e\u2060\u2066\u2067\u2068\u2069\ufeff",
}
_FOLDED = str.maketrans(
    "০১২৩৪৫৬৭৮৯０１２３４５６７８９" + "".join(_LOOKALIKES.values()),
    "0123456789" * 2 + "".join(plain * len(others) for plain, others in _LOOKALIKES.items()),
)
_LOWERED = str.maketrans("⁰¹²³⁴⁵⁶⁷⁸⁹⁻⁺˙·", "0123456789-+..")
_SPELLINGS = {
    **{
        ".^": "^",
        ".*": "⊙",
        "./": "/",
        "**": "^",
        "÷": "/",
        "//": "⫽",
        "==": "=",
        ":=": "=",
        "~=": "≈",
        "=~": "≈",
        "~": "≈",
        "...": "…",
    },
    **{
        "<-": "←",
        "->": "→",
        "-->": "→",
        "=>": "→",
        "==>": "→",
        "<=": "≤",
        ">=": "≥",
        "!=": "≠",
        ".T": "ᵀ",
        "||": "‖",
        "।": ".",
    },
}
_VULGAR = {"½": "1/2", "⅓": "1/3", "⅔": "2/3", "¼": "1/4", "¾": "3/4", "⅕": "1/5", "⅙": "1/6", "⅛": "1/8"}
_LETTERS = "A-Za-zÀ-ÖØ-öø-ɏΑ-ΟΡΤ-ϵḀ-ῼ\u0980-\u09ffℓ∂∇"
_MARKED_UP = re.compile(r"[\\$`{]|<[/a-z]|&\w+;|~~|(?<!\S)_|(?<![\w)*])\*{1,3}[^\s*]")


@cache
def _pattern(commas: Commas) -> re.Pattern[str]:
    return re.compile(
        rf"""([^\S\n]*+)(?:
            ((?:({commas.value})|\d++(?:_\d+)*+(?:\.\d++|\.(?=[,\]]|\ +[-\d].{{0,200}}\]|e[-+]\d))?|(?<![\w.)])\.\d++)
                (?:[eE][-+]?\d++)?)
          | ((?:np|numpy|torch|math|F)\.(?:linalg\.)?)?
            ((?<=[\d)])[xX](?=\.?\d)
             |[{_LETTERS}][{_LETTERS}\d_\u0300-\u036f₀-ₜᵢⱼ\u200c\u200d]*+(?:'++(?:[_₀-ₜ]\w*+)?|⁽\S\S?⁾)?)
          | ([⁻⁺]?[⁰¹²³⁴-⁹]++(?:[˙·][⁰¹²³⁴-⁹]++)?)
          | (\*\*|(?<=[\w)])\.[*/^](?=[\w(])|//|--?>|<-(?=\ )|==?>|[=:~<>!]=|=~|\.\.\.|\.T\b|\|\||\S|\n|\Z))""",
        re.VERBOSE,
    )


def folded(text: str) -> str:
    """The text with ASCII digits and one spelling of each sign. Every character keeps its place."""
    return text if text.isascii() else text.translate(_FOLDED)


def tokenize(text: str, commas: Commas = Commas.GROUP, offset: int = 0) -> list[Token]:
    """The tokens of plain text, LaTeX or Markdown, each with its place in `text`, counted from `offset`."""
    if not _MARKED_UP.search(text):
        return _scan(folded(text), commas, offset)
    from khata.notation.markup import undressed

    plain, place = undressed(text)
    tokens, is_latex = _scan(folded(plain), commas, 0), "\\" in text
    for token in tokens:
        token.start, token.end = place(token.start) + offset, place(token.end - 1) + offset + 1
        if is_latex and 1 < token.gap < 4:  # LaTeX ignores spaces, short of a \quad
            token.gap = 1
    return tokens


def _scan(text: str, commas: Commas, offset: int) -> list[Token]:
    tokens: list[Token] = []
    add = tokens.append
    end = offset
    for space, digits, grouped, library, name, raised, sign in _pattern(commas).findall(text):
        gap = len(space)
        start = end + gap
        end = start + len(digits or raised or sign or library + name)
        if digits:
            add(Token(NUMBER, _ungrouped(digits, commas) if grouped else digits.replace("_", ""), start, end, gap))
        elif name:
            add(Token(NAME, name, start, end, gap))
        elif raised:
            exponent = raised.translate(_LOWERED)
            add(Token("^", "^", start, start, gap))
            tokens += [Token("-", "-", start, start)] * (exponent[0] == "-")
            add(Token(NUMBER, exponent.lstrip("+-"), start, end))
        elif sign in _VULGAR:
            top, bottom = _VULGAR[sign].split("/")
            kinds = ("(", "("), (NUMBER, top), ("/", "/"), (NUMBER, bottom), (")", ")")
            tokens += [Token(kind, part, start, end, gap * (kind == "(")) for kind, part in kinds]
        elif sign:
            kind = _SPELLINGS.get(sign, sign)
            is_letter = kind.isalpha() and kind not in "ΣΠᵀ"
            add(Token(NAME if is_letter else kind, sign if sign == "//" else kind, start, end, gap))
    return tokens


def _ungrouped(digits: str, commas: Commas) -> str:
    if commas is Commas.DECIMAL:
        return digits.replace(".", "").replace(",", ".")
    return digits.replace(",", "").replace(" ", "").replace("\u2009", "")
