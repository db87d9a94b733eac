import random
from decimal import Decimal
from fractions import Fraction

import pytest

from khata.locale import InputError, Unit
from khata.notation import Expected, NotationError, read_answer, read_answers


@pytest.mark.parametrize(
    "text",
    [
        "0.659", "০.৬৫৯।", "y = 0.659", "a = 2/3.035 = 0.659", "**0.659**", r"$\boxed{0.659}$", "0,659", "6.59e-1",
        "6.59 × 10⁻¹", "The answer is 0.659.", "উত্তর: ০.৬৫৯", "0.659 (approx)", "0.659\u202c",
    ],
)  # fmt: skip
def test_the_digits_are_kept_as_written(text):
    answer = read_answer(text)
    assert (answer.entries[0].written, answer.evaluated) == (Decimal("0.659"), False)


def test_a_unit_is_kept_with_its_scale():
    (entry,) = read_answer("6.0 gib", Expected(unit=Unit.BYTES)).entries
    assert entry[:6] == (6 * 2**30, Decimal("6.0"), 2**30, "GiB", "bytes", True)


def test_a_fraction_is_worked_out_and_a_formula_is_not():
    third, root = read_answer(r"\frac{1}{3}"), read_answer("sqrt(2/784)")
    assert (third.entries[0].value, third.evaluated) == (Fraction(1, 3), False)
    assert (root.entries[0].written, root.evaluated) == (None, True)


def test_a_comma_has_each_of_its_meanings():
    assert [answer.entries[0].value for answer in read_answers("1,234")] == [1234, 1.234]
    assert [answer.entries[0].value for answer in read_answers("1,234", Expected(whole=True))] == [1234]
    assert read_answer("(8,128,128)", Expected((3,), whole=True)).read_as == "(8, 128, 128)"
    assert read_answer("0,6; 0,4", Expected((2,))).read_as == "(0.6, 0.4)"
    assert read_answer("p1 = 0.6, p2 = 0.4", Expected((2,))).read_as == "(0.6, 0.4)"


@pytest.mark.parametrize("text", ["no idea", "0.6.59", "__import__('os')", "3 or 4", "less than 5"])
def test_what_is_no_answer_is_refused(text):
    with pytest.raises(NotationError):
        read_answers(text)


@pytest.mark.parametrize("like", [Expected(), Expected((2,), Unit.BYTES, whole=True)])
def test_nothing_typed_raises_anything_but_bad_input(like, scribbles):
    for text in scribbles(random.Random(1), 1500):
        try:
            assert read_answer(text, like).read_as
        except InputError as error:
            assert error.text("bn")
