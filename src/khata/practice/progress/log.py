"""A learner's attempts on this computer: record them, read them, export them and merge others in.

log = Log()
notice = log.record(attempt)       # never raises; gives something to tell the learner if the log is unusable
log.progress().suggest()           # never raises either: it goes by whatever can be read
"""

import os
import tempfile
from contextlib import suppress
from pathlib import Path
from typing import NamedTuple

from khata.locale import InputError, Message
from khata.practice.progress import database, exchange
from khata.practice.progress.attempts import Attempt, Outcome, say
from khata.practice.progress.summary import Progress

SPARE = "khata-unsaved-{}.json"

_errors, _log = say.under("file"), say.under("log")


class Merged(NamedTuple):
    added: int
    known: int  # were in the log already


def home() -> Path:
    """khata's data folder: KHATA_HOME, or the platform's own."""
    if chosen := os.environ.get("KHATA_HOME"):
        return Path(chosen).expanduser()
    from platformdirs import user_data_path

    return user_data_path("khata", appauthor=False)


class Log:
    def __init__(self, folder: Path | None = None) -> None:
        self.folder = folder or home()
        self.path = self.folder / "progress.sqlite"
        self.unsaved: list[Attempt] = []  # recorded here, and not yet in the log
        self._spare: Path | None = None
        self._spare_name = SPARE.format(os.urandom(6).hex())
        self._told: Message | None = None

    def record(self, attempt: Attempt) -> Message | None:
        """Keep an attempt. If the log cannot take it, it goes to a spare file, and a notice says so, once."""
        self.unsaved.append(attempt)
        try:
            database.append(self.path, self.unsaved)
        except InputError as error:
            notice = self._set_aside(error.messages[0])
            told, self._told = self._told, notice
            return None if notice == told else notice
        self.unsaved, self._told = [], None
        if self._spare:
            with suppress(OSError):
                self._spare.unlink()
        return None

    def _set_aside(self, trouble: Message) -> Message:
        for folder in (self.folder, None):
            with suppress(OSError):
                spare = (folder or Path(tempfile.gettempdir())) / self._spare_name
                _replace(spare, exchange.to_json(self.unsaved))
                self._spare = spare
                return _log("set-aside", trouble=trouble, spare=spare)
        return _log("not-saved", trouble=trouble)

    def attempts(self) -> list[Attempt]:
        """Every attempt, oldest first."""
        return exchange.merged(database.attempts(self.path), self._waiting())

    def outcomes(self) -> list[Outcome]:
        """What progress needs of every attempt, in no order."""
        return [attempt.outcome for attempt in self.attempts()] if self._waiting() else database.outcomes(self.path)

    def progress(self) -> Progress:
        """For a session that must go on: if the log cannot be read, the attempts set aside are all there is."""
        try:
            return Progress(self.outcomes())
        except InputError:
            return Progress(self._waiting())

    def _waiting(self) -> list[Attempt]:
        """Attempts set aside in the data folder still count, whether or not anyone merges them."""
        spares = []
        with suppress(OSError):
            for spare in self.folder.glob(SPARE.format("*")):
                with suppress(InputError):  # its writer may just have moved it into the log
                    spares.append(read(spare))
        return exchange.merged(self.unsaved, *spares)

    def merge(self, attempts: list[Attempt]) -> Merged:
        added = database.append(self.path, attempts)
        return Merged(added, len(attempts) - added)

    def export(self, file: Path) -> int:
        """Write every attempt, and give their number. Those that the file holds already stay in it."""
        ours = self.attempts()
        try:
            if file.exists() and not file.is_file():
                raise InputError(_errors("not-a-file", name=file))
            try:
                everything = exchange.merged(ours, read(file) if file.exists() and file.stat().st_size else [])
            except InputError as error:
                raise InputError(*error.messages, _errors("not-overwritten")) from None
            _replace(file.resolve(), exchange.to_json(everything))
        except OSError as error:
            raise InputError(_errors("unwritable", name=file, cause=error.strerror)) from None
        return len(everything)


def read(file: Path) -> list[Attempt]:
    """The attempts in an exchange file."""
    try:
        with file.open("rb") as stream:
            return exchange.from_stream(stream, str(file))
    except OSError as error:
        raise InputError(_errors("unreadable", name=file, cause=error.strerror)) from None


def _replace(file: Path, text: str) -> None:
    """Write beside the file and then swap, so that it is always either the old one or the new."""
    descriptor, name = tempfile.mkstemp(prefix=f".{file.name}.", dir=file.parent)
    draft = Path(name)
    try:
        with os.fdopen(descriptor, "wb") as stream:
            stream.write(text.encode())
            stream.flush()
            os.fsync(descriptor)
        draft.replace(file)
    finally:
        draft.unlink(missing_ok=True)
