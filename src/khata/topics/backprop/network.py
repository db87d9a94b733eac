"""Backpropagation through a network of dense layers, and one step of gradient descent."""

from itertools import pairwise

import numpy as np

from khata.graph import (
    Named,
    Node,
    add,
    equal,
    outer,
    relu,
    same,
    sigmoid,
    softmax,
    subtract,
    tanh,
    total,
)
from khata.locale import Unit
from khata.sheet import (
    MATRIX,
    VECTOR,
    Draw,
    Either,
    Inputs,
    Sheet,
    calculation,
    choice,
    convention,
    number,
    several,
)
from khata.topics.backprop.slopes import check_slope
from khata.topics.backprop.softmax import binary_cross_entropy, cross_entropy

MOST_LAYERS = 50

ACTIVATIONS = {"relu": relu, "sigmoid": sigmoid, "tanh": tanh, "linear": same, "softmax": softmax}
_SPELLINGS = {"identity": "linear", "none": "linear", "logistic": "sigmoid", "σ": "sigmoid"}


def _network(draw: Draw) -> Inputs:
    hidden = draw.by_level("relu", draw.pick("relu", "sigmoid"), draw.pick("sigmoid", "tanh"))
    last = draw.pick("sigmoid", "softmax") if draw.hard else "linear"
    x, outputs = draw.vector(2, -2, 2, 1, zero=False), 2 if last == "softmax" else 1
    first, bias = draw.matrix(2, 2, -1, 1, draw.by_level(0.5, 0.1, 0.1), zero=False), draw.vector(2, -0.5, 0.5)
    second, shift = draw.matrix(outputs, 2, -2, 2, 0.5, zero=False), draw.vector(outputs, -0.5, 0.5)
    target = draw.shuffled([1, 0])[:outputs] if draw.hard else [draw.number(-2, 3, 0.5)]
    z = np.round(np.dot(first, x) + bias, 9)
    one_is_dead = z.min() < 0 < z.max() and abs(np.dot(second[0], z.clip(0)) + shift[0] - target[0]) > 0.05
    if (hidden == "relu" and not one_is_dead) or (outputs == 2 and not np.diff(second, axis=0).all()):
        return _network(draw)
    inputs = {"x": x, "weights": [first, second], "biases": [bias, shift], "activations": [hidden, last]}
    inputs |= {"target": target} if draw.easy else {"target": target, "lr": draw.pick(0.05, 0.1, 0.2, 0.5)}
    return {**inputs, "loss_fn": "cross-entropy"} if draw.hard else inputs


@calculation("backprop", _network)
def backprop(
    s: Sheet,
    x: Node = number("x", VECTOR),
    weights: list[Named] = several(number("W", MATRIX), most=MOST_LAYERS),
    biases: list[Node] = several(number("b", VECTOR), most=MOST_LAYERS),
    activations: list[str] = several(choice(*ACTIVATIONS, spellings=_SPELLINGS), most=MOST_LAYERS),
    target: Node = number("y", VECTOR),
    lr: Node | None = number("η", default=None, least=0),
    loss_fn: str = convention("half-squared", "squared", also=["cross-entropy"]),
) -> None:
    _require_a_network(s, x, weights, biases, activations, target, loss_fn)
    z, h = {}, {0: x}
    for n, (W, b, activation) in enumerate(zip(weights, biases, activations, strict=True), 1):
        z[n] = s.result(f"z{n}", W @ h[n - 1] + b, f"z_{n}", title=s.say("steps", "layer", n=n))
        h[n] = s.result(f"h{n}", ACTIVATIONS[activation](z[n]), f"h_{n}", title=activation, aka=f"a{n}")
    last, unit = len(weights), Unit.NATS if loss_fn == "cross-entropy" else None
    output = s.result("output", h[last], "ŷ", aka="yhat, y_hat, prediction")
    loss = s.result("loss", _loss(s, loss_fn, activations[-1], z[last], output, target), "L", unit)

    dW, db, upstream = {}, {}, _loss_gradient(loss_fn, activations[-1], output, target)
    for n in range(last, 0, -1):
        W, activation = weights[n - 1], activations[n - 1]
        if activation != "linear" and not (n == last and loss_fn == "cross-entropy"):
            dh = s.step(f"dh{n}", upstream, f"∂L/∂h_{n}", title=s.say("steps", "to-output", n=n))
            upstream = _through(s, activation, dh, z[n], h[n], n, last)
        dz = s.result(f"dz{n}", upstream, f"∂L/∂z_{n}", title=s.say("steps", "to-layer", n=n), aka=f"δ{n}, delta{n}")
        dW[n] = s.result(f"dW{n}", outer(dz, h[n - 1]), f"∂L/∂W_{n}", title="to-weights")
        db[n] = s.result(f"db{n}", dz, f"∂L/∂b_{n}", title="to-biases")
        if n > 1:
            early = lr is not None and s.slips("updated-weights-used-early")
            upstream = (W - lr * dW[n] if early else W).T @ dz
    check_slope(s, loss, weights[0], dW[1])

    dead = [(z[n].value <= 0) & (activation == "relu") for n, activation in enumerate(activations, 1)]
    s.picture("network", layers=list(h.values()), weights=weights, dead=dead)
    if closed := sum(int(units.sum()) for units in dead):
        s.meaning("dead", units=closed)
    if lr is None:
        s.meaning("downhill", loss=loss)
        s.ask("output", "loss", "dW1")
        return
    move, new = s.trap(subtract, step_added=add), x
    for n, (W, b, activation) in enumerate(zip(weights, biases, activations, strict=True), 1):
        new_W = s.result(f"new_W{n}", move(W, lr * dW[n]), f"W′_{n}", title="new-weights")
        new_b = s.result(f"new_b{n}", move(b, lr * db[n]), f"b′_{n}", title="new-biases")
        new_z = new_W @ new + new_b
        if activation != "linear":
            new_z = s.step(f"new_z{n}", new_z, f"z′_{n}", title=s.say("steps", "again", n=n))
        if n < last:
            new = s.step(f"new_h{n}", ACTIVATIONS[activation](new_z), f"h′_{n}", title=activation)
    new = s.result("new_output", ACTIVATIONS[activation](new_z), "ŷ′")
    new_loss = s.result("new_loss", _loss(s, loss_fn, activation, new_z, new, target), "L′", unit)
    s.meaning("fell" if new_loss < loss else "rose" if new_loss > loss else "still", before=loss, after=new_loss)
    s.ask("loss", "dW1", "new_W1")


