import math

import numpy as np
import pytest

import khata
from khata.sheet import Slip

KEYS = {"k": [[1, 0], [0, 1], [1, 1]], "v": [[1], [2], [6]]}
LSTM = {"forget": math.log(3), "input": 0, "candidate": 0, "output": 0, "cell": 4}  # f is 3/4, and o is 1/2
RNN = {"x": 1, "hidden": [1, 0], "w_x": [1, 2], "w_h": [[1, 2], [3, 4]], "bias": 10}
GRU = {"update": 0, "reset": 0, "candidate": 0, "hidden": 1, "w_h": 2}
MODEL = {"vocab": 10, "d_model": 2, "layers": 1}  # its block has 74 parameters


def case_id(value):
    return value if isinstance(value, str) else ""


@pytest.mark.parametrize(
    ("name", "inputs", "result", "expected"),
    [
        ("attention", {"q": [0, 0], **KEYS, "position": 1}, "weights", [0.5, 0.5, 0]),
        ("attention", {"q": [[5, 9]], **KEYS, "causal": True}, "output", [[1]]),
        ("attention", {"q": [[0, 0]] * 4, **KEYS, "causal": True}, "output", [[1], [1.5], [3], [3]]),
        ("attention", {"q": [1e30, -1e30], **KEYS}, "weights", [1, 0, 0]),
        ("attention", {"q": [0, 1e30], **KEYS, "position": 0}, "weights", [1, 0, 0]),
        ("lstm-step", {**LSTM, "cell": [4, -8]}, "c", [3, -6]),
        ("lstm-step", {**LSTM, "forget": -1e30}, "h", 0),
        ("rnn-step", RNN, "z", [12, 15]),
        ("rnn-step", {"x": [1, 2], "hidden": 1, "w_x": [3, 4], "w_h": -12, "activation": "relu"}, "h", 0),
        ("gru-step", {**GRU, "update": math.log(3), "update_keeps": "new"}, "h", 0.25 + 0.75 * math.tanh(1)),
        ("positional-encoding", {"d_model": 2, "position": 0}, "encoding", [0, 1]),
        ("vit-patches", {"image": "32x48", "patch": 16, "channels": 1}, "tokens", 7),
        ("kv-cache", {"layers": 1, "head_dim": 4, "heads": 1, "kv_heads": 8}, "bytes", 128),
        ("kv-cache", {"layers": 1, "head_dim": 3, "dtype": "int4"}, "bytes", 3),
    ],
    ids=case_id,
)
def test_edges(name, inputs, result, expected):
    solution = khata.solve(name, **inputs)
    np.testing.assert_allclose(np.array(solution[result], float), np.array(expected, float), strict=True)
    assert all(check["holds"] for check in solution.to_dict()["checks"])


def test_huge_counts_stay_exact():
    d = 10**15 + 1
    assert khata.solve("decoder-params", vocab=1, context=1, d_model=d, layers=1)["params"] == 12 * d * d + 17 * d


def test_the_gru_reset_gate_matters_where_units_mix():
    inputs = {"update": [0, 0], "reset": [1e3, -1e3], "candidate": [0, 0], "hidden": [1, 2], "w_h": [[0, 1], [1, 0]]}
    assert khata.solve("gru-step", **inputs)["n"] == pytest.approx([math.tanh(2), 0])
    assert khata.solve("gru-step", reset_at="before", **inputs)["n"] == pytest.approx([0, math.tanh(1)])


def test_a_rope_score_depends_only_on_the_gap():
    near, far = (khata.solve("rope", q=[1, 2, 3, 4], k=[4, -1, 0, 2], position=n + 5, key_position=n) for n in (0, 900))
    assert near["score"] == pytest.approx(far["score"])


