"""`khata mark NAME key=value ... --answer RESULT=VALUE`: mark final answers."""

import re

import click

from khata.cli._problem import STATUSES, model_option, problem
from khata.cli._shared import command, format_option, inputs_argument, name_argument, pairs, say, show
lazy from khata.marking import mark

_NAMED = re.compile(r"\s*[^\W\d][^\s=]*\s*=")  # an answer with no name is to the main result


@command(say.under("mark"))
@name_argument(required=False)
@inputs_argument
@click.option("--answer", "-a", "answers", multiple=True, required=True, metavar="RESULT=VALUE")
@model_option
@format_option()
def main(name: str | None, inputs: dict[str, str], answers: tuple[str, ...], model: str | None, format: str) -> int:
    solution = problem(name, inputs, model)
    named = [answer if _NAMED.match(answer) else f"{solution.asked[-1]}={answer}" for answer in answers]
    marks = mark(solution, pairs(named))
    show(marks, format)
    return STATUSES[marks.verdict]
