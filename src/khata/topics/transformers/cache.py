"""The memory that a decoder's keys and values take."""

from khata.graph import Node, equal
from khata.locale import Unit
from khata.sheet import Draw, Either, Inputs, Like, Sheet, calculation, count, dtype
from khata.topics.transformers.blocks import kv_bytes_per_token


def _served_model(draw: Draw) -> Inputs:
    heads, head_dim = draw.pick(12, 16, 20, 24, 32, 40), draw.pick(64, 128)
    inputs = {"layers": draw.whole(12, 48, 4), "tokens": draw.pick(512, 1024, 2048, 4096, 8192)}
    if draw.easy:
        return {**inputs, "d_model": heads * head_dim}
    inputs |= {"heads": heads, "kv_heads": draw.pick(2, 4), "batch": draw.pick(2, 4, 8, 16)}
    if draw.hard:
        return {**inputs, "d_model": heads * head_dim, "dtype": draw.pick("bf16", "fp8", "int8")}
    return {**inputs, "head_dim": head_dim}


@calculation("kv-cache", _served_model)
def kv_cache(
    s: Sheet,
    layers: Node = count("L"),
    d_model: Node | None = count("d", default=None),
    head_dim: Node = count("d_h", default=None),
    heads: Node = count("h", default=1),
    kv_heads: Node = count("h_kv", default=Like("heads")),
    tokens: Node = count("T", default=1),
    batch: Node = count("B", default=1),
    dtype: Node = dtype("fp16"),
) -> None:
    s.either("d_model", "head_dim")
    if d_model or heads.value > 1:
        s.require(heads.value % kv_heads.value == 0, "kv-heads-divide", heads=heads, kv_heads=kv_heads)
    copies = s.trap(2, k_and_v_counted_once=1)
    if d_model and heads.value == 1:
        width = d_model
    else:
        if d_model:
            s.require(d_model.value % heads.value == 0, "heads-divide", heads=heads, d_model=d_model)
            head_dim = s.step("head_dim", d_model / heads, "d_h", aka="d_k, d_head, head size")
        width = s.trap(kv_heads, heads_dropped=1) * head_dim
        if heads.value > 1:
            twice = Either(kv_heads * heads * head_dim, heads * heads * head_dim)
            width = s.trap(width, query_heads_used=heads * head_dim, heads_counted_twice=twice)
    per_token = kv_bytes_per_token(s.trap(layers, layers_dropped=1), width, dtype, copies)
    per_token = s.result("bytes_per_token", per_token, "m", Unit.BYTES, aka="per token")
    total = s.result("bytes", per_token * tokens * s.trap(batch, batch_dropped=1), "M", Unit.BYTES, aka="total, cache")
    s.check("by-tensor", lambda: equal(batch * tokens * width * dtype * (2 * layers), total))
    s.meaning("grows", per_token=per_token, total=total)