def _require_a_network(
    s: Sheet, x: Node, weights: list[Named], biases: list[Node], activations: list[str], target: Node, loss_fn: str
) -> None:
    s.require(len(biases) == len(weights), "one-bias-a-layer", layers=len(weights))
    s.require(len(activations) == len(weights), "one-activation-a-layer", layers=len(weights))
    s.require(weights[0].shape[1] == len(x), "input-size", columns=weights[0].shape[1], entries=len(x))
    for n, (before, W) in enumerate(pairwise(weights), 2):
        s.require(W.shape[1] == len(before), "layer-size", n=n, columns=W.shape[1], rows=len(before))
    for n, (W, b) in enumerate(zip(weights, biases, strict=True), 1):
        s.require(len(b) == len(W), "bias-size", n=n, rows=len(W), entries=len(b))
    s.require(len(target) == len(weights[-1]), "target-size", rows=len(weights[-1]))
    if loss_fn == "cross-entropy":
        s.require(activations[-1] in ("softmax", "sigmoid"), "needs-probabilities")
        s.require((target.value >= 0) & (target.value <= 1), "target-range")


def _loss(s: Sheet, loss_fn: str, activation: str, z: Node, output: Node, target: Node) -> Node:
    if loss_fn == "cross-entropy":
        return (
            cross_entropy(s, z, output, target)
            if activation == "softmax"
            else total(binary_cross_entropy(s, z, output, target))
        )
    squares = total((output - target) ** 2)
    return 0.5 * squares if loss_fn == "half-squared" else squares


def _loss_gradient(loss_fn: str, activation: str, output: Node, target: Node) -> Node:
    """∂L/∂ŷ; but cross-entropy cancels the slope of the activation before it, and goes straight to ∂L/∂z."""
    if loss_fn == "cross-entropy" and activation == "softmax" and not equal(total(target), 1):
        return output * total(target) - target
    return 2 * (output - target) if loss_fn == "squared" else output - target


def _through(s: Sheet, activation: str, dh: Node, z: Node, h: Node, n: int, layers: int) -> Node:
    """Carry a gradient back through an activation."""
    op = ACTIVATIONS[activation]
    if op is softmax:
        pulled: Node = op.pull[0](dh, z, h)
        return pulled
    dz: Node = dh * op.local[0](z, h)
    if op is relu:
        s.assume("relu-at-zero")
        return s.trap(dz, dead_relu_passes_gradient=dh)
    everywhere, hidden, last = dh, dh if n < layers else dz, dz if n < layers else dh
    return s.trap(
        dz,
        activation_derivative_dropped=Either(everywhere, hidden, last),
        slope_taken_from_z=lambda: dh * op.local[0](z, z),
    )
