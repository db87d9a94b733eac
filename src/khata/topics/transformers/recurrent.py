"""Recurrent cells: one step of each by hand, and how many parameters each has."""

import numpy as np

from khata.graph import Node, concatenate, equal, mean, relu, reshape, same, sigmoid, tanh
from khata.sheet import MATRIX, SCALAR, VECTOR, Draw, Inputs, Sheet, calculation, choice, convention, count, number

WEIGHT_SETS = {"rnn": 1, "gru": 3, "lstm": 4}
ACTIVATIONS = {"tanh": tanh, "relu": relu, "sigmoid": sigmoid}


def _require_one_length(s: Sheet, *names: str) -> None:
    """A lone number stands for every unit, but the lists must agree."""
    s.same_shape(*(name for name in names if np.ndim(s.inputs[name])))


def _fitted(s: Sheet, name: str, weights: Node, units: Node, source: Node) -> Node:
    """A row for each unit, and a column for each entry that they read. A lone row or column may be a list."""
    wanted = (np.size(units.value), np.size(source.value))
    is_flat = weights.ndim < 2 and 1 in wanted and np.size(weights.value) == max(wanted)
    s.require(weights.shape == wanted or is_flat, f"{name}-shape", rows=wanted[0], columns=wanted[1])
    shape = units.shape + source.shape
    return weights if weights.shape == shape else reshape(weights, Node(shape))


def _times(weights: Node, source: Node) -> Node:
    return weights @ source if source.ndim else weights * source


def _units(draw: Draw, least: float, most: float) -> float | list[float]:
    """A value for each unit of a cell that has one, or two at the hard level."""
    step = draw.by_level(0.5, 0.1, 0.5)
    return draw.vector(2, least, most, step, zero=False) if draw.hard else draw.number(least, most, step, zero=False)


def _rnn_weights(draw: Draw) -> Inputs:
    if draw.easy:
        numbers = {name: draw.number(-0.9, 0.9, zero=False) for name in ("hidden", "w_x", "w_h", "bias")}
        return {"x": draw.pick(-1, 1, 2), **numbers}
    features = draw.by_level(1, 2, 3)
    inputs = {"x": draw.vector(features, -1, 2, 1, zero=False), "hidden": draw.distinct(2, 0.1, 0.9)}
    weights = {"w_x": draw.matrix(2, features, -0.4, 0.5), "w_h": draw.matrix(2, 2, -0.6, 0.6, zero=False)}
    activation = draw.pick("tanh", "sigmoid") if draw.hard else "tanh"
    return {**inputs, **weights, "bias": draw.vector(2, -0.3, 0.3, zero=False), "activation": activation}


@calculation("rnn-step", _rnn_weights)
def rnn_step(
    s: Sheet,
    x: Node = number("x", SCALAR | VECTOR),
    hidden: Node = number("h_prev", SCALAR | VECTOR),
    w_x: Node = number("W", SCALAR | VECTOR | MATRIX),
    w_h: Node = number("U", SCALAR | VECTOR | MATRIX),
    bias: Node = number("b", SCALAR | VECTOR, default=0),
    activation: str = choice(*ACTIVATIONS, default="tanh"),
) -> None:
    if bias.ndim:
        s.same_shape("hidden", "bias")
    w_x, w_h = _fitted(s, "w_x", w_x, hidden, x), _fitted(s, "w_h", w_h, hidden, hidden)
    if w_h.ndim:
        s.assume("rows")
        w_h = s.trap(w_h, weights_transposed=w_h.T)
    fresh, carried = s.step("from_input", _times(w_x, x), "a"), s.step("from_state", _times(w_h, hidden), "r")
    z = s.result("z", fresh + s.trap(carried, recurrent_term_dropped=0) + s.trap(bias, bias_dropped=0))
    h = s.result("h", s.trap(ACTIVATIONS[activation], activation_dropped=same)(z), aka="h_t")
    rows = Node((*hidden.shape, -1))
    s.check(
        "one-matrix",
        lambda: equal(concatenate(reshape(w_x, rows), reshape(w_h, rows)) @ concatenate(x, hidden) + bias, z),
    )
    s.meaning("mixes", h=h, carried=carried)
    s.ask("z", "h")


def _gru_gates(draw: Draw) -> Inputs:
    gates = {name: _units(draw, -2, 2) for name in ("update", "reset")}
    inputs: Inputs = {**gates, "candidate": _units(draw, -1, 1), "hidden": _units(draw, -1, 1)}
    if draw.hard:
        return {**inputs, "w_h": draw.matrix(2, 2, -1, 1, 0.5, zero=False), "reset_at": draw.pick("after", "before")}
    return {
        **inputs,
        "w_h": draw.pick(-1, -0.5, 0.5, 1.5),
        "update_keeps": draw.pick("old", "old" if draw.easy else "new"),
    }


