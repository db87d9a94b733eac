"""`khata practice` and `khata exam`, down a pipe and in a terminal."""

import io
import json
import os
import re
import shlex
import signal
import sys

import pytest

import khata
from khata import cli
from khata.cli._console import command_in
from khata.graph.printer import plain
from khata.locale import LANGUAGES, Words
from khata.practice import book
from khata.practice.progress.log import Log

CACHE = "practice kv-cache --seed 7"
RIGHT = [plain(question.answer(it)) for question in [khata.question("kv-cache", 7)] for it in question.asked]
HALVED = [f"{float(number) / 2} {unit}" for number, unit in map(str.split, RIGHT)]
BOOK = ["32", "1024*4096 + 4096", "2", "36", "2", "65536", "0.9, 0.72", "10"]


@pytest.fixture
def run(capsys, monkeypatch):
    def run(line, *typed, status=0):
        piped = b"\n".join(it if isinstance(it, bytes) else it.encode() for it in (*typed, ""))
        monkeypatch.setattr(sys, "stdin", io.TextIOWrapper(io.BytesIO(piped)))
        assert cli.run(shlex.split(line)) == status
        return capsys.readouterr()[bool(status)]

    return run


def logged():
    return [(attempt.verdict, attempt.mistake, attempt.hints) for attempt in Log().attempts()]


def test_right_answers_are_logged_and_summed_up(run):
    assert "1 of 1 right." in run(f"{CACHE} --count 1", *RIGHT)
    assert logged() == [("right", None, 0)]


def test_a_mistake_is_named_followed_through_and_set_again(run):
    shown = run(CACHE, *HALVED, "")
    assert all(it in shown for it in ("The factor 2 is missing", "from your `(a)`", "One more", "khata book 5.6"))
    assert RIGHT[1] not in shown
    assert logged() == [("mistake", "k-and-v-counted-once", 0)]


def test_what_cannot_be_judged_costs_nothing(run):
    shown = run(CACHE, "", "2 *", b"\xff\x1b[2J", "hnit", "9" * 5000, *RIGHT)
    assert "Did you mean `hint`?" in shown
    assert "\x1b" not in shown
    assert logged() == [("right", None, 0)]


def test_too_few_digits_are_asked_for_again(run):
    question = khata.question("discriminator", 3)
    best = question.solution["best"]
    assert "costs nothing" in run("practice discriminator --seed 3", f"{best:.1f}", f"{best:.4f}")
    assert logged() == [("right", None, 0)]


def test_hints_come_one_at_a_time_and_are_counted(run):
    shown = run(CACHE, "hint", "ইঙ্গিত", "h", *RIGHT)
    assert shown.index("Hint: Formulas") < shown.index("Last hint") < shown.index("no more hints")
    assert logged() == [("right", None, 2)]


def test_a_pasted_working_is_checked_and_is_no_answer(run):
    assert "The first slip is on line 3" in run(CACHE, "check", "2 x 24 = 48", "", "48 x 4 = 196", ".")
    assert logged() == []


def test_skipping_is_free_and_giving_up_is_not(run):
    assert "Question 2" in run(CACHE, "skip")
    assert logged() == []
    assert f"(b) {RIGHT[1]}" in run(CACHE, "solution")
    assert logged() == [("skipped", None, 0)]


def test_a_second_try_is_marked_and_not_logged(run):
    assert run(CACHE, *HALVED, "retry", *RIGHT).count("✓ Right") == 2
    assert len(logged()) == 1


def test_the_end_of_input_keeps_a_half_answered_question(run):
    assert "(1 of 2 parts)" in run(CACHE, RIGHT[0])
    assert Log().attempts()[0].answers == {"bytes_per_token": RIGHT[0]}


def test_with_no_subject_it_says_why_and_moves_on(run):
    first = run("practice --count 1", "solution")
    assert "You have not tried this yet." in first
    assert re.findall("Question 1 of 1.*", first) != re.findall("Question 1 of 1.*", run("practice --count 1"))


@pytest.mark.parametrize("letters", ["abcd", "কখগঘ"])
def test_the_self_test(run, letters):
    paper = book.self_test()
    picks = [letters[[choice.right for choice in item.question().choices].index(True)] for item in paper.items]
    order = " ".join(str(n + 1) for n in paper.ordering.right)
    shown = run("practice quiz", "2", *picks, "1 2", order)
    assert "Type one letter" in shown
    assert "14 of 14 right." in shown
    assert len(logged()) == 13


def test_the_self_test_is_out_of_all_its_questions(run):
    assert "0 of 14 right." in run("practice quiz", *["skip"] * 14)
    assert logged() == []


def test_a_log_that_cannot_be_written_stops_nothing(run, tmp_path, monkeypatch):
    (tmp_path / "khata-home").write_text("a file")
    monkeypatch.setattr("tempfile.tempdir", str(tmp_path))
    shown = run(CACHE, *RIGHT)
    assert "khata-unsaved" in shown
    assert "1 of 1 right." in shown


