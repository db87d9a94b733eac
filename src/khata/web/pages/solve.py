"""Solve: a form for every calculation, and one for a real model. The address holds the inputs."""

import json
from functools import cache, partial

from khata import models
from khata.locale import LANGUAGES
from khata.practice import book
from khata.sheet import Calculation
from khata.topics import find, topic_title
from khata.web.forms import Form, by_topic, calculation_names, card
from khata.web.messages import Request, Response, say
from khata.web.routing import route
from khata.web.views import page

_FIRST_MODEL = {"known": "llama-3.1-8b", "tokens": "8192"}


@route("solve/")
def catalogue(request: Request) -> Response:
    search = request.fields().get("search", "")
    words = search[:200].lower().split()
    found = {name for name in calculation_names() if all(word in _keywords(find(name)) for word in words)}
    title, topics = say.under("solve")("title"), by_topic(request.lang)
    return page(request, "catalogue.html", title=title, topics=topics, keywords=_keywords, search=search, found=found)


@cache
def _keywords(calculation: Calculation) -> str:
    """What a search looks through, in both languages."""
    said = [calculation.title, card(calculation).about, topic_title(calculation.topic)]
    text = " ".join([calculation.name, *(it.text(lang) for it in said if it for lang in LANGUAGES)])
    return " ".join(dict.fromkeys(text.lower().split()))


@route("solve/*/", "GET", "POST", names=calculation_names)
def solve(request: Request, name: str) -> Response:
    calculation, typed = find(name), request.fields()
    is_asked = not typed.keys().isdisjoint(calculation.kinds)
    form = Form(calculation, typed if is_asked else calculation.example, request.lang).solve()
    problems = [book.link(number, request.lang) for number in book.problems_on(name)]
    shown = {"form": form, "card": card(calculation), "problems": problems, "is_asked": is_asked}
    return page(request, "solve.html", title=calculation.title, status=form.status, **shown)


# Percent-encoding can make a config three times as long.
@route("model/", "GET", "POST", menu="model", most_bytes=3 * models.MOST_BYTES)
def model(request: Request) -> Response:
    typed, known = request.fields(), models.known_models()
    is_asked = "known" in typed or "config" in typed
    typed = typed if is_asked else _FIRST_MODEL
    name, config = typed.get("known", ""), typed.get("config", "").strip()
    content = config or json.dumps(known.get(name, {}))
    form = Form(models.QUESTION, typed, request.lang).solve(partial(models.model_from_content, content))
    shown = {"form": form, "known": list(known), "name": name, "config": config, "is_asked": is_asked}
    return page(request, "model.html", title=say.under("model")("title"), status=form.status, **shown)
