"""The blocks that every family is built from. Each lists its tensors, under the names that transformers gives them."""

from collections.abc import Callable
from enum import Enum, auto
from typing import NamedTuple

from khata.graph import Node, constant
from khata.models.sizes import Condition, Sizes
from khata.topics.transformers.blocks import norm_params


class Role(Enum):
    LINEAR = auto()  # LoRA's "all-linear" reaches it
    NAMED = auto()  # LoRA reaches it only by name: an embedding, a convolution, the LM head
    BARE = auto()  # a parameter with no module of its own


class Matrix(NamedTuple):
    path: str
    d_in: Node
    d_out: Node
    bias: bool = False
    role: Role = Role.LINEAR
    tied: bool = False  # its weights are another matrix's, and are counted there


class Loose(NamedTuple):
    """Vectors that belong to no matrix, such as a norm's."""

    size: Node
    copies: int = 1


Tensor = Matrix | Loose
Size = str | int | Callable[[Sizes], Node]  # a string names a setting


class Block(NamedTuple):
    """Some tensors, and the step of the working in which they are counted."""

    component: str
    tensors: Callable[[Sizes], list[Tensor]]

    def when(self, condition: Condition) -> Block:
        return Block(self.component, lambda n: self.tensors(n) if n.holds(condition) else [])

    def under(self, component: str) -> Block:
        return self._replace(component=component)


def _size(n: Sizes, size: Size) -> Node:
    return n[size] if isinstance(size, str) else size(n) if callable(size) else constant(size)


def linear(
    path: str, d_in: Size = "width", d_out: Size = "width", *, bias: bool = True, role: Role = Role.LINEAR
) -> Block:
    return Block("head", lambda n: [Matrix(path, _size(n, d_in), _size(n, d_out), bias, role)])


def projection(path: str, d_in: Size, d_out: Size, role: Role = Role.LINEAR) -> Block:
    return linear(path, d_in, d_out, bias=False, role=role).under("projections")


def vector(size: str, component: str) -> Block:
    return Block(component, lambda n: [Loose(n[size])])


def table(path: str, rows: str = "vocab", columns: str = "width", *, spare: int = 0, tied: Condition = False) -> Block:
    """An embedding. BART and OPT keep two `spare` positions."""

    def tensors(n: Sizes) -> list[Tensor]:
        return [Matrix(path, n[rows] + spare if spare else n[rows], n[columns], role=Role.NAMED, tied=n.holds(tied))]

    return Block("embedding", tensors)


def layer_norm(count: int = 1, size: Size = "width") -> Block:
    return Block("norms", lambda n: [Loose(norm_params(_size(n, size)), count)])


def rms_norm(count: int = 1, size: str = "width") -> Block:
    return Block("norms", lambda n: [Loose(norm_params(n[size], bias=False), count)])


def patches(path: str, positions: str = "") -> Block:
    """An image's patch projection, and a position for each patch. ViT's are bare, with one more for its [CLS]."""

    def tensors(n: Sizes) -> list[Tensor]:
        d, down, across = n["width"], n.share("image", "patch"), n.share("image_across", "patch_across")
        count = n.step(
            "patches", down**2 if n["image"] is n["image_across"] and n["patch"] is n["patch_across"] else down * across
        )
        projection = Matrix(path, n["channels"] * n["patch"] * n["patch_across"], d, True, Role.NAMED)
        if positions:
            return [projection, Matrix(positions, count, d, role=Role.NAMED)]
        return [projection, Matrix("", count + 1, d, role=Role.BARE), Loose(d)]

    return Block("embedding", tensors)


def kv_heads(n: Sizes) -> Node | None:
    """None where every query head has a key and a value of its own."""
    if "multi_query" in n.config.values and not n.holds("new_decoder_architecture"):  # Falcon's first layout
        return constant(1) if n.holds("multi_query") else None
    return None if n.setting("kv_heads") is None else n["kv_heads"]


