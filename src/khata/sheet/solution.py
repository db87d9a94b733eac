"""A solved problem: its results, its working, and the means to work it again another way."""

from __future__ import annotations  # or `inspect.signature` fails on the names imported only for types

import math
from collections.abc import Iterator, Mapping
from fractions import Fraction
from functools import cached_property
from typing import TYPE_CHECKING, Any

import numpy as np

from khata.graph import Value
from khata.locale import InputError, Message, did_you_mean, language, quoted
from khata.locale.numbers import DIGITS
from khata.sheet.choices import Convention
from khata.sheet.kinds import say
from khata.sheet.sheet import Override, Sheet, Slip, Step

if TYPE_CHECKING:
    from khata.sheet.page import Page
    from khata.sheet.registry import Calculation


class Shown:
    """Whatever khata returns shows itself in print() and in Jupyter, in any format that `render` has for it."""

    def render(self, format: str, lang: str | None = None, **options: Any) -> str:
        from khata import render

        return render.render(self, format, lang=lang, **options)

    def text(self, lang: str | None = None, **options: Any) -> str:
        return self.render("text", lang, **options)

    def __str__(self) -> str:
        return self.text()

    def _repr_html_(self) -> str:
        return self.render("html")


class Solution(Shown):
    def __init__(self, calculation: Calculation, sheet: Sheet) -> None:
        self.calculation, self.sheet = calculation, sheet
        self._variants: dict[Any, Solution | None] = {}

    @cached_property
    def results(self) -> dict[str, Any]:
        """Every answer by name, in plain Python numbers and lists."""
        return {name: plain_data(self.value(name)) for name in self.sheet.results}

    def __getitem__(self, name: str) -> Any:
        return plain_data(self.value(self.known(name)))

    def __contains__(self, name: object) -> bool:
        return name in self.sheet.results

    def __iter__(self) -> Iterator[str]:
        return iter(self.sheet.results)

    def known(self, name: str) -> str:
        """The name of a result, as typed in any letter case, or an error that lists the results."""
        if isinstance(name, str) and name in self.sheet.results:
            return name
        folded = quoted(name, 200).strip().lower().replace("-", "_")
        if match := next((result for result in self if result.lower() == folded), None):
            return match
        unknown = say("unknown-result", name=quoted(name), names=list(self)[:40])
        raise UnknownResult(unknown, did_you_mean(quoted(name), self))

    def describe(self, result: str) -> Message:
        """A result as a question names it: `[results]` has it, or has its stem with the rest as `{n}` (dW2, grad_w)."""
        words = self.calculation.words.under("results")
        stem = max((key for key in words.table("en") if result.startswith(key)), key=len, default=result)
        return words(stem, n=int(rest) if (rest := result[len(stem) :]).isdecimal() else rest)

    def steps_of(self, result: str) -> list[Step]:
        """The step that gives a result, or the several that give its entries."""
        steps = self.sheet.results[result]
        return steps if isinstance(steps, list) else [steps]

    def value(self, result: str) -> Value:
        steps = self.sheet.results[result]
        return [step.node.value for step in steps] if isinstance(steps, list) else steps.node.value

    @property
    def inputs(self) -> dict[str, Any]:
        return {name: plain_data(value) for name, value in self.sheet.inputs.items()}

    @property
    def conventions(self) -> dict[str, str]:
        kinds = self.calculation.kinds
        return {name: value for name, value in self.sheet.inputs.items() if isinstance(kinds[name], Convention)}

    @property
    def steps(self) -> list[Step]:
        return [line for line in self.sheet.working if isinstance(line, Step)]

    @property
    def asked(self) -> list[str]:
        """The results that a question about these inputs asks for, the main one last."""
        return [name for name in self.sheet.asked if name in self] or list(self)

    @property
    def slips(self) -> list[Slip]:
        """Every mistake that could be made on the way to this solution."""
        return [Slip(name, way) for name, ways in self.sheet.traps.items() for way in range(ways)]

    def rerun(
        self, *slips: Slip, changed: Mapping[str, Any] | None = None, override: Override | None = None
    ) -> Solution | None:
        """The same problem with mistakes switched on, clean inputs changed or steps overridden. None if that fails."""
        try:
            return self.calculation.run({**self.sheet.inputs, **(changed or {})}, slips, override)
        except ValueError, LookupError, TypeError:  # a wrong rule or a learner's value may lead anywhere
            return None

    def variant(self, slips: tuple[Slip, ...], conventions: tuple[tuple[str, str], ...] = ()) -> Solution | None:
        """`rerun`, remembered: every answer to one problem is held against the same few variants."""
        if not slips and not conventions:
            return self
        if (slips, conventions) not in self._variants:
            self._variants[slips, conventions] = self.rerun(*slips, changed=dict(conventions))
        return self._variants[slips, conventions]

    def page(self, lang: str | None = None, digits: int = DIGITS) -> Page:
        """The worked solution, ready for any format to print."""
        from khata.sheet.page import page

        return page(self, language(lang), digits)

    def to_dict(self, lang: str | None = None, digits: int = DIGITS) -> dict[str, Any]:
        page = self.page(lang, digits)
        return {
            "calculation": self.calculation.name,
            "title": page.title,
            "inputs": self.inputs,
            "conventions": self.conventions,
            "assumptions": page.assumptions,
            "steps": [block.to_dict() for block in page.working],
            "results": self.results,
            "checks": [check.to_dict() for check in page.checks],
            "meaning": page.meaning,
        }

    def __repr__(self) -> str:
        return f"<Solution of {self.calculation.name}: {', '.join(self)}>"


class UnknownResult(InputError, KeyError):
    """Bad input like any other, and also what `solution[name]` is expected to raise."""


def plain_data(value: Any) -> Any:
    """A value in JSON's own types. The −∞ of a masked score, which JSON lacks, becomes None."""
    if isinstance(value, np.ndarray | np.generic):
        if value.dtype == float and np.isfinite(np.asarray(value)).all():
            return np.add(value, 0.0).tolist()  # adding 0 turns −0 into 0
        value = value.tolist()
    if isinstance(value, list | tuple):
        return [plain_data(item) for item in value]
    if isinstance(value, dict):
        return {key: plain_data(item) for key, item in value.items()}
    if isinstance(value, float | Fraction):
        return float(value) + 0.0 if math.isfinite(value) else None
    return value
