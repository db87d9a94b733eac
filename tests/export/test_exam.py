"""Setting papers, their codes, the manifest and the roster."""

import itertools
import json

import pytest

from khata.export import codes, manifest
from khata.export.exam import Student, set_exam
from khata.export.roster import read_roster
from khata.graph.printer import plain
from khata.locale import InputError


def test_copies_ask_the_same_things_with_different_numbers():
    exam = set_exam(["2-5"], 8, seed=3, copies=30)
    assert len({tuple((it.calculation, *it.wanted) for it in paper.items) for paper in exam.papers}) == 1
    assert {paper.marks for paper in exam.papers} == {80}
    for first, second in itertools.combinations(exam.papers, 2):
        assert sum(a.inputs != b.inputs for a, b in zip(first.items, second.items, strict=True)) >= 6


def test_a_calculation_set_twice_has_different_numbers_each_time():
    [paper] = set_exam(["attention"], 5, seed=1).papers
    assert len({repr(item.inputs) for item in paper.items}) == 5


def test_more_copies_than_a_sampler_has_are_refused():
    with pytest.raises(InputError, match="only"):
        set_exam(["gpu-time"], 1, "easy", seed=1, copies=5000)


def test_the_seed_is_secret_unless_it_is_given():
    first, second = set_exam(["vision"], 2), set_exam(["vision"], 2)
    assert first.seed != second.seed and len(first.seed) >= 32
    assert set_exam(["vision"], 2, seed=first.seed) == first


def test_no_slip_of_one_or_two_letters_gives_another_code():
    made = {codes.paper_code("seed", str(n)).replace("-", "") for n in range(20_000)}
    for kept in itertools.combinations(range(6), 4):
        assert len({tuple(code[n] for n in kept) for code in made}) == len(made)


@pytest.mark.parametrize("typed", ["ktm rwd", "KTM-RWB", "KTMRW", "KTM-WRD", "KTMMRWD"])
def test_a_mistyped_code_suggests_its_paper(typed):
    assert codes.probably_meant(typed, ["BCD-FGH", "KTM-RWD"]) == "KTM-RWD"


def test_every_calculation_comes_back_from_a_manifest(calculation):
    exam = set_exam([calculation.name], 1, "hard", seed=1, roster=[Student("০৭", 'রিয়া "R"')], marks=1)
    assert manifest.read(manifest.written(exam)) == exam
    assert exam.papers[0].items[0].question().wanted == exam.papers[0].items[0].wanted


def test_a_stored_question_keeps_its_own_unit_and_decimals(exam):
    cache, _ = exam.papers[0].items
    question = cache.question()
    assert "in MiB, to 2 decimal places" in question.statement("en").parts[-1].text
    assert plain(question.answer("bytes")) == "6144 MiB"


@pytest.mark.parametrize(
    ("change", "said"),
    [
        (lambda it: it.update(version=2), "later khata"),
        (lambda it: it.pop("format"), "not a khata manifest"),
        (lambda it: it.update(papers=[]), "damaged"),
        (lambda it: it["papers"][1]["questions"].pop(), "damaged"),
        (lambda it: it["papers"][0]["questions"][0]["parts"][0].update(marks="5"), "damaged"),
        (lambda it: it["papers"][0]["questions"][0]["parts"][0].update(unit="cubits"), "damaged"),
    ],
)
def test_a_bad_manifest_is_refused(manifest_file, change, said):
    stored = json.loads(manifest_file.read_bytes())
    change(stored)
    with pytest.raises(InputError, match=said):
        manifest.read(json.dumps(stored).encode())


@pytest.mark.parametrize(
    "data",
    [
        "Roll No.,Student's Name\n007,José Díaz\n8,Li Na\n".encode(),
        "Class list\r\n\r\nname;Student ID\r\nJosé Díaz;007\r\n;\r\nLi Na;8\r\n".encode("cp1252"),
        "রোল নম্বর\tশিক্ষার্থীর নাম\n007\tJosé Díaz\n8\tLi  Na\n".encode("utf-16"),
        "First name,Surname,ID number,Email address\nJosé,Díaz,007,a\nLi,Na,8,b".encode("utf-8-sig"),
    ],
)
def test_rosters_as_people_save_them(data):
    assert read_roster(data) == [("007", "José Díaz"), ("8", "Li Na")]


@pytest.mark.parametrize(
    ("text", "said"),
    [
        ("A\nB\n", "no column"),
        ("Name\n", "no students"),
        ("ID,Name\n07,A\n৭,B\n", "twice, in rows 2 and 3"),
        ("ID,Name\n2.01E+11,A\n", "shortened"),
        ("ID,Name\n1,B, A\n", "more cells"),
        ('ID,Name\n1,"A\n2,B\n', "never closed"),
    ],
)
def test_a_doubtful_roster_is_refused(text, said):
    with pytest.raises(InputError, match=said):
        read_roster(text.encode())
