"""A test that takes `calculation` runs once for each calculation in the registry; one that takes `lang`, in both."""

import json
from pathlib import Path

import pytest

import khata
from khata.locale import LANGUAGES
from khata.sheet import LEVELS


def pytest_generate_tests(metafunc):
    if "calculation" in metafunc.fixturenames:
        metafunc.parametrize("calculation", khata.calculations(), ids=lambda calculation: calculation.name)
    if "lang" in metafunc.fixturenames:
        metafunc.parametrize("lang", LANGUAGES)


@pytest.fixture(autouse=True)
def _own_home(monkeypatch, tmp_path):
    monkeypatch.setenv("KHATA_LANG", "en")
    monkeypatch.setenv("KHATA_HOME", str(tmp_path / "khata-home"))


@pytest.fixture
def solutions(calculation):
    """Solutions of a calculation's own samples, so many seeds at each level."""
    return lambda seeds=4: [
        calculation.solve(**calculation.sample(seed, level)) for level in LEVELS for seed in range(seeds)
    ]


@pytest.fixture(scope="session")
def cases():
    """The lines of a file in `cases/`."""
    folder = Path(__file__).parent / "cases"
    return lambda name: [json.loads(line) for line in (folder / f"{name}.jsonl").read_bytes().splitlines()]
