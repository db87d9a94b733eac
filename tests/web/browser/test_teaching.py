"""The teacher's page, in a browser on the server's own machine."""

import zipfile
from pathlib import Path

from playwright.sync_api import expect

MANIFEST = Path(__file__).parents[2] / "export" / "manifest-v1.json"


def test_setting_and_marking_in_a_browser(phone, local, tmp_path):
    (roster := tmp_path / "শ্রেণি.csv").write_text("Roll,Name\n1,ক\n2,খ\n", encoding="utf-16")
    (answers := tmp_path / "answers.csv").write_text(
        "Name,Paper code,1a,1b,2a,2b\n<i>A</i>,YRT-ZGF,196608,6144,,3-Jan\n"
    )
    page = phone(local)
    page.goto("en/")
    page.get_by_role("link", name="For teachers").click()
    page.check("[name=chapter][value='4']")
    page.fill("#count", "2")
    page.set_input_files("#roster", roster)
    with page.expect_download() as papers:
        page.click("[value=papers]")
    with zipfile.ZipFile(papers.value.path()) as archive:
        assert archive.read("hand-out/papers.pdf").startswith(b"%PDF")
        assert "2,খ," in archive.read("teacher/answers.csv").decode()
    page.set_input_files("#manifest", MANIFEST)
    page.set_input_files("#answers", answers)
    page.click("[value=grade]")
    expect(page.locator("#graded")).to_contain_text("<i>A</i>, Q2b: Perhaps changed by a spreadsheet")
    with page.expect_download() as marks:
        page.click("[download='marks.csv']")
    assert "YRT-ZGF,10,20,5," in marks.value.path().read_text(encoding="utf-8")
