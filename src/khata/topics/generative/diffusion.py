"""Diffusion: noising a sample, guiding the predicted noise, and stepping back towards the data."""

from typing import Any

import numpy as np

from khata.graph import Node, Operation, cumprod, cumsum, equal, exp, log, maximum, procedure, sqrt, total
from khata.graph.terms import call
from khata.sheet import SCALAR, VECTOR, Draw, Inputs, Sheet, calculation, convention, count, number

MOST_STEPS = 100_000

linspace = Operation("linspace", np.linspace, call("linspace"), "np.linspace({all})")
at_step = Operation("at_step", lambda values, t: values.item(t - 1), None, "{0}[{1} - 1]", moves=True, operands=1)


@procedure
def nearest_to_one(snr: Any) -> int:
    return int(np.argmin(np.round(np.abs(snr - 1), 12))) + 1


def _schedule(draw: Draw) -> Inputs:
    if draw.hard:
        start, gap, steps = draw.pick(0.02, 0.04, 0.05, 0.1), draw.pick(0.02, 0.03, 0.04, 0.05), draw.whole(4, 5)
        inputs: Inputs = {"beta_start": start, "beta_end": round(start + gap * (steps - 1), 2), "steps": steps}
        return {
            **inputs,
            "t": draw.whole(3, steps),
            "x0": draw.distinct(2, 0.5, 2),
            "noise": draw.distinct(2, -1.5, -0.2),
        }
    inputs = {"betas": sorted(draw.distinct(draw.by_level(3, 4, 4), 0.05, 0.4, 0.05))}
    if draw.easy:
        return inputs
    return {**inputs, "t": draw.whole(2, 3), "x0": draw.number(0.5, 2, 0.5), "noise": draw.number(-1, 1, zero=False)}


def _balance_step(s: Sheet, snr: Node) -> Node:
    """SNR only falls, so the step nearest to 1 is shown between its neighbours."""
    balance = nearest_to_one(snr)
    around = range(max(balance.value - 1, 1), min(balance.value + 1, len(snr)) + 1)
    s.table("near-one", ["t", "SNR", "|SNR − 1|"], [[t, snr.value[t - 1], abs(snr.value[t - 1] - 1)] for t in around])
    return s.result("balance_step", balance, "t_bal")


@calculation("diffusion", _schedule)
def diffusion(
    s: Sheet,
    betas: Node = number("β", VECTOR, default=None, least=0, most=1, entries=MOST_STEPS),
    beta_start: Node | None = number("β_start", default=None, above=0, most=1),
    beta_end: Node | None = number("β_end", default=None, least=0, most=1),
    steps: Node | None = count("T", default=None, most=MOST_STEPS),
    t: Node | None = count("t", default=None),
    x0: Node = number("x_0", SCALAR | VECTOR, default=None),
    noise: Node = number("ε", SCALAR | VECTOR, default=None),
) -> None:
    for part in ("beta_start", "beta_end", "steps"):
        s.require("betas" not in s.inputs or part not in s.inputs, "two-schedules", name=part)
        s.needs(part, "beta_start", "beta_end", "steps")
    s.either("betas", "beta_start")
    s.same_shape("x0", "noise")
    s.assume("from-one")
    if steps:
        betas = s.step("betas", linspace(beta_start, beta_end, steps), "β")
    s.require(betas.value[0] > 0, "no-noise")
    s.require(not t or t <= len(betas), "past-the-end", last=len(betas), name="steps" if steps else "betas")
    alphas = s.step("alphas", 1 - betas, "α", aka="alpha")
    running = s.trap(cumprod(alphas), betas_summed=lambda: 1 - cumsum(betas), product_dropped=alphas)
    kept = s.result("alpha_bar", running, "ᾱ", aka="abar, a_bar, alpha bar, alphas_cumprod")
    snr = s.result("snr", kept / (1 - kept), "SNR")
    alphas.first = kept.first = snr.first = 1
    balance = _balance_step(s, snr)
    if t:  # summed betas can pass 1, and their root must not end the run
        now = s.step("alpha_bar_t", s.trap(at_step(kept, t), betas_summed=lambda: maximum(at_step(kept, t), 0)), "ᾱ_t")
    if s.has_all("x_t", "t", "x0", "noise"):
        noisy = s.trap(sqrt(now) * x0 + sqrt(1 - now) * noise, square_root_dropped=now * x0 + (1 - now) * noise)
        s.result("x_t", noisy, "x_t")
    last = kept[len(kept) - 1]
    s.check("by-logs", lambda: equal(exp(total(log(alphas))), last))
    s.meaning("fades", last=last, balance=balance)
    s.picture("curve", values=snr, first=1, marked=balance.value - 1, log=bool(snr.value.min() > 0))
    s.ask(*(("balance_step",) if len(betas) > 12 else ("alpha_bar", "snr")), "x_t")


