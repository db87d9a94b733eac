"""The decoder-only families. The defaults and the names of modules are those of transformers."""

from typing import Any

from khata.models import layout
from khata.models.blocks import (
    Block,
    Role,
    attention,
    latent_attention,
    layer_norm,
    linear,
    lm_head,
    mlp,
    patches,
    projection,
    projection_norms,
    rms_norm,
    table,
    vector,
)
from khata.models.config import USUAL_KEYS
from khata.models.layout import Blocks, Experts, Family, Layers, Stack
from khata.models.sizes import Sizes

QKVO = "q_proj k_proj v_proj o_proj"
GATED = "mlp.gate_proj mlp.up_proj mlp.down_proj"
FUSED = "query_key_value dense"
WIDENED = "mlp.dense_h_to_4h mlp.dense_4h_to_h"
EXPERT = "mlp.experts.N.gate_proj mlp.experts.N.up_proj mlp.experts.N.down_proj"
TOKENS = table("embed_tokens")
FINAL_NORM = layer_norm().under("final_norm")


def sized(
    vocab: int, width: int, layers: int, heads: int, ffn: int | None, positions: int | None, **more: Any
) -> dict[str, Any]:
    sizes = {"vocab": vocab, "width": width, "layers": layers, "heads": heads, "ffn": ffn, "positions": positions}
    return {**sizes, "labels": 2, "tied": True, **more}


def grouped(*sizes: int, kv_heads: int | None, **more: Any) -> dict[str, Any]:
    """The settings of Llama and its descendants."""
    return sized(*sizes, **{"kv_heads": kv_heads, "head_dim": None, "tied": False, "layer_types": (), **more})


def causal(ending: str = "ForCausalLM", d_in: str = "width", *, bias: bool = False) -> dict[str, Blocks]:
    score = linear("score", d_in, "labels", bias=False)
    return {ending: (lm_head(d_in=d_in, bias=bias),), "Model": (), "ForSequenceClassification": (score,)}


def crossing(names: str) -> Blocks:
    """The cross-attention, and its norm, that GPT-2 and BERT gain as the decoder of a pair."""
    blocks = attention("crossattention", names, bias=True).under("cross_attention"), layer_norm()
    return tuple(block.when("add_cross_attention") for block in blocks)


def llama_like(
    name: str,
    defaults: dict[str, Any],
    *layer: Block,
    final: Block = rms_norm(),
    experts: Experts | None = None,
    sliding: Layers | None = None,
    keys: dict[str, str] | None = None,
) -> Family:
    stack = Stack((TOKENS,), "layers", layer, (final.under("final_norm"),), experts)
    return Family(name, defaults, (stack,), causal(), keys or {}, sliding=sliding)


def _falcon_has_two_norms(n: Sizes) -> bool:
    norms = n.setting("num_ln_in_parallel_attn") or 1 + n.holds("new_decoder_architecture")
    return not n.holds("parallel_attn") or norms == 2


def _opt_projects(n: Sizes) -> bool:
    return bool(n["embedding_width"].value != n["width"].value)


def _opt_has_final_norm(n: Sizes) -> bool:
    return n.holds("do_layer_norm_before") and not n.holds("_remove_final_layer_norm")


PLAIN = attention("self_attn", QKVO)
FLAGGED = attention("self_attn", QKVO, bias="attention_bias")
QK_NORMS = rms_norm(2, "head_dim")
ROUTER = linear("mlp.gate", d_out="experts", bias=False)
QWEN_WINDOW = {"use_sliding_window": False, "window": 4096, "window_layers": 28}
QWEN_SPARSITY = {"sparse_step": 1, "mlp_only_layers": ()}
GEMMA_3 = {"head_dim": 256, "tied": True, "attention_bias": False, "window": 4096, "window_pattern": 6}

