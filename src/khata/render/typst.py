"""Terms and sentences as Typst. All text goes in as string literals, so none of it can become markup or code."""

from khata.graph.terms import Fence, Matrix, Number, Power, Ratio, Root, Row, Sign, Symbol, Term, Word
from khata.render.document import harmless, pieces
from khata.render.symbols import Accented, Name, Scripted, called, is_tall, structure

_ACCENTS = {"hat": "hat", "bar": "macron", "tilde": "tilde", "dot": "dot"}
_SIGNS = {" ": "thin", "?  ": '"?" quad', "Σ": "Σ", "Π": "Π", "·": "dot.op", "′": "prime", "-": "−"}


def typst(term: Term) -> str:
    """Mathematics, to stand between dollar signs or to pass to `eval(…, mode: "math")`."""
    match term:
        case Number(text):
            return string(text) if "," in text or text.endswith(".") else text
        case Sign(text):
            return _SIGNS.get(text) or _sign(text.strip())
        case Row(parts):
            if name := called(parts):  # a space after upright text would show
                return (written := typst(name)) + ("" if written.endswith(")") else " ") + typst(parts[1])
            return " ".join(map(typst, parts))
        case Symbol(text):
            return typst(structure(text))
        case Name(text):
            return text if len(text) == 1 else typst(Word(text))  # as an operator, it would make a + after it a sign
        case Word(text):
            return f'class("normal", {string(text)})'
        case Fence("(", body, ")") if not is_tall(body):
            return f"\\( {typst(body)} \\)"
        case Fence(left, body, right):
            fenced = f'class("opening", {_sign(left)}) {typst(body)} class("closing", {_sign(right)})'
            return f"lr({_sign(left)} {typst(body)} {_sign(right)})" if is_tall(body) else fenced
        case Ratio(top, bottom):
            return f"frac({typst(top)}, {typst(bottom)})"
        case Power(base, exponent):
            return f"attach({typst(base)}, tr: {typst(exponent)})"
        case Scripted(base, below, above):
            scripts = [f"{place}: {typst(part)}" for place, part in (("br", below), ("tr", above)) if part]
            return f"attach({typst(base)}, {', '.join(scripts)})"
        case Accented(base, accent):
            return f"{_ACCENTS[accent]}({typst(base)})"
        case Root(body):
            return f"sqrt({typst(body)})"
        case Matrix(rows):
            return f'mat(delim: "[", align: #right, {"; ".join(", ".join(map(typst, row)) for row in rows)})'
    raise TypeError(term)


def _sign(text: str) -> str:
    return " ".join(f"\\{character}" if character.isascii() else character for character in text)


def string(text: str) -> str:
    return '"' + harmless(text).replace("\\", "\\\\").replace('"', '\\"') + '"'


def sentence(text: str) -> str:
    """Markup for a sentence with `backticks`."""
    return "".join(f"#raw({string(run)});" if is_code else f"#{string(run)};" for run, is_code in pieces(text))
