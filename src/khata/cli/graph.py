"""`khata graph FORMULA name=value ...`: any formula's two passes, written out or drawn."""

import click

from khata.cli._shared import command, digits_option, format_option, pairs, say, show
from khata.render import SOLUTION_FORMATS
lazy from khata.render.pictures import drawings
lazy from khata.topics import solve


@command(say.under("graph"))
@click.argument("formula")
@click.argument("values", nargs=-1, metavar="[NAME=VALUE]...")
@format_option(*SOLUTION_FORMATS, "svg")
@digits_option
def main(formula: str, values: tuple[str, ...], format: str, digits: int) -> None:
    solution = solve("graph", program=formula, values=pairs(values) or None)
    if format == "svg":
        click.echo(drawings(solution)[0])
    else:
        show(solution, format, digits=digits)
