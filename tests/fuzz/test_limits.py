"""Each limit on typed text and on inputs: what is at it works, and what is far past it is refused with the limit."""

import numpy as np
import pytest

import khata
from khata.notation import NotationError, read_array, read_number
from khata.render import SOLUTION_FORMATS
from khata.sheet.numeric import Numbers


def graph(program, **values):
    return khata.solve("graph", program=program, values=values)


def ones(n):
    return f"[{'1,' * n}]"


def distinct_letters(n):
    return "".join(map(chr, range(0x4E00, 0x4E00 + n)))


LIMITS = {
    "200,000 characters": (lambda n: read_number("1".ljust(n)), 200_000, 10**7),
    "nested too deeply": (lambda n: read_number("(" * n + "1" + ")" * n), 40, 10_000),
    "more than 3 deep": (lambda n: read_array("[" * n + "1" + "]" * n), 3, 30),
    "100 digits": (lambda n: read_number("1" * n), 100, 100_000),
    "10³⁰⁰": (lambda n: read_number(f"1e{n}"), 300, 10**9),
    "100,000 numbers in all": (lambda n: read_array(f"outer({ones(n)}, {ones(n)})"), 300, 5000),
    "`p`.* 100,000 numbers": (lambda n: khata.solve("entropy", p=np.broadcast_to(1 / n, n)), 100_000, 10**12),
    "`params`.* 1×10³⁰": (lambda n: khata.solve("model-memory", params=10**n), 30, 200),
    "`program`.* 3,?000 operations": (lambda n: graph("a" + "+a" * n, a=1), 2999, 9000),
    "`program`.* 1,000,000 numbers": (lambda n: graph("outer(a, a)", a=np.ones(n)), 990, 10_000),
    "`merges`.* 200": (lambda n: khata.solve("bpe", words={distinct_letters(300): 1}, merges=n), 200, 10**6),
    "`hidden_size`.* 1×10¹²": (lambda n: khata.model({"model_type": "bert", "hidden_size": 6 * 10**n}), 11, 100),
    "500,000": (lambda n: khata.check("1 + 1 = 2".ljust(n)), 500_000, 10**7),
    "20,000": (lambda n: khata.check("1 + 1 = 2" + "\nso" * (n - 1)), 20_000, 100_000),
}


@pytest.mark.parametrize("said", LIMITS)
def test_a_limit_is_met_and_then_stated(said):
    use, within, beyond = LIMITS[said]
    assert use(within) is not None
    with pytest.raises(khata.InputError, match=said):
        use(beyond)


def test_every_array_states_its_own_limit(calculation):
    for name, kind in calculation.kinds.items():
        if isinstance(kind, Numbers):
            with pytest.raises(khata.InputError, match=f"`{name}` is too large.* {kind.entries:,}".replace(",", ",?")):
                calculation.solve(**{**calculation.sample(), name: np.broadcast_to(1, 10**12)})


@pytest.mark.parametrize("text", ["{v} ⊗ {v}", "outer({v}, {v})", "[{v}]ᵀ @ [{v}]", "[{v}]ᵀ + {v}", "max([{v}]ᵀ, {v})"])
def test_a_vast_array_is_refused_before_it_is_made(text):
    with pytest.raises(NotationError, match="too much to work out"):
        read_array(text.format(v=ones(3000)))


@pytest.mark.parametrize("step", ["-1", "/1", "%5", "+[1, 2]"])
def test_a_long_chain_of_constants_is_printed_as_its_value(step):
    solution = graph(f"L = sum(a * (3{step * 1200}))", a=2)
    assert all(len(solution.render(format)) < 100_000 for format in SOLUTION_FORMATS)


def test_a_sum_of_many_vectors_is_printed():
    solution = khata.solve("perceptron", w=[0], examples=[[1]] * 600, labels=[1, -1] * 300)
    assert all(check["holds"] for check in solution.to_dict()["checks"])
