"""Counting a network: its parameters, the memory they take, and the scale to start them at."""

from itertools import pairwise

import numpy as np

from khata.graph import Node, added, equal, sqrt
from khata.locale import Unit
from khata.sheet import VECTOR, Draw, Inputs, Sheet, calculation, choice, count, dtype, flag
from khata.topics.transformers.blocks import training_bytes_per_param


def _layers(draw: Draw) -> Inputs:
    if draw.easy:
        return {"sizes": [draw.whole(3, 20), draw.whole(4, 16), draw.whole(2, 5)]}
    widths = sorted((draw.pick(32, 64, 100, 128, 200, 256, 512) for _ in range(draw.by_level(1, 2, 3))), reverse=True)
    sizes = [draw.pick(100, 300, 768, 784, 1024, 3072), *widths, draw.pick(2, 5, 10, 26, 50)]
    return {"sizes": sizes, "bias": False} if draw.hard and draw.chance(0.25) else {"sizes": sizes}


@calculation("mlp-params", _layers)
def mlp_params(s: Sheet, sizes: Node = count("n", VECTOR, entries=1000), bias: bool = flag(True)) -> None:
    s.require(len(sizes) > 1, "two-sizes")
    layers = []
    for n, (fan_in, fan_out) in enumerate(pairwise(sizes), 1):
        weights = fan_in * fan_out
        if bias:
            wrong = {"bias_counted_twice": weights + 2 * fan_out, "bias_for_each_input": weights + fan_in}
            params = s.trap(weights + fan_out, bias_dropped=weights, **wrong)
        else:
            params = s.trap(weights, bias_added=weights + fan_out)
        layers.append(s.result("per_layer", params, f"P_{n}", title=s.say("steps", "layer", n=n), each=True))
    params = s.result("params", added(layers), "P", aka="total, parameters")
    by_unit = [units * (inputs + 1 if bias else inputs) for inputs, units in pairwise(sizes)]
    s.check("by-unit" if bias else "by-unit-no-bias", lambda: equal(added(by_unit), params))
    widest = int(np.argmax([layer.value for layer in layers]))
    s.meaning("widest" if layers[1:] else "one", n=widest + 1, share=layers[widest] / params, params=params)
    s.ask("per_layer", "params")


def _model(draw: Draw) -> Inputs:
    if draw.easy:
        return {"params": draw.whole(5, 500, 5) * 10**6}
    params = draw.whole(5, 140) * 10**8 if draw.hard else draw.whole(1, 70) * 10**9
    return {"params": params, "dtype": draw.pick("int8", "int4", "fp8") if draw.hard else draw.pick("fp16", "bf16")}


@calculation("model-memory", _model)
def model_memory(s: Sheet, params: Node = count("N"), dtype: Node = dtype("fp32")) -> None:
    s.assume("adam")
    weights = s.result("weight_bytes", params * dtype, "M_w", Unit.BYTES, aka="weights")
    each = training_bytes_per_param(s.trap(2, moments_dropped=0, one_moment_only=1))
    each = s.step("per_param", s.trap(each, weights_only=dtype), "c", Unit.BYTES)
    training = s.result("training_bytes", params * each, "M_t", Unit.BYTES, aka="training")
    s.check("four-copies", lambda: equal(4 * (params * 4), training))
    s.meaning("times", weights=weights, training=training, times=training / weights)
    s.ask("training_bytes", "weight_bytes")


def _fans(draw: Draw) -> Inputs:
    if draw.easy:
        return {"fan_in": draw.whole(8, 800, 8)}
    scheme = "xavier" if draw.hard or draw.chance() else "he"
    fan_in, fan_out = draw.distinct(2, 32, draw.by_level(0, 1024, 4096), 32)
    return {"fan_in": int(fan_in), "fan_out": int(fan_out), "scheme": scheme}


@calculation("init-std", _fans)
def init_std(
    s: Sheet,
    fan_in: Node = count("n_in"),
    fan_out: Node = count("n_out", default=None),
    scheme: str = choice("he", "xavier", default="he", spellings={"kaiming": "he", "glorot": "xavier"}),
) -> None:
    s.require(scheme == "he" or fan_out is not None, "xavier-needs-fan-out")
    fan = fan_in if scheme == "he" else fan_in + fan_out
    if fan_out is not None:
        fan = s.trap(fan, other_scheme=fan_in + fan_out if scheme == "he" else fan_in)
    variance = s.step("variance", s.trap(2, two_dropped=1) / fan, "v", aka="var, σ²")
    std = s.result("std", s.trap(sqrt(variance), variance_for_std=variance), "σ", aka="standard deviation")
    s.check(scheme, lambda: equal(fan * std**2 / 2, 1))
    s.meaning(scheme, std=std)
