"""The form of any calculation, made from its card, with each complaint beside the field that it is about."""

from collections.abc import Callable, Mapping
from functools import cache
from typing import NamedTuple

from khata.locale import InputError
from khata.sheet import SCALAR, Calculation, Solution
from khata.sheet.card import Card, Input
from khata.sheet.kinds import Flag
from khata.topics import calculations, topic_title
from khata.web.messages import say

card = cache(Card)


@cache
def calculation_names() -> list[str]:
    return [calculation.name for calculation in calculations()]


@cache
def by_topic(lang: str) -> list[tuple[str, str, list[Calculation]]]:
    """Each topic's name, title and calculations."""
    topics = dict.fromkeys(calculation.topic for calculation in calculations())
    return [(topic, topic_title(topic).text(lang), calculations(topic)) for topic in topics]


class Field(NamedTuple):
    input: Input
    value: str
    options: dict[str, str]  # each value, and what to call it
    is_long: bool
    error: str


class Form:
    """What was typed for a calculation, and its solution once `solve` has found one."""

    def __init__(self, calculation: Calculation, typed: Mapping[str, str], lang: str) -> None:
        self.calculation, self.lang = calculation, lang
        self.typed = {name: text for name, text in typed.items() if name in calculation.kinds and text.strip()}
        self.solution: Solution | None = None
        self.errors: dict[str, str] = {}  # by input; "" is for one that names no field

    def solve(self, solver: Callable[..., Solution] | None = None) -> Form:
        try:
            self.solution = (solver or self.calculation.solve)(**self.typed)
        except InputError as error:
            self._blame(error)
            self._read_each()
        return self

    def _blame(self, error: InputError) -> None:
        name = next((name for name in error.names if name in self.calculation.kinds), "")
        said = [message for message in error.messages if message.key != "example"]  # that one is for a command line
        self.errors.setdefault(name, InputError(*said).text(self.lang))

    def _read_each(self) -> None:
        """Solving stops at the first bad input, but a form can show them all."""
        for name, text in self.typed.items():
            try:
                self.calculation.kinds[name].read(name, text)
            except InputError as error:
                self._blame(error)

    @property
    def status(self) -> int:
        return 400 if self.errors else 200

    @property
    def fields(self) -> list[Field]:
        return [self._field(given) for given in card(self.calculation).inputs]

    def _field(self, given: Input) -> Field:
        kind, value = self.calculation.kinds[given.name], self.typed.get(given.name, "")
        options = {option: option for option in given.options}
        if isinstance(kind, Flag):
            options = {option: say.under("form")(option).text(self.lang) for option in options}
        if options:
            value = value or given.default
            options = ({} if given.default else {"": "–"}) | options
            options.setdefault(value, value)  # a link may spell it another way
        is_short = bool(options) or getattr(kind, "forms", frozenset()) >= SCALAR
        is_long = not is_short or len(value) > 14 or "\n" in value
        return Field(given, value, options, is_long, self.errors.get(given.name, ""))


def answers_in(fields: Mapping[str, str], prefix: str = "answer") -> dict[str, str]:
    """What was typed in the answer boxes called `prefix.RESULT`, by result."""
    boxes = {name.removeprefix(f"{prefix}."): text for name, text in fields.items() if name.startswith(f"{prefix}.")}
    return {result: text for result, text in boxes.items() if text.strip()}


def whole_number(fields: Mapping[str, str], name: str, default: int) -> int:
    typed = fields.get(name, "").strip()
    if typed and not (typed.isdecimal() and len(typed) < 10):
        raise InputError(say("not-whole", name=name))
    return int(typed) if typed else default
