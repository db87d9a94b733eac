"""Scaled dot-product attention on numbers, and the shapes and sizes of its many-headed form."""

from typing import Any

import numpy as np

from khata.graph import Node, equal, procedure, softmax, sqrt, stack, total
from khata.locale import Unit
from khata.sheet import MATRIX, VECTOR, Draw, Inputs, Sheet, calculation, count, dtype, flag, number
from khata.topics.backprop.softmax import softmax_steps
from khata.topics.transformers.blocks import attention_params, linear_params

MOST_SCORES = 100_000


@procedure
def causal_mask(last_seen: Any, keys: int) -> Any:
    return np.where(np.greater_equal.outer(last_seen, np.arange(keys)), 0, -np.inf)


def _queries_and_keys(draw: Draw) -> Inputs:
    keys, d_k = draw.by_level((2, 4), (3, draw.pick(2, 3, 4)), (draw.pick(2, 3), 2))
    q, k = draw.matrix(keys, d_k, 0 if draw.easy else -1, 2, 1), draw.matrix(keys, d_k, -1, 2, 1)
    v = [list(row) for row in zip(draw.distinct(keys, 0, 4, 1), draw.distinct(keys, -2, 3, 1), strict=True)]
    scores = np.array(q) @ np.transpose(k)
    gaps = scores[:, 0] - scores[:, 1]  # none of 0, and the first two queries weigh the keys differently
    if np.ptp(scores) > 6 or not gaps.all() or gaps[0] == gaps[1] or not all(map(any, k)):
        return _queries_and_keys(draw)
    if draw.hard:
        return {"q": q, "k": k, "v": v, "causal": draw.chance()}
    inputs = {"q": q[0], "k": k, "v": v}
    twists: list[Inputs] = [{}, {}, {"causal": True, "position": 1}, {"scale": False}]
    return inputs if draw.easy else inputs | draw.pick(*twists)


@calculation("attention", _queries_and_keys)
def attention(
    s: Sheet,
    q: Node = number("Q", VECTOR | MATRIX),
    k: Node = number("K", MATRIX),
    v: Node = number("V", MATRIX),
    scale: bool = flag(True),
    causal: bool = flag(False),
    position: Node | None = count("t", default=None, least=0),
) -> None:
    (keys, width), queries = k.shape, len(q) if q.ndim == 2 else 1
    s.require(q.shape[-1] == width, "widths-differ", q=q.shape[-1], k=width)
    s.require(len(v) == keys, "one-value-a-key", k=keys, v=len(v))
    s.require(queries * max(keys, v.shape[1]) <= MOST_SCORES, "too-large", most=MOST_SCORES)
    s.require(position is not None or q.ndim == 2 or not causal, "position-needed")
    s.require(position is None or queries == 1, "one-query-only")
    s.require(position is None or position < keys, "position-out-of-range", last=keys - 1)
    scores = s.result("scores", q @ k.T, "s", aka="QKᵀ, qk, dots, raw scores")
    scaled: Node = scores
    if scale:
        d_k = s.step("d_k", width)
        scaled = s.trap(scores / sqrt(d_k), scale_dropped=scores, divided_by_dk=lambda: scores / d_k)
    z = s.result("scaled", scaled, "z", aka="scaled scores, logits")
    if (causal or position is not None) and not s.slips("mask-dropped"):
        s.assume("rows-masked" if position is None else "query-masked")
        mask = s.step("mask", causal_mask(list(range(queries)) if position is None else position, keys), "M")
        z = s.step("masked", z + mask, "z̃")
    *_, weights = softmax_steps(s, z)
    if queries > 1:
        weights = s.trap(weights, softmax_over_columns=lambda: softmax(z.T).T)
    weights = s.result("weights", weights, "α", aka="attention weights, softmax, A, w")
    s.result("output", weights @ v, "o", aka="out, context")
    s.check("sums-to-one", lambda: equal(total(weights, -1), 1))
    last = np.atleast_2d(weights.value)[-1]
    outcome = "even" if last.max() == last[last > 0].min(initial=1) < 1 else "favours"
    s.meaning(outcome + ("-rows" if queries > 1 else ""), key=int(last.argmax()), weight=float(last.max()))
    s.picture("heatmap", values=weights)
    s.ask("weights", "output")


def _attention_layer(draw: Draw) -> Inputs:
    heads = draw.by_level(draw.pick(2, 3, 4, 5, 6, 8, 10, 12, 16), draw.pick(6, 8, 12, 16), draw.pick(12, 16, 20, 32))
    head_dim = draw.by_level(
        draw.pick(4, 9, 16, 25, 36, 49, 64, 100), draw.pick(16, 32, 64), draw.pick(64, 80, 96, 128)
    )
    inputs: Inputs = {"d_model": heads * head_dim, "heads": heads}
    if draw.easy:
        return inputs
    inputs |= {"batch": draw.pick(2, 4, 8, 16), "tokens": draw.pick(128, 256, 512, 1024)}
    return {**inputs, "tokens": draw.pick(1024, 2048, 4096), "dtype": "bf16"} if draw.hard else inputs


@calculation("multi-head", _attention_layer)
def multi_head(
    s: Sheet,
    d_model: Node = count("d"),
    heads: Node = count("h"),
    batch: Node = count("B", default=1),
    tokens: Node | None = count("T", default=None),
    dtype: Node = dtype("fp32"),
) -> None:
    s.require(d_model.value % heads.value == 0, "heads-divide", heads=heads, d_model=d_model)
    s.assume("projections")
    head_dim = s.result("head_dim", d_model / heads, "d_h", aka="d_k, d_head")
    divisor = s.trap(sqrt(head_dim), divided_by_sqrt_d_model=sqrt(d_model), root_dropped=head_dim)
    s.result("divisor", divisor, "c", aka="scale")
    params = attention_params(d_model, bias=not s.slips("bias-dropped"))
    params = s.trap(params, params_times_heads=lambda: heads * params)
    params = s.trap(params, output_projection_dropped=lambda: params * 3 / 4)
    params = s.result("params", params, "P")
    s.check("by-head", lambda: equal(3 * heads * linear_params(d_model, head_dim) + d_model**2 + d_model, params))
    s.meaning("slices", heads=heads, head_dim=head_dim)
    if tokens:
        s.result("q_shape", stack(batch, heads, tokens, head_dim), "shape_Q")
        s.result("scores_shape", stack(batch, heads, tokens, tokens), "shape_S")
        size = s.result("scores_bytes", batch * heads * tokens**2 * dtype, "M", Unit.BYTES, aka="memory")
        s.meaning("quadratic", size=size)
    s.ask("divisor", "scores_bytes", "params")
