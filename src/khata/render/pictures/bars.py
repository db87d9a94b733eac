"""Bars for a vector, such as probabilities: one may be marked, and a cut may part those kept from those dropped."""

from typing import Any

import numpy as np

from khata.render.pictures.svg import (
    BLUE,
    INK,
    MARGIN,
    ORANGE,
    QUIET,
    SMALL,
    Canvas,
    breadth,
    figure,
    line,
    numbers,
    rect,
    shortened,
    text,
    value_of,
)

MOST_BARS = 16
ROW, BAR = 24, 16


def draw(canvas: Canvas, values: Any, marked: Any = None, kept: Any = None, labels: Any = None) -> str:
    """Bars lie on their sides, so that every label has room on a phone. With a cut, or too many, the largest lead."""
    sizes = numbers(values).ravel()
    marked = None if marked is None else int(value_of(marked))
    is_kept = np.ones(len(sizes), bool) if kept is None else numbers(kept).ravel() != 0
    is_sorted = kept is not None or len(sizes) > MOST_BARS
    order = (np.lexsort((-sizes, ~is_kept)) if is_sorted else np.arange(len(sizes))).tolist()
    cut = int(is_kept.sum())
    rows = _rows(len(order), cut, order.index(marked) if marked in order else 0)
    names = {at: shortened(str(at if labels is None else value_of(labels)[at]), 12) for at in (order[n] for n in rows)}
    written = {at: figure(sizes[at]) for at in names}

    lengths = np.where(np.isfinite(sizes), sizes, 0)
    lengths = lengths / (abs(lengths).max() or 1)
    low, high = min(lengths.min(), 0), max(lengths.max(), 0)
    left = MARGIN + max(map(breadth, names.values())) + 8
    scale = (canvas.width - MARGIN - max(map(breadth, written.values())) - 6 - left) / (high - low or 1)
    zero = left - low * scale

    canvas.heading(canvas.subject(values))
    top = canvas.y
    for row, following in zip(rows, [*rows[1:], len(order)], strict=True):
        at, y = order[row], canvas.y + ROW / 2
        end, faded = zero + lengths[at] * scale, None if is_kept[at] else QUIET
        colour = ORANGE if at == marked else BLUE if is_kept[at] else INK
        paint = {"fill": colour, "fill_opacity": 0.85 if is_kept[at] else 0.2, "rx": 2}
        weight = 700 if at == marked else None
        canvas.add(
            text(left - 8, y, names[at], "end", opacity=faded, font_weight=weight),
            rect(min(zero, end), y - BAR / 2, abs(end - zero), BAR, **paint, class_="dropped" if faded else "bar"),
            text(max(zero, end) + 6, y, written[at], opacity=faded, font_weight=weight),
        )
        canvas.y += ROW
        if row + 1 == cut < len(order):
            _cut(canvas, float(sizes[is_kept].sum()), cut)
        if following > row + 1:
            canvas.add(text(zero + 6, canvas.y + ROW / 2, canvas.say("more", n=following - row - 1), opacity=QUIET))
            canvas.y += ROW
    canvas.add(line(zero, top, zero, canvas.y, stroke_opacity=0.5))
    listed = canvas.say("description", bars=", ".join(f"{names[at]}: {written[at]}" for at in names))
    return canvas.finished(listed + (" " + canvas.say("kept", n=cut, all=len(order)) if kept is not None else ""))


def _rows(count: int, cut: int, marked: int) -> list[int]:
    """All of them if they fit; otherwise the first, the marked one, and those on either side of the cut."""
    if count <= MOST_BARS:
        return list(range(count))
    around = range(max(cut - 2, 0), min(cut + 2, count)) if cut < count else ()
    return sorted({*range(MOST_BARS - 6), marked, *around})


def _cut(canvas: Canvas, total: float, count: int) -> None:
    words, y, right = canvas.say("cut", n=count, total=total), canvas.y + 9, canvas.width - MARGIN
    dashes = line(MARGIN, y, right - breadth(words, SMALL + 1) - 6, y, ORANGE, stroke_dasharray="5 4", class_="cut")
    canvas.add(dashes, text(right, y, words, "end", SMALL + 1, fill=ORANGE, font_weight=600))
    canvas.y += 18
