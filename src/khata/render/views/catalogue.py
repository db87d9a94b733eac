"""The calculations by topic: what `khata list` shows."""

from typing import Any

from khata.locale import Words
from khata.render.document import Document, Entry, Grid, Prose
from khata.sheet import Calculation
from khata.topics import calculations, topic_title


class Catalogue:
    def __init__(self, topic: str | None = None) -> None:
        self.topics: dict[str, list[Calculation]] = {}
        for calculation in calculations(topic):
            self.topics.setdefault(calculation.topic, []).append(calculation)

    def to_dict(self, lang: str | None = None) -> dict[str, Any]:
        found = [calculation for group in self.topics.values() for calculation in group]
        return {
            "topics": {topic: topic_title(topic).text(lang) for topic in self.topics},
            "calculations": [
                {"name": made.name, "topic": made.topic, "title": made.title.text(lang), "inputs": [*made.kinds]}
                for made in found
            ],
        }


def document(catalogue: Catalogue, lang: str) -> Document:
    sections = {}
    for topic, group in catalogue.topics.items():
        rows = [(f"`{calculation.name}`", calculation.title.text(lang)) for calculation in group]
        sections[topic] = [Entry("part", f"{topic_title(topic).text(lang)} ({topic})", [Grid((), rows)], name=topic)]
    sections["next"] = [Entry("summary", "", [Prose(Words("render")("see-explain").text(lang), "quiet")])]
    return Document("catalogue", lang, "", sections)
