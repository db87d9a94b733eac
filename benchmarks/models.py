"""Sizing a model from its config.json, beside building it on the meta device with accelerate."""

import json
import sys
import tempfile
from pathlib import Path

from timing import cold_seconds, report, seconds

import khata
from khata.models import known_models

PEER = """
import sys
from accelerate import init_empty_weights
from transformers import AutoConfig, AutoModelForCausalLM

with init_empty_weights():
    model = AutoModelForCausalLM.from_config(AutoConfig.from_pretrained(sys.argv[1]))
print(model.num_parameters())
"""
EVERYTHING = {"tokens": 32768, "memory": "2TiB", "rank": 16}

with tempfile.TemporaryDirectory() as folder:
    file = Path(folder) / "config.json"
    file.write_text(json.dumps(known_models()["llama-3.1-8b"]))
    ours = cold_seconds(Path(sys.executable).with_name("khata"), "model", file)
    theirs = cold_seconds(sys.executable, "-c", PEER, folder, repeats=3)
    report("khata model config.json, cold", ours, "accelerate", theirs, "20×")

deepseek = known_models()["deepseek-v3"]
report("DeepSeek-V3, every result", seconds(lambda: khata.model(deepseek, **EVERYTHING).results), target="10 ms")
report("DeepSeek-V3, with its working", seconds(lambda: khata.model(deepseek, **EVERYTHING).text()), target="10 ms")
deep = {**deepseek, "num_hidden_layers": 10**9}
report("The same with a billion layers", seconds(lambda: khata.model(deep, **EVERYTHING).text()))
labelled = json.dumps({"model_type": "vit", "id2label": {label: f"class {label}" for label in range(21843)}})
report("A ViT's JSON with 21,843 labels", seconds(lambda: khata.model(labelled).text()))
