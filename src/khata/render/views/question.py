"""A question as it is set: the setting, what is given, what to find, and perhaps the choices. No answer shows."""

from khata.locale import Words
from khata.practice import Question
from khata.render.document import Document, Entry, Maths, Prose
from khata.render.views.solution import given


def document(question: Question, lang: str, choices: bool = False) -> Document:
    statement = question.statement(lang)
    offered = [
        Entry("choice", Words("render")("choice", n=n).text(lang), [Maths(question.written(choice, lang))], name=str(n))
        for n, choice in enumerate(question.choices if choices else (), 1)
    ]
    sections = {
        "setting": [Entry("summary", "", [Prose(line) for line in statement.setting.splitlines() if line.strip()])],
        "givens": [given(statement.givens, statement.assumptions, lang)],
        "parts": [
            Entry("asked" if part.letter else "summary", part.letter, [Prose(part.text)], name=part.result)
            for part in statement.parts
        ],
        "choices": offered,
    }
    return Document("question", lang, statement.title, sections)
