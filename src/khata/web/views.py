"""Fill a template. Everything is escaped, except what `render` has set as HTML, having escaped it itself.

A template is a page's content; `frame.html` goes around it. It can use:

    t("solve.title", n=3)     a sentence of web.toml, by its dotted key; `t(message)` for any other
    text | sentence           a sentence with `backticks`
    text | typeset            the same for khata's own words, in which d_k has a subscript
    text | prose(seen)        a paragraph of the book, with its glossary terms
    term | maths              a line of mathematics
    thing | shown(level=0)    a solution, marks, a report, a card…
    home, root                relative addresses of this language's first page, and of the site
"""

import json
import re
from pathlib import Path
from typing import Any
from urllib.parse import urlencode

from jinja2 import Environment, FileSystemLoader, StrictUndefined, pass_context
from jinja2.runtime import Context
from markupsafe import Markup

from khata.graph.printer import plain
from khata.locale import LANGUAGES, InputError, Message, Words
from khata.practice import book
from khata.practice.progress import to_json
from khata.practice.responses import lettered
from khata.render import html, render
from khata.render.mathml import mathml
from khata.render.pictures import drawings, graph_frames
from khata.render.views.solution import page_document
from khata.sheet import Solution
from khata.sheet.page import Page
from khata.web.messages import POLICY, Request, Response, as_json, say
from khata.web.routing import ROUTES, split

_TERM = Markup('<span class="term" tabindex="0">{0}<span class="meaning" role="note"><b>{1}</b> {2}</span></span>')
_SUBSCRIPTED = re.compile(r"<code>.*?</code>|\b([A-Za-zα-ω])_([A-Za-z0-9]+)\b")
_MARKS = {"": Markup("{}"), "code": Markup("<code>{}</code>"), "bold": Markup("<strong>{}</strong>")}


def page(request: Request, template: str, *, title: Message | str, status: int = 200, **shown: Any) -> Response:
    root, path = "../" * request.path.count("/") or "./", split(request.path)[1]
    shown |= {"request": request, "site": request.site, "lang": request.lang, "root": root, "path": path}
    shown |= {"home": f"{root}{request.lang}/", "title": title if isinstance(title, str) else title.text(request.lang)}
    content = _templates.get_template(template).render(shown)
    if not request.is_fragment:
        menu = [route for route in ROUTES.values() if route.menu and route.is_offered(request.site)]
        content = _templates.get_template("frame.html").render(shown, content=Markup(content), menu=menu)
    return Response(content.encode(errors="replace"), status)


def refusal(request: Request, status: int, *messages: Message) -> Response:
    request, error = request._replace(lang=split(request.path)[0] or request.lang), InputError(*messages)
    if request.path.startswith("api/"):
        return as_json({"error": error.text(request.lang), "names": error.names}, status)
    return page(request, "refusal.html", status=status, title=say("refused"), said=error.text(request.lang))


@pass_context
def _words(context: Context, key: str | Message, /, **arguments: Any) -> str:
    if isinstance(key, str):
        *tables, key = key.split(".")
        key = say.under(*tables)(key, **arguments)
    return key.text(context["lang"])


@pass_context
def _prose(context: Context, paragraph: str, seen: set[str] | None = None) -> Markup:
    return Markup().join(
        _MARKS[mark].format(
            _TERM.format(text, term.term, _typeset(term.meaning))
            if term
            else text
            if mark == "code"
            else _typeset(text)
        )
        for text, mark, term in book.spans(paragraph, context["lang"], seen)
    )


def _typeset(text: str) -> Markup:
    return Markup(_SUBSCRIPTED.sub(lambda it: f"{it[1]}<sub>{it[2]}</sub>" if it[1] else it[0], html.sentence(text)))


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


_templates = Environment(
    loader=FileSystemLoader(Path(__file__).with_name("templates")),
    autoescape=True,
    undefined=StrictUndefined,
    trim_blocks=True,
    lstrip_blocks=True,
    auto_reload=False,
)
_templates.globals |= {
    "t": _words,
    "query": lambda fields: urlencode({name: value for name, value in fields.items() if value}),
    "set": set,
    "Words": Words,
    "LANGUAGES": LANGUAGES,
    "POLICY": POLICY,
}
_templates.filters |= {
    "sentence": _sentence,
    "typeset": _typeset,
    "prose": _prose,
    "maths": lambda term: Markup(html.line(term)),
    "inline_maths": lambda term: Markup(mathml(term)),
    "plain": plain,
    "shown": _shown,
    "pictures": _pictures,
    "frames": _frames,
    "lettered": lettered,
    "json": json.dumps,
    "progress_file": to_json,
}
_templates.tests["a"] = lambda thing, kind: type(thing).__name__ == kind
