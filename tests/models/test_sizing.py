"""The figures, the working and the mistakes."""

import json
import re
import subprocess
import sys

import pytest

import khata
from khata.graph import forward
from khata.locale import Message, Words
from khata.models import FAMILIES, QUESTION, known_models
from khata.sheet import Step

EVERYTHING = {"tokens": 32768, "batch": 2, "memory": "4TiB", "rank": 8}


@pytest.fixture(scope="module")
def sized(configs):
    return [khata.model(config, **EVERYTHING) for config in configs.values()]


def test_released_models_have_the_sizes_that_transformers_and_peft_give(cases):
    assert {case["config"]["model_type"] for case in cases("models")} == FAMILIES.keys()
    for case in cases("models"):
        for run in case["runs"]:
            results = khata.model(case["config"], **run["inputs"]).results
            assert {name: results[name] for name in run["expect"]} == run["expect"], case["problem"]


def test_each_well_known_model_is_its_released_config_in_brief(configs):
    released = {"bert-base": "bert-base-uncased", "mistral-7b": "mistral-7b-v0.1"}
    assert len(known_models()) == 12
    for name in known_models():
        whole = configs[released.get(name, name)]
        assert khata.model(name, **EVERYTHING).results == khata.model(whole, **EVERYTHING).results


def test_the_checks_hold_and_everything_shown_has_its_words(sized, lang):
    for solution in sized:
        page, sheet = solution.to_dict(lang), solution.sheet
        assert all(check["holds"] for check in page["checks"])
        assert all(step["title"] for step in page["steps"] if step["name"] != "note")
        assert not re.search(r"\{\w|Node\(", json.dumps([page["assumptions"], page["meaning"]]))
        titles = [line.title if isinstance(line, Step) else line for line in sheet.working]
        for message in filter(None, (*titles, *sheet.meanings, *sheet.assumptions.values())):
            parts = [part for part in message.arguments.values() if isinstance(part, Message)]
            assert all(said.words.has(said.key) for said in (message, *parts)), message.key
        assert len({step.name for step in solution.steps}) == len(solution.steps)


def test_every_mistake_is_explained_and_can_change_an_answer(sized):
    sprung = {slip.name for s in sized for slip in s.slips if s.rerun(slip).results != s.results}
    assert sprung - set(Words("mistakes").table("en")) == set(QUESTION.words.table("en")["mistakes"])


def test_the_working_is_a_graph_over_the_configs_sizes(configs):
    solution = khata.model("llama-3.1-8b")
    given = {name: node for node, name in solution.sheet.givens.items()}
    total = solution.steps_of("params")[0].node
    changed = {**configs["llama-3.1-8b"], "hidden_size": 8192, "num_hidden_layers": 80}
    assert forward(total, {given["width"]: 8192, given["layers"]: 80})[total] == khata.model(changed)["params"]


@pytest.mark.parametrize(
    ("name", "result", "answer", "mistake"),
    [
        ("gpt2", "params", 124439808 + 50257 * 768, "tied-head-counted-twice"),
        ("llama-3.1-8b", "params", "7.505B", "untied-head-dropped"),
        ("llama-3.1-8b", "params", 8030261248 - 32 * 4096 * 14336, "gate-dropped"),
        ("llama-3.1-8b", "params", 8030261248 + 32 * 2 * 4096 * 3072, "grouping-ignored"),
        ("llama-3.1-8b", "kv_bytes", "16 GiB", "query-heads-used"),
        ("llama-3.1-8b", "kv_bytes_per_token", "64 KiB", "k-and-v-counted-once"),
        ("llama-3.1-8b", "requests", 20, "weights-not-subtracted"),
        ("mistral-7b", "kv_bytes", "4 GiB", "window-ignored"),
        ("gemma-3-4b", "kv_bytes", "136 MiB", "window-on-every-layer"),
        ("mixtral-8x7b", "active_params", "46.7B", "all-experts-active"),
        ("deepseek-v3", "kv_bytes_per_token", 61 * 128 * 320 * 2, "latent-ignored"),
    ],
)
def test_a_wrong_answer_is_named(name, result, answer, mistake):
    solution = khata.model(name, tokens=32768, memory="80GiB")
    assert khata.mark(solution, {result: answer}).to_dict()["marks"][result]["mistake"] == mistake


