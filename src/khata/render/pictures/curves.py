"""A quantity along a run of steps: a vector's own entries, or one result as an input sweeps over its range."""

from typing import Any

import numpy as np

from khata.render.pictures.axes import Scale, grid, powers, room_for, spread, ticks
from khata.render.pictures.svg import (
    BLUE,
    MARGIN,
    ORANGE,
    QUIET,
    SMALL,
    Canvas,
    element,
    figure,
    line,
    numbers,
    symbol_of,
    text,
    value_of,
)

HEIGHT = 170
MOST_POINTS = 240
MOST_DOTS = 24  # with fewer points than this, each is shown
RERUNS = 60
MOST_CORNERS = 12


def curve(
    canvas: Canvas, values: Any, first: Any = 1, marked: Any = None, log: bool = False, across: str = "step"
) -> str:
    """`first` is the number of the first step, `marked` an index into `values`, and `across` is step or rank."""
    ys, first = numbers(values).ravel(), value_of(first)
    canvas.heading(canvas.subject(values))
    at = None if marked is None else first + int(value_of(marked))
    return _plot(canvas, first + np.arange(len(ys)), ys, at, canvas.say(across), symbol_of(values), log=log)


def sweep(canvas: Canvas, input: str, to: Any, result: str) -> str:
    solution, end = canvas.solution, int(value_of(to))
    inputs, node = solution.sheet.inputs, solution.steps_of(result)[-1].node
    end = max(end, inputs[input])
    # A schedule turns its corners at multiples of its other inputs: the end of a warm-up, each drop of a decay.
    lengths = [given for name, given in inputs.items() if type(given) is int and name != input]
    corners = {length * times - before for length in lengths for times in range(1, MOST_CORNERS) for before in (0, 1)}
    tried = {inputs[input], *(end * n // RERUNS for n in range(RERUNS + 1)), *(x for x in corners if 0 <= x <= end)}
    runs = {x: solution.rerun(changed={input: x}) for x in sorted(tried)}
    points = {x: run.value(result) for x, run in runs.items() if run is not None and result in run}
    canvas.heading(canvas.subject(node))
    label = solution.calculation.label(input).text(canvas.lang)
    return _plot(canvas, numbers([*points]), numbers([*points.values()]), inputs[input], label, symbol_of(node))


def _plot(canvas: Canvas, xs: Any, ys: Any, marked: Any, label: str, symbol: str, *, log: bool = False) -> str:
    log = log and bool((ys[np.isfinite(ys)] > 0).any())
    ends = {"first": figure(ys[0]), "last": figure(ys[-1]), "start": figure(xs[0], 16), "end": figure(xs[-1], 16)}
    drawable = np.isfinite(ys) & (ys > 0 if log else True)
    xs, ys = (xs[drawable], ys[drawable]) if drawable.any() else (xs[:1], np.zeros(1))
    heights = np.log10(ys) if log else ys
    if log:
        low, high = spread(float(np.floor(heights.min())), min(float(np.ceil(heights.max() + 1e-9)), 308))
    else:
        low, high = spread(min(float(heights.min()), 0), max(float(heights.max()), 0))
    up, top = powers(low, high) if log else ticks(low, high), canvas.y + 8
    x = Scale(*spread(float(xs[0]), float(xs[-1])), MARGIN + room_for(up), canvas.width - 2 * MARGIN)
    y = Scale(low, high, top + HEIGHT, top)
    grid(canvas, x, y, ticks(x.low, x.high, whole=True), up)

    here = np.flatnonzero(xs == float(marked)).tolist() if marked is not None else []
    evenly = np.linspace(0, len(xs) - 1, min(len(xs), MOST_POINTS)).round().astype(int)
    points = [(x(xs[n]), y(heights[n])) for n in sorted({*evenly, heights.argmin(), heights.argmax(), *here})]
    path = " ".join(f"{across:.1f},{down:.1f}" for across, down in points)
    canvas.add(element("polyline", points=path, fill="none", stroke=BLUE, stroke_width=2, stroke_linejoin="round"))
    if len(points) < MOST_DOTS:
        canvas.add(*(element("circle", cx=across, cy=down, r=2.5, fill=BLUE) for across, down in points))
    canvas.add(text((x.start + x.end) / 2, y.start + 29, label, "middle", SMALL + 1, opacity=QUIET))
    canvas.y = y.start + 40
    said = [canvas.say("description", **ends)]
    for n in here:
        across, down = x(xs[n]), y(heights[n])
        canvas.add(line(across, y.start, across, down, ORANGE, stroke_dasharray="3 3"), _dot(across, down))
        said.append(
            canvas.say(
                "marked", label=label, at=figure(xs[n], 16), value=f"{symbol} = ".lstrip(" =") + figure(ys[n], 12)
            )
        )
        canvas.add(_dot(MARGIN + 4.5, canvas.y + 10), text(MARGIN + 15, canvas.y + 10, said[-1]))
        canvas.y += 22
    if log:
        canvas.note(canvas.say("log"))
    return canvas.finished(" ".join(said))


def _dot(x: float, y: float) -> str:
    return element("circle", cx=x, cy=y, r=4.5, fill=ORANGE, class_="marked")
