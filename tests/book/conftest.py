"""A test that takes `number` runs once for each of the book's problems."""

from khata.practice import book


def pytest_generate_tests(metafunc):
    if "number" in metafunc.fixturenames:
        metafunc.parametrize("number", [link.name for _, links in book.contents("en").chapters for link in links])
