"""The book's problems, the edge cases and the refusals, against values computed with other libraries."""

import math
from decimal import Decimal

import pytest

import khata


def agrees(got, want):
    """Integers agree exactly, and numbers given as text to half their last digit."""
    if isinstance(want, dict):
        return all(key in got and agrees(got[key], value) for key, value in want.items())
    if isinstance(want, list):
        return isinstance(got, list) and len(got) == len(want) and all(map(agrees, got, want, strict=True))
    if isinstance(want, bool) or isinstance(got, bool | str):
        return got == want and type(got) is type(want)
    if isinstance(want, int):
        return got == want or (isinstance(got, float) and math.isclose(got, want, rel_tol=1e-12, abs_tol=1e-12))
    return abs(got - float(want)) <= 0.50001 * 10.0 ** Decimal(want).as_tuple().exponent


@pytest.mark.parametrize("name", ["syllabus", "edges"])
def test_results(cases, name):
    for case in cases(name):
        solution = khata.solve(case["calculation"], **case["inputs"])
        assert agrees(solution.to_dict()["results"], case["expect"]), case
        assert all(check["holds"] for check in solution.to_dict()["checks"]), case


def test_refusals_name_the_input(cases, lang):
    for case in cases("refusals"):
        with pytest.raises(khata.InputError) as refusal:
            khata.solve(case["calculation"], **case["inputs"])
        assert f"`{case['names']}`" in refusal.value.text(lang), case
