"""One cell of a table: the value that it holds or, as a heading, the name, formula and unit of its column."""

import re

from khata.marking.working.hearing import Hearing
from khata.marking.working.memory import is_name_like, key_of
from khata.notation import vocabulary as words
from khata.notation.measures import is_measure
from khata.notation.parser import Tree
from khata.notation.prose import Passage
from khata.notation.tokens import NAME

_UNIT = re.compile(r"[(\[](?:in )?([^()\[\]\s]{1,12})[)\]]\W*(?:=|$)|(%)|^\W*([KMGT]i?B|ms)\W*$")
_WORDS = re.compile(r"[^\s*$`:()|]+")


class Cell:
    def __init__(self, passage: Passage, heard: Hearing) -> None:
        self.text, self.line = passage.text[:80], heard.memory.line
        self.words = _WORDS.findall(self.text.lower())
        self.chain = heard.chains[-1] if heard.chains else []
        thread = heard.threads[-1] if heard.threads else None
        self.amount = thread.amounts[0] if thread and thread.amounts and not thread.unread else None
        is_alone = len(heard.chains) == 1 and len(self.chain[0].before) < 2
        self.value = self.amount if self.amount and self.amount.written and is_alone else None

    @property
    def name(self) -> str:
        """What a heading calls its column: its first side, or failing that its last word before any remark."""
        tree = self.chain[0].tree if self.chain else None
        if tree:
            return key_of(tree) if is_name_like(tree) else ""
        return words.name_key(["", *_WORDS.findall(self.text.partition("(")[0])][-1])

    @property
    def formula(self) -> Tree | None:
        tree = self.chain[-1].tree if self.chain else None
        return tree if tree and tree.parts and any(part.kind == NAME for part in tree.walk()) else None

    @property
    def unit(self) -> str:
        found = _UNIT.search(self.text)
        return found[found.lastindex or 0] if found and is_measure(found[found.lastindex or 0]) else ""
