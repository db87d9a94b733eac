"""What must hold for every calculation."""

import json
import re

import numpy as np

from khata.locale import Words
from khata.sheet import LEVELS, Step
from khata.sheet.choices import Convention

GENERAL_MISTAKES = set(Words("mistakes").table("en"))


def test_samples_repeat_and_vary(calculation):
    for level in LEVELS:
        assert calculation.sample(3, level) == calculation.sample(3, level)
        assert len({json.dumps(calculation.sample(seed, level)) for seed in range(40)}) >= 12


def test_every_sample_solves_and_its_checks_hold(solutions):
    for solution in solutions(25):
        assert solution.sheet.checks, solution.inputs
        assert solution.sheet.meanings
        assert all(np.all(claim().value) for _, claim in solution.sheet.checks), solution.inputs


def test_solutions_are_plain_json(solutions, lang):
    for solution in solutions():
        written = json.dumps(solution.to_dict(lang), allow_nan=False, ensure_ascii=False)
        assert json.loads(written)["results"] == solution.results
        assert not re.search(r"−0(\.0+)?(?![.\d])|Node\(|array\(|np\.", written)


def test_typed_inputs_read_back_the_same(calculation, solutions):
    for solution in solutions():
        assert calculation.solve(**calculation.typed(solution.sheet.inputs)).inputs == solution.inputs


def test_everything_shown_has_its_words(calculation, solutions):
    words = calculation.words.table("en")
    assert {"title", "about", "setting"} <= words.keys()
    assert words["inputs"].keys() == calculation.kinds.keys()
    for name, kind in calculation.kinds.items():
        if isinstance(kind, Convention):
            assert set(words["conventions"][name]) == set(kind.options)
    for solution in solutions():
        sheet = solution.sheet
        notes = [line for line in sheet.working if not isinstance(line, Step) and hasattr(line, "key")]
        for message in (*notes, *sheet.meanings, *sheet.assumptions.values(), *(text for text, _ in sheet.checks)):
            assert message.words.has(message.key), message.key
        assert sheet.traps.keys() <= words.get("mistakes", {}).keys() | GENERAL_MISTAKES
        assert all(solution.describe(name).words.has(solution.describe(name).key) for name in solution.asked)


def test_every_mistake_can_change_an_answer(calculation, solutions):
    sprung = {
        slip.name
        for solution in solutions(20)
        for slip in solution.slips
        if (mistaken := solution.rerun(slip)) and mistaken.results != solution.results
    }
    declared = set(calculation.words.table("en").get("mistakes", ()))
    assert declared - GENERAL_MISTAKES <= sprung
    assert sprung
