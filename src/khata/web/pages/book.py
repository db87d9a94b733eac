"""Read: the contents, the chapters with an answer box for every part, and the pages at the back."""

from khata.locale import InputError, quoted
from khata.practice import book
from khata.practice.book.contents import BACK_PAGES, CHAPTERS, LESSON
from khata.web.forms import answers_in
from khata.web.messages import Request, Response, say
from khata.web.routing import route
from khata.web.views import page

_IN_ORDER = [LESSON, *CHAPTERS, *BACK_PAGES]
_TEMPLATES = {book.Chapter: "chapter.html", book.FormulaSheet: "formulas.html", book.Glossary: "glossary.html"}


@route("")
def contents(request: Request) -> Response:
    listed = book.contents(request.lang)
    return page(request, "contents.html", title=listed.title, contents=listed)


# The two papers are sat rather than read, so `exam` has their routes.
@route("book/*/", "GET", "POST", names=lambda: [name for name in _IN_ORDER if name not in ("timed", "quiz")])
def read(request: Request, name: str) -> Response:
    if request.method == "POST":
        return _marked(request)
    shown, at, lang = book.page(name, request.lang), _IN_ORDER.index(name), request.lang
    link = book.link(name, lang)
    before, after = (book.link(_IN_ORDER[n], lang) if 0 <= n < len(_IN_ORDER) else None for n in (at - 1, at + 1))
    template = _TEMPLATES.get(type(shown), "article.html")
    return page(request, template, title=link.title, page=shown, link=link, before=before, after=after)


def _marked(request: Request) -> Response:
    fields = request.fields()
    problem = book.problem(fields.get("problem", ""), request.lang)
    part = next((part for part in problem.parts if part.name == fields.get("part")), None)
    if part is None:
        raise InputError(say("not-found", path=quoted(f"{problem.link.name}{fields.get('part', '')}")))
    answered = [(working, answers_in(fields, working.name)) for working in part.workings]
    marked = [(working, working.mark(answers)) for working, answers in answered if answers]
    return page(request, "marked.html", title=problem.link.title, problem=problem, part=part, marked=marked)
