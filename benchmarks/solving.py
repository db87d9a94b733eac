"""Solving and printing, beside handcalcs (LaTeX) and efficalc (HTML); then a cold start, and the slowest problems."""

import json
import os
import subprocess
import sys
from itertools import count
from math import sqrt
from pathlib import Path
from tempfile import TemporaryDirectory

import efficalc
from efficalc import Calculation, Input
from efficalc.report_builder import ReportBuilder
from handcalcs.decorator import handcalc
from timing import cold_seconds, in_turns, report, seconds

import khata

CASES = Path(__file__).parent.parent / "tests" / "cases" / "syllabus.jsonl"
FRESH = count(1)  # every call gets new numbers, so that nothing is served from a cache


@handcalc(precision=4)
def handcalcs_cache(L, d, b, T, B):
    m = 2 * L * d * b
    M = m * T * B
    return m, M


@handcalc(precision=4)
def handcalcs_adamw(theta, g, eta, beta_1, beta_2, epsilon, lamb):
    m = (1 - beta_1) * g
    v = (1 - beta_2) * g**2
    m_hat = m / (1 - beta_1)
    v_hat = v / (1 - beta_2)
    u = eta * m_hat / (sqrt(v_hat) + epsilon)
    theta_1 = theta * (1 - eta * lamb) - u
    return u, theta_1


def efficalc_cache():
    layers, width, size = Input("L", 24), Input("d", 2048 + next(FRESH)), Input("b", 2)
    Calculation("M", Calculation("m", 2 * layers * width * size) * Input("T", 4096) * Input("B", 8))


def efficalc_adamw():
    theta, g, eta, decay = Input("theta", 0.5), Input("g", gradient()), Input("eta", 0.01), Input("lambda", 0.1)
    beta1, beta2, epsilon = Input("beta_1", 0.9), Input("beta_2", 0.999), Input("epsilon", 1e-8)
    m, v = Calculation("m", (1 - beta1) * g), Calculation("v", (1 - beta2) * g**2)
    m_hat, v_hat = Calculation("mhat", m / (1 - beta1)), Calculation("vhat", v / (1 - beta2))
    update = Calculation("u", eta * m_hat / (efficalc.sqrt(v_hat) + epsilon))
    Calculation("theta_1", theta * (1 - eta * decay) - update)


def gradient():
    return 0.2 + next(FRESH) / 10_000


def cache():
    return khata.solve("kv-cache", layers=24, d_model=2048 + next(FRESH), tokens=4096, batch=8)


def adamw():
    return khata.solve("adamw", theta=0.5, grads=[gradient()], lr=0.01, weight_decay=0.1)


def against_peers():
    problems = {
        "KV cache": (cache, lambda: handcalcs_cache(24, 2048 + next(FRESH), 2, 4096, 8), efficalc_cache),
        "AdamW step": (adamw, lambda: handcalcs_adamw(0.5, gradient(), 0.01, 0.9, 0.999, 1e-8, 0.1), efficalc_adamw),
    }
    for name, (ours, latex, html) in problems.items():
        taken, theirs = in_turns(lambda ours=ours: ours().render("latex"), latex)
        report(f"{name}, solved and printed as LaTeX", taken, "handcalcs", theirs, "20×")
        taken, theirs = in_turns(
            lambda ours=ours: ours().render("html", pictures=False),
            lambda html=html: ReportBuilder(html).get_html_as_str(),
        )
        report(f"{name}, solved and printed as HTML", taken, "efficalc", theirs, "10×")


def cold_start(bytecode):
    os.environ.pop("PYTHONDONTWRITEBYTECODE", None)  # an installed package has its bytecode, so keep it here too
    os.environ["PYTHONPYCACHEPREFIX"] = bytecode
    for problem in ("kv-cache layers=24 d_model=2048 tokens=4096", "latency ttft=0.2 tpot=25ms tokens=100"):
        command = [sys.executable, "-m", "khata", "solve", *problem.split()]
        bare = [sys.executable, "-c", "import numpy"]
        turns = [(cold_seconds(*command, repeats=1), cold_seconds(*bare, repeats=1)) for _ in range(15)]
        ours, numpy = map(min, zip(*turns, strict=True))
        report(f"cold khata solve {command[4]}", ours, "import numpy", numpy, "at least 0.57×")
    # A child's peak starts from its parent's size, so it is measured under a bare Python.
    peak = "import resource as r, subprocess as s, sys; s.run(sys.argv[1:]); print(r.getrusage(-1).ru_maxrss)"
    measured = subprocess.run([sys.executable, "-c", peak, *command], capture_output=True, check=True)
    megabytes = int(measured.stdout.split()[-1]) / (1e6 if sys.platform == "darwin" else 1e3)
    print(f"{'its peak memory':<52} {megabytes:>7.0f} MB{'':<48}target: under 60 MB")


def slowest_problems():
    timed = []
    for case in map(json.loads, CASES.read_bytes().splitlines()):
        taken = seconds(lambda case=case: khata.solve(case["calculation"], **case["inputs"]).text(), repeats=2)
        timed.append((taken, f"{case['calculation']} ({case['problem']})"))
    for taken, name in sorted(timed, reverse=True)[:4]:
        report(f"slow syllabus problem: {name}", taken, target="under 5 ms")
    schedule = {"beta_start": 1e-4, "beta_end": 0.02, "steps": 1000}
    for format in ("text", "html"):
        taken = seconds(lambda format=format: khata.solve("diffusion", **schedule).render(format))
        report(f"1,000-step diffusion as {format}", taken, target="under 20 ms")


if __name__ == "__main__":
    against_peers()
    with TemporaryDirectory() as folder:
        cold_start(folder)
    slowest_problems()
