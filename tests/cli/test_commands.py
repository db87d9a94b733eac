"""The command line, as a person uses it."""

import io
import json
import os
import re
import shlex
import signal
import subprocess
import sys
from functools import partial

import click
import pytest

import khata
from khata import cli
from khata.sheet.card import Card

KHATA = [sys.executable, "-m", "khata"]
CACHE = "kv-cache layers=24 d_model=2048 tokens=4096 batch=8"
BANGLA = re.compile("[\u0980-\u09ff]")


@pytest.fixture
def run(capsys, monkeypatch):
    def run(line, stdin=b""):
        monkeypatch.setattr(sys, "stdin", io.TextIOWrapper(io.BytesIO(stdin)))
        return cli.run(shlex.split(line)), *capsys.readouterr()

    return run


def test_solve_prints_what_the_library_does(run):
    solution = khata.solve("kv-cache", layers=24, d_model=2048, tokens=4096, batch=8)
    assert run(f"solve {CACHE}") == (0, f"{solution}\n", "")
    assert json.loads(run(f"solve {CACHE} --format json")[1]) == solution.to_dict()
    assert run("solve kv-cache layers = ২৪ d_model= 2048 tokens=4096 batch=8")[1] == f"{solution}\n"


def test_a_value_may_run_over_several_words(run):
    assert json.loads(run("solve model-memory params=১০ লাখ --format json")[1])["inputs"]["params"] == 10**6


def test_every_cards_example_runs(run, calculation):
    assert run(Card(calculation).example.removeprefix("khata "))[::2] == (0, "")


@pytest.mark.parametrize("line", [f"--lang bn solve {CACHE}", f"solve {CACHE} --lang=bn", "--help --lang bn"])
def test_lang_may_stand_anywhere(run, line):
    assert BANGLA.search(run(line)[1])


@pytest.mark.parametrize("name", cli.khata.list_commands(None))
def test_every_command_has_its_help(run, name, lang):
    status, shown, _ = run(f"{name} --help --lang {lang}")
    command = cli.khata.get_command(None, name)
    assert status == 0 and bool(BANGLA.search(shown.splitlines()[0])) == (lang == "bn")
    for param in command.params:
        assert command.words.under("params").has(param.name) or cli.say.under("params").has(param.name), param.name
        assert isinstance(param, click.Argument) or param.hidden or param.opts[0] in shown


@pytest.mark.parametrize(
    ("line", "named"),
    [
        ("solv", "`solve`"),
        ("solve", "`NAME`"),
        ("solve kv-cach", "`kv-cache`"),
        ("solve kv-cache 24", "24"),
        ("solve kv-cache layers=1 layers=2", "`layers`"),
        ("solve kv-cache layers=-1 d_model=8", "`layers`"),
        (f"solve {CACHE} --digits 40", "`--digits`"),
        (f"solve {CACHE} --digits", "`--digits`"),
        (f"solve {CACHE} --formt json", "`--format`"),
        (f"solve {CACHE} --format pdf", "markdown"),
        ("explain conv pool", "pool"),
        ("list visoin", "`vision`"),
        ("graph 'a = b; b = a'", "`program`"),
        ("graph 9^9^9^9", "`program`"),
        (f"mark {CACHE}", "`--answer`"),
        ("mark --answer 3", "`--model`"),
        (f"mark {CACHE} --model gpt2 --answer 3", "`--model`"),
        ("check no-such-file.txt", "`no-such-file.txt`"),
        ("check - --reveal=yes", "`--reveal`"),
        ("check - --asked bytes", "`--model`"),
    ],
)
def test_bad_input_is_named_on_stderr(run, line, named, lang):
    status, shown, complaint = run(f"--lang {lang} {line}")
    assert (status, shown) == (2, "")
    assert named in complaint and bool(BANGLA.search(complaint)) == (lang == "bn")


def test_list_and_graph(run):
    listed = json.loads(run("list --format json")[1])["calculations"]
    assert [entry["name"] for entry in listed] == [calculation.name for calculation in khata.calculations()]
    graph = "graph 'L = (w*x + b - y)^2' w=2 x=3 b=1 y=5 --format"
    assert json.loads(run(f"{graph} json")[1])["results"]["grad_w"] == 12
    assert run(f"{graph} svg")[1].startswith("<svg")


