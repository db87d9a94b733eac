"""Get a config's content: from JSON text, a file, a folder, a well-known name or the Hugging Face Hub."""

import json
import os
import re
from collections.abc import Mapping
from functools import cache
from pathlib import Path
from typing import Any

from khata.locale import InputError, did_you_mean, quoted
from khata.models.config import refuse

MOST_BYTES = 4 * 2**20  # the largest real configs, with 21,843 labels, are under 2 MiB
HUB = "hf:"

Content = Mapping[str, Any]


@cache
def _known() -> dict[str, Content]:
    return dict(json.loads((Path(__file__).parent / "known.json").read_bytes()))


def known_models() -> dict[str, dict[str, Any]]:
    """The well-known models that come with khata: a config for each name."""
    return {name: json.loads(json.dumps(config)) for name, config in _known().items()}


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
        except (
            ValueError,
            RecursionError,
        ):  # not text, nested past Python's limit, or a number thousands of digits long
            raise InputError(refuse("not-json", name=name)) from None
    if not isinstance(found, Mapping):
        raise InputError(refuse("not-an-object", name=name))
    return found


def loaded(source: Content | str | bytes | os.PathLike[str]) -> Content:
    """Only a source that begins with `hf:` is ever fetched. A file comes before a well-known model of the same name."""
    if isinstance(source, str) and source.lower().startswith(HUB):
        return _fetched(source[len(HUB) :].strip())
    is_json = isinstance(source, str) and re.match(r'[\s\ufeff]*\{\s*("|\}|$)', source)
    if is_json or not isinstance(source, str | os.PathLike):
        return parsed(source)
    written = os.fspath(source)
    path = Path(os.path.expanduser(written))  # noqa: PTH111 (Path's own raises for an unknown user)
    if written and os.path.exists(path):  # noqa: PTH110 (Path's own raises for a name that is too long)
        return _read(path / "config.json" if path.is_dir() else path)
    if written.lower() in _known():
        return _known()[written.lower()]
    hub = (
        refuse("try-hub", name=written) if re.fullmatch(r"\w[\w.-]{0,95}/\w[\w.-]{0,95}(?<!\.json)", written) else None
    )
    hint = hub or did_you_mean(written, _known()) or refuse("known", names=list(_known()))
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
    name = quoted(HUB + repository, 200)
    try:
        import huggingface_hub as hub
        from huggingface_hub import errors
    except ImportError:
        raise InputError(refuse("no-hub", name=name)) from None
    hub.utils.disable_progress_bars()
    try:
        return _read(Path(hub.hf_hub_download(repository, "config.json")), name)
    except InputError:
        raise
    except Exception as error:  # the Hub's client passes on the errors of whichever HTTP library it uses
        causes = {
            errors.HFValidationError: "hub-name",
            errors.GatedRepoError: "hub-gated",
            errors.RepositoryNotFoundError: "hub-missing",
            errors.LocalEntryNotFoundError: "hub-unreachable",
            errors.EntryNotFoundError: "hub-no-config",
        }
        cause = next((key for sort, key in causes.items() if isinstance(error, sort)), "hub-unreachable")
        raise InputError(refuse(cause, name=name)) from None
