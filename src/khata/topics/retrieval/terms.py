"""Scoring documents by the terms that they hold: BM25 and TF-IDF."""

import numpy as np

from khata.graph import Node, column, largest, maximum, mean
from khata.sheet import MATRIX, VECTOR, Draw, Inputs, Sheet, calculation, convention, count, number


def _search(draw: Draw) -> Inputs:
    documents, terms, scored = draw.whole(5, 6), draw.by_level(1, 2, 3), draw.by_level(1, 2, 2)
    lengths = [draw.whole(10, 40, 2) for _ in range(documents - 1)]
    lengths.append(10 + -(sum(lengths) + 10) % documents)  # so that the mean is whole
    tf = [[draw.whole(2, 3), *(draw.whole(0, 3) for _ in range(terms - 1))] for _ in range(scored)]
    inputs = {"lengths": lengths, "df": [int(df) for df in draw.distinct(terms, scored, 4, 1)], "tf": tf}
    if lengths[0] * documents == sum(lengths):
        return _search(draw)
    return {**inputs, "k1": draw.pick(1.2, 2), "b": draw.pick(0.5, 0.75)} if draw.hard else inputs


@calculation("bm25", _search)
def bm25(
    s: Sheet,
    lengths: Node = number("ℓ", VECTOR, least=0),
    df: Node = count("df", VECTOR, least=0, entries=1000),
    tf: Node = count("tf", MATRIX, least=0, entries=20_000),
    k1: Node = number("k_1", default=1.5, least=0),
    b: Node = number("b", default=0.75, least=0, most=1),
    idf_form: str = convention("lucene", "classic"),
) -> None:
    if len(df) == len(tf) == 1 < tf.shape[1]:  # one term's counts, typed along a line
        tf = tf.T
    s.require(tf.shape[1] == len(df), "one-count-a-term", terms=len(df))
    s.require(len(tf) <= len(lengths), "too-many-rows")
    s.require(df <= len(lengths), "df-too-large", documents=len(lengths))
    s.require(lengths.value.any(), "all-empty")
    s.require(np.count_nonzero(tf.value, 0) <= df.value, "df-too-small")
    own = lengths if len(tf) == len(lengths) else lengths[: len(tf)]
    s.require(tf.value.max(1) <= own.value, "tf-too-large")
    s.assume("numerator")
    documents = s.step("documents", len(lengths), "N")
    avgdl = s.result("avgdl", mean(lengths), "avgdl")
    odds = (documents - df + 0.5) / (df + 0.5)
    idf = s.result("idf", s.ln(1 + odds if idf_form == "lucene" else odds), "idf")
    damping = s.step("damping", s.trap(k1 * (1 - b + b * own / avgdl), length_ignored=k1 + 0 * own), "K")
    below = tf + column(damping)
    below = below if below.value.all() else maximum(below, 1)  # an absent term scores 0, even where K is 0
    weights = s.step("weights", s.trap(tf * (k1 + 1) / below, linear_tf=tf, k1_plus_one_dropped=tf / below), "W")
    scores = s.result("scores", weights @ idf, "s", aka="score, BM25")
    s.check("saturates", lambda: largest(weights) <= k1 + 1)
    s.meaning(
        "best" if len(tf) > 1 else "one", best=int(np.argmax(scores.value)), score=largest(scores), most=k1.value + 1
    )
    s.ask("avgdl", "idf", "scores")
