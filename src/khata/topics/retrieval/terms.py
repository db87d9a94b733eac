"""Scoring documents by the terms that they hold: BM25 and TF-IDF."""

from typing import Any

import numpy as np

from khata.graph import Node, column, equal, largest, log, maximum, mean, named, procedure, total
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
    own = lengths if len(tf) == len(lengths) else named("scored_lengths", lengths[: len(tf)], "dl")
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


@procedure
def documents_with(counts: Any) -> Any:
    return np.count_nonzero(counts, axis=0).tolist()


def _term_counts(draw: Draw) -> Inputs:
    if draw.easy:
        df = [draw.pick(10, 20, 50), draw.pick(100, 200, 250)]
        return {"counts": [[draw.whole(2, 6), draw.whole(2, 9)]], "documents": draw.pick(500, 1000, 2000), "df": df}
    terms = [draw.shuffled([draw.whole(2, 4), draw.whole(0, held), 0]) for held in (0, 3, 2)]
    counts = [list(row) for row in zip(*draw.shuffled(terms), strict=True)]
    forms = {"tf_form": draw.pick("raw", "relative"), "idf_form": draw.pick("plain", "smooth")} if draw.hard else {}
    return {"counts": counts, **forms} if all(map(any, counts)) else _term_counts(draw)


@calculation("tf-idf", _term_counts)
def tf_idf(
    s: Sheet,
    counts: Node = count("C", MATRIX, least=0, entries=20_000),
    documents: Node = count("N", default=None),
    df: Node | None = count("df", VECTOR, default=None, least=0, entries=20_000),
    tf_form: str = convention("raw", "relative"),
    idf_form: str = convention("plain", "smooth"),
) -> None:
    s.needs("documents", "df")
    s.needs("df", "documents")
    held = documents_with(counts)
    if df is None:
        documents = s.step("documents", len(counts), "N")
        df = s.step("df", s.trap(held, occurrences_for_documents=total(counts, 0)), "df")
    else:
        s.require(len(df) == len(held), "one-df-a-term")
        s.require(
            documents >= len(counts) and (df <= documents).value.all() and (held <= df).value.all(), "df-does-not-fit"
        )
    s.require(idf_form == "smooth" or df.value.all(), "unseen-term", name="df" if "df" in s.inputs else "counts")
    s.require(tf_form == "raw" or counts.value.any(1), "empty-document")
    tf = s.result("tf", counts if tf_form == "raw" else counts / column(total(counts, 1)), "tf")
    rarity = documents / df if idf_form == "plain" else (1 + documents) / (1 + df)
    logged = s.trap(s.ln(rarity), log_dropped=rarity, ratio_inverted=log(1 / rarity))
    idf = s.result("idf", logged if idf_form == "plain" else logged + 1, "idf")
    weights = s.result("weights", tf * idf, "W", aka="tf-idf, tfidf")
    s.check("by-term", lambda: equal(total(tf, 0) @ idf, total(weights)))
    document, term = map(int, np.unravel_index(np.argmax(weights.value), weights.shape))
    s.meaning("heaviest" if weights.value.any() else "all-common", document=document, term=term)
    s.ask("idf", "weights")
