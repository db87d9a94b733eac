"""The teacher's page: who may reach it, and what a browser gets from it."""

import shutil
import threading
import zipfile

import pytest
import uvicorn
from starlette.testclient import TestClient

from khata.web import server

HERE = "http://127.0.0.1:8000"


def posted(on_loopback=True, headers=None, **fields):
    form = {name: (None, value) for name, value in fields.items()}
    return TestClient(server.application(on_loopback), HERE).post("/en/teacher/", files=form, headers=headers)


@pytest.mark.parametrize("what", ["papers", "moodle", "anki", "formulas"])
def test_each_export_is_a_download(what):
    response = posted(do=what, subjects="iou", count="১", headers={"Origin": HERE})
    assert response.status_code == 200 and response.headers["content-disposition"].startswith("attachment")


@pytest.mark.parametrize(
    ("on_loopback", "headers"),
    [(False, {}), (True, {"Origin": "http://other.test"}), (True, {"Origin": "null"}), (True, {"Host": "other.test"})],
)
def test_it_is_not_there_for_anyone_else(on_loopback, headers):
    assert posted(on_loopback, headers, do="moodle", subjects="iou").status_code == 404


@pytest.mark.parametrize("fields", [{"do": "papers", "copies": "0"}, {"do": "anki", "subjects": "x"}, {"do": "grade"}])
def test_bad_input_comes_back_with_what_was_typed(fields):
    response = posted(title='"><b>', **fields)
    assert response.status_code == 400 and 'role="alert"' in response.text and "&#34;&gt;&lt;b&gt;" in response.text


@pytest.fixture
def address():
    listening = server.listen("127.0.0.1", 0)
    running = uvicorn.Server(uvicorn.Config(server.application(True), log_level="warning", lifespan="off", ws="none"))
    thread = threading.Thread(target=running.run, args=([listening],))
    thread.start()
    yield f"http://127.0.0.1:{listening.getsockname()[1]}"
    running.should_exit = True
    thread.join()


@pytest.mark.skipif(not shutil.which("chromium"), reason="needs Chromium")
def test_setting_and_marking_in_a_browser(address, manifest_file, tmp_path):
    from playwright.sync_api import sync_playwright

    (roster := tmp_path / "শ্রেণি.csv").write_text("Roll,Name\n1,ক\n2,খ\n", encoding="utf-16")
    (answers := tmp_path / "answers.csv").write_text(
        "Name,Paper code,1a,1b,2a,2b\n<i>A</i>,YRT-ZGF,196608,6144,,3-Jan\n"
    )
    with sync_playwright() as playwright:
        page = playwright.chromium.launch(executable_path=shutil.which("chromium")).new_page()
        page.goto(f"{address}/en/")
        page.get_by_role("link", name="For teachers").click()
        page.check("[name=chapter][value='4']")
        page.fill("#count", "2")
        page.set_input_files("#roster", roster)
        with page.expect_download() as papers:
            page.click("[value=papers]")
        with zipfile.ZipFile(papers.value.path()) as archive:
            assert archive.read("hand-out/papers.pdf").startswith(b"%PDF")
            assert "2,খ," in archive.read("teacher/answers.csv").decode()
        page.set_input_files("#manifest", manifest_file)
        page.set_input_files("#answers", answers)
        page.click("[value=grade]")
        assert "<i>A</i>, Q2b: Perhaps changed by a spreadsheet" in page.inner_text("#graded")
        with page.expect_download() as marks:
            page.click("[download='marks.csv']")
        assert "YRT-ZGF,10,20,5," in marks.value.path().read_text(encoding="utf-8")
