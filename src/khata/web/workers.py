"""Listen on a port, and answer it from a process for each core."""

import multiprocessing
import signal
import socket
import sys
from contextlib import suppress
from multiprocessing.connection import wait
from multiprocessing.process import BaseProcess

import uvicorn

from khata.web.limits import end_with_parent
from khata.web.server import application, is_loopback

BACKLOG = 2048


def listen(host: str, port: int, workers: int) -> list[socket.socket]:
    """A socket for each worker. From here on, whoever connects waits for an answer instead of being turned away."""
    first = _bound(host, port, is_shared=False)
    if workers == 1 or sys.platform != "linux":
        return [first] * workers
    # On one socket, whichever worker woke first would take a whole class's connections. Linux deals them out evenly
    # among several. The first one has shown that no other program, another khata included, has the port.
    with first:
        port = first.getsockname()[1]
    return [_bound(host, port, is_shared=True) for _ in range(workers)]


def _bound(host: str, port: int, *, is_shared: bool) -> socket.socket:
    family = socket.AF_INET6 if ":" in host else socket.AF_INET
    bound = socket.create_server((host, port), family=family, backlog=BACKLOG, reuse_port=is_shared)
    # asyncio turns Nagle's delay off only for a socket that says it is TCP.
    return socket.socket(family, socket.SOCK_STREAM, socket.IPPROTO_TCP, bound.detach())


def serve(sockets: list[socket.socket]) -> None:
    """Until Ctrl-C. A worker that the system kills is replaced."""
    if len(sockets) == 1:
        return _answer(sockets[0])
    signal.signal(signal.SIGTERM, signal.default_int_handler)
    workers = [_started(listening) for listening in sockets]
    try:
        while all(worker.exitcode is None or worker.exitcode < 0 for worker in workers):
            workers = [it if it.is_alive() else _started(own) for it, own in zip(workers, sockets, strict=True)]
            wait([worker.sentinel for worker in workers])
    except KeyboardInterrupt:
        pass
    finally:
        for worker in workers:
            worker.terminate()
        for worker in workers:
            worker.join()


def _started(listening: socket.socket) -> BaseProcess:
    worker = multiprocessing.get_context("spawn").Process(target=_answer, args=(listening,))
    worker.start()
    return worker


def _answer(listening: socket.socket) -> None:
    """No request is logged."""
    end_with_parent()
    config = uvicorn.Config(
        application(is_loopback(listening.getsockname()[0])),
        ws="none",
        backlog=BACKLOG,
        log_level="warning",
        access_log=False,
        proxy_headers=False,
        server_header=False,
        timeout_keep_alive=30,
        timeout_graceful_shutdown=2,
    )
    with suppress(KeyboardInterrupt):
        uvicorn.Server(config).run([listening])
