import re
import string
import tomllib
import unicodedata
from pathlib import Path

import pytest

import khata.locale
from khata.locale import InputError, Words, language
from khata.locale.numbers import figures, in_prose

FOLDER = Path(khata.locale.__file__).parent
FILES = sorted({path.relative_to(FOLDER / lang) for lang in ("en", "bn") for path in (FOLDER / lang).rglob("*.toml")})

# What docs/translating.md rules out, as far as a pattern can find it.
AMERICAN = r"(?<!s)(?<!token)iz(e|ing|ation)|color|neighbor|favor|behavior|\blearned"
RULED_OUT = {
    "en": {"American spelling": AMERICAN, "a second term": "warm-up|(above|below) the line"},
    "bn": {
        "American spelling": AMERICAN,
        "a second term": "warm-up|ভারযুক্ত|চলতি গড়|চলমান গড়|জানালা|অবস্থান|ক্যালকুলেটর",
        "another register": "তুমি|তোমা|সাথে|উপর|নীচ|বেশী|গুলি(?!য়ে)",
        "an ending with no hyphen": "[a-z][অ-হা-ৌ]|[a-z] (এর|কে|টি|গুলো|তে)[ ।,]",
        "an ending that does not follow the sound": "(ReLU|GPU|MLP|query|key|window)-এর",
        "ASCII digits in a count": "[0-9]টি",
        "a full stop or a false danda": r"[অ-হা-ৌ]\.(\s|$)| ।|৷",
    },
}


def sentences(table, path=()):
    for key, value in table.items() if isinstance(table, dict) else enumerate(table):
        if isinstance(value, dict | list):
            yield from sentences(value, (*path, key))
        else:
            yield (*path, key), str(value)


def read(lang, file):
    return dict(sentences(tomllib.loads((FOLDER / lang / file).read_text("utf-8"))))


def prose(sentence):
    """Without its placeholders and its code, which keep their own spelling."""
    return re.sub(r"\{[^}]*\}|`[^`]*`", "□", sentence)


def placeholders(sentence):
    """Those that carry a value: one that only picks an English plural has no Bangla twin."""
    return {name for _, name, style, _ in string.Formatter().parse(sentence) if name and "|" not in style}


@pytest.mark.parametrize("file", FILES, ids=str)
def test_both_languages_have_every_sentence_with_the_same_placeholders(file):
    en, bn = read("en", file), read("bn", file)
    assert en.keys() == bn.keys()
    assert not [key for key in en if placeholders(en[key]) != placeholders(bn[key])]
    assert not [key for key in en if len(re.findall(r"\b[a-z]{3,} ", en[key])) > 6 and bn[key] == en[key]]


@pytest.mark.parametrize("file", FILES, ids=str)
def test_both_languages_keep_to_the_house_style(file):
    for lang, rules in RULED_OUT.items():
        written = {key: prose(sentence) for key, sentence in read(lang, file).items() if key[-1] != "examples"}
        for fault, pattern in rules.items():
            assert not [key for key in written if re.search(pattern, written[key], re.IGNORECASE)], (lang, fault)


@pytest.mark.parametrize("file", FILES, ids=str)
def test_bangla_ends_a_sentence_where_english_does_and_is_in_one_unicode_form(file):
    en, bn = read("en", file), read("bn", file)
    whole = [key for key in en if " " in en[key] and en[key].rstrip().endswith(".")]
    assert not [key for key in whole if not bn[key].rstrip().endswith(("।", "?"))]
    assert not [key for key in bn if not unicodedata.is_normalized("NFC", bn[key])]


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
