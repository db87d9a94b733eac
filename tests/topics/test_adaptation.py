"""The adaptation calculations at their edges."""

import math

import pytest

from khata import InputError, solve
from khata.sheet import Slip

PAIR = {"chosen": -10, "rejected": -14, "ref_chosen": -11, "ref_rejected": -12}


@pytest.mark.parametrize(
    ("name", "inputs", "result", "expected"),
    [
        ("lora", {"d_in": 4, "rank": 8}, "fraction", 4),
        ("quantize", {"x": [2, 3], "scheme": "asymmetric", "bits": 2}, "q", [2, 3]),
        ("quantize", {"x": [-3, -1], "scheme": "asymmetric", "bits": 1}, "q", [0, 1]),
        ("quantize", {"x": [0.25, 0.35, 0.7], "bits": 4}, "q", [2, 4, 7]),
        ("quantize", {"x": [-1], "bits": 32}, "q", [1 - 2**31]),
        ("token-budget", {"context": 10, "question": 12}, "headroom", -2),
        ("token-budget", {"context": 10}, "input_tokens", 0),
        ("dpo", {**PAIR, "chosen": -10_013}, "loss", 1000),
        ("dpo", {**PAIR, "chosen": -13}, "loss", math.log(2)),
    ],
)
def test_edges(name, inputs, result, expected):
    solution = solve(name, **inputs)
    assert solution[result] == pytest.approx(expected)
    assert all(check["holds"] for check in solution.to_dict()["checks"])


@pytest.mark.parametrize(
    ("name", "inputs", "named"),
    [
        ("quantize", {"x": [0, 0]}, "x"),
        ("quantize", {"x": [1], "bits": 1}, "bits scheme"),
        ("token-budget", {"context": 9, "output": 0, "prefill_rate": 1, "decode_rate": 1}, "output decode_rate"),
        ("dpo", {**PAIR, "chosen": 0.3}, "chosen"),
        ("dpo", {**PAIR, "chosen": [-1, -2]}, "chosen rejected"),
    ],
)
def test_refusals(name, inputs, named):
    with pytest.raises(InputError) as refusal:
        solve(name, **inputs)
    assert set(named.split()) <= set(refusal.value.names)


@pytest.mark.parametrize(
    ("name", "inputs", "mistake", "result", "wrong"),
    [
        ("lora", {"d_in": 8, "rank": 2, "layers": 3}, "layers-dropped", "params", 32),
        ("lora", {"d_in": 8, "rank": 2, "alpha": 8}, "scaling-inverted", "scaling", 0.25),
        ("quantize", {"x": [-1, 2], "scheme": "asymmetric", "bits": 2}, "zero-point-dropped", "dequantized", [0, 3]),
        ("token-budget", {"context": 99, "chunks": 3, "chunk_tokens": 5}, "one-chunk-only", "input_tokens", 5),
        ("dpo", PAIR, "reference-dropped", "margin", 0.4),
        ("dpo", PAIR, "beta-dropped", "margin", 3),
        ("dpo", PAIR, "answers-swapped", "loss", math.log(1 + math.exp(0.3))),
    ],
)
def test_mistakes(name, inputs, mistake, result, wrong):
    solution = solve(name, **inputs)
    assert solution.rerun(Slip(mistake))[result] == pytest.approx(wrong)
    assert solution[result] != pytest.approx(wrong)
