"""Exams, responses and the turns of a sitting, apart from any interface."""

import json
from itertools import islice

import pytest

import khata
from khata.graph.printer import plain
from khata.practice.exams import book_exam, fresh_exam, page_to_redo
from khata.practice.progress import Progress
from khata.practice.responses import Response, last_part, why_illegible
from khata.practice.turns import Turn, by_progress, in_rotation, self_test_turns, to_practise

BOOK = ["32", "4,198,400", "2", "36 MiB", "2", "65536", "0.9, 0.72", "10"]


def right_answers(question):
    return {result: plain(question.answer(result)) for result in question.asked}


def first_right(exam, n):
    return [right_answers(question) for question in exam.questions[:n]]


def test_the_books_answers_get_full_marks():
    exam = book_exam()
    script = exam.marked([{it.asked[0]: typed} for it, typed in zip(exam.questions, BOOK, strict=True)])
    assert (exam.minutes, script.right, script.band, script.redo()) == (20, 8, "ready", [])


@pytest.mark.parametrize(("count", "bands"), [(8, "aaaaannrr"), (1, "ar"), (4, "aaanr"), (16, "a" * 10 + "nnnnrrr")])
def test_bands_keep_the_books_shares(count, bands):
    exam = fresh_exam(["conv"], count, "easy")
    assert "".join(exam.marked(first_right(exam, n)).band[0] for n in range(count + 1)) == bands


def test_plain_values_name_an_exam():
    first, same, other = (fresh_exam(["2-5"], 6, "hard", seed) for seed in (7, "7", 8))
    inputs = [[question.inputs for question in exam.questions] for exam in (first, same, other)]
    assert inputs[0] == inputs[1] != inputs[2]
    assert first.minutes > fresh_exam(["2-5"], 6, "easy", 7).minutes


def test_a_late_answer_is_marked_and_logged_but_scores_nothing():
    exam = book_exam()
    script = exam.marked(first_right(exam, 2), late=[1, 5])
    assert (script.right, script.earned, script.late) == (1, 1, {1})
    assert [(it.verdict, it.source) for it in script.attempts()] == [("right", "exam")] * 2
    assert "2.4" not in [page.name for page in script.redo()]


def test_a_script_prints_in_every_format(lang):
    script = fresh_exam(["kv-cache"], 2).marked([{"bytes": "<b>1</b>"}])
    assert json.loads(script.render("json", lang))["of"] == 2
    assert "<b>1" not in script.render("html", lang)
    assert all("khata book 5.6" in script.render(format, lang) for format in ("text", "markdown"))


def test_too_many_answers_are_refused():
    with pytest.raises(khata.InputError, match="`answers`"):
        book_exam().marked([{}] * 9)


@pytest.mark.parametrize(
    ("answers", "interrupted", "verdict", "earned"),
    [
        (("48", "3"), False, "right", 2),
        (("24", "1.5"), False, "mistake", 1),
        (("48", "77"), False, "wrong", 1),
        (("48", " "), False, "skipped", 1),
        (("48", ""), True, "right", 1),
        (("48", "3 +"), False, "unreadable", 1),
        (("", ""), True, "skipped", 0),
    ],
)
def test_a_question_takes_its_gravest_verdict(answers, interrupted, verdict, earned):
    solution = khata.solve("kv-cache", layers=24, head_dim=128, heads=20, kv_heads=4, tokens=8192, batch=8)
    question = khata.practice.posed(solution, ["bytes_per_token", "bytes"])
    response = Response(question, dict(zip(question.asked, answers, strict=True)), interrupted=interrupted)
    assert (response.attempt().verdict, response.earned) == (verdict, earned)
    assert (response.attempt().mistake == "k-and-v-counted-once") == (verdict == "mistake")


def test_legibility_gives_nothing_away():
    question = book_exam().questions[3]
    assert not any(why_illegible(question, "bytes", typed) for typed in ("36", "7", "36864", "4e7"))
    assert why_illegible(question, "bytes", "36 *")


def test_every_calculation_can_be_practised(calculation):
    question = khata.question(calculation.name, 1)
    assert Response(question, right_answers(question)).attempt().verdict == "right"
    assert page_to_redo(calculation)
    narrowed = last_part(question)
    for choice in narrowed.choices:
        response = Response(narrowed, {narrowed.asked[0]: plain(narrowed.written(choice))})
        assert (response.verdict == "right") == choice.right
    taken = []
    while left := Turn(question).hints(question.asked[-1], taken=taken):
        taken.append(left[0])
        assert len(taken) < 100


def test_hints_leave_out_a_part_that_is_done():
    turn = Turn(khata.question("kv-cache", 7))
    assert "Per token" in [hint.title for hint in turn.hints("bytes")]
    assert [hint.title for hint in turn.hints("bytes", ["bytes_per_token"])] == ["Formulas", "Whole cache"]


def test_the_self_tests_hints_keep_to_what_it_states():
    *_, turn = self_test_turns()
    assert "a b c d" not in " ".join(plain(line) for it in turn.hints("brevity_penalty") for line in it.lines)


def test_a_rotation_starts_with_the_seeds_own_question_and_drops_what_cannot_spring():
    assert (
        next(in_rotation(to_practise(["lora"]), "hard", "7")).question.inputs
        == khata.question("lora", 7, "hard").inputs
    )
    trap = "binary-vs-decimal-units"
    turns = in_rotation(to_practise(["conv", "kv-cache"], trap), "medium", 1, trap)
    assert {turn.question.calculation for turn in islice(turns, 3)} == {"kv-cache"}


def test_progress_moves_on_past_what_is_skipped_and_brings_back_a_trap():
    turns = by_progress(to_practise(["conv", "pool"]), None, lambda: Progress([]))
    assert [turn.question.calculation for turn in islice(turns, 3)] == ["conv", "pool", "conv"]
    slip = Response(book_exam().questions[3], {"bytes": "18"}).attempt()
    turn = next(by_progress(to_practise(["5.6"]), None, lambda: Progress([slip])))
    assert turn.question.trap == "k-and-v-counted-once"
    assert "caught you before" in turn.why.text()


def test_steps_with_one_title_are_separate_hints():
    question = khata.question("graph", 1)
    *done, last = question.asked
    assert len(Turn(question).hints(last, done)) > 1
