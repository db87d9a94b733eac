"""The calculations behind a page of the book, each solved when first needed, and the values that its sentences quote.

In a sentence, `{net.lr}` is an input of the run `net`, a result or a step; `{net.x[0]}` is an entry of one, and
`{net.x_count}` is how many entries or words it has.
"""

import string
import tomllib
from collections.abc import Mapping
from functools import cache, cached_property
from pathlib import Path
from typing import Any

from khata.sheet import Solution
from khata.sheet.solution import plain_data
from khata.topics import solve

Outline = Mapping[str, Any]


@cache
def outline(name: str) -> Outline:
    """One of the files beside this one, which hold all of the book that has no language."""
    return tomllib.loads(Path(__file__).with_name(f"{name}.toml").read_text(encoding="utf-8"))


class Run:
    def __init__(self, written: Outline, others: Mapping[str, Run]) -> None:
        self._written, self._others = written, others

    @cached_property
    def parent(self) -> Run | None:
        """The run that this one is a variation on."""
        return self._others.get(self._written.get("like", ""))

    @cached_property
    def stated(self) -> dict[str, Any]:
        """The inputs as the book writes them, and under `solve`, the calculation's name."""
        own = {name: self._resolved(value) for name, value in self._written.items() if name != "like"}
        return {**self.parent.stated, **own} if self.parent else own

    @cached_property
    def solution(self) -> Solution:
        inputs = dict(self.stated)
        return solve(inputs.pop("solve"), **inputs)

    def __getattr__(self, name: str) -> Any:
        if name.startswith("_"):
            raise AttributeError(name)
        if name in self.stated:
            return self.stated[name]
        steps = {step.name: plain_data(step.node.value) for step in self.solution.steps}
        values = {**steps, **self.solution.inputs, **self.solution.results}
        if name in values or not name.endswith("_count"):
            return values[name]
        whole = getattr(self, name.removesuffix("_count"))
        return len(whole.split() if isinstance(whole, str) else whole)

    def _resolved(self, value: Any) -> Any:
        if isinstance(value, dict):
            return {key: self._resolved(item) for key, item in value.items()}
        if isinstance(value, list):
            return [self._resolved(item) for item in value]
        if isinstance(value, str) and value.startswith("="):
            field, _, decimals = value[1:].partition(":")
            found = string.Formatter().get_field(field, (), self._others)[0]
            return round(found, int(decimals)) if decimals else found
        return value


def runs(written: Outline) -> dict[str, Run]:
    """Runs that can refer to one another by name."""
    made: dict[str, Run] = {}
    made |= {name: Run(run, made) for name, run in written.items()}
    return made
