"""A network of dense layers: each unit with its value, each weight as a line, and dead units greyed."""

import math
from itertools import pairwise, product
from typing import Any

import numpy as np

from khata.render.pictures.svg import (
    BLUE,
    INK,
    MARGIN,
    ORANGE,
    QUIET,
    SMALL,
    WIDTH,
    Canvas,
    element,
    figure,
    line,
    numbers,
    symbol_of,
    text,
)

MOST_UNITS = 7  # in a layer, before it is cut short
MOST_LAYERS = 12
MOST_LETTERED = 9  # weights between two layers that have room for their numbers
RADIUS = 22
NARROWEST, LETTERED, WIDEST = 80, 130, 190  # from one layer to the next

Point = tuple[float, float]


def draw(canvas: Canvas, layers: list[Any], weights: list[Any], dead: list[Any] | None = None) -> str:
    """A weight matrix has a row for each unit that it feeds."""
    every = [numbers(layer).ravel() for layer in layers]
    values = every[:MOST_LAYERS]
    is_dead = [np.zeros(len(layer), bool) for layer in every]
    for n, flags in enumerate(dead or (), 1):
        is_dead[n] |= False if flags is None else numbers(flags).ravel() != 0
    gap = min(max((WIDTH - 2 * (MARGIN + RADIUS)) / max(len(values) - 1, 1), NARROWEST), WIDEST)
    canvas.width = max(WIDTH, gap * (len(values) - 1) + 2 * (MARGIN + RADIUS))
    canvas.heading(canvas.say("title"))
    tallest = min(max(map(len, values)), MOST_UNITS)
    pitch = 84 if tallest <= 3 else 54
    height, left = pitch * (tallest - 1) + 2 * RADIUS, (canvas.width - gap * (len(values) - 1)) / 2
    middle = canvas.y + 24 + height / 2
    places = [_column(canvas, len(layer), left + n * gap, middle, pitch) for n, layer in enumerate(values)]
    for n, (before, after) in enumerate(pairwise(places)):
        matrix = numbers(weights[n]).reshape(len(values[n + 1]), len(values[n]))
        is_lettered = gap >= LETTERED and matrix.size <= MOST_LETTERED and tallest <= 3
        largest = abs(matrix).max() or 1
        for (j, start), (i, end) in product(before.items(), after.items()):
            is_idle = bool(is_dead[n][j] or is_dead[n + 1][i])
            # Numbers keep to the outside of the fan that leaves a unit; a middle one waits until the fan has opened.
            label = (RADIUS + 4, -8) if i == 0 else (RADIUS + 4, 9) if i == len(after) - 1 else (RADIUS + 20, -7)
            canvas.add(
                _weight(start, end, matrix[i, j], largest, is_idle=is_idle, label=label if is_lettered else None)
            )
    for n, column in enumerate(places):
        canvas.add(text(left + n * gap, canvas.y + 8, symbol_of(layers[n]), "middle", font_style="italic"))
        canvas.add(*(_unit(place, values[n][unit], is_dead=bool(is_dead[n][unit])) for unit, place in column.items()))
    canvas.y = middle + height / 2 + 10
    notes = [canvas.say("weights")]
    if count := sum(int(flags.sum()) for flags in is_dead):
        notes.append(canvas.say("dead", n=count))
    if len(values) < len(every):
        notes.append(canvas.say("some", n=len(values), all=len(every)))
    for note in notes:
        canvas.note(note)
    sizes = " → ".join(str(len(layer)) for layer in every)
    return canvas.finished(" ".join([canvas.say("description", sizes=sizes), *notes[1:]]))


def _column(canvas: Canvas, size: int, x: float, middle: float, pitch: float) -> dict[int, Point]:
    """Where each unit stands. In a long layer, dots stand for all between the first few and the last."""
    slots = [*range(size)] if size <= MOST_UNITS else [*range(MOST_UNITS - 2), -1, size - 1]
    places = {unit: (x, middle + pitch * (n - (len(slots) - 1) / 2)) for n, unit in enumerate(slots)}
    if dots := places.pop(-1, None):
        canvas.add(text(*dots, "⋮", "middle", 18, opacity=QUIET))
    return places


def _weight(start: Point, end: Point, weight: float, largest: float, *, is_idle: bool, label: Point | None) -> str:
    """Drawn along the x axis and then turned, so that its number lies along it."""
    length, angle = math.dist(start, end), math.degrees(math.atan2(end[1] - start[1], end[0] - start[0]))
    colour = INK if is_idle or not weight else BLUE if weight > 0 else ORANGE
    paint = {"stroke_width": 0.7 + 1.8 * abs(weight) / largest, "stroke_opacity": 0.2 if colour == INK else 0.75}
    marks = line(RADIUS, 0, length - RADIUS, 0, colour, **paint)
    if label:
        marks += text(*label, figure(weight, 5), size=SMALL, opacity=QUIET if is_idle else None)
    return element(
        "g", marks, class_="weight", transform=f"translate({start[0]:.1f} {start[1]:.1f}) rotate({angle:.1f})"
    )


def _unit(place: Point, value: float, *, is_dead: bool) -> str:
    paint: dict[str, Any]
    if is_dead:
        paint = {"fill_opacity": 0.12, "stroke": INK, "stroke_opacity": 0.45, "stroke_dasharray": "3 3"}
    else:
        paint = {"fill": BLUE, "fill_opacity": 0.1, "stroke": BLUE, "stroke_width": 1.5}
    circle = element("circle", cx=place[0], cy=place[1], r=RADIUS, **paint)
    number = text(*place, figure(value, 6), "middle", SMALL, opacity=QUIET if is_dead else None)
    return element("g", circle + number, class_="unit dead" if is_dead else "unit")