def _widths(n: Sizes) -> tuple[Node, Node]:
    """How wide all the queries are together, and all the keys."""
    if "head_dim" not in n.config.values or n.scope == "vision":
        n.require_equal_heads()
    if n.scope == "vision":
        return n["width"], n["width"]
    is_split = n.setting("head_dim") is None and not n["width"].value % n["heads"].value
    queries = n["width"] if is_split else n.step("query_width", n["heads"] * n["head_dim"])
    if (shared := kv_heads(n)) is None or shared.value == n["heads"].value:
        return queries, queries
    return queries, n.step("kv_width", n.sheet.trap(shared, grouping_ignored=n["heads"]) * n["head_dim"])


def attention(path: str, names: str, *, bias: Condition = False, out_bias: Condition | None = None) -> Block:
    """`names` are those of q, k, v and the output; or of q, a fused kv and the output; or of a fused qkv and it."""

    def tensors(n: Sizes) -> list[Tensor]:
        d, (q, kv), (*inward, outward) = n["width"], _widths(n), names.split()
        widths = {3: [q, kv, kv], 2: [q, 2 * kv], 1: [3 * q if kv is q else q + 2 * kv]}[len(inward)]
        projections = [Matrix(f"{path}.{name}", d, w, n.holds(bias)) for name, w in zip(inward, widths, strict=True)]
        return [*projections, Matrix(f"{path}.{outward}", q, d, n.holds(bias if out_bias is None else out_bias))]

    return Block("attention", tensors)


def projection_norms() -> Block:
    """RMS norms over all the queries and all the keys."""
    return Block("norms", lambda n: [*map(Loose, _widths(n))])


def latent_attention(path: str, bias: Condition) -> Block:
    """DeepSeek's MLA: keys and values, and usually queries, pass through a narrow latent with a norm on it."""

    def tensors(n: Sizes) -> list[Tensor]:
        d, h, latent, biased = n["width"], n["heads"], n["kv_lora_rank"], n.holds(bias)
        plain, rotary, value = n["qk_nope_head_dim"], n["qk_rope_head_dim"], n["v_head_dim"]
        q = n.step("query_width", h * (plain + rotary))
        queries: list[Tensor] = [Matrix(f"{path}.q_proj", d, q)]
        if n.setting("q_lora_rank"):
            rank = n["q_lora_rank"]
            queries = [Matrix(f"{path}.q_a_proj", d, rank, biased), Matrix(f"{path}.q_b_proj", rank, q), Loose(rank)]
        return [
            *queries,
            Matrix(f"{path}.kv_a_proj_with_mqa", d, latent + rotary, biased),
            Matrix(f"{path}.kv_b_proj", latent, n.step("kv_width", h * (plain + value))),
            Matrix(f"{path}.o_proj", h * value, d, biased),
            Loose(latent),
        ]

    return Block("attention", tensors)


def mlp(
    names: str,
    size: str = "ffn",
    *,
    bias: Condition = False,
    fused: bool = False,
    copies: str = "",
    role: Role = Role.LINEAR,
) -> Block:
    """`names` are those of the way up and the way down, after the gate's if it has one. A `fused` way up holds both."""

    def tensors(n: Sizes) -> list[Tensor]:
        d, inner, (*up, down) = n["width"], n[copies] * n[size] if copies else n[size], names.split()
        gated = (fused or len(up) > 1) and not n.sheet.slips("gate-dropped")
        upward = [Matrix(name, d, 2 * inner if fused and gated else inner, n.holds(bias), role) for name in up]
        return [*upward[0 if gated else -1 :], Matrix(down, inner, d, n.holds(bias), role)]

    return Block("mlp", tensors)


def lm_head(path: str = "lm_head", d_in: str = "width", *, bias: bool = False, tied: Condition = "tied") -> Block:
    """The scores over the vocabulary. Tied, it uses the embedding's weights, but any bias is still its own."""

    def tensors(n: Sizes) -> list[Tensor]:
        if n.holds(tied):
            n.sheet.assume("tied")
            is_tied = n.sheet.trap(True, tied_head_counted_twice=False)
        else:
            is_tied = n.sheet.trap(False, untied_head_dropped=True)
        return [Matrix(path, n[d_in], n["vocab"], bias, Role.NAMED, is_tied)]

    return Block("head", tensors)
