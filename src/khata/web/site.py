"""The app as static files for any file host: every page rendered ahead of time, and khata itself for the browser."""

import gzip
import io
import json
import os
import shutil
import tempfile
import zipfile
from collections.abc import Callable, Iterable, Iterator
from importlib.metadata import distribution
from importlib.util import find_spec
from pathlib import Path

from khata.locale import LANGUAGES, InputError, Words, language, quoted
from khata.web import assets, runtime
from khata.web.app import respond
from khata.web.messages import Request, Site
from khata.web.routing import page_paths

LISTING = "khata-site.json"  # marks a folder as an export, and says which of its files are the export's
FORMAT = 1

_LIBRARIES = ("jinja2", "markupsafe", "fsrs", "typing_extensions")
_LEFT_OUT = ("khata/cli/", "khata/web/static/")
_WANTED = (".py", ".toml", ".json", ".html", ".css")

say = Words("web", ("site",))

Watch = Callable[[list[str]], Iterable[str]]


def export(folder: Path, *, force: bool = False, watch: Watch = iter) -> Site:
    """Write the site, in place of an earlier export if there is one. `watch` wraps the pages, for a progress bar."""
    if runtime.lacking():
        raise InputError(say("no-runtime"))
    earlier = _earlier(folder)
    if earlier is None and folder.exists() and any(folder.iterdir()) and not force:
        raise InputError(say("not-empty", folder=quoted(folder, 200)))
    site, files = built(watch)
    _write(folder, files)
    for name in set(earlier or ()) - files.keys():
        _remove(folder, name)
    return site


def built(watch: Watch = iter) -> tuple[Site, dict[str, bytes]]:
    """Every file by its path, in an order that is safe to publish in: a file comes after those that it loads."""
    own = assets.own_files() | {"khata.zip": _python()}
    site = Site(assets.edition_of(own), is_static=True)
    files = {f"{site.edition}/{name}": content for name, content in own.items()}
    files |= {name: path.read_bytes() for name, path in (assets.fonts() | runtime.files()).items()}
    homes = ["", *(f"{lang}/" for lang in LANGUAGES)]
    files |= _pages(watch([path for path in page_paths(site) if path not in homes]), site)
    # The first pages say how much there is to save, so they come last.
    site = site._replace(offline_bytes=sum(len(gzip.compress(content, 6)) for content in files.values()))
    files |= _pages(homes, site)
    prints = {name.removesuffix("index.html"): assets.fingerprint(content) for name, content in files.items()}
    keeper = (assets.HERE / "static" / "keeper.js").read_text("utf-8")
    files["keeper.js"] = f"const FILES = {json.dumps(prints, indent=0)};\n\n{keeper}".encode()
    files[".nojekyll"] = b""
    files[LISTING] = json.dumps({"version": FORMAT, "files": list(files)}, indent=0).encode()
    return site, files


def _pages(paths: Iterable[str], site: Site) -> dict[str, bytes]:
    pages = {}
    for path in paths:
        response = respond(Request("GET", path, lang=language(), site=site))
        if response.status != 200:
            raise InputError(say("page-failed", path=path))
        pages[f"{path}index.html"] = response.body
    return pages


def _python() -> bytes:
    """khata and the pure-Python libraries that it needs. The same sources always give the same bytes."""
    packed = io.BytesIO()
    with zipfile.ZipFile(packed, "w") as archive:
        for name, content in sorted(_sources()):
            archive.writestr(zipfile.ZipInfo(name), content, zipfile.ZIP_DEFLATED)
    return packed.getvalue()


def _sources() -> Iterator[tuple[str, bytes]]:
    for package in ("khata", *_LIBRARIES):
        spec = find_spec(package)
        assert spec and spec.origin
        top = Path(spec.origin).parent if spec.submodule_search_locations else Path(spec.origin)
        for path in top.rglob("*") if top.is_dir() else [top]:
            name = path.relative_to(top.parent).as_posix()
            if path.suffix in _WANTED and not name.startswith(_LEFT_OUT):
                yield name, path.read_bytes()
        for file in distribution(package).files or ():
            if file.name.startswith("LICENSE"):
                yield f"licences/{package}.txt", file.read_binary()


def _earlier(folder: Path) -> list[str] | None:
    try:
        return [str(name) for name in json.loads((folder / LISTING).read_bytes())["files"]]
    except OSError, ValueError, LookupError, TypeError:
        return None


def _write(folder: Path, files: dict[str, bytes]) -> None:
    """Beside the folder first, so that a full disk or Ctrl-C leaves the earlier site as it was."""
    folder.mkdir(parents=True, exist_ok=True)
    scratch = Path(tempfile.mkdtemp(prefix=".khata-", dir=folder))
    try:
        for n, content in enumerate(files.values()):
            (scratch / str(n)).write_bytes(content)
        for n, name in enumerate(files):
            (folder / name).parent.mkdir(parents=True, exist_ok=True)
            (scratch / str(n)).replace(folder / name)
    finally:
        shutil.rmtree(scratch)


def _remove(folder: Path, name: str) -> None:
    path = (folder / name).resolve()
    if path.is_relative_to(folder.resolve()) and path.is_file():
        path.unlink()
        if not any(path.parent.iterdir()):
            os.removedirs(path.parent)
