import json
import os
import re

import numpy as np
import pytest

import khata
from khata.graph.printer import plain
from khata.practice import chosen_calculations, chosen_questions
from khata.practice.questions import Question
from khata.sheet import LEVELS

SEEDS = 200 if os.environ.get("CI") else 12


def test_questions_render_and_only_their_answer_is_right(calculation):
    for seed in range(SEEDS):
        question = khata.question(calculation.name, seed, LEVELS[seed % 3])
        solution, main = khata.solve(question.calculation, **question.inputs), question.asked[-1]
        english, bangla = (json.loads(json.dumps(question.to_dict(lang), allow_nan=False)) for lang in ("en", "bn"))
        assert english["text"] != bangla["text"]
        assert ", …, " not in english["text"], seed
        choices = (english, bangla)[seed % 2]["choices"]
        assert len({choice["text"] for choice in choices}) == 4
        assert sum(choice["right"] for choice in choices) == 1
        for choice in choices:
            mark = khata.mark(solution, {main: choice["text"]})[main]
            assert mark.verdict in (("right",) if choice["right"] else ("mistake", "wrong")), (seed, choice)
            assert choice["mistake"] in (None, mark.mistake, *mark.also), (seed, choice)
        assert question.mark({name: plain(question.answer(name)) for name in question.asked}).verdict == "right", seed


def test_any_mistake_can_be_asked_for(calculation):
    for trap in calculation.words.table("en").get("mistakes", ()):
        question = khata.question(calculation.name, 5, trap=trap)
        assert any(outcome.route.mistakes == (trap,) for outcome in question.ways[question.asked[-1]].mistaken)


def test_hints_start_with_formulas_and_stop_short_of_the_answer():
    question = khata.question("kv-cache", 1, "easy")
    hints = [" ".join(map(plain, hint.lines)) for hint in question.hints()]
    assert hints[0] == "m = 2·L·d·b M = m·T·B"
    assert f"{question.solution['bytes']:,}" not in " ".join(hints)


def test_a_seed_names_one_question():
    assert khata.question("attention", 7).to_dict() == khata.question("attention", seed=7, level="মাঝারি").to_dict()
    assert khata.question("attention", 7).inputs != khata.question("attention", 8).inputs
    assert khata.question("attention").seed != khata.question("attention").seed


def test_a_set_is_spread_over_its_chapters_and_copies_differ_only_in_their_numbers():
    first, second = (chosen_questions(["২ থেকে ৫"], 8, seed="s", copy=copy) for copy in (0, 1))
    topics = [question.solution.calculation.topic for question in first]
    assert topics == [topic for topic in ("backprop", "training", "vision", "transformers") for _ in range(2)]
    assert [question.calculation for question in first] == [question.calculation for question in second]
    assert [question.inputs for question in first] != [question.inputs for question in second]
    assert [made.name for made in chosen_calculations(["conv,IoU"], 3)].count("conv") in (1, 2)


@pytest.mark.parametrize(
    ("ask", "named"),
    [
        (lambda: khata.question("conv", level="tough"), "`level`"),
        (lambda: khata.question("conv", trap="padding-one"), "`padding-once`"),
        (lambda: khata.question("conv", trap="wrong-log-base"), "`trap`"),
        (lambda: chosen_questions(["vison"]), "`vision`"),
        (lambda: chosen_questions(["2-11"]), "`2-11`"),
        (lambda: chosen_questions(count=0), "`count`"),
    ],
)
def test_bad_requests_are_named(ask, named):
    with pytest.raises(khata.InputError, match=named):
        ask()


@pytest.mark.parametrize(
    ("name", "inputs", "result", "is_tempting"),
    [
        ("sampling", {"probs": [0.5, 0.3, 0.15, 0.05], "top_p": 0.9}, "kept", lambda kept: 1 <= kept <= 4),
        ("diffusion", {"betas": [0.1, 0.1]}, "alpha_bar", lambda kept: 1 > kept[0] >= kept[1] > 0),
        ("clip", {"cosines": [0.3, 0.28, 0.27]}, "probs", lambda probs: sum(probs) == pytest.approx(1)),
    ],
)
def test_wrong_choices_could_be_answers(name, inputs, result, is_tempting):
    question = Question(khata.solve(name, **inputs), [result])
    assert all(is_tempting(choice.value) for choice in question.choices)


def test_a_mistake_is_offered_even_if_it_looks_like_the_answer_rounded():
    solution = khata.solve("bleu", candidate="a b c d", references=["a b c d e"])
    assert "length-ratio-as-penalty" in [choice.mistake for choice in Question(solution, ["brevity_penalty"]).choices]


def test_a_numpy_seed_is_the_same_seed():
    assert khata.question("bm25", np.int64(3)).render("json") == khata.question("bm25", 3).render("json")


def test_a_setting_is_parted_from_its_label():
    assert re.search("biases: (yes|no)", khata.question("mlp-params", 3).to_dict("en")["text"])
