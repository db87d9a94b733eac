r"""Undress LaTeX, Markdown and HTML, so that `**$\frac{1}{3}$**` reads as `((1)/(3))`."""

import html
import re
import unicodedata
from bisect import bisect_right
from collections.abc import Callable

_MARKUP = re.compile(
    r"""(?P<tagged>\\(?:tag|label|hspace)\*?\{[^{}]{0,60}\})
      | \\sqrt\[(?P<degree>\w{1,3})\]\s*\{
      | \\(?P<edge>begin|end)\s*\{(?P<environment>\w+)\*?\}(?:(?<=array\})\{[lcr| ]*\})?
      | \\[dtc]?frac\s*(?P<top>\d)\s*(?P<bottom>\d)
      | (?P<stacked>\\[dtc]?frac\s*\{)
      | \\(?P<command>[a-zA-Z]+)(?P<opens>\*?\s*\{)?
      | (?P<struck>~~[^~]{1,200}~~ | (?<!\S)__?(?=[^\s{]) | (?<=[^\s\\])__?(?=[\s.,:]|$))
      | </?(?P<tag>su[bp]|br|[bip]|em|strong|code|li)\ ?/?> | (?P<entity>&[a-z]{2,6};)
      | \\\\(?:\[\d+\w\w\])? | \\. | \{,\} | _\{ | \}\s*\{ | [{}$`&]
      | (?<![\w)\]}*])(?P<stars>\*{1,3})(?=[^\s*](?:(?:[^*]|\*(?!\*)){0,200}?[^\s*])?(?P=stars)(?![\d(*]))
      | (?<=\S)\*{1,3}(?![\d(*])""",
    re.VERBOSE,
)
_SIGNS = {
    **dict.fromkeys(("times", "ast"), "×"),
    **dict.fromkeys(("approx", "simeq", "sim", "cong", "approxeq"), "≈"),
    **dict.fromkeys(("to", "rightarrow", "Rightarrow", "implies", "longrightarrow", "Longrightarrow", "mapsto"), "→"),
    **dict.fromkeys(("dots", "ldots", "cdots", "vdots", "ddots"), "…"),
    **dict.fromkeys(("lVert", "rVert", "Vert", "|"), "‖"),
    **dict.fromkeys(("lvert", "rvert", "vert", "mid"), "|"),
    **dict.fromkeys(("top", "intercal"), "T"),
    **dict.fromkeys(("quad", "qquad"), "    "),
    **dict.fromkeys(("(", ")", "[", "]", "!", "left", "right", "big", "Big", "bigl", "bigr", "Bigl", "Bigr"), ""),
    **dict.fromkeys(("bigg", "Bigg", "displaystyle", "textstyle", "limits", "nonumber", "hline", "item", "$"), ""),
    **dict.fromkeys((";", ":", " "), " "),
    **{"cdot": "·", "div": "÷", "odot": "⊙", "circ": "⊙", "otimes": "⊗", "sqrt": "√", "sum": "Σ", "prod": "Π"},
    **{"le": "≤", "leq": "≤", "ge": "≥", "geq": "≥", "lt": "<", "gt": ">", "ne": "≠", "neq": "≠", "pm": "±"},
    **{"lfloor": "⌊", "rfloor": "⌋", "lceil": "⌈", "rceil": "⌉", "langle": "(", "rangle": ")", "prime": "′"},
    **{"partial": "∂", "nabla": "∇", "infty": "∞", "ell": "ℓ", "leftarrow": "←", "gets": "←", "therefore": "∴"},
    **{"in": "∈", "cap": "∩", "cup": "∪", ",": "\u2009", "varepsilon": "ε", "varphi": "φ", "lambda": "λ"},
}
_TAGS = {"<sup>": "^(", "</sup>": ")", "<sub>": "_", "<br>": "\n"}
_ACCENTS = {"hat": "\u0302", "widehat": "\u0302", "bar": "\u0304", "overline": "\u0304", "tilde": "\u0303"}
_TYPEFACE = re.compile(r"text\w*|math\w+|operatorname|boxed|[fm]box|bm|boldsymbol|underline|underbrace|emph|vec|num")
_SUBSCRIPT, _NUMERATOR = "_", ")/("


