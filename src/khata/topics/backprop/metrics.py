"""Judging a classifier from its confusion matrix."""

from khata.graph import Node, diagonal, equal, mean, quotients, total
from khata.locale import Unit
from khata.sheet import MATRIX, Draw, Inputs, Sheet, calculation, choice, convention, count


def _confusion(draw: Draw) -> Inputs:
    """One common class that spills into a rare one, so that the averages really differ."""
    step = draw.by_level(2, 1, 1)
    common, spilt, rare = draw.whole(40, 90, step), draw.whole(12, 24, step), draw.whole(6, 12, step)
    rows = [[common, spilt], [draw.whole(step, 4, step), rare]]
    if not draw.easy:
        rows = [[*row, draw.whole(0, 3)] for row in rows] + [[draw.whole(4, 9), draw.whole(1, 5), draw.whole(8, 25)]]
    order = draw.shuffled(range(len(rows)))
    rows = [[rows[i][j] for j in order] for i in order]
    return {"confusion": rows, "rows": "predicted"} if draw.hard and draw.chance() else {"confusion": rows}


@calculation("classification-metrics", _confusion)
def classification_metrics(
    s: Sheet,
    confusion: Node = count("C", MATRIX, least=0, entries=10_000),
    rows: str = choice("actual", "predicted", default="actual", spellings={"true": "actual"}),
    macro_form: str = convention("mean-of-f1", "f1-of-means"),
) -> None:
    s.require(confusion.shape[0] == confusion.shape[1], "not-square")
    s.require(confusion.value.sum() > 0, "no-examples")
    along = int(rows == "actual")
    along = s.trap(along, precision_recall_swapped=1 - along)
    hits = s.step("hits", diagonal(confusion), "TP")
    actual = s.step("actual", total(confusion, along), "a", aka="support")
    predicted = s.step("predicted", total(confusion, 1 - along), "b")
    if not hits.value.all():
        s.assume("zeros")
    accuracy = s.result("accuracy", total(hits) / total(actual), "A", Unit.FRACTION, aka="acc")
    precision = s.result("precision", quotients(hits, predicted), "P")
    recall = s.result("recall", quotients(hits, actual), "R")
    f1 = s.trap(quotients(2 * precision * recall, precision + recall), arithmetic_mean=(precision + recall) / 2)
    f1 = s.result("f1", f1, "F")
    p = s.result("macro_precision", mean(precision), "P_macro")
    r = s.result("macro_recall", mean(recall), "R_macro")
    macro = mean(f1) if macro_form == "mean-of-f1" or not p else 2 * p * r / (p + r)
    weighted = total(actual * f1) / total(actual)
    macro = s.result("macro_f1", s.trap(macro, micro_for_macro=accuracy, weighted_for_macro=weighted), "F_macro")
    micro = s.result("micro_f1", 2 * total(hits) / (total(actual) + total(predicted)), "F_micro")
    s.result("weighted_f1", weighted, "F_weighted")
    s.check("micro-is-accuracy", lambda: equal(micro, accuracy))
    s.meaning("weakest", accuracy=accuracy, macro=macro, n=int(f1.value.argmin()))
    s.picture("heatmap", values=confusion)
    s.ask("precision", "recall", "macro_f1")
