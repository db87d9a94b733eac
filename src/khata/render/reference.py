"""The reference manual, written from the registry: `python -m khata.render.reference > docs/reference.md`."""

import sys

from khata.render import markdown
from khata.render.views import card
from khata.render.views.catalogue import Catalogue
from khata.sheet.card import Card
from khata.topics import topic_title

_OPENING = """# Reference

Every calculation's formula card, as `khata explain NAME` shows it. The formulas are read off sample problems, so a size
in one, such as a number of classes, is that sample's.

Do not edit this page: `python -m khata.render.reference > docs/reference.md` writes it from the registry."""


def reference() -> str:
    index, cards = ["| topic | calculations |", "| --- | --- |"], []
    for topic, calculations in Catalogue().topics.items():
        title, names = topic_title(topic).text("en"), [calculation.name for calculation in calculations]
        index.append(f"| {title} | {', '.join(f'[{name}](#{name})' for name in names)} |")
        cards.append(f"## {title} (`{topic}`)")
        for calculation in calculations:
            cards += [f"### {calculation.name}", markdown.printed(card.document(Card(calculation), "en"), level=4)]
    return "\n\n".join([_OPENING, "\n".join(index), *cards]) + "\n"


if __name__ == "__main__":
    sys.stdout.buffer.write(reference().encode())
