"""A worked solution: what is given, the working, its checks and its meaning."""

from collections.abc import Callable

from khata.locale import Words
from khata.locale.numbers import DIGITS
from khata.render.document import Block, Document, Entry, Grid, Maths, Prose
from khata.sheet import Solution
from khata.sheet.page import Given, Page, Remark, Tabled, Verified, Worked

_say = Words("render")


def document(solution: Solution, lang: str, digits: int = DIGITS, pictures: bool = True) -> Document:
    def drawn() -> list[str]:
        if not (pictures and solution.sheet.pictures):
            return []
        from khata.render.pictures import drawings

        return drawings(solution, lang)

    return page_document(solution.page(lang, digits), drawn)


def page_document(page: Page, drawn: Callable[[], list[str]] = list) -> Document:
    """A solution's page, or the piece of one that answers a part of a problem."""
    lang = page.lang
    checks = [block for check in page.checks for block in _verified(check, lang)]
    working = [block for block in page.working if not (isinstance(block, Worked) and block.restates)] or page.working
    sections = {
        "givens": [given(page.givens, page.assumptions, lang)],
        "working": [_entry(block, lang) for block in working],
        "closing": [
            Entry("check", _say("check").text(lang), checks),
            Entry("meaning", _say("meaning").text(lang), [Prose(page.meaning)] if page.meaning else []),
        ],
    }
    return Document("solution", lang, page.title, sections, drawn)


def given(givens: list[Given], assumptions: list[str], lang: str) -> Entry:
    stated: list[Block] = [Grid((), givens)] if givens else []
    return Entry("given", _say("given").text(lang), [*stated, *map(Prose, assumptions)])


def _entry(block: Worked | Tabled | Remark, lang: str) -> Entry:
    if isinstance(block, Tabled):
        return Entry("table", block.title, [Grid(block.columns, block.rows)], name=block.table.title.key)
    if isinstance(block, Remark):
        return Entry("note", "", [Prose(block.text)])
    *lines, last = block.lines
    shape = _say("shape", shape=", ".join(map(str, block.shape))).text(lang) if block.shape else ""
    blocks = [*map(Maths, lines), Maths(last, shape)]
    return Entry("step", block.title, blocks, name=block.step.name, tone="result" if block.step.is_result else "")


def _verified(check: Verified, lang: str) -> list[Block]:
    failure = [] if check.holds else [Prose(_say("check-fails").text(lang), "wrong")]
    return [Prose(check.text), *map(Maths, check.lines), *failure]
