"""How fast a model can generate: the hardware's bounds, and what guessing ahead gains."""

import numpy as np

from khata.graph import Node, equal, maximum, minimum, total
from khata.locale import Unit
from khata.sheet import VECTOR, Draw, Inputs, Sheet, calculation, count, dtype, number
from khata.topics.backprop.distributions import distribution

NEARLY_CERTAIN = 1 - 1e-6  # above this the geometric series' closed form loses its digits


def _deployment(draw: Draw) -> Inputs:
    params, peak = draw.pick(1, 2, 3, 7, 8, 13, 30, 70) * 10**9, draw.pick(100, 120, 300, 400, 1000) * 10**12
    inputs: Inputs = {"params": params, "flops_per_second": peak, "bandwidth": draw.pick(8, 10, 16, 20, 30) * 10**11}
    if draw.easy:
        return inputs
    inputs |= {"batch": draw.pick(4, 16, 64, 512), "prompt": draw.pick(500, 1000, 2000, 4000)}
    if draw.hard:
        inputs |= {"dtype": draw.pick("bf16", "int8"), "kv_bytes": draw.whole(1, 5) * 10**8, "batch": draw.pick(8, 32)}
        memory_rate = inputs["batch"] * inputs["bandwidth"] / (2 * params + inputs["batch"] * inputs["kv_bytes"])
        inputs["throughput"] = float(f"{0.6 * min(memory_rate, peak / (2 * params)):.1g}")
    return inputs


@calculation("roofline", _deployment)
def roofline(
    s: Sheet,
    params: Node = count("N"),
    flops_per_second: Node = number("P", above=0, unit=Unit.FLOPS_PER_SECOND),
    bandwidth: Node = number("W", above=0, unit=Unit.BYTES_PER_SECOND),
    dtype: Node = dtype("fp16"),
    batch: Node = count("B", default=1),
    kv_bytes: Node = count("K", default=0, least=0, unit=Unit.BYTES),
    prompt: Node | None = count("T", default=None),
    throughput: Node | None = number("R", default=None, least=0, unit=Unit.TOKENS_PER_SECOND),
) -> None:
    s.assume("model")
    work = s.trap(2, macs_for_flops=1, training_flops=6) * params
    weights = s.trap(params * dtype, weights_read_for_each=batch * params * dtype)
    flops = s.result("flops", work * batch, "F", Unit.FLOPS)
    moved = s.result("bytes", weights + batch * kv_bytes if kv_bytes else weights, "M", Unit.BYTES)
    intensity = s.result("intensity", flops / moved, "I")
    ridge = s.result("ridge", flops_per_second / bandwidth, "I_ridge")
    memory_bound = s.result("memory_bound", intensity < ridge)
    computing = s.result("compute_time", flops / flops_per_second, "t_c", Unit.SECONDS)
    reading = s.result("memory_time", moved / bandwidth, "t_m", Unit.SECONDS)
    slower = s.trap(maximum(computing, reading), memory_ignored=computing, times_added=computing + reading)
    step = s.result("decode_time", slower, "t", Unit.SECONDS, aka="TPOT")
    computing.spare_digits = reading.spare_digits = step.spare_digits = 2
    rate = s.result("decode_rate", batch / step, "r", Unit.TOKENS_PER_SECOND)
    s.check("roof", lambda: equal(minimum(flops_per_second, intensity * bandwidth), flops / step))
    s.meaning("memory" if memory_bound else "compute", busy=computing / step, rate=rate)
    if prompt is not None:
        prefill = maximum(flops * prompt / flops_per_second, weights / bandwidth)
        s.result("prefill_time", prefill, "t_p", Unit.SECONDS, aka="TTFT")
    if throughput is not None:
        s.require(2 * params * throughput <= flops_per_second, "beyond-peak")
        s.result("mfu", work * throughput / flops_per_second, "MFU", Unit.FRACTION)
    s.ask("prefill_time" if prompt else "intensity", "mfu", "decode_rate")


def _draft(draw: Draw) -> Inputs:
    inputs: Inputs = {"draft_tokens": draw.whole(2, draw.by_level(5, 7, 5))}
    if draw.hard:
        p, q = draw.distribution(3, 0.1), draw.distribution(3, 0.1)
        return _draft(draw) if p == q else {**inputs, "p": p, "q": q, "draft_cost": draw.pick(0.05, 0.1, 0.2)}
    inputs |= {"acceptance": draw.number(0.2, 0.95, 0.05)}
    return inputs if draw.easy else {**inputs, "draft_cost": draw.pick(0.02, 0.05, 0.1, 0.2)}


@calculation("speculative-decoding", _draft)
def speculative_decoding(
    s: Sheet,
    draft_tokens: Node = count("k", most=1000),
    acceptance: Node = number("α", default=None, least=0, most=1),
    p: Node | None = number("p", VECTOR, default=None, least=0, most=1),
    q: Node = number("q", VECTOR, default=None, least=0, most=1),
    draft_cost: Node = number("c", default=0, least=0),
) -> None:
    s.either("acceptance", "p")
    s.needs("p", "q")
    s.needs("q", "p")
    s.same_shape("p", "q")
    s.assume("independent")
    if p is not None:
        p, q = distribution(p, "p"), distribution(q, "q")
        acceptance = s.result("acceptance", s.trap(total(minimum(p, q)), agreement_by_chance=p @ q), "α")
    series = total(acceptance ** Node(np.arange(draft_tokens.value + 1.0)))
    closed = (1 - acceptance ** (draft_tokens + 1)) / (1 - acceptance) if acceptance < NEARLY_CERTAIN else series
    tokens = s.trap(closed, extra_token_dropped=closed - 1, rejection_ignored=1 + draft_tokens * acceptance)
    tokens = s.result("tokens", tokens, "E", Unit.TOKENS)
    cost = s.result("cost", 1 + s.trap(draft_tokens * draft_cost, draft_run_once=draft_cost), "C")
    speedup = s.result("speedup", tokens / cost, "S")
    s.check("series", lambda: equal(series, tokens))
    s.meaning("faster" if speedup > 1 else "no-gain", tokens=tokens, speedup=speedup)
    s.ask("acceptance", "tokens", *["speedup"] * bool(draft_cost))
