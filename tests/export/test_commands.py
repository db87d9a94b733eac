"""`khata export` and `khata grade`, and what they leave on disk."""

import json
from pathlib import Path

import pytest

from khata.cli import run
from khata.export import extras, files


@pytest.fixture(autouse=True)
def _in_an_empty_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


def listed():
    return sorted(path.as_posix() for path in Path().rglob("*") if path.is_file())


def test_from_chapters_to_marks(capsys):
    assert run(["export", "pdf", "2-5", "--count", "2", "--copies", "3"]) == 0
    assert listed() == [
        "exam/hand-out/papers.pdf",
        *(f"exam/teacher/{name}" for name in ("answers.csv", "answers.xlsx", "key.pdf", "manifest.json")),
    ]
    assert Path("exam/teacher/key.pdf").stat().st_mode & 0o077 == 0
    seed = json.loads(Path("exam/teacher/manifest.json").read_bytes())["seed"]
    assert len(seed) >= 32 and seed not in capsys.readouterr().out
    assert run(["grade", "exam/teacher/manifest.json", "exam/teacher/answers.xlsx", "--format", "json"]) == 0
    assert [student["total"] for student in json.loads(capsys.readouterr().out)["students"]] == [None] * 3
    assert "exam/teacher/answers-marks.xlsx" in listed()


@pytest.mark.parametrize("what", ["pdf iou -n 1", "moodle iou", "anki iou", "formulas"])
def test_nothing_is_replaced_without_force(what, capsys):
    command = ["export", *what.split()]
    assert run(command) == 0
    before = [Path(path).read_bytes() for path in listed()]
    assert run(command) == 2 and "--force" in capsys.readouterr().err
    assert [Path(path).read_bytes() for path in listed()] == before
    assert run([*command, "--force"]) == 0


def test_force_leaves_no_paper_of_the_old_exam():
    run(["export", "pdf", "iou", "-n", "1", "--copies", "2", "--separate"])
    Path("exam/hand-out/seating.pdf").touch()
    run(["export", "pdf", "iou", "-n", "1", "--force"])
    assert sorted(path.name for path in Path("exam/hand-out").iterdir()) == ["papers.pdf", "seating.pdf"]


def test_a_failed_write_changes_nothing():
    Path("first").write_text("old")
    Path("not-a-folder").touch()
    with pytest.raises(OSError):
        files.write({Path("first"): b"new", Path("not-a-folder/second"): b"new"}, force=True)
    assert listed() == ["first", "not-a-folder"] and Path("first").read_text() == "old"


def test_reprinting_one_paper(manifest_file, capsys):
    assert run(["export", "reprint", str(manifest_file), "xbh jly", "--separate", "--lang", "bn"]) == 0
    assert listed() == ["reprint/hand-out/paper-XBH-JLY.pdf", "reprint/teacher/key.pdf"]
    assert b"NotoSerifBengali" in Path(listed()[0]).read_bytes()
    assert run(["export", "reprint", str(manifest_file), "XBH-JLT"]) == 2 and "XBH-JLT" in capsys.readouterr().err


def test_the_marks_never_replace_the_answers(manifest_file):
    Path("answers.csv").write_text("code,1a\nYRT-ZGF,1\n")
    assert run(["grade", str(manifest_file), "answers.csv", "-o", "./answers.csv", "--force"]) == 2


@pytest.mark.parametrize("extra", ["pdf", "anki"])
def test_a_missing_extra_says_how_to_install_it(extra, monkeypatch, capsys):
    monkeypatch.setitem(extras.LIBRARIES, extra, "not_installed")
    assert run(["export", extra]) == 2
    assert f'pip install ".[{extra}]"' in capsys.readouterr().err and not listed()
