"""What is in the book, and which page a reader means. Nothing here solves anything."""

import re
from typing import NamedTuple

from khata.locale import InputError, Words, did_you_mean, language, quoted
from khata.locale.numbers import numerals
from khata.practice.book.runs import outline
from khata.topics import TOPICS, topic_title

LESSON = "1"
CHAPTERS = {str(number): topic for number, topic in enumerate(TOPICS, 2)}
BACK_PAGES = ("formulas", "habits", "timed", "quiz", "glossary", "assistant")

say = Words("book/common")


class Link(NamedTuple):
    """A page. `name` is its address ("5", "5.2", "glossary"), and `label` is its number as the language writes it."""

    name: str
    label: str
    title: str
    level: str = ""
    level_name: str = ""


class Contents(NamedTuple):
    title: str
    introduction: str
    chapters: list[tuple[Link, list[Link]]]  # each with its problems
    back_pages: list[Link]


def contents(lang: str | None = None) -> Contents:
    chapters = [(link(name, lang), [link(number, lang) for number in numbers(name)]) for name in (LESSON, *CHAPTERS)]
    back_pages = [link(name, lang) for name in BACK_PAGES]
    return Contents(say("title").text(lang), say("introduction").text(lang), chapters, back_pages)


def link(name: str, lang: str | None = None) -> Link:
    lang = language(lang)
    if name in BACK_PAGES:
        return Link(name, "", say.under("pages")(name).text(lang))
    if name in numbers():
        level = outline("problems")[name]["level"]
        return Link(name, numerals(name, lang), words_of(name)("title").text(lang), level, level_name(level, lang))
    title = topic_title(CHAPTERS[name]) if name in CHAPTERS else say.under("pages")("lesson")
    return Link(name, numerals(name, lang), title.text(lang))


def level_name(level: str, lang: str) -> str:
    return say.under("levels")(level).text(lang)


def numbers(chapter: str | None = None) -> list[str]:
    """The problems of a chapter, or of the whole book."""
    return [number for number in outline("problems") if chapter in (None, chapter_of(number))]


def chapter_of(number: str) -> str:
    return number.partition(".")[0]


def words_of(name: str) -> Words:
    """The sentences of a chapter or of a problem."""
    return Words(f"book/{CHAPTERS[chapter_of(name)]}", (name,) if "." in name else ())


def problems_on(calculation: str) -> list[str]:
    """The problems that work a calculation, those in which it leads coming first."""
    solved = {number: [run.get("solve") for run in it["runs"].values()] for number, it in outline("problems").items()}
    found = [number for number in solved if calculation in solved[number]]
    return sorted(found, key=lambda number: solved[number][0] != calculation)


def page_name(typed: object, among: list[str] | None = None) -> str:
    """The page that a reader means by "5.2", "৫.২", "Chapter 5", "transformers" or "glossary"."""
    written = re.sub(r"\d", lambda digit: str(int(digit[0])), str(typed)[:100]).strip().lower()
    spellings = {"lesson": LESSON, **{topic: number for number, topic in CHAPTERS.items()}}
    spellings |= {word: name for name, words in outline("spellings").items() for word in words}
    if number := re.fullmatch(r"(?:[^\d\s-]{1,9}[ -]?)?0*(\d+)(?:[.,\- ]0*(\d+))?\.?", written):
        written = ".".join(filter(None, number.groups()))
    name = spellings.get(written, written)
    if name in (among or (LESSON, *CHAPTERS, *numbers(), *BACK_PAGES)):
        return name
    if "." in name and (known := numbers(chapter_of(name))):
        raise InputError(say("no-problem", name=quoted(typed), first=known[0], last=known[-1]))
    hint = None if among else did_you_mean(name, [*BACK_PAGES, *spellings])
    raise InputError(say("no-page", name=quoted(typed)), hint or say("see-contents"))
