"""Any typed formula as a computational graph: its values forwards, and its gradients backwards."""

import re
from itertools import count

import numpy as np

from khata import notation
from khata.graph import Named, Undefined
from khata.locale import InputError
from khata.notation.errors import NotationError
from khata.sheet import MATRIX, SCALAR, VECTOR, Draw, Inputs, Sheet, calculation, mapping, number, text
from khata.sheet.kinds import say
from khata.topics.backprop.chain import Chain
from khata.topics.backprop.slopes import check_slope

MOST_CHECKED = 2  # inputs, since each check works the whole graph again
MOST_NAMED = 12  # values, in a refusal

_FAULTS_OF_VALUES = ("undefined", "zero-division", "too-large", "too-many", "shapes")
_VALUE = number("", SCALAR | VECTOR | MATRIX, entries=10_000)

_PROGRAMS = {
    "easy": (
        "u = w*x; z = u + b; r = z - y; L = r^2",
        "q = w + b; L = q*x",
        "u = w*x; v = b*y; L = u - v",
        "z = w*x + b; L = z^2",
    ),
    "medium": (
        "z = w*x + b; h = sigmoid(z); L = (h - y)^2",
        "a = w*x; c = w^2; L = a*b + c",
        "z = w*x + b; L = (z - y)^2 + w^2",
        "p = w*x; q = w + b; L = p*q",
    ),
    "hard": (
        "h = tanh(w*x + b); r = h + w; L = (r - y)^2",
        "h1 = tanh(w*x); h2 = tanh(w*h1 + b); L = (h2 - y)^2",
        "g = sigmoid(w*x); h = g*w + b; L = h^2",
        "z = w*x + b; L = log(1 + exp(z)) + w^2",
    ),
}


def _program(draw: Draw) -> Inputs:
    program = draw.pick(*_PROGRAMS[draw.level])
    step = draw.by_level(1, 0.5, 0.1)
    while True:
        w, x, b, y = draw.vector(4, *draw.by_level((-4, 5), (-2, 2), (-1.2, 1.2)), step, zero=False)
        z = w * x + b
        factors = (z, z - y, w + b, 2 * w + b, x * b + 2 * w, (z - y) * x + w)  # of the gradients, none to be 0
        if x != 1 and all(round(factor, 9) for factor in factors):
            values = {"w": w, "x": x, "b": b, "y": y}
            return {"program": program, "values": {name: values[name] for name in values if _uses(program, name)}}


def _uses(program: str, name: str) -> bool:
    return bool(re.search(rf"\b{name}\b", program))


def _free_prefix(taken: str) -> str:
    """A letter for the unnamed nodes, such that t₁, t₂, … are nobody's names."""
    prefixes = (letter * times for times in count(1) for letter in "tuvn")
    return next(prefix for prefix in prefixes if not re.search(rf"(?<![a-z]){prefix}[_{{]*[\d₀-₉]", taken))


def _forward(s: Sheet, program: str, given: dict[str, Named], chain: Chain) -> Named:
    """Work the program as far as its output. If that fails, say whether the text or the values are at fault."""
    try:
        *_, output = notation.read_program(program, given, chain.record).values()
    except NotationError as error:
        is_read = given and error.messages[0].key in _FAULTS_OF_VALUES
        blame = s.say("errors", "no-result", names=list(given)[:MOST_NAMED])
        raise InputError(blame if is_read else say("unreadable", name="program"), *error.messages) from None
    assert isinstance(output, Named)
    return output


@calculation("graph", _program)
def graph(
    s: Sheet,
    program: Named = text(most=20_000),
    values: dict[str, Named] | None = mapping(_VALUE, default=None, most=1000),
) -> None:
    given = values or {}
    chain = Chain(s, given.values(), _free_prefix(" ".join([program.value, *given])))
    output = _forward(s, program.value, given, chain)
    s.picture("graph", output=output)
    if output.ndim:
        s.meaning("no-gradients", output=output.symbol)
        s.ask(output.name)
        return
    try:
        chain.backward(output)
    except Undefined:
        raise InputError(s.say("errors", "no-gradient", names=list(given)[:MOST_NAMED])) from None
    chain.list_paths(output)
    leaves = [leaf for leaf in chain.leaves if chain.uses[leaf]]
    leaves.sort(key=lambda leaf: leaf.name[0] in "xy")  # x and y are usually data, and the parameters matter more
    for leaf in leaves[:MOST_CHECKED]:
        check_slope(s, output, leaf, chain.gradients[leaf])
    if not leaves:
        s.meaning("constant", output=output.symbol)
        s.ask(output.name)
        return
    first, gradient = leaves[0], chain.gradients[leaves[0]]
    way = "entries" if first.ndim else {1: "rises", -1: "falls", 0: "flat"}[int(np.sign(gradient.value))]
    s.meaning(way, name=first.symbol, output=output.symbol, slope=np.max(np.abs(gradient.value)))
    if len(chain.uses[first]) > 1:
        s.meaning("forks", name=first.symbol, uses=len(chain.uses[first]))
    s.ask(output.name, *(chain.gradients[leaf].name for leaf in leaves[1::-1]))
