"""Recurrent cells: one step of each by hand, and how many parameters each has."""

from khata.graph import Node, equal, mean, sigmoid, tanh
from khata.sheet import SCALAR, VECTOR, Draw, Inputs, Sheet, calculation, choice, convention, count, number

WEIGHT_SETS = {"rnn": 1, "gru": 3, "lstm": 4}


def _require_one_length(s: Sheet) -> None:
    """A lone number stands for every unit, but the lists must agree."""
    s.same_shape(*(name for name, value in s.inputs.items() if hasattr(value, "shape")))


def _units(draw: Draw, least: float, most: float) -> float | list[float]:
    """A value for each unit of a cell that has one, or two at the hard level."""
    step = draw.by_level(0.5, 0.1, 0.5)
    return draw.vector(2, least, most, step, zero=False) if draw.hard else draw.number(least, most, step, zero=False)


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
    _require_one_length(s)
    f = s.result("f", sigmoid(forget), aka="f_t")
    i = s.result("i", sigmoid(input), aka="i_t")
    g = s.result("g", s.trap(tanh, sigmoid_on_candidate=sigmoid)(candidate), aka="g_t, c̃")
    o = s.result("o", sigmoid(output), aka="o_t")
    squash = s.trap(tanh, output_tanh_dropped=lambda state: state)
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
