"""Byte-pair encoding: learning merges from word counts, and splitting a new word with them."""

import json
import re
from collections.abc import Mapping
from contextlib import suppress
from typing import Any

from khata.graph import Node, Operation, as_value, equal, procedure, total
from khata.locale import InputError, Message, Words, quoted
from khata.sheet import Draw, Inputs, Kind, Sheet, calculation, count, text
from khata.sheet.kinds import say

MOST_LETTERS = 2000  # in all the words together
MOST_MERGES = 200  # that are made, since each is a step that shows all the words
RIVALS = 5  # pairs shown in each tally

Pieces = dict[str, list[str]]
Tally = dict[tuple[str, str], list[int]]

_say = Words("topics/language/bpe", ("bpe", "errors"))
_COUNTED_WORD = re.compile(r"(\S+?) ?[:=] ?(\d+(?:,\d{2,3})*)(?: ?[,;](?= )|[,;]|(?= )|$) ?")

pieces_of = Operation("pieces_of", dict.__getitem__, None, "{0}[{1}]")
occurrences = Operation(
    "occurrences", lambda found, pair: as_value(found[tuple(pair)]), None, "np.array({0}[tuple({1})])"
)
commonest = Operation("commonest", lambda found: list(next(iter(found))), None, "list(next(iter({0})))")


class WordCounts(Kind):
    """Words with a count each, typed `bar:6 bark:3`. A word may hold any punctuation, a colon included."""

    def read(self, name: str, given: Any) -> dict[str, int]:
        pairs = self._pairs(given[: 10 * MOST_LETTERS]) if isinstance(given, str) else given
        pairs = list(pairs.items()) if isinstance(pairs, Mapping) else pairs
        if not pairs or not isinstance(given, str | Mapping) or (isinstance(given, str) and given[10 * MOST_LETTERS :]):
            raise self.refusal(name, given)
        words: dict[str, int] = {}
        for word, times in pairs:
            try:
                word = text().read(name, word)
                words[word] = words.get(word, 0) + count("").read(name, times)
            except InputError:
                raise self.refusal(name, f"{quoted(word)}:{quoted(times)}") from None
        if sum(map(len, words)) > MOST_LETTERS:
            raise self.refusal(name, given)
        return words

    def _pairs(self, given: str) -> Any:
        with suppress(ValueError, RecursionError):
            if isinstance(loaded := json.loads(given), dict):
                return loaded
        line = " ".join(given.split())
        if braced := line.startswith("{") and line.endswith("}"):
            line = line[1:-1].strip()
        pairs, at = [], 0
        while found := _COUNTED_WORD.match(line, at):
            pairs.append((found[1].strip("'\"") if braced else found[1], found[2]))
            at = found.end()
        return pairs if at == len(line) else []

    def typed(self, value: Any) -> str:
        line = " ".join(f"{word}:{times}" for word, times in value.items())
        reads_back = [word for word, _ in self._pairs(line)] == list(value)
        return line if reads_back else json.dumps(value, ensure_ascii=False)

    def expects(self) -> Message:
        return _say("word-counts", most=MOST_LETTERS)


def word_counts() -> Any:
    return WordCounts("f")


@procedure
def letters(words: Any, *marker: str) -> Pieces:
    return {word: [*word, *marker] for word in ([words] if isinstance(words, str) else words)}


@procedure
def tally(pieces: Pieces, words: dict[str, int]) -> Tally:
    found: Any = {}
    for word, parts in pieces.items():
        for pair in zip(parts, parts[1:], strict=False):  # noqa: RUF007 (exported code stands alone)
            found.setdefault(pair, []).append(words[word])
    return dict(sorted(found.items(), key=lambda item: -sum(item[1])))


@procedure
def merged(pieces: Pieces, *pairs: list[str]) -> Pieces:
    joined = {word: list(parts) for word, parts in pieces.items()}
    for left, right in pairs:
        for parts in joined.values():
            for at, part in enumerate(parts):
                if part == left and parts[at + 1 : at + 2] == [right]:
                    parts[at : at + 2] = [left + right]
    return joined


@procedure
def alphabet_size(pieces: Pieces) -> int:
    return len({part for parts in pieces.values() for part in parts})


_FAMILIES = (
    "low lower lowest slow slower glow",
    "play player played lay layer replay",
    "sing ring sin king singer rings",
    "read reader real lead leader dread",
    "pen open pens opens spend opened",
    "ban band bank banks bands urban",
    "ten tent tents sent often tenth",
)


def _corpus(draw: Draw) -> Inputs:
    unseen, *family = draw.shuffled(draw.pick(*_FAMILIES).split())
    size = draw.by_level(3, 4, 4)
    words = dict(zip(family[:size], map(int, draw.distinct(size, 2, 9, 1)), strict=True))
    if not set(unseen) <= set("".join(words)):
        return _corpus(draw)
    inputs: Inputs = {"words": words, "merges": draw.by_level(2, 3, 4)}
    if not draw.easy:
        inputs["encode"] = unseen
    return {**inputs, "end_of_word": draw.pick("_", "</w>")} if draw.hard else inputs


@calculation("bpe", _corpus)
def bpe(
    s: Sheet,
    words: Node = word_counts(),
    merges: Node = count("M", least=0, most=10**6),
    encode: Node | None = text(default=None, most=200),
    end_of_word: Node | None = text(default=None, most=20),
) -> None:
    s.require(not encode or len(encode.value.split()) == 1, "one-word")
    s.assume("ties")
    marker = [end_of_word] if end_of_word else []
    weights = s.trap(words, word_counts_ignored=lambda: dict.fromkeys(words.value, 1))
    start = pieces = letters(words, *marker)
    pairs: list[Node] = []
    while len(pairs) < merges.value and any(parts[1:] for parts in pieces.value.values()):
        if (n := len(pairs) + 1) > MOST_MERGES:
            raise InputError(say("too-large", name="merges", most=MOST_MERGES))
        pieces = s.step(f"corpus_{n - 1}", pieces, f"C_{n - 1}", title="corpus")
        found = tally(pieces, weights)
        rivals = [[" + ".join(pair), sum(shares)] for pair, shares in list(found.value.items())[:RIVALS]]
        s.table("tally", ["pair", "count"], rivals, n=n)
        pairs.append(s.result("pairs", commonest(found), f"pair_{n}", title=s.say("steps", "merge", n=n), each=True))
        s.result("pair_counts", total(occurrences(found, pairs[-1])), f"n_{n}", each=True)
        pieces = merged(pieces, pairs[-1])
    if len(pairs) < merges.value:
        s.note("ran-out", made=len(pairs))
    if not pairs:
        s.result("pairs", [], title="no-merges")
        s.result("pair_counts", [], "n")
    pieces = s.result("tokens", pieces)
    if encode:
        s.result("encoded", pieces_of(merged(letters(encode, *marker), *pairs), encode))
    base = s.step("base_symbols", alphabet_size(start), "B", aka="alphabet, characters")
    made = merges if len(pairs) == merges.value else len(pairs)
    size = s.result("vocab_size", s.trap(base + made, alphabet_dropped=made), "V", aka="vocabulary, vocab")
    before, after = ([part for parts in split.value.values() for part in parts] for split in (start, pieces))
    s.check(
        "nothing-lost",
        lambda: equal(total([len("".join(parts)) for parts in pieces.value.values()]), len("".join(before))),
    )
    s.meaning("shorter", before=len(before), after=len(after), size=size)
    s.ask("encoded", "vocab_size", "pair_counts")
