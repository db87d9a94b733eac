"""Sentences by key, from one TOML file a language, filled in only when someone reads them.

    say = Words("inputs")                       # locale/en/inputs.toml and locale/bn/inputs.toml
    say("missing", name="rank").text("bn")

In a sentence, `{n}` writes a number as the language does and joins a list with "and". After a colon:
`{n:2}` decimals, `{p:%}` per cent, `{b:bytes}` and `{t:seconds}` in a fitting unit, `{b:GB}` in that one,
`{n:line|lines}` the form that suits n, `{x:math}` ASCII digits, with a list as a tuple, `{name:code}` in backticks.
"""

import os
import string
import tomllib
from collections.abc import Mapping
from fractions import Fraction
from functools import cache
from pathlib import Path
from typing import Any, NamedTuple

from khata.locale.numbers import DIGITS, MOST_DIGITS, figures, in_prose
from khata.locale.units import DECIMAL_BYTES, Unit, fitting

LANGUAGES = ("en", "bn")

Table = Mapping[str, Any]


def language(lang: str | None = None) -> str:
    """The language asked for; failing that KHATA_LANG, then the locale, then English."""
    if lang in LANGUAGES:
        return lang
    settings = (lang, *map(os.environ.get, ("KHATA_LANG", "LC_ALL", "LC_MESSAGES", "LANG")))
    chosen = next(filter(None, settings), "en")[:2].lower()
    if lang and chosen not in LANGUAGES:
        from khata.locale.errors import InputError, quoted

        raise InputError(_common("unknown-language", lang=quoted(lang)))
    return chosen if chosen in LANGUAGES else "en"


@cache
def _file(lang: str, name: str) -> Table:
    return tomllib.loads((Path(__file__).parent / lang / f"{name}.toml").read_text(encoding="utf-8"))


class Words(NamedTuple):
    """A table of sentences: a file's name under `locale/<lang>/`, or tables by language, and a path into it."""

    source: str | Mapping[str, Table]
    path: tuple[str, ...] = ()

    def __call__(self, key: str, /, **arguments: Any) -> Message:
        return Message(self, key, arguments)

    def under(self, *keys: str) -> Words:
        return Words(self.source, self.path + keys)

    def table(self, lang: str) -> Table:
        if isinstance(self.source, str):
            found = _file(lang, self.source)
        else:  # a calculation from outside khata may come in one language only
            found = self.source.get(lang) or next(iter(self.source.values()), {})
        for key in self.path:
            found = found.get(key, {})
        return found

    def has(self, key: str) -> bool:
        return key in self.table("en")


class Message(NamedTuple):
    """A sentence that has not been given a language yet."""

    words: Words
    key: str
    arguments: Mapping[str, Any]

    def text(self, lang: str | None = None) -> str:
        lang = language(lang)
        sentence: str = self.words.table(lang).get(self.key, self.key)
        return _Prose(lang).vformat(sentence, (), self.arguments) if "{" in sentence else sentence

    def __str__(self) -> str:
        return self.text()


class _Prose(string.Formatter):
    def __init__(self, lang: str) -> None:
        self.lang = lang

    def format_field(self, value: Any, format_spec: str) -> str:
        value = value.tolist() if hasattr(value, "tolist") else value
        if isinstance(value, Message):
            return value.text(self.lang)
        if isinstance(value, list | tuple):
            return self._join([self.format_field(item, format_spec) for item in value], format_spec)
        if "|" in format_spec:
            return format_spec.split("|")[0 if value == 1 else 1]
        if format_spec == "code":
            return f"`{value}`"
        if isinstance(value, bool):
            return _common("yes" if value else "no").text(self.lang)
        return self._number(value, format_spec) if isinstance(value, int | float | Fraction) else str(value)

    def _join(self, items: list[str], style: str) -> str:
        if style == "math":
            return f"({', '.join(items)})"
        if len(items) < 2:
            return "".join(items)
        return _common("and", first=", ".join(items[:-1]), last=items[-1]).text(self.lang)

    def _number(self, value: int | float | Fraction, style: str) -> str:
        if style == "math":
            return str(figures(value, MOST_DIGITS if len(repr(value)) < MOST_DIGITS else DIGITS))
        if style == "%":
            return in_prose(float(value * 100), self.lang, 1 if abs(float(value)) >= 0.1 else 2) + "%"
        if style in ("bytes", "seconds"):
            unit = Unit[style.upper()]
            amount, name = next(iter(fitting(value, unit)), (value, unit.value))
            return f"{in_prose(amount, self.lang, 2)} {unit_name(name, amount).text(self.lang)}"
        if style in DECIMAL_BYTES:
            return f"{in_prose(value / DECIMAL_BYTES[style], self.lang, 2)} {style}"
        return in_prose(value, self.lang, int(style or DIGITS))


_common = Words("common")


def unit_name(unit: str, amount: Any) -> Message:
    return _common.under("units")(unit, n=amount if isinstance(amount, int | float) else 0)
