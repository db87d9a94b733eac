"""Softmax as it is done by hand, and the cross-entropy loss that follows it."""

import numpy as np

from khata.graph import (
    Node,
    Operation,
    column,
    equal,
    exp,
    largest,
    mean,
    one_hot,
    pick,
    reshape,
    sigmoid,
    total,
    variable,
)
from khata.graph.terms import call
from khata.locale import Unit, Words
from khata.sheet import MATRIX, SCALAR, VECTOR, Draw, Inputs, Sheet, calculation, convention, count, number

TINY = 1e-300  # a probability below this has lost its digits, so its log is taken from the logit
SATURATED = 15  # past this logit 1 − σ(z) loses its digits, likewise

softplus = Operation(
    "softplus",
    lambda x: np.logaddexp(0, x),
    call("softplus"),
    "np.logaddexp(0, {0})",
    local=(lambda x, y: sigmoid(x),),
)

_titles = Words("topics/backprop/softmax", ("shared",))


def per_row(reduced: Node) -> Node:
    """A value for each row, stood on end to meet its matrix. A vector's one value needs no help."""
    return column(reduced) if reduced.ndim else reduced


def softmax_steps(s: Sheet, z: Node, symbol: str = "z") -> tuple[Node, Node, Node]:
    """Shift, exponentiate and sum along rows. Gives the shifted logits, their sum S, and the unwritten quotient."""
    shifted = s.step("shifted", z - per_row(largest(z, -1)), f"{symbol}′", title=_titles("shifted"))
    exps = s.step("exps", exp(shifted), "u", title=_titles("exps"))
    summed = s.step("sum", total(exps, -1), "S", title=_titles("sum"))
    return shifted, summed, exps / per_row(summed)


def cross_entropy(s: Sheet, z: Node, p: Node, y: Node) -> Node:
    """−Σ y·ln p along rows, for p = softmax(z)."""
    if (abs(p.value) >= TINY).all():
        return -total(y * s.ln(p), -1)
    shifted = z - per_row(largest(z, -1))
    return -total(y * (shifted - per_row(s.ln(total(exp(shifted), -1)))), -1)


def binary_cross_entropy(s: Sheet, z: Node, p: Node, y: Node) -> Node:
    """Each entry's loss, for p = σ(z)."""
    if (abs(z.value) < SATURATED).all():
        return -(y * s.ln(p) + (1 - y) * s.ln(1 - p))
    return y * softplus(-z) + (1 - y) * softplus(z)


def _logits(draw: Draw) -> Inputs:
    classes = draw.by_level(3, 4, 3)
    if draw.hard:
        logits = [draw.distinct(classes, -2, 3, 0.5) for _ in range(2)]
        return {"logits": logits, "target": [draw.whole(0, 2), draw.whole(0, 2)], "smoothing": draw.pick(0, 0.1, 0.3)}
    inputs = {"logits": draw.distinct(classes, -2, 3, 0.5 if draw.easy else 0.1), "target": draw.whole(0, classes - 1)}
    return inputs if draw.easy or draw.chance() else {**inputs, "smoothing": draw.pick(0.1, 0.2)}


@calculation("softmax-loss", _logits)
def softmax_loss(
    s: Sheet,
    logits: Node = number("z", VECTOR | MATRIX),
    target: Node = count("t", SCALAR | VECTOR, least=0),
    smoothing: Node = number("ε", default=0, least=0, most=1),
    smoothing_over: str = convention("all", "others", when="smoothing"),
) -> None:
    *rows, classes = logits.shape
    s.require(np.size(target.value) == (rows[0] if rows else 1), "one-target-a-row")
    s.require(target < classes, "target-out-of-range", last=classes - 1)
    s.require(classes > 1 or not smoothing or smoothing_over == "all", "no-others")
    *_, quotient = softmax_steps(s, logits)
    p = s.result("probs", s.trap(quotient, softmax_skipped=logits), "p", aka="softmax, probabilities, ŷ")
    if target.ndim != len(rows):
        target = reshape(target, Node(tuple(rows)))
    right = pick(p, target) if rows else p[target]
    y, K = one_hot(target, classes), variable("K", classes)
    if smoothing and smoothing_over == "all":
        y = (1 - smoothing) * y + smoothing / K
    elif smoothing:
        y = (1 - smoothing) * y + smoothing / (K - 1) * (1 - y)
    y = s.result("targets", y, "y")
    losses = cross_entropy(s, logits, p, y) if smoothing or np.any(abs(right.value) < TINY) else -s.ln(right)
    gradient = p - y
    if rows:
        losses = s.step("losses", losses, "ℓ", Unit.NATS)
        averaged = mean(losses), gradient / variable("B", rows[0])
        losses, gradient = s.trap(averaged, batch_mean_dropped=(total(losses), gradient))
    s.result("loss", losses, "L", Unit.NATS, aka="cross-entropy, CE, NLL")
    gradient = s.result("grad", gradient, "∂L/∂z", aka="gradient, dz")
    s.check("sums-to-one", lambda: equal(total(p[0] if rows else p), 1))
    s.check("sums-to-zero", lambda: equal(total(gradient), 0))
    if classes > 1:  # with one class there is nothing for a step to raise
        s.meaning("batch" if rows else "smoothed" if smoothing else "one", p=float(np.mean(right.value)))
    s.picture("bars", values=p[0] if rows else p, marked=np.ravel(target.value)[0])
    s.ask("probs", "grad", "loss")
