"""The canvas that every picture is drawn on: elements, lettering, a palette, and the document around them."""

import re
from html import escape
from typing import Any

import numpy as np

from khata.graph import Named, Node, index
from khata.graph.printer import plain
from khata.graph.spelling import literal
from khata.graph.terms import Symbol
from khata.locale import Words
from khata.locale.numbers import DIGITS
from khata.render.columns import cells, wrapped
from khata.render.document import harmless
from khata.sheet import Solution
from khata.sheet.page import step_title

WIDTH = 340  # fits a 360 px phone unscaled
MARGIN = 8
SIZE, SMALL = 13, 11
FONTS = "'Noto Sans', 'Noto Sans Bengali', system-ui, sans-serif"

# Mid tones, with a contrast of about 4 against both white and near black.
INK, BLUE, ORANGE = "currentColor", "#3d7fd0", "#cb6620"
_TONES = {BLUE: "blue", ORANGE: "orange"}  # page.css gives lettering of these classes more contrast
QUIET = 0.72  # the opacity of lettering that should stand back

say = Words("pictures")


def element(tag: str, content: str = "", /, **attributes: Any) -> str:
    """`content` is markup. Attributes are escaped, `stroke_width` is stroke-width, and None leaves one out."""
    given = {name.rstrip("_").replace("_", "-"): value for name, value in attributes.items() if value is not None}
    if "class" in given:  # a page's own rules for `note` or `box` must not reach in
        given["class"] = " ".join(f"khata-{name}" for name in given["class"].split())
    written = "".join([f' {name}="{_attribute(value)}"' for name, value in given.items()])
    return f"<{tag}{written}>{content}</{tag}>" if content else f"<{tag}{written}/>"


def _attribute(value: Any) -> str:
    return f"{round(value, 2):g}" if isinstance(value, float) else escape(str(value))


def text(x: float, y: float, words: str, anchor: str = "start", size: float = SIZE, **attributes: Any) -> str:
    """Lettering, centred on the height y. What follows an underscore is a subscript."""
    runs = re.split(r"(?<=\S)_([^\W_]+)", harmless(words))
    lowered = {"baseline_shift": "sub", "font_size": "75%"}
    content = "".join(element("tspan", escape(run), **lowered) if n % 2 else escape(run) for n, run in enumerate(runs))
    placed = {"text_anchor": None if anchor == "start" else anchor, "font_size": None if size == SIZE else size}
    if tone := _TONES.get(attributes.get("fill", INK)):
        attributes["class_"] = f"{attributes.get('class_', '')} {tone}"
    return element("text", content, x=x, y=y + 0.35 * size, **placed, **attributes)


def line(x1: float, y1: float, x2: float, y2: float, stroke: str = INK, **attributes: Any) -> str:
    return element("line", x1=x1, y1=y1, x2=x2, y2=y2, stroke=stroke, **attributes)


def rect(x: float, y: float, width: float, height: float, **attributes: Any) -> str:
    return element("rect", x=x, y=y, width=width, height=height, **attributes)


def breadth(words: str, size: float = SIZE) -> float:
    """How wide lettering will be. No font is at hand, so this errs on the wide side."""
    slim, wide = (sum(map(words.count, letters)) for letters in (" .,;()[]il₀₁₂₃₄₅₆₇₈₉²³·/", "mwMW…→←⊙⊗@"))
    bangla = sum("\u0980" <= letter <= "\u09ff" for letter in words)
    return size * (0.6 * cells(words) - 0.24 * slim + 0.35 * wide + 0.04 * bangla)


def shortened(words: str, most: int) -> str:
    return words if len(words) <= most else words[: most - 1] + "…"


def figure(value: Any, most: int = 8) -> str:
    """A number in at most so many characters, if giving up decimals can do that."""
    for places in range(DIGITS, -1, -1):
        if len(written := plain(literal(value, places, commas=False))) <= most:
            return written
    return f"{float(value):.0e}".replace("e+0", "e").replace("e-0", "e-").replace("+", "").replace("-", "−")


def value_of(part: Any) -> Any:
    return part.value if isinstance(part, Node) else part


def numbers(part: Any) -> Any:
    """A picture's part, whether a node, a list of nodes or plain values, as an array of floats."""
    part = value_of(part)
    return np.array([numbers(item) for item in part] if isinstance(part, list | tuple) else part, dtype=float)


def symbol_of(part: Any) -> str:
    return plain(Symbol(part.symbol)) if isinstance(part, Named) else ""


class Canvas:
    """One picture in the making. It grows downwards: `y` is how far it has got."""

    def __init__(self, kind: str, solution: Solution, lang: str) -> None:
        self.kind, self.solution, self.lang = kind, solution, lang
        self.width: float = WIDTH
        self.y: float = MARGIN
        self._marks: list[str] = []
        self._title = ""

    def say(self, key: str, /, **arguments: Any) -> str:
        return say.under("curve" if self.kind == "sweep" else self.kind)(key, **arguments).text(self.lang)

    def add(self, *marks: str) -> None:
        self._marks += marks

    def subject(self, part: Any) -> str:
        """What a part is, in the words and the symbol that the solution has for it."""
        row = ""
        if isinstance(part, Node) and part.op is index and isinstance(part.inputs[1].value, int):
            part, row = part.inputs[0], say("row", n=part.inputs[1].value).text(self.lang)
        titles = (step_title(self.solution, step, self.lang) for step in self.solution.steps if step.node is part)
        title = next(titles, "") or self.solution.calculation.title.text(self.lang)
        return ", ".join(filter(None, dict.fromkeys((title, symbol_of(part), row))))

    def heading(self, title: str) -> None:
        self._title = title
        self._paragraph(title, SIZE, font_weight=600, class_="heading")
        self.y += 8

    def note(self, sentence: str) -> None:
        self._paragraph(sentence, SMALL + 1, opacity=QUIET, class_="note")

    def _paragraph(self, sentence: str, size: int, **attributes: Any) -> None:
        room = min(self.width, WIDTH) - MARGIN
        for row in wrapped(sentence, int(cells(sentence) * room / max(breadth(sentence, size), 1))):
            self.add(text(MARGIN, self.y + 0.75 * size, row, size=size, **attributes))
            self.y += 1.5 * size

    def finished(self, description: str) -> str:
        """The document. `description` is what a screen reader says in the picture's place."""
        width, height = round(self.width), round(self.y + MARGIN)
        said = element("title", escape(harmless(self._title))) + element("desc", escape(harmless(description)))
        sized = {"viewBox": f"0 0 {width} {height}", "width": width, "height": height}
        lettered = {"lang": self.lang, "font_family": FONTS, "font_size": SIZE, "fill": INK}
        root = {"xmlns": "http://www.w3.org/2000/svg", "class": f"drawing {self.kind}", "role": "img"}
        return element("svg", "\n".join([said, *self._marks]), **root, **sized, **lettered)
