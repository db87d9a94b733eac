"""The retrieval calculations against scikit-learn, PyTorch and brute force."""

import math

import numpy as np
import pytest
import torch
from sklearn.feature_extraction.text import TfidfTransformer
from sklearn.metrics import dcg_score, ndcg_score
from sklearn.metrics.pairwise import cosine_similarity

from khata import solve


@pytest.fixture(params=range(40))
def rng(request):
    return np.random.default_rng(request.param)


def test_similarity(rng):
    query, *docs = rng.normal(size=(rng.integers(2, 9), rng.integers(2, 20)))
    theirs, ours = cosine_similarity([query], docs)[0], solve("similarity", query=query, docs=docs)
    assert ours["cosines"] == pytest.approx(theirs)
    assert ours["cosine_order"] == np.argsort(-theirs).tolist()


def test_bm25(rng):
    docs, query = [rng.integers(0, 9, rng.integers(1, 15)).tolist() for _ in range(7)], [0, 1, 2]
    k1, b, average = rng.uniform(0.1, 3), rng.uniform(), sum(map(len, docs)) / 7
    df = [sum(term in doc for doc in docs) for term in query]

    def score(doc, term):
        idf, tf = math.log((7 + 1) / (df[term] + 0.5)), doc.count(term)
        return idf * tf * (k1 + 1) / (tf + k1 * (1 - b + b * len(doc) / average))

    tf = [[doc.count(term) for term in query] for doc in docs[:4]]
    ours = solve("bm25", lengths=[*map(len, docs)], df=df, tf=tf, k1=k1, b=b)
    assert ours["scores"] == pytest.approx([sum(score(doc, term) for term in query) for doc in docs[:4]])


@pytest.mark.parametrize("gain", ["linear", "exponential"])
def test_ranking(rng, gain):
    listed, unseen = rng.integers(0, 4, (5, 8)) * (rng.random((5, 8)) < 0.3), 1 * (rng.random((5, 4)) < 0.3)
    grades, k = np.hstack([listed, unseen]), int(rng.integers(1, 9))
    ours = solve("ranking", relevance=listed, relevant=(grades > 0).sum(1), k=k, gain=gain)
    gains, order = grades if gain == "linear" else 2**grades - 1, np.tile(-np.arange(12), (5, 1))
    assert [np.mean(ours["dcg"]), ours["mean_ndcg"]] == pytest.approx(
        [dcg_score(gains, order, k=k), ndcg_score(gains, order, k=k)]
    )
    assert ours["recall"] == pytest.approx([(row[:k] > 0).sum() / max((row > 0).sum(), 1) for row in grades])
    assert ours["reciprocal_rank"] == pytest.approx(
        [next((1 / (n + 1) for n in range(k) if row[n]), 0) for row in grades]
    )


def test_vector_index(rng):
    vectors, pieces, width, bits = map(int, rng.integers(1, (50, 9, 9, 9)))
    ours = solve("vector-index", vectors=vectors, dim=pieces * width, subvectors=pieces, bits=bits)
    assert ours["flat_bytes"] == np.zeros((vectors, pieces * width), np.float32).nbytes
    assert ours["code_bytes"] == np.packbits(np.zeros((vectors, pieces, bits), bool)).nbytes
    assert ours["codebook_bytes"] == np.zeros((pieces, 2**bits, width), np.float32).nbytes


@pytest.mark.parametrize("form", ["plain", "smooth"])
def test_tf_idf(rng, form):
    counts = rng.integers(0, 4, (6, 5)) + np.eye(6, 5, dtype=int)
    theirs = TfidfTransformer(norm=None, smooth_idf=form == "smooth").fit_transform(counts).toarray()
    theirs -= counts * (form == "plain")  # scikit-learn adds 1 to the plain idf too
    np.testing.assert_allclose(solve("tf-idf", counts=counts, idf_form=form)["weights"], theirs, atol=1e-12)


def test_info_nce(rng):
    similarities, temperature = rng.uniform(-1, 1, (rng.integers(1, 6), 6)), 10 ** rng.uniform(-3.5, 0)
    theirs = torch.nn.functional.cross_entropy(
        torch.tensor(similarities / temperature), torch.arange(len(similarities))
    )
    assert solve("info-nce", similarities=similarities, temperature=temperature)["loss"] == pytest.approx(theirs.item())
