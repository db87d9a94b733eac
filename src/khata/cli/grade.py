"""`khata grade MANIFEST ANSWERS`: mark a class, write its sheet of marks, and say what needs the teacher."""

import os
from collections.abc import Callable
from pathlib import Path
from typing import Any
lazy import json

import click

from khata.cli._shared import command, format_option, terminal, warn
from khata.cli._tracking import track
from khata.export.files import refuse_existing, write
from khata.locale import InputError, Words, language
lazy from khata.export.grading import grade, report
lazy from khata.export.manifest import read
lazy from khata.render.text import printed

_say = Words("grading", ("cli",))
_PATH = click.Path(path_type=Path, readable=False)


def _share(verdict: str, default: float | None = None) -> Callable[[Any], Any]:
    return click.option(f"--{verdict}", type=click.FloatRange(0, 1), default=default, metavar="SHARE")


@command(_say)
@click.argument("manifest", type=_PATH)
@click.argument("answers", type=_PATH)
@_share("follow-through", 1)
@_share("imprecise")
@_share("convention")
@_share("unevaluated")
@click.option("-o", "--output", type=_PATH, metavar="FILE")
@click.option("--force", is_flag=True)
@format_option("text", "json")
def main(manifest: Path, answers: Path, output: Path | None, force: bool, format: str, **shares: float | None) -> None:
    exam, data, lang = read(manifest.read_bytes(), str(manifest)), answers.read_bytes(), language()
    output = output or answers.with_name(f"{answers.stem}-marks{'.xlsx' if _is_xlsx(answers) else '.csv'}")
    if output.exists() and (output.samefile(answers) or output.samefile(manifest)):
        raise InputError(_say("is-input", path=output))
    refuse_existing([output], force)
    shares = {name.replace("_", "-"): share for name, share in shares.items()}
    graded = grade(exam, data, str(answers), shares, workers=os.cpu_count() or 1, track=track)
    write({output: report.sheet(graded, lang, xlsx=_is_xlsx(output))}, force, private=[output])
    if format == "json":
        click.echo(json.dumps(report.as_data(graded, lang), ensure_ascii=False, indent=2))
    else:
        click.echo(printed(report.summary(graded, lang), **terminal()) + "\n")
    warn(_say("written", path=output))


def _is_xlsx(path: Path) -> bool:
    return path.suffix.lower() == ".xlsx"
