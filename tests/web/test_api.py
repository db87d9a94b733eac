import json
import random

import pytest

import khata
from khata.models import known_models

CACHE = {"calculation": "kv-cache", "inputs": {"layers": 24, "d_model": 2048, "tokens": 4096, "batch": 8}}


def as_sent(thing, lang="en"):
    return 200, json.loads(json.dumps(thing.to_dict(lang)))


def test_solve_mark_and_question_answer_with_to_dict(api, calculation):
    solution = calculation.solve(**calculation.example)
    problem = {"calculation": calculation.name, "inputs": calculation.example, "lang": "bn"}
    answers = {solution.asked[-1]: "7"}
    assert api("solve", problem) == as_sent(solution, "bn")
    assert api("mark", {**problem, "answers": answers}) == as_sent(khata.mark(solution, answers), "bn")
    assert api("question", {"calculation": calculation.name, "seed": 3}) == as_sent(khata.question(calculation.name, 3))


def test_check_with_and_without_a_problem(api):
    text, solution = "24 x 2048 x 2 x 4096 x 8 = 3,221,225,472 bytes", khata.solve("kv-cache", **CACHE["inputs"])
    alone = {"text": text, "calculation": None, "inputs": {}, "answers": None, "asked": None, "lang": None}
    assert api("check", alone) == as_sent(khata.check(text))
    status, report = api("check", {**CACHE, "text": text, "asked": "bytes"})
    assert (status, report) == as_sent(khata.check(text, solution, asked="bytes"))
    assert report["mistake"] == "k-and-v-counted-once"


def test_the_catalogue_and_a_card(get):
    listed = json.loads(get("api/calculations", lang="bn").body)["calculations"]
    assert [it["name"] for it in listed] == [it.name for it in khata.calculations()]
    assert json.loads(get("api/calculations/conv").body)["calculation"] == "conv"


def test_a_count_past_2_to_the_53_is_exact(api, get):
    inputs = {"params": 2**53 + 1, "tokens": 3}
    assert (
        18 * (2**53 + 1) in api("solve", {"calculation": "training-compute", "inputs": inputs})[1]["results"].values()
    )
    assert f"{18 * (2**53 + 1):,}" in get("en/solve/training-compute/", **inputs).body.decode()


def test_a_model_is_its_content_and_never_a_place(api, tmp_path):
    config = known_models()["gpt2"]
    (tmp_path / "config.json").write_text(json.dumps(config))
    sized = as_sent(khata.model(config, tokens=512))
    assert api("model", {"config": config, "inputs": {"tokens": 512}}) == sized
    assert api("model", {"config": json.dumps(config), "tokens": 512}) == sized
    assert api("model", config) == as_sent(khata.model(config))
    assert api("mark", {"config": config, "answers": {"params": "124,439,808"}})[1]["verdict"] == "right"
    for place in (str(tmp_path / "config.json"), str(tmp_path), "gpt2"):
        assert api("model", {"config": place})[0] == 400


@pytest.mark.parametrize(
    ("name", "body", "blamed"),
    [
        ("solve", b"", "body"),
        ("solve", b'{"calculation": ', "body"),
        ("solve", b"\xff\xfe\xfd", "body"),
        ("solve", b"[" * 100_000, "body"),
        ("solve", b"[1]", "body"),
        ("solve", b'{"a": ' + b"9" * 5000 + b"}", "body"),
        ("solve", b'{"calculation": "conv", "inputs": {"size": NaN, "kernel": 3}}', "size"),
        ("solve", {}, "calculation"),
        ("solve", {"calculation": 3}, "calculation"),
        ("solve", {"calculation": "kv-cash"}, "kv-cash"),
        ("solve", {**CACHE, "inputs": [1]}, "inputs"),
        ("solve", {**CACHE, "inputs": {"layers": -1}}, "layers"),
        ("solve", {**CACHE, "lang": "fr"}, "lang"),
        ("solve", {**CACHE, "config": {}}, "config"),
        ("mark", CACHE, "answers"),
        ("mark", {**CACHE, "answers": {"bites": "1"}}, "bites"),
        ("check", {"text": ["1 = 1"]}, "text"),
        ("check", {"text": "1 = 1", "inputs": {"layers": 2}}, "calculation"),
        ("check", {**CACHE, "text": "1 = 1", "asked": "nothing"}, "nothing"),
        ("model", {}, "config"),
    ],
    ids=lambda value: str(value)[:30],
)
def test_a_bad_body_is_refused_by_name(api, name, body, blamed):
    status, answer = api(name, body)
    assert status == 400
    assert blamed in answer["names"] and blamed in answer["error"]


def test_a_refusal_is_in_the_language_asked_for(api):
    assert "হতে হবে" in api("solve", {**CACHE, "inputs": 3, "lang": "bn"})[1]["error"]


def test_a_body_past_the_limit_is_refused(api):
    assert api("check", {"text": "1" * 1_000_001})[0] == 413


def test_odd_values_anywhere_are_answered_or_refused_and_never_break(api, calculation):
    odd = [
        None,
        True,
        -1,
        0,
        1e308,
        10**40,
        "",
        " ",
        "\ud800",
        "\0",
        "<b>",
        [],
        [[]],
        [None],
        [[1], [1, 2]],
        {},
        {"a": {}},
    ]
    draw = random.Random(calculation.name)
    solution = calculation.solve(**calculation.example)
    for _ in range(12):
        problem = {"calculation": calculation.name, "inputs": calculation.example}
        altered = {**problem, "inputs": {**calculation.example, draw.choice(list(calculation.kinds)): draw.choice(odd)}}
        assert api("solve", altered)[0] in (200, 400), altered
        answered = {**problem, "answers": {draw.choice(list(solution)): draw.choice(odd)}}
        assert api("mark", answered)[0] == 200, answered
