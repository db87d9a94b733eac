"""Scales with round ticks, and the faint grid that curves and boxes are drawn on."""

import math
from typing import NamedTuple

from khata.locale.numbers import Figures, figures
from khata.render.pictures.svg import QUIET, SMALL, Canvas, breadth, line, text

Ticks = dict[float, str]


class Scale(NamedTuple):
    """Values from `low` to `high`, laid between the pixels `start` and `end`."""

    low: float
    high: float
    start: float
    end: float

    def __call__(self, value: float) -> float:
        return self.start + (value / 2 - self.low / 2) / (self.high / 2 - self.low / 2) * (self.end - self.start)


def spread(low: float, high: float) -> tuple[float, float]:
    """A range that has some width, even around values that are all the same."""
    size = max(abs(low), abs(high))
    if high - low > max(size * 1e-9, 1e-300):
        return low, high
    return (low - size / 2, high + size / 2) if size > 1e-290 else (0, 1)


def ticks(low: float, high: float, most: int = 5, *, whole: bool = False) -> Ticks:
    """Multiples of 1, 2 or 5 times a power of ten, with their labels."""
    rough = max(high / most - low / most, 1 if whole else 0)
    power = 10.0 ** math.floor(math.log10(rough))
    step = next(power * factor for factor in (1, 2, 5, 10) if power * factor >= rough * 0.999)
    multiples = range(math.ceil(low / step - 1e-9), math.floor(high / step + 1e-9) + 1)
    return {n * step: str(figures(n * step, 12 if step > 1e-5 or abs(n) > 1000 else 4)) for n in multiples}


def powers(low: float, high: float) -> Ticks:
    """Ticks for a scale of logarithms."""
    labels = ticks(low, high, 6, whole=True)
    return {at: str(figures(10.0**at) if abs(at) < 4 else Figures("1", round(at))).removeprefix("1×") for at in labels}


def room_for(labels: Ticks) -> float:
    return max((breadth(label, SMALL) for label in labels.values()), default=0) + 7


def grid(canvas: Canvas, x: Scale, y: Scale, across: Ticks, up: Ticks) -> None:
    """Rules at every tick. The labels across go on the side where `y` starts."""
    outside = y.start + math.copysign(12, y.start - y.end)
    for at, label in up.items():
        canvas.add(line(x.start, y(at), x.end, y(at), stroke_opacity=0.13))
        canvas.add(text(x.start - 7, y(at), label, "end", SMALL, opacity=QUIET))
    free = -math.inf
    for at, label in across.items():
        canvas.add(line(x(at), y.start, x(at), y.end, stroke_opacity=0.13))
        half = breadth(label, SMALL) / 2
        if (middle := min(x(at), canvas.width - half)) - half > free:
            canvas.add(text(middle, outside, label, "middle", SMALL, opacity=QUIET))
            free = middle + half + 4
    canvas.add(line(x.start, y.start, x.end, y.start, stroke_opacity=0.5))
    canvas.add(line(x.start, y.start, x.start, y.end, stroke_opacity=0.5))
