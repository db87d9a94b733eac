import tomllib
from pathlib import Path

import pytest

import khata

PROBLEMS = tomllib.loads(Path(__file__).with_name("as_typed.toml").read_text(encoding="utf-8"))["problem"]


@pytest.mark.parametrize("problem", PROBLEMS, ids=lambda problem: problem["answers"]["right"][0])
def test_each_way_of_typing_gets_its_verdict(problem):
    solution, result = khata.solve(problem["calculation"], **problem["inputs"]), problem["result"]
    expected = {text: verdict for verdict, texts in problem["answers"].items() for text in texts}
    assert {text: khata.mark(solution, {result: text})[result].verdict for text in expected} == expected
