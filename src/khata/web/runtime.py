"""Python for the browser: get the pinned Pyodide and NumPy, check every file against its hash, and keep them."""

import hashlib
import os
import shutil
import subprocess
import sys
import tarfile
import tempfile
from pathlib import Path

from khata.locale import InputError, Words, quoted

VERSION = "314.0.8"
NUMPY = "2.6.0"
PLATFORM = "pyemscripten_2026_0_wasm32"
WHEEL = f"numpy-{NUMPY}-cp314-cp314-{PLATFORM}.whl"
FOLDER = f"pyodide-{VERSION}"
MAKERS = f"https://github.com/pyodide/pyodide/releases/download/{VERSION}/pyodide-core-{VERSION}.tar.bz2"

HASHES = {
    "pyodide.mjs": "1bb8cc14f9405aaa7cd4e00c12edd0a8539de9cc026618d6ee5a9663f367dc70",
    "pyodide.asm.mjs": "22514b8be6980e28a02c8b1d6387ce8dfe666fc4edf8d547cff5dce29ff4d972",
    "pyodide.asm.wasm": "e14d49ceca9b4a0e274ea918f3a898de2d3880b6e5573a6cfe1a2267ecc70329",
    "python_stdlib.zip": "2bd3394a145bfbbe5bbc9d9d6ab9136abbb986c6fef6c142b3a2962227aa5c28",
    "pyodide-lock.json": "5dc2fc119108bc148c7457dc86e7675b5c87e1cafd420b9c34c1eaef7b36c010",
    WHEEL: "25d2d483a1f15de63ea4a840f2ba0995bcf6e752a51394d67d3460632022a7fc",
}
MOST_BYTES = 50_000_000  # of any one file
PATIENCE = 600  # seconds, for a download over a slow line

say = Words("web", ("runtime",))


def folder() -> Path:
    """Under KHATA_HOME if that is set, and otherwise in the platform's cache."""
    from platformdirs import user_cache_path

    home = os.environ.get("KHATA_HOME")
    return (Path(home).expanduser() if home else user_cache_path("khata", appauthor=False)) / FOLDER


def files() -> dict[str, Path]:
    """Each file by its address in the app, whether or not it is there yet."""
    return {f"{FOLDER}/{name}": folder() / name for name in HASHES}


def lacking() -> list[str]:
    """The files that are absent or damaged."""
    paths = {name: folder() / name for name in HASHES}
    return [name for name, path in paths.items() if not (path.is_file() and _is_pinned(name, path.read_bytes()))]


def install(source: Path | None = None) -> None:
    """Get what is lacking: from a folder of the files or of archives of them, or else through npm and pip."""
    wanted = lacking()
    folder().mkdir(parents=True, exist_ok=True)
    with tempfile.TemporaryDirectory(dir=folder()) as name:
        scratch = Path(name)
        if source is None:
            _download(wanted, scratch)
        found = _gathered(source or scratch, wanted)
        for name in wanted:
            if name not in found:
                raise InputError(say("absent", name=name, place=quoted(source or MAKERS, 200)))
            if not _is_pinned(name, found[name]):
                raise InputError(say("altered", name=name))
        for name in wanted:
            (scratch / name).write_bytes(found[name])
            (scratch / name).replace(folder() / name)


def _is_pinned(name: str, content: bytes) -> bool:
    return hashlib.sha256(content).hexdigest() == HASHES[name]


def _gathered(place: Path, wanted: list[str]) -> dict[str, bytes]:
    """Nothing is unpacked by the name that an archive gives it."""
    found = {}
    for path in sorted(place.glob("pyodide*.t[ga][zr]*")):
        try:
            with tarfile.open(path) as archive:
                for member in archive:
                    name = member.name.rpartition("/")[2]
                    if name in wanted and member.isfile() and (content := archive.extractfile(member)):
                        found[name] = content.read(MOST_BYTES)
        except tarfile.TarError, EOFError:
            raise InputError(say("altered", name=quoted(path.name))) from None
    return found | {name: (place / name).read_bytes() for name in wanted if (place / name).is_file()}


def _download(wanted: list[str], into: Path) -> None:
    if set(wanted) - {WHEEL}:
        if npm := shutil.which("npm"):
            _run("npm", [npm, "pack", f"pyodide@{VERSION}", "--fetch-retries=0", "--loglevel=error"], into)
        else:
            _fetch(os.environ.get("KHATA_PYODIDE_URL") or MAKERS, into / "pyodide.tar")
    if WHEEL in wanted:
        options = f"--quiet --disable-pip-version-check --retries 1 --no-deps --only-binary :all: --platform {PLATFORM}"
        pip = [sys.executable, "-m", "pip", "download", *options.split(), "--python-version", "3.14"]
        _run("pip", [*pip, f"numpy=={NUMPY}"], into)


def _run(tool: str, command: list[str], place: Path) -> None:
    try:
        done = subprocess.run(command, cwd=place, capture_output=True, timeout=PATIENCE, stdin=subprocess.DEVNULL)
    except subprocess.TimeoutExpired as error:
        raise InputError(say("failed", tool=tool, cause=quoted(error, 300)), say("try-from")) from None
    if done.returncode:
        cause = quoted(done.stderr.decode(errors="replace").strip(), 300)
        raise InputError(say("failed", tool=tool, cause=cause), say("try-from"))


def _fetch(address: str, file: Path) -> None:
    from http.client import HTTPException
    from urllib.request import urlopen

    try:
        with urlopen(address, timeout=30) as answer:
            file.write_bytes(answer.read(MOST_BYTES))
    except (OSError, ValueError, HTTPException) as error:
        raise InputError(say("failed", tool=quoted(address, 200), cause=quoted(error, 300)), say("try-from")) from None
