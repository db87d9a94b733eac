"""`khata model SOURCE key=value ...`: a real model's size, from its config.json."""

import sys

import click

from khata.cli._shared import command, digits_option, format_option, inputs_argument, show, tell
from khata.locale import Words
from khata.render import SOLUTION_FORMATS
lazy from khata.models import MOST_BYTES, known_models, model

say = Words("models", ("cli",))


@command(say)
@click.argument("source", required=False, type=click.Path(readable=False))
@inputs_argument
@format_option(*SOLUTION_FORMATS)
@digits_option
def main(source: str | None, inputs: dict[str, str], format: str, digits: int) -> None:
    if source is None:
        tell(say("known"))
        click.echo("\n".join(f"  {name}" for name in known_models()))
    else:
        piped = sys.stdin.buffer.read(MOST_BYTES + 1) if source == "-" else None
        show(model(source if piped is None else piped, **inputs), format, digits=digits)
