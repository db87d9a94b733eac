import random

import numpy as np
import pytest

from khata.graph import named, variable
from khata.locale import InputError
from khata.notation import NotationError, read_program

GIVEN = {"w": 2.0, "x": 3.0, "M": [[1.0, 2.0], [3.0, 4.0]], "v": [1.0, 2.0, 3.0]}


def read(text):
    return read_program(text, {name: variable(name, value) for name, value in GIVEN.items()}, named)


def test_assignments_come_in_any_order_and_the_last_is_the_output():
    nodes = read("e = z - 1  # the error\nL = e^2; z = w*x")
    assert {name: node.value for name, node in nodes.items()} == {"e": 5, "L": 25, "z": 6}
    assert list(nodes)[-1] == "z"


@pytest.mark.parametrize(
    ("text", "value"),
    [("2w(x+1)^2", 64), ("-w^2", -4), ("w^-1", 0.5), ("w**x**w", 512), ("x/w*10**w", 150), ("sum(M.T @ M)", 58)],
)
def test_precedence_is_numpys(text, value):
    assert read(text)["y"].value == value


def test_random_formulas_agree_with_python():
    draw = random.Random(0)

    def formula(depth):
        if not depth:
            return draw.choice(["w", "x", "1.5", "4"])
        inner = f"{formula(depth - 1)} {draw.choice('+-*/')} {formula(draw.randrange(depth))}"
        return draw.choice(["{}", "({})", "-({})", "tanh({})", "({})**2"]).format(inner)

    for text in (formula(3) for _ in range(300)):
        try:
            expected = eval(text, {"w": 2.0, "x": 3.0, "tanh": lambda x: float(np.tanh(x))})
        except ZeroDivisionError:
            continue
        assert read(text)["y"].value == pytest.approx(expected, abs=1e-9)


def test_long_programs_do_not_recurse():
    assert read("+".join(["w"] * 5000))["y"].value == 10000
    assert read("; ".join([*(f"a{n} = a{n + 1} + 1" for n in range(3000)), "a3000 = w"]))["a0"].value == 3002


@pytest.mark.parametrize(
    ("text", "said"),
    [
        ("a = b; b = a", "`a` → `b` → `a`"),
        ("L = w*x + bias", "`bias`"),
        ("y = sigmod(w)", "`sigmoid`"),
        ("a = 1; a = 2", "`a` is assigned twice"),
        ("w = x", "`w` is both"),
        ("M @ v", "shapes"),
        ("log(w - 2)", "no value"),
    ],
)
def test_each_fault_is_named(text, said):
    with pytest.raises(NotationError, match=said):
        read(text)


def test_nothing_typed_raises_anything_but_bad_input(scribbles):
    for text in scribbles(random.Random(2), 2000):
        try:
            assert read(text)
        except InputError as error:
            assert error.text("bn")
