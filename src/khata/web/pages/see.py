"""See: any typed formula as a graph to step through, and the way to every other picture."""

from functools import cache

from khata.sheet import Calculation
from khata.topics import calculations, find
from khata.web.forms import Form
from khata.web.messages import Request, Response, say
from khata.web.routing import route
from khata.web.views import page

EXAMPLES = {
    "line": {"program": "z = w*x + b; L = (z - y)^2", "values": "w=2 x=3 b=1 y=5"},
    "neuron": {"program": "z = w*x + b; h = sigmoid(z); L = (h - y)^2", "values": "w=0.5 x=2 b=-1 y=1"},
    "fork": {"program": "a = x^2; b = 3*x; L = a + b", "values": "x=2"},
    "gate": {"program": "h = relu(w*x + b); L = (h - y)^2", "values": "w=-1 x=2 b=1 y=3"},
}


@route("see/", "GET", "POST")
def playground(request: Request) -> Response:
    typed = request.fields()
    is_asked = "program" in typed or "values" in typed
    form = Form(find("graph"), typed if is_asked else EXAMPLES["line"], request.lang).solve()
    shown = {"form": form, "examples": EXAMPLES, "pictured": _pictured(), "is_asked": is_asked}
    return page(request, "see.html", title=say.under("see")("title"), status=form.status, **shown)


@cache
def _pictured() -> list[Calculation]:
    return [made for made in calculations() if made.name != "graph" and made.solve(**made.example).sheet.pictures]
