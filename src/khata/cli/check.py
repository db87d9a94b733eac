"""`khata check FILE [NAME key=value ...]`: find the first wrong step of a working."""

import click

from khata.cli._problem import STATUSES, model_option, problem
from khata.cli._shared import command, format_option, inputs_argument, name_argument, say, show
from khata.locale import InputError, quoted
lazy import khata

MOST_READ = 16_000_000  # characters: well past what `check` takes, so that an endless stream is refused too

_say = say.under("check")


@command(_say)
@click.argument("file", type=click.Path(readable=False, allow_dash=True))
@name_argument(required=False)
@inputs_argument
@model_option
@click.option("--asked", metavar="RESULT")
@click.option("--reveal", is_flag=True)
@format_option()
def main(
    file: str, name: str | None, inputs: dict[str, str], model: str | None, asked: str | None, reveal: bool, format: str
) -> int:
    solution = problem(name, inputs, model) if name or model or asked else None
    try:
        with click.open_file(file, encoding="utf-8-sig") as stream:
            working = stream.read(MOST_READ)
    except UnicodeDecodeError:
        raise InputError(_say("not-text", file=quoted(file, 200))) from None
    report = khata.check(working, solution, asked=asked, reveal=reveal)
    show(report, format)
    return STATUSES[report.verdict]
