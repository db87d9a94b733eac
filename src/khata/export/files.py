"""Write files whole or not at all, and never over one that exists unless told to."""

import os
import tempfile
from collections.abc import Iterable, Mapping
from pathlib import Path

from khata.locale import InputError, Words

_say = Words("export", ("files",))


def refuse_existing(paths: Iterable[Path], force: bool) -> None:
    """Call this before long work too, so that nobody waits for a refusal."""
    for path in paths:
        if path.is_dir():
            raise InputError(_say("is-folder", path=path))
        if not force and os.path.lexists(path):
            raise InputError(_say("exists", path=path))


def write(files: Mapping[Path, bytes], force: bool = False) -> None:
    """Draft every file beside its place before any is moved in. Only their owner may read them: they hold answers."""
    refuse_existing(files, force)
    drafts: dict[Path, Path] = {}
    try:
        for path, content in files.items():
            path.parent.mkdir(parents=True, exist_ok=True)
            descriptor, name = tempfile.mkstemp(prefix=".khata-", dir=path.parent)
            drafts[path] = Path(name)
            with os.fdopen(descriptor, "wb") as stream:
                stream.write(content)
                stream.flush()
                os.fsync(descriptor)
        for path, draft in drafts.items():
            draft.replace(path)
    finally:
        for draft in drafts.values():
            draft.unlink(missing_ok=True)
