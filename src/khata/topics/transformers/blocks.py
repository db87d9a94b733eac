"""Count the parameters of a transformer's parts, and the bytes that it holds. Plain arithmetic over nodes."""

from khata.graph import Node, added


def linear_params(d_in: Node, d_out: Node, *, bias: bool = True) -> Node:
    weights = d_in**2 if d_in is d_out else d_in * d_out
    return weights + d_out if bias else weights


def norm_params(width: Node, *, bias: bool = True) -> Node:
    """LayerNorm has a gain and a bias for each feature; RMSNorm has only the gain."""
    return 2 * width if bias else width


def attention_params(d_model: Node, *, bias: bool = True) -> Node:
    """The Q, K, V and output projections, however many heads share them."""
    return 4 * linear_params(d_model, d_model, bias=bias)


def feed_forward_params(d_model: Node, ffn: Node, *, bias: bool = True) -> Node:
    """Up to `ffn` and down again."""
    return linear_params(d_model, ffn, bias=bias) + linear_params(ffn, d_model, bias=bias)


def training_bytes_per_param(moments: int = 2) -> Node:
    """The weight, its gradient and Adam's moments, each in fp32."""
    return added([Node(4)] * (2 + moments))


def kv_bytes_per_token(layers: Node, kv_width: Node, value_bytes: Node, copies: int = 2) -> Node:
    """Each layer keeps a key and a value, each key-value heads × head size wide."""
    return copies * layers * kv_width * value_bytes
