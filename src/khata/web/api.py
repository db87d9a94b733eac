"""The JSON API. Each call answers with the `to_dict()` of what the Python function of the same name returns."""

import json
from collections.abc import Callable
from typing import Any

import khata
from khata import models
from khata.locale import InputError, language
from khata.render.views.catalogue import Catalogue
from khata.sheet import Solution
from khata.topics import find
from khata.web.forms import calculation_names, card
from khata.web.messages import Request, Response, as_json, say
from khata.web.routing import MOST_BYTES, route
from khata.web.views import refusal

_say = say.under("api")
_REQUIRED: Any = ...


class Body:
    """A call's JSON object. A key that is null counts as absent."""

    def __init__(self, content: bytes) -> None:
        try:
            self.data = json.loads(content)
        except json.JSONDecodeError as error:
            raise InputError(_say("malformed", line=error.lineno, column=error.colno)) from None
        except ValueError, RecursionError:  # not text, nested too deeply, or a number thousands of digits long
            raise InputError(_say("not-an-object")) from None
        if not isinstance(self.data, dict):
            raise InputError(_say("not-an-object"))

    def has(self, key: str) -> bool:
        return self.data.get(key) is not None

    def get(self, key: str, *kinds: type, default: Any = _REQUIRED) -> Any:
        expected = _say.under("kinds")("-or-".join(kind.__name__ for kind in kinds))
        if not self.has(key) and default is _REQUIRED:
            raise InputError(_say("missing", name=key, expected=expected))
        if self.has(key) and type(self.data[key]) not in kinds:
            raise InputError(_say("must-be", name=key, expected=expected))
        return self.data[key] if self.has(key) else default

    def problem(self) -> Solution:
        """A calculation with its inputs, or a model's config with its."""
        inputs = self.get("inputs", dict, default={})
        if self.has("config") and self.has("calculation"):
            raise InputError(_say("config-and-calculation"))
        if self.has("config"):
            return models.model_from_content(self.get("config", dict, str), **inputs)
        return khata.solve(self.get("calculation", str), **inputs)


def _call(name: str, most_bytes: int = MOST_BYTES) -> Callable[[Callable[[Body], Any]], None]:
    def register(work: Callable[[Body], Any]) -> None:
        @route(f"api/{name}", "POST", where="served", most_bytes=most_bytes)
        def answer(request: Request) -> Response:
            body = Body(request.body)
            lang = language(body.get("lang", str, default="") or request.lang)
            try:
                return as_json(work(body).to_dict(lang))
            except InputError as error:
                return refusal(request._replace(lang=lang), 400, *error.messages)

    return register


@route("api/calculations", where="served")
def calculations(request: Request) -> Response:
    return as_json(Catalogue().to_dict(language(request.fields().get("lang") or request.lang)))


@route("api/calculations/*", names=calculation_names, where="served")
def explain(request: Request, name: str) -> Response:
    return as_json(card(find(name)).to_dict(language(request.fields().get("lang") or request.lang)))


@_call("solve")
def solve(body: Body) -> Solution:
    return body.problem()


@_call("mark")
def mark(body: Body) -> khata.Marks:
    return khata.mark(body.problem(), body.get("answers", dict))


@_call("check")
def check(body: Body) -> khata.Report:
    solution = body.problem() if body.has("calculation") or body.has("config") or body.data.get("inputs") else None
    asked, reveal = body.get("asked", str, default=None), body.get("reveal", bool, default=False)
    return khata.check(body.get("text", str), solution, asked=asked, reveal=reveal)


@_call("question")
def question(body: Body) -> khata.Question:
    seed, trap = body.get("seed", int, str, default=None), body.get("trap", str, default=None)
    return khata.question(body.get("calculation", str), seed, body.get("level", str, default="medium"), trap)


@_call("model", models.MOST_BYTES)
def model(body: Body) -> Solution:
    if body.has("model_type"):  # a config.json, posted as it is
        return models.model_from_content(body.data)
    beside = {name: body.data[name] for name in models.QUESTION.kinds if body.has(name)}
    return models.model_from_content(body.get("config", dict, str), **beside | body.get("inputs", dict, default={}))
