"""What cannot be sized is refused by name, and nothing in a config causes a traceback."""

import random

import numpy as np
import pytest

import khata
from khata.models import FAMILIES
from khata.models.config import USUAL_KEYS

LLAMA = {"model_type": "llama"}


@pytest.mark.parametrize(
    ("config", "inputs", "named"),
    [
        ({}, {}, "`model_type`"),
        ({"peft_type": "LORA"}, {}, "`rank`"),
        ({"model_type": "mamba"}, {}, "`mamba`.*`decoder-params`.*`kv-cache`"),
        ({**LLAMA, "architectures": ["LlavaForCausalLM"]}, {}, "`LlavaForCausalLM`.*`decoder-params`"),
        ({**LLAMA, "hidden_size": None}, {}, "`hidden_size`.*null"),
        ({**LLAMA, "hidden_size": "big"}, {}, "`hidden_size`"),
        ({**LLAMA, "num_attention_heads": 0}, {}, "`num_attention_heads`"),
        ({**LLAMA, "num_hidden_layers": 10**5000}, {}, "`num_hidden_layers`"),
        ({**LLAMA, "tie_word_embeddings": "false"}, {}, "`tie_word_embeddings`"),
        ({**LLAMA, "torch_dtype": "float64"}, {}, "`torch_dtype`"),
        ({**LLAMA, "per_layer_config": {"0": {"intermediate_size": 8}}}, {}, "`per_layer_config`"),
        ({"model_type": "gpt2", "n_head": 7}, {}, "`n_head`.*`n_embd`"),
        ({"model_type": "gemma2", "layer_types": ["full_attention"]}, {"tokens": 9}, "`layer_types`"),
        ({"model_type": "gemma3", "text_config": 3}, {}, "`text_config`"),
        ({"model_type": "gemma3", "vision_config": {"model_type": "clip"}}, {}, "`vision_config.model_type`"),
        (LLAMA, {"tokens": 0}, "`tokens`"),
        (LLAMA, {"token": 5}, "`token`.*`tokens`"),
        (LLAMA, {"memory": "24GiB"}, "`memory`.*`tokens`"),
        (LLAMA, {"targets": "q_proj"}, "`targets`.*`rank`"),
        (LLAMA, {"rank": 8, "targets": ".*proj"}, "`targets`"),
        (LLAMA, {"rank": 8, "targets": "v_proj,layers.0.self_attn.q_proj"}, "`targets`.*layer number"),
        ({"model_type": "phi3"}, {"rank": 8, "targets": "q_proj,v_proj"}, "`targets`.*`qkv_proj`"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_a_refusal_names_its_cause(config, inputs, named, lang):
    with pytest.raises(khata.InputError, match=named) as refusal:
        khata.model(config, **inputs)
    assert "{" not in refusal.value.text(lang)


@pytest.mark.parametrize("model_type", FAMILIES)
def test_any_value_at_any_key_is_sized_or_refused(model_type):
    family, draw = FAMILIES[model_type], random.Random(model_type)
    keys = [key for name in family.defaults for key in family.keys.get(name, USUAL_KEYS.get(name, name)).split()]
    keys += ["architectures", "dtype", "quantization_config"]
    values = [None, 0, 1, 3, -1, 2.5, float("nan"), 10**12, True, False, "x", [], [2, 3], [[1]], {}, {"a": {}}]
    sized = 0
    for _ in range(120):
        config = {"model_type": model_type}
        for key in draw.sample(keys, 2):
            section, _, inner = key.partition("_config.")
            (config.setdefault(f"{section}_config", {}) if inner else config)[inner or key] = draw.choice(values)
        try:
            page = khata.model(config, tokens=5000, memory="1TiB", rank=2).to_dict()
        except khata.InputError as error:
            assert error.names, config
        else:
            sized += 1
            assert all(check["holds"] for check in page["checks"]), config
            assert all(type(result) is int and result >= 0 for result in page["results"].values()), config
    assert sized


@pytest.mark.parametrize("given", ["gptq", np.arange(3)])
def test_a_quantization_config_must_be_an_object(given):
    with pytest.raises(khata.InputError, match="`quantization_config`"):
        khata.model({**LLAMA, "quantization_config": given})
