"""Corners of the catalogue: coincidences between mistakes, inputs given in part, and what a refusal names."""

import re

import pytest

import khata
from khata.graph.printer import plain
from khata.locale.numbers import figures
from khata.sheet.card import Card

LOGGED = {"program": "L = w*log(x)", "values": {"x": 5, "w": 2}}
GROUPED = {"size": 10, "kernel": 3, "in_channels": 4, "out_channels": 4, "groups": 2}
ON_THE_LINE = {"w": [-1], "examples": [[-1], [1]], "labels": [-1, -1]}
SPACED = {"kernels": [5, 4], "strides": [2, 2], "dilations": [1, 2]}
REPEATING = {"candidate": "a a c b c a b", "references": ["a a d c b a"]}
CODED = {"vectors": 1000, "dim": 96, "subvectors": 8}


@pytest.mark.parametrize(
    ("name", "inputs", "result", "answer", "mistake"),
    [
        ("graph", LOGGED, "L", "1.398", "wrong-log-base"),
        ("graph", LOGGED, "grad_w", "2.322", "wrong-log-base"),
        ("conv", GROUPED, "macs", "9216", "flops-for-macs"),
        ("perceptron", ON_THE_LINE, "weights", "[[0], [0]]", "boundary-not-updated"),
        ("receptive-field", SPACED, "fields", "[5, 11]", "jump-dropped"),
        ("lora", {"d_in": 512, "d_out": 1024, "rank": 2}, "params", "2048", "square-assumed"),
        ("lora", {"d_in": 1024, "d_out": 512, "rank": 2}, "params", "2048", "one-factor-only"),
        ("kv-cache", {"layers": 28, "head_dim": 128, "kv_heads": 2}, "bytes", "57344", "wrong-dtype"),
        ("kv-cache", {"layers": 3, "d_model": 96, "heads": 6, "kv_heads": 2}, "bytes", "6912", "heads-counted-twice"),
        ("tensor-memory", {"shape": [2, 3, 50]}, "bytes", "600", "wrong-dtype"),
        ("vector-index", CODED, "compression", "6", "bits-vs-bytes"),
        ("vector-index", CODED, "int8_bytes", "192000", "wrong-dtype"),
        ("model-memory", {"params": "7B", "dtype": "fp16"}, "training_bytes", "14 GB", "weights-only"),
        ("multi-head", {"d_model": 512, "heads": 8}, "divisor", "64", "root-dropped"),
        ("perplexity", {"nll": 2}, "perplexity", "0.1353", "probability-for-perplexity"),
        ("bleu", REPEATING, "precisions", "[1, 0.3333, 0, 0]", "clipping-dropped"),
    ],
)
def test_the_likeliest_mistake_is_named_first(name, inputs, result, answer, mistake):
    assert khata.mark(khata.solve(name, **inputs), {result: answer})[result].mistake == mistake


@pytest.mark.parametrize(
    ("name", "inputs", "result", "missing"),
    [
        ("diffusion", {"betas": [0.1], "x0": 1, "noise": 1}, "x_t", "t"),
        ("guidance", {"uncond": 1, "cond": 2, "scale": 3, "x_t": 1}, "x0", "alpha_bar"),
        ("conv", {"size": 8, "kernel": 3, "in_channels": 3}, "params", "out_channels"),
        ("vector-index", {"vectors": 9, "dim": 4, "nlist": 3}, "scanned", "nprobe"),
    ],
)
def test_a_result_that_lacks_an_optional_input_is_left_out_and_the_page_says_why(name, inputs, result, missing):
    solution = khata.solve(name, **inputs)
    assert result not in solution
    assert f"For `{result}`, give `{missing}` as well." in [step["value"] for step in solution.to_dict("en")["steps"]]


@pytest.mark.parametrize(
    ("name", "inputs", "named"),
    [
        ("graph", {"program": "L = log(x)", "values": {"x": 0}}, "program values x"),
        ("graph", {"program": "L = sqrt(x)", "values": {"x": 0}}, "program values x"),
        ("graph", {"program": "L = a@b", "values": {"a": [1], "b": [1, 2]}}, "program values a b"),
        ("perplexity", {"nll": 1, "chars": 3}, "chars nll probs"),
        ("batch-norm", {"x": [1, 2], "running_var": 0, "momentum": 0, "eps": 0, "eval_x": 1}, "running_var eps"),
    ],
)
def test_a_refusal_names_every_input_involved(name, inputs, named, lang):
    with pytest.raises(khata.InputError) as refusal:
        khata.solve(name, **inputs)
    assert set(named.split()) <= set(re.findall(r"`(\w+)`", refusal.value.text(lang)))


def test_top_p_of_one_keeps_every_token_that_has_a_chance():
    assert khata.solve("sampling", logits=[0, -40, -900], top_p=1)["kept"] == 3
    assert khata.solve("sampling", probs=[0.5, 0, 0.5], top_p=1)["kept"] == 2


def test_a_real_vocabulary_of_merges_may_be_asked_for():
    assert khata.solve("bpe", words={"ab": 1}, merges=50_000)["pairs"] == [["a", "b"]]


def test_a_small_scale_is_written_finely_enough_for_the_next_line():
    page = khata.solve("quantize", x=[-0.734, 0, 0.415, 1.905], scheme="asymmetric").text(lang="en")
    assert "0.010349" in page
    assert not re.search(r"0\.0103\b", page)


def test_no_card_lists_the_numbers_of_a_sample(calculation):
    formulas = [plain(formula.maths) for formula in Card(calculation).formulas]
    assert not [formula for formula in formulas if re.search(r"\(\d+, \d+[,)]", formula)]


def test_small_values_keep_their_digits_and_gain_none():
    assert str(figures(0.0099999667)) == "0.01000"
    assert str(figures(0.00049975, 6)) == "0.00049975"


def test_an_input_is_not_repeated_as_a_step():
    assert khata.solve("perplexity", nll=2).text(lang="en").count("L = 2") == 1
