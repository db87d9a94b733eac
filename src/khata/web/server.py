"""Serve the app over HTTP. This layer reads bodies, sets headers and sends files; `respond` does the rest."""

import gc
import gzip
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager
from functools import lru_cache
from ipaddress import ip_address
from pathlib import Path

from starlette import requests, responses
from starlette.applications import Starlette
from starlette.concurrency import run_in_threadpool
from starlette.routing import Route

from khata.locale import language
from khata.topics import calculations
from khata.web import assets, runtime
from khata.web.app import respond
from khata.web.limits import Lanes
from khata.web.messages import POLICY, Request, Response, Site
from khata.web.routing import matched
from khata.web.views import compile_templates

MOST_DISCARDED = 64_000_000  # bytes read past a limit, since a client that is cut off never sees why
WORTH_COMPRESSING = 4000  # bytes

_GUARDS = {
    "Content-Security-Policy": f"{POLICY}; frame-ancestors 'none'",
    "X-Content-Type-Options": "nosniff",
    "Referrer-Policy": "same-origin",
}
_KEEP = {**_GUARDS, "Cache-Control": "public, max-age=31536000, immutable"}
_FRESH = {**_GUARDS, "Cache-Control": "no-cache", "Vary": "Accept-Encoding, Accept-Language, Khata-Fragment"}
# Some systems' own tables lack these, or have them wrong, and a browser then refuses to run them.
_TYPES = {".js": "text/javascript", ".mjs": "text/javascript", ".wasm": "application/wasm", ".css": "text/css"}
_TYPES |= {".svg": "image/svg+xml", ".woff2": "font/woff2"}


class _Server:
    def __init__(self, on_loopback: bool) -> None:
        self.on_loopback, self.lang, self.lanes = on_loopback, language(), Lanes()
        self.edition = assets.edition_of(assets.own_files())
        self.own = {f"{self.edition}/{name}": content for name, content in assets.own_files().items()}
        self.files = assets.fonts() | runtime.files()

    async def answer(self, asked: requests.Request) -> responses.Response:
        path = asked.path_params["path"]
        if path in self.files and self.files[path].is_file():
            return responses.FileResponse(self.files[path], headers=_KEEP, media_type=_TYPES.get(Path(path).suffix))
        if path in self.own:
            return _sent(asked, Response(self.own[path], content_type=_TYPES[Path(path).suffix]), _KEEP, is_fixed=True)
        site, headers = Site(self.edition, is_local=self.on_loopback and _is_local(asked)), asked.headers
        found = matched(path, site)
        request = Request(
            "GET" if asked.method == "HEAD" else asked.method,
            path,
            asked.scope["query_string"].decode(errors="replace"),
            await _body(asked, found[0].most_bytes if found else 0),
            "bn" if headers.get("accept-language", "").startswith("bn") else self.lang,
            "khata-fragment" in headers,
            site,
            headers.get("content-type", ""),
        )
        if found and found[0].where == "loopback":
            return _sent(asked, await run_in_threadpool(respond, request), _FRESH)
        if found and request.method == "GET" and not request.query:
            return _sent(asked, _fixed(request._replace(body=b"", content_type="")), _FRESH, is_fixed=True)
        is_refused = not found or len(request.body) > found[0].most_bytes
        return _sent(asked, respond(request) if is_refused else await self.lanes.respond(request), _FRESH)

    @asynccontextmanager
    async def running(self, _: Starlette) -> AsyncIterator[None]:
        # Left to the first requests, these would make them overrun, and wait for the slow lane to start.
        calculations()
        compile_templates()
        gc.freeze()  # what is loaded by now stays for good, so no collection need look at it
        gc.set_threshold(50_000)
        yield
        self.lanes.close()


# A page with no query is the same for everyone.
_fixed = lru_cache(maxsize=512)(respond)
_compressed_once = lru_cache(maxsize=512)(gzip.compress)


def _sent(
    asked: requests.Request, response: Response, headers: dict[str, str], *, is_fixed: bool = False
) -> responses.Response:
    body, headers = response.body, headers | dict(response.headers)
    if len(body) > WORTH_COMPRESSING and "gzip" in asked.headers.get("accept-encoding", ""):
        body = _compressed_once(body) if is_fixed else gzip.compress(body, 1)
        headers |= {"Content-Encoding": "gzip", "Vary": _FRESH["Vary"]}
    return responses.Response(body, response.status, headers, response.content_type)


async def _body(asked: requests.Request, most: int) -> bytes:
    """The body, or if it is too long, enough of it to show that."""
    chunks, length = [], 0
    try:
        async for chunk in asked.stream():
            chunks += [chunk] if length <= most else []
            if (length := length + len(chunk)) > most + MOST_DISCARDED:
                break
    except requests.ClientDisconnect:
        return b""
    return b"".join(chunks)


def _is_local(asked: requests.Request) -> bool:
    """Not through a proxy, not under another site's name, and not at another site's bidding."""
    host = asked.headers.get("host", "")
    name = host.rpartition(":")[0] if ":" in host.rpartition("]")[2] else host
    is_proxied = "x-forwarded-for" in asked.headers or "forwarded" in asked.headers
    is_own = asked.headers.get("origin", f"http://{host}") == f"http://{host}"
    return is_loopback(name.strip("[]")) and is_own and not is_proxied


def is_loopback(host: str) -> bool:
    try:
        return ip_address(host).is_loopback
    except ValueError:
        return host == "localhost"


def application(on_loopback: bool = False) -> Starlette:
    """For any ASGI server: `uvicorn --factory khata.web.server:application`."""
    server, methods = _Server(on_loopback), ["GET", "POST", "PUT", "PATCH", "DELETE", "OPTIONS"]
    return Starlette(routes=[Route("/{path:path}", server.answer, methods=methods)], lifespan=server.running)
