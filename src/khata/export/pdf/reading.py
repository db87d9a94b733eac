"""The book, and its formula sheet alone, as PDF."""

from collections.abc import Iterator, Sequence

from khata.export.pdf.typesetting import array, call, entries, maths, pdf, words
from khata.export.tracking import Track, silently
from khata.locale import Words, language
from khata.practice import book as pages
from khata.render.book import Layout
from khata.render.document import Document
from khata.render.typst import string

_say = Words("export", ("book",))


def book(lang: str | None = None, *, solutions: bool = True, track: Track = silently) -> bytes:
    lang = language(lang)
    contents, layout = pages.contents(lang), Layout(_Setter(), lang, solutions)
    links = [*(chapter for chapter, _ in contents.chapters), *contents.back_pages]
    body = [call("show: book.with", string(contents.title), string(_say("contents").text(lang)))]
    for link in track(links, Words("export")("typesetting")):
        body += layout.page(pages.page(link.name, lang))
    return pdf(body, contents.title, lang, tagged=True)


def formula_sheet(lang: str | None = None) -> bytes:
    lang = language(lang)
    sheet = pages.formula_sheet(lang)
    return pdf([call("formula-sheet", string(sheet.title), *_reminders(sheet))], sheet.title, lang, tagged=True)


def _reminders(sheet: pages.FormulaSheet) -> Iterator[str]:
    for chapter, reminders in sheet.chapters:
        yield call("heading", words(f"{chapter.label}  {chapter.title}"), level="2")
        for it in reminders:
            formulas, notes = array(map(maths, it.formulas)), array([words(it.note)] if it.note else [])
            redo = string(", ".join(problem.label for problem in it.redo))
            yield call("reminder", words(it.title), redo, formulas, notes, words(f"{sheet.columns[-2]}: {it.mistake}"))


class _Setter:
    """Sets each block of the book's own layout as a call."""

    def heading(self, title: str, level: int) -> str:
        return call("heading", words(title), level=str(level))

    def paragraph(self, sentence: str, label: str = "", *, inset: bool = False) -> str:
        return call("paragraph", words(label), words(sentence), inset=str(inset).lower())

    def aside(self, sentence: str) -> str:
        return call("block", call("quiet", words(sentence)))

    def items(self, items: Sequence[tuple[str, str]], *, inset: bool = False) -> str:
        cells = (words(cell) for label, sentence in items for cell in (label.strip() or "•", sentence))
        return call("items", *cells, inset=str(inset).lower())

    def document(self, document: Document, *, inset: bool = False) -> str:
        return call("panel" if inset else "card", words(document.title), entries(document))

    def listing(self, listing: pages.Listing) -> str:
        return call("listing", array(map(string, listing.source.splitlines())), string(listing.language))
