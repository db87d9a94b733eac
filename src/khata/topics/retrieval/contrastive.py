"""The contrastive loss that embedding models are trained with."""

import numpy as np

from khata.graph import Node, diagonal, equal, exp, log, mean, total
from khata.locale import Unit
from khata.sheet import MATRIX, VECTOR, Draw, Inputs, Sheet, calculation, number
from khata.topics.backprop.softmax import TINY, softmax_steps


def _batch(draw: Draw) -> Inputs:
    size, rows = draw.by_level(3, 4, 3), []
    for query in range(draw.by_level(1, 1, draw.whole(2, 3))):
        row = draw.distinct(size - 1, 0.1, 0.6, draw.by_level(0.1, 0.05, 0.1))
        rows.append([*row[:query], draw.number(0.7, 0.9), *row[query:]])
    return {"similarities": rows if draw.hard else rows[0], "temperature": draw.pick(0.2, 0.25, 0.5)}


@calculation("info-nce", _batch)
def info_nce(
    s: Sheet, similarities: Node = number("s", VECTOR | MATRIX), temperature: Node = number("τ", default=1, above=0)
) -> None:
    *rows, candidates = similarities.shape
    s.require(not rows or rows[0] <= candidates, "too-many-rows")
    s.assume("diagonal" if rows else "first")
    z = s.trap(
        similarities / temperature,
        multiplied_by_temperature=similarities * temperature,
        temperature_dropped=similarities,
    )
    shifted, summed, quotient = softmax_steps(s, s.result("logits", z, "z"))
    p = s.result("probs", quotient, "p", aka="softmax")
    right, own = (diagonal(p), diagonal(shifted)) if rows else (p[0], shifted[0])
    losses = -s.ln(right) if np.min(right.value) > TINY else s.ln(summed) - own
    losses = s.trap(losses, positive_left_out=lambda: log(summed - exp(own)) - own)
    if rows:
        losses = s.step("losses", losses, "ℓ", Unit.NATS)
        losses = s.trap(mean(losses), batch_mean_dropped=total(losses))
    loss = s.result("loss", losses, "L", Unit.NATS, aka="InfoNCE")
    s.check("log-sum", lambda: equal(mean(log(summed) - own) if rows else log(summed) - own, loss))
    s.meaning("picks", p=float(np.mean(right.value)), candidates=candidates, chance=log(candidates))
    s.picture("bars", values=p[0] if rows else p, marked=0)
    s.ask("probs", "loss")