@pytest.mark.parametrize(
    ("name", "inputs", "names"),
    [
        ("attention", {"q": [1, 0], **KEYS, "causal": True}, "q causal position"),
        ("attention", {"q": [1, 0], **KEYS, "position": 3}, "position k"),
        ("attention", {"q": [[1, 0]] * 2, **KEYS, "position": 1}, "q position causal"),
        ("attention", {"q": [1, 0], **KEYS, "v": [[1]]}, "k v"),
        ("attention", {"q": [[1]] * 400, "k": [[1]] * 400, "v": [[1]] * 400}, "q k v"),
        ("lstm-step", {**LSTM, "forget": [1, 2], "cell": [1, 2, 3]}, "forget cell"),
        ("rnn-step", {**RNN, "x": [1, 2]}, "w_x x hidden"),
        ("gru-step", {**GRU, "w_h": [[1, 2], [3, 4]]}, "w_h hidden"),
        ("vit-patches", {"image": [32, 40], "patch": 16}, "image patch"),
        ("positional-encoding", {"d_model": 5, "position": 1}, "d_model"),
        ("positional-encoding", {"d_model": 10**12, "position": 1}, "d_model"),
        ("rope", {"q": [1, 2, 3], "position": 1}, "q"),
        ("rope", {"q": [1, 2], "position": 1, "k": [1, 2]}, "k key_position"),
        ("kv-cache", {"layers": 1, "d_model": 64, "kv_heads": 2}, "heads kv_heads"),
        ("kv-cache", {"layers": 1, "head_dim": 64, "heads": 4, "kv_heads": 3}, "heads kv_heads"),
    ],
    ids=case_id,
)
def test_refusals_name_the_inputs(name, inputs, names):
    with pytest.raises(khata.InputError) as refusal:
        khata.solve(name, **inputs)
    assert set(refusal.value.names) == set(names.split())


@pytest.mark.parametrize(
    ("name", "inputs", "mistake", "result", "expected"),
    [
        ("lstm-step", LSTM, "forget-gate-inverted", "c", 1),
        ("lstm-step", LSTM, "old-cell-used", "h", math.tanh(4) / 2),
        ("rnn-params", {"cell": "gru", "input_size": 2, "hidden_size": 5}, "recurrent-weights-dropped", "params", 45),
        ("rnn-step", RNN, "weights-transposed", "z", [12, 14]),
        ("rnn-step", RNN, "recurrent-term-dropped", "z", [11, 12]),
        ("rnn-step", RNN, "bias-dropped", "z", [2, 5]),
        ("rnn-step", RNN, "activation-dropped", "h", [12, 15]),
        ("gru-step", GRU, "reset-dropped", "n", math.tanh(2)),
        ("gru-step", GRU, "sigmoid-on-candidate", "n", 1 / (1 + math.exp(-1))),
        ("gru-step", GRU, "old-state-reset", "h", 0.25 + math.tanh(1) / 2),
        ("multi-head", {"d_model": 10, "heads": 2}, "bias-dropped", "params", 400),
        ("multi-head", {"d_model": 10, "heads": 2}, "output-projection-dropped", "params", 330),
        ("vit-patches", {"image": 32, "patch": 8}, "one-side-only", "tokens", 5),
        ("vit-patches", {"image": 32, "patch": 8}, "channels-dropped", "patch_values", 64),
        ("positional-encoding", {"d_model": 4, "position": 1}, "exponent-not-doubled", "frequencies", [1, 0.1]),
        ("positional-encoding", {"d_model": 2, "position": 0}, "sin-cos-swapped", "encoding", [1, 0]),
        ("rope", {"q": [1, 0], "position": 1}, "turned-backwards", "rotated", [math.cos(1), -math.sin(1)]),
        ("rope", {"q": [1, 0], "position": 90}, "degrees", "rotated", [0, 1]),
        ("decoder-params", {**MODEL, "context": 3}, "positions-dropped", "embedding", 20),
        ("decoder-params", {**MODEL, "context": 3}, "final-norm-dropped", "params", 26 + 74),
        ("encoder-params", MODEL, "positions-dropped", "embedding", 28),
        ("encoder-params", MODEL, "embedding-norm-dropped", "embedding", 1048),
        ("encoder-params", MODEL, "bias-dropped", "layer", 56),
        ("kv-cache", {"layers": 3, "d_model": 5, "batch": 7}, "layers-dropped", "bytes", 140),
        ("kv-cache", {"layers": 3, "d_model": 5, "batch": 7}, "batch-dropped", "bytes", 60),
    ],
    ids=case_id,
)
def test_mistakes(name, inputs, mistake, result, expected):
    assert khata.solve(name, **inputs).rerun(Slip(mistake))[result] == pytest.approx(expected)
