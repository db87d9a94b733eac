"""The parameters of a whole transformer, laid out as GPT-2 or as BERT."""

from khata.graph import Node, equal
from khata.locale import Words
from khata.sheet import Draw, Inputs, Like, Sheet, calculation, count, flag
from khata.topics.transformers.blocks import attention_params, feed_forward_params, linear_params, norm_params

_titles = Words("topics/transformers/sizes", ("shared",))


def _block(s: Sheet, name: str, d_model: Node, ffn: Node) -> Node:
    """Attention, a feed-forward network and two LayerNorms: the same in both layouts."""
    bias = not s.slips("bias-dropped")
    attention = s.step("attention", attention_params(d_model, bias=bias), "P_attn", title=_titles("attention"))
    network = feed_forward_params(d_model, ffn, bias=bias)
    network = s.step("feed_forward", network, "P_ffn", aka="MLP", title=_titles("feed_forward"))
    norms = s.step("norms", 2 * norm_params(d_model), "P_norm", aka="LN, LayerNorm", title=_titles("norms"))
    block = s.result(name, attention + network + norms, f"P_{name}", aka="per block, per layer")
    if ffn.value == 4 * d_model.value:
        s.check("twelve-d-squared", lambda: equal(12 * d_model**2 + 13 * d_model, block))
    else:
        s.check("collected", lambda: equal(d_model * (4 * d_model + 2 * ffn + 9) + ffn, block))
    return block


def _model(draw: Draw) -> Inputs:
    if draw.easy:
        return {"vocab": draw.whole(1000, 5000, 1000), "d_model": draw.pick(10, 20, 32, 64), "layers": draw.whole(2, 4)}
    width = draw.pick(384, 512, 768, 1024) if draw.hard else draw.pick(128, 256, 512)
    inputs = {
        "vocab": draw.pick(8000, 16_000, 30_000, 32_000, 50_000),
        "d_model": width,
        "layers": draw.whole(4, 12, 2),
    }
    return {**inputs, "ffn": width * draw.pick(2, 3)} if draw.hard else inputs


def _decoder(draw: Draw) -> Inputs:
    inputs = {**_model(draw), "context": draw.pick(64, 100, 128) if draw.easy else draw.pick(256, 512, 1024, 2048)}
    return {**inputs, "tied": draw.chance()} if draw.hard else inputs


@calculation("decoder-params", _decoder)
def decoder_params(
    s: Sheet,
    vocab: Node = count("V"),
    context: Node = count("T"),
    d_model: Node = count("d"),
    layers: Node = count("L"),
    ffn: Node = count("d_ff", default=Like("d_model", times=4)),
    tied: bool = flag(True),
) -> None:
    s.assume("layout")
    has_head = not tied or s.slips("tied-head-counted-twice")
    rows = s.trap(vocab + context, positions_dropped=vocab)
    embedding = s.result("embedding", rows * d_model, "P_emb", aka="embeddings")
    params = embedding + layers * _block(s, "block", d_model, ffn)
    params = s.trap(params + norm_params(d_model), final_norm_dropped=params)
    if has_head:
        params = params + s.step("head", linear_params(d_model, vocab, bias=False), "P_head", aka="lm head")
    else:
        s.note("tied")
    params = s.result("params", params, "P", aka="total")
    s.meaning("share", params=params, share=embedding / params)
    s.ask("embedding", "block", "params")


def _encoder(draw: Draw) -> Inputs:
    tables = {"positions": draw.pick(128, 256, 1024), "segments": draw.pick(1, 2)}
    return _model(draw) | (tables if draw.hard else {})


@calculation("encoder-params", _encoder)
def encoder_params(
    s: Sheet,
    vocab: Node = count("V"),
    d_model: Node = count("d"),
    layers: Node = count("L"),
    ffn: Node = count("d_ff", default=Like("d_model", times=4)),
    positions: Node = count("T", default=512),
    segments: Node = count("S", default=2, least=0),
) -> None:
    s.assume("layout")
    has_pooler = not s.slips("pooler-dropped")
    tables = s.trap(vocab + positions + segments, positions_dropped=lambda: vocab + segments) * d_model
    embedding = s.trap(tables + norm_params(d_model), embedding_norm_dropped=tables)
    embedding = s.result("embedding", embedding, "P_emb", aka="embeddings")
    params = embedding + layers * _block(s, "layer", d_model, ffn)
    if has_pooler:
        params = params + s.step("pooler", linear_params(d_model, d_model, bias=not s.slips("bias-dropped")), "P_pool")
    params = s.result("params", params, "P", aka="total")
    s.meaning("share", params=params, share=embedding / params)
    s.ask("embedding", "layer", "params")
