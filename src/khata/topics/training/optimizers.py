"""Optimisers, step by step: AdamW, and the simpler rules that it grew from."""

from functools import partial

import numpy as np

from khata.graph import Node, added, equal, sqrt, stack, variable
from khata.locale import InputError, Words
from khata.sheet import SCALAR, VECTOR, Draw, Inputs, Sheet, calculation, convention, number, several

MOST_STEPS = 200
MOST_PARAMETERS = 1000

_shared = Words("topics/training/optimizers", ("shared",))


def _one_a_step(theta: Node, grads: list[Node]) -> list[Node]:
    """Gradients shaped like θ. For a vector θ, a flat list of that length is a single step's gradient."""
    if theta.shape == (len(grads),) and not any(g.ndim for g in grads):
        return [stack(*grads)]
    if any(np.size(g.value) != np.size(theta.value) for g in grads):
        raise InputError(_shared("shaped-like-theta", entries=np.size(theta.value)))
    return [g if g.shape == theta.shape else g[0] if g.ndim else stack(g) for g in grads]


def _gradients(draw: Draw, steps: int) -> Inputs:
    return {"theta": draw.number(-2, 3, 0.5, zero=False), "grads": draw.vector(steps, -2, 2, 0.1, zero=False)}


def _adam_steps(draw: Draw) -> Inputs:
    inputs = {**_gradients(draw, draw.by_level(1, 2, 2)), "lr": draw.pick(0.05, 0.1, 0.2)}
    inputs["weight_decay"] = draw.pick(0.1, 0.2, 0.5)
    if draw.hard:
        inputs |= {"theta": draw.vector(2, -2, 3, 0.5, zero=False), "grads": draw.matrix(2, 2, -2, 2, 0.5, zero=False)}
        inputs |= {"beta1": draw.pick(0.8, 0.9), "beta2": draw.pick(0.95, 0.99)}
    return inputs


@calculation("adamw", _adam_steps)
def adamw(
    s: Sheet,
    theta: Node = number("θ_0", SCALAR | VECTOR, entries=MOST_PARAMETERS),
    grads: list[Node] = several(number("g", SCALAR | VECTOR, entries=MOST_PARAMETERS), most=MOST_STEPS),
    lr: Node = number("η", least=0),
    beta1: Node = number("β_1", default=0.9, least=0, below=1),
    beta2: Node = number("β_2", default=0.999, least=0, below=1),
    eps: Node = number("ε", default=1e-8, least=0),
    weight_decay: Node = number("λ", default=0, least=0),
) -> None:
    s.assume("decay-first" if weight_decay else "from-zero")
    grads, m, v = _one_a_step(theta, grads), variable("m_0", 0), variable("v_0", 0)
    uncorrected = s.slips("bias-correction-dropped")
    for t, g in enumerate(grads, 1):
        decayed = theta
        if weight_decay:
            right, coupled = (g, theta * (1 - lr * weight_decay)), (g + weight_decay * theta, theta)
            g, decayed = s.trap(right, decay_added_to_gradient=coupled, decay_dropped=(g, theta))
        m = s.result("m", beta1 * m + (1 - beta1) * g, f"m_{t}", each=True)
        v = s.result("v", beta2 * v + (1 - beta2) * g**2, f"v_{t}", each=True)
        age = s.trap(t, step_not_counted=1)
        m_hat = s.result("m_hat", m if uncorrected else m / (1 - beta1**age), f"m̂_{t}", each=True)
        v_hat = s.result("v_hat", v if uncorrected else v / (1 - beta2**age), f"v̂_{t}", each=True)
        update = s.result("update", lr * m_hat / (sqrt(v_hat) + eps), f"u_{t}", each=True)
        theta = s.result("thetas", decayed - update, f"θ_{t}", each=True)
        if t == 1:
            s.check("first-step", partial(equal, v_hat, g**2))
            s.meaning("first-step", size=np.max(np.abs(update.value)), gradient=np.max(np.abs(g.value)), lr=lr)
    s.ask("m_hat", "update", "thetas")


def _descent(draw: Draw) -> Inputs:
    method = draw.pick(*draw.by_level(("sgd", "momentum"), ("momentum", "nesterov"), ("adagrad", "rmsprop")))
    inputs = {**_gradients(draw, draw.by_level(2, 3, 2)), "lr": draw.pick(0.1, 0.2, 0.5), "method": method}
    if method == "rmsprop":
        return {**inputs, "decay": draw.pick(0.9, 0.99), "eps": 0}
    return {**inputs, "momentum": draw.pick(0.5, 0.8, 0.9)} if method in ("momentum", "nesterov") else inputs


@calculation("optimizer", _descent)
def optimizer(
    s: Sheet,
    theta: Node = number("θ_0", SCALAR | VECTOR, entries=MOST_PARAMETERS),
    grads: list[Node] = several(number("g", SCALAR | VECTOR, entries=MOST_PARAMETERS), most=MOST_STEPS),
    lr: Node = number("η", least=0),
    method: str = convention("momentum", "averaged-momentum", also=["sgd", "nesterov", "adagrad", "rmsprop"]),
    momentum: Node = number("μ", default=0.9, least=0, most=1),
    decay: Node = number("ρ", default=0.9, least=0, below=1),
    eps: Node = number("ε", default=1e-8, least=0),
) -> None:
    start, state, updates = theta, variable("start", 0, "s_0" if method in ("adagrad", "rmsprop") else "v_0"), []
    for t, g in enumerate(_one_a_step(theta, grads), 1):
        past = state if method == "sgd" else s.trap(state, history_dropped=0)
        if method == "sgd":
            update = lr * g
        elif method in ("adagrad", "rmsprop"):
            squares = past + g**2 if method == "adagrad" else decay * past + (1 - decay) * g**2
            state = s.result("squares", squares, f"s_{t}", each=True)
            size = s.trap(sqrt(state), root_dropped=state)
            update = lr * g / (size + eps if eps else size)
        else:
            fresh = (1 - momentum) * g if method == "averaged-momentum" else g
            state = s.result("velocity", momentum * past + fresh, f"v_{t}", each=True)
            update = lr * (s.trap(g + momentum * state, look_ahead_dropped=state) if method == "nesterov" else state)
        updates.append(s.result("update", update, f"u_{t}", each=True))
        theta = s.result("thetas", s.trap(theta - updates[-1], step_added=theta + updates[-1]), f"θ_{t}", each=True)
    s.check("all-at-once", lambda: equal(start - added(updates), theta))
    s.meaning(method, last=np.max(np.abs(updates[-1].value)), plain=np.max(np.abs((lr * g).value)))
    s.ask("velocity", "squares", "thetas")
