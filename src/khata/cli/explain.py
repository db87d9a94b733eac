"""`khata explain NAME`: a calculation's formula card."""

from khata.cli._shared import command, format_option, name_argument, say, show
lazy from khata.sheet.card import Card
lazy from khata.topics import find


@command(say.under("explain"))
@name_argument()
@format_option()
def main(name: str, format: str) -> None:
    show(Card(find(name)), format)
