import json
import shutil
import sqlite3
import subprocess
import sys
import tempfile
from contextlib import closing
from pathlib import Path

import pytest

from khata import InputError
from khata.cli import run
from khata.practice.progress import database
from khata.practice.progress.log import Log, read

STORED = Path(__file__).parent / "stored"
PRELUDE = "from khata.practice.progress import Attempt; from khata.practice.progress.log import Log\n"


@pytest.fixture
def log(tried):
    log = Log()
    log.merge([tried(0), tried(1)])
    return log


def sql(log, statement):
    with closing(sqlite3.connect(log.path, isolation_level=None)) as connection:
        connection.execute(statement)


def test_a_version_1_log_opens_and_grows(tmp_path, tried):
    shutil.copy(STORED / "progress-1.sqlite", tmp_path / "progress.sqlite")
    log, attempt = Log(tmp_path), tried(9)
    assert log.record(attempt) is None
    assert log.attempts() == [*read(STORED / "progress-1.json"), attempt]


def test_looking_creates_nothing():
    assert Log().outcomes() == []
    assert not Log().folder.exists()


@pytest.mark.parametrize("statement", ["DELETE FROM attempts", "UPDATE attempts SET hints = 1"])
def test_the_log_is_append_only(log, statement):
    with pytest.raises(sqlite3.IntegrityError):
        sql(log, statement)


def test_processes_that_start_a_log_together_lose_nothing():
    code = PRELUDE + "for _ in range(30): assert not Log().record(Attempt.new('kv-cache', {}, verdict='right'))"
    writers = [subprocess.Popen([sys.executable, "-c", code]) for _ in range(3)]
    assert [writer.wait() for writer in writers] == [0, 0, 0]
    assert len(Log().attempts()) == 90


def test_a_kill_in_the_middle_of_a_write_loses_nothing(log, tried):
    before, size = log.attempts(), log.path.stat().st_size
    code = """
import sqlite3, sys
class Stalling(sqlite3.Connection):
    def executemany(self, *arguments):
        super().executemany(*arguments)
        print("written", flush=True)
        input()
connect = sqlite3.connect
sqlite3.connect = lambda *given, **options: connect(*given, **options, factory=Stalling)
Log().merge([Attempt.new("kv-cache", {"text": "x" * 5000}, verdict="right") for _ in range(1000)])
"""
    with subprocess.Popen([sys.executable, "-c", PRELUDE + code], stdin=-1, stdout=-1, text=True) as writer:
        assert writer.stdout.readline() == "written\n"
        writer.kill()
    assert log.path.stat().st_size > size  # half of the write had reached the file
    assert log.attempts() == before
    assert log.record(tried(2)) is None


def newer(log):
    sql(log, "PRAGMA user_version = 2")


def foreign(log):
    sql(log, "PRAGMA application_id = 0")


def overwritten(log):
    log.path.write_bytes(b"not a database" * 100)


def truncated(log):
    log.path.write_bytes(log.path.read_bytes()[:5000])


@pytest.mark.parametrize("spoil", [newer, foreign, overwritten, truncated])
def test_a_log_that_cannot_be_used_is_left_alone_and_the_session_kept(log, tried, spoil, lang):
    spoil(log)
    content, session = log.path.read_bytes(), [tried(2), tried(3)]
    with pytest.raises(InputError, match="newer khata" if spoil is newer else "damaged"):
        log.outcomes()
    notice, repeated = map(log.record, session)
    [spare] = log.folder.glob("*.json")
    assert str(log.path) in notice.text(lang) and str(spare) in notice.text(lang) and repeated is None
    assert (read(spare), log.progress().attempts, log.path.read_bytes()) == (session, 2, content)
    log.path.rename(log.path.with_suffix(".old"))
    assert Log().attempts() == session


def test_a_damaged_value_is_noticed(log):
    log.path.write_bytes(log.path.read_bytes().replace(b"right", b"rigXt"))
    with pytest.raises(InputError, match="damaged"):
        log.outcomes()


def test_attempts_held_up_by_a_lock_reach_the_log_later(log, tried, monkeypatch):
    monkeypatch.setattr(database, "PATIENCE", 0.01)
    with closing(sqlite3.connect(log.path, isolation_level=None)) as other:
        other.execute("BEGIN IMMEDIATE")
        assert "locked" in log.record(tried(2)).text()
    assert log.record(tried(3)) is None
    assert (len(database.attempts(log.path)), [*log.folder.iterdir()]) == (4, [log.path])


def test_a_read_only_log_still_shows_progress(log, tried, monkeypatch):
    connect = sqlite3.connect
    monkeypatch.setattr(sqlite3, "connect", lambda path, **rest: connect(f"{path.as_uri()}?mode=ro", uri=True, **rest))
    assert "read-only" in log.record(tried(2)).text()
    assert log.progress().attempts == 3


def test_without_a_usable_folder_attempts_go_to_the_temporary_one(tmp_path, tried, monkeypatch):
    (tmp_path / "file").touch()
    monkeypatch.setattr(tempfile, "tempdir", str(tmp_path))
    log, attempt = Log(tmp_path / "file" / "khata"), tried()
    assert "kept in" in log.record(attempt).text()
    assert [read(spare) for spare in tmp_path.glob("*.json")] == [[attempt]]
    monkeypatch.setattr(tempfile, "tempdir", str(tmp_path / "file"))
    assert "only until you stop" in log.record(tried(1)).text()
    assert log.progress().attempts == 2


def test_an_export_never_destroys_what_it_lands_on(log, tmp_path):
    theirs, notes = Path(shutil.copy(STORED / "progress-1.json", tmp_path)), tmp_path / "notes.txt"
    assert log.export(theirs) == len(read(theirs)) == 5
    notes.write_text("my notes")
    with pytest.raises(InputError, match="left as it is"):
        log.export(notes)
    assert notes.read_text() == "my notes"


def test_the_command_merges_shows_and_exports(capsys):
    stored = STORED / "progress-1.json"
    assert run(["progress"]) == 0 and "No attempts yet" in capsys.readouterr().out
    assert run(["progress", "--merge", str(stored), "--merge", str(stored), "--format", "json"]) == 0
    shown, told = capsys.readouterr()
    assert json.loads(shown)["attempts"] == 3 and "3 new attempts" in told and "0 new attempts, 3 already" in told
    assert run(["progress", "--export", "-"]) == 0
    assert json.loads(capsys.readouterr().out) == json.loads(stored.read_bytes())
    assert run(["progress", "--merge", "missing.json"]) == 2 and "`missing.json`" in capsys.readouterr().err
