"""How fast `check` reads working, and that its time grows in step with the text."""

import json
import random
import time
import timeit
from pathlib import Path

from timing import report

import khata
from khata import notation

CASES = Path(__file__).parent.parent / "tests" / "cases"


def seconds(work, repeats=5, calls=1):
    """The least processor time for one call, which other programs disturb less than they do the clock's."""
    timer = timeit.Timer(work, setup="import gc; gc.enable()", timer=time.process_time)
    return min(timer.repeat(repeats, calls)) / calls


def exam_lines(count):
    draw = random.Random(0)
    for n in range(count):
        a, b, c = draw.randint(2, 999), draw.randint(2, 99), round(draw.random(), 2)
        yield draw.choice(
            [f"layer {n}: {a} x {b} + {b} = {a * b + b:,}", f"z{n} = {c} × {b} − {a}/7 = {c * b - a / 7:.4f}"]
        )


def lines_a_second(work, workings):
    lines = sum(len(text.split("\n")) for text in workings)
    taken = seconds(lambda: [khata.check(text) for text in workings])
    report(f"{work}: {lines / taken:,.0f} lines a second", taken, target="5,000")


def main():
    cases = [json.loads(line) for path in CASES.glob("*workings*.jsonl") for line in path.read_bytes().splitlines()]
    lines_a_second("5,000 exam lines", ["\n".join(exam_lines(5000))])
    lines_a_second("right workings", [case["text"] for case in cases if not case["first_wrong_line"]])
    lines_a_second("workings with a slip", [case["text"] for case in cases if case["first_wrong_line"]])
    lines_a_second("14,000 exam lines", ["\n".join(exam_lines(14_000))])
    for terms in (6_000, 60_000):
        one_sum = " + ".join(["0.125"] * terms) + f" = {terms / 8}"
        report(f"one line, a sum of {terms:,} terms", seconds(lambda text=one_sum: khata.check(text), repeats=3))
        claims = "; ".join(exam_lines(terms // 5))
        report(f"one line of {terms // 5:,} claims", seconds(lambda text=claims: khata.check(text), repeats=3))
    cache = khata.solve("kv-cache", layers=16, d_model=1024, tokens=2048)
    halved = "per token 16 x 1024 x 2 = 32,768 bytes\ntotal 32,768 x 2048 = 67,108,864 bytes = 64 MiB"
    report("a wrong formula, against its calculation", seconds(lambda: khata.check(halved, cache), calls=20))
    report("reading an input such as 1.5B", seconds(lambda: notation.read_number("1.5B"), calls=1000))
    report("reading an answer such as 6.44 GB", seconds(lambda: notation.read_answers("6.44 GB"), calls=1000))


if __name__ == "__main__":
    main()
