"""Check: a pasted working, marked line by line, on its own or against a problem."""

from typing import Any

import khata
from khata.locale import InputError
from khata.topics import find
from khata.web.forms import Form, by_topic
from khata.web.messages import Request, Response, say
from khata.web.routing import route
from khata.web.views import page


@route("check/", "GET", "POST", most_bytes=3_000_000)
def check(request: Request) -> Response:
    fields, form, report, error = request.fields(), None, None, ""
    name, working, action = fields.get("calculation", ""), fields.get("working", ""), fields.get("do")
    # `shown` is the calculation whose fields were on the page: choosing another brings its own, and checks nothing.
    is_new = bool(name) and fields.get("shown", name) != name
    if name:
        form = Form(find(name), find(name).example if is_new else fields, request.lang).solve()
    solution = form.solution if form else None
    asked = fields.get("asked") if solution and not is_new and fields.get("asked") in solution else None
    if action in ("check", "reveal") and not is_new and not (form and form.errors):
        try:
            report = khata.check(working, solution, asked=asked, reveal=action == "reveal")
        except InputError as refused:
            error = refused.text(request.lang)
    shown: dict[str, Any] = {"form": form, "working": working, "asked": asked, "report": report, "error": error}
    shown |= {"action": action, "is_choosing": is_new or (request.method == "POST" and not action)}
    status = 400 if error or (form and form.errors) else 200
    title, topics = say.under("check")("title"), by_topic(request.lang)
    return page(request, "check.html", title=title, status=status, topics=topics, **shown)
