"""A request and a response as plain data, the same on a server, in an export and in a browser."""

import json
from typing import Any, NamedTuple
from urllib.parse import parse_qsl

from khata.locale import InputError, Words

MOST_FIELDS = 2000

# Nothing is loaded from another origin, and nothing inline is run. The one allowance is for Python's WebAssembly.
POLICY = (
    "default-src 'none'; script-src 'self' 'wasm-unsafe-eval'; style-src 'self'; img-src 'self'; font-src 'self'; "
    "connect-src 'self'; worker-src 'self'; form-action 'self'; base-uri 'none'"
)

say = Words("web")


class Site(NamedTuple):
    """Where the app is running."""

    edition: str = ""  # the folder of styles and scripts, named for its content
    is_static: bool = False
    is_local: bool = False  # served on loopback only, to someone at that machine
    offline_bytes: int = 0  # what saving a static site downloads


class Request(NamedTuple):
    """`path` has no leading slash: "bn/book/5/". A fragment is a page's content without the frame around it."""

    method: str
    path: str
    query: str = ""
    body: bytes = b""
    lang: str = "en"  # unless the path or the request itself names one
    is_fragment: bool = False
    site: Site = Site()
    content_type: str = ""

    def pairs(self) -> list[tuple[str, str]]:
        """What a form sent: in the address of a GET, or in the body of a POST."""
        encoded = self.body.decode(errors="replace") if self.method == "POST" else self.query
        try:
            return parse_qsl(encoded, keep_blank_values=True, max_num_fields=MOST_FIELDS)
        except ValueError:
            raise InputError(say("too-many-fields", most=MOST_FIELDS)) from None

    def fields(self) -> dict[str, str]:
        return dict(self.pairs())


class Response(NamedTuple):
    body: bytes
    status: int = 200
    content_type: str = "text/html; charset=utf-8"
    headers: tuple[tuple[str, str], ...] = ()


def as_json(data: Any, status: int = 200) -> Response:
    written = json.dumps(data, ensure_ascii=False, allow_nan=False, separators=(",", ":"))
    return Response(written.encode(errors="replace"), status, "application/json")
