"""Chapter 1: computational graphs, the house rules, and how to lay out an answer."""

from functools import cache

from khata.locale import Words, language
from khata.practice.book.contents import LESSON, link
from khata.practice.book.prose import Article, Block, Listing, blocks
from khata.practice.book.runs import outline, runs
from khata.practice.book.working import Scribe

_say = Words("book/lesson")


def lesson(lang: str | None = None) -> Article:
    """Its examples are `Working`s, shown at once. Those of `graph` have a picture and a stepper to go with them."""
    return _lesson(language(lang))


@cache
def _lesson(lang: str) -> Article:
    written = outline("lesson")
    named = runs(written["runs"])
    scribes = {name: Scribe(_say, named, lang, written) for name in named}

    def supplied(name: str) -> Block:
        if name in written["code"]:
            return Listing(_say.under("listings")(name).text(lang), written["code"][name].format_map(named).strip())
        [(run, asked)] = written["examples"][name].items()
        return scribes[run].working(run, asked.split(), last=run == "layout")

    return Article(LESSON, link(LESSON, lang).title, blocks(_say("text", **named).text(lang), supplied))
