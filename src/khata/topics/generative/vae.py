"""A variational autoencoder's loss, and its reparameterised sample."""

from khata.graph import Node, equal, exp, log, total
from khata.locale import Unit
from khata.sheet import SCALAR, VECTOR, Draw, Inputs, Sheet, calculation, number


def _posterior(draw: Draw) -> Inputs:
    size = draw.by_level(2, 2, 3)
    inputs: Inputs = {"mu": draw.vector(size, -1.5, 1.5, 0.5 if draw.easy else 0.1, zero=False)}
    if draw.hard:
        inputs |= {"logvar": draw.vector(size, -2, 1, 0.2, zero=False), "beta": draw.pick(0.5, 2, 4)}
    else:
        inputs["sigma"] = [draw.pick(0.2, 0.4, 0.5, 0.8, 1.5, 2) for _ in range(size)]
    if draw.easy:
        return inputs
    return {**inputs, "log_likelihood": draw.number(-30, -5), "noise": draw.vector(size, -1.5, 1.5, zero=False)}


@calculation("vae", _posterior)
def vae(
    s: Sheet,
    mu: Node = number("μ", SCALAR | VECTOR),
    sigma: Node = number("σ", SCALAR | VECTOR, default=None, above=0),
    logvar: Node | None = number("λ", SCALAR | VECTOR, default=None),
    log_likelihood: Node | None = number("LL", default=None, unit=Unit.NATS),
    beta: Node = number("β", default=1, least=0),
    noise: Node | None = number("ε", SCALAR | VECTOR, default=None),
) -> None:
    s.either("sigma", "logvar")
    s.same_shape("mu", "sigma", "logvar", "noise")
    if logvar is None:
        variance = s.step("variance", s.trap(sigma**2, sigma_for_variance=sigma), "v", aka="var, σ²")
        logged = s.ln(variance)
    else:
        logged = s.trap(logvar, sigma_for_variance=logvar / 2)
        variance = s.step("variance", exp(logged), "v", aka="var, σ²")
    doubled = mu**2 + variance - logged - 1
    each = s.result("kl_per_dim", s.trap(doubled / 2, half_dropped=doubled), "k", Unit.NATS)
    kl = s.result("kl", total(each) if each.ndim else each, "KL", Unit.NATS, aka="D_KL")
    if log_likelihood is not None:
        s.result("elbo", s.trap(log_likelihood - kl, kl_added_to_elbo=log_likelihood + kl), "ELBO", Unit.NATS)
        s.result("loss", -log_likelihood + beta * kl, "L", Unit.NATS)
    if noise is not None:
        sigma = sigma if logvar is None else s.step("sigma", exp(logvar / 2), "σ", aka="std")
        s.result("z", mu + s.trap(sigma, variance_scales_noise=variance) * noise, "z", aka="sample")
    spread = variance - 1 - (log(variance) if logvar is None else logvar)
    s.check("two-parts", lambda: equal(total(mu**2) / 2 + total(spread) / 2, kl))
    s.meaning("price" if kl else "prior", kl=kl)
    s.ask(*(("kl_per_dim", "z", "kl") if log_likelihood is None else ("z", "elbo", "loss")))
