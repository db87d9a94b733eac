"""Add a page: a function from a request to a response, in a module that `app` imports, and a template.

    @route("teacher/", "GET", "POST", where="loopback", menu="teacher")
    def teacher(request: Request) -> Response:
        return page(request, "teacher.html", title=..., ...)

A page's path comes after its language, so that one answers at `/en/teacher/` and `/bn/teacher/`. Paths under `api/`
have no language. A `*` in a path is passed to the function, and `names` lists what it may be.
"""

from collections.abc import Callable, Iterable
from typing import Literal, NamedTuple

from khata.locale import LANGUAGES
from khata.web.messages import Response, Site

MOST_BYTES = 1_000_000

Handler = Callable[..., Response]
Where = Literal["anywhere", "served", "loopback"]


class Route(NamedTuple):
    path: str
    handler: Handler
    methods: tuple[str, ...]
    names: Callable[[], Iterable[str]] | None
    where: Where
    menu: str  # a key of `[menu]` in web.toml, for a link at the foot of every page
    most_bytes: int

    def is_offered(self, site: Site) -> bool:
        return {"anywhere": True, "served": not site.is_static, "loopback": site.is_local}[self.where]


ROUTES: dict[str, Route] = {}


def route(
    path: str,
    *methods: str,
    names: Callable[[], Iterable[str]] | None = None,
    where: Where = "anywhere",
    menu: str = "",
    most_bytes: int = MOST_BYTES,
) -> Callable[[Handler], Handler]:
    """With no methods, GET. A loopback page may work for as long as it likes; any other is stopped by `limits`."""

    def register(handler: Handler) -> Handler:
        ROUTES[path] = Route(path, handler, methods or ("GET",), names, where, menu, most_bytes)
        return handler

    return register


def split(path: str) -> tuple[str, str]:
    """A path's language, which may be empty, and the rest of it."""
    lang, slash, rest = path.partition("/")
    return (lang, rest) if slash and lang in LANGUAGES else ("", path)


def matched(path: str, site: Site) -> tuple[Route, tuple[str, ...]] | None:
    """The route that answers at a path, and what stood in place of its `*`."""
    lang, rest = split(path)
    if rest and bool(lang) == rest.startswith("api/"):
        return None
    name = rest.removesuffix("/").rpartition("/")[2]
    if (found := ROUTES.get(rest)) and not found.names:
        return (found, ()) if found.is_offered(site) else None
    found = ROUTES.get("*".join(rest.rsplit(name, 1))) if name else None
    return (found, (name,)) if found and found.names and found.is_offered(site) and name in found.names() else None


def page_paths(site: Site) -> list[str]:
    """The path of every page, in every language."""
    pages = [it for it in ROUTES.values() if "GET" in it.methods and it.is_offered(site)]
    paths = [it.path.replace("*", name) for it in pages for name in (it.names() if it.names else [""])]
    return [f"{lang}/{path}" for lang in LANGUAGES for path in paths if not path.startswith("api/")]
