"""How wrong a model is: the usual losses, and the entropies that they come from."""

import numpy as np

from khata.graph import (
    Named,
    Node,
    equal,
    log,
    log2,
    log10,
    mean,
    product,
    relu,
    relu_slope,
    sqrt,
    total,
    variable,
    where,
)
from khata.locale import Unit
from khata.locale.words import unit_name
from khata.sheet import MATRIX, VECTOR, Draw, Inputs, Sheet, calculation, choice, convention, number
from khata.topics.backprop.distributions import distribution
from khata.topics.backprop.slopes import check_slope

_SPELLINGS = {"bce": "binary-cross-entropy", "log-loss": "binary-cross-entropy", "squared": "mse", "svm": "hinge"}


def _zeros_as_ones(p: Node) -> Node:
    """For a log that is about to be multiplied by 0, since 0·ln 0 counts as 0."""
    return p if p.value.all() else where(p > 0, p, 1)


def _predictions(draw: Draw) -> Inputs:
    size, signs = draw.by_level(3, 3, 4), draw.shuffled([1, -1, draw.pick(1, -1), 1][: draw.by_level(3, 3, 4)])
    loss_fn = draw.by_level("mse", draw.pick("binary-cross-entropy", "hinge"), draw.pick(*_LOSSES))
    if loss_fn == "mse":
        targets = draw.vector(size, -2, 6, 1)
        predictions = [y + error for y, error in zip(targets, draw.distinct(size, -2, 2, 0.5), strict=True)]
    elif loss_fn == "hinge":
        margins = draw.shuffled([draw.number(1.2, 2.5), *draw.distinct(size - 1, -1.5, 0.9)])
        targets, predictions = [*signs], [y * margin + 0.0 for y, margin in zip(signs, margins, strict=True)]
    else:
        targets, predictions = [max(y, 0) for y in signs], draw.distinct(size, 0.1, 0.9, 0.05)
    inputs: Inputs = {"predictions": predictions, "targets": targets, "loss_fn": loss_fn}
    if draw.hard:
        inputs |= {"weights": draw.distinct(3, -2, 3, 0.5), "l2": draw.pick(0.01, 0.05, 0.1)}
    return inputs


def _squared(s: Sheet, predictions: Node, y: Node) -> tuple[Node, Node]:
    return (predictions - y) ** 2, 2 * (predictions - y)


def _binary(s: Sheet, predictions: Node, y: Node) -> tuple[Node, Node]:
    s.require(all(0 <= node.value.min() <= node.value.max() <= 1 for node in (predictions, y)), "not-probabilities")
    p, q = predictions, 1 - predictions
    s.require(((p.value > 0) | (y.value == 0)) & ((q.value > 0) | (y.value == 1)), "infinite")
    p, q = _zeros_as_ones(p), _zeros_as_ones(q)
    return -s.trap(y * s.ln(p) + (1 - y) * s.ln(q), negatives_dropped=y * s.ln(p)), (1 - y) / q - y / p


def _hinge(s: Sheet, predictions: Node, y: Node) -> tuple[Node, Node]:
    s.require(abs(y.value) == 1, "not-signs")
    shortfall = s.step("shortfall", 1 - y * predictions, "d")
    return s.trap(relu(shortfall), not_clamped=shortfall), -y * relu_slope(shortfall)


_LOSSES = {"mse": _squared, "binary-cross-entropy": _binary, "hinge": _hinge}  # each gives its losses and their slopes


@calculation("loss", _predictions)
def loss(
    s: Sheet,
    predictions: Named = number("ŷ", VECTOR),
    targets: Node = number("y", VECTOR),
    loss_fn: str = choice(*_LOSSES, default="mse", spellings=_SPELLINGS),
    weights: Node | None = number("w", VECTOR | MATRIX, default=None),
    l2: Node = number("λ", default=None, least=0),
    penalty_form: str = convention("whole", "half", when="l2"),
) -> None:
    s.same_shape("predictions", "targets")
    s.needs("l2", "weights")
    s.needs("weights", "l2")
    s.assume(loss_fn)
    losses, slopes = _LOSSES[loss_fn](s, predictions, targets)
    losses = s.result("losses", losses, "ℓ")
    fit, slopes = s.trap((mean(losses), slopes / variable("n", len(losses))), mean_dropped=(total(losses), slopes))
    if loss_fn == "mse":
        fit = s.trap(fit, root_taken=lambda: sqrt(fit))
    if weights is not None:
        fit = s.result("data_loss", fit, "L_data")
        size = s.trap(total(weights**2), penalty_not_squared=total(abs(weights)))
        fit = fit + s.result("penalty", l2 * size if penalty_form == "whole" else l2 / 2 * size, "R")
    whole = s.result("loss", fit, "L", aka="MSE, BCE, cost, J")
    check_slope(s, whole, predictions, s.result("grad", slopes, "∂L/∂ŷ", aka="gradient"))
    worst = int(np.argmax(losses.value))
    if losses[worst] > 0:
        s.meaning("worst", n=worst, share=losses[worst] / total(losses))
    else:
        s.meaning("perfect")
    s.picture("bars", values=losses, marked=worst)
    s.ask("losses", "loss")


def _distributions(draw: Draw) -> Inputs:
    size, step = draw.by_level(3, 3, 4), draw.by_level(0.1, 0.1, 0.05)
    p, q = draw.distribution(size, step), draw.distribution(size, step)
    if sorted(p) == sorted(q):
        return _distributions(draw)
    inputs = {"p": p, "units": draw.pick("nats", "bits")}
    return inputs if draw.easy else {**inputs, "q": q}


@calculation("entropy", _distributions)
def entropy(
    s: Sheet,
    p: Node = number("p", VECTOR, least=0, most=1),
    q: Node | None = number("q", VECTOR, default=None, least=0, most=1),
    units: str = convention("nats", "bits"),
) -> None:
    s.same_shape("p", "q")
    p = distribution(p, "p")
    logarithm, unit = s.trap({"nats": log, "bits": log2}[units], wrong_log_base=log10), Unit(units)
    if not p.value.all():
        s.assume("zeros")
    logs = s.step("logs", logarithm(_zeros_as_ones(p)), "a")
    h = s.result("entropy", s.trap(-total(p * logs), not_weighted=-mean(logs)), "H", unit)
    s.check("one-log", lambda: equal(-logarithm(product(p**p)), h))
    s.meaning("outcomes", outcomes=float(1 / np.prod(p.value**p.value)), size=len(p))
    s.picture("bars", values=p, marked=int(np.argmax(p.value)))
    if q is None:
        return
    q = distribution(q, "q")
    s.require((q.value > 0) | (p.value == 0), "infinite")
    model_logs = s.step("model_logs", logarithm(_zeros_as_ones(q)), "b")
    swapped = s.slips("p-and-q-swapped")
    cross = s.result("cross_entropy", -total(q * logs if swapped else p * model_logs), "C", unit, aka="CE")
    gaps = q * (model_logs - logs) if swapped else p * (logs - model_logs)
    kl = s.result("kl", s.trap(total(gaps), entropy_not_subtracted=cross), "KL", unit, aka="D_KL, divergence")
    s.check("parts", lambda: equal(h + kl, cross))
    s.meaning("extra", kl=kl, unit=unit_name(unit.value, kl.value))
