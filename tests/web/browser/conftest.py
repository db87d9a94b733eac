"""Chromium on the app twice over: served on plain HTTP as in a classroom, and as static files under a sub-path."""

import hashlib
import os
import shutil
import subprocess
import sys
import tarfile
import threading
from contextlib import contextmanager
from functools import partial
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer
from urllib.parse import urlsplit

import pytest
from platformdirs import user_cache_path
from playwright.sync_api import expect, sync_playwright

CACHE = user_cache_path("khata", appauthor=False)
AXE, AXE_HASH = "4.14.2", "e371a5d1ea99627ab4c1a55c4bcea983e309887f5e86d91472c28a56c84f4d5c"
CLASSROOM = "classroom.test"  # any name but localhost is an insecure context: no clipboard API, no service worker
PATIENCE = 90_000  # ms: Python is slow to start on a busy machine
FLAGS = [
    "--disable-gpu",
    "--disable-quic",
    "--no-first-run",
    "--disable-background-networking",
    "--disable-component-update",
    "--disable-sync",
    "--no-proxy-server",
    f"--host-resolver-rules=MAP {CLASSROOM} 127.0.0.1",
]


def unavailable(why):
    (pytest.fail if os.environ.get("CI") else pytest.skip)(f"Browser tests cannot run: {why}")


def khata(*arguments):
    environment = {**os.environ, "KHATA_HOME": str(CACHE), "KHATA_LANG": "en"}
    return subprocess.run([sys.executable, "-m", "khata", *arguments], env=environment, capture_output=True, text=True)


@pytest.fixture(scope="session")
def chromium():
    found = next(filter(None, map(shutil.which, ("chromium", "chromium-browser", "google-chrome"))), None)
    if not found:
        unavailable("there is no chromium on PATH.")
    if (installing := khata("runtime", "install")).returncode:
        unavailable(installing.stderr)
    return found


# Not for the session: while Playwright is open, no other test can run an event loop.
@pytest.fixture(scope="module")
def browser(chromium):
    expect.set_options(timeout=PATIENCE)
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=chromium, args=FLAGS)


@pytest.fixture(scope="session")
def axe(tmp_path_factory):
    kept = CACHE / f"axe-core-{AXE}.tgz"
    if not kept.exists():
        if not (npm := shutil.which("npm")):
            unavailable("axe-core comes through npm, which is not on PATH.")
        scratch = tmp_path_factory.mktemp("axe")
        subprocess.run([npm, "pack", f"axe-core@{AXE}"], cwd=scratch, check=True, capture_output=True)
        shutil.move(scratch / kept.name, kept)
    assert hashlib.sha256(kept.read_bytes()).hexdigest() == AXE_HASH
    with tarfile.open(kept) as archive:
        return archive.extractfile("package/axe.min.js").read().decode()


@pytest.fixture(scope="session")
def local(chromium, serving):
    with serving(CACHE, "--workers", "1") as (address, _):
        yield address


@pytest.fixture(scope="session")
def served(local):
    return local.replace("127.0.0.1", CLASSROOM)


@pytest.fixture(scope="session")
def exported(chromium, tmp_path_factory):
    folder = tmp_path_factory.mktemp("host") / "course" / "khata"
    done = khata("export", "site", str(folder))
    assert not done.returncode, done.stderr
    return folder


@pytest.fixture(scope="session")
def hosting():
    """`with hosting(folder) as (address, asked)`: a plain file host, and the paths that it has been asked for."""

    @contextmanager
    def hosted(folder):
        asked = []

        class Files(SimpleHTTPRequestHandler):
            def log_message(self, *_):
                asked.append(urlsplit(self.path).path)

        with ThreadingHTTPServer(("127.0.0.1", 0), partial(Files, directory=folder.parent.parent)) as host:
            threading.Thread(target=host.serve_forever, daemon=True).start()
            try:
                yield f"http://127.0.0.1:{host.server_port}/{folder.parent.name}/{folder.name}/", asked
            finally:
                host.shutdown()

    return hosted


@pytest.fixture(scope="session")
def static(exported, hosting):
    with hosting(exported) as (address, _):
        yield address


@pytest.fixture
def phone(browser):
    """Open a 360 px page on an address. No script may fail, break the policy, or reach past that address."""
    contexts, faults = [], []

    def opened(address, **options):
        usual = {"viewport": {"width": 360, "height": 740}, "reduced_motion": "reduce"}
        contexts.append(context := browser.new_context(base_url=address, **usual | options))
        context.set_default_timeout(PATIENCE)
        context.on("weberror", lambda error: faults.append(error.error))
        context.on("console", lambda said: "Content Security Policy" in said.text and faults.append(said.text))
        context.on("request", lambda asked: asked.url.startswith((address, "blob:")) or faults.append(asked.url))
        return context.new_page()

    yield opened
    cookies = [cookie for context in contexts for cookie in context.cookies()]
    for context in contexts:
        context.close()
    assert not faults and not cookies


@pytest.fixture(params=["served", "static"])
def address(request):
    return request.getfixturevalue(request.param)


@pytest.fixture
def page(phone, address):
    return phone(address)
