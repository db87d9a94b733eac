"""A calculation: one function, its inputs, its sampler and its words. The decorator puts it in the registry."""

from collections.abc import Callable, Mapping
from functools import cached_property
from typing import Any

import numpy as np

from khata.graph import Named, Undefined, strict, topological_order
from khata.locale import InputError, Message, Words, did_you_mean, quoted
from khata.locale.words import Table
from khata.sheet.admission import admitted
from khata.sheet.draw import LEVELS, Draw, Inputs
from khata.sheet.kinds import REQUIRED, Kind, Like, say
from khata.sheet.sheet import Override, Sheet, Slip
from khata.sheet.solution import Solution

Function = Callable[..., None]
Sampler = Callable[[Draw], Inputs]

REGISTRY: dict[str, Calculation] = {}

_GENERAL_MISTAKES = Words("mistakes")


class Calculation:
    def __init__(self, name: str, topic: str, function: Function, sampler: Sampler, words: Words) -> None:
        self.name, self.topic, self.function, self.sampler, self.words = name, topic, function, sampler, words
        parameters = function.__code__.co_varnames[1 : function.__code__.co_argcount]
        self.kinds: dict[str, Kind] = dict(zip(parameters, function.__defaults__ or (), strict=True))

    def solve(self, /, **given: Any) -> Solution:
        try:
            return self.run(self.read(given))
        except InputError as error:
            raise InputError(*error.messages, self._example_for(error.names)) from None

    def read(self, given: Mapping[str, Any]) -> Inputs:
        """Clean inputs, with the defaults filled in. An optional one that was not given is absent."""
        if not given.keys() <= self.kinds.keys():
            given = {self._known(name): value for name, value in given.items()}
        inputs: Inputs = {}
        for name, kind in self.kinds.items():
            value = given.get(name)
            if value is not None and not (isinstance(value, str) and not value.strip()):
                inputs[name] = kind.read(name, admitted(name, value, kind.entries))
            elif kind.default is REQUIRED:
                raise InputError(say("missing", name=name, label=self.label(name), expected=kind.expects()))
            elif isinstance(kind.default, Like):
                if kind.default.name in inputs:
                    inputs[name] = inputs[kind.default.name] * kind.default.times
            elif kind.default is not None:
                inputs[name] = self._defaults[name]
        return inputs

    @cached_property
    def _defaults(self) -> Inputs:
        fixed = {name: kind for name, kind in self.kinds.items() if not isinstance(kind.default, Like)}
        return {name: kind.read(name, kind.default) for name, kind in fixed.items() if kind.default not in (None, ...)}

    def is_default(self, name: str, inputs: Mapping[str, Any]) -> bool:
        default = self.kinds[name].default
        if isinstance(default, Like):
            return default.name in inputs and np.array_equal(inputs[name], inputs[default.name] * default.times)
        return name in self._defaults and np.array_equal(inputs[name], self._defaults[name])

    def _known(self, name: str) -> str:
        if (folded := name.strip().lower().replace("-", "_")) in self.kinds:
            return folded
        unknown = say("unknown-input", name=quoted(name), calculation=self.name)
        raise InputError(unknown, did_you_mean(name, self.kinds) or say("inputs-are", names=list(self.kinds)))

    def run(self, inputs: Inputs, slips: tuple[Slip, ...] = (), override: Override | None = None) -> Solution:
        """Work the calculation on clean inputs."""
        sheet = Sheet(self.words, inputs, slips, override)
        bound = [kind.bind(sheet, name, inputs[name]) if name in inputs else None for name, kind in self.kinds.items()]
        try:
            with strict():
                self.function(sheet, *bound)
        except ArithmeticError as error:
            raise InputError(_undefined(error, sheet)) from None
        return Solution(self, sheet)

    def sample(self, seed: object = 0, level: str = "medium") -> Inputs:
        return self.sampler(Draw(f"{self.name}/{seed}", level))

    @property
    def example(self) -> dict[str, str]:
        """Good inputs, as a person would type them."""
        return self.typed(self.sample())

    def typed(self, inputs: Inputs) -> dict[str, str]:
        kinds = {name: kind for name, kind in self.kinds.items() if name in inputs}
        return {name: kind.typed(kind.read(name, admitted(name, inputs[name]))) for name, kind in kinds.items()}

    def _example_for(self, names: list[str]) -> Message:
        wanted = self.kinds.keys() & names
        samples = (self.sample(seed, level) for seed in range(3) for level in LEVELS)
        best = max(samples, key=lambda sample: len(wanted & sample.keys()))
        return say("example", inputs=command_line(self.typed(best)))

    @property
    def title(self) -> Message:
        return self.words("title") if self.words.has("title") else self.words(self.name)

    def label(self, name: str) -> Message:
        """What an input is, in a few words."""
        return self.words.under("inputs")(name)

    def mistake(self, name: str) -> Message:
        """What a mistake is, and what to do instead."""
        own = self.words.under("mistakes")
        return own(name) if own.has(name) else _GENERAL_MISTAKES(name)

    def __repr__(self) -> str:
        return f"Calculation({self.name!r})"


def calculation(
    name: str, sampler: Sampler, *, topic: str = "custom", words: Mapping[str, Table] | None = None
) -> Callable[[Function], Calculation]:
    """Register a calculation.

    One of khata's own, in `topics/vision/boxes.py`, has its words in `locale/<lang>/topics/vision/boxes.toml`.
    One from outside brings its `topic` and its `words`: the same tables, by language.
    """

    def register(function: Function) -> Calculation:
        package, *path = function.__module__.split(".")
        if package == "khata":
            made = Calculation(name, path[1], function, sampler, Words("/".join(path), (name,)))
        else:
            made = Calculation(name, topic, function, sampler, Words(words or {}))
        if name in REGISTRY and REGISTRY[name].function.__module__ != function.__module__:
            raise InputError(say("name-taken", name=name))
        REGISTRY[name] = made
        return made

    return register


def command_line(typed: Mapping[str, str]) -> str:
    """Typed inputs as they go after `khata solve NAME`."""
    from shlex import quote

    return " ".join(f"{name}={quote(text)}" for name, text in typed.items())


def _undefined(error: ArithmeticError, sheet: Sheet) -> Message:
    """Name the inputs that the failed operation depends on."""
    cause, sources = (error.cause, topological_order(*error.operands)) if isinstance(error, Undefined) else (error, [])
    names = dict.fromkeys(sheet.givens[node] for node in sources if isinstance(node, Named) and node in sheet.givens)
    if isinstance(cause, OverflowError) or "overflow" in str(cause):
        key = "overflows"
    else:
        key = "shapes-do-not-fit" if "shape" in str(cause) or "dimension" in str(cause) else "undefined"
    return say(key, names=list(names or sheet.inputs))