def undressed(text: str) -> tuple[str, Callable[[int], int]]:
    """The plain text, and a function from a place in it to that place in the original."""
    plain: list[str] = []
    starts: list[int] = []
    origins: list[int] = []
    rewriter, done, length = _Rewriter(), 0, 0
    for found in (*_MARKUP.finditer(text), None):
        start = found.start() if found else len(text)
        between = text[done:start]
        for piece, origin in (rewriter.text(between), done), (rewriter.markup(found) if found else "", start):
            if piece:
                plain.append(piece)
                starts.append(length)
                origins.append(origin)
                length += len(piece)
        done = found.end() if found else done

    def place(offset: int) -> int:
        at = bisect_right(starts, offset) - 1
        return min(origins[at] + offset - starts[at], len(text)) if at >= 0 else 0

    return "".join(plain), place


class _Rewriter:
    def __init__(self) -> None:
        self.closers: list[str] = []  # what each open brace's partner turns into
        self.matrices = self.subscripts = 0
        self.emphasis = ""

    def text(self, between: str) -> str:
        """A subscript is part of its name, so it keeps no spaces or signs: x_{t-1} is x_t₋1."""
        return between.translate(_IN_SUBSCRIPT) if self.subscripts else between

    def markup(self, found: re.Match[str]) -> str:
        typed = found[0]
        if found["command"]:
            glued = not self.subscripts and found.string[found.start() - 1 : found.start()].isalpha()
            return self._command(found["command"], bool(found["opens"]), glued)
        if found["edge"]:
            if not found["environment"].endswith(("matrix", "array")):
                return ""
            self.matrices = max(self.matrices + (1 if found["edge"] == "begin" else -1), 0)
            return "[" if found["edge"] == "begin" else "]"
        if found["struck"] or found["tagged"]:
            return ""
        if found["degree"]:
            return self._open("((", f")^(1/{found['degree']}))")
        if found["tag"] or found["entity"]:
            return (
                html.unescape(typed) if found["entity"] else _TAGS.get(typed.replace(" /", "").replace("r/", "r"), "")
            )
        if found["top"]:
            return f"({found['top']}/{found['bottom']})"
        if found["stacked"]:
            return self._open("((", _NUMERATOR)
        if typed[0] == "*":
            return self._stars(typed, opening=bool(found["stars"]))
        if typed[0] == "}":
            return self._close(reopens=len(typed) > 1)
        if typed == "_{":
            self.subscripts += 1
            return self._open("_", _SUBSCRIPT)
        if typed == "{":
            grouping = found.string[found.start() - 1 : found.start()] == "^"
            return self._open("(", ")") if grouping else self._open("{", "}")
        if typed == "&":
            return ", " if self.matrices else " "
        if typed.startswith("\\\\"):
            return "; " if self.matrices else "\n"
        return "," if typed == "{,}" else _SIGNS.get(typed[1:], typed[1:])

    def _stars(self, stars: str, opening: bool) -> str:
        if stars == self.emphasis:
            self.emphasis = ""
        elif opening and not self.emphasis:
            self.emphasis = stars
        else:
            return stars
        return ""

    def _command(self, name: str, opens: bool, glued: bool) -> str:
        if opens and name in _ACCENTS:
            return self._open("", _ACCENTS[name])
        if _TYPEFACE.fullmatch(name):
            return self._open("", "") if opens else ""
        sign = _SIGNS[name] if name in _SIGNS else _greek(name)
        if sign.isalpha() and sign != "T":  # a command ends where the next begins: \log\sigma is two words
            sign = " " * glued + sign
        return self._open(sign + "(", ")") if opens else sign

    def _open(self, opener: str, closer: str) -> str:
        self.closers.append(closer)
        return opener

    def _close(self, reopens: bool) -> str:
        closer = self.closers.pop() if self.closers else "}"
        if closer == _NUMERATOR:
            return self._open(closer, "))") if reopens else "))?"
        if closer == _SUBSCRIPT:
            self.subscripts, closer = self.subscripts - 1, ""
        return self._open(closer + "(", ")") if reopens else closer


_IN_SUBSCRIPT = str.maketrans({" ": "", ",": "_", "-": "₋", "+": "₊", "=": "₌", "(": "", ")": ""})


def _greek(name: str) -> str:
    try:
        return unicodedata.lookup(f"GREEK {'CAPITAL' if name[0].isupper() else 'SMALL'} LETTER {name.upper()}")
    except KeyError:
        return name
