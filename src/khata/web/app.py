"""The whole app as one function: `respond(request)`. It keeps nothing, and never raises."""

import logging
from importlib import import_module
from urllib.parse import quote

from khata.locale import InputError, quoted
from khata.web.messages import Request, Response, say
from khata.web.routing import matched, split
from khata.web.views import refusal

# Importing one of these adds its routes.
_PAGES = ("book", "solve", "see", "check", "practise", "exam", "progress", "teacher")
for _module in ("api", *(f"pages.{name}" for name in _PAGES)):
    import_module(f"khata.web.{_module}")


def respond(request: Request) -> Response:
    request = request._replace(lang=split(request.path)[0] or request.lang)
    found = matched(request.path, request.site)
    if found is None:
        return _elsewhere(request)
    route, names = found
    if request.method not in route.methods:
        refused = refusal(request, 405, say("wrong-method", methods=list(route.methods)))
        return refused._replace(headers=(("Allow", ", ".join(route.methods)),))
    if len(request.body) > route.most_bytes:
        return refusal(request, 413, say("too-large", most=route.most_bytes))
    try:
        return route.handler(request, *names)
    except InputError as error:
        return refusal(request, 400, *error.messages)
    except Exception:  # khata's fault, but one input's: say so, and leave the cause for whoever runs the server
        logging.getLogger("khata").exception("%s /%s", request.method, route.path)
        return refusal(request, 422, say("failed"))


def _elsewhere(request: Request) -> Response:
    """Send on an address that only lacks its last slash, or its language."""
    up, path = "../" * request.path.count("/"), request.path.removesuffix("/")
    for meant in (f"{path}/", f"{request.lang}/{path}/"):
        if request.method == "GET" and matched(meant, request.site):
            query = f"?{quote(request.query, safe='%&=+')}" if request.query else ""
            return Response(b"", 302, headers=(("Location", up + quote(meant) + query),))
    return refusal(request, 404, say("not-found", path=quoted(f"/{request.path}")))