@calculation("gru-step", _gru_gates)
def gru_step(
    s: Sheet,
    update: Node = number("a_z", SCALAR | VECTOR),
    reset: Node = number("a_r", SCALAR | VECTOR),
    candidate: Node = number("a_n", SCALAR | VECTOR),
    hidden: Node = number("h_prev", SCALAR | VECTOR),
    w_h: Node = number("U", SCALAR | MATRIX),
    update_keeps: str = convention("old", "new"),
    reset_at: str = convention("after", "before"),
) -> None:
    s.same_shape("update", "reset", "candidate", "hidden")
    w_h = _fitted(s, "w_h", w_h, hidden, hidden)
    z = s.result("z", sigmoid(update), aka="z_t, u")
    r = s.trap(s.result("r", sigmoid(reset), aka="r_t"), reset_dropped=1)
    carried = r * _times(w_h, hidden) if reset_at == "after" else _times(w_h, r * hidden)
    carried = s.step("carried", carried, "m")
    n = s.result("n", s.trap(tanh, sigmoid_on_candidate=sigmoid)(candidate + carried), aka="n_t, h̃")
    kept, taken = (z, 1 - z) if update_keeps == "old" else (1 - z, z)
    h = s.result("h", kept * s.trap(hidden, old_state_reset=lambda: r * hidden) + taken * n, aka="h_t")
    s.check("between", lambda: equal(n + kept * (hidden - n), h))
    s.meaning("units" if h.ndim else "one", kept=mean(kept), read=mean(r))
    s.ask("n", "h")


def _lstm_gates(draw: Draw) -> Inputs:
    gates = {name: _units(draw, -2, 2) for name in ("input", "candidate", "output")}
    return {"forget": _units(draw, 0.5, 3), **gates, "cell": _units(draw, 1, 3)}


@calculation("lstm-step", _lstm_gates)
def lstm_step(
    s: Sheet,
    forget: Node = number("z_f", SCALAR | VECTOR),
    input: Node = number("z_i", SCALAR | VECTOR),
    candidate: Node = number("z_g", SCALAR | VECTOR),
    output: Node = number("z_o", SCALAR | VECTOR),
    cell: Node = number("c_prev", SCALAR | VECTOR),
) -> None:
    _require_one_length(s, "forget", "input", "candidate", "output", "cell")
    f = s.result("f", sigmoid(forget), aka="f_t")
    i = s.result("i", sigmoid(input), aka="i_t")
    g = s.result("g", s.trap(tanh, sigmoid_on_candidate=sigmoid)(candidate), aka="g_t, c̃")
    o = s.result("o", sigmoid(output), aka="o_t")
    squash = s.trap(tanh, output_tanh_dropped=same)
    c = s.result("c", s.trap(f, forget_gate_inverted=lambda: 1 - f) * cell + i * g, aka="c_t")
    h = s.result("h", o * squash(s.trap(c, old_cell_used=cell)), aka="h_t")
    s.check("within-gate", lambda: abs(h) <= o)
    s.meaning("units" if c.ndim else "one", kept=mean(f), written=mean(i))
    s.ask("c", "h")


def _recurrent_layer(draw: Draw) -> Inputs:
    inputs = {"cell": draw.pick("rnn", "lstm") if draw.easy else draw.pick("gru", "lstm")}
    if draw.easy:
        return {**inputs, "input_size": draw.whole(3, 12), "hidden_size": draw.pick(4, 5, 8, 10, 16, 20)}
    sizes = {"input_size": draw.pick(28, 40, 50, 80, 100, 200, 300), "hidden_size": draw.pick(32, 64, 128, 256, 512)}
    return {**inputs, **sizes, "style": "pytorch" if draw.hard else "textbook"}


@calculation("rnn-params", _recurrent_layer)
def rnn_params(
    s: Sheet,
    cell: str = choice(*WEIGHT_SETS, spellings={"vanilla": "rnn", "elman": "rnn", "simple rnn": "rnn"}),
    input_size: Node = count("d"),
    hidden_size: Node = count("h"),
    style: str = convention("textbook", "pytorch"),
) -> None:
    sets, biases = WEIGHT_SETS[cell], 2 if style == "pytorch" else 1
    counted = s.trap(sets, gates_dropped=1)
    bias = s.trap(2 * hidden_size if biases == 2 else hidden_size, bias_dropped=0)
    recurrent = s.trap(hidden_size**2, recurrent_weights_dropped=0)
    one_set = s.step("one_set", hidden_size * input_size + recurrent + bias, "P_set", aka="per gate, one gate")
    s.note(cell)
    params = s.result("params", counted * one_set, "P", aka="total")
    s.check("one-matrix", lambda: equal(sets * hidden_size * (input_size + hidden_size + biases), params))
    s.meaning("shared", params=params)
