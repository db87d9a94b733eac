"""The exported NumPy runs on its own and prints the answers that khata gave."""

import ast
import contextlib
import io
import math
import subprocess
import sys

import pytest

import khata


def printed_by(program):
    with contextlib.redirect_stdout(io.StringIO()) as output:
        exec(program, {})
    lines = (line.split(" = ", 1) for line in output.getvalue().splitlines())
    return {name: ast.literal_eval(value) for name, value in lines}


def agree(got, want):
    """Counts agree exactly and are still ints, and a 0 is a 0."""
    if isinstance(want, dict):
        return got.keys() == want.keys() and all(agree(got[key], want[key]) for key in want)
    if isinstance(want, list):
        return len(got) == len(want) and all(map(agree, got, want, strict=True))
    if isinstance(want, float):
        return math.isclose(got, want, rel_tol=1e-7, abs_tol=1e-13 if want else 0)
    return got == want and type(got) is type(want)


def assert_runs_and_agrees(solution):
    program = solution.render("python")
    got = printed_by(program)
    assert list(got) == list(solution)
    assert not {name: (got[name], solution[name]) for name in got if not agree(got[name], solution[name])}, program
    return program


def test_every_calculation(solutions):
    for solution in solutions(4):
        assert_runs_and_agrees(solution)


@pytest.mark.parametrize("name", ["syllabus", "edges"])
def test_every_case(cases, name):
    for case in cases(name):
        assert_runs_and_agrees(khata.solve(case["calculation"], **case["inputs"]))


def test_every_model(cases):
    for case in cases("models"):
        for run in case["runs"]:
            assert_runs_and_agrees(khata.model(case["config"], **run["inputs"]))


@pytest.mark.parametrize(
    ("name", "inputs"),
    [
        ("graph", {"program": "L = relu(a + b - c)", "values": {"a": 0.1, "b": 0.2, "c": 0.3}}),
        ("step-decay", {"initial": 1, "factor": 0.5, "every": 0.1, "epoch": 0.3}),
        ("similarity", {"query": [1, 1], "docs": [[0.3, 0], [0.1, 0.2]]}),
    ],
)
def test_decisions_fall_as_on_paper(name, inputs):
    assert "np.round(" in assert_runs_and_agrees(khata.solve(name, **inputs))


def test_nothing_is_rounded_where_floats_suffice():
    assert "np.round(" not in khata.solve("step-decay", initial=1, factor=0.5, every=10, epoch=30).render("python")


def test_counts_are_exact_at_any_size():
    assert_runs_and_agrees(khata.solve("training-compute", params=10**12 + 1, tokens=10**13 + 7))
    assert_runs_and_agrees(khata.solve("mlp-params", sizes=[10**10 + 1, 10**10 + 3, 7]))
    assert_runs_and_agrees(khata.solve("model-memory", params=10**17 + 1, dtype="int4"))


def test_any_name_or_text_is_safe():
    values = {"np": 2, "lambda": 3, "print": 4, "θ": 5, "name": 6, "value": 7, "ওজন": 8}
    assert_runs_and_agrees(khata.solve("graph", program="def = np*lambda + print*θ + name*value*ওজন", values=values))
    text = "it's a \"\\\" {0} '''\nraise SystemExit # \u202e"
    assert_runs_and_agrees(khata.solve("bleu", candidate=text, references=[text + " too"]))


def test_a_long_sum_still_compiles():
    assert_runs_and_agrees(khata.solve("graph", program="L = " + " + ".join(["x*x"] * 60), values={"x": 0.5}))


def test_it_needs_nothing_but_numpy(tmp_path):
    program = khata.solve("kv-cache", layers=24, d_model=2048, tokens=4096, batch=8).render("python")
    ran = subprocess.run([sys.executable, "-c", program], capture_output=True, text=True, check=True, cwd=tmp_path)
    assert "khata" not in program
    assert ran.stdout.splitlines() == ["bytes_per_token = 196608", "bytes = 6442450944"]
