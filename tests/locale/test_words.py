import re
import string
import tomllib
from pathlib import Path

import pytest

import khata.locale
from khata.locale import InputError, Words, language
from khata.locale.numbers import figures, in_prose

FOLDER = Path(khata.locale.__file__).parent
FILES = sorted({path.relative_to(FOLDER / lang) for lang in ("en", "bn") for path in (FOLDER / lang).rglob("*.toml")})


def sentences(table, path=()):
    for key, value in table.items() if isinstance(table, dict) else enumerate(table):
        if isinstance(value, dict | list):
            yield from sentences(value, (*path, key))
        else:
            yield (*path, key), str(value)


def placeholders(sentence):
    """Those that carry a value: one that only picks an English plural has no Bangla twin."""
    return {name for _, name, style, _ in string.Formatter().parse(sentence) if name and "|" not in style}


@pytest.mark.parametrize("file", FILES, ids=str)
def test_both_languages_have_every_sentence_with_the_same_placeholders(file):
    en, bn = (dict(sentences(tomllib.loads((FOLDER / lang / file).read_text("utf-8")))) for lang in ("en", "bn"))
    assert en.keys() == bn.keys()
    assert not [key for key in en if placeholders(en[key]) != placeholders(bn[key])]
    assert not [key for key in en if len(re.findall(r"\b[a-z]{3,} ", en[key])) > 6 and bn[key] == en[key]]


@pytest.mark.parametrize(
    ("value", "digits", "written"),
    [
        (1.44996, 4, "1.4500"),
        (0.125, 2, "0.13"),
        (-2.5, 0, "−3"),
        (2.675, 2, "2.68"),
        (0.1 + 0.2, 4, "0.3"),
        (-0.0, 4, "0"),
        (0.00049975, 4, "0.00049975"),
        (-1.23456789e-9, 4, "−1.235×10⁻⁹"),
        (12 * 10**19, 4, "1.2×10²⁰"),
        (10**20 + 1, 4, "100000000000000000001"),
    ],
)
def test_numbers_are_written_as_on_paper(value, digits, written):
    assert str(figures(value, digits)) == written


def test_prose_groups_in_thousands_or_lakhs():
    assert (in_prose(124439808, "en"), in_prose(124439808, "bn")) == ("124,439,808", "১২,৪৪,৩৯,৮০৮")


def test_the_language_comes_from_the_setting_then_the_locale(monkeypatch):
    monkeypatch.setenv("LC_ALL", "bn_BD.UTF-8")
    assert language() == "en"
    monkeypatch.delenv("KHATA_LANG")
    assert language() == "bn"
    monkeypatch.setenv("LC_ALL", "fr_FR.UTF-8")
    assert language() == "en"
    with pytest.raises(InputError, match="`lang`"):
        language("fr")


def test_braces_in_an_argument_stay_text():
    assert "{name}" in Words("common")("did-you-mean", name="{name}").text("en")
