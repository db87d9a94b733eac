"""What a model takes in memory: its weights, its KV cache, and how many requests fit beside them."""

from khata.graph import Node, ceil, floor, maximum, minimum
from khata.locale import Unit
from khata.models.blocks import kv_heads
from khata.models.layout import Layers, sliding_layers
from khata.models.parameters import Parameters
from khata.models.sizes import Sizes
from khata.sheet import Either, Sheet
from khata.topics.transformers.blocks import kv_bytes_per_token, training_bytes_per_param


def weights(s: Sheet, parameters: Parameters, dtype: Node) -> Node:
    stored = parameters.total
    if parameters.idle:
        stored = s.trap(stored, idle_experts_not_stored=parameters.active)
    size = s.result("weight_bytes", stored * dtype, "M_w", Unit.BYTES, aka="weights, weight memory, model size")
    each = training_bytes_per_param(s.trap(2, moments_dropped=0)).value
    s.result("training_bytes", each * stored, "M_train", Unit.BYTES, aka="training")
    return size


def cache(n: Sizes, sliding: Layers | None, tokens: Node | None, batch: Node, dtype: Node) -> Node | None:
    """Work out the KV cache, and return that of one sequence."""
    s = n.sheet
    if n.scope:
        s.assume("own-cache")
    per_token = s.result("kv_bytes_per_token", _per_token(n, dtype), "m", Unit.BYTES, aka="per token, kv per token")
    if tokens is None:
        return None
    one, aka = _sequence(n, sliding, per_token, tokens), "kv, kv cache, cache"
    if batch.value > 1:
        one = s.step("sequence_bytes", one, "M_seq", Unit.BYTES, aka="per sequence, per request")
        s.result("kv_bytes", one * s.trap(batch, batch_dropped=1), "M_kv", Unit.BYTES, aka=aka)
    else:
        one = s.result("kv_bytes", one, "M_kv", Unit.BYTES, aka=aka)
    limit = n.config.values.get("positions")
    if limit and tokens.value > limit and "positions" not in n.config.absent:
        s.note("too-long", tokens=tokens, limit=limit, key=n.config.keys["positions"])
    return one


def _per_token(n: Sizes, dtype: Node) -> Node:
    s, heads = n.sheet, n["heads"]
    layers = s.trap(n["layers"], layers_dropped=1)
    if "kv_lora_rank" in n.config.values:
        s.note("latent")
        plain, rotary, value = n["qk_nope_head_dim"], n["qk_rope_head_dim"], n["v_head_dim"]
        latent = n["kv_lora_rank"] + rotary
        expanded = Either(heads * (plain + rotary + value), 2 * heads * value, 2 * n["width"])
        return layers * s.trap(latent, latent_ignored=expanded, latent_counted_twice=2 * latent) * dtype
    cached = s.trap(kv_heads(n) or heads, query_heads_used=heads, heads_dropped=1)
    head_dim = s.trap(n["head_dim"], head_size_assumed=lambda: n["width"] / heads)
    return kv_bytes_per_token(layers, cached * head_dim, dtype, s.trap(2, k_and_v_counted_once=1))


def _sequence(n: Sizes, rule: Layers | None, per_token: Node, tokens: Node) -> Node:
    """A sliding layer keeps no more tokens than its window holds."""
    s, layers = n.sheet, n["layers"]
    if not (sliding := sliding_layers(n, rule)):
        return per_token * tokens
    window = floor(n["window"] / 2) if n.holds("use_bidirectional_attention") else n["window"]  # half on each side
    if tokens.value <= window.value:
        return per_token * tokens
    uncapped = s.step("uncapped_bytes", per_token * tokens, "M_full", Unit.BYTES, aka="uncapped, without the window")
    kept = s.trap(minimum(tokens, window), window_ignored=tokens)
    if sliding < layers.value:
        windowed = s.step("sliding_layers", sliding, "L_s", aka="local layers")
        held = s.trap(windowed * kept + (layers - windowed) * tokens, window_on_every_layer=layers * kept)
        capped = per_token * s.step("kept_tokens", held, "T_kept") / layers
    else:
        capped = per_token * kept
    s.check("window", lambda: capped < uncapped)
    return capped


def requests(s: Sheet, memory: Node, weights: Node, one: Node) -> Node:
    room = s.step("free_bytes", memory - s.trap(weights, weights_not_subtracted=0), "M_free", Unit.BYTES, aka="free")
    fitting = s.trap(floor, rounded_up=ceil)(room / one)
    count = s.result("requests", maximum(fitting, 0) if room.value < 0 else fitting, "n", aka="concurrent requests")
    s.note("left-out")
    s.check("one-more", lambda: weights + (count + 1) * one > memory)
    return count