# The sizes run: vocabulary, width, layers, heads, feed-forward width, positions.
# fmt: off
DECODERS = {
    "gpt2": Family(
        "GPT2", sized(50257, 768, 12, 12, None, 1024, add_cross_attention=False),
        (Stack((table("wte"), table("wpe", "positions")), "h", (
            attention("attn", "c_attn c_proj", bias=True),
            *crossing("q_attn c_attn c_proj"), mlp("mlp.c_fc mlp.c_proj", bias=True), layer_norm(2),
        ), (FINAL_NORM,)),),
        causal("LMHeadModel"),
        {"width": "hidden_size n_embd", "layers": "num_hidden_layers n_layer", "heads": "num_attention_heads n_head",
         "ffn": "n_inner", "positions": "max_position_embeddings n_positions"}),
    "opt": Family(
        "OPT", sized(50272, 768, 12, 12, 3072, 2048, embedding_width=None, enable_bias=True, do_layer_norm_before=True,
                     _remove_final_layer_norm=False, layer_norm_elementwise_affine=True),
        (Stack((table("decoder.embed_tokens", columns="embedding_width"),
                table("decoder.embed_positions", "positions", spare=2),
                projection("decoder.project_in", "embedding_width", "width").when(_opt_projects),
                projection("decoder.project_out", "width", "embedding_width").when(_opt_projects)),
               "decoder.layers",
               (attention("self_attn", "q_proj k_proj v_proj out_proj", bias="enable_bias"),
                mlp("fc1 fc2", bias="enable_bias"), layer_norm(2).when("layer_norm_elementwise_affine")),
               (FINAL_NORM.when("layer_norm_elementwise_affine").when(_opt_has_final_norm),)),),
        causal(d_in="embedding_width"), {"ffn": "ffn_dim", "embedding_width": "word_embed_proj_dim"}),
    "gpt_neox": Family(
        "GPTNeoX", sized(50432, 6144, 44, 64, 24576, 2048, tied=False, attention_bias=True),
        (Stack((table("embed_in"),), "layers",
               (attention("attention", FUSED, bias="attention_bias"), mlp(WIDENED, bias=True), layer_norm(2)),
               (FINAL_NORM,)),),
        causal()),
    "bloom": Family(
        "Bloom", {name: size for name, size in sized(250880, 64, 2, 8, None, None).items() if size},
        (Stack((table("word_embeddings"), layer_norm().under("embedding")), "h",
               (attention("self_attention", FUSED, bias=True), mlp(WIDENED, bias=True), layer_norm(2)),
               (FINAL_NORM,)),),
        causal(),
        {"width": "n_embed hidden_size", "layers": "num_hidden_layers n_layer", "heads": "num_attention_heads n_head"}),
    "falcon": Family(
        "Falcon", sized(65024, 4544, 32, 71, None, 2048, kv_heads=None, multi_query=True, bias=False,
                        new_decoder_architecture=False, parallel_attn=True, num_ln_in_parallel_attn=None),
        (Stack((table("word_embeddings"),), "h",
               (attention("self_attention", FUSED, bias="bias"), mlp(WIDENED, bias="bias"),
                layer_norm(), layer_norm().when(_falcon_has_two_norms)),
               (FINAL_NORM,)),),
        causal(), {"width": "n_embed hidden_size", "kv_heads": "num_kv_heads", "ffn": "ffn_hidden_size"}),
    "llama": llama_like(
        "Llama", grouped(32000, 4096, 32, 32, 11008, 2048, kv_heads=None, attention_bias=False, mlp_bias=False),
        FLAGGED, mlp(GATED, bias="mlp_bias"), rms_norm(2)),
    "mistral": llama_like(
        "Mistral", grouped(32000, 4096, 32, 32, 14336, 131072, kv_heads=8, window=4096),
        PLAIN, mlp(GATED), rms_norm(2), sliding=layout.every_layer),
    "mixtral": llama_like(
        "Mixtral", grouped(32000, 4096, 32, 32, 14336, 131072, kv_heads=8, window=None, experts=8, chosen=2),
        PLAIN, rms_norm(2), sliding=layout.every_layer,
        experts=Experts(mlp("mlp.experts.N.w1 mlp.experts.N.w3 mlp.experts.N.w2"), ROUTER)),
    "qwen2": llama_like(
        "Qwen2", grouped(151936, 4096, 32, 32, 22016, 32768, kv_heads=32, **QWEN_WINDOW),
        attention("self_attn", QKVO, bias=True, out_bias=False), mlp(GATED), rms_norm(2),
        sliding=layout.after_the_first("window_layers")),
    "qwen2_moe": llama_like(
        "Qwen2Moe", grouped(151936, 2048, 24, 16, 5632, 32768, kv_heads=16, qkv_bias=True, experts=60, chosen=4,
                            expert_ffn=1408, shared_ffn=5632, **QWEN_WINDOW, **QWEN_SPARSITY),
        attention("self_attn", QKVO, bias="qkv_bias", out_bias=False), mlp(GATED), rms_norm(2),
        sliding=layout.every_other_early_layer,
        experts=Experts(mlp(EXPERT, "expert_ffn"), ROUTER,
                        (mlp(GATED.replace("mlp.", "mlp.shared_expert."), "shared_ffn"),
                         linear("mlp.shared_expert_gate", d_out=1, bias=False)), layout.at_each_sparse_step),
        keys={"experts": "num_experts", "shared_ffn": "shared_expert_intermediate_size"}),
    "qwen3": llama_like(
        "Qwen3", grouped(151936, 4096, 32, 32, 22016, 32768, kv_heads=32, head_dim=128, attention_bias=False,
                         **QWEN_WINDOW),
        FLAGGED, mlp(GATED), rms_norm(2), QK_NORMS, sliding=layout.after_the_first("window_layers")),
    "qwen3_moe": llama_like(
        "Qwen3Moe", grouped(151936, 2048, 24, 32, 6144, 32768, kv_heads=4, attention_bias=False, experts=128, chosen=8,
                            expert_ffn=768, **QWEN_WINDOW, **QWEN_SPARSITY),
        FLAGGED, mlp(GATED), rms_norm(2), QK_NORMS, sliding=layout.every_layer,
        experts=Experts(mlp(EXPERT, "expert_ffn"), ROUTER, layers=layout.at_each_sparse_step),
        keys={"experts": "num_local_experts num_experts"}),
    "gemma": llama_like(
        "Gemma", grouped(256000, 3072, 28, 16, 24576, 8192, kv_heads=16, head_dim=256, tied=True, attention_bias=False),
        FLAGGED, mlp(GATED), rms_norm(2)),
    "gemma2": llama_like(
        "Gemma2", grouped(256000, 2304, 26, 8, 9216, 8192, kv_heads=4, head_dim=256, tied=True, attention_bias=False,
                          window=4096),
        FLAGGED, mlp(GATED), rms_norm(4), sliding=layout.every_other_layer),
    "gemma3_text": llama_like(
        "Gemma3", grouped(262208, 2304, 26, 8, 9216, 131072, kv_heads=4, use_bidirectional_attention=False, **GEMMA_3),
        FLAGGED, mlp(GATED), rms_norm(4), QK_NORMS, sliding=layout.all_but_every_nth,
    )._replace(heads={"ForCausalLM": (lm_head(),), "TextModel": ()}),
    "phi": llama_like(
        "Phi", grouped(51200, 2048, 24, 32, 8192, 2048, kv_heads=None, qk_layernorm=False),
        attention("self_attn", "q_proj k_proj v_proj dense", bias=True), mlp("mlp.fc1 mlp.fc2", bias=True),
        layer_norm(), layer_norm(2, lambda n: n.share("width", "heads")).when("qk_layernorm"), final=layer_norm(),
    )._replace(heads=causal(bias=True)),
    "phi3": llama_like(
        "Phi3", grouped(32064, 3072, 32, 32, 8192, 4096, kv_heads=None, window=None),
        attention("self_attn", "qkv_proj o_proj"), mlp("mlp.gate_up_proj mlp.down_proj", fused=True), rms_norm(2),
        sliding=layout.every_layer),
    "olmo2": llama_like(
        "Olmo2", grouped(50304, 4096, 32, 32, 11008, 2048, kv_heads=None, attention_bias=False),
        FLAGGED, mlp(GATED), rms_norm(2), projection_norms()),
    "starcoder2": llama_like(
        "Starcoder2", grouped(49152, 3072, 30, 24, 12288, 4096, kv_heads=2, tied=True, use_bias=True, window=None),
        attention("self_attn", QKVO, bias="use_bias"), mlp("mlp.c_fc mlp.c_proj", bias="use_bias"), layer_norm(2),
        final=layer_norm(), sliding=layout.every_layer),
    "deepseek_v3": llama_like(
        "DeepseekV3", sized(129280, 7168, 61, 128, 18432, 4096, tied=False, attention_bias=False, q_lora_rank=1536,
                            kv_lora_rank=512, qk_nope_head_dim=128, qk_rope_head_dim=64, v_head_dim=128, experts=256,
                            chosen=8, expert_ffn=2048, shared_experts=1, dense_layers=3),
        latent_attention("self_attn", "attention_bias"), mlp(GATED), rms_norm(2),
        experts=Experts(mlp(EXPERT, "expert_ffn"), linear("mlp.gate", d_out="experts", bias=False, role=Role.BARE),
                        (mlp(GATED.replace("mlp.", "mlp.shared_experts."), "expert_ffn", copies="shared_experts"),),
                        layout.after_the_first("dense_layers")),
        keys={"experts": "num_local_experts n_routed_experts", "shared_experts": "n_shared_experts",
              "dense_layers": "first_k_dense_replace"}),
    "gpt_oss": llama_like(
        "GptOss", grouped(201088, 2880, 36, 64, 2880, 131072, kv_heads=8, head_dim=64, attention_bias=True, window=128,
                          experts=128, chosen=4),
        FLAGGED, vector("heads", "attention"), rms_norm(2), sliding=layout.every_other_layer,  # a sink for each head
        experts=Experts(mlp("gate_up_proj down_proj", bias=True, fused=True, role=Role.BARE),
                        linear("mlp.router", d_out="experts", role=Role.BARE))),
}

