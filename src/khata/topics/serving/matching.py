"""Zero-shot matching as CLIP does it: cosines become logits, and logits become probabilities."""

import numpy as np

from khata.graph import Node, equal, total
from khata.sheet import MATRIX, VECTOR, Draw, Inputs, Sheet, calculation, number
from khata.topics.backprop.softmax import softmax_steps


def _cosines(draw: Draw) -> Inputs:
    if draw.hard:
        return {"cosines": [draw.distinct(3, 0.15, 0.35, 0.01) for _ in range(2)], "scale": draw.pick(20, 25, 50)}
    if draw.easy:
        return {"cosines": draw.distinct(3, 0.1, 0.5, 0.05), "scale": draw.pick(5, 10)}
    best = draw.number(0.22, 0.36, 0.01)
    return {"cosines": draw.shuffled([best, *(round(best - gap, 2) for gap in draw.distinct(2, 0.01, 0.05, 0.01))])}


@calculation("clip", _cosines)
def clip(
    s: Sheet,
    cosines: Node = number("c", VECTOR | MATRIX, least=-1, most=1),
    scale: Node = number("s", default=100, above=0),
) -> None:
    logits = s.result("logits", s.trap(scale * cosines, divided_by_scale=cosines / scale, scale_dropped=cosines), "z")
    *_, quotient = softmax_steps(s, logits)
    p = s.result("probs", quotient, "p", aka="softmax, probabilities")
    first, closeness = (p[0], cosines[0]) if p.ndim == 2 else (p, cosines)
    best = int(np.argmax(closeness.value))
    s.check("sums-to-one", lambda: equal(total(first), 1))
    s.meaning("rows" if p.ndim == 2 else "best", p=first[best], cosine=closeness[best], scale=scale)
    s.picture("bars", values=first, marked=best)
    s.ask("logits", "probs")
