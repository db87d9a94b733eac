"""The teacher's page: who may reach it, and what it sends back."""

import pytest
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