def _predicted_clean(s: Sheet, x_t: Node, noise: Node, alpha_bar: Node) -> Node:
    """The noising formula solved for x₀, with the check that noises it again."""
    signal, spread = s.trap((sqrt(alpha_bar), sqrt(1 - alpha_bar)), square_root_dropped=(alpha_bar, 1 - alpha_bar))
    clean = s.result("x0", (x_t - spread * noise) / signal, "x̂_0", aka="x_0")
    s.check("noised-again", lambda: equal(signal * clean, x_t - spread * noise))
    return clean


def _two_predictions(draw: Draw) -> Inputs:
    size = draw.by_level(2, 3, 2)
    values = draw.distinct(2 * size, -0.9, 0.9)
    inputs = {
        "uncond": values[:size],
        "cond": values[size:],
        "scale": draw.pick(2, 3, 4, 5) if draw.easy else draw.pick(1.5, 2.5, 3, 7.5),
    }
    if draw.hard:
        return {
            **inputs,
            "x_t": draw.vector(size, -1.5, 1.5, zero=False),
            "alpha_bar": draw.pick(0.25, 0.36, 0.64, 0.81),
        }
    return inputs if draw.easy else {**inputs, "form": draw.pick("difference", "one-plus")}


@calculation("guidance", _two_predictions)
def guidance(
    s: Sheet,
    uncond: Node = number("ε_u", SCALAR | VECTOR),
    cond: Node = number("ε_c", SCALAR | VECTOR),
    scale: Node = number("w"),
    x_t: Node = number("x_t", SCALAR | VECTOR, default=None),
    alpha_bar: Node = number("ᾱ_t", default=None, above=0, most=1),
    form: str = convention("difference", "one-plus"),
) -> None:
    s.same_shape("uncond", "cond", "x_t")
    plain, prompted = s.trap((uncond, cond), predictions_swapped=(cond, uncond))
    if form == "difference":
        guided = plain + scale * s.step("direction", s.trap(prompted - plain, difference_dropped=cond), "Δ")
    else:
        guided = (1 + scale) * prompted - scale * plain
    guided = s.result("guided", guided, "ε̂")
    past = scale - 1 if form == "difference" else scale
    s.check("from-cond", lambda: equal(cond + past * (cond - uncond), guided))
    if s.has_all("x0", "x_t", "alpha_bar"):
        _predicted_clean(s, x_t, guided, alpha_bar)
    s.meaning("past" if past > 0 else "short" if past else "at", past=past)
    s.ask("guided", "x0")


def _denoising_step(draw: Draw) -> Inputs:
    now, before = sorted(draw.shuffled((0.16, 0.25, 0.36, 0.49, 0.64, 0.81))[:2])
    x_t, noise, fresh = (draw.vector(2, -1.5, 1.5, zero=False) for _ in range(3))
    inputs = {"alpha_bar": now, "alpha_bar_prev": before}
    if draw.hard:
        return {"x_t": x_t, "noise": noise, **inputs, "eta": draw.pick(0.5, 1), "fresh_noise": fresh}
    return {"x_t": x_t[0], "noise": noise[0], **inputs} if draw.easy else {"x_t": x_t, "noise": noise, **inputs}


@calculation("ddim-step", _denoising_step)
def ddim_step(
    s: Sheet,
    x_t: Node = number("x_t", SCALAR | VECTOR),
    noise: Node = number("ε̂", SCALAR | VECTOR),
    alpha_bar: Node = number("ᾱ_t", above=0, below=1),
    alpha_bar_prev: Node = number("ᾱ_s", above=0, most=1),
    eta: Node = number("η", default=0, least=0, most=1),
    fresh_noise: Node = number("z", SCALAR | VECTOR, default=None),
) -> None:
    s.same_shape("x_t", "noise", "fresh_noise")
    s.require(alpha_bar <= alpha_bar_prev, "wrong-way")
    s.require(not eta or "fresh_noise" in s.inputs, "no-fresh-noise")
    clean = _predicted_clean(s, x_t, noise, alpha_bar)
    room = 1 - s.trap(alpha_bar_prev, old_noise_level_kept=alpha_bar)
    if eta:
        variance = (1 - alpha_bar_prev) / (1 - alpha_bar) * (1 - alpha_bar / alpha_bar_prev)
        sigma = s.result("sigma", eta * sqrt(variance), "σ")
        room = s.trap(room - sigma**2, sigma_not_subtracted=room)
    else:
        s.assume("deterministic")
    direction = s.step("direction", sqrt(room if room >= 0 else maximum(room, 0)) * noise, "d")
    earlier = sqrt(alpha_bar_prev) * clean + direction
    s.result("x_prev", earlier + sigma * fresh_noise if eta else earlier, "x_s")
    s.meaning("random" if eta else "fixed", now=alpha_bar, before=alpha_bar_prev)
    s.ask("x0", "x_prev")
