"""The retrieval calculations at their edges."""

import math

import pytest

from khata import InputError, solve
from khata.sheet import Slip

SEARCH = {"lengths": [4, 4], "df": [1], "tf": [[1]]}
INDEX = {"vectors": 100, "dim": 8, "subvectors": 2, "bits": 2, "nlist": 10, "nprobe": 3}
COUNTS = {"counts": [[3], [0]]}
LINE_UP = {"similarities": [1, 0], "temperature": 0.5}


@pytest.mark.parametrize(
    ("name", "inputs", "result", "expected"),
    [
        ("bm25", {**SEARCH, "tf": [[3], [0]], "k1": 0}, "scores", [math.log(2), 0]),
        ("bm25", {**SEARCH, "tf": "1, 0"}, "scores", [math.log(2), 0]),
        ("ranking", {"relevance": [0, 0]}, "mean_ndcg", 0),
        ("ranking", {"relevance": [1], "relevant": 3, "k": 3}, "idcg", [1.5 + 1 / math.log2(3)]),
        ("ranking", {"relevance": [1], "relevant": 10**20}, "ndcg", [1]),
        ("vector-index", {"vectors": 1, "dim": 3, "subvectors": 3, "bits": 3}, "code_bytes", 2),
        ("tf-idf", {"counts": [[0], [0]], "idf_form": "smooth"}, "idf", [1 + math.log(3)]),
        ("info-nce", {"similarities": [0, 1], "temperature": 0.001}, "loss", 1000),
        ("info-nce", {"similarities": [0.3]}, "loss", 0),
    ],
)
def test_edges(name, inputs, result, expected):
    solution = solve(name, **inputs)
    assert solution[result] == pytest.approx(expected)
    assert all(check["holds"] for check in solution.to_dict()["checks"])


@pytest.mark.parametrize(
    ("name", "inputs", "named"),
    [
        ("similarity", {"query": [1, 2], "docs": [[1, 2, 3]]}, "query docs"),
        ("similarity", {"query": [1, 2], "docs": [[1, 2], [0, 0]]}, "docs"),
        ("bm25", {**SEARCH, "df": [3]}, "df lengths"),
        ("bm25", {**SEARCH, "tf": [[5]]}, "tf lengths"),
        ("bm25", {**SEARCH, "tf": [[1], [1]]}, "tf df"),
        ("ranking", {"relevance": [[1], [0]], "relevant": [1]}, "relevant relevance"),
        ("vector-index", {**INDEX, "subvectors": 3}, "subvectors dim"),
        ("vector-index", {**INDEX, "nprobe": 11}, "nprobe nlist"),
        ("tf-idf", {"counts": [[1, 0]]}, "counts"),
        ("tf-idf", {**COUNTS, "documents": 5, "df": [6]}, "documents df"),
        ("info-nce", {"similarities": [[1, 0], [0, 1], [1, 1]]}, "similarities"),
    ],
)
def test_refusals(name, inputs, named):
    with pytest.raises(InputError) as refusal:
        solve(name, **inputs)
    assert set(named.split()) <= set(refusal.value.names)


@pytest.mark.parametrize(
    ("name", "inputs", "mistake", "result", "wrong"),
    [
        ("similarity", {"query": [3, 4], "docs": [[0, 2]]}, "root-dropped", "cosines", [0.08]),
        ("bm25", SEARCH, "k1-plus-one-dropped", "scores", [math.log(2) / 2.5]),
        ("ranking", {"relevance": [0, 1]}, "discounted-by-rank", "dcg", [0.5]),
        ("vector-index", INDEX, "full-width-centroids", "codebook_bytes", 256),
        ("vector-index", INDEX, "one-codebook-only", "codebook_bytes", 64),
        ("vector-index", INDEX, "one-list-only", "scanned", 10),
        ("vector-index", INDEX, "bits-vs-bytes", "code_bytes", 400),
        ("tf-idf", COUNTS, "occurrences-for-documents", "idf", [math.log(2 / 3)]),
        ("tf-idf", COUNTS, "log-dropped", "idf", [2]),
        ("tf-idf", COUNTS, "ratio-inverted", "idf", [math.log(0.5)]),
        ("info-nce", LINE_UP, "multiplied-by-temperature", "logits", [0.5, 0]),
        ("info-nce", LINE_UP, "temperature-dropped", "logits", [1, 0]),
        ("info-nce", LINE_UP, "positive-left-out", "loss", -2),
        ("info-nce", {"similarities": [[0, 0], [0, 0]]}, "batch-mean-dropped", "loss", math.log(4)),
    ],
)
def test_mistakes(name, inputs, mistake, result, wrong):
    solution = solve(name, **inputs)
    assert solution.rerun(Slip(mistake))[result] == pytest.approx(wrong)
    assert solution[result] != pytest.approx(wrong)
