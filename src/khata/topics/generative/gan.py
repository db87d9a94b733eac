"""The best discriminator for a fixed generator, and the value of the game that they then play."""

import numpy as np

from khata.graph import Node, added, equal, log, quotients, total
from khata.locale import Unit
from khata.sheet import VECTOR, Draw, Inputs, Sheet, calculation, number
from khata.topics.backprop.distributions import distribution


def _densities(draw: Draw) -> Inputs:
    real, fake = draw.distinct(2, 0.1, draw.by_level(0.9, 0.95, 2.5), draw.by_level(0.1, 0.05, 0.01))
    return {"p_data": real, "p_g": fake}


@calculation("discriminator", _densities)
def discriminator(s: Sheet, p_data: Node = number("p_data", least=0), p_g: Node = number("p_g", least=0)) -> None:
    s.require(p_data or p_g, "both-zero")
    share = s.trap(p_data, generator_on_top=p_g) / (p_data + p_g)
    best = s.result("best", s.trap(share, odds_for_probability=lambda: p_data / p_g), "D", aka="D*")
    s.check("complement", lambda: equal(best + p_g / (p_data + p_g), 1))
    s.meaning("real" if best > 0.5 else "fake" if best < 0.5 else "even", best=best)


def _distributions(draw: Draw) -> Inputs:
    size, step = draw.by_level(2, 3, 3), draw.by_level(0.1, 0.1, 0.05)
    real = draw.shuffled([*draw.distribution(2, step), 0]) if draw.hard else draw.distribution(size, step)
    fake = draw.distribution(size, step)
    return {"p_data": real, "p_g": fake} if abs(real[0] - fake[0]) > 0.15 else _distributions(draw)


def _expected_log(s: Sheet, p: Node, *ratio: Node) -> Node:
    """Σ p·ln of a vector, or of a ratio of two, over the outcomes that p can give, since 0·ln 0 is 0."""

    def term(p: Node, top: Node, bottom: Node | None = None) -> Node:
        return p * s.ln(top if bottom is None else top / bottom)

    if p.value.all():
        return total(term(p, *ratio))
    return added(term(*(vector[n] for vector in (p, *ratio))) for n in np.flatnonzero(p.value).tolist())


@calculation("gan", _distributions)
def gan(
    s: Sheet,
    p_data: Node = number("p", VECTOR, least=0, most=1, entries=500),
    p_g: Node = number("q", VECTOR, least=0, most=1, entries=500),
) -> None:
    s.same_shape("p_data", "p_g")
    p, q = distribution(p_data, "p_data"), distribution(p_g, "p_g")
    s.assume("zeros")
    best = s.result("discriminator", quotients(s.trap(p, generator_on_top=q), p + q, 0.5), "D", aka="D*")
    on_real = s.step("real_term", _expected_log(s, p, best), "V_real", Unit.NATS)
    lost = ((best.value > 1 - 1e-6) & (q.value > 0)).any()  # in 1 − D, to cancellation
    doubt = s.step("doubt", quotients(q, p + q, 0.5) if lost else 1 - best, "D′")
    on_fake = s.step("fake_term", _expected_log(s, q, doubt), "V_fake", Unit.NATS)
    value = s.result("value", on_real + on_fake, "V", Unit.NATS)
    mixture = s.step("mixture", (p + q) / 2, "m")
    from_real = s.step("kl_data", _expected_log(s, p, p, mixture), "KL_p", Unit.NATS)
    both = from_real + s.step("kl_g", _expected_log(s, q, q, mixture), "KL_q", Unit.NATS)
    js = s.result("js", s.trap(both / 2, half_dropped=both), "JS", Unit.NATS, aka="JSD")
    s.check("identity", lambda: equal(-log(4) + 2 * js, value))
    s.meaning("apart" if js > 0 else "matched", share=js.value / log(2).value)
    s.ask("discriminator", "value", "js")
