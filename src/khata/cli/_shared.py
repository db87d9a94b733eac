"""What commands share: how they are declared, their usual options, and how they print."""

import os
import sys
from collections.abc import Callable, Iterable
from typing import Any, TextIO
lazy from shutil import get_terminal_size

import click

from khata.cli._help import Command, Group, say
from khata.locale import InputError, Message, Words, quoted
from khata.locale.numbers import DIGITS, MOST_DIGITS
from khata.render import FORMATS, render
lazy from khata.render.document import harmless
lazy from khata.topics import calculations, find

__all__ = ["say"]

WRONG, BAD_INPUT, UNCHECKED = 1, 2, 3
WIDEST = 120  # longer lines are hard to read, however wide the terminal


def command(words: Words, name: str | None = None) -> Callable[[Callable[..., int | None]], Command]:
    """Declare a command, named after its file unless it is given a name."""
    return lambda function: click.command(name or _file_of(function), Command, words=words)(function)


def group(words: Words) -> Callable[[Callable[..., int | None]], Group]:
    """Declare a command with subcommands, each of them declared by `@main.command(words=...)`."""
    return lambda function: click.command(_file_of(function), Group, words=words)(function)


def _file_of(function: Callable[..., Any]) -> str:
    return function.__module__.rpartition(".")[2]


def pairs(words: Iterable[str]) -> dict[str, str]:
    """`key=value` words as a dict. A value may run on over the next words, so `tokens=10 lakh` needs no quotes."""
    found: dict[str, str] = {}
    key, joined = "", list[str]()
    for word in words:  # `layers = 24`, and what bash makes of `layers=24` while completing
        joined.append(joined.pop() + word if joined and word == "=" else word)
    for word in joined:
        name, equals, value = word.partition("=")
        if equals and name.strip():
            if (key := name.strip()) in found:
                raise InputError(say("given-twice", name=quoted(key)))
            found[key] = value
        elif key:
            found[key] = f"{found[key]} {word}".lstrip()
        else:
            raise InputError(say("not-a-pair", given=quoted(word)))
    return found


def _calculations(_: click.Context, __: click.Parameter, start: str) -> list[str]:
    return [calculation.name for calculation in calculations() if calculation.name.startswith(start)]


def _input_names(ctx: click.Context, _: click.Parameter, start: str) -> list[str]:
    """`key=` for each input not yet given, and after the `=`, its values if they are few."""
    try:
        kinds = find(ctx.params.get("name") or "").kinds
    except InputError:
        return []
    key, equals, _value = start.partition("=")
    if equals:
        offers = [f"{key}={option}" for option in kinds[key].options] if key in kinds else []
    else:
        offers = [f"{name}=" for name in kinds if name not in (ctx.params.get("inputs") or ())]
    return [offer for offer in offers if offer.startswith(start)]


def name_argument(*, required: bool = True) -> Callable[[Any], Any]:
    """A calculation's name, which the shell can complete."""
    return click.argument("name", required=required, shell_complete=_calculations)


def format_option(*formats: str) -> Callable[[Any], Any]:
    """`--format`, the first being the default. With none named, it has those that everything can be printed in."""
    choices = formats or FORMATS
    return click.option("--format", type=click.Choice(choices, case_sensitive=False), default=choices[0])


inputs_argument = click.argument(
    "inputs",
    nargs=-1,
    metavar="[KEY=VALUE]...",
    callback=lambda _, __, words: pairs(words),
    shell_complete=_input_names,
)
digits_option = click.option("--digits", type=click.IntRange(0, MOST_DIGITS), default=DIGITS)


def terminal(stream: TextIO | None = None) -> dict[str, Any]:
    """The `width` and `colour` that text should have on a stream, by default stdout. A pipe gets neither."""
    stream = stream or sys.stdout
    if not stream.isatty():
        return {"width": None, "colour": False}
    colour = not os.environ.get("NO_COLOR") and os.environ.get("TERM") != "dumb"
    return {"width": max(20, min(get_terminal_size().columns, WIDEST)), "colour": colour}


def show(thing: Any, format: str = "text", **options: Any) -> None:
    """Print anything that `render` knows, fitted to the terminal."""
    click.echo(render(thing, format, **terminal(), **options))


def tell(*messages: Message | None, stream: TextIO | None = None) -> None:
    """Print sentences as a paragraph. They are left unwrapped, since one may hold a command to paste."""
    click.echo(harmless(" ".join(message.text() for message in messages if message)), stream)


def warn(*messages: Message | None) -> None:
    tell(*messages, stream=sys.stderr)
