"""Boxes (x₁, y₁, x₂, y₂) as they lie on an image, y running down: two that overlap, or those that NMS keeps."""

from typing import Any

import numpy as np

from khata.render.pictures.axes import Scale, grid, room_for, spread, ticks
from khata.render.pictures.svg import BLUE, INK, MARGIN, ORANGE, QUIET, Canvas, breadth, figure, numbers, rect, text

MOST_BOXES = 40
TALLEST = 260


def draw(canvas: Canvas, boxes: Any, kept: Any = None) -> str:
    every = numbers(boxes).reshape(-1, 4)
    is_kept = np.ones(len(every), bool) if kept is None else numbers(kept).ravel() != 0
    is_pair = kept is None and len(every) == 2
    shown = sorted(np.argsort(~is_kept, kind="stable")[:MOST_BOXES].tolist())
    names = {at: "AB"[at] if is_pair else str(at) for at in shown}
    canvas.heading(canvas.say("pair" if is_pair else "title"))
    x, y = _plane(canvas, every[shown])

    def drawn(box: Any, **paint: Any) -> str:
        return rect(x(box[0]), y(box[1]), abs(x(box[2]) - x(box[0])), abs(y(box[3]) - y(box[1])), **paint)

    notes = [] if kept is None else [canvas.say("kept", n=int(is_kept.sum()), all=len(every))]
    if is_pair:
        overlap = np.concatenate([every[:, :2].max(0), every[:, 2:].min(0)])
        overlaps = bool((overlap[:2] < overlap[2:]).all())
        canvas.add(drawn(overlap, fill=INK, fill_opacity=0.2, class_="overlap") if overlaps else "")
        notes.append(canvas.say("overlap" if overlaps else "apart"))
    taken: list[tuple[float, float]] = []
    for at in shown:
        box, colour = every[at], INK if not is_kept[at] else ORANGE if is_pair and at else BLUE
        if is_kept[at]:
            canvas.add(drawn(box, fill=colour, fill_opacity=0.1, stroke=colour, stroke_width=2, class_="box"))
        else:
            canvas.add(
                drawn(box, fill="none", stroke=INK, stroke_opacity=0.55, stroke_dasharray="4 3", class_="dropped")
            )
        left, right = x(box[0]) + 5, x(box[2]) - 5 - breadth(names[at])
        corners = [(across, down) for down in (y(box[1]) + 11, y(box[3]) - 11) for across in (left, right)]
        for across, down in corners:  # a label takes the first corner of its box that no other has
            if all(abs(across - other) > 18 or abs(down - level) > 14 for other, level in taken):
                taken.append((across, down))
                faded = None if is_kept[at] else QUIET
                canvas.add(text(across, down, names[at], fill=colour, font_weight=700, opacity=faded))
                break
    if len(shown) < len(every):
        notes.append(canvas.say("some", n=len(shown), all=len(every)))
    canvas.y = y.end + 8
    for note in notes:
        canvas.note(note)
    listed = "; ".join(f"{name}: ({', '.join(map(figure, every[at]))})" for at, name in names.items())
    return canvas.finished(" ".join([canvas.say("description", boxes=listed), *notes]))


def _plane(canvas: Canvas, boxes: Any) -> tuple[Scale, Scale]:
    """Axes at one scale, so that areas look as they are, with a little room around the boxes."""
    (left, right), (top, bottom) = (
        spread(float(side.min()), float(side.max())) for side in (boxes[:, ::2], boxes[:, 1::2])
    )
    longer = max(right - left, bottom - top)
    pad_x, pad_y = (max(0.07 * longer, (0.4 * longer - side) / 2) for side in (right - left, bottom - top))
    (left, right), (top, bottom) = spread(left - pad_x, right + pad_x), spread(top - pad_y, bottom + pad_y)
    whole = longer >= 3
    across, down = ticks(left, right, 7, whole=whole), ticks(top, bottom, 7, whole=whole)
    start, below = MARGIN + room_for(down), canvas.y + 18
    scale = min((canvas.width - MARGIN - start) / (right - left), TALLEST / (bottom - top))
    x = Scale(left, right, start, start + scale * (right - left))
    y = Scale(top, bottom, below, below + scale * (bottom - top))
    grid(canvas, x, y, across, down)
    return x, y
