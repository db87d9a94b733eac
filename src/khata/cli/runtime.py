"""`khata runtime`: the Python that runs in the browser."""

from pathlib import Path

import click

from khata.cli._shared import group, tell, warn
from khata.locale import Words
lazy from khata.web import runtime

_say = Words("web", ("runtime",))


@group(_say)
def main() -> None:
    pass


@main.command(words=_say.under("install"))
@click.option("--from", "source", type=click.Path(path_type=Path, readable=False), metavar="DIR")
def install(source: Path | None) -> None:
    if runtime.lacking():
        if source is None:
            warn(_say("getting"))
        runtime.install(source)
        tell(_say("installed", folder=runtime.folder()))


@main.command(words=_say.under("status"))
def status() -> int:
    is_lacking = bool(runtime.lacking())
    tell(_say("not-installed" if is_lacking else "installed", folder=runtime.folder()))
    return int(is_lacking)
