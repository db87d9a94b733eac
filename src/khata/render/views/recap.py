"""The close of a practice sitting: how each question went, what to watch for, and what to redo."""

from khata.locale import Words
from khata.practice.recap import Done, Recap
from khata.render.document import Document, Entry, Prose
from khata.render.views.script import numbered, redo

_say = Words("practice", ("recap",))


def document(recap: Recap, lang: str) -> Document:
    count = len(recap.done)
    sections = {
        "questions": [numbered(n, count, it.verdict, [_line(it, lang)], lang) for n, it in enumerate(recap.done)],
        "mistakes": [Entry("table", _say("watch").text(lang), [*map(Prose, recap.mistakes(lang))])],
        "redo": [redo(recap.redo(lang), lang)],
    }
    return Document("recap", lang, _say("tally", right=recap.right, of=count).text(lang), sections)


def _line(done: Done, lang: str) -> Prose:
    line, response = done.title, done.response
    if response and 0 < len(response.answers) < len(response.question.asked):
        line = _say("partly", title=line, n=len(response.answers), of=len(response.question.asked))
    return Prose((_say("hinted", title=line, n=done.hints) if done.hints else line).text(lang))
