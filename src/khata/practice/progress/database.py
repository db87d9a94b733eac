"""The SQLite file that attempts are appended to. Every use is one transaction, so a kill leaves it whole."""

import json
import sqlite3
from collections.abc import Iterable, Iterator
from contextlib import closing, contextmanager
from functools import partial
from operator import itemgetter
from pathlib import Path
from typing import Any

from khata.locale import InputError, quoted
from khata.practice.progress.attempts import CREDIT, TIMES, Attempt, Outcome, say
from khata.sheet import LEVELS

VERSION = 1
APPLICATION = int.from_bytes(b"khat")
PATIENCE = 10  # seconds to wait for another process

_SCHEMA = (
    """CREATE TABLE attempts (
        id TEXT NOT NULL UNIQUE, time INTEGER NOT NULL, calculation TEXT NOT NULL, inputs TEXT NOT NULL,
        level TEXT NOT NULL, answers TEXT NOT NULL, verdict TEXT NOT NULL, mistake TEXT,
        hints INTEGER NOT NULL, source TEXT NOT NULL)""",
    "CREATE TRIGGER no_update BEFORE UPDATE ON attempts BEGIN SELECT RAISE(ABORT, 'append-only'); END",
    "CREATE TRIGGER no_delete BEFORE DELETE ON attempts BEGIN SELECT RAISE(ABORT, 'append-only'); END",
    f"PRAGMA application_id = {APPLICATION}",
    f"PRAGMA user_version = {VERSION}",
)
_TROUBLES = {
    sqlite3.SQLITE_BUSY: "busy",
    sqlite3.SQLITE_READONLY: "read-only",
    sqlite3.SQLITE_CORRUPT: "damaged",
    sqlite3.SQLITE_NOTADB: "damaged",
    sqlite3.SQLITE_ERROR: "damaged",  # a table or a column is gone
}
_errors = say.under("log")


def append(path: Path, attempts: Iterable[Attempt]) -> int:
    """Add the attempts whose ids are new, all or none. Gives how many were."""
    rows = [(*row[:3], json.dumps(row.inputs), row.level, json.dumps(row.answers), *row[6:]) for row in attempts]
    with _explained(path):
        path.parent.mkdir(mode=0o700, parents=True, exist_ok=True)
        with _connection(path) as database:
            database.execute("BEGIN IMMEDIATE")
            if not _is_set_up(database, path):
                for statement in _SCHEMA:
                    database.execute(statement)
            insert = "INSERT INTO attempts VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?, ?) ON CONFLICT (id) DO NOTHING"
            added = database.executemany(insert, rows).rowcount
            database.execute("COMMIT")
    return added


def attempts(path: Path) -> list[Attempt]:
    with _explained(path):
        rows = _select(path, Attempt._fields)
        return [Attempt._make((*row[:3], json.loads(row[3]), row[4], json.loads(row[5]), *row[6:])) for row in rows]


def outcomes(path: Path) -> list[Outcome]:
    """Far quicker than `attempts`, and all that progress needs."""
    with _explained(path):
        return list(map(partial(tuple.__new__, Outcome), _select(path, Outcome._fields)))  # `_make`, without its check


def _select(path: Path, columns: tuple[str, ...]) -> list[Any]:
    if not path.exists():
        return []
    with _connection(path) as database:
        database.execute("BEGIN")
        if not _is_set_up(database, path):
            return []
        rows = database.execute(f"SELECT {', '.join(columns)} FROM attempts").fetchall()
    levels, verdicts, times = (map(itemgetter(columns.index(name)), rows) for name in ("level", "verdict", "time"))
    # SQLite notices damage to its own structure, but not to the values in it.
    if {*levels} - {*LEVELS} or {*verdicts} - {*CREDIT} or not _are_times([*times]):
        raise InputError(_errors("damaged", path=path))
    return rows


def _are_times(times: list[Any]) -> bool:
    return {*map(type, times)} <= {int} and min(times, default=0) in TIMES and max(times, default=0) in TIMES


def _connection(path: Path) -> closing[sqlite3.Connection]:
    # The default journal, unlike WAL, can be read in a read-only folder and is safe on a network drive.
    return closing(sqlite3.connect(path, timeout=PATIENCE, isolation_level=None))


def _is_set_up(database: sqlite3.Connection, path: Path) -> bool:
    application, version, tables = database.execute(
        "SELECT *, (SELECT count(*) FROM sqlite_master) FROM pragma_application_id, pragma_user_version"
    ).fetchone()
    if tables and application != APPLICATION:
        raise InputError(_errors("damaged", path=path))
    if version > VERSION:
        raise InputError(_errors("newer", path=path, version=str(version), known=str(VERSION)))
    return bool(tables)


@contextmanager
def _explained(path: Path) -> Iterator[None]:
    try:
        yield
    except InputError:
        raise
    except sqlite3.Error as error:
        trouble = _TROUBLES.get(getattr(error, "sqlite_errorcode", sqlite3.SQLITE_CORRUPT) & 0xFF, "unusable")
        raise InputError(_errors(trouble, path=path, cause=quoted(error))) from None
    except OSError as error:
        raise InputError(_errors("unusable", path=path, cause=error.strerror)) from None
    except ValueError, TypeError:  # a row's JSON
        raise InputError(_errors("damaged", path=path)) from None
