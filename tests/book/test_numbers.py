"""The book's numbers, against the syllabus, against marking, and against its own NumPy."""

import ast
import contextlib
import io

import numpy as np
import pytest

import khata
from khata.graph.printer import plain
from khata.practice import book
from khata.sheet.page import Worked


def solutions_of(problem):
    if problem == "lesson":
        return [block.solution for block in book.lesson().blocks if isinstance(block, book.Working)]
    paper, _, number = problem.partition(".")
    if paper in ("set", "quiz"):
        return [(book.timed_set() if paper == "set" else book.self_test()).items[int(number) - 1].solution]
    return book.problem(problem).solutions.values()


def test_every_line_of_the_syllabus_is_worked_in_its_problem(cases):
    """`topics/test_cases.py` holds these inputs' results to the values that other libraries give."""
    for case in cases("syllabus"):
        reference = khata.solve(case["calculation"], **case["inputs"])
        assert any(
            solution.calculation is reference.calculation
            and all(name in solution and solution[name] == reference[name] for name in case["expect"])
            for solution in solutions_of(case["problem"])
        ), case


def test_the_book_has_the_syllabus_problems_and_no_others(cases):
    listed = [link.name for _, links in book.contents().chapters for link in links]
    assert listed == list(dict.fromkeys(case["problem"] for case in cases("syllabus") if case["problem"][0].isdigit()))
    assert len(listed) == 41


def test_each_answer_is_worked_in_its_part_and_marks_as_right(number):
    for part in book.problem(number).parts:
        assert bool(part.workings) != bool(part.explanations)
        assert sum(explanation.right for explanation in part.explanations) == bool(part.explanations)
        for working in part.workings:
            shown = {block.step.node for block in working.page.working if isinstance(block, Worked)}
            assert all(step.node in shown for ask in working.asks for step in working.solution.steps_of(ask.result))
            marks = khata.mark(working.solution, {ask.result: working.solution[ask.result] for ask in working.asks})
            assert {mark["verdict"] for mark in marks.to_dict()["marks"].values()} == {"right"}
            assert all(check.holds for check in working.page.checks)


def test_only_an_answer_is_ever_printed_twice(number):
    printed = set()
    for part in book.problem(number).parts:
        for working in part.workings:
            for block in working.page.working:
                if isinstance(block, Worked):
                    lines = (block.title, *map(plain, block.lines))
                    assert lines not in printed or block.step.name in [ask.result for ask in working.asks]
                    printed.add(lines)


@pytest.mark.parametrize(
    ("problem", "part", "typed", "verdict"),
    [("5.6", 0, "6", "right"), ("5.6", 0, "3", "mistake"), ("5.6", 1, "192", "right"), ("6.5", 2, "৩৪.৭২", "right")],
)
def test_a_bare_number_is_in_the_unit_that_the_part_asks_for(problem, part, typed, verdict):
    [working] = book.problem(problem).parts[part].workings
    [ask] = working.asks
    assert working.mark({ask.result: typed}).to_dict()["marks"][ask.result]["verdict"] == verdict


def output_of(source):
    with contextlib.redirect_stdout(io.StringIO()) as output:
        exec(source, {})
    return output.getvalue().splitlines()


@pytest.mark.parametrize("name", book.CHAPTERS)
def test_a_chapters_numpy_prints_its_answers(name, lang):
    chapter = book.chapter(name, lang)
    for problem, listing in zip(chapter.problems, chapter.listings, strict=True):
        assert "khata" not in listing.source
        solutions, answers = iter(problem.solutions.values()), 0
        for line in output_of(listing.source):
            if line.startswith(problem.link.label):
                solution = next(solutions)
                continue
            result, _, printed = line.partition(" = ")
            got, want, answers = ast.literal_eval(printed), solution[result], answers + 1
            assert got == want or np.allclose(got, want, rtol=1e-9, atol=1e-12), (problem.link.name, line)
        assert answers == sum(len(working.asks) for part in problem.parts for working in part.workings)


def test_the_lessons_program_finds_each_gradient_both_ways():
    blocks = book.lesson().blocks
    [listing] = [block for block in blocks if isinstance(block, book.Listing)]
    network = next(block.solution for block in blocks if isinstance(block, book.Working) and block.name == "net")
    rows = [line.split() for line in output_of(listing.source)]
    assert len(rows) == 5
    assert all(float(backward) == float(nudged) == network[f"grad_{name}"] for name, backward, nudged in rows)


def test_short_questions_have_four_choices_of_which_one_is_right(lang):
    for item in (*book.timed_set(lang).items, *book.self_test(lang).items):
        question = item.question()
        choices = question.to_dict(lang)["choices"]
        assert len({choice["text"] for choice in choices}) == 4, item.name
        verdicts = [question.mark({item.asked[0]: it["text"]}).to_dict()["marks"][item.asked[0]] for it in choices]
        assert [it["verdict"] == "right" for it in verdicts] == [it["right"] for it in choices], item.name
        assert question.to_dict(lang)["text"].startswith(item.text)


def test_the_bands_and_the_order():
    assert [book.timed_set().band(right).name for right in range(9)] == ["again"] * 5 + ["nearly"] * 2 + ["ready"] * 2
    ordering = book.self_test().ordering
    assert [ordering.steps[n].split()[0] for n in ordering.right] == ["Take", "Draw", "Form", "Have", "Take"]
    assert "clean" in ordering.steps[ordering.right[0]]
