"""The serving topic against simulations, PyTorch's FLOP counter and SciPy, on seeded random inputs."""

from itertools import product

import numpy as np
import pytest
import torch
from pytest import approx
from scipy import special
from torch.utils.flop_counter import FlopCounterMode

import khata


@pytest.fixture(params=range(15))
def rng(request):
    return np.random.default_rng(request.param)


def test_latency_and_gpu_time_against_a_clock(rng):
    (ttft, tpot), (tokens, batch) = rng.random(2), rng.integers(1, 300, 2)
    arrivals = [ttft]
    while len(arrivals) < tokens:
        arrivals.append(arrivals[-1] + tpot)
    solution = khata.solve("latency", ttft=ttft, tpot=tpot, tokens=tokens, batch=batch)
    assert (solution["e2e"], solution["user_rate"]) == approx((arrivals[-1], len(arrivals) / arrivals[-1]))
    job = khata.solve("gpu-time", tokens=batch * tokens, throughput=solution["throughput"])
    assert job["gpu_seconds"] == approx(arrivals[-1])


def test_littles_law_and_goodput_against_random_traffic(rng):
    seconds, rate = 2000, rng.uniform(2, 20)
    starts = rng.uniform(0, seconds, rng.poisson(rate * seconds))
    stays = rng.lognormal(rng.uniform(-1, 1), 0.5, len(starts))
    moments = np.linspace(50, seconds, 20_000)
    present = np.searchsorted(np.sort(starts), moments) - np.searchsorted(np.sort(starts + stays), moments)
    solution = khata.solve("littles-law", arrival_rate=len(starts) / seconds, latency=stays.mean())
    assert solution["in_flight"] == approx(present.mean(), rel=0.02)
    in_time = starts[stays < 1]
    each_second, _ = np.histogram(in_time, np.arange(seconds + 1))
    solution = khata.solve("goodput", requests=len(starts), within_slo=len(in_time), seconds=seconds)
    assert solution["goodput"] == approx(each_second.mean())


def test_clip(rng):
    cosines, scale = rng.uniform(-1, 1, rng.integers(1, 8, rng.integers(1, 3))), rng.uniform(0.1, 200)
    solution = khata.solve("clip", cosines=cosines, scale=scale)
    np.testing.assert_allclose(solution["probs"], special.softmax(scale * cosines, -1))


def test_roofline_against_counted_flops_and_bytes(rng):
    width, batch, prompt = rng.integers(1, 60, 3).tolist()
    model = torch.nn.Sequential(*(torch.nn.Linear(width, width, bias=False) for _ in range(3)))
    peak, bandwidth, read = rng.uniform(1e6, 1e8), 1e6, sum(weights.nbytes for weights in model.parameters())

    def counted(tokens):
        with FlopCounterMode(display=False) as counter:
            model(torch.ones(batch, tokens, width))
        return counter.get_total_flops()

    step = max(counted(1) / peak, read / bandwidth)
    inputs = {"flops_per_second": peak, "bandwidth": bandwidth, "batch": batch, "prompt": prompt, "dtype": "fp32"}
    solution = khata.solve("roofline", params=3 * width**2, throughput=batch / (2 * step), **inputs)
    assert (solution["flops"], solution["bytes"]) == (counted(1), read)
    assert solution["decode_time"] == approx(step)
    assert solution["prefill_time"] == approx(max(counted(prompt) / peak, read / bandwidth))
    assert solution["mfu"] == approx(counted(1) / (2 * step) / peak)


def test_speculative_decoding_against_every_outcome(rng):
    (p, q), drafts, cost = rng.dirichlet(np.ones(3), 2), int(rng.integers(1, 5)), rng.random()
    keeps = np.minimum(1, p / q)
    fates = [
        (q[token] * chance, kept) for token in range(3) for kept, chance in ((1, keeps[token]), (0, 1 - keeps[token]))
    ]
    tokens = 0
    for outcome in product(fates, repeat=drafts):
        chances, kept = zip(*outcome, strict=True)
        tokens += np.prod(chances) * ([*kept, 0].index(0) + 1)
    solution = khata.solve("speculative-decoding", p=p, q=q, draft_tokens=drafts, draft_cost=cost)
    assert (solution["tokens"], solution["speedup"]) == approx((tokens, tokens / (1 + drafts * cost)))
