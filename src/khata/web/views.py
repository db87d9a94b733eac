"""Fill a template. Everything is escaped, except what `render` has set as HTML, having escaped it itself.

A template is a page's content; `frame.html` goes around it. Besides `filters`, it can use:

    t("solve.title", n=3)     a sentence of web.toml, by its dotted key; `t(message)` for any other
    home, root                relative addresses of this language's first page, and of the site
"""

from pathlib import Path
from typing import Any
from urllib.parse import urlencode

from jinja2 import Environment, FileSystemLoader, StrictUndefined, pass_context
from jinja2.runtime import Context
from markupsafe import Markup

from khata.locale import LANGUAGES, InputError, Message, Words
from khata.sheet import LEVELS
from khata.web.filters import FILTERS
from khata.web.messages import POLICY, Request, Response, as_json, say
from khata.web.routing import ROUTES, split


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


def compile_templates() -> None:
    for name in _templates.list_templates():
        _templates.get_template(name)


@pass_context
def _words(context: Context, key: str | Message, /, **arguments: Any) -> str:
    if isinstance(key, str):
        *tables, key = key.split(".")
        key = say.under(*tables)(key, **arguments)
    return key.text(context["lang"])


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
    "LEVELS": LEVELS,
    "POLICY": POLICY,
}
_templates.filters |= FILTERS
_templates.tests["a"] = lambda thing, kind: type(thing).__name__ == kind
