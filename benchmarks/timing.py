"""What every benchmark shares: a best-of-several timer, and one row of output for each comparison."""

import subprocess
import time
import timeit


def seconds(work, repeats=7):
    """The best time for one call. The best run is the one least disturbed by the rest of the machine."""
    timer = timeit.Timer(work, setup="import gc; gc.enable()")
    calls = max(1, int(0.05 / max(timer.timeit(1), 1e-7)))
    return min(timer.repeat(repeats, calls)) / calls


def cold_seconds(*command, repeats=15):
    """The best wall time of a whole new process."""

    def once():
        start = time.perf_counter()
        subprocess.run(command, check=True, capture_output=True)
        return time.perf_counter() - start

    return min(once() for _ in range(repeats))


def shown(duration):
    return f"{duration:.2f} s" if duration >= 1 else f"{duration * 1000:.3g} ms"


def report(work, ours, peer=None, theirs=None, target=""):
    against = f"{peer} {shown(theirs)}, {theirs / ours:.2f}× ours" if peer else ""
    print(f"{work:<52} {shown(ours):>10}   {against:<44} {target and 'target: ' + target}", flush=True)
