"""Count the parameters of a transformer's parts, and the bytes that it caches. Plain arithmetic over nodes."""

from khata.graph import Node


def linear_params(d_in: Node, d_out: Node, *, bias: bool = True) -> Node:
    weights = d_in**2 if d_in is d_out else d_in * d_out
    return weights + d_out if bias else weights


def norm_params(width: Node, *, bias: bool = True) -> Node:
    """LayerNorm has a gain and a bias for each feature; RMSNorm has only the gain."""
    return 2 * width if bias else width


def attention_params(
    d_model: Node,
    q_width: Node | None = None,
    kv_width: Node | None = None,
    *,
    bias: bool = True,
    output_bias: bool | None = None,
) -> Node:
    """The Q, K, V and output projections. A width is heads × head size, and is `d_model` unless given."""
    q_width = q_width or d_model
    kv_width = kv_width or q_width
    output_bias = bias if output_bias is None else output_bias
    query, key = linear_params(d_model, q_width, bias=bias), linear_params(d_model, kv_width, bias=bias)
    if q_width is kv_width is d_model and output_bias == bias:
        return 4 * query
    return query + 2 * key + linear_params(q_width, d_model, bias=output_bias)


def feed_forward_params(d_model: Node, ffn: Node, *, bias: bool = True, gated: bool = False) -> Node:
    """Up to `ffn` and down again. A gated one, such as SwiGLU, goes up twice."""
    if not bias:
        return (3 if gated else 2) * d_model * ffn
    up = linear_params(d_model, ffn)
    return (2 * up if gated else up) + linear_params(ffn, d_model)


def kv_bytes_per_token(layers: Node, kv_width: Node, value_bytes: Node, copies: int = 2) -> Node:
    """Each layer keeps a key and a value, each key-value heads × head size wide."""
    return copies * layers * kv_width * value_bytes
