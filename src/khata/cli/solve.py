"""`khata solve NAME key=value ...`: a calculation, worked step by step."""

from khata.cli._shared import command, digits_option, format_option, inputs_argument, name_argument, say, show
from khata.render import SOLUTION_FORMATS
lazy from khata.topics import solve


@command(say.under("solve"))
@name_argument()
@inputs_argument
@format_option(*SOLUTION_FORMATS)
@digits_option
def main(name: str, inputs: dict[str, str], format: str, digits: int) -> None:
    show(solve(name, **inputs), format, digits=digits)
