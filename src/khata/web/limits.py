"""Keep one request from stalling a class.

Nearly every request takes a millisecond or two, and is answered on the spot. One that is still working after `QUICK`
is dropped, and begun again in a process of its own at low priority, where a few may queue. After `SLOW` it is refused.
Responding changes nothing, so it is safe to do twice.
"""

import asyncio
import multiprocessing
import os
import signal
import threading
from concurrent.futures import ProcessPoolExecutor
from concurrent.futures.process import BrokenProcessPool

from khata.web.app import respond
from khata.web.messages import Request, Response, say
from khata.web.views import refusal

QUICK, SLOW = 0.05, 10  # seconds of the processor's time
LARGE = 200_000  # bytes: a longer body is not even tried on the spot
MOST_WAITING = 8


class _Overrun(BaseException):
    """No `except Exception` may catch it."""


def _overrun(*_: object) -> None:
    raise _Overrun


def within(seconds: float, request: Request) -> Response | None:
    """The response, or None if it took too long. Windows has no such timer, so there only sizes are limited."""
    if not hasattr(signal, "setitimer") or threading.current_thread() is not threading.main_thread():
        return respond(request)
    signal.signal(signal.SIGPROF, _overrun)
    try:
        try:
            signal.setitimer(signal.ITIMER_PROF, seconds)
            return respond(request)
        finally:
            signal.setitimer(signal.ITIMER_PROF, 0)
    except _Overrun:
        return None


class Lanes:
    def __init__(self) -> None:
        self._slow: ProcessPoolExecutor | None = None
        self._waiting = 0

    async def respond(self, request: Request) -> Response:
        if len(request.body) <= LARGE and (response := within(QUICK, request)):
            return response
        if self._waiting >= MOST_WAITING:
            return refusal(request, 429, say("busy"))._replace(headers=(("Retry-After", str(SLOW)),))
        self._slow = self._slow or ProcessPoolExecutor(1, multiprocessing.get_context("spawn"), _stand_back)
        self._waiting += 1
        try:
            response = await asyncio.wrap_future(self._slow.submit(within, SLOW, request))
        except BrokenProcessPool:  # the system ended it, most likely for the memory that it took
            self._slow, response = None, None
        finally:
            self._waiting -= 1
        return response or refusal(request, 413, say("too-much-work", seconds=SLOW))

    def close(self) -> None:
        if self._slow:
            self._slow.shutdown(cancel_futures=True)


def _stand_back() -> None:
    signal.signal(signal.SIGINT, signal.SIG_IGN)  # Ctrl-C is the server's to answer
    if hasattr(os, "nice"):
        os.nice(10)
    end_with_parent()


def end_with_parent() -> None:
    """So that killing the server leaves no process behind."""

    def watch(parent: multiprocessing.process.BaseProcess) -> None:
        parent.join()
        os._exit(0)

    if parent := multiprocessing.parent_process():
        threading.Thread(target=watch, args=(parent,), daemon=True).start()
