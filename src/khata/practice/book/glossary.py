"""The glossary, and where its terms occur in a paragraph. Terms stay in English in both languages."""

import re
from collections.abc import Iterator
from functools import cache
from typing import NamedTuple

from khata.locale import Words, language
from khata.practice.book.contents import link

_say = Words("book/glossary")


class Definition(NamedTuple):
    term: str
    meaning: str


class Glossary(NamedTuple):
    title: str
    definitions: list[Definition]


class Span(NamedTuple):
    """A stretch of a paragraph. `mark` is "", "code" or "bold"; a glossary term has its `definition`."""

    text: str
    mark: str = ""
    definition: Definition | None = None


def glossary(lang: str | None = None) -> Glossary:
    terms = sorted(_terms().values(), key=str.lower)
    return Glossary(link("glossary", lang).title, [Definition(term, _say(term).text(lang)) for term in terms])


def define(word: str, lang: str | None = None) -> Definition | None:
    """The entry for a term in any letter case, singular or plural, with spaces or hyphens."""
    folded = _folded(word)
    term = next(filter(None, map(_terms().get, (folded, folded.removesuffix("s"), folded.removesuffix("es")))), None)
    return Definition(term, _say(term).text(lang)) if term else None


def spans(paragraph: str, lang: str | None = None, seen: set[str] | None = None) -> list[Span]:
    """A paragraph split at its marks and its terms, the marks themselves removed.

    A term is picked out once. Pass one `seen` for several paragraphs to have it picked out once in them all.
    """
    lang, seen = language(lang), set() if seen is None else seen
    found = []
    for n, text in enumerate(re.split(r"(`[^`]+`|\*\*.+?\*\*)", paragraph)):
        if n % 2 and text.startswith("`"):
            found.append(Span(text[1:-1], "code"))
        else:
            found += _with_terms(text[2:-2] if n % 2 else text, "bold" if n % 2 else "", lang, seen)
    return [span for span in found if span.text]


def _with_terms(text: str, mark: str, lang: str, seen: set[str]) -> Iterator[Span]:
    start = 0
    for match in _pattern().finditer(text):
        if (definition := define(match[0], lang)) and definition.term not in seen:
            seen.add(definition.term)
            yield from (Span(text[start : match.start()], mark), Span(match[0], mark, definition))
            start = match.end()
    yield Span(text[start:], mark)


@cache
def _terms() -> dict[str, str]:
    return {_folded(term): term for term in _say.table("en")}


@cache
def _pattern() -> re.Pattern[str]:
    """Longer terms first, so that "KV cache" is not found as "cache". A Bangla ending may follow a hyphen."""
    terms = (re.escape(term).replace(r"\ ", "[ -]") for term in sorted(_terms(), key=len, reverse=True))
    return re.compile(rf"(?<!\w)(?:{'|'.join(terms)})(?:e?s)?(?!\w)", re.IGNORECASE)


def _folded(word: str) -> str:
    return " ".join(word.lower().replace("-", " ").split())
