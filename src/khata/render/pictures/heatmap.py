"""A matrix as shaded cells, such as attention weights. The stronger a cell's colour, the larger its entry."""

from typing import Any

import numpy as np

from khata.render.pictures.svg import BLUE, INK, MARGIN, ORANGE, QUIET, SMALL, Canvas, figure, numbers, rect, text

MOST_SIDE = 32  # cells; past this, each stands for a block of entries
MOST_LETTERED = 8  # columns that have room for their numbers
WIDEST_CELL, TALLEST_CELL = 64, 40
DEEPEST = 0.62  # the opacity of the largest entry: lettering must still show on it


def draw(canvas: Canvas, values: Any) -> str:
    entries = np.atleast_2d(numbers(values))
    (rows, columns), shown = entries.shape, np.where(np.isfinite(entries), entries, 0)
    low, high = shown.min(), shown.max()
    starts = [np.arange(0, side, -(-side // MOST_SIDE)) for side in entries.shape]
    pooled = _block_means(shown / (max(-low, high) or 1), starts)
    pooled /= abs(pooled).max() or 1
    is_pooled = pooled.shape != entries.shape
    is_lettered = columns <= MOST_LETTERED and rows <= 2 * MOST_LETTERED

    canvas.heading(canvas.subject(values))
    left, top = MARGIN + (7 * len(str(rows - 1)) + 8 if rows > 1 else 0), canvas.y + 16
    width = min(WIDEST_CELL, (canvas.width - MARGIN - left) / pooled.shape[1])
    height = min(width, TALLEST_CELL, 420 / pooled.shape[0]) if rows > 1 else TALLEST_CELL
    gap, size = 2 if min(width, height) > 20 else 0.5, SMALL + 1 if width > 50 else SMALL
    for (i, j), share in np.ndenumerate(pooled):
        x, y, is_masked = left + j * width, top + i * height, not is_pooled and not np.isfinite(entries[i, j])
        colour = INK if is_masked or not share else BLUE if share > 0 else ORANGE
        depth = 0.05 + abs(share) * ((DEEPEST if is_lettered else 1) - 0.05)
        canvas.add(rect(x, y, width - gap, height - gap, rx=gap, fill=colour, fill_opacity=depth))
        if is_lettered:
            written = figure(entries[i, j], int(width / 7.2))
            canvas.add(text(x + width / 2 - 1, y + height / 2 - 1, written, "middle", size))
    for j in range(0, pooled.shape[1], int(np.ceil((7 * len(str(columns)) + 8) / width))):
        canvas.add(
            text(left + (j + 0.5) * width - gap / 2, top - 10, str(starts[1][j]), "middle", SMALL, opacity=QUIET)
        )
    for i in range(0, pooled.shape[0] if rows > 1 else 0, int(np.ceil(16 / height))):
        canvas.add(text(left - 7, top + (i + 0.5) * height - gap / 2, str(starts[0][i]), "end", SMALL, opacity=QUIET))
    canvas.y = top + height * pooled.shape[0] + 4
    extent = canvas.say("signed" if low < 0 else "range", low=figure(low), high=figure(high))
    if not is_lettered:
        canvas.note(extent)
    if is_pooled:
        canvas.note(canvas.say("pooled", rows=rows, columns=columns))
    return canvas.finished(f"{canvas.say('description', rows=rows, columns=columns)} {extent}")


def _block_means(entries: Any, starts: list[Any]) -> Any:
    sums = np.add.reduceat(np.add.reduceat(entries, starts[0], 0), starts[1], 1)
    return sums / np.outer(*(np.diff([*begins, side]) for begins, side in zip(starts, entries.shape, strict=True)))
