"""The two ways that the book's running text is set: for a terminal, and as Markdown."""

import re
from collections.abc import Sequence
from typing import Protocol

from khata.practice.book import Listing, spans
from khata.render import markdown, text
from khata.render.columns import cells, hanging, wrapped
from khata.render.document import Document

WIDEST_PROSE = 88  # cells; working may use the whole terminal, but sentences that long are tiring
INDENT = "    "

_UNBROKEN = re.compile(r"\([^()]{1,24}\)| = ")  # a short vector, or a name and its value, stays on one line
_GLUE = "\u00a0"


class Setter(Protocol):
    """Each method gives one block of the page. `inset` blocks belong to the item before them."""

    def heading(self, title: str, level: int) -> str: ...
    def paragraph(self, sentence: str, label: str = "", *, inset: bool = False) -> str: ...
    def aside(self, sentence: str) -> str: ...
    def items(self, items: Sequence[tuple[str, str]], *, inset: bool = False) -> str: ...
    def document(self, document: Document, *, inset: bool = False) -> str: ...
    def listing(self, listing: Listing) -> str: ...


class Terminal:
    def __init__(self, width: int | None, colour: bool) -> None:
        self.width, self.pen = width, text.Pen(colour)
        self.measure = width and min(width, WIDEST_PROSE)
        self.indent = INDENT if width is None or width >= 60 else ""

    def heading(self, title: str, level: int) -> str:
        lines = self.pen.prose(title, self.measure, "strong")
        rule = {1: "═", 2: "─"}.get(level, "") * max(map(cells, lines))
        return "\n".join([*lines, self.pen.styled(rule, "quiet")] if rule else lines)

    def paragraph(self, sentence: str, label: str = "", *, inset: bool = False) -> str:
        head = (self.indent if inset else "") + (f"{self.pen.styled(label, 'label')} " if label else "")
        glued = _UNBROKEN.sub(lambda maths: maths[0].replace(" ", _GLUE), sentence)
        lines = wrapped(self._marked(glued), self.measure and self.measure - cells(head))
        return "\n".join(hanging(head, lines)).replace(_GLUE, " ")

    def aside(self, sentence: str) -> str:
        return "\n".join(self.pen.prose(sentence, self.measure, "quiet"))

    def items(self, items: Sequence[tuple[str, str]], *, inset: bool = False) -> str:
        return "\n".join(self.paragraph(sentence, label or "•", inset=inset) for label, sentence in items)

    def document(self, document: Document, *, inset: bool = False) -> str:
        indent = self.indent if inset else ""
        printed = text.printed(document, self.width and self.width - len(indent), self.pen.colour)
        return "\n".join(indent + line for line in printed.splitlines() if line)

    def listing(self, listing: Listing) -> str:
        """Neither wrapped nor indented, so that it can be copied."""
        return listing.source

    def _marked(self, sentence: str) -> str:
        if not self.pen.colour:
            return sentence.replace("**", "")
        styles = {"bold": "strong", "code": "code"}
        words = (
            [self.pen.styled(word, styles.get(it.mark, "")) for word in it.text.split(" ")] for it in spans(sentence)
        )
        return "".join(map(" ".join, words))


class Markdown:
    def heading(self, title: str, level: int) -> str:
        return f"{'#' * level} {markdown.sentence(title)}"

    def paragraph(self, sentence: str, label: str = "", *, inset: bool = False) -> str:
        marked = "**".join(map(markdown.sentence, sentence.split("**")))
        return f"**{markdown.sentence(label)}** {marked}" if label else marked

    def aside(self, sentence: str) -> str:
        return f"*{markdown.sentence(sentence)}*"

    def items(self, items: Sequence[tuple[str, str]], *, inset: bool = False) -> str:
        return "\n".join(f"- {self.paragraph(sentence, label.strip())}" for label, sentence in items)

    def document(self, document: Document, *, inset: bool = False) -> str:
        return markdown.printed(document, level=4)

    def listing(self, listing: Listing) -> str:
        return f"```{listing.language}\n{listing.source}\n```"
