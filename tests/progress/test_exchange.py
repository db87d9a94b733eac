import json
from pathlib import Path

import pytest

from khata import InputError
from khata.practice.progress import Attempt, from_dict, from_json, merged, to_dict, to_json
from khata.sheet import LEVELS

STORED = Path(__file__).parent / "stored" / "progress-1.json"


def through_javascript(text):
    """JSON.parse holds every number as a double."""
    return json.dumps(json.loads(text, parse_int=lambda digits: int(float(digits))))


def test_a_version_1_file_opens():
    first, second, third = from_json(STORED.read_bytes())
    assert first.outcome == (1772355600000, "kv-cache", "easy", "mistake", "k-and-v-counted-once", 0)
    assert (first.answers, second.inputs["logits"]) == ({"bytes": "৩ GiB"}, [1.5, 0.5, -1])
    assert (third.calculation, third.inputs) == ("not-installed", {"flops": "9007199254740993"})


def test_stored_inputs_set_the_same_problem_again(calculation):
    for level in LEVELS:
        solution = calculation.solve(**calculation.sample(0, level))
        for inputs in (calculation.sample(0, level), solution.inputs):
            attempt = Attempt.new(calculation.name, inputs, verdict="right", level=level)
            [back] = from_json(through_javascript(to_json([attempt])))
            assert calculation.solve(**back.inputs).results == solution.results


def test_an_attempt_that_could_not_be_read_back_cannot_be_made(tried):
    with pytest.raises(InputError, match="`verdict`"):
        tried(verdict="correct")


def test_large_counts_survive_javascript(tried):
    [back] = from_json(through_javascript(to_json([tried(inputs={"n": 2**53 + 1, "ns": [1, -(10**30) - 1]})])))
    assert (int(back.inputs["n"]), int(back.inputs["ns"][1])) == (2**53 + 1, -(10**30) - 1)


def test_merging_twice_adds_nothing(tried):
    a, b, c = tried(0), tried(1), tried(2)
    assert merged(merged([c, a], [b, a]), [b, a]) == [a, b, c]


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
def test_a_file_saved_again_by_an_editor_reads_the_same(encoding):
    text = json.dumps(json.loads(STORED.read_bytes()), indent=2, ensure_ascii=False).replace("\n", "\r\n")
    assert from_json(text.encode(encoding)) == from_json(STORED.read_bytes())


@pytest.mark.parametrize(
    ("field", "value"),
    [
        ("id", ""),
        ("time", "2026-03-01T09:00:00"),
        ("time", "0001-01-01T00:00:00+06:00"),
        ("time", 5),
        ("calculation", "a\x1b[2J"),
        ("inputs", {"x": float("nan")}),
        ("inputs", {"x": json.loads("[" * 20 + "]" * 20)}),
        ("level", ["easy"]),
        ("answers", {"bytes": 3}),
        ("verdict", "fine"),
        ("mistake", 0),
        ("hints", True),
        ("source", None),
        ("colour", "red"),
    ],
)
def test_a_bad_field_is_named(tried, lang, field, value):
    document = to_dict([tried(), tried()])
    document["attempts"][1][field] = value
    with pytest.raises(InputError) as refusal:
        from_dict(document, "mine.json")
    assert refusal.value.names == ["mine.json", field]
    assert "{" not in refusal.value.text(lang).partition(field)[0]


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        (b"", "not valid JSON"),
        (STORED.read_bytes()[:-40], "line 4"),
        (b"\xff\x00\xfe\x81", "not"),
        (b"[" * 100_000, "not a khata progress file"),
        (b'{"format": "khata-progress", "version": 2, "entries": {}}', "newer khata"),
        (b'{"format": "khata-progress", "version": 1, "attempts": [{}]}', "has no `answers`"),
        (b'{"format": "khata-progress", "version": "1", "attempts": []}', "`version` must be"),
    ],
    ids=range(7),
)
def test_a_bad_file_is_refused_with_its_cause(content, cause):
    with pytest.raises(InputError, match=cause):
        from_json(content)


def test_two_different_attempts_may_not_share_an_id(tried):
    attempt = tried()
    assert from_dict(to_dict([attempt, attempt])) == [attempt]
    with pytest.raises(InputError, match="`id`"):
        from_dict(to_dict([attempt, attempt._replace(verdict="wrong")]))
