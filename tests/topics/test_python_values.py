"""Inputs and answers given as Python values of awkward types and sizes."""

import inspect
from fractions import Fraction

import numpy as np
import pytest

import khata


class Tensor:
    """Like PyTorch's, whose `size` is a method."""

    shape = (2,)

    def size(self):
        return self.shape

    def tolist(self):
        return [1.0, 2.0]


def circular():
    value = [1]
    value.append(value)
    return value


@pytest.mark.parametrize("logits", [Tensor(), range(1, 3), (np.int8(1), np.array(2.0)), np.array([1, 2])])
def test_whatever_lists_itself_is_a_list(logits):
    assert khata.solve("softmax-loss", logits=logits, target=0).inputs["logits"] == [1, 2]


def test_a_narrow_float_is_the_number_that_it_prints_as():
    assert khata.solve("softmax-loss", logits=np.float32([0.1, 0.7]), target=0).inputs["logits"] == [0.1, 0.7]


@pytest.mark.parametrize(
    ("make", "said"),
    [
        (circular, "6 deep"),
        (lambda: 10**5000, "300 digits"),
        (lambda: [Fraction(1, 10**5000)], "300 digits"),
        (lambda: range(10**30), "100,000 numbers"),
        (lambda: [np.broadcast_to(1.0, (10**6, 10**6))], "100,000 numbers"),
        (lambda: [[[0.5] * 1000] * 1000] * 1000, "100,000 numbers"),
    ],
)
def test_a_value_past_a_limit_is_refused_as_an_input_and_as_an_answer(make, said):
    with pytest.raises(khata.InputError, match=f"`logits`.*{said}"):
        khata.solve("softmax-loss", logits=make(), target=0)
    mark = khata.mark(khata.solve("softmax-loss", logits=[1, 2], target=0), {"probs": make()})["probs"]
    assert mark.verdict == "unreadable"
    assert said in mark.message()


def test_a_name_that_cannot_be_printed_is_unknown():
    with pytest.raises(khata.InputError, match="no calculation"):
        khata.solve(10**5000)
    with pytest.raises(khata.InputError, match="no result"):
        khata.solve("softmax-loss", logits=[1, 2], target=0)[{}]


def test_a_solutions_signatures_can_be_inspected():
    assert [*inspect.signature(khata.Solution).parameters] == ["calculation", "sheet"]
    assert "lang" in inspect.signature(khata.Solution.page).parameters
