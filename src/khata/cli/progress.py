"""`khata progress`: mastery, commonest mistakes and what is due; and the file that carries them elsewhere."""

import gc
import sys
from pathlib import Path

import click

from khata.cli._shared import command, format_option, show, warn
from khata.locale import Words
lazy from khata.practice.progress import Progress, exchange
lazy from khata.practice.progress.log import Log, read

_say = Words("progress")
_FILE = click.Path(path_type=Path, readable=False, allow_dash=True)


@command(_say.under("cli"))
@click.option("--merge", type=_FILE, metavar="FILE", multiple=True)
@click.option("--export", type=_FILE, metavar="FILE")
@format_option()
def main(merge: tuple[Path, ...], export: Path | None, format: str) -> None:
    if gc.isenabled():  # a long history makes no cycles, and searching it for them takes longer than reading it
        gc.disable()
        click.get_current_context().call_on_close(gc.enable)
    log = Log()
    for file in merge:
        attempts = exchange.from_stream(sys.stdin.buffer, "-") if str(file) == "-" else read(file)
        warn(_say("merged", name=file, **log.merge(attempts)._asdict()))
    if export is None:
        show(Progress(log.outcomes()), format)
    elif str(export) == "-":
        click.echo(exchange.to_json(log.attempts()), nl=False)
    else:
        warn(_say("exported", name=export, n=log.export(export)))
