import json
import random
from pathlib import Path

import pytest

import khata
from khata.marking.working.checking import MOST_CHARACTERS, MOST_LINES

FILES = sorted((Path(__file__).parent.parent / "cases").glob("*workings*.jsonl"))
CASES = [json.loads(line) for path in FILES for line in path.read_bytes().splitlines()]


def problem_of(case):
    if "model" in case:
        return khata.model(case["model"], **case["inputs"])
    return khata.solve(case["calculation"], **case["inputs"]) if "calculation" in case else None


def verdicts(text, *more, **options):
    return [line.verdict for line in khata.check(text, *more, **options).lines]


@pytest.mark.parametrize("case", CASES, ids=lambda case: case["problem"])
def test_cases(case):
    report = khata.check(case["text"], problem_of(case), asked=case.get("asked"), reveal=True)
    line = case["first_wrong_line"]
    assert report.verdict == case.get("verdict", "wrong" if line else "right")
    assert report.first_wrong_line in (line if isinstance(line, list) else [line])
    assert case.get("mistake") in (None, report.mistake)
    assert json.dumps([report.to_dict("en"), report.to_dict("bn")], allow_nan=False)


@pytest.mark.parametrize(
    ("text", "slip", "marked"),
    [
        ("-0.2 × 0.16 = 0.032", "sign", "0.032"),
        ("2 x 24 x 2048 x 2 = 196,806", "swapped-digits", "196,806"),
        ("$0.3 \\times 0.42 = \\mathbf{1.26}$", "decimal-point", "1.26"),
        ("536,870,912 bytes = 537 MiB", "unit", "537 MiB"),
        ("12 × 7 × 3 = 84", "factor-left-out", "84"),
        ("(1, 2) + (3, 4) = (4, 7)", "arithmetic", "7"),
        ("(4, 8) @ (8, 3) = (3, 4)", "shape", "(3, 4)"),
        ("a = 84; b = 19; a + b = 48 + 19", "miscopied", "48"),
        ("w <- w - 0.1*(-6) = 2 - 0.6 = 1.4", "sign", "0.6"),
        ("W = [[1, 2], [3, 4]]; x = [1, 1]; Wx = [3, 9]", "arithmetic", "9"),
        ("5 × ৳120 = ৳650", "arithmetic", "650"),
        ("0.5 × 0.001 × (1 + cos(0.3π)) = 0.0005 × 1.5278", "arithmetic", "0.0005 × 1.5278"),
        ("০.৫ > ০.৭", "comparison", "০.৭"),
    ],
)
def test_a_slip_is_named_and_pointed_at(text, slip, marked):
    line = khata.check(text).first_wrong
    assert (line.slip, text[line.column - 1 :][: line.width]) == (slip, marked)


def test_one_slip_is_one_report():
    assert verdicts("a = 12 × 7 = 48\nb = a + 1 = 49\nc = a × 2 = 168\nd = 3 × 3 = 9") == [
        "wrong", "carried", "carried", "right"
    ]  # fmt: skip


def test_other_conventions_are_told_apart_from_slips():
    assert verdicts("1,048,576 bytes = 1.000 MB\nlog(100) = 2\n1,000,000 bytes = 1.000 MiB") == [
        "convention", "convention", "wrong"
    ]  # fmt: skip


def test_a_binary_kilobyte_may_be_carried_on():
    assert verdicts("768 floats x 4 bytes = 3 KB, so 16384 x 3 KB = 48 MB") == ["convention"]


@pytest.mark.parametrize(
    "text",
    [
        "a = 2 × 3 = 6\nL ← a ← x  1×3 = 3",
        "status 0: done\n<0: failed",
        ">>> a = 1\n>>> (a + 100).bit_length()\n7",
        "x = 2\nthe roots of sin(x) = 0",
        "z = b + 2*3 = 6 + 1 = 7",
    ],
)
def test_what_only_looks_like_a_claim_is_not_wrong(text):
    assert khata.check(text).first_wrong is None


def test_what_could_not_be_checked_is_counted():
    report = khata.check("2 + 2 = 4\ny = foo(3) = 7\nThat is all.")
    assert (report.verdict, report.checked, report.unchecked) == ("right", 1, 1)
    assert "1 line could not be checked" in str(report.summary)


def test_the_right_value_is_held_back(lang):
    cache = khata.solve("kv-cache", layers=16, d_model=1024, tokens=2048)
    for text, solution, value in ("12 × 7 = 74", None, "84"), ("16 × 1024 × 2 × 2048 = 64 MiB", cache, "134,217,728"):
        assert value not in json.dumps(khata.check(text, solution).to_dict(lang))
        assert value in khata.check(text, solution, reveal=True).first_wrong.message.text(lang)


@pytest.mark.parametrize(
    "text", ["", " \n\t", b"2 + 2 = 4", "\x89PNG\0\0", "1" * (MOST_CHARACTERS + 1), "\n1" * (MOST_LINES + 1)], ids=len
)
def test_what_is_no_working_is_refused(text):
    with pytest.raises(khata.InputError, match="`working`"):
        khata.check(text)


def test_line_ends_and_marks_change_nothing():
    for case in CASES[::7]:
        saved = "\ufeff" + case["text"].replace("\r\n", "\n").replace("\n", " \r\n") + "\r\n\r\n"
        assert verdicts(saved) == verdicts(case["text"])


def mangled(draw):
    """A real working with pieces cut out, or let in from another."""
    text = draw.choice(CASES)["text"]
    for _ in range(draw.randint(1, 4)):
        other, at = draw.choice(CASES)["text"], draw.randrange(len(text) + 1)
        start = draw.randrange(len(other))
        piece = draw.choice([other[start : start + draw.randint(0, 12)], "0", "e300", "^", "[1, 2]", "/0", "", "-"])
        text = text[:at] + piece + text[at + draw.randint(0, 5) :]
    return text + " ."


def test_no_text_breaks_the_reader():
    draw = random.Random(0)
    problems = [problem_of(case) for case in CASES if "inputs" in case]
    for n in range(1500):
        solution = None if n % 5 else draw.choice(problems)
        assert khata.check(mangled(draw), solution).verdict in ("right", "wrong", "unchecked")


def test_what_is_worked_from_a_wrong_formula_is_carried():
    cache = khata.solve("kv-cache", layers=16, d_model=1024, tokens=2048)
    halved = "per token 16 x 1024 x 2 = 32,768 bytes\n3 + 4 = 7\ntotal 32,768 x 2048 = 67,108,864 bytes"
    assert verdicts(halved, cache) == ["wrong", "right", "carried"]


@pytest.mark.parametrize(
    "text", ["x = 2^1000 = 1.1e-170", "2 × 16 × 1024 × 1e300 = 65,536 bytes", f"2⁵ ≈ 3{'2' * 70}", "cumprod(2.5) = 7"]
)
def test_a_value_wrong_by_any_margin_is_wrong(text):
    assert verdicts(text, reveal=True) == ["wrong"]
