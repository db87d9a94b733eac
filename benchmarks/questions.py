"""Setting vetted questions, with their four choices, and marking answers beside math-verify."""

import statistics
import time

from math_verify import parse, verify
from timing import report

import khata
from khata.render.tex import tex
from khata.sheet import LEVELS

SEEDS = range(1000, 1030)


def setting(name):
    """The mean time for a question, and the slowest; each the best of three."""

    def once(seed):
        start = time.perf_counter()
        assert khata.question(name, seed, LEVELS[seed % 3]).choices
        return time.perf_counter() - start

    times = [min(once(seed) for _ in range(3)) for seed in SEEDS]
    return statistics.mean(times), max(times), name


timed = [setting(calculation.name) for calculation in khata.calculations()]
report("A question, median over calculations", statistics.median(mean for mean, _, _ in timed), target="1 ms")
_, slowest, name = max(timed, key=lambda row: row[1])
report(f"The slowest question ({name})", slowest, target="20 ms")


def mean_seconds(work, jobs):
    start = time.perf_counter()
    for job in jobs:
        work(*job)
    return (time.perf_counter() - start) / len(jobs)


def marking(right, seeds):
    """One printed choice of a question on every calculation. Both tools cache, so every problem is new to both."""
    ours, theirs = [], []
    for calculation in khata.calculations():
        for seed in seeds:
            question = khata.question(calculation.name, seed)
            texts = {choice.right: tex(question.written(choice, "en")) for choice in question.choices}
            solution = khata.solve(calculation.name, **question.inputs)
            ours.append((solution, {question.asked[-1]: f"${texts[right]}$"}))
            theirs.append((f"${texts[True]}$", f"${texts[right]}$"))
    golds = [(parse(gold), answer) for gold, answer in theirs]
    return mean_seconds(khata.mark, ours), mean_seconds(lambda gold, answer: verify(gold, parse(answer)), golds)


for kind, target in (("right", "10×"), ("wrong", "2×")):
    runs = [marking(kind == "right", range(start, start + 3)) for start in (2000, 2010, 2020)]
    ours, theirs = map(min, zip(*runs, strict=True))
    report(f"Marking a {kind} answer, mean over calculations", ours, "math-verify", theirs, target)
