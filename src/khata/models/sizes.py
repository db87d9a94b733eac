"""A model's sizes as graph nodes. One that the config leaves out is worked from the others, as a step of its own."""

from collections.abc import Callable, Mapping
from copy import copy

from khata.graph import Named, Node, floor
from khata.locale import InputError
from khata.models.config import Config, refuse, wrong
from khata.sheet import Sheet

# The givens are shown in this order.
SYMBOLS = {
    "vocab": "V",
    "width": "d",
    "embedding_width": "d_emb",
    "layers": "L",
    "heads": "h",
    "kv_heads": "h_kv",
    "head_dim": "d_h",
    "q_lora_rank": "r_q",
    "kv_lora_rank": "r_kv",
    "qk_nope_head_dim": "d_nope",
    "qk_rope_head_dim": "d_rope",
    "v_head_dim": "d_v",
    "ffn": "d_ff",
    "experts": "E",
    "chosen": "k",
    "expert_ffn": "d_e",
    "shared_experts": "E_s",
    "shared_ffn": "d_s",
    "positions": "T_max",
    "segments": "S",
    "buckets": "n_b",
    "window": "W",
    "channels": "C",
    "image": "I",
    "image_across": "I_w",
    "patch": "p",
    "patch_across": "p_w",
    "pooler_output_size": "d_pool",
    "labels": "K",
}

# Each step's symbol, and the other labels that people give it.
_STEPS = {
    "head_dim": ("d_h", "d_k, d_head, head size, head dim"),
    "ffn_width": ("d_ff", "intermediate size"),
    "query_width": ("d_q", "query width"),
    "kv_width": ("d_kv", "kv width, kv dim"),
    "patches": ("N", "patches"),
    "embedding": ("P_emb", "embeddings, embed"),
    "attention": ("P_attn", "attn, self-attention, attention per layer"),
    "cross_attention": ("P_cross", "cross-attention"),
    "mlp": ("P_mlp", "ffn, feed-forward, mlp per layer"),
    "norms": ("P_norm", "layernorms, norms per layer"),
    "layer": ("P_layer", "block, parameters per layer, params per layer"),
    "expert": ("P_expert", "one expert, per expert"),
    "router": ("P_router", ""),
    "shared_expert": ("P_shared", "shared experts"),
    "moe_layer": ("P_moe", "expert layer"),
    "moe_layers": ("L_moe", "expert layers"),
    "final_norm": ("P_final", "final norm, final layernorm"),
    "relative_bias": ("P_rel", "relative bias"),
    "projections": ("P_proj", "projector"),
    "pooler": ("P_pool", ""),
    "head": ("P_head", "lm head, lm_head, output head, unembedding"),
    "stack": ("P", ""),
}
_SCOPES = {"encoder": "enc", "decoder": "dec", "vision": "vis"}
_OTHERWISE = {
    "kv_heads": "heads",
    "embedding_width": "width",
    "pooler_output_size": "width",
    "image_across": "image",
    "patch_across": "patch",
}

Condition = bool | str | Callable[["Sizes"], bool]  # a string names a setting


def symbol(name: str) -> str | None:
    """`decoder_layers` is L^dec. A setting that only decides which layers are which has no symbol."""
    scope, _, rest = name.partition("_")
    return f"{SYMBOLS[rest]}^{_SCOPES[scope]}" if scope in _SCOPES else SYMBOLS.get(name)


class Sizes:
    """What the blocks read. Within a scope, such as the decoder, a size of that scope comes before the model's."""

    def __init__(self, sheet: Sheet, config: Config, nodes: Mapping[str, Node]) -> None:
        self.sheet, self.config, self._nodes, self.scope = sheet, config, nodes, ""
        self._worked: dict[str, Named] = {}
        self.consulted: dict[str, None] = {}  # in order, so that the solution can say which were the family's defaults

    def within(self, scope: str) -> Sizes:
        scoped = copy(self)
        scoped.scope = scope
        return scoped

    def _own(self, name: str) -> str:
        return scoped if (scoped := f"{self.scope}_{name}") in self.config.values else name

    def setting(self, name: str) -> object:
        """A plain value, or None if the family has no such setting."""
        self.consulted[name := self._own(name)] = None
        return self.config.values.get(name)

    def holds(self, condition: Condition) -> bool:
        if callable(condition):
            return condition(self)
        return bool(self.setting(condition)) if isinstance(condition, str) else condition

    def number(self, name: str) -> int:
        if not isinstance(value := self.setting(name), int):
            raise wrong(self.config.keys[self._own(name)], "a-size", value)
        return value

    def __getitem__(self, name: str) -> Node:
        if self.setting(name) is None:
            if name in _OTHERWISE:
                return self[_OTHERWISE[name]]
            if name == "ffn":
                return self.step("ffn_width", 4 * self["width"])
            if name == "head_dim":
                return self.step(name, self.share("width", "heads"))
            self.number(name)
        return self._nodes[self._own(name)]

    def share(self, whole: str, parts: str) -> Node:
        """A division that drops any remainder."""
        quotient = self[whole] / self[parts]
        return floor(quotient) if self[whole].value % self[parts].value else quotient

    def require_equal_heads(self) -> None:
        width, heads = self._own("width"), self._own("heads")
        if self.number("width") % self.number("heads"):
            keys, values = self.config.keys, self.config.values
            raise InputError(
                refuse("heads-divide", heads=keys[heads], h=values[heads], width=keys[width], d=values[width])
            )

    def step(self, name: str, work: Node | int) -> Named:
        """Write a step of this scope, once."""
        full = f"{self.scope}_{name}" if self.scope else name
        if full not in self._worked:
            written, aka = _STEPS[name]
            title = self.sheet.say("steps", name)
            if self.scope:
                written += f"^{_SCOPES[self.scope]}"
                aka = self.scope if name == "stack" else ""
                title = self.sheet.say("steps", self.scope, part=self.sheet.say("parts", name))
            self._worked[full] = self.sheet.step(full, work, written, aka=aka, title=title)
        return self._worked[full]
