"""Average precision: the area under a detector's precision-recall curve."""

from typing import Any

import numpy as np

from khata.graph import Node, Operation, cumsum, equal, mean, procedure, ranked, same, total
from khata.graph.terms import call
from khata.sheet import VECTOR, Draw, Inputs, Sheet, calculation, convention, count, number

MOST_DETECTIONS = 10_000


def _envelope(precision: Any) -> Any:
    return np.maximum.accumulate(np.asarray(precision, float)[::-1])[::-1]


def _envelope_pull(upstream: Any, precision: Any, best: Any) -> Any:
    """Each entry of the envelope is a copy of the next peak, so its gradient goes there."""
    peaks = np.flatnonzero(precision == best)
    return np.bincount(peaks[np.searchsorted(peaks, np.arange(len(best)))], upstream, len(best))


envelope = Operation(
    "envelope", _envelope, call("envelope"), "np.maximum.accumulate({0}[::-1])[::-1]", pull=(_envelope_pull,)
)
ranks = Operation("ranks", lambda hits: np.arange(1.0, len(hits) + 1), None, "np.arange(1, len({0}) + 1)")


@procedure
def first_to_reach(found: Any, objects: int) -> Any:
    """For each recall of 0, 0.1 … 1 that is reached at all, the first detection that reaches it."""
    return [int(np.argmax(10 * found >= tenth * objects)) for tenth in range(11) if 10 * found[-1] >= tenth * objects]


def _ranked_detections(draw: Draw) -> Inputs:
    """A miss early on and two hits in a row after it, so that interpolation has something to do."""
    size = draw.by_level(draw.pick(5, 6, 6, 7), draw.pick(6, 7), 7)
    hits = [int(draw.chance(0.6)) for _ in range(size - 3)]
    at = draw.whole(1, len(hits))
    hits[at:at] = [0, 1, 1]
    inputs: Inputs = {"hits": hits, "objects": sum(hits) + draw.whole(1, 4)}
    if not draw.hard:
        return inputs
    order, scores = draw.shuffled(range(size)), sorted(draw.distinct(size, 0.3, 0.95, 0.05), reverse=True)
    shuffled = {"hits": [hits[n] for n in order], "scores": [scores[n] for n in order]}
    return {**inputs, **shuffled, "interpolation": draw.pick("all-points", "11-point")}


@calculation("average-precision", _ranked_detections)
def average_precision(
    s: Sheet,
    hits: Node = count("y", VECTOR, least=0, most=1, entries=MOST_DETECTIONS),
    objects: Node | None = count("N", default=None),
    scores: Node | None = number("s", VECTOR, default=None, entries=MOST_DETECTIONS),
    interpolation: str = convention("all-points", "11-point", also=("none",)),
) -> None:
    s.same_shape("hits", "scores")
    s.require(objects or hits.value.any(), "nothing-to-find")
    s.require(not objects or total(hits) <= objects, "too-few-objects")
    s.assume("in-order" if scores is None else "by-score")
    if scores is not None:
        hits = s.step("sorted", s.trap(hits[s.step("order", ranked(scores), "o")], not_sorted=hits), "y′")
    objects = (
        s.trap(objects, missed_objects_ignored=lambda: total(hits)) if objects else s.step("objects", total(hits), "N")
    )
    found, seen = s.step("found", cumsum(hits), "TP"), s.step("ranks", ranks(hits), "k")
    best = precision = s.result("precision", found / seen, "P")
    recall = s.result("recall", found / objects, "R")
    if interpolation != "none":
        best = s.step("envelope", s.trap(envelope, interpolation_dropped=same)(precision), "P̂")
        s.note("envelope")
    if interpolation == "11-point":
        area = total(s.step("levels", best[first_to_reach(found, objects)], "Q")) / 11
    else:
        area = total(best * hits) / objects
    area = s.result("ap", s.trap(area, every_rank_averaged=lambda: mean(best)), "AP")
    s.check("same-hits", lambda: equal(precision[len(hits) - 1] * len(hits), recall[len(hits) - 1] * objects))
    s.meaning("all-found" if found.value[-1] == objects.value else "some-missed", ap=area, recall=recall[-1])
    s.picture("curve", values=precision, first=1, marked=None, log=False, across="rank")
    s.ask("precision", "recall", "ap")
