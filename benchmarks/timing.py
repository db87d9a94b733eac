"""What every benchmark shares: timers, a server, and one row of output for each comparison."""

import re
import subprocess
import sys
import time
import timeit
from contextlib import contextmanager
from urllib.parse import urlsplit

KHATA = (sys.executable, "-m", "khata")


def seconds(work, repeats=7):
    """The best time for one call. The best run is the one least disturbed by the rest of the machine."""
    timer = timeit.Timer(work, setup="import gc; gc.enable()")
    calls = max(1, int(0.05 / max(timer.timeit(1), 1e-7)))
    return min(timer.repeat(repeats, calls)) / calls


def in_turns(*works, rounds=15):
    """The best time of each. They take turns, so that a slow spell of the machine falls on all of them."""
    return list(map(min, zip(*([seconds(work, 1) for work in works] for _ in range(rounds)), strict=True)))


def cold_seconds(*command, repeats=15):
    """The best wall time of a whole new process."""

    def once():
        start = time.perf_counter()
        ran = subprocess.run(command, capture_output=True)
        assert ran.returncode in (0, 1) and (ran.stdout or not ran.returncode), ran.stderr  # 1 is a wrong answer
        return time.perf_counter() - start

    return min(once() for _ in range(repeats))


@contextmanager
def served():
    """A server of this benchmark's own, and its port."""
    command = [*KHATA, "serve", "--port", "0", "--no-browser", "--lang", "en"]
    with subprocess.Popen(command, stdout=subprocess.PIPE, text=True) as server:
        try:
            yield server, urlsplit(re.search(r"http://\S+", server.stdout.readline())[0]).port
        finally:
            server.terminate()


def shown(duration):
    return f"{duration:.2f} s" if duration >= 1 else f"{duration * 1000:.3g} ms"


def report(work, ours, peer=None, theirs=None, target=""):
    against = f"{peer} {shown(theirs)}, {theirs / ours:.2f}× ours" if peer else ""
    print(f"{work:<52} {shown(ours):>10}   {against:<44} {target and 'target: ' + target}", flush=True)
