"""Judging a ranked list: recall, reciprocal rank and nDCG."""

from typing import Any

import numpy as np

from khata.graph import Node, mean, procedure, quotients, total, variable
from khata.sheet import MATRIX, VECTOR, Draw, Inputs, Sheet, calculation, convention, count, number

MOST_RANKS = 200_000  # in the ideal lists of all the queries


@procedure
def relevant_count(grades: Any) -> Any:
    return np.count_nonzero(grades, axis=1).tolist()


@procedure
def first_hit(grades: Any) -> Any:
    return ((np.argmax(grades > 0, axis=1) + 1) * grades.any(axis=1)).tolist()


@procedure
def best_order(grades: Any, relevant: Any, k: int) -> Any:
    unseen = [[1.0] * min(n - int(np.count_nonzero(row)), k) for row, n in zip(grades, relevant, strict=True)]
    return np.array([sorted([*row, *more, *[0.0] * k])[::-1][:k] for row, more in zip(grades, unseen, strict=True)])


def _result_lists(draw: Draw) -> Inputs:
    def row() -> list[int]:
        hits = [draw.whole(1, 3) if draw.hard else 1 for _ in range(draw.whole(2, 4 if draw.easy else 3))]
        grades = draw.shuffled([*hits, 0, 0, 0][:5])
        return grades if any(grades[:3]) and grades != sorted(grades, reverse=True) else row()

    rows = [row() for _ in range(draw.by_level(1, 2, 2))]
    inputs = {"relevance": rows, "relevant": [5 - grades.count(0) + draw.whole(0, 3) for grades in rows]}
    return {**inputs, "k": draw.whole(3, 4), "gain": draw.pick("linear", "exponential")} if draw.hard else inputs


@calculation("ranking", _result_lists)
def ranking(
    s: Sheet,
    relevance: Node = number("G", MATRIX, least=0, entries=10_000),
    relevant: Node | None = count("R", VECTOR, default=None, least=0, entries=10_000),
    k: Node | None = count("k", default=None, most=10_000),
    gain: str = convention("linear", "exponential"),
) -> None:
    def gains(grades: Node) -> Node:
        return grades if gain == "linear" else 2**grades - 1

    queries, listed = relevance.shape
    seen, k = relevant_count(relevance), k or Node(listed)
    relevant = s.step("relevant", seen, "R") if relevant is None else relevant
    s.require(len(relevant) == queries, "one-count-a-query")
    s.require(seen <= relevant, "too-few-relevant")
    depth = min(k.value, max(listed, *relevant.value))  # no rank past this can hold anything
    s.require(queries * depth <= MOST_RANKS, "too-deep", most=MOST_RANKS)
    s.assume("rules")
    top = relevance if k >= listed else relevance[:, : k.value]
    hits = s.step("hits", relevant_count(top), "h")
    recall = s.result("recall", s.trap(quotients(hits, relevant), divided_by_k=hits / k), "rec")
    first = s.step("first_hit", first_hit(top), "r")
    if not first.value.all():
        s.note("no-hit")
    reciprocal = s.result("reciprocal_rank", quotients(Node(1), first), "RR")
    ranks = variable("rank", np.arange(1.0, depth + 1))
    discount = s.step("discounts", 1 / s.trap(s.log2(ranks + 1), discounted_by_rank=ranks), "d")
    dcg = s.result("dcg", gains(top) @ (discount if depth <= listed else discount[:listed]), "DCG")
    ideal = s.trap(
        best_order(relevance, relevant, depth), ideal_from_retrieved_only=lambda: best_order(top, hits, depth)
    )
    idcg = s.result("idcg", gains(s.step("ideal", ideal, "G_best")) @ discount, "IDCG")
    ndcg = s.result("ndcg", quotients(dcg, idcg), "nDCG")
    found = s.result("mean_recall", mean(recall), "rec_mean")
    s.result("mrr", mean(reciprocal), "MRR")
    s.meaning("quality", recall=found, ndcg=s.result("mean_ndcg", mean(ndcg), "nDCG_mean"), k=k)
    s.check("at-most-ideal", lambda: total(dcg) <= total(idcg))
    s.ask("mean_recall", "mrr", "mean_ndcg")
