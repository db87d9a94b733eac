"""`khata list [TOPIC]`: the catalogue."""

import click

from khata.cli._shared import command, format_option, say, show
lazy from khata.render.views.catalogue import Catalogue
lazy from khata.topics import topics


def _topics(_: click.Context, __: click.Parameter, start: str) -> list[str]:
    return [topic for topic in topics() if topic.startswith(start)]


@command(say.under("list"))
@click.argument("topic", required=False, shell_complete=_topics)
@format_option()
def main(topic: str | None, format: str) -> None:
    show(Catalogue(topic), format)
