import asyncio
import json
import socket
import time
from concurrent.futures import ThreadPoolExecutor
from urllib.parse import urlsplit

import httpx
import pytest
from starlette.testclient import TestClient

from khata.cli import run
from khata.web import limits, routing, runtime, server
from khata.web.messages import Request, Response

CONV = {"calculation": "conv", "inputs": {"size": 32, "kernel": 5}}
LONG = {"text": "".join(f"x = {n} * 3 + 1 = {3 * n + 1}\n" for n in range(6000))}


@pytest.fixture(scope="module")
def client(serving, tmp_path_factory):
    with (
        serving(tmp_path_factory.mktemp("empty"), "--workers", "1") as (address, _),
        httpx.Client(base_url=address, timeout=60, trust_env=False) as client,
    ):
        yield client


def test_it_serves_with_no_runtime_under_a_strict_policy_and_sets_no_cookie(client):
    for path, status in [("", 200), ("bn/book/5/", 200), ("nothing", 404), (f"{runtime.FOLDER}/pyodide.mjs", 404)]:
        response = client.get(path)
        assert response.status_code == status and "set-cookie" not in response.headers
        assert response.headers["content-security-policy"].startswith("default-src 'none'")
    assert client.get("bn/book/5/").headers["content-encoding"] == "gzip"
    assert 'lang="bn"' in client.get("", headers={"Accept-Language": "bn-BD"}).text[:100]
    assert client.get("fonts/%2e%2e/server.py").status_code == 404


def test_bad_requests_are_answered_with_the_reason(client):
    assert client.post("api/solve", json=CONV).json()["results"]["output_size"] == 28
    for response, status in [
        (client.post("api/solve", content=b"{"), 400),
        (client.post("api/check", content=b" " * 20_000_000), 413),
        (client.post("api/check", content=(b" " * 100_000 for _ in range(20))), 413),
        (client.put("api/solve"), 405),
        (client.post("api/nothing", json={}), 404),
    ]:
        assert response.status_code == status and response.json()["error"]


def test_long_work_does_not_hold_up_the_rest(client):
    with ThreadPoolExecutor() as pool:
        long, answered = pool.submit(client.post, "api/check", json=LONG), 0
        while not long.done():
            answered += client.post("api/solve", json=CONV).status_code == 200
    assert long.result().json()["checked"] == 6000 and answered > 20


def test_work_past_the_limit_or_past_the_queue_is_refused(monkeypatch):
    monkeypatch.setattr(limits, "SLOW", 0.05)
    monkeypatch.setattr(limits, "MOST_WAITING", 2)
    lanes, request = limits.Lanes(), Request("POST", "api/check", body=json.dumps(LONG).encode())

    async def together():
        return await asyncio.gather(*(lanes.respond(request) for _ in range(3)))

    try:
        assert [response.status for response in asyncio.run(together())] == [413, 413, 429]
    finally:
        lanes.close()


def test_a_loopback_page_is_for_this_machines_own_pages_only(monkeypatch):
    monkeypatch.setitem(routing.ROUTES, "extra/", None)
    routing.route("extra/", "POST", where="loopback")(lambda request: Response(b""))
    local, shared = (TestClient(server.application(it), base_url="http://localhost:8000") for it in (True, False))
    assert local.post("/en/extra/", headers={"Origin": "http://localhost:8000"}).status_code == 200
    assert shared.post("/en/extra/").status_code == 404
    for headers in ({"Host": "elsewhere.test"}, {"Origin": "http://elsewhere.test"}, {"X-Forwarded-For": "a"}):
        assert local.post("/en/extra/", headers=headers).status_code == 404


def test_killing_the_server_ends_its_workers(serving, tmp_path):
    with serving(tmp_path, "--workers", "2") as (address, process):
        assert httpx.post(f"{address}api/solve", json=CONV, timeout=60, trust_env=False).status_code == 200
        process.kill()
        assert process.stdout.read() == ""  # it ends only when every process that holds it has
    time.sleep(0.1)
    socket.create_server(("127.0.0.1", urlsplit(address).port)).close()


def test_a_port_in_use_is_bad_input(capsys):
    with socket.create_server(("127.0.0.1", 0)) as taken:
        assert run(["serve", "--port", str(taken.getsockname()[1])]) == 2
    assert "`--port`" in capsys.readouterr().err
