"""Shrunken, randomly altered configs of every family, built by transformers on the meta device and adapted by peft."""

import copy
import json
import os
import random
import warnings
from pathlib import Path

import peft
import pytest
import torch
import transformers
from transformers.cache_utils import get_layer_types_and_kwargs

import khata
from khata.models import FAMILIES

SEEDS = int(os.environ.get("KHATA_ORACLE_SEEDS", "12"))
CASES = [json.loads(line) for line in (Path(__file__).parents[1] / "cases/models.jsonl").read_bytes().splitlines()]
RELEASED = {case["config"]["model_type"]: case["config"] for case in CASES}

# The keys come from transformers' own classes, so that one that khata has overlooked is altered too.
# fmt: off
SIZES = {
    (48, 96): "hidden_size n_embd n_embed d_model dim",
    (1, 2, 3, 5, 7): "num_hidden_layers n_layer n_layers num_layers num_decoder_layers encoder_layers decoder_layers",
    (4, 6, 12): "num_attention_heads n_head n_heads num_heads encoder_attention_heads decoder_attention_heads",
    (1, 2, None): "num_key_value_heads num_kv_heads num_ln_in_parallel_attn",
    (8, 10, 20, None): "head_dim d_kv q_lora_rank word_embed_proj_dim pooler_output_size sliding_window",
    (40, 56, 72): "intermediate_size moe_intermediate_size shared_expert_intermediate_size d_ff hidden_dim ffn_dim "
                  "encoder_ffn_dim decoder_ffn_dim max_position_embeddings n_positions relative_attention_num_buckets",
    (50, 70, None): "n_inner ffn_hidden_size",
    (101, 257): "vocab_size",
    (6, 14, 18): "kv_lora_rank qk_rope_head_dim qk_nope_head_dim v_head_dim",
    (8, 9, 16): "num_experts num_local_experts n_routed_experts",
    (1, 2, 3): "num_experts_per_tok decoder_sparse_step sliding_window_pattern type_vocab_size num_channels "
               "n_shared_experts",
    (0, 1, 2, 4): "first_k_dense_replace max_window_layers",
    (1, 3, 5): "num_labels",
    (64, 70, (64, 48)): "image_size",
    (4, 3, (4, 8)): "patch_size",
    ((), (0,), (1, 2, 9), None): "mlp_only_layers",
    ("relu", "gated-gelu", "gated-silu"): "feed_forward_proj",
}
# fmt: on
CHOICES = {key: values for values, keys in SIZES.items() for key in keys.split()}
STRAYS = ("head_dim", "n_embed", "num_labels", "sliding_window_pattern", "num_key_value_heads", "intermediate_size")
STRAY_FLAGS = ("attention_bias", "mlp_bias", "tie_word_embeddings")
DEPTHS = SIZES[(1, 2, 3, 5, 7)].split()


def altered(released, config_class, draw, removing):
    declared = config_class().to_dict()
    config = {key: value for key, value in released.items() if key not in CHOICES and not key.startswith("rope")}
    for key in ("id2label", "layer_types", "quantization_config"):
        config.pop(key, None)
    extras = [key for key in (*config_class.attribute_map, *STRAYS) if draw.random() < 0.2]
    for key in (*declared, *extras):
        if key in CHOICES:
            choice = draw.choice(CHOICES[key])
            config[key] = list(choice) if isinstance(choice, tuple) else choice
        elif isinstance(declared.get(key), bool) and key not in ("is_encoder_decoder", "return_dict"):
            config[key] = None if draw.random() < 0.03 else declared[key] ^ (draw.random() < 0.4)
    config |= {key: draw.random() < 0.5 for key in STRAY_FLAGS if draw.random() < 0.3}
    config = {
        key: value for key, value in config.items() if draw.random() > (removing / 5 if key in DEPTHS else removing)
    }
    if "layer_types" in declared and "num_hidden_layers" in config and draw.random() < 0.3:
        config["layer_types"] = draw.choices(["sliding_attention", "full_attention"], k=config["num_hidden_layers"])
    if draw.random() < 0.4:
        config["id2label"] = {str(label): f"c{label}" for label in range(draw.randint(1, 6))}
    return config | {"pad_token_id": 0, "model_type": config_class.model_type}


def drawn(model_type, draw):
    released, removing = RELEASED[model_type], draw.choice((0, 0.1, 0.3))
    config = altered(released, transformers.CONFIG_MAPPING[model_type], draw, removing)
    if model_type == "gemma3":
        config["text_config"] = altered({}, transformers.Gemma3TextConfig, draw, removing)
        config["vision_config"] = altered({}, transformers.SiglipVisionConfig, draw, removing)
    family = FAMILIES[model_type]
    endings = [ending for ending in family.heads if hasattr(transformers, family.name + ending)]
    return config | {"architectures": [family.name + draw.choice(endings + endings[:1])]}


