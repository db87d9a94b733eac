"""A formula card: what `khata explain` shows."""

from collections.abc import Sequence

from khata.graph.printer import plain
from khata.graph.terms import Symbol, Term
from khata.locale import Words
from khata.locale.words import unit_name
from khata.render.document import Block, Document, Entry, Grid, Prose, Verbatim
from khata.sheet.card import Card, Input, Result

_say = Words("render", ("card",))


def document(card: Card, lang: str) -> Document:
    titles = [formula.title.text(lang) if formula.title else "" for formula in card.formulas]
    formulas = [
        ("" if n and titles[n] == titles[n - 1] else titles[n], formula.maths)
        for n, formula in enumerate(card.formulas)
    ]
    conventions = [
        (f"`{name}={value}`", meaning.text(lang))
        for name, values in card.conventions.items()
        for value, meaning in values.items()
    ]
    tables: dict[str, Sequence[Sequence[Term | str]]] = {
        "formulas": formulas,
        "inputs": [(f"`{given.name}`", _input(given, lang)) for given in card.inputs],
        "results": [(f"`{result.name}`", _result(result, lang)) for result in card.results],
        "conventions": conventions,
        "mistakes": [(f"`{name}`", mistake.text(lang)) for name, mistake in card.mistakes.items()],
    }
    parts: dict[str, Block] = {key: Grid((), rows) for key, rows in tables.items() if rows}
    parts["example"] = Verbatim(card.example)
    sections = {key: [Entry("part", _say(key).text(lang), [block], name=key)] for key, block in parts.items()}
    about = Entry("summary", "", [Prose(card.about.text(lang))] if card.about else [])
    return Document("card", lang, card.title.text(lang), {"about": [about], **sections})


def _input(given: Input, lang: str) -> str:
    key, symbol = ("input-with-symbol", plain(Symbol(given.symbol))) if given.symbol else ("input", "")
    described = _say(key, label=given.label, symbol=symbol, expects=given.expects, terms=given.terms)
    return " ".join(message.text(lang) for message in (described, given.help) if message)


def _result(result: Result, lang: str) -> str:
    if not result.unit:
        return result.text.text(lang)
    return _say("result-in", result=result.text, unit=unit_name(result.unit.value, 0)).text(lang)
