"""Direct preference optimisation: learning from a chosen and a rejected answer."""

import numpy as np

from khata.graph import Node, absolute, equal, exp, maximum, mean, sigmoid
from khata.locale import Unit
from khata.sheet import SCALAR, VECTOR, Draw, Inputs, Sheet, calculation, number

STEEP = 20  # past this margin either way, the sigmoid has lost the digits that its log needs


def _preferences(draw: Draw) -> Inputs:
    pairs, step = draw.by_level(1, 1, 2), draw.by_level(1, 0.5, 0.5)
    values = draw.distinct(4 * pairs, -20, -8, step)
    names = ("chosen", "rejected", "ref_chosen", "ref_rejected")
    inputs = {name: values[n::4] if draw.hard else values[n] for n, name in enumerate(names)}
    if values[0] - values[1] == values[2] - values[3]:
        return _preferences(draw)
    return inputs if draw.easy else {**inputs, "beta": draw.pick(0.05, 0.2, 0.25)}


@calculation("dpo", _preferences)
def dpo(
    s: Sheet,
    chosen: Node = number("ℓ_w", SCALAR | VECTOR, most=0),
    rejected: Node = number("ℓ_l", SCALAR | VECTOR, most=0),
    ref_chosen: Node = number("ref_w", SCALAR | VECTOR, most=0),
    ref_rejected: Node = number("ref_l", SCALAR | VECTOR, most=0),
    beta: Node = number("β", default=0.1, above=0),
) -> None:
    s.same_shape("chosen", "rejected", "ref_chosen", "ref_rejected")
    weight = s.trap(beta, beta_dropped=1)
    gains = s.trap((chosen - ref_chosen, rejected - ref_rejected), reference_dropped=(chosen, rejected))
    won, lost = (
        s.result("chosen_reward", weight * gains[0], "r_w"),
        s.result("rejected_reward", weight * gains[1], "r_l"),
    )
    margin = s.result("margin", s.trap(won - lost, answers_swapped=lost - won), "m")
    agrees = s.result("probability", sigmoid(margin), "p")
    steep = np.max(abs(margin.value)) > STEEP
    losses = maximum(-margin, 0) + s.ln(1 + exp(-absolute(margin))) if steep else -s.ln(agrees)
    loss = mean(s.step("losses", losses, "L_each", Unit.NATS)) if margin.ndim else losses
    s.result("loss", loss, "L", Unit.NATS)
    s.check("regrouped", lambda: equal(beta * (chosen - rejected - (ref_chosen - ref_rejected)), margin))
    s.meaning("batch" if margin.ndim else "ahead" if margin > 0 else "behind", p=float(np.mean(agrees.value)))
    s.ask("margin", "loss")
