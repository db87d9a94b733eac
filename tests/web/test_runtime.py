"""Installing the browser's Python and exporting with it, on small stand-ins for its files."""

import hashlib
import io
import json
import shutil
import tarfile
import threading
import zipfile
from functools import partial
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer

import pytest

from khata.cli import run
from khata.web import runtime, site


@pytest.fixture
def source(monkeypatch, tmp_path):
    """A folder with the makers' archive and NumPy's wheel."""
    folder = tmp_path / "source"
    folder.mkdir()
    monkeypatch.setattr(runtime, "HASHES", {name: hashlib.sha256(name.encode()).hexdigest() for name in runtime.HASHES})
    (folder / runtime.WHEEL).write_text(runtime.WHEEL)
    with tarfile.open(folder / "pyodide-core.tar.bz2", "w:bz2") as archive:
        for name in [*runtime.HASHES.keys() - {runtime.WHEEL}, "unwanted"]:
            member = tarfile.TarInfo(f"pyodide/{name}")
            member.size = len(name)
            archive.addfile(member, io.BytesIO(name.encode()))
    return folder


def test_it_installs_from_a_folder_and_is_then_quiet(source, capsys):
    assert run(["runtime", "status"]) == 1
    assert run(["runtime", "install", "--from", str(source)]) == 0
    assert {path.name for path in runtime.folder().iterdir()} == runtime.HASHES.keys()
    capsys.readouterr()
    assert run(["runtime", "install"]) == 0 and capsys.readouterr() == ("", "")
    assert run(["runtime", "status"]) == 0


@pytest.mark.parametrize("spoil", [lambda path: path.write_text("other"), lambda path: path.unlink()])
@pytest.mark.parametrize("name", [runtime.WHEEL, "pyodide-core.tar.bz2"])
def test_a_wrong_or_missing_file_installs_nothing(source, capsys, name, spoil):
    spoil(source / name)
    assert run(["runtime", "install", "--from", str(source)]) == 2
    assert name[:5] in capsys.readouterr().err and not any(runtime.folder().iterdir())


def test_without_npm_it_comes_from_the_makers(source, monkeypatch, capsys):
    runtime.install(source)
    (runtime.folder() / "pyodide.asm.wasm").write_text("damaged")
    monkeypatch.setattr(shutil, "which", lambda _: None)
    monkeypatch.setenv("no_proxy", "127.0.0.1")
    with ThreadingHTTPServer(("127.0.0.1", 0), partial(SimpleHTTPRequestHandler, directory=source)) as makers:
        threading.Thread(target=makers.serve_forever, daemon=True).start()
        monkeypatch.setenv("KHATA_PYODIDE_URL", f"http://127.0.0.1:{makers.server_port}/gone")
        assert run(["runtime", "install"]) == 2 and "--from" in capsys.readouterr().err
        monkeypatch.setenv("KHATA_PYODIDE_URL", f"http://127.0.0.1:{makers.server_port}/pyodide-core.tar.bz2")
        assert run(["runtime", "install"]) == 0 and not runtime.lacking()
        makers.shutdown()


def test_an_export_needs_the_runtime(tmp_path, capsys):
    assert run(["export", "site", str(tmp_path / "site")]) == 2
    assert "khata runtime install" in capsys.readouterr().err and not (tmp_path / "site").exists()


def test_an_export_replaces_its_own_files_and_no_others(source, tmp_path, monkeypatch):
    runtime.install(source)
    monkeypatch.setattr(site, "page_paths", lambda _: ["en/check/", "en/see/"])
    folder = tmp_path / "site"
    folder.mkdir()
    (folder / "CNAME").write_text("mine")
    assert run(["export", "site", str(folder)]) == 2
    assert run(["export", "site", str(folder), "--force"]) == 0
    names = zipfile.ZipFile(next(folder.glob("*/khata.zip"))).namelist()
    assert {"khata/web/browser.py", "jinja2/__init__.py", "licences/jinja2.txt"} <= set(names)

    (tmp_path / "outside").write_text("mine")
    listing = json.loads((folder / site.LISTING).read_text())
    (folder / site.LISTING).write_text(json.dumps({**listing, "files": [*listing["files"], "../outside"]}))
    monkeypatch.setattr(site, "page_paths", lambda _: ["en/check/"])
    assert run(["export", "site", str(folder)]) == 0
    assert (folder / "en/check/index.html").exists() and not (folder / "en/see").exists()
    assert (folder / "CNAME").exists() and (tmp_path / "outside").exists()
