"""Comparing two texts in order: the fewest edits between them, and ROUGE's longest common subsequence."""

from collections.abc import Sequence
from itertools import zip_longest
from typing import Any

from khata.graph import Node, Operation, equal, maximum, named, procedure
from khata.locale import Unit
from khata.sheet import Draw, Inputs, Sheet, calculation, choice, convention, count, text
from khata.topics.language.overlap import (
    MOST_ORDER,
    SENTENCES,
    clipped,
    garbled,
    length,
    shared_ngrams,
    show_matches,
    split,
    unclipped,
)

MOST_CELLS = 250_000
WIDEST_TABLE = 14

Edit = tuple[str, str]  # what is taken from the source and what is put in the target; either may be empty

_EDITS = ("substitutions", "deletions", "insertions")
_LOOKALIKES = (
    "stone notes tones onset store stale",
    "train rains grain tiara brain ratio",
    "plane lanes panel plant learn planet",
    "heart earth hearth tears there heat",
    "share shore horse spare phrase sharp",
    "cloud could clown crowd loud coral",
)

only = Operation("only", lambda counts: counts.item(), None, "{0}[0]")


@procedure
def distances(source: Sequence[str], target: Sequence[str], swap: int) -> list[list[int]]:
    table = [list(range(len(target) + 1))]
    for i, old in enumerate(source, 1):
        above, row = table[-1], [i]
        for j, new in enumerate(target):
            row.append(min(above[j] + swap * (old != new), above[j + 1] + 1, row[j] + 1))
        table.append(row)
    return table


@procedure
def traced_back(table: Any, source: Sequence[str], target: Sequence[str], swap: int) -> list[Edit]:
    edits, i, j = [], len(source), len(target)
    while i or j:
        both = i and j and table[i][j] == table[i - 1][j - 1] + swap * (source[i - 1] != target[j - 1])
        up = both or (i and table[i][j] == table[i - 1][j] + 1)
        edits.append((source[i - 1] if up else "", target[j - 1] if both or not up else ""))
        i, j = i - bool(up), j - bool(both or not up)
    return edits[::-1]


@procedure
def edit_count(edits: list[Edit], kind: str) -> int:
    changed = [(old, new) for old, new in edits if old != new]
    return ["substitutions" if old and new else "deletions" if old else "insertions" for old, new in changed].count(
        kind
    )


def _two_texts(draw: Draw) -> Inputs:
    if draw.hard:
        sentence = draw.pick(*SENTENCES)
        return {"source": garbled(draw, sentence, draw.whole(4, 5)), "target": sentence, "unit": "words"}
    source, target, *_ = draw.shuffled(draw.pick(*_LOOKALIKES).split())
    return {"source": source, "target": target, "substitution": "1" if draw.easy else draw.pick("1", "2", "2")}


@calculation("edit-distance", _two_texts)
def edit_distance(
    s: Sheet,
    source: Node = text(),
    target: Node = text(),
    unit: str = choice("characters", "words", default="characters", spellings={"chars": "characters", "word": "words"}),
    substitution: str = convention("1", "2"),
) -> None:
    old, new = (split(source), split(target)) if unit == "words" else (source, target)
    s.require(len(old) * len(new) <= MOST_CELLS, "too-long", most=MOST_CELLS)
    s.assume(unit)
    swap = int(substitution)
    table = distances(old, new, swap)
    if max(len(old), len(new)) <= WIDEST_TABLE:
        rows = [[piece, *row] for piece, row in zip(["∅", *old.value], table.value.tolist(), strict=True)]
        s.note("recurrence")
        s.table("table", ["", "∅", *(s.say("columns", "piece", piece=piece) for piece in new.value)], rows)
    side_by_side = list(zip_longest(old.value, new.value, fillvalue=""))
    edits = s.trap(traced_back(table, old, new, swap), compared_in_place=side_by_side)
    if changes := [[taken or "∅", put or "∅"] for taken, put in edits.value if taken != put]:
        s.table("edits", ["from", "to"], changes)
    swaps, cuts, adds = (s.step(name, edit_count(edits, name), name[0].upper()) for name in _EDITS)
    distance = s.result("distance", (swaps if swap == 1 else swap * swaps) + cuts + adds, "d", aka="edits, Levenshtein")
    size = s.trap(named("target_length", length(new), "N"), divided_by_source=length(old))
    rate = s.result("error_rate", distance / size, "r", Unit.FRACTION, aka="WER, CER")
    s.check("last-cell", lambda: equal(distance, table.value[-1, -1]))
    s.meaning("apart" if distance else "same", edits=len(changes), rate=rate)
    s.ask(*(("distance", "error_rate") if unit == "words" else ("distance",)))


@procedure
def common_subsequence(candidate: list[str], reference: list[str]) -> list[str]:
    row: list[list[str]] = [[]] * (len(reference) + 1)
    for word in candidate:
        above, row = row, [[]]
        for j, other in enumerate(reference):
            row.append([*above[j], word] if word == other else max(above[j + 1], row[j], key=len))
    return row[-1]


def _summary(draw: Draw) -> Inputs:
    reference = draw.pick(*SENTENCES)
    words = garbled(draw, reference, draw.by_level(4, 4, 5)).split()
    turn = draw.by_level(0, draw.whole(1, 2), draw.whole(2, 3))
    return {"candidate": " ".join(words[turn:] + words[:turn]), "reference": reference, "n": draw.by_level(1, 1, 2)}


def _f_score(s: Sheet, prefix: str, mark: str, matches: Node, offered: Node, wanted: Node) -> Node:
    """Precision, recall and F1 of so many matches. With nothing to match, each is 0."""
    offered, wanted = s.trap((offered, wanted), precision_recall_swapped=(wanted, offered))
    precision = s.result(f"{prefix}precision", matches / offered if offered else 0, f"P{mark}")
    recall = s.result(f"{prefix}recall", matches / wanted if wanted else 0, f"R{mark}")
    harmonic = 2 * precision * recall / (precision + recall) if precision + recall else Node(0)
    return s.result(f"{prefix}f1", s.trap(harmonic, arithmetic_mean=(precision + recall) / 2), f"F{mark}")


@calculation("rouge", _summary)
def rouge(
    s: Sheet, candidate: Node = text(), reference: Node = text(), n: Node = count("n", default=1, most=MOST_ORDER)
) -> None:
    s.assume("rules", n=n)
    words = split(candidate), split(reference)
    c, r = s.step("candidate_length", length(words[0]), "c"), s.step("reference_length", length(words[1]), "r")
    shared = shared_ngrams([n.value], *words)
    show_matches(s, [n.value], shared, " ")
    matches = s.step("matches", only(s.trap(clipped, clipping_dropped=unclipped)(shared)), "m")
    totals = [size if n.value == 1 else size - n + 1 if size >= n else maximum(size - n + 1, 0) for size in (c, r)]
    by_ngrams = _f_score(s, "", "_n", matches, *totals)
    longest = length(s.step("subsequence", common_subsequence(*words), "LCS"))
    longest = s.result("lcs", s.trap(longest, order_ignored=lambda: only(clipped(shared_ngrams([1], *words)))), "ℓ")
    in_order = _f_score(s, "lcs_", "_L", longest, c, r)
    s.check("by-lengths", lambda: equal(2 * longest / (c + r), in_order))
    s.meaning("scores", n=n, by_ngrams=by_ngrams, in_order=in_order)
    s.ask("recall", "lcs_f1", "f1")
