"""What a model takes in memory: its weights, its KV cache, and how many requests fit beside them."""

from khata.graph import Node, ceil, constant, floor, maximum, minimum
from khata.locale import Unit
from khata.models.blocks import kv_heads
from khata.models.families import Architecture
from khata.models.layout import sliding_layers
from khata.models.parameters import Parameters
from khata.models.sizes import Sizes
from khata.sheet import Either, Sheet


def weights(s: Sheet, parameters: Parameters, dtype: Node) -> Node:
    stored = parameters.total
    if parameters.idle:
        stored = s.trap(stored, idle_experts_not_stored=parameters.active)
    size = s.result("weight_bytes", stored * dtype, "M_w", Unit.BYTES, aka="weights, weight memory, model size")
    s.result("training_bytes", stored * s.trap(16, moments_dropped=8), "M_train", Unit.BYTES, aka="training")
    return size


def cache(n: Sizes, model: Architecture, tokens: Node | None, batch: Node, dtype: Node) -> Node | None:
    """Work out the KV cache, and return that of one sequence."""
    s, layers = n.sheet, n["layers"]
    if n.scope:
        s.assume("own-cache")
    values = s.step("kv_values", _values(n), "c", aka="values per layer")
    per_token = values * s.trap(layers, layers_dropped=1) * dtype
    per_token = s.result("kv_bytes_per_token", per_token, "m", Unit.BYTES, aka="per token, kv per token")
    if tokens is None:
        return None
    one: Node = per_token * tokens
    sliding = sliding_layers(n, model.family.sliding)
    window = sliding and (floor(n["window"] / 2) if n.holds("use_bidirectional_attention") else n["window"])
    if isinstance(window, Node) and window.value < tokens.value:
        uncapped = s.step("uncapped_bytes", one * batch, "M_full", Unit.BYTES, aka="uncapped, without the window")
        kept = s.trap(minimum(tokens, window), window_ignored=tokens)
        one = per_token * kept
        if sliding < layers.value:
            windowed = s.step("sliding_layers", constant(sliding), "L_s", aka="local layers")
            held = s.trap(windowed * kept + (layers - windowed) * tokens, window_on_every_layer=layers * kept)
            one = per_token * s.step("kept_tokens", held, "T_kept") / layers
        s.check("window", lambda: total <= uncapped)
    aka = "kv, kv cache, cache"
    if batch.value > 1:
        one = s.step("sequence_bytes", one, "M_seq", Unit.BYTES, aka="per sequence, per request")
        total = s.result("kv_bytes", one * s.trap(batch, batch_dropped=1), "M_kv", Unit.BYTES, aka=aka)
    else:
        one = total = s.result("kv_bytes", one, "M_kv", Unit.BYTES, aka=aka)
    limit = n.config.values.get("positions")
    if limit and tokens.value > limit and "positions" not in n.config.absent:
        s.note("too-long", tokens=tokens, limit=limit, key=n.config.keys["positions"])
    return one


def _values(n: Sizes) -> Node:
    """What one token leaves in one layer."""
    s = n.sheet
    if "kv_lora_rank" in n.config.values:
        s.note("latent")
        latent = n["kv_lora_rank"] + n["qk_rope_head_dim"]
        plain, rotary, value, heads = n["qk_nope_head_dim"], n["qk_rope_head_dim"], n["v_head_dim"], n["heads"]
        expanded = Either(heads * (plain + rotary + value), 2 * heads * value, 2 * n["width"])
        return s.trap(latent, latent_ignored=expanded, latent_counted_twice=2 * latent)
    cached = s.trap(kv_heads(n) or n["heads"], query_heads_used=n["heads"], heads_dropped=1)
    head_dim = s.trap(n["head_dim"], head_size_assumed=lambda: n["width"] / n["heads"])
    return s.trap(2, k_and_v_counted_once=1) * cached * head_dim


def requests(s: Sheet, memory: Node, weights: Node, one: Node) -> Node:
    room = s.step("free_bytes", memory - s.trap(weights, weights_not_subtracted=0), "M_free", Unit.BYTES, aka="free")
    fitting = s.trap(floor, rounded_up=ceil)(room / one)
    count = s.result("requests", maximum(fitting, 0) if room.value < 0 else fitting, "n", aka="concurrent requests")
    s.note("left-out")
    s.check("one-more", lambda: weights + (count + 1) * one > memory)
    return count
