"""Print any page of the book for a terminal, or as Markdown. Solutions appear only when they are asked for."""

from collections.abc import Iterator, Sequence

from khata.graph.printer import plain
from khata.graph.terms import Term
from khata.locale import Words, language
from khata.locale.numbers import numerals
from khata.practice import book
from khata.render.book_formats import Markdown, Setter, Terminal
from khata.render.columns import padded
from khata.render.document import Block, Document, Entry, Grid, Maths, Prose
from khata.render.views.solution import page_document

Printable = book.AnyPage | book.Contents | book.Definition
Blocks = Iterator[str]

_say = Words("book/common")


def printed(
    page: Printable,
    format: str = "text",
    lang: str | None = None,
    *,
    solutions: bool = False,
    width: int | None = None,
    colour: bool = False,
) -> str:
    """`format` is "text" or "markdown", and `lang` the language that the page was made in."""
    setter = Markdown() if format == "markdown" else Terminal(width, colour)
    return "\n\n".join(Layout(setter, language(lang), solutions).page(page))


class Layout:
    """What each kind of page shows, and in what order."""

    def __init__(self, setter: Setter, lang: str, solutions: bool) -> None:
        self.set, self.lang, self.solutions = setter, lang, solutions

    def page(self, page: Printable) -> Blocks:
        match page:
            case book.Contents():
                yield from self.contents(page)
            case book.Article():
                yield self.set.heading(self.chapter_title(book.link(page.name, self.lang)), 1)
                yield from self.prose(page.blocks)
            case book.Chapter():
                yield from self.chapter(page)
            case book.Problem():
                yield from self.problem(page, 1)
                yield from self.terms(page)
            case book.FormulaSheet():
                yield from self.formula_sheet(page)
            case book.TimedSet():
                yield from self.timed_set(page)
            case book.SelfTest():
                yield from self.self_test(page)
            case book.Glossary():
                yield self.set.heading(page.title, 1)
                yield self.table((), page.definitions)
            case book.Definition():
                yield self.set.paragraph(page.meaning, f"{page.term}:")

    def said(self, key: str, **arguments: object) -> str:
        return _say.under("headings")(key, **arguments).text(self.lang)

    def chapter_title(self, link: book.Link) -> str:
        return f"{self.said('chapter', number=link.label)}: {link.title}" if link.label else link.title

    def table(self, columns: Sequence[str], rows: Sequence[Sequence[Term | str]]) -> str:
        return self.entries("", [Entry("summary", "", [Grid(columns, rows)])])

    def entries(self, title: str, entries: list[Entry]) -> str:
        return self.set.document(Document("book", self.lang, title, {"book": entries}))

    def contents(self, contents: book.Contents) -> Blocks:
        yield self.set.heading(contents.title, 1)
        yield self.set.paragraph(contents.introduction)
        for chapter, problems in contents.chapters:
            yield self.set.heading(self.chapter_title(chapter), 3)
            if problems:
                yield self.set.items([(padded(it.label, 5), f"{it.title} ({it.level_name})") for it in problems])
        yield self.set.heading(self.said("revision"), 3)
        yield self.set.items([(padded(it.name, 10), it.title) for it in contents.back_pages])

    def prose(self, blocks: Sequence[book.Block]) -> Blocks:
        for block in blocks:
            match block:
                case str():
                    yield self.set.paragraph(block)
                case book.Heading(text):
                    yield self.set.heading(text, 2)
                case book.Bullets(items):
                    yield self.set.items([("", item) for item in items])
                case book.Table(columns, rows):
                    yield self.table(columns, rows)
                case book.Listing():
                    yield from self.listing(block)
                case book.Working():
                    yield self.working(block)

    def listing(self, listing: book.Listing) -> Blocks:
        if listing.title:
            yield self.set.heading(listing.title, 3)
        yield self.set.listing(listing)

    def working(self, working: book.Working) -> str:
        return self.set.document(page_document(working.page._replace(title=working.caption)), inset=True)

    def chapter(self, chapter: book.Chapter) -> Blocks:
        yield self.set.heading(self.chapter_title(chapter.link), 1)
        yield from self.prose(chapter.introduction)
        yield self.set.heading(self.said("cards"), 2)
        for card in chapter.cards:
            symbols = "; ".join(f"{plain(symbol)}: {meaning}" for symbol, meaning in card.symbols)
            legend = Entry("summary", "", [Prose(symbols, "quiet")] if symbols else [])
            yield self.entries(
                card.title, [*(Entry("step", title, [Maths(it)]) for title, it in card.formulas), legend]
            )
        for problem in chapter.problems:
            yield from self.problem(problem, 2)
        if self.solutions:
            yield self.set.heading(self.said("listings"), 2)
            yield from self.prose(chapter.listings)

    def problem(self, problem: book.Problem, level: int) -> Blocks:
        link = problem.link
        yield self.set.heading(f"{link.label}  {link.title} ({link.level_name})", level)
        yield from map(self.set.paragraph, problem.statement)
        for part in problem.parts:
            yield self.set.paragraph(part.text, f"({part.letter})")
            if part.explanations:
                yield self.choices([(it.text, it.right, it.why) for it in part.explanations])
            if self.solutions:
                yield from map(self.working, part.workings)
        if self.solutions and problem.takeaway:
            yield self.set.paragraph(f"**{self.said('takeaway')}:** {problem.takeaway}")

    def choices(self, choices: Sequence[tuple[str, bool, str]]) -> str:
        """Each with whether it is right, and why. Those two are shown only with the solutions."""
        items = []
        for n, (text, right, why) in enumerate(choices, 1):
            verdict = f" {'✓' if right else '✗'} {why}".rstrip() if self.solutions else ""
            items.append((f"{numerals(str(n), self.lang)})", (f"**{text}**" if right and verdict else text) + verdict))
        return self.set.items(items, inset=True)

    def terms(self, problem: book.Problem) -> Blocks:
        seen: set[str] = set()
        sentences = [*problem.statement, *(part.text for part in problem.parts)]
        found = [it.definition for line in sentences for it in book.spans(line, self.lang, seen) if it.definition]
        if found:
            yield self.set.aside(self.said("terms", terms=", ".join(it.term for it in found)))

    def formula_sheet(self, sheet: book.FormulaSheet) -> Blocks:
        yield self.set.heading(sheet.title, 1)
        *_, mistake, redo = sheet.columns
        for chapter, reminders in sheet.chapters:
            entries = []
            for it in reminders:
                warning = f"{mistake}: {it.mistake} {redo}: {', '.join(problem.label for problem in it.redo)}"
                note: list[Block] = [Prose(it.note)] if it.note else []
                entries.append(Entry("step", it.title, [*map(Maths, it.formulas), *note, Prose(warning, "quiet")]))
            yield self.entries(self.chapter_title(chapter), entries)

    def timed_set(self, paper: book.TimedSet) -> Blocks:
        yield self.set.heading(paper.title, 1)
        yield self.set.paragraph(paper.introduction)
        for item in paper.items:
            yield self.set.paragraph(item.text, f"{item.label}.")
            yield from self.worked(item)
        yield self.set.heading(self.said("score"), 2)
        yield self.set.items([("", band.advice) for band in paper.bands])

    def self_test(self, paper: book.SelfTest) -> Blocks:
        yield self.set.heading(paper.title, 1)
        yield self.set.paragraph(paper.introduction)
        for item in paper.items:
            question, mistake = item.question(), item.solution.calculation.mistake
            yield self.set.paragraph(f"{item.text} ({item.level_name})", f"{item.label}.")
            yield self.choices(
                [
                    (
                        plain(question.written(it, self.lang)),
                        it.right,
                        mistake(it.mistake).text(self.lang) if it.mistake else "",
                    )
                    for it in question.choices
                ]
            )
            yield from self.worked(item)
        ordering = paper.ordering
        labels = [numerals(str(n + 1), self.lang) for n in range(len(ordering.steps))]
        yield self.set.paragraph(ordering.text, f"{ordering.label}.")
        yield self.set.items([(f"{n})", step) for n, step in zip(labels, ordering.steps, strict=True)], inset=True)
        if self.solutions:
            yield self.set.paragraph(f"**{' → '.join(labels[n] for n in ordering.right)}**  {ordering.why}", inset=True)

    def worked(self, item: book.Item) -> Blocks:
        if self.solutions:
            yield self.working(item.working)
            yield self.set.paragraph(self.said("redo", number=item.redo.label), inset=True)
