"""A small layered layout: put a graph's nodes in columns, order each column for few crossings, then space it out.

An edge that skips a column gets a thin slot of its own there, so no edge ever runs through a node.
"""

import math
from collections import Counter
from collections.abc import Iterable, Sequence
from itertools import accumulate, combinations, pairwise
from typing import NamedTuple

SWEEPS = 8
SPACE = 14  # between neighbours in a column

Link = tuple[int, int]


class Layout(NamedTuple):
    """Slots are numbered: first the nodes, then the places where long edges cross a column."""

    column: list[int]
    middle: list[float]
    routes: list[list[int]]  # for each edge, its slots from source to target


def layout(heights: list[float], edges: list[Link]) -> Layout:
    """Nodes are numbered in topological order. Each stands as far right as it can, next to what uses it."""
    depth = [0] * len(heights)
    for source, target in sorted(edges, reverse=True):
        depth[source] = max(depth[source], depth[target] + 1)
    column, routes = [max(depth) - steps for steps in depth], []
    for source, target in edges:
        crossed = range(column[source] + 1, column[target])
        routes.append([source, *range(len(column), len(column) + len(crossed)), target])
        column += crossed
    before: list[list[int]] = [[] for _ in column]
    after: list[list[int]] = [[] for _ in column]
    for left, right in (link for route in routes for link in pairwise(route)):
        before[right].append(left)
        after[left].append(right)
    columns = _ordered(_first_order(column, before, after), before, after)
    heights = heights + [0] * (len(column) - len(heights))
    middle = _spaced(columns, heights, before, after)
    _straighten(middle, columns, heights, before)
    top = min(y - height / 2 for y, height in zip(middle, heights, strict=True))
    return Layout(column, [y - top for y in middle], routes)


def _first_order(column: list[int], before: list[list[int]], after: list[list[int]]) -> list[list[int]]:
    """Depth first from the output, operands in their written order. For a tree, this has no crossings."""
    pending, found = [slot for slot, users in enumerate(after) if not users], {}
    while pending:
        if (slot := pending.pop()) not in found:
            found[slot] = column[slot]
            pending += reversed(before[slot])
    return [[slot for slot, at in found.items() if at == n] for n in range(max(column) + 1)]


def _ordered(columns: list[list[int]], before: list[list[int]], after: list[list[int]]) -> list[list[int]]:
    """Sweep back and forth, sorting each column by where its neighbours stand, and keep the best order seen."""
    place = {slot: n for slots in columns for n, slot in enumerate(slots)}

    def crossings(pairs: Iterable[tuple[int, ...]], *sides: list[list[int]]) -> int:
        return sum(place[a] > place[b] for up, down in pairs for side in sides for a in side[up] for b in side[down])

    def total() -> int:
        return sum(crossings(combinations(slots, 2), after) for slots in columns)

    fewest, best = total(), [slots[:] for slots in columns]
    for sweep in range(SWEEPS if fewest else 0):
        side = after if sweep % 2 else before
        for slots in columns[::-1] if sweep % 2 else columns:
            slots.sort(key=lambda slot: _mean([place[other] for other in side[slot]] or [place[slot]]))
            place.update({slot: n for n, slot in enumerate(slots)})
        for slots in columns:
            for n in range(len(slots) - 1):
                up, down = slots[n : n + 2]
                if crossings([(down, up)], before, after) < crossings([(up, down)], before, after):
                    slots[n : n + 2], place[down], place[up] = (down, up), n, n + 1
        if (count := total()) < fewest:
            fewest, best = count, [slots[:] for slots in columns]
    return best


def _spaced(
    columns: list[list[int]], heights: list[float], before: list[list[int]], after: list[list[int]]
) -> list[float]:
    """Draw each slot level with its neighbours, as nearly as its column's order allows."""
    middle = [0.0] * len(heights)
    both = [left + right for left, right in zip(before, after, strict=True)]
    for side, way in [(after, -1), *[(both, 1), (both, -1)] * SWEEPS]:
        for slots in columns[::way]:
            wanted = [_mean([middle[other] for other in side[slot]] or [middle[slot]]) for slot in slots]
            for slot, y in zip(slots, _packed(wanted, [heights[slot] for slot in slots]), strict=True):
                middle[slot] = y
    return middle


def _straighten(middle: list[float], columns: list[list[int]], heights: list[float], before: list[list[int]]) -> None:
    """Put each run of slots that follow one from another on one level, if there is a level that all have room for."""
    above = {lower: upper for slots in columns for upper, lower in pairwise(slots)}
    below = {upper: lower for lower, upper in above.items()}
    uses = Counter(source for sources in before for source in sources)
    runs: dict[int, list[int]] = {}  # by its last slot
    for slot in (slot for slots in columns for slot in slots):
        follows = len(before[slot]) == 1 and uses[before[slot][0]] == 1
        runs[slot] = [*(runs.pop(before[slot][0]) if follows else ()), slot]

    def clearance(slot: int, other: int) -> float:
        return (heights[slot] + heights[other]) / 2 + SPACE

    for run in runs.values():
        top = max((middle[above[n]] + clearance(n, above[n]) for n in run if n in above), default=-math.inf)
        bottom = min((middle[below[n]] - clearance(n, below[n]) for n in run if n in below), default=math.inf)
        if top <= bottom:
            level = min(max(_mean([middle[slot] for slot in run]), top), bottom)
            for slot in run:
                middle[slot] = level


def _packed(wanted: list[float], heights: list[float]) -> list[float]:
    """The nearest places, by least squares, that keep order and do not overlap: slots that collide move as one."""
    offsets = [0, *accumulate((upper + lower) / 2 + SPACE for upper, lower in pairwise(heights))]
    runs: list[tuple[float, int]] = []
    for y, offset in zip(wanted, offsets, strict=True):
        total, count = y - offset, 1
        while runs and runs[-1][0] / runs[-1][1] > total / count:
            above = runs.pop()
            total, count = total + above[0], count + above[1]
        runs.append((total, count))
    starts = [total / count for total, count in runs for _ in range(count)]
    return [start + offset for start, offset in zip(starts, offsets, strict=True)]


def _mean(places: Sequence[float]) -> float:
    return sum(places) / len(places)
