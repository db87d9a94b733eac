import json
import random

import numpy as np
import pytest

import khata
from khata.graph.printer import plain
from khata.marking import Wanted
from khata.marking.alternatives import Alternatives
from khata.practice import posed
from khata.practice.choices import can_be_written
from khata.sheet import LEVELS, lines


@pytest.mark.parametrize("name", ["answers", "mistakes", "reports", "rounding"])
def test_cases(cases, name):
    for case in cases(name):
        solution = khata.solve(case["calculation"], **case["inputs"])
        mark = khata.mark(solution, {**case.get("earlier", {}), case["result"]: case["answer"]})[case["result"]]
        assert mark.verdict in np.ravel(case["verdict"]), case
        assert case["mistake"] in (None, mark.mistake), case


def test_every_printed_answer_is_right(solutions, lang):
    for solution in solutions(3):
        for name in solution:
            ways = Alternatives(solution, name)
            if can_be_written(ways.truth):
                printed = plain(lines.amount(ways.truth.value, ways.unit, 4, lang))
                for answer in (solution[name], printed):
                    assert khata.mark(solution, {name: answer})[name].verdict == "right", (
                        solution.inputs,
                        name,
                        answer,
                    )


def test_every_mistake_that_shows_is_named(solutions):
    for solution in solutions(3):
        for name in solution.asked:
            question = posed(solution, [name])
            ways, form = question.ways[name], question.forms[name]
            for outcome in ways.own_mistakes:
                others = (ways.truth, *ways.conventional)
                if outcome.is_numeric and all(form.tells_apart(outcome.entries, other.entries) for other in others):
                    mark = khata.mark(solution, {name: outcome.value})[name]
                    assert outcome.route.mistakes[0] in (mark.mistake, *mark.also), (solution.inputs, name)
                    assert mark.message("en") != mark.message("bn")


def decimals(value):
    """Four decimals, though nobody writes a small value with fewer than three digits."""
    return f"{value:.4f}" if abs(value) >= 0.01 or not value else f"{value:.2e}"


def significant(value):
    return f"{value:#.4g}"


def on_paper(style):
    def rounded(name, occurrence, value):
        if isinstance(value, np.ndarray) and value.dtype == float:
            return np.reshape([float(style(entry)) for entry in value.flat], value.shape)
        return float(style(value)) if isinstance(value, float) else value

    return rounded


def written(value, style):
    if isinstance(value, list):
        return f"[{', '.join(written(item, style) for item in value)}]"
    return style(value) if isinstance(value, float) else str(value)


@pytest.mark.parametrize("style", [decimals, significant])
def test_learners_who_round_every_step_are_right_and_their_mistakes_are_not(style):
    verdicts, excused = [], []
    for calculation in khata.calculations():
        for seed in range(9):
            question = khata.question(calculation.name, seed, LEVELS[seed % 3])
            solution, main = question.solution, question.asked[-1]
            learner = solution.rerun(override=on_paper(style))
            for name in question.asked:
                if question.ways[name].truth.is_numeric:
                    answer = written(learner[name], style)
                    verdicts.append((khata.mark(solution, {name: answer})[name].verdict, calculation.name, name, seed))
            for outcome in question.ways[main].own_mistakes:
                slipped = solution.rerun(*outcome.route.slips, override=on_paper(style))
                truth = question.ways[main].truth.entries
                gaps = [abs(a - b) for a, b in zip(outcome.entries, truth, strict=False)]
                if slipped and max(gaps) > max(0.01 * max(map(abs, truth)), 1e-3):
                    mark = khata.mark(solution, {main: written(slipped[main], style)})[main]
                    excused += [(calculation.name, seed, outcome.route)] * (mark.verdict == "right")
    missed = [found for found in verdicts if found[0] != "right"]
    assert len(missed) <= 0.005 * len(verdicts), missed
    assert not excused


def test_follow_through_needs_no_wiring():
    draw, followed = random.Random(0), set()
    for calculation in khata.calculations():
        solution = calculation.solve(**calculation.sample(1))
        floats = [name for name in solution if isinstance(solution[name], float) and solution[name]]
        for early in floats[:1]:
            spoiled = round(solution[early] * draw.uniform(0.6, 0.8), 6)
            learner = solution.rerun(override=lambda name, _, value, e=early, s=spoiled: s if name == e else value)
            for late in floats[1:] if learner else ():
                if learner[late] and abs(learner[late] / solution[late] - 1) > 0.01:
                    marks = khata.mark(solution, {early: spoiled, late: learner[late]})
                    assert marks[late].verdict == "follow-through", (calculation.name, early, late)
                    followed.add(calculation.name)
    assert len(followed) >= 12


@pytest.fixture
def cache():
    return khata.solve("kv-cache", layers=24, d_model=2048, tokens=4096, batch=7)


def test_two_mistakes_are_named_together(cache):
    mark = khata.mark(cache, {"bytes": "16 MiB"})["bytes"]
    assert (mark.verdict, len(mark.mistakes)) == ("wrong", 0)
    mark = khata.mark(cache, {"bytes": "112 MiB"})["bytes"]
    assert set(mark.mistakes) == {"k-and-v-counted-once", "layers-dropped"}


def test_a_bare_number_takes_the_unit_that_was_asked_for_and_is_otherwise_queried(cache):
    assert khata.mark(cache, {"bytes": "5.25"}, wanted={"bytes": Wanted("GiB")})["bytes"].verdict == "right"
    unsure = khata.mark(cache, {"bytes": "5.25"})["bytes"]
    assert unsure.verdict == "unreadable"
    assert "GiB" in unsure.message()


def test_the_wrong_entry_is_pointed_out(lang):
    solution = khata.solve("layer-norm", x=[[1, 2, 6], [3, 6, 2]], eps=0)
    marks = khata.mark(solution, {"output": "-0.9258 -0.4629 1.3887; -0.3922 1.7328 -0.9806"})
    assert json.loads(json.dumps(marks.to_dict(lang)))["marks"]["output"]["entry"] == [1, 1]


def test_values_pasted_from_float32_are_right():
    solution = khata.solve("softmax-loss", logits=[2, 1, 0.1], target=0)
    single = np.array(solution["probs"], dtype=np.float32)
    assert {khata.mark(solution, {"probs": form}).verdict for form in (single, single.tolist())} == {"right"}


def test_a_square_size_may_be_written_as_both_sides():
    solution = khata.solve("conv", size=32, kernel=5)
    assert [khata.mark(solution, {"output_size": text}).verdict for text in ("28×28", "28x27")] == ["right", "wrong"]


@pytest.mark.parametrize("answers", [{}, "3", {"byte": "3"}])
def test_answers_must_name_results(cache, answers):
    with pytest.raises(khata.InputError, match="`bytes`"):
        khata.mark(cache, answers)


def test_a_result_near_the_largest_float_can_be_tried_in_small_units():
    solution = khata.solve("gpu-time", throughput=1e-300, tokens=39_000_000)
    assert {khata.mark(solution, {name: "0.123"}).verdict for name in solution} == {"wrong"}


def test_an_answer_with_a_vanishing_last_digit_is_wrong():
    solution = khata.solve("tf-idf", counts=[[4, 5]], documents=2000, df=[50, 200])
    with np.errstate(all="raise", under="ignore"):
        assert khata.mark(solution, {"weights": "14.755517816455745, 11.51292541e-300"}).verdict == "wrong"


def test_an_answer_too_large_to_try_in_every_unit_is_unreadable(cache):
    assert khata.mark(cache, {"bytes": "1e300"})["bytes"].verdict == "unreadable"
