"""Terms and sentences as LaTeX. It keeps to what amsmath, KaTeX and MathJax all know."""

import re

from khata.graph.terms import Fence, Matrix, Number, Power, Ratio, Root, Row, Sign, Symbol, Term, Word
from khata.render.document import harmless, pieces
from khata.render.symbols import LOWERED, RAISED, Accented, Name, Scripted, called, is_tall, structure

_GREEK = (
    "α alpha β beta γ gamma δ delta ε varepsilon ϵ epsilon ζ zeta η eta θ theta ι iota κ kappa λ lambda μ mu µ mu ν nu "
    "ξ xi π pi ρ rho σ sigma ς varsigma τ tau υ upsilon φ varphi ϕ phi χ chi ψ psi ω omega "
    "Γ Gamma Δ Delta Θ Theta Λ Lambda Ξ Xi Π Pi Σ Sigma Φ Phi Ψ Psi Ω Omega "
)
_MARKS = (
    "× times · cdot ⊙ odot ⊗ otimes ≤ le ≥ ge ≠ ne ≈ approx ± pm → rightarrow ← leftarrow … ldots ⋮ vdots ∞ infty "
    "∂ partial ∇ nabla ℓ ell ‖ Vert ⌊ lfloor ⌋ rfloor ⌈ lceil ⌉ rceil √ surd ∈ in ∩ cap ∪ cup ÷ div ′ prime ∝ propto "
    "∅ emptyset ↔ leftrightarrow ⇒ Rightarrow ∗ ast ∘ circ ⊤ top ✓ surd ⋆ star"
)
_COMMANDS = {character: f"\\{name} " for character, name in re.findall(r"(\S) (\w+)", _GREEK + _MARKS)} | {"−": "-"}
_IN_MATHS = str.maketrans(_COMMANDS | {"{": r"\lbrace ", "}": r"\rbrace ", "|": r"\vert ", "%": r"\%"})
_SIGNS = {" ": r"\ ", "Σ": r"\sum ", "Π": r"\prod ", "?  ": r"\text{?}\quad ", ": ": r"\colon "}
_FUNCTIONS = {"exp", "ln", "log", "sin", "cos", "tanh", "max", "min"}

# Square brackets, <, | and ` are harmless to TeX, but this may stand in Markdown.
_NAMED = {"\\": "backslash", "^": "asciicircum", "~": "asciitilde", "<": "less", ">": "greater", "|": "bar"}
_IN_TEXT = str.maketrans(
    {character: f"\\{character}" for character in "#$%&_{}"}
    | {character: f"\\text{name}{{}}" for character, name in _NAMED.items()}
    | {"[": "{[}", "]": "{]}", "`": r"\textasciigrave{}"}
)
_SYMBOLIC = re.compile(f"([A-Za-zΑ-ω][\u0302-\u0305]|[ŷᾱ{''.join(_COMMANDS)}]|[{LOWERED}{RAISED}]+)")


def tex(term: Term) -> str:
    """Mathematics, to stand between dollar signs."""
    return re.sub(r"(?<!\\) +(?=[ }_^]|$)|(?<=[a-z]) (?=\[)", "", _tex(term)).replace(",\\ ", ", ").lstrip()


def _tex(term: Term) -> str:
    match term:
        case Number(text):
            return text.translate(_IN_MATHS).replace(",", "{,}")
        case Sign(text):
            return _SIGNS.get(text) or text.translate(_IN_MATHS)
        case Row(parts):
            if name := called(parts):
                return _function(name) + _tex(parts[1])
            return "".join(map(_tex, parts))
        case Symbol(text):
            return _tex(structure(text))
        case Name(text):
            return text.translate(_IN_MATHS) if len(text) == 1 else f"\\mathrm{{{text}}}"
        case Word(text):
            return _word(text)
        case Fence(left, body, right):
            grow = (r"\left", r"\right") if is_tall(body) else ("", "")
            return f"{grow[0]}{left.translate(_IN_MATHS)}{_tex(body)}{grow[1]}{right.translate(_IN_MATHS)}"
        case Ratio(top, bottom):
            return f"\\frac{{{_tex(top)}}}{{{_tex(bottom)}}}"
        case Power(base, exponent):
            return _scripted(base, None, exponent)
        case Scripted(base, below, above):
            return _scripted(base, below, above)
        case Accented(base, accent):
            return f"\\{accent}{{{_tex(base)}}}"
        case Root(body):
            return f"\\sqrt{{{_tex(body)}}}"
        case Matrix(rows):
            lines = r" \\ ".join(" & ".join(map(_tex, row)) for row in rows)
            return f"\\begin{{bmatrix}} {lines} \\end{{bmatrix}}"
    raise TypeError(term)


def _scripted(base: Term, below: Term | None, above: Term | None) -> str:
    written = _tex(base)
    if isinstance(above, Sign) and not below:
        return written.rstrip() + "'"
    if above and not isinstance(base, Fence) and ("^" in written or "'" in written):  # TeX allows one superscript
        written = f"{{{written}}}"
    return written + (f"_{{{_tex(below)}}}" if below else "") + (f"^{{{_tex(above)}}}" if above else "")


def _function(name: Term) -> str:
    match name:
        case Name(text) if len(text) > 1:
            return f"\\{text}" if text in _FUNCTIONS else f"\\operatorname{{{text}}}"
        case Scripted(base, below, above):
            return _function(base) + _scripted(Row(()), below, above)
    return _tex(name)


def _word(text: str) -> str:
    if text == "%" or re.fullmatch(r"\[[\d ,:()-]*\]|T", text):  # per cent, an index, a transpose
        return text.translate(_IN_MATHS)
    runs = enumerate(_SYMBOLIC.split(harmless(text)))
    return "".join(_symbolic(run) if n % 2 else f"\\text{{{run.translate(_IN_TEXT)}}}" for n, run in runs if run)


def _symbolic(run: str) -> str:
    """Characters that text fonts lack, as mathematics."""
    if run in _COMMANDS:
        return "{}'" if run == "′" else _COMMANDS[run]
    return _tex(structure(run)) if run[0].isascii() or run in "ŷᾱ" else "{}" + _tex(structure("x" + run))[1:]


def escaped(text: str) -> str:
    """Text that stays text, outside mathematics."""
    runs = enumerate(_SYMBOLIC.split(harmless(text)))
    return "".join(f"\\ensuremath{{{_symbolic(run).strip()}}}" if n % 2 else run.translate(_IN_TEXT) for n, run in runs)


def sentence(text: str) -> str:
    return "".join(f"\\texttt{{{escaped(run)}}}" if is_code else escaped(run) for run, is_code in pieces(text))
