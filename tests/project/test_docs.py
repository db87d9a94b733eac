"""The examples in the docs are run: ```pycon blocks as doctests, and ```console blocks through a shell."""

import doctest
import os
import re
import subprocess
import sys
from pathlib import Path

import pytest

import khata
from khata.sheet import REGISTRY

ROOT = Path(__file__).parents[2]
PAGES = [*sorted(ROOT.glob("README*.md")), *sorted((ROOT / "docs").glob("*.md"))]
FLAGS = doctest.ELLIPSIS | doctest.NORMALIZE_WHITESPACE


def blocks(page, language):
    return re.findall(rf"^```{language}\n(.*?)^```$", page.read_text("utf-8"), re.DOTALL | re.MULTILINE)


def pages_with(language):
    return pytest.mark.parametrize(
        "page", [page for page in PAGES if blocks(page, language)], ids=lambda page: page.name
    )


@pytest.fixture(autouse=True)
def _leave_no_trace(monkeypatch, tmp_path):
    monkeypatch.chdir(tmp_path)
    khata.calculations()
    known = set(REGISTRY)
    yield
    for name in REGISTRY.keys() - known:
        del REGISTRY[name]


@pages_with("pycon")
def test_python_examples(page):
    examples = doctest.DocTestParser().get_doctest(
        "\n".join(blocks(page, "pycon")), {"__name__": "docs"}, page.name, None, 0
    )
    outcome = doctest.DocTestRunner(optionflags=FLAGS).run(examples)
    assert outcome.attempted
    assert not outcome.failed


@pages_with("console")
def test_commands(page):
    environment = {**os.environ, "PATH": f"{Path(sys.executable).parent}{os.pathsep}{os.environ['PATH']}"}
    for block in blocks(page, "console"):
        for command, shown in re.findall(r"^\$ ((?:.*\\\n)*.*)\n((?:(?!\$ ).*\n)*)", block, re.MULTILINE):
            command = command.replace("python3 dev.py run", "khata")
            done = subprocess.run(
                command, shell=True, env=environment, stdout=subprocess.PIPE, stderr=subprocess.STDOUT, encoding="utf-8"
            )
            assert doctest.OutputChecker().check_output(shown, done.stdout, FLAGS), f"{command}\n{done.stdout}"


def test_the_architecture_pages_calculation_works():
    exec(blocks(ROOT / "docs" / "architecture.md", "python")[0], {"__name__": "example"})
    solution = khata.solve("download-time", size="15 GB", link="100M")
    assert solution["seconds"] == 1200
    assert khata.mark(solution, {"seconds": "2.5 min"})["seconds"].mistake == "bits-taken-as-bytes"


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_links_lead_somewhere(page):
    targets = re.findall(r"\]\((?!https?:|#)([^)#\s]+\.\w+)(?:#[^)]*)?\)", page.read_text("utf-8"))
    assert not [target for target in targets if not (page.parent / target).exists()]
