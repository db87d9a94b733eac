"""The page on checking an AI assistant's work, and a prompt that holds one to khata's own habits."""

from khata.locale import Words, language
from khata.practice.book.contents import link
from khata.practice.book.glossary import spans
from khata.practice.book.problems import Problem, problem
from khata.practice.book.prose import Article, Listing, blocks

_say = Words("book/assistant")


def assistant(lang: str | None = None, about: str | None = None) -> Article:
    """`about` is the number of the problem to put in the prompt; without it, the prompt leaves room for one."""
    lang = language(lang)
    listing = Listing("", prompt(problem(about, lang) if about else _say("no-problem").text(lang), lang), "")
    return Article("assistant", link("assistant", lang).title, blocks(_say("text").text(lang), lambda _: listing))


def prompt(about: Problem | str, lang: str | None = None) -> str:
    """The prompt to copy, filled in with one of the book's problems or with any question's text."""
    if isinstance(about, Problem):
        lines = [*about.statement, *(f"({part.letter}) {part.text}" for part in about.parts)]
        about = "\n".join("".join(span.text for span in spans(line, lang)) for line in lines)
    return _say("prompt", problem=about).text(lang).strip()
