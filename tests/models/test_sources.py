"""Where a config may come from."""

import json
import os
import subprocess
import sys
import threading
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

import pytest

import khata
from khata.models import MOST_BYTES, model_from_content

TEXT = '{\r\n  "model_type": "gpt2",\r\n  "n_layer": 6\r\n}'
PARAMS = 81912576  # DistilGPT-2's


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
def test_a_file_its_folder_and_its_content_agree(tmp_path, encoding):
    file = tmp_path / "config.json"
    file.write_bytes(TEXT.encode(encoding))
    for source in (
        file,
        str(file),
        tmp_path,
        TEXT.replace("6", '"৬"'),
        f"\ufeff{TEXT}",
        file.read_bytes(),
        json.loads(TEXT),
    ):
        assert khata.model(source)["params"] == PARAMS


def test_a_folder_comes_before_a_well_known_name(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    assert khata.model("GPT2")["params"] == 124439808
    (tmp_path / "gpt2").mkdir()
    with pytest.raises(khata.InputError, match=r"no file `gpt2.config\.json`"):
        khata.model("gpt2")
    (tmp_path / "gpt2/config.json").write_text(TEXT)
    assert khata.model("gpt2")["params"] == PARAMS


def test_content_never_names_a_place(tmp_path):
    (tmp_path / "config.json").write_text(TEXT)
    assert model_from_content(TEXT)["params"] == model_from_content(json.loads(TEXT))["params"] == PARAMS
    for place in (str(tmp_path), tmp_path, json.dumps(str(tmp_path)), "hf:owner/name", "gpt2"):
        with pytest.raises(khata.InputError, match="JSON"):
            model_from_content(place)


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        (b'{\n  "model_type": "gpt2"\n  "n_layer": 6\n}', 'line 3, column 3.*"n_layer"'),
        (b"", "line 1, column 1"),
        (b"[1]", "JSON object"),
        (b"\x80\x81\x82", "not text"),
        (b'{"a":' * 100_000, "nested"),
        (b'{"n_layer": ' + b"9" * 5000 + b"}", "number"),
        (b" " * (MOST_BYTES + 1), "too large"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_a_bad_file_is_refused_by_name(tmp_path, content, cause):
    (tmp_path / "config.json").write_bytes(content)
    with pytest.raises(khata.InputError, match=f"config.json`.*{cause}"):
        khata.model(tmp_path)


@pytest.mark.parametrize("source", ["", "x" * 5000, "a\0b", "~nobody-at-all/config.json"], ids=len)
def test_an_impossible_path_is_refused(source):
    with pytest.raises(khata.InputError, match="no file, folder"):
        khata.model(source)


class Hub(BaseHTTPRequestHandler):
    def do_HEAD(self):
        self.server.asked.append(self.path)
        name = self.path.split("/")[2]
        if name == "silent":
            return
        errors = {"gated": (403, "GatedRepo"), "missing": (404, "RepoNotFound"), "empty": (404, "EntryNotFound")}
        status, code = errors.get(name, (200, ""))
        self.send_response(status)
        length = 10**9 if name == "huge" else 0 if code else len(TEXT)
        for header in {
            "X-Error-Code": code,
            "X-Repo-Commit": "a" * 40,
            "ETag": '"1"',
            "Content-Length": length,
        }.items():
            self.send_header(*header)
        self.end_headers()

    def do_GET(self):
        self.do_HEAD()
        self.wfile.write(TEXT.encode())

    def log_message(self, *_):
        pass


def test_the_hub_is_asked_only_for_config_json_and_only_when_named(tmp_path):
    pytest.importorskip("huggingface_hub")
    expected = {
        "hf:owner/small": str(PARAMS),
        "hf:owner/gated": "is gated",
        "hf:owner/missing": "not found",
        "hf:owner/empty": "has no config.json",
        "hf:owner/huge": "too large",
        "hf:owner/silent": "did not answer",
        "hf:a/b/c": "not a name",
        "owner/mistyped": "write hf:owner/mistyped",
    }
    script = (
        "import sys, khata\n"
        "for source in sys.argv[1:]:\n"
        "    try: print(khata.model(source)['params'])\n"
        "    except khata.InputError as error: print(error)"
    )
    with ThreadingHTTPServer(("127.0.0.1", 0), Hub) as hub:
        hub.asked = []
        threading.Thread(target=hub.serve_forever, daemon=True).start()
        # The client reads its settings once, as it is imported.
        settings = {name: value for name, value in os.environ.items() if not name.startswith("HF_")}
        settings |= {
            "HF_ENDPOINT": f"http://127.0.0.1:{hub.server_port}",
            "HF_HOME": str(tmp_path),
            "no_proxy": "127.0.0.1",
        }
        settings |= {"HF_HUB_DISABLE_TELEMETRY": "1"}
        done = subprocess.run([sys.executable, "-c", script, *expected], env=settings, capture_output=True, text=True)
        hub.shutdown()
    for said, words in zip(done.stdout.splitlines(), expected.values(), strict=True):
        assert words in said
    assert all(path.endswith("/config.json") and "mistyped" not in path for path in hub.asked)
