"""Write files whole or not at all, and never over one that exists unless told to."""

import os
from collections.abc import Container, Iterable, Mapping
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


def write(files: Mapping[Path, bytes], force: bool = False, private: Container[Path] = ()) -> None:
    """Every file is drafted beside its place before any is moved in. Only their owner may read the `private` ones."""
    refuse_existing(files, force)
    drafts = {path: path.parent / f".khata-{os.urandom(8).hex()}" for path in files}
    try:
        for path, content in files.items():
            path.parent.mkdir(parents=True, exist_ok=True)
            drafts[path].touch(0o600 if path in private else 0o666, exist_ok=False)
            with drafts[path].open("wb") as stream:
                stream.write(content)
                stream.flush()
                os.fsync(stream)
        for path, draft in drafts.items():
            draft.replace(path)
    finally:
        for draft in filter(Path.exists, drafts.values()):
            draft.unlink()