@pytest.mark.parametrize(("answer", "status"), [("bytes='6 GiB'", 0), ("'6 GiB'", 0), ("'3 GiB'", 1), ("dunno", 3)])
def test_the_status_of_mark(run, answer, status):
    assert run(f"mark {CACHE} --answer {answer}")[0] == status


@pytest.mark.parametrize(
    ("working", "status"),
    [
        (b"2 x 3 = 6", 0),
        (b"\xef\xbb\xbf2 x 3 = 6\r\n", 0),
        (b"2 x 3 = 7", 1),
        (b"Hello.", 3),
        (b"", 2),
        (b"\xff\xd8", 2),
    ],
)
def test_the_status_of_check(run, tmp_path, working, status):
    (tmp_path / "working.txt").write_bytes(working)
    assert run(f"check {tmp_path / 'working.txt'}")[0] == run("check -", working)[0] == status


def test_check_holds_back_the_right_value_until_asked(run):
    working = b"2 x 24 x 2048 x 2 = 196,806"
    assert not re.search("196,?608", run("check -", working)[1])
    assert re.search("196,?608", run("check - --reveal", working)[1])


def test_a_model_may_be_the_problem(run):
    assert run("mark --model gpt2 tokens=1024 batch=2 --answer params=124.4M")[0] == 0
    assert run("check - --model gpt2 --asked params", b"params = 124,439,808")[0] == 0


@pytest.mark.parametrize(
    ("typed", "offered"),
    [
        ("so", ["solve"]),
        ("explain kv-c", ["kv-cache"]),
        ("solve kv-cache heads=8 hea", ["head_dim="]),
        ("solve kv-cache dtype=b", ["dtype=bf16"]),
        ("list vis", ["vision"]),
    ],
)
def test_completion(typed, offered):
    from click.shell_completion import ShellComplete

    *words, start = typed.split()
    assert [item.value for item in ShellComplete(cli.khata, {}, "khata", "").get_completions(words, start)] == offered


def test_utf8_on_any_console():
    settings = {**os.environ, "PYTHONIOENCODING": "ascii", "LC_ALL": "C"}
    ran = subprocess.run([*KHATA, "solve", *CACHE.split(), "--lang", "bn"], env=settings, capture_output=True)
    assert "দেওয়া আছে" in ran.stdout.decode() and b"\x1b" not in ran.stdout


@pytest.mark.parametrize(("no_color", "coloured"), [("", True), ("1", False)])
def test_a_terminal_gets_colour_and_its_width(no_color, coloured):
    import pexpect

    settings = {**os.environ, "NO_COLOR": no_color, "TERM": "xterm", "COLUMNS": "50"}
    shown = pexpect.run(shlex.join([*KHATA, "solve", *CACHE.split()]), env=settings).decode()
    assert ("\x1b[" in shown) == coloured
    assert max(map(len, click.unstyle(shown).splitlines())) <= 50


def test_a_closed_pipe_and_ctrl_c_end_quietly():
    with subprocess.Popen([*KHATA, "list"], stdout=subprocess.PIPE, stderr=subprocess.PIPE) as piped:
        piped.stdout.close()
        assert piped.stderr.read() == b""
    heed_ctrl_c = partial(signal.signal, signal.SIGINT, signal.SIG_DFL)  # a background job inherits ignoring it
    pipes = {"stdin": subprocess.PIPE, "stderr": subprocess.PIPE}
    with subprocess.Popen([*KHATA, "check", "-"], **pipes, preexec_fn=heed_ctrl_c) as waiting:
        waiting.stdin.write(b"1 + 1 = 2\n" * 20_000)  # more than a pipe holds, so it is reading by now
        waiting.stdin.flush()
        waiting.send_signal(signal.SIGINT)
        assert (waiting.communicate()[1].strip(), waiting.returncode) == (b"", cli.INTERRUPTED)
