"""The serving topic: edge cases, refusals and the number that each mistake gives."""

import pytest

import khata
from khata.sheet import Slip

STREAM = {"ttft": 1, "tpot": 0.5, "tokens": 3, "batch": 4}
WINDOW = {"requests": 10, "within_slo": 8, "seconds": 2}
GPU = {"params": 100, "flops_per_second": 1000, "bandwidth": 100, "batch": 2}
DRAFT = {"acceptance": 0.5, "draft_tokens": 2, "draft_cost": 0.25}


@pytest.mark.parametrize(
    ("name", "inputs", "expected"),
    [
        ("latency", {"ttft": "250 ms", "tpot": "25ms", "tokens": 1}, {"e2e": 0.25, "user_rate": 4}),
        ("littles-law", {"arrival_rate": 0, "latency": 0, "slots": 1}, {"in_flight": 0, "overloaded": False}),
        ("goodput", {"requests": 0, "within_slo": 0, "seconds": 1}, {"goodput": 0}),
        ("gpu-time", {"tokens": 0, "throughput": 5}, {"gpu_seconds": 0}),
        ("clip", {"cosines": [[1, -1], [0, 0]], "scale": 1000}, {"probs": [[1, 0], [0.5, 0.5]]}),
        ("roofline", {**GPU, "batch": 10}, {"memory_bound": False, "decode_time": 2}),
        ("roofline", {**GPU, "prompt": 1}, {"prefill_time": 2}),
        ("speculative-decoding", {"acceptance": 1, "draft_tokens": 4}, {"tokens": 5}),
        ("speculative-decoding", {"p": [1, 0], "q": [0, 1], "draft_tokens": 4}, {"acceptance": 0, "tokens": 1}),
    ],
)
def test_edges(name, inputs, expected):
    solved = khata.solve(name, **inputs).to_dict()
    assert {result: solved["results"][result] for result in expected} == expected
    assert all(check["holds"] for check in solved["checks"])


@pytest.mark.parametrize(
    ("name", "inputs", "named"),
    [
        ("latency", {"ttft": 0, "tpot": 0, "tokens": 5}, "ttft tpot"),
        ("goodput", {**WINDOW, "requests": 5}, "requests within_slo"),
        ("gpu-time", {"tokens": 5, "throughput": 0}, "throughput"),
        ("clip", {"cosines": [1.2, 0]}, "cosines"),
        ("roofline", {**GPU, "throughput": 6}, "throughput flops_per_second params"),
        ("speculative-decoding", {"draft_tokens": 2}, "acceptance p"),
        ("speculative-decoding", {"draft_tokens": 2, "p": [1, 0]}, "p q"),
        ("speculative-decoding", {**DRAFT, "draft_tokens": 10**9}, "draft_tokens"),
    ],
)
def test_refusals(name, inputs, named, lang):
    with pytest.raises(khata.InputError) as refusal:
        khata.solve(name, **inputs)
    assert all(f"`{input_name}`" in refusal.value.text(lang) for input_name in named.split())


@pytest.mark.parametrize(
    ("name", "inputs", "mistake", "result", "wrong"),
    [
        ("latency", STREAM, "total-rate-for-user", "user_rate", 6),
        ("latency", STREAM, "ttft-ignored", "user_rate", 2),
        ("latency", STREAM, "batch-dropped", "throughput", 1.5),
        ("goodput", WINDOW, "late-ones-counted", "goodput", 1),
        ("goodput", WINDOW, "share-for-rate", "goodput", 0.8),
        ("gpu-time", {"tokens": 10, "throughput": 5}, "inverted", "gpu_seconds", 0.5),
        ("gpu-time", {"tokens": 10, "throughput": 5}, "multiplied", "gpu_seconds", 50),
        ("clip", {"cosines": [0.3, 0.1]}, "scale-dropped", "probs", [0.54983, 0.45017]),
        ("roofline", GPU, "macs-for-flops", "flops", 200),
        ("roofline", GPU, "training-flops", "flops", 1200),
        ("roofline", GPU, "weights-read-for-each", "decode_time", 4),
        ("roofline", GPU, "memory-ignored", "decode_time", 0.4),
        ("roofline", GPU, "times-added", "decode_time", 2.4),
        ("speculative-decoding", DRAFT, "extra-token-dropped", "tokens", 0.75),
        ("speculative-decoding", DRAFT, "rejection-ignored", "tokens", 2),
        ("speculative-decoding", DRAFT, "draft-run-once", "speedup", 1.4),
        (
            "speculative-decoding",
            {"p": [0.5, 0.5], "q": [0.2, 0.8], "draft_tokens": 1},
            "agreement-by-chance",
            "tokens",
            1.5,
        ),
    ],
)
def test_mistakes(name, inputs, mistake, result, wrong):
    assert khata.solve(name, **inputs).rerun(Slip(mistake))[result] == pytest.approx(wrong, rel=1e-4)
