"""`khata serve`: the web app, on this machine or for a whole class."""

import os
import sys
lazy import threading
lazy import webbrowser

import click

from khata.cli._shared import command, tell
from khata.locale import InputError, Words, quoted

USUAL_PORT = 8000
MOST_WORKERS = 4  # by default: each takes some 60 MB

_say = Words("web", ("serve",))


@command(_say)
@click.option("--host", default="127.0.0.1")
@click.option("--port", type=click.IntRange(0, 65535))
@click.option("--workers", type=click.IntRange(1, 64))
@click.option("--no-browser", is_flag=True)
def main(host: str, port: int | None, workers: int | None, no_browser: bool) -> None:
    try:
        from khata.web.workers import listen, serve
    except ModuleNotFoundError as error:
        raise InputError(Words("web")("no-extra", name=error.name)) from None

    for tried in [USUAL_PORT, 0] if port is None else [port]:
        try:
            sockets = listen(host, tried, workers or min(os.cpu_count() or 1, MOST_WORKERS))
            break
        except (OSError, TypeError, UnicodeError) as error:
            cause = str(getattr(error, "strerror", error)).partition(" (while")[0]
    else:
        raise InputError(_say("cannot-listen", host=quoted(host), port=str(tried), cause=quoted(cause, 200)))
    is_everywhere, port = host in ("0.0.0.0", "::", ""), sockets[0].getsockname()[1]
    address = f"http://{'localhost' if is_everywhere else f'[{host}]' if ':' in host else host}:{port}/"
    tell(_say("serving", address=address), _say("to-others", port=str(port)) if is_everywhere else None)
    if not no_browser and sys.stdout.isatty():
        _open(address)
    serve(sockets)


def _open(address: str) -> None:
    """Only in a window: with no screen, the system would offer a text browser, which takes over the terminal."""
    if sys.platform != "linux" or os.environ.keys() & {"DISPLAY", "WAYLAND_DISPLAY", "BROWSER"}:
        threading.Thread(target=webbrowser.open, args=(address,), daemon=True).start()
