"""Normalisation: down a batch, along a row, or by the root mean square alone."""

import numpy as np

from khata.graph import Node, equal, mean, same, sqrt, total, variable
from khata.locale import InputError, Words
from khata.sheet import MATRIX, SCALAR, VECTOR, Draw, Inputs, Sheet, calculation, number
from khata.topics.backprop.softmax import per_row

DOWN, ALONG = 0, -1

_shared = Words("topics/training/norms", ("shared",))


def _per_feature(features: tuple[int, ...], **given: Node) -> list[Node]:
    """Each of these is one number, or one for each feature."""
    for name, node in given.items():
        if node is not None and node.shape not in ((), (1,), features):
            raise InputError(_shared("one-a-feature", name=name, features=features[0] if features else 1))
    return [node[0] if node is not None and node.ndim and not features else node for node in given.values()]


def _standardised(s: Sheet, x: Node, eps: Node, axis: int, *, unbiased: bool) -> tuple[Node, Node, Node]:
    """Gives the mean, the variance and the unwritten (x − μ)/√(σ² + ε)."""
    spread = per_row if axis == ALONG else same
    mu = s.result("mean", mean(x, axis), "μ", title=_shared("mean"), aka="mu, average")
    deviations = s.step("deviations", x - spread(mu), "d", title=_shared("deviations"))
    squares, n = total(deviations**2, axis), variable("n", x.shape[axis])
    var = s.result("var", squares / (n - 1 if unbiased else n), "σ²", title=_shared("var"), aka="variance")
    padded = var + eps if eps else var
    if not np.all(padded.value):
        raise InputError(_shared("no-spread"))
    std = s.step("std", s.trap(sqrt(padded), root_dropped=padded), "s", title=_shared("std"), aka="std, σ")
    return mu, var, deviations / spread(std)


def _scaled(normalized: Node, gamma: Node, beta: Node | None = None) -> Node:
    """γ·x̂ + β, leaving out a γ of 1 and a β of 0."""
    scaled = gamma * normalized if np.any(gamma.value != 1) else normalized
    return scaled + beta if beta is not None and np.any(beta.value) else scaled


def _check_standard(s: Sheet, normalized: Node, var: Node, eps: Node, axis: int) -> None:
    s.check("variance", lambda: equal(mean(normalized**2, axis), var / (var + eps) if eps else 1))


def _values(draw: Draw, size: int) -> list[float]:
    """Different whole numbers with a whole mean."""
    values = draw.distinct(size, -3 * draw.hard, 12, 1)
    return _values(draw, size) if sum(values) % size or not sum(values) else values


def _affine(draw: Draw) -> Inputs:
    return {"gamma": draw.pick(0.5, 1.5, 2, 3), "beta": draw.number(-1, 2, 0.5, zero=False)}


def _batch(draw: Draw) -> Inputs:
    if draw.easy:
        return {"x": _values(draw, 4), "eps": 0, **_affine(draw)}
    if not draw.hard:
        running = {"running_mean": draw.whole(1, 5), "running_var": draw.whole(2, 9), "momentum": draw.pick(0.1, 0.2)}
        return {"x": _values(draw, 4), "eps": 0, **_affine(draw), **running, "eval_x": draw.whole(6, 12)}
    rows = [list(row) for row in zip(_values(draw, 3), _values(draw, 3), strict=True)]
    return {"x": rows, "gamma": draw.distinct(2, 0.5, 3, 0.5), "beta": draw.vector(2, -1, 1, 0.5)}