# Gemma 3 puts a SigLIP tower and a projector in front of its text model, each with a section of the config.
_TEXT = DECODERS["gemma3_text"]
_SIGLIP = {"width": 768, "layers": 12, "heads": 12, "ffn": 3072, "channels": 3, "image": 224, "patch": 16}
_POOLING = (vector("width", "pooler"), linear("", d_out=lambda n: 3 * n["width"], role=Role.BARE),
            linear("vision_tower.head.attention.out_proj"), layer_norm(),
            mlp("vision_tower.head.mlp.fc1 vision_tower.head.mlp.fc2", bias=True))
_TOWER = Stack(
    (patches("vision_tower.embeddings.patch_embedding", "vision_tower.embeddings.position_embedding"),),
    "vision_tower.encoder.layers",
    (attention("self_attn", "q_proj k_proj v_proj out_proj", bias=True), mlp("mlp.fc1 mlp.fc2", bias=True),
     layer_norm(2)),
    (FINAL_NORM, *(block.under("pooler").when("vision_use_head") for block in _POOLING),
     projection("", "width", lambda n: n.within("")["width"], Role.BARE), rms_norm().under("projections")),
    scope="vision")
DECODERS["gemma3"] = Family(
    "Gemma3",
    {**_TEXT.defaults, **{f"vision_{name}": size for name, size in _SIGLIP.items()}, "vision_use_head": True},
    (_TOWER, *_TEXT.stacks), {"ForConditionalGeneration": (lm_head(),), "Model": ()},
    {**{name: f"text_config.{USUAL_KEYS.get(name, name)}" for name in _TEXT.defaults if name not in ("tied", "labels")},
     **{f"vision_{name}": f"vision_config.{USUAL_KEYS[name].split()[-1]}" for name in _SIGLIP},
     "vision_use_head": "vision_config.vision_use_head"},
    sliding=_TEXT.sliding)
# fmt: on
