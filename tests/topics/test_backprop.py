"""The backprop topic: the typed graph, edge cases, refusals and the number that each mistake gives."""

import math

import numpy as np
import pytest
from pytest import approx

import khata
from khata.sheet import Slip

NET = {
    "x": [1, -2],
    "weights": [[[0.6, -0.3], [0.2, 0.7]], [[1.5, -0.8]]],
    "biases": [[0.1, 0.3], [-0.4]],
    "activations": ["sigmoid", "linear"],
    "target": [0],
}
PASS = {"w": [1, 0], "examples": [[1, 1], [0, 1]], "labels": [-1, -1]}
COUNTS = {"confusion": [[8, 2], [1, 1]]}


def graph(program, **values):
    return khata.solve("graph", program=program, values=values)


def checks(solution):
    return [check["holds"] for check in solution.to_dict()["checks"]]


def test_every_operation_and_local_gradient_is_a_line():
    lines = [line for step in graph("(w*x + b)^2", w=2, x=3, b=1).to_dict()["steps"] for line in step.get("lines", ())]
    assert {"t₁ = w·x = 2×3 = 6", "t₂ = t₁ + b = 6 + 1 = 7", "∂t₁/∂w = x = 3"} <= set(lines)


def test_paths_are_listed_and_summed():
    solution = graph("a = w*x; b = w^2; L = a + b", w=3, x=5)
    assert solution["grad_w"] == 11
    assert solution.to_dict()["steps"][-1]["value"][:2] == [["L ← a ← w:", "1×5 = 5"], ["L ← b ← w:", "1×6 = 6"]]


def test_any_one_path_can_be_kept():
    solution = graph("h = w*x + w; L = h*2 + h*5", w=1, x=3)
    kept = {solution.rerun(slip)["grad_w"] for slip in solution.slips if slip.name == "paths-not-summed"}
    assert kept == {up * local for up in (2, 5, 7) for local in (3, 1, 4)} - {28}


def test_a_wrong_value_is_followed_through():
    marks = khata.mark(graph("u = w*x; L = u^2", w=2, x=3), {"u": "5", "grad_w": "30"}).to_dict()["marks"]
    assert marks["grad_w"]["verdict"] == "follow-through"


def test_exponentially_many_paths_take_linearly_many_steps():
    solution = graph("a0 = w;" + ";".join(f"a{n + 1} = a{n} + a{n}*1" for n in range(300)), w=1)
    assert solution["grad_w"] == approx(2.0**300)
    assert len(solution.steps) < 2200
    assert len(solution.slips) < 40


def test_generated_names_avoid_the_programs_own():
    solution = graph("t1 = w*w + 1; grad_w = 2*t1; L = grad_w*3", w=2)
    names = [step.name for step in solution.steps]
    assert len(set(names)) == len(names)
    assert (solution["t1"], solution["grad_w"], solution["grad_w_"]) == (5, 10, 24)


def test_unused_names_get_zeros_and_an_array_output_gets_no_gradients():
    solution = graph("spare = v*2; L = w^2", w=3, v=[1, 2])
    assert (solution["grad_v"], solution["grad_spare"]) == ([0, 0], [0, 0])
    assert graph("h = relu(v)", v=[-1, 2]).results == {"h": [0, 2]}


def test_a_formula_of_numbers_needs_no_values():
    assert khata.solve("graph", program="y = 2^3 + 1")["y"] == 9


@pytest.mark.parametrize(
    ("program", "w", "expected"),
    [
        ("relu(w)", 0, []),
        ("relu(w) - relu(-w)", 0, []),
        ("relu(w)", 1e-4, [True]),
        ("log(w)", 1e-4, [True]),
        ("w + 1e30 - 1e30", 1, []),
    ],
)
def test_a_slope_is_measured_only_where_it_can_be(program, w, expected):
    assert checks(graph(program, w=w)) == expected


def test_saturated_cross_entropy_is_finite():
    inputs = {"x": [1], "weights": [[[900], [-900]]], "biases": [[0, 0]], "target": [0, 1], "loss_fn": "cross-entropy"}
    for activation in ("sigmoid", "softmax"):
        solution = khata.solve("backprop", activations=[activation], **inputs)
        assert (solution["loss"], solution["dz1"]) == (1800, [1, -1])


