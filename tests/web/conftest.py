"""Ways to reach the app: by calling it, and over HTTP on a server of the tests' own."""

import json
import os
import re
import subprocess
import sys
from contextlib import contextmanager
from urllib.parse import urlencode

import pytest

from khata.web.app import respond
from khata.web.messages import Request


@pytest.fixture
def get():
    return lambda path, **fields: respond(Request("GET", path, urlencode(fields)))


@pytest.fixture
def post():
    return lambda path, fields: respond(Request("POST", path, body=urlencode(fields, doseq=True).encode()))


@pytest.fixture
def api():
    def call(name, body):
        content = body if isinstance(body, bytes) else json.dumps(body).encode()
        response = respond(Request("POST", f"api/{name}", body=content))
        return response.status, json.loads(response.body)

    return call


@pytest.fixture(scope="session")
def serving():
    """`with serving(home, *options) as (address, process)`: `khata serve` on a free port of loopback."""

    @contextmanager
    def started(home, *options):
        command = [sys.executable, "-m", "khata", "serve", "--port", "0", "--lang", "en", *options]
        environment = {**os.environ, "KHATA_HOME": str(home)}
        with subprocess.Popen(command, stdout=subprocess.PIPE, text=True, env=environment) as process:
            try:
                yield re.search(r"http://\S+/", process.stdout.readline())[0], process
            finally:
                process.terminate()

    return started
