"""Throw seeded odd inputs at the parser, the library, the CLI and the JSON API, all in one process.

    python tests/fuzz/fuzz.py 1000000 --seed 1
    python tests/fuzz/fuzz.py 1 --seed 1 --first 4711     # one input again, with its traceback

It prints each kind of fault once, and then exits with status 1. It needs Linux, for its caps on time and memory.
"""

import argparse
import contextlib
import logging
import os
import random
import reprlib
import resource
import signal
import sys
import tempfile
import time
import traceback
import warnings
from collections import Counter

os.environ["OPENBLAS_NUM_THREADS"] = "1"

from targets import SHARES

from khata.locale import LANGUAGES, InputError

MOST_SECONDS = 5  # of the processor, for one input
MOST_BYTES = 2 * 2**30


class Hang(BaseException):
    """No `except Exception` may swallow it."""


class Reraise(logging.Handler):
    """Let out the fault that the web app logs."""

    def emit(self, record):
        raise record.exc_info[1]


def hang(*_):
    raise Hang


def attempt(function, arguments):
    """The fault of one call, or None."""
    signal.setitimer(signal.ITIMER_PROF, MOST_SECONDS)
    try:
        try:
            function(*arguments)
        except InputError as error:
            assert all(error.text(lang).encode() for lang in LANGUAGES)
    except (Exception, Hang) as fault:
        return fault
    finally:
        signal.setitimer(signal.ITIMER_PROF, 0)
    return None


def described(arguments):
    short = reprlib.Repr()
    short.maxstring, short.maxother, short.maxdict, short.maxlist = 300, 300, 12, 12
    try:
        return ascii(short.repr(arguments)[:700])[1:-1]
    except ValueError:
        return "(holds an int too long to print)"


def place(fault):
    frames = [frame for frame in traceback.extract_tb(fault.__traceback__) if f"khata{os.sep}" in frame.filename]
    names = [f"{os.path.split(frame.filename)[1]}:{frame.name}" for frame in frames[-2:]]
    return f"{type(fault).__name__} in {' > '.join(names) or str(fault)[-40:]}"


def fuzz(count, seed, first):
    counts, faults, slowest = Counter(), Counter(), {}
    targets = [target for target, share in SHARES.items() for _ in range(share)]
    for n in range(first, first + count):
        rng = random.Random(f"{seed}/{n}")
        target = rng.choice(targets)
        function, *arguments = target(rng)
        started = time.process_time()
        fault = attempt(function, arguments)
        seconds, name = time.process_time() - started, target.__name__
        counts[name] += 1
        if seconds > slowest.get(name, (-1,))[0]:
            slowest[name] = (seconds, n, described(arguments))
        if fault and count == 1:
            traceback.print_exception(fault)
        if fault:
            faults[kind := place(fault)] += 1
            if faults[kind] == 1:
                print(f"input {n}, {name}: {kind}: {str(fault)[:150]!a}\n    {described(arguments)}", flush=True)
    for name, (seconds, n, arguments) in slowest.items():
        print(f"{name}: {counts[name]} inputs; the slowest, {n}, took {seconds:.2f} s: {arguments[:200]}")
    print(f"{counts.total()} inputs, {faults.total()} faults")
    return not faults


def main():
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("count", type=int)
    parser.add_argument("--seed", default="0")
    parser.add_argument("--first", type=int, default=0, help="the number of the first input")
    options = parser.parse_args()
    resource.setrlimit(resource.RLIMIT_AS, (MOST_BYTES, MOST_BYTES))
    signal.signal(signal.SIGPROF, hang)
    warnings.simplefilter("error")
    logging.getLogger("khata").addHandler(Reraise())
    with tempfile.TemporaryDirectory() as folder, contextlib.chdir(folder):
        os.environ["KHATA_HOME"] = folder
        sys.exit(0 if fuzz(options.count, options.seed, options.first) else 1)


if __name__ == "__main__":
    main()