def test_the_number_formats_follow_the_config_and_one_another():
    def formats(source, **inputs):
        given = khata.model(source, **inputs).inputs
        return given["dtype"], given["kv_dtype"]

    assert formats("gpt2") == ("fp32", "fp32")
    assert formats("gpt-oss-20b") == ("fp32", "fp16")
    assert formats("llama-3.1-8b") == ("bf16", "bf16")
    assert formats("llama-3.1-8b", dtype="4-bit") == ("int4", "fp16")
    assert formats("llama-3.1-8b", dtype="int8", kv_dtype="fp8") == ("int8", "fp8")
    assert formats({"model_type": "llama", "dtype": "float16", "torch_dtype": "float32"}) == ("fp16", "fp16")
    assert formats({"model_type": "llama", "dtype": "float64"}, dtype="fp32") == ("fp32", "fp32")


def test_it_says_what_it_took_for_granted():
    def said(source, **inputs):
        return khata.model(source, **inputs).text("en")

    assert "`text_config.head_dim` = 256" in said("gemma-3-4b")
    assert "names no class" in said({"model_type": "bert"})
    assert "its size unquantised" in said("deepseek-v3")
    assert "stores scales" in said("deepseek-v3", dtype="fp8")
    assert "`n_positions` (1024)" in said("gpt2", tokens=2048)
    assert "keeps no KV cache" in said("bert-base", tokens=128)
    assert "No module is called `fc1`" in said("llama-3.1-8b", rank=8, targets="q_proj fc1")


def test_no_request_fits_where_the_weights_do_not():
    assert khata.model("mixtral-8x7b", tokens=1024, memory="24GiB")["requests"] == 0


def test_requests_are_single_sequences_whatever_the_batch():
    assert khata.model("llama-3.1-8b", tokens="8192", batch="৪", memory="24 GiB")["requests"] == 9


@pytest.mark.parametrize("targets", ["q_proj,v_proj", "['q_proj', 'v_proj']", {"v_proj", "self_attn.q_proj", "q_proj"}])
def test_targets_may_be_typed_in_any_usual_way(targets):
    assert khata.model("llama-3.1-8b", rank=16, targets=targets)["lora_params"] == 6815744


def test_lora_on_experts_counts_each_of_their_matrices():
    assert khata.model("mixtral-8x7b", rank=4, targets="w1,w2,w3")["lora_params"] == 32 * 8 * 3 * 4 * (4096 + 14336)


@pytest.mark.parametrize("model_type", FAMILIES)
def test_a_billion_layers_take_no_more_steps_than_a_dozen(model_type):
    def deep(layers):
        depth = {"num_hidden_layers": layers, "use_sliding_window": True}
        return khata.model({"model_type": model_type, **depth, "text_config": depth}, **EVERYTHING)

    assert len(deep(10**9).steps) == len(deep(60).steps)
    assert deep(10**9)["params"] > 10**9


def test_the_command_sizes_a_piped_config_without_heavy_imports(configs):
    script = "import sys; from khata.cli import run; run(sys.argv[1:]); print(*sys.modules, file=sys.stderr)"
    done = subprocess.run(
        [sys.executable, "-c", script, "model", "-", "--format", "json"],
        input=json.dumps(configs["gpt2"]),
        capture_output=True,
        text=True,
    )
    assert json.loads(done.stdout)["results"]["params"] == 124439808
    assert not {"torch", "transformers", "huggingface_hub"} & set(done.stderr.split())


def test_the_printed_python_gives_the_same_results(sized):
    for solution in sized:
        names = {}
        exec(solution.render("python"), names)
        assert {name: names[name] for name in solution} == pytest.approx(solution.results, rel=1e-12)


def test_a_working_is_checked_against_the_model():
    solution = khata.model("llama-3.1-8b", tokens=8192)
    working = "per token = 2 x 32 x {} x 128 x 2 = {} bytes\nKV cache = {} x 8192 = {} GiB"
    assert khata.check(working.format(8, 131072, 131072, 1), solution).to_dict()["verdict"] == "right"
    report = khata.check(working.format(32, 524288, 524288, 4), solution).to_dict()
    assert (report["first_wrong_line"], report["mistake"]) == (1, "query-heads-used")
