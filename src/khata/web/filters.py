"""What a template can do to a value. Each gives HTML that is safe to show, or text that the template will escape.

text | sentence           a sentence with `backticks`
text | typeset            the same for khata's own words, in which d_k has a subscript and layer-এ stays whole
text | prose(seen)        a paragraph of the book, with its glossary terms
term | maths              a line of mathematics
thing | shown(level=0)    a solution, marks, a report, a card…
"""

import json
import re
from collections.abc import Callable
from typing import Any

from jinja2 import pass_context
from jinja2.runtime import Context
from markupsafe import Markup

from khata.graph.printer import plain
from khata.locale.numbers import in_prose
from khata.practice import book
from khata.practice.progress import to_json
from khata.practice.responses import lettered
from khata.render import html, render
from khata.render.mathml import mathml
from khata.render.pictures import drawings, graph_frames
from khata.render.views.solution import page_document
from khata.sheet import Solution
from khata.sheet.page import Page

_TERM = Markup('<span class="term" tabindex="0">{0}<span class="meaning" role="note"><b>{1}</b> {2}</span></span>')
_SUBSCRIPTED = re.compile(r"<code>.*?</code>|\b([A-Za-zα-ω])_([A-Za-z0-9]+)\b")
_ENDING = re.compile("(?<![ঀ-৾])-[ঀ-৾]+")  # as in layer-এ, which must not break at its hyphen
_MARKS = {"": Markup("{}"), "code": Markup("<code>{}</code>"), "bold": Markup("<strong>{}</strong>")}


@pass_context
def _prose(context: Context, paragraph: str, seen: set[str] | None = None) -> Markup:
    return Markup().join(map(_span, book.spans(paragraph, context["lang"], seen)))


def _span(span: book.Span) -> Markup:
    text, mark, term = span
    if term:
        return _MARKS[mark].format(_TERM.format(text, term.term, _typeset(term.meaning)))
    return _MARKS[mark].format(text if mark == "code" else _typeset(text))


def _typeset(text: str) -> Markup:
    lowered = _SUBSCRIPTED.sub(lambda it: f"{it[1]}<sub>{it[2]}</sub>" if it[1] else it[0], html.sentence(text))
    return Markup(_ENDING.sub(r'<span class="ending">\g<0></span>', lowered))


def _sentence(text: str) -> Markup:
    return Markup(html.sentence(text))


@pass_context
def _shown(context: Context, thing: Any, level: int = 0, **options: Any) -> Markup:
    if isinstance(thing, Page):
        return Markup(html.printed(page_document(thing), standalone=False, level=level))
    return Markup(render(thing, "html", context["lang"], standalone=False, level=level, **options))


@pass_context
def _pictures(context: Context, solution: Solution) -> list[Markup]:
    """A page may show one graph twice, and an id must be unique."""
    return [Markup(svg.replace(' id="', ' data-id="')) for svg in drawings(solution, context["lang"])]


@pass_context
def _frames(context: Context, solution: Solution) -> list[dict[str, Any]]:
    frames = graph_frames(solution, context["lang"])
    return [{**frame, "number": n, "mathml": Markup(frame["mathml"])} for n, frame in enumerate(frames)]


FILTERS: dict[str, Callable[..., Any]] = {
    "sentence": _sentence,
    "typeset": _typeset,
    "prose": _prose,
    "maths": lambda term: Markup(html.line(term)),
    "inline_maths": lambda term: Markup(mathml(term)),
    "plain": plain,
    "in_prose": in_prose,
    "shown": _shown,
    "pictures": _pictures,
    "frames": _frames,
    "lettered": lettered,
    "json": json.dumps,
    "progress_file": to_json,
}