def built(config):
    settings = transformers.CONFIG_MAPPING[config["model_type"]].from_dict(copy.deepcopy(config))
    with torch.device("meta"):
        return getattr(transformers, config["architectures"][0])(settings)


def buildable(model_type, seed):
    """Many alterations are refused by transformers itself. Draw until one is not."""
    draw = random.Random(f"{model_type}/{seed}")
    for _ in range(200):
        config = drawn(model_type, draw)
        try:
            return config, built(config), draw
        except Exception:
            continue
    pytest.fail(f"transformers built no {model_type}")


def parameters(config, model):
    count = sum(tensor.numel() for tensor in model.parameters())
    # transformers ties T5's head whatever the config says; a checkpoint that is untied has one of its own.
    if config["model_type"] == "t5" and config.get("tie_word_embeddings") is False and hasattr(model, "lm_head"):
        count += model.lm_head.weight.numel()
    return count


def idle_parameters(model):
    banks = [tensor for name, tensor in model.named_parameters() if ".experts." in name]
    return sum(bank[model.config.num_experts_per_tok :].numel() for bank in banks)


def cached_values(model, tokens):
    """From the widths of the layers that were built, and the windows that transformers gives its cache."""
    settings = model.config.get_text_config(decoder=True)
    base = getattr(model.base_model, "language_model", model.base_model)
    modules = {
        name.rpartition(".")[2]: m for name, m in getattr(base, "decoder", base).named_modules() if "cross" not in name
    }
    if latent := modules.get("kv_a_proj_with_mqa"):
        width = latent.out_features
    elif keys := modules.get("k_proj", modules.get("k")):
        width = 2 * keys.out_features
    elif fused := modules.get("qkv_proj", modules.get("query_key_value")):
        width = fused.out_features - modules.get("o_proj", modules.get("dense")).in_features
    else:
        width = 2 * settings.hidden_size
    if model.config.model_type in ("t5", "bart"):
        return width * tokens * len(getattr(base.decoder, "block", None) or base.decoder.layers)
    windows = [options.get("sliding_window") for options in get_layer_types_and_kwargs(settings)[1]]
    return width * sum(min(tokens, window or tokens) for window in windows)


def drawn_targets(model, draw):
    """peft's count for experts changes between its versions, so on a mixture only the attention is adapted."""
    is_mixture = hasattr(model.config, "num_experts_per_tok")
    if not is_mixture and draw.random() < 0.4:
        return "all-linear"
    sorts = (torch.nn.Linear, torch.nn.Embedding, torch.nn.Conv2d, transformers.Conv1D)
    paths = [name.split(".") for name, module in model.named_modules() if isinstance(module, sorts)]
    paths = [path for path in paths if ("self_attn" in path or not is_mixture)]
    ends = {path[-1] for path in paths} | {
        ".".join(path[-2:]) for path in paths if len(path) > 3 and not path[-2].isdigit()
    }
    parents = {part for path in paths for part in path[:-1]}  # peft refuses a name that a whole block also has
    return draw.sample(sorted(ends - parents), draw.randint(1, 3))


@pytest.mark.parametrize("seed", range(SEEDS))
@pytest.mark.parametrize("model_type", FAMILIES)
def test_an_altered_config_is_sized_as_transformers_and_peft_build_it(model_type, seed):
    transformers.logging.set_verbosity_error()
    config, model, draw = buildable(model_type, seed)
    tokens, rank, targets = draw.choice((5, 33, 9000)), draw.choice((1, 4, 16)), drawn_targets(model, draw)
    solution = khata.model(config, tokens=tokens, dtype="fp16", rank=rank, targets=targets)
    assert solution["params"] == parameters(config, model), config
    assert solution["active_params"] == solution["params"] - idle_parameters(model), config
    if "kv_bytes" in solution:
        assert solution["kv_bytes"] == 2 * cached_values(model, tokens), config
    with warnings.catch_warnings(action="ignore"), torch.device("meta"):
        adapted = peft.inject_adapter_in_model(peft.LoraConfig(r=rank, target_modules=targets), model)
    trained = sum(tensor.numel() for name, tensor in adapted.named_parameters() if ".lora_" in name)
    assert solution["lora_params"] == trained, (targets, config)
    assert all(check["holds"] for check in solution.to_dict()["checks"])


@pytest.mark.parametrize("model_type", FAMILIES)
def test_a_config_with_only_its_type_has_the_defaults_of_transformers(model_type):
    solution = khata.model({"model_type": model_type})
    config = {"model_type": model_type, "architectures": [solution.calculation.model.name]}
    assert solution["params"] == parameters(config, built(config))
