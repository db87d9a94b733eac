"""The problem that `mark` and `check` judge against: a calculation with its inputs, or a real model."""

import click

from khata.cli._shared import UNCHECKED, WRONG, pairs, say
from khata.locale import InputError, quoted
lazy from khata.models import model as sized
lazy from khata.sheet import Solution
lazy from khata.topics import solve

STATUSES = {"right": 0, "wrong": WRONG, "unchecked": UNCHECKED}

model_option = click.option("--model", metavar="CONFIG", type=click.Path(readable=False))


def problem(name: str | None, inputs: dict[str, str], model: str | None) -> Solution:
    if name and "=" in name:  # a model has no name to give, so its first input took that place
        inputs = pairs([name, *(f"{key}={value}" for key, value in inputs.items())])
        name = None
    if name and model:
        raise InputError(say("name-and-model", name=quoted(name)))
    if model:
        return sized(model, **inputs)
    if not name:
        raise InputError(say("no-problem"))
    return solve(name, **inputs)