@pytest.mark.parametrize(
    ("line", "named"),
    [
        ("practice kv-cash", "kv-cache"),
        ("practice --level extreme", "`level`"),
        ("practice --trap bias-droped", "bias-dropped"),
        ("practice conv --trap binary-vs-decimal-units", "`trap`"),
        ("practice quiz vision", "`quiz`"),
        ("practice 5.99", "5.99"),
        ("exam 11", "`11`"),
        ("exam --count 999", "`count`"),
        ("exam --minutes 0", "`--minutes`"),
    ],
)
def test_bad_choices_are_named(run, line, named):
    assert named in run(line, status=2)


def test_each_word_means_one_command():
    commands = list(Words("practice", ("spellings",)).table("en"))
    for lang in LANGUAGES:
        for command, words in Words("practice", ("spellings",)).table(lang).items():
            assert {command_in(word.upper(), commands) for word in words.split()} == {(command, "")}
    assert command_in("h = 0.5", commands) == ("", "h = 0.5")


def test_an_exam_says_nothing_until_it_is_handed_in(run):
    sitting, _, result = run("exam", "31", *BOOK[1:], "", "1").partition("Your result")
    assert not re.search("[✓✗]|Read as", sitting)
    assert all(
        it in result for it in ("7 of 8 right.", "You are ready.", "The answer is 32", "khata book 4.1", "n_out")
    )
    assert len(logged()) == 8


def test_an_exam_can_be_moved_about_in(run):
    typed = ("31", "hint", "back", "32", "skip", "go 99", "যান ৮", "10 +", "10", "2", BOOK[1], "finish")
    script = json.loads(run("exam --format json", *typed))
    assert [it["verdict"] == "right" for it in script["questions"]] == [True, True, *[False] * 5, True]
    assert len(logged()) == 3


def test_after_time_answers_stand_and_blanks_score_nothing(run, monkeypatch):
    monkeypatch.setattr("khata.cli._clock.monotonic", lambda: 0 if "Question 3" not in seen else 1300)
    seen = []
    monkeypatch.setattr("khata.cli._console.Console.heading", lambda _, title: seen.append(title.text()[:10]))
    shown = run("exam", "31", *BOOK[1:3], "go 1", "32")
    assert all(it in shown for it in ("[+1:40]", "Time is up", "earlier answer stands", "after time", "1 of 8 right."))
    assert sorted(verdict == "right" for verdict, *_ in logged()) == [False, True, True]


def test_a_fresh_exam_says_how_to_get_it_again(run, lang):
    first = run(f"exam 2-5 --count ২ --lang {lang}")
    again = re.search("khata (exam .*)", first)[1]
    assert run(f"{again} --lang {lang}") == first


def test_the_editor_gives_spacing_vowel_signs_a_cell():
    from khata.cli._editor import utils

    assert (utils.get_cwidth("কিলো"), utils.get_cwidth("কু")) == (4, 1)


@pytest.fixture
def terminal():
    pexpect, started = pytest.importorskip("pexpect"), []

    def start(line):
        settings = {**os.environ, "TERM": "xterm", "LC_ALL": "C.UTF-8", "NO_COLOR": "1"}
        started.append(pexpect.spawn(sys.executable, ["-m", "khata", *line.split()], env=settings, encoding="utf-8"))
        started[-1].expect("›")
        return started[-1]

    yield start
    for child in started:
        child.close(force=True)


@pytest.mark.skipif(sys.platform == "win32", reason="pexpect needs a Unix terminal")
class TestInATerminal:
    def test_editing_completing_pasting_and_ctrl_c(self, terminal):
        child = terminal(CACHE)
        child.send("hi\t\r")
        child.expect("Hint: Formulas.*›")
        child.send("\x1b[200~2 x 24 = 48\n48 x 4 = 196\x1b[201~\r")
        child.expect("slip is on line 2.*›")
        child.send(f"{RIGHT[0][1:]}\x01{RIGHT[0][0]}\r")  # Ctrl-A goes to the start of the line
        child.expect("✓ Right.*›")
        child.sendintr()
        child.expect("1 of 1 right")
        assert "Traceback" not in child.read()
        assert (child.wait(), logged()) == (0, [("right", None, 2)])

    def test_the_clock_ticks_and_ctrl_d_hands_in(self, terminal):
        child = terminal("exam --lang bn")
        child.expect("19.{1,4}59")  # only what has changed is drawn again
        child.send("৩২\r")
        child.expect("প্রশ্ন ২/৮.*›")
        child.sendeof()
        child.expect("৮টির মধ্যে ১টি ঠিক")

    @pytest.mark.parametrize("ending", ["terminate", "hang up"])
    def test_closing_the_window_loses_nothing(self, terminal, ending):
        child = terminal("exam")
        child.send("32\r")
        child.expect("Question 2.*›")
        if ending == "terminate":
            child.kill(signal.SIGTERM)
            child.read()
        else:
            child.ptyproc.fileobj.close()
        child.wait()
        assert logged() == [("right", None, 0)]
