"""khata as others meet it: installed from a wheel, and extended by a teacher's own package."""

import json
import os
import subprocess
import sys
import zipfile
from pathlib import Path

import pytest

ROOT = Path(__file__).parents[2]

COURSE = """
import khata
from khata.sheet import count

WORDS = {"en": {"title": "Steps <b>in</b> a run", "mistakes": {"epochs-dropped": "Only one epoch was counted."}}}

def sample(draw):
    return {"batches": draw.whole(11, 999), "epochs": draw.whole(2, 9)}

@khata.calculation("run-length", sample, topic="my-course", words=WORDS)
def run_length(s, batches=count("n"), epochs=count("E")):
    s.result("steps", batches * s.trap(epochs, epochs_dropped=1), "S")
"""


def python(*arguments, path, cwd):
    environment = {**os.environ, "PYTHONPATH": str(path)}
    done = subprocess.run([sys.executable, *arguments], env=environment, cwd=cwd, capture_output=True, encoding="utf-8")
    assert done.returncode == 0, done.stdout + done.stderr
    return done.stdout


@pytest.fixture
def with_course(tmp_path):
    """Runs Python with a package installed that names its calculations in an entry point."""
    record = tmp_path / "packages" / "my_course-1.0.dist-info"
    record.mkdir(parents=True)
    (record / "METADATA").write_text("Metadata-Version: 2.1\nName: my-course\nVersion: 1.0\n")
    (record / "entry_points.txt").write_text("[khata.calculations]\nmy-course = my_course\n")
    (record.parent / "my_course.py").write_text(COURSE)
    return lambda *arguments: python(*arguments, path=record.parent, cwd=tmp_path)


def test_an_outside_calculation_works_on_the_command_line(with_course, lang):
    def khata(line):
        return with_course("-m", "khata", *line.split(), "--lang", lang)

    assert "run-length" in khata("list my-course")
    assert "Only one epoch was counted." in khata("explain run-length")
    assert json.loads(khata("solve run-length batches=40 epochs=3 --format json"))["results"] == {"steps": 120}


def test_an_outside_calculation_is_exported(with_course, tmp_path):
    with_course("-m", "khata", "export", "moodle", "my-course", "-o", "bank.xml")
    assert "Only one epoch was counted." in (tmp_path / "bank.xml").read_text("utf-8")
    with_course("-m", "khata", "export", "anki", "run-length", "-o", "deck.apkg")
    with_course("-m", "khata", "export", "pdf", "my-course", "--count", "2", "--copies", "2")
    assert "run-length" in (tmp_path / "exam" / "teacher" / "manifest.json").read_text("utf-8")


def test_an_outside_calculation_is_served(with_course):
    script = """
from starlette.testclient import TestClient
from khata.web.server import application

client = TestClient(application(), base_url="http://127.0.0.1")
problem = {"calculation": "run-length", "inputs": {"batches": 40, "epochs": 3}}
print(client.post("/api/solve", json=problem).json()["results"])
print(client.get("/bn/solve/run-length/?batches=40&epochs=3").raise_for_status().text)
"""
    results, page = with_course("-c", script).split("\n", 1)
    assert results == "{'steps': 120}"
    assert "Steps &lt;b&gt;in&lt;/b&gt; a run" in page


def test_the_wheel_holds_everything_and_works_outside_the_checkout(tmp_path):
    python("-m", "build", "--wheel", "--no-isolation", "--outdir", tmp_path, path="", cwd=ROOT)
    with zipfile.ZipFile(next(tmp_path.glob("*.whl"))) as wheel:
        wheel.extractall(tmp_path / "site")
        source = [path for path in (ROOT / "src").rglob("*") if path.is_file() and "__pycache__" not in path.parts]
        assert {path.relative_to(ROOT / "src").as_posix() for path in source} <= set(wheel.namelist())
    script = """
import sys, khata
solution = khata.solve("conv", size="৩২", kernel=5)
assert "28" in solution.text("bn") and khata.mark(solution, {"output_size": "28"}).verdict == "right"
print(khata.__file__, *{"click", "jinja2", "rich", "starlette", "fsrs"} & sys.modules.keys())
"""
    assert python("-c", script, path=tmp_path / "site", cwd=tmp_path).strip() == str(
        tmp_path / "site/khata/__init__.py"
    )
