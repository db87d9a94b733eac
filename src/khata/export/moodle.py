"""A Moodle XML question bank: a category for each calculation, from which a quiz can draw a random variant."""

import math
from collections.abc import Iterable
from html import escape
from typing import NamedTuple
from xml.etree.ElementTree import Element, SubElement, indent, tostring

from khata.export import markup
from khata.export.tolerance import Interval, Target
from khata.export.tracking import Track, silently
from khata.export.variants import collection, seed_or_secret
from khata.locale import Words, language, quoted
from khata.practice import Question, level_named
from khata.render.html import sentence

VARIANTS = 20

_say = Words("export", ("moodle",))
_IN_A_FIELD = str.maketrans({character: f"&#{ord(character)};" for character in "{}~\\"})


class Bank(NamedTuple):
    xml: bytes
    sizes: dict[str, int]  # variants written, by calculation


def bank(
    subjects: Iterable[str] = (),
    count: int | None = None,
    level: str = "medium",
    seed: object = None,
    *,
    variants: int = VARIANTS,
    title: str = "",
    lang: str | None = None,
    track: Track = silently,
) -> Bank:
    lang, quiz, sizes = language(lang), Element("quiz"), dict[str, int]()
    for questions in collection(subjects, count, level_named(level), seed_or_secret(seed), variants, track, is_clear):
        for number, question in enumerate(questions, 1):
            name = question.solution.calculation.title.text(lang)
            if number == 1:
                path = "/".join((quoted(it, 200).strip("/ ") or "khata").replace("/", "//") for it in (title, name))
                _text(SubElement(quiz, "question", type="category"), "category", f"$course$/top/{path}")
            quiz.append(element(question, f"{name} {number:0{len(str(variants))}}", lang))
            sizes[question.calculation] = number
    indent(quiz)
    return Bank(tostring(quiz, encoding="utf-8", xml_declaration=True), sizes)


def markable(question: Question) -> Question:
    """The question without any earlier part that Moodle cannot mark: tokens, or a value too near a mistake's."""
    asked = [
        name
        for name, ways in question.ways.items()
        if isinstance(ways.truth.value, bool) or (ways.truth.is_numeric and Target(question, name).is_clear)
    ]
    return Question(question.solution, asked)


def is_clear(question: Question) -> bool:
    return Target(question, question.asked[-1]).is_clear


def element(question: Question, name: str, lang: str) -> Element:
    """One number is a numerical question. Several are a cloze, with a field for each entry of each part."""
    question = markable(question)
    statement = question.statement(lang)
    sizes = [len(ways.truth.entries) for ways in question.ways.values()]
    is_single = sizes == [1]
    parts = [
        f"<p>{part.letter} {sentence(part.text)}</p>"
        + ("" if is_single else _fields(question, part.result, math.lcm(*sizes) // size, lang))
        for part, size in zip(statement.parts, sizes, strict=True)
    ]
    how = f"<p><small>{sentence(_say('how').text(lang))}</small></p>"
    made = Element("question", type="numerical" if is_single else "cloze")
    _text(made, "name", name)
    _text(made, "questiontext", f'<div lang="{lang}">{markup.stated(statement)}{"".join(parts)}{how}</div>', "html")
    _text(made, "generalfeedback", f'<div lang="{lang}">{markup.worked(question, lang)}</div>', "html")
    for n, interval in enumerate(Target(question, question.asked[0]).intervals(0) if is_single else ()):
        answer = SubElement(made, "answer", fraction="0" if n else "100")
        SubElement(answer, "text").text = f"{interval.centre:f}"
        SubElement(answer, "tolerance").text = f"{interval.tolerance:f}"
        _text(answer, "feedback", _feedback(interval, lang), "html")
    return made


def _text(parent: Element, tag: str, text: str, format: str = "") -> None:
    SubElement(SubElement(parent, tag, {"format": format} if format else {}), "text").text = text


def _feedback(interval: Interval, lang: str) -> str:
    return sentence((interval.feedback or Words("marking")("right")).text(lang))


def _fields(question: Question, result: str, weight: int, lang: str) -> str:
    """Laid out as the answer is shaped. Weights make every part worth the same, however many entries it has."""
    truth = question.ways[result].truth
    if isinstance(truth.value, bool):
        options = (f"{'=' * (truth.value is it)}{escape(Words('common')(key).text(lang))}" for it, key in _YES_NO)
        return f"<p>{{{weight}:MULTICHOICE:{'~'.join(options)}}}</p>"
    target = Target(question, result)
    fields = [_field(target.intervals(n), weight, lang) for n in range(len(target.entries))]
    width = truth.shape[-1] if truth.shape else 1
    rows = [" ".join(fields[start : start + width]) for start in range(0, len(fields), width)]
    return f"<p>{'<br>'.join(rows)}</p>"


_YES_NO = ((True, "yes"), (False, "no"))


def _field(intervals: list[Interval], weight: int, lang: str) -> str:
    answers = (
        f"{'%0%' if n else '='}{it.centre:f}:{it.tolerance:f}#{_feedback(it, lang).translate(_IN_A_FIELD)}"
        for n, it in enumerate(intervals)
    )
    return f"{{{weight}:NUMERICAL:{'~'.join(answers)}}}"
