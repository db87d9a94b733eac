"""The training topic: edge cases, refusals and the number that each mistake gives."""

import pytest

import khata
from khata.sheet import Slip

STEPS = {"theta": 1, "grads": [2, 2], "lr": 0.1}
SCHEDULE = {"peak": 1, "warmup": 10, "total": 110}
DECAY = {"initial": 1, "factor": 0.5, "every": 10, "epoch": 35}
MASKED = {"p": 0.75, "x": [4, 8], "mask": [1, 0]}


def test_the_wrong_axis_is_named_when_the_running_values_are_vectors():
    solution = khata.solve("batch-norm", x=[[1, 4, 10], [3, 0, 2]], running_mean=[1, 2, 3], eval_x=[0, 0, 0])
    assert solution.rerun(Slip("wrong-axis"))["mean"] == pytest.approx([5, 5 / 3])


def test_a_flat_gradient_for_a_vector_is_one_step():
    flat, nested = (khata.solve("adamw", theta=[1, 2], grads=grads, lr=0.1) for grads in ("3, -4", [[3, -4]]))
    assert flat.results == nested.results


@pytest.mark.parametrize(
    ("name", "inputs", "expected"),
    [
        ("batch-norm", {"x": [3, 3], "beta": [2]}, {"output": [2, 2]}),
        ("layer-norm", {"x": [5], "beta": 1}, {"var": 0, "output": [1]}),
        ("rms-norm", {"x": [0, 0]}, {"output": [0, 0]}),
        ("adamw", {"theta": 1, "grads": 0, "lr": 0.1}, {"thetas": [1]}),
        ("warmup-cosine", {**SCHEDULE, "step": 9}, {"lr": 1}),
        ("warmup-cosine", {**SCHEDULE, "step": 110}, {"lr": 0}),
        ("warmup-cosine", {**SCHEDULE, "warmup": 0, "step": 0}, {"lr": 1}),
        ("warmup-cosine", {**SCHEDULE, "total": 10, "step": 11}, {"lr": 0}),
        ("dropout", {"p": 0, "x": [[1, 2]], "mask": [[True, False]]}, {"scale": 1, "output": [[1, 0]]}),
        ("grad-clip", {"grad": [0, 0], "max_norm": 1}, {"norm": 0, "clipped": [0, 0]}),
        ("grad-clip", {"grad": [0.3, 0.4], "max_norm": 0.5}, {"clipped": [0.3, 0.4]}),
        ("vanishing-gradient", {"factor": -2, "depth": 3}, {"product": -8}),
        ("vanishing-gradient", {"factor": 0.5, "depth": 10**20}, {"product": 0}),
        ("sharded-memory", {"params": 10**20 + 1, "gpus": 4, "stage": 3}, {"weight_bytes": 10**20 // 2 + 1}),
    ],
)
def test_edges(name, inputs, expected):
    solved = khata.solve(name, **inputs).to_dict()
    assert {result: solved["results"][result] for result in expected} == expected
    assert all(check["holds"] for check in solved["checks"])


@pytest.mark.parametrize(
    ("name", "inputs", "named"),
    [
        ("batch-norm", {"x": [[1, 2, 3]]}, "x"),
        ("batch-norm", {"x": [2, 2], "eps": 0}, "x eps"),
        ("batch-norm", {"x": [[1, 2], [3, 4]], "gamma": [1, 2, 3]}, "gamma x"),
        ("layer-norm", {"x": [1, 2], "beta": [1, 2, 3]}, "beta x"),
        ("rms-norm", {"x": [0, 0], "eps": 0}, "x eps"),
        ("adamw", {**STEPS, "theta": [1, 2, 3]}, "theta grads"),
        ("adamw", {**STEPS, "grads": [0], "eps": 0}, "grads eps"),
        ("adamw", {**STEPS, "beta2": 1}, "beta2"),
        ("adamw", {**STEPS, "grads": [1] * 10_000}, "grads"),
        ("warmup-cosine", {**SCHEDULE, "total": 5, "step": 0}, "warmup total"),
        ("warmup-cosine", {**SCHEDULE, "total": 10, "step": 10}, "warmup total step"),
        ("warmup-cosine", {**SCHEDULE, "step": 0, "floor": 2}, "floor peak"),
        ("dropout", {**MASKED, "mask": [1]}, "x mask"),
        ("dropout", {**MASKED, "mask": [1, 2]}, "mask"),
        ("vanishing-gradient", {"factor": 10, "depth": 400}, "factor depth"),
        ("sharded-memory", {"params": 10, "stage": 4}, "stage"),
    ],
)
def test_refusals(name, inputs, named, lang):
    with pytest.raises(khata.InputError) as refusal:
        khata.solve(name, **inputs)
    assert all(f"`{input_name}`" in refusal.value.text(lang) for input_name in named.split())


@pytest.mark.parametrize(
    ("name", "inputs", "mistake", "result", "wrong"),
    [
        ("batch-norm", {"x": [0, 4], "eps": 0}, "root-dropped", "output", [-0.5, 0.5]),
        ("batch-norm", {"x": [0, 4]}, "momentum-swapped", "new_running_mean", 1.8),
        ("batch-norm", {"x": [0, 4]}, "unbiased-variance-in-training", "new_running_var", 1.7),
        ("rms-norm", {"x": [3, 4]}, "mean-subtracted", "output", [-1, 1]),
        ("rms-norm", {"x": [3, 4]}, "mean-dropped", "rms", 5),
        ("rms-norm", {"x": [3, 4]}, "root-dropped", "rms", 12.5),
        ("adamw", {**STEPS, "weight_decay": 0.5}, "decay-dropped", "thetas", [0.9, 0.8]),
        ("adamw", STEPS, "step-not-counted", "m_hat", [2, 3.8]),
        ("optimizer", STEPS, "history-dropped", "thetas", [0.8, 0.6]),
        ("optimizer", STEPS, "step-added", "thetas", [1.2, 1.58]),
        ("optimizer", {**STEPS, "method": "nesterov"}, "look-ahead-dropped", "thetas", [0.8, 0.42]),
        ("optimizer", {**STEPS, "method": "adagrad"}, "root-dropped", "update", [0.05, 0.025]),
        ("warmup-cosine", {**SCHEDULE, "step": 4}, "divided-by-total", "lr", 5 / 110),
        ("warmup-cosine", {**SCHEDULE, "step": 60}, "half-dropped", "lr", 1),
        ("warmup-cosine", {**SCHEDULE, "step": 60}, "calculator-in-degrees", "lr", 0.99981),
        ("step-decay", DECAY, "rounded-up", "lr", 1 / 16),
        ("step-decay", DECAY, "multiplied-not-raised", "lr", 1.5),
        ("dropout", MASKED, "scale-dropped", "output", [4, 0]),
        ("dropout", MASKED, "scaled-in-eval", "eval_output", [1, 2]),
        ("grad-clip", {"grad": [3, -4], "max_norm": 1}, "l1-norm", "norm", 7),
        ("grad-clip", {"grad": [3, -4], "max_norm": 1}, "root-dropped", "norm", 25),
        ("grad-clip", {"grad": [3, -4], "max_norm": 10}, "always-rescaled", "clipped", [6, -8]),
        ("vanishing-gradient", {"factor": 0.5, "depth": 3}, "one-layer-short", "product", 0.25),
        ("sharded-memory", {"params": 8}, "master-weights-dropped", "bytes", 96),
        ("sharded-memory", {"params": 8, "gpus": 4, "stage": 1}, "everything-sharded", "bytes", 32),
        ("sharded-memory", {"params": 8, "gpus": 4, "stage": 2}, "one-stage-short", "bytes", 56),
    ],
)
def test_mistakes(name, inputs, mistake, result, wrong):
    assert khata.solve(name, **inputs).rerun(Slip(mistake))[result] == pytest.approx(wrong, rel=1e-4)