@pytest.mark.parametrize(
    ("name", "inputs", "expected"),
    [
        ("broadcast", {"a": "()", "b": [2, 3]}, {"shape": [2, 3]}),
        ("broadcast", {"a": [], "b": []}, {"shape": []}),
        ("broadcast", {"a": [0, 1], "b": [1, 4]}, {"shape": [0, 4]}),
        ("tensor-memory", {"shape": []}, {"elements": 1, "bytes": 4}),
        ("tensor-memory", {"shape": [10**15 + 1] * 2, "dtype": "int4"}, {"bytes": ((10**15 + 1) ** 2 + 1) // 2}),
        ("mlp-params", {"sizes": [10**12, 10**12 + 1], "bias": False}, {"params": 10**24 + 10**12}),
        ("loss", {"predictions": [0, 1], "targets": [0, 1], "loss_fn": "bce"}, {"loss": 0}),
        ("entropy", {"p": [1, 0], "q": [0.5, 0.5], "units": "bits"}, {"entropy": 0, "kl": 1}),
        ("classification-metrics", {"confusion": [[3, 0], [1, 0]]}, {"precision": [0.75, 0], "recall": [1, 0]}),
        ("softmax-loss", {"logits": [-900, 0], "target": 0, "smoothing": 1, "smoothing_over": "others"}, {"loss": 0}),
    ],
)
def test_edges(name, inputs, expected):
    solution = khata.solve(name, **inputs)
    assert {result: solution[result] for result in expected} == expected
    assert all(checks(solution))


@pytest.mark.parametrize(
    ("name", "inputs", "named"),
    [
        ("graph", {"program": "a = b; b = a"}, "program"),
        ("graph", {"program": "sqrt(w)", "values": {"w": 0}}, "values"),
        ("graph", {"program": "sum(cumsum(w))", "values": {"w": np.eye(2)}}, "program"),
        ("graph", {"program": "+".join(["w"] * 4000), "values": {"w": 1}}, "program"),
        ("graph", {"program": "+".join(["w"] * 200), "values": {"w": np.eye(100)}}, "program values"),
        ("perceptron", {**PASS, "w": [1]}, "w examples"),
        ("perceptron", {**PASS, "labels": [1]}, "labels examples"),
        ("backprop", {**NET, "x": [1]}, "x weights"),
        ("backprop", {**NET, "biases": [[0.1], [0.1]]}, "biases weights"),
        ("backprop", {**NET, "activations": ["relu"]}, "activations weights"),
        ("backprop", {**NET, "target": [0, 1]}, "target weights"),
        ("backprop", {**NET, "loss_fn": "cross-entropy"}, "loss_fn activations"),
        ("mlp-params", {"sizes": [5]}, "sizes"),
        ("init-std", {"fan_in": 5, "scheme": "xavier"}, "fan_out scheme"),
        ("loss", {"predictions": [0], "targets": [1], "loss_fn": "bce"}, "predictions targets"),
        ("loss", {"predictions": [0], "targets": [0], "loss_fn": "hinge"}, "targets loss_fn"),
        ("loss", {"predictions": [0], "targets": [0], "l2": 0.1}, "l2 weights"),
        ("entropy", {"p": [0.5, 0.4]}, "p"),
        ("entropy", {"p": [0.5, 0.5], "q": [1, 0]}, "p q"),
        ("classification-metrics", {"confusion": [[1, 2, 3], [4, 5, 6]]}, "confusion"),
    ],
)
def test_refusals(name, inputs, named, lang):
    with pytest.raises(khata.InputError) as refusal:
        khata.solve(name, **inputs)
    assert all(f"`{input_name}`" in refusal.value.text(lang) for input_name in named.split())


@pytest.mark.parametrize(
    ("name", "inputs", "mistake", "result", "wrong"),
    [
        ("graph", {"program": "(w*x)^2", "values": {"w": 2, "x": 3}}, "upstream-dropped", "grad_w", 3),
        ("perceptron", PASS, "old-weights-used", "margins", [-1, 0]),
        ("perceptron", PASS, "label-dropped", "margins", [-1, -1]),
        ("backprop", NET, "slope-taken-from-z", "dz1", [0.8213 * 1.3 * -0.3, -0.4380 * -0.9 * 1.9]),
        ("mlp-params", {"sizes": [3, 2]}, "bias-counted-twice", "params", 10),
        ("mlp-params", {"sizes": [3, 2]}, "bias-for-each-input", "params", 9),
        ("mlp-params", {"sizes": [3, 2], "bias": False}, "bias-added", "params", 8),
        ("model-memory", {"params": 10}, "one-moment-only", "training_bytes", 120),
        ("init-std", {"fan_in": 4}, "two-dropped", "std", 0.5),
        ("init-std", {"fan_in": 2, "fan_out": 6}, "other-scheme", "std", 0.5),
        ("broadcast", {"a": [3, 1], "b": [4]}, "longer-shape-kept", "shape", [3, 1]),
        ("broadcast", {"a": [1, 1], "b": [4]}, "aligned-from-left", "shape", [4, 1]),
        ("tensor-memory", {"shape": [8, 3, 2]}, "first-axis-dropped", "elements", 6),
        ("loss", {"predictions": [1, 7], "targets": [0, 0]}, "mean-dropped", "loss", 50),
        ("loss", {"predictions": [1, 7], "targets": [0, 0]}, "root-taken", "loss", 5),
        ("loss", {"predictions": [0], "targets": [0], "weights": [-3], "l2": 1}, "penalty-not-squared", "loss", 3),
        ("loss", {"predictions": [0.5], "targets": [0], "loss_fn": "bce"}, "negatives-dropped", "loss", 0),
        ("loss", {"predictions": [3], "targets": [1], "loss_fn": "hinge"}, "not-clamped", "loss", -2),
        ("entropy", {"p": [0.5, 0.25, 0.25], "units": "bits"}, "not-weighted", "entropy", 5 / 3),
        ("entropy", {"p": [0.25, 0.75], "q": [0.5, 0.5]}, "p-and-q-swapped", "kl", math.log(4 / 3) / 2),
        ("entropy", {"p": [0.25, 0.75], "q": [0.5, 0.5]}, "entropy-not-subtracted", "kl", math.log(2)),
        ("classification-metrics", COUNTS, "precision-recall-swapped", "precision", [0.8, 0.5]),
        ("classification-metrics", COUNTS, "arithmetic-mean", "f1", [(8 / 9 + 0.8) / 2, (1 / 3 + 0.5) / 2]),
        ("classification-metrics", COUNTS, "micro-for-macro", "macro_f1", 0.75),
        ("classification-metrics", COUNTS, "weighted-for-macro", "macro_f1", (10 * 16 / 19 + 2 * 0.4) / 12),
    ],
)
def test_mistakes(name, inputs, mistake, result, wrong):
    assert khata.solve(name, **inputs).rerun(Slip(mistake))[result] == approx(wrong, rel=1e-3)
