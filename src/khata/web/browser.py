"""What the static site's worker calls, in place of a server."""

from khata.web.app import respond
from khata.web.messages import Request, Site


def answer(method: str, path: str, query: str, body: str) -> str:
    """The HTML of a page's content."""
    request = Request(method, path, query, body.encode(), is_fragment=True, site=Site(is_static=True))
    return respond(request).body.decode()
