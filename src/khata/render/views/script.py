"""A marked exam: each question with what went wrong in it, then the score, the band and the pages to redo."""

from collections.abc import Iterator

from khata.graph.printer import plain
from khata.locale import Words
from khata.locale.numbers import numerals
from khata.practice.book.contents import Link
from khata.practice.exams import Script
from khata.practice.responses import Response, lettered
from khata.render.document import Block, Document, Entry, Grid, Prose
from khata.render.views.marks import told, tone_of

_say = Words("exam", ("script",))
_SIGNS = {"right": "✓", "mistake": "✗", "wrong": "✗", "skipped": "–", "convention": "≈"}
_BAND_TONES = {"ready": "right", "nearly": "unsure", "again": "wrong"}


def document(script: Script, lang: str) -> Document:
    def said(key: str, /, **arguments: object) -> str:
        return _say(key, **arguments).text(lang)

    count, questions = len(script.responses), []
    for n, response in enumerate(script.responses):
        title = response.question.solution.calculation.title.text(lang)
        late = [Prose(said("late"), "unsure")] if n in script.late else []
        questions.append(numbered(n, count, response.verdict, [Prose(title), *late, *_parts(response, lang)], lang))
    score = [said("right", right=script.right, of=count)]
    score += [said("parts", earned=script.earned, of=script.parts)] if script.parts > count else []
    advice = Prose(script.advice.text(lang), _BAND_TONES[script.band])
    sections = {
        "questions": questions,
        "score": [Entry("meaning", said("score"), [Prose(" ".join(score)), advice])],
        "redo": [redo(script.redo(lang), lang)],
    }
    return Document("script", lang, said("title"), sections)


def _parts(response: Response, lang: str) -> Iterator[Prose]:
    if response.verdict == "right":
        return
    question, parts = response.question, response.question.statement(lang).parts
    for part in parts:
        mark = response.marks.marks.get(part.result)
        first, *rest = told(lettered(mark, parts), lang) if mark else [Prose(_say("blank").text(lang), "unsure")]
        yield Prose(f"{part.letter} {first.text}".strip(), first.tone)
        yield from rest
        if not mark or mark.verdict != "right":
            yield Prose(_say("answer", answer=plain(question.answer(part.result, lang))).text(lang), "quiet")


def numbered(n: int, of: int, verdict: str, blocks: list[Block], lang: str) -> Entry:
    """The question at place `n`, from 0, with a sign for its verdict."""
    label = numerals(f"{n + 1:>{len(str(of))}} {_SIGNS.get(verdict, '?')}", lang)
    return Entry("mark", label, blocks, name=str(n + 1), tone=tone_of(verdict))


def redo(pages: list[Link], lang: str) -> Entry:
    rows = [(f"`khata book {page.name}`", page.title) for page in pages]
    return Entry("table", _say("redo").text(lang), [Grid((), rows)] if rows else [])
