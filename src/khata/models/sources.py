"""Get a config's content: from JSON text, a file, a folder, a well-known name or the Hugging Face Hub."""

import json
import os
import re
from collections.abc import Mapping
from pathlib import Path
from typing import Any

from khata.locale import InputError, did_you_mean, quoted
from khata.models.config import refuse

MOST_BYTES = 4 * 2**20  # room for a classifier with tens of thousands of labels
HUB = "hf:"
CONFIG = "config.json"

Content = Mapping[str, Any]


def known_models() -> dict[str, dict[str, Any]]:
    """The well-known models that come with khata: a config for each name."""
    return dict(json.loads((Path(__file__).parent / "known.json").read_bytes()))


def parsed(content: Content | str | bytes, name: str = "config") -> Content:
    """A config from its content alone. Text is always JSON here, and never names a place."""
    found: Any = content
    if isinstance(content, str | bytes):
        if len(content) > MOST_BYTES:
            raise InputError(refuse("too-large", name=name, most=MOST_BYTES))
        try:
            found = json.loads(content.removeprefix("\ufeff") if isinstance(content, str) else content)
        except json.JSONDecodeError as error:
            near = quoted(error.doc[error.pos : error.pos + 200].partition("\n")[0].strip(), 30)
            where = refuse("malformed", name=name, line=error.lineno, column=error.colno)
            raise InputError(where, refuse("near", text=near) if near else refuse("cut-short")) from None
        except ValueError, RecursionError:  # not text, nested too deeply, or a number thousands of digits long
            raise InputError(refuse("not-json", name=name)) from None
    if not isinstance(found, Mapping):
        raise InputError(refuse("not-an-object", name=name))
    return found


def loaded(source: Content | str | bytes | os.PathLike[str]) -> Content:
    """Only a source that begins with `hf:` is ever fetched. A file comes before a well-known model of the same name."""
    if isinstance(source, str) and source.lower().startswith(HUB):
        return _fetched(source[len(HUB) :].strip())
    if not isinstance(source, str | os.PathLike):
        return parsed(source)
    if isinstance(source, str) and re.match(r'[\s\ufeff]*(\{\s*(["\'}]|$)|\{.*\n)', source):
        return parsed(source)
    written = os.fspath(source)
    path = Path(os.path.expanduser(written))  # noqa: PTH111 (Path's own raises for an unknown user)
    if written and os.path.exists(path):  # noqa: PTH110 (Path's own raises for a name that is too long)
        return _read(path / CONFIG if path.is_dir() else path)
    known = known_models()
    if written.lower() in known:
        return known[written.lower()]
    if re.fullmatch(r"\w[\w.-]{0,95}/\w[\w.-]{0,95}(?<!\.json)", written):
        hint = refuse("try-hub", name=written)
    else:
        hint = did_you_mean(written, known) or refuse("known", names=list(known))
    raise InputError(refuse("no-source", name=quoted(written, 200)), hint)


def _read(path: Path, name: str = "") -> Content:
    name = name or quoted(path, 200)
    try:
        with path.open("rb") as file:
            return parsed(file.read(MOST_BYTES + 1), name)
    except FileNotFoundError:
        raise InputError(refuse("no-file", name=name)) from None
    except OSError as error:
        raise InputError(refuse("unreadable", name=name, cause=error.strerror)) from None


def _fetched(repository: str) -> Content:
    """Ask for the file's size before fetching it. If the Hub does not answer, an earlier copy will do."""
    name = quoted(HUB + repository, 200)
    try:
        from huggingface_hub import errors, get_hf_file_metadata, hf_hub_download, hf_hub_url
    except ImportError:
        raise InputError(refuse("no-hub", name=name)) from None
    causes = {
        errors.HFValidationError: "hub-name",
        errors.GatedRepoError: "hub-gated",
        errors.RepositoryNotFoundError: "hub-missing",
        errors.EntryNotFoundError: "hub-no-config",
    }
    # The client passes on the errors of whichever HTTP library it uses, and those have no common class.
    try:
        size, is_offline = get_hf_file_metadata(hf_hub_url(repository, CONFIG)).size or 0, False
    except Exception as error:
        if cause := next((key for sort, key in causes.items() if isinstance(error, sort)), None):
            raise InputError(refuse(cause, name=name)) from None
        size, is_offline = 0, True
    if size > MOST_BYTES:
        raise InputError(refuse("too-large", name=name, most=MOST_BYTES))
    try:
        copy = hf_hub_download(repository, CONFIG, local_files_only=is_offline)
    except Exception:
        raise InputError(refuse("hub-unreachable", name=name)) from None
    return _read(Path(copy), name)
