"""An Anki deck: a question on the front; its answers, working and likely mistakes on the back."""

import io
import json
import zlib
from collections.abc import Iterable
from typing import NamedTuple

from khata.export import markup
from khata.export.extras import library
from khata.export.tracking import Track, silently
from khata.export.variants import collection, seed_or_secret
from khata.locale import Words, language, quoted
from khata.practice import Question, level_named
from khata.render.html import sentence
from khata.topics import topic_title

VARIANTS = 3
# Anki will not update notes whose model has other fields, so a change of fields needs a new id.
MODEL_ID, FIELDS = 1_735_204_481, ("Question", "Answer", "Working")

_say = Words("export", ("anki",))
_TEMPLATE = {
    "name": "Solve",
    "qfmt": "{{Question}}",
    "afmt": '{{FrontSide}}<hr id="answer"><div class="answer">{{Answer}}</div>{{Working}}',
}
_STYLE = """.card { font: 18px/1.6 system-ui, "Noto Sans Bengali", sans-serif; text-align: left; }
#qa { max-width: 42em; margin: auto; overflow-x: auto; }
.answer { padding: .1em 1em; border-left: 4px solid #2e8b57; background: #2e8b571a; }"""


class Deck(NamedTuple):
    package: bytes
    cards: int
    seed: str


def deck(
    subjects: Iterable[str] = (),
    count: int | None = None,
    level: str = "medium",
    seed: object = None,
    *,
    variants: int = VARIANTS,
    title: str = "",
    lang: str | None = None,
    track: Track = silently,
) -> Deck:
    """With a subdeck for each topic. A note is named by its inputs, so importing it again updates it."""
    genanki, lang, seed = library("anki"), language(lang), seed_or_secret(seed)
    model = genanki.Model(MODEL_ID, "khata", [{"name": name} for name in FIELDS], [_TEMPLATE], _STYLE)
    decks = {}
    for questions in collection(subjects, count, level_named(level), seed, variants, track):
        for question in questions:
            calculation = question.solution.calculation
            name = f"{quoted(title.strip(), 200) or 'khata'}::{topic_title(calculation.topic).text(lang)}"
            if name not in decks:
                decks[name] = genanki.Deck(2**32 + zlib.crc32(name.encode()), name)
            guid = genanki.guid_for(calculation.name, json.dumps(question.inputs, sort_keys=True), lang)
            tags = [f"khata::{calculation.topic}::{calculation.name}", f"khata::{question.level}"]
            decks[name].add_note(genanki.Note(model, _fields(question, lang), tags=tags, guid=guid))
    package = io.BytesIO()
    genanki.Package(list(decks.values())).write_to_file(package)
    return Deck(package.getvalue(), sum(len(it.notes) for it in decks.values()), seed)


def _fields(question: Question, lang: str) -> list[str]:
    statement = question.statement(lang)
    asked = "".join(f"<p>{part.letter} {sentence(part.text)}</p>" for part in statement.parts)
    answers = "".join(f"<p>{it.letter} {markup.maths(question.answer(it.result, lang))}</p>" for it in statement.parts)
    sides = (markup.stated(statement) + asked, answers, markup.worked(question, lang) + _mistakes(question, lang))
    return [f'<div lang="{lang}">{side}</div>' for side in sides]


def _mistakes(question: Question, lang: str) -> str:
    """What each likely mistake gives for the last part, so that a learner can find their own."""
    mistake = question.solution.calculation.mistake
    items = [
        f"<li>{markup.maths(question.written(choice, lang))}: {sentence(mistake(choice.mistake).text(lang))}</li>"
        for choice in question.choices
        if choice.mistake
    ]
    return f"<p><strong>{sentence(_say('mistakes').text(lang))}</strong></p><ul>{''.join(items)}</ul>" if items else ""
