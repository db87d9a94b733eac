"""The language calculations at their edges."""

import math

import pytest

from khata import InputError, solve
from khata.sheet import Slip

CHAIN = {"start": [0.6, 0.4], "transitions": [[0.5, 0.5], [0.1, 0.9]]}
HIDDEN = {**CHAIN, "emissions": [[0.5, 0.5], [0.4, 0.6]], "observations": [0, 1]}
CORPUS = {"corpus": "a b | a c", "sentence": "a b"}


@pytest.mark.parametrize(
    ("typed", "words"),
    [
        ("bar:6 bark:3", {"bar": 6, "bark": 3}),
        ("bar = 6, bark: 3;", {"bar": 6, "bark": 3}),
        ("bar:6,bark:1,000", {"bar": 6, "bark": 1000}),
        ("কলম:৬\r\nকলা:৩", {"কলম": 6, "কলা": 3}),
        ("don't:2 12:30:4 (a=b):1 ,:5", {"don't": 2, "12:30": 4, "(a=b)": 1, ",": 5}),
        ('{"a b": 2, "x:1,y": 3}', {"a b": 2, "x:1,y": 3}),
        ("{'low': 5, 'lower': 2}", {"low": 5, "lower": 2}),
        ("low:5 low:2", {"low": 7}),
    ],
)
def test_word_counts_are_read_as_typed_and_written_back(typed, words):
    solution = solve("bpe", words=typed, merges=1)
    assert solution.inputs["words"] == words
    assert solve("bpe", **solution.calculation.typed(solution.sheet.inputs)).inputs == solution.inputs


def test_bpe_with_nothing_to_merge():
    results = solve("bpe", words="a:2 b:1", merges=5, encode="abc").results
    assert (results["pairs"], results["encoded"], results["vocab_size"]) == ([], ["a", "b", "c"], 2)


@pytest.mark.parametrize(
    ("name", "inputs", "result", "expected"),
    [
        ("bleu", {"candidate": "a b", "references": "a b"}, "precisions", [1, 1, 0, 0]),
        ("bleu", {"candidate": "a b", "references": "a b"}, "bleu", 0),
        ("chrf", {"candidate": "abc", "reference": "xyz"}, "chrf", 0),
        ("perplexity", {"probs": [1e-9] * 100}, "perplexity", 1e9),
        ("sampling", {"probs": [0.4, 0.6], "temperature": 1e-5}, "final", [0, 1]),
        ("sampling", {"probs": [0.5, 0, 0.5], "top_p": 1}, "kept", 2),
        ("sampling", {"logits": [1, 2], "top_k": 9}, "kept", 2),
        ("sampling", {"probs": [0.3333] * 3}, "final", [1 / 3] * 3),
        ("ngram", {**CORPUS, "sentence": "c a"}, "probability", 0),
        ("ngram", {**CORPUS, "k": 1, "markers": "both"}, "vocab_size", 5),
        ("edit-distance", {"source": "intention", "target": "execution", "substitution": "২"}, "distance", 8),
        ("edit-distance", {"source": "{x}", "target": "{"}, "distance", 2),
        ("rouge", {"candidate": "a", "reference": "a b c", "n": 3}, "f1", 0),
        ("beam-search", {**CHAIN, "steps": 2}, "best", [1, 1]),
        ("beam-search", {**CHAIN, "steps": 2, "width": 1}, "best", [0, 0]),
    ],
)
def test_edges(name, inputs, result, expected):
    solution = solve(name, **inputs)
    assert solution[result] == pytest.approx(expected)
    assert all(check["holds"] for check in solution.to_dict()["checks"])


