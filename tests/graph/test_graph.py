import numpy as np
import pytest

from khata.graph import (
    OPERATIONS,
    Undefined,
    backward,
    constant,
    finite_difference,
    floor,
    forward,
    local_gradient,
    log,
    named,
    relu,
    round_away,
    round_even,
    sigmoid,
    total,
    variable,
)
from khata.graph.printer import plain
from khata.graph.spelling import formula, spelled, substitution

S, V, M = (), (3,), (2, 3)
# Shapes stand for random operands; a list holds a setting. An entry-by-entry operation is tried on every mix.
OPERANDS = {
    "matmul": [(V, V), (M, V), ((2,), M), (M, (3, 2))],
    "outer": [(V, (2,)), (M, V), (V, S)],
    "softmax": [(V,), (M,)],
    "norm": [(V,), (M,)],
    "cumprod": [(S,), (V,), (M,)],
    "cumsum": [(S,), (V,), (M,)],
    "ranked": [(V,)],
    "equal": [(V, V)],
    "one_hot": [([1], [3])],
    "index": [(V, [1]), (M, [1]), (V, [[2, 0, 2]])],
    "pick": [(M, [[2, 0]])],
    "transpose": [(M,)],
    "column": [(V,)],
    "reshape": [(M, [-1])],
    "diagonal": [((3, 3),)],
    "stack": [(S, S), (V, V)],
    "concatenate": [(V, S, (2,))],
    "where": [([np.array([True, False, True])], V, M)],
} | dict.fromkeys(
    ["total", "mean", "product", "largest", "smallest"], ((V,), (M,), (M, [0]), (M, [1]), (M, [-1]), (V, [-1]))
)
MIXES = {1: [(S,), (V,), (M,)], 2: [(S, S), (S, V), (V, S), (M, V), ((2, 1), M)]}


def applications(op):
    random = np.random.default_rng(0)
    for shapes in OPERANDS.get(op.name) or MIXES[len(op.local)]:
        operands = [
            constant(shape[0]) if isinstance(shape, list) else variable("x", random.uniform(0.2, 2, shape).tolist())
            for shape in shapes
        ]
        yield op(*operands), operands


@pytest.mark.parametrize("op", OPERATIONS.values(), ids=repr)
def test_gradients_agree_with_finite_differences(op):
    for result, operands in applications(op):
        output = total(result * np.random.default_rng(1).normal(size=result.shape).tolist())
        gradients = backward(output)
        for operand in filter(lambda operand: hasattr(operand, "name"), operands):
            assert np.shape(gradients[operand]) == operand.shape
            assert np.allclose(gradients[operand], finite_difference(output, operand), atol=1e-6)


@pytest.mark.parametrize("op", OPERATIONS.values(), ids=repr)
def test_the_numpy_and_the_spelled_form_give_the_same_value(op):
    for result, operands in applications(op):
        values = {f"v{n}": np.array(x.value.tolist()) if x.ndim else x.value for n, x in enumerate(operands)}
        assert np.allclose(
            eval(op.code.format(*values, all=", ".join(values)), {"np": np}, values), np.array(result.value, float)
        )
        if (entries := spelled(result)) is not None:
            assert np.allclose([entry.value for entry in entries.flat], np.ravel(result.value).astype(float))


def test_gradients_are_summed_over_paths():
    w, x, unused = variable("w", 3), variable("x", 5), variable("u", [1.0, 2.0])
    gradients = backward(w * x + w**2)
    assert (gradients[w], gradients[x], gradients[unused].tolist()) == (11, 3, [0, 0])


def test_a_long_chain_needs_no_recursion():
    x = y = variable("x", 1.0)
    for _ in range(100_000):
        y = y + x
    assert (y.value, backward(y)[x], forward(y, {x: 2.0})[y]) == (100_001, 100_001, 200_002)


def test_decisions_fall_as_on_paper():
    assert relu(constant(0.1) + 0.2 - 0.3).value == 0
    assert constant(0.7) + 0.1 >= 0.8
    assert floor(constant(0.3) / 0.1).value == 3
    assert (round_even(constant(0.5) / 0.2).value, round_away(constant(-0.7) / 0.2).value) == (2, -4)
    assert (constant(10**30 + 1) * 6 / 3).value == 2 * 10**30 + 2


@pytest.mark.parametrize("work", [lambda: log(0), lambda: constant(1) / 0, lambda: constant(9) ** 9**9])
def test_what_has_no_value_is_refused(work):
    with pytest.raises(Undefined):
        work()


def test_local_gradients_print_as_in_a_textbook():
    x = variable("x", -2.0)
    assert plain(formula(local_gradient(named("h", sigmoid(x))))) == "h·(1 − h)"
    assert plain(formula(local_gradient(x**2))) == "2·x"
    assert plain(substitution(1 - x * x - (x + 1))) == "1 − (−2)×(−2) − (−2 + 1)"
