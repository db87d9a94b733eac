"""The book, as plain data in one language, for any interface to show without knowing what it says.

    contents()                  every page's Link; solves nothing
    lesson(), habits(), assistant(about="5.2")
                                an Article: blocks of str, Heading, Bullets, Table, Listing and Working
    chapter("5")                introduction, formula cards, problems, NumPy
    problem("5.2")              statement, parts, takeaway; solves that problem only
    formula_sheet(), glossary(), timed_set(), self_test()
    page("৫.২")                 whichever of those a reader means

Each takes `lang`. Sentences are str, in which only `code` and **bold** are marked; `spans` splits one at its marks
and its glossary terms. Mathematics is `Term`s. A `Working` is what a part asks of one solution, with that part's
piece of the solution's page. What is returned may be shared between callers, so treat it as read-only.
"""

from collections.abc import Callable

from khata.practice.book.assistant import assistant, prompt
from khata.practice.book.chapters import Chapter, chapter, listing
from khata.practice.book.contents import CHAPTERS, LESSON, Contents, Link, contents, link, page_name, problems_on
from khata.practice.book.formulas import FormulaCard, FormulaSheet, Reminder, formula_sheet, habits
from khata.practice.book.glossary import Definition, Glossary, Span, define, glossary, spans
from khata.practice.book.lesson import lesson
from khata.practice.book.papers import Band, Item, Ordering, SelfTest, TimedSet, self_test, timed_set
from khata.practice.book.problems import Explanation, Part, Problem, problem
from khata.practice.book.prose import Article, Block, Bullets, Heading, Listing, Table
from khata.practice.book.working import Ask, Working

__all__ = [
    "LESSON",
    "AnyPage",
    "Article",
    "Ask",
    "Band",
    "Block",
    "Bullets",
    "Chapter",
    "Contents",
    "Definition",
    "Explanation",
    "FormulaCard",
    "FormulaSheet",
    "Glossary",
    "Heading",
    "Item",
    "Link",
    "Listing",
    "Ordering",
    "Part",
    "Problem",
    "Reminder",
    "SelfTest",
    "Span",
    "Table",
    "TimedSet",
    "Working",
    "assistant",
    "chapter",
    "contents",
    "define",
    "formula_sheet",
    "glossary",
    "habits",
    "lesson",
    "link",
    "listing",
    "page",
    "page_name",
    "problem",
    "problems_on",
    "prompt",
    "self_test",
    "spans",
    "timed_set",
]

AnyPage = Article | Chapter | Problem | FormulaSheet | Glossary | TimedSet | SelfTest


def page(name: str, lang: str | None = None) -> AnyPage:
    """Any page, by its `Link.name` or as a reader would type it."""
    name = page_name(name)
    if name in CHAPTERS:
        return chapter(name, lang)
    single: dict[str, Callable[[str | None], AnyPage]] = {
        LESSON: lesson,
        "formulas": formula_sheet,
        "habits": habits,
        "timed": timed_set,
        "quiz": self_test,
        "glossary": glossary,
        "assistant": assistant,
    }
    return single[name](lang) if name in single else problem(name, lang)