@calculation("batch-norm", _batch)
def batch_norm(
    s: Sheet,
    x: Node = number("x", VECTOR | MATRIX),
    gamma: Node = number("γ", SCALAR | VECTOR, default=1),
    beta: Node = number("β", SCALAR | VECTOR, default=0),
    eps: Node = number("ε", default=1e-5, least=0),
    momentum: Node = number("α", default=0.1, least=0, most=1),
    running_mean: Node = number("μ_r", SCALAR | VECTOR, default=0),
    running_var: Node = number("v_r", SCALAR | VECTOR, default=1, least=0),
    eval_x: Node = number("x_eval", SCALAR | VECTOR, default=None),
) -> None:
    s.require(len(x) > 1, "batch-of-one")
    gamma, beta, running_mean, running_var, eval_x = _per_feature(
        x.shape[1:], gamma=gamma, beta=beta, running_mean=running_mean, running_var=running_var, eval_x=eval_x
    )
    s.assume("variances")
    axis = s.trap(DOWN, wrong_axis=ALONG) if x.ndim == 2 else DOWN
    unbiased, biased_running = s.slips("unbiased-variance-in-training"), s.slips("biased-running-variance")
    mu, var, normalized = _standardised(s, x, eps, axis, unbiased=unbiased)
    normalized = s.result("normalized", normalized, "x̂", aka="x_hat, xhat, normalised")
    s.result("output", _scaled(normalized, gamma, beta), "y")
    _check_standard(s, normalized, var, eps, axis)
    if mu.shape != x.shape[1:]:  # statistics along the wrong axis do not fit the running ones
        mu, var = mean(x, DOWN), mean((x - mean(x, DOWN)) ** 2, DOWN)
    n = variable("n", len(x))
    sample_var = s.step("sample_var", var if unbiased or biased_running else var * n / (n - 1), "v")
    old, new = s.trap((1 - momentum, momentum), momentum_swapped=(momentum, 1 - momentum))
    running_mean = s.result("new_running_mean", old * running_mean + new * mu, "μ′_r", aka="running_mean")
    running_var = s.result("new_running_var", old * running_var + new * sample_var, "v′_r", aka="running_var")
    s.meaning("pair" if len(x) == 2 else "batch", n=n, momentum=momentum)
    s.ask("var", "new_running_var", "output")
    if eval_x is not None:
        centre, spread = s.trap((running_mean, running_var), batch_statistics_in_eval=(mu, var))
        s.require(np.all(spread.value + eps.value), "no-running-spread")
        normalized = (eval_x - centre) / sqrt(spread + eps if eps else spread)
        s.result("eval_output", _scaled(normalized, gamma, beta), "y_eval")
        s.ask("output", "new_running_var", "eval_output")


def _rows(draw: Draw) -> Inputs:
    if draw.hard:
        return {"x": [_values(draw, 3), _values(draw, 3)], **_affine(draw), "gamma": draw.vector(3, 0.5, 2, 0.5)}
    return {"x": _values(draw, 3), "eps": 0} if draw.easy else {"x": _values(draw, 4), "eps": 0, **_affine(draw)}


@calculation("layer-norm", _rows)
def layer_norm(
    s: Sheet,
    x: Node = number("x", VECTOR | MATRIX),
    gamma: Node = number("γ", SCALAR | VECTOR, default=1),
    beta: Node = number("β", SCALAR | VECTOR, default=0),
    eps: Node = number("ε", default=1e-5, least=0),
) -> None:
    gamma, beta = _per_feature(x.shape[-1:], gamma=gamma, beta=beta)
    axis = s.trap(ALONG, wrong_axis=DOWN) if x.ndim == 2 else ALONG
    _, var, normalized = _standardised(s, x, eps, axis, unbiased=s.slips("unbiased-variance"))
    if np.any(gamma.value != 1) or np.any(beta.value):
        normalized = s.step("normalized", normalized, "x̂", aka="x_hat, xhat, normalised")
        s.result("output", _scaled(normalized, gamma, beta), "y")
    else:
        normalized = s.result("output", normalized, "y", aka="x̂, x_hat, normalized, normalised")
    _check_standard(s, normalized, var, eps, axis)
    s.meaning("own-row", features=x.shape[-1])
    s.ask("mean", "var", "output")


def _activations(draw: Draw) -> Inputs:
    if draw.hard:
        return {"x": [_values(draw, 3), _values(draw, 3)], "gamma": draw.vector(3, 0.5, 2, 0.5)}
    inputs = {"x": draw.distinct(draw.by_level(3, 4, 0), -4, 8, 1), "eps": 0}
    return inputs if draw.easy else {**inputs, "gamma": draw.pick(0.5, 1.5, 2, 3)}


@calculation("rms-norm", _activations)
def rms_norm(
    s: Sheet,
    x: Node = number("x", VECTOR | MATRIX),
    gamma: Node = number("γ", SCALAR | VECTOR, default=1),
    eps: Node = number("ε", default=1e-6, least=0),
) -> None:
    (gamma,) = _per_feature(x.shape[-1:], gamma=gamma)
    x = s.trap(x, mean_subtracted=lambda: x - per_row(mean(x, ALONG)))
    squares = total(x**2, ALONG)
    square = s.result("mean_square", s.trap(squares / variable("n", x.shape[-1]), mean_dropped=squares), "q", aka="ms")
    padded = square + eps if eps else square
    s.require(padded > 0, "all-zero")
    rms = s.result("rms", s.trap(sqrt(padded), root_dropped=padded), "r", aka="RMS")
    s.result("output", _scaled(x / per_row(rms), gamma), "y")
    s.check("unit", lambda: equal(mean((x / per_row(rms)) ** 2, ALONG), square / padded if eps else 1))
    s.meaning("rows" if rms.ndim else "one", rms=np.ravel(rms.value)[0])
    s.ask("rms", "output")
