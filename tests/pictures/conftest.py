from xml.etree import ElementTree

import pytest

import khata
from khata.render.pictures import drawings


@pytest.fixture
def drawn():
    """A picture of any parts, parsed."""

    def draw(kind, lang="en", **parts):
        solution = khata.solve("kv-cache", layers=1, d_model=8)
        solution.sheet.picture(kind, **parts)
        return ElementTree.fromstring(drawings(solution, lang)[-1])

    return draw


@pytest.fixture
def of_class():
    return lambda root, name: [part for part in root.iter() if f"khata-{name}" in part.get("class", "").split()]