@pytest.mark.parametrize(
    ("name", "inputs", "named"),
    [
        ("bpe", {"words": "bar bark", "merges": 1}, "words"),
        ("bpe", {"words": "bar:0", "merges": 1}, "words"),
        ("bpe", {"words": {"a" * 1500: 1, "b" * 1500: 1}, "merges": 1}, "words"),
        ("bpe", {"words": "bar:1", "merges": 10**12}, "merges"),
        ("bpe", {"words": "bar:1", "merges": 1, "encode": "a b"}, "encode"),
        ("perplexity", {"probs": [0.5, 0]}, "probs"),
        ("perplexity", {"nll": 2, "chars": 9}, "chars probs"),
        ("sampling", {"logits": [1, 2], "temperature": 0}, "temperature"),
        ("ngram", {**CORPUS, "k": 1, "vocab": 2}, "vocab corpus"),
        ("ngram", {**CORPUS, "sentence": "<s> a"}, "sentence"),
        ("edit-distance", {"source": "a" * 600, "target": "b" * 600}, "source target"),
        ("beam-search", {**CHAIN, "start": [1], "steps": 2}, "start transitions"),
        ("viterbi", {**HIDDEN, "emissions": [[0.9, 0.9], [0.5, 0.5]]}, "emissions"),
        ("viterbi", {**HIDDEN, "observations": [2]}, "observations emissions"),
        ("viterbi", {**HIDDEN, "emissions": [[1, 0], [1, 0]]}, "observations emissions"),
    ],
)
def test_refusals(name, inputs, named):
    with pytest.raises(InputError) as refusal:
        solve(name, **inputs)
    assert set(named.split()) <= set(refusal.value.names)


@pytest.mark.parametrize(
    ("name", "inputs", "mistake", "result", "wrong"),
    [
        ("bpe", {"words": "abc:2", "merges": 2}, "alphabet-dropped", "vocab_size", 2),
        ("perplexity", {"probs": [0.2, 0.8]}, "probabilities-averaged", "perplexity", 2),
        ("chrf", {"candidate": "a", "reference": "ab"}, "beta-not-squared", "chrf", 60),
        ("chrf", {"candidate": "a b", "reference": "a c", "max_n": 1}, "spaces-counted", "recall", 2 / 3),
        (
            "sampling",
            {"probs": [0.4, 0.3, 0.2, 0.1], "top_k": 3, "top_p": 0.75},
            "top-p-before-renormalizing",
            "kept",
            3,
        ),
        ("training-compute", {"params": 10, "tokens": 7}, "backward-counted-once", "flops", 280),
        ("ngram", CORPUS, "divided-by-all-ngrams", "probs", [2 / 6, 1 / 6, 1 / 6]),
        ("ngram", {**CORPUS, "k": 1}, "vocabulary-not-added", "probs", [1, 2 / 3, 1]),
        ("ngram", {**CORPUS, "k": 0.5}, "k-dropped-below", "probs", [2.5 / 6, 1.5 / 6, 1.5 / 5]),
        ("ngram", {**CORPUS, "k": 1}, "end-marker-dropped", "probability", 3 / 6 * 2 / 6),
        ("edit-distance", {"source": "train", "target": "rain"}, "compared-in-place", "distance", 5),
        ("edit-distance", {"source": "train", "target": "rain"}, "divided-by-source", "error_rate", 0.2),
        ("rouge", {"candidate": "a a", "reference": "a b c d"}, "clipping-dropped", "precision", 1),
        ("rouge", {"candidate": "a a", "reference": "a b c d"}, "precision-recall-swapped", "recall", 0.5),
        ("rouge", {"candidate": "a a", "reference": "a b c d"}, "arithmetic-mean", "f1", 0.375),
        ("rouge", {"candidate": "b a", "reference": "a b"}, "order-ignored", "lcs", 2),
        ("beam-search", {**CHAIN, "steps": 2}, "greedy-choice", "log_probability", math.log(0.3)),
        ("beam-search", {**CHAIN, "steps": 2}, "probabilities-added", "probability", 1.3),
        ("beam-search", {**CHAIN, "start": [0.9, 0.1], "steps": 2}, "ranked-by-last-token", "probability", 0.09),
        ("viterbi", HIDDEN, "paths-summed", "probability", (0.15 + 0.144) * 0.6),
        ("viterbi", HIDDEN, "transitions-transposed", "probability", 0.144 * 0.6),
        ("viterbi", HIDDEN, "first-emission-dropped", "probability", 0.36 * 0.6),
        ("viterbi", {**HIDDEN, "start": [0.5, 0.5]}, "best-state-at-each-step", "path", [0, 1]),
    ],
)
def test_mistakes(name, inputs, mistake, result, wrong):
    solution = solve(name, **inputs)
    assert solution.rerun(Slip(mistake))[result] == pytest.approx(wrong)
    assert solution[result] != pytest.approx(wrong)
