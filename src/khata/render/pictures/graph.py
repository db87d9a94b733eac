"""The computational graph, left to right: each node's formula, value and gradient, and each edge's local gradient.

Values, gradients and local gradients carry `data-frame`, the frame of `graph_frames` in which each appears.
"""

from itertools import pairwise
from typing import Any, NamedTuple

import numpy as np

from khata.graph import Named, Node
from khata.graph.printer import plain
from khata.graph.spelling import formula
from khata.graph.terms import Symbol
from khata.render.document import harmless
from khata.render.pictures.diagram import Arrow, Box, Diagram
from khata.render.pictures.layout import layout
from khata.render.pictures.svg import (
    BLUE,
    INK,
    MARGIN,
    ORANGE,
    QUIET,
    SMALL,
    WIDTH,
    Canvas,
    breadth,
    element,
    figure,
    rect,
    shortened,
    text,
)

ROW = 18  # of lettering in a box, and between the arrows that arrive at one
PADDING = 8
BEND = 22  # the least room for an arrow to change height in
LONGEST = 30  # characters, on a line of a box
LONGEST_LABEL = 18


class Column(NamedTuple):
    approach: float  # where arrows level out, and carry their labels
    left: float
    right: float


def draw(canvas: Canvas, output: Node) -> str:
    diagram = Diagram(canvas.solution, output)
    boxes, arrows = diagram.boxes, diagram.arrows
    rows = [_rows(diagram, box) for box in boxes]
    labels = [_label(diagram, arrow) for arrow in arrows]
    number = {box.id: n for n, box in enumerate(boxes)}
    edges = [(number[arrow.source.id], number[arrow.target.id]) for arrow in arrows]
    arriving = [[e for e, (_, target) in enumerate(edges) if target == n] for n in range(len(boxes))]
    heights = [float(ROW * max(len(rows[n]), len(arriving[n])) + PADDING) for n in range(len(boxes))]
    placed = layout(heights, edges)

    columns, x = [], float(MARGIN)
    for at in range(max(placed.column) + 1):
        members = [n for n in range(len(boxes)) if placed.column[n] == at]
        links = [link for route in placed.routes for link in pairwise(route) if placed.column[link[1]] == at]
        drop = max((abs(placed.middle[start] - placed.middle[end]) for start, end in links), default=0)
        approach = x + (BEND + min(drop / 6, 60) if at else 0)
        left = approach + max((breadth(labels[e], SMALL) + 10 for n in members for e in arriving[n]), default=0)
        x = left + max(breadth(row) for n in members for row in rows[n]) + 2 * PADDING
        columns.append(Column(approach, left, x))
    canvas.width = max(WIDTH, x + MARGIN)
    canvas.heading(canvas.say("title", output=shortened(diagram.output.symbol, LONGEST_LABEL)))
    ys = [canvas.y + middle for middle in placed.middle]

    for n, box in enumerate(boxes):
        for port, e in enumerate(sorted(arriving[n], key=lambda e: ys[placed.routes[e][-2]])):
            stops = [(columns[placed.column[slot]], ys[slot]) for slot in placed.routes[e]]
            stops[-1] = stops[-1][0], ys[n] + _spread(len(arriving[n])) * (port - (len(arriving[n]) - 1) / 2)
            canvas.add(_arrow(diagram, arrows[e], labels[e], stops))
        is_cut = len(arriving[n]) < len(box.operands)
        canvas.add(_box(diagram, box, rows[n], columns[placed.column[n]], ys[n], heights[n], is_cut=is_cut))
    canvas.y = max(y + height / 2 for y, height in zip(ys, [*heights, *[0] * len(ys)], strict=False)) + 12
    _legend(canvas, diagram, labels)
    listed = "; ".join(" ".join(lines) for lines in rows)
    return canvas.finished(canvas.say("description", n=len(boxes), nodes=listed))


def _spread(arrows: int) -> float:
    return 24 if arrows == 2 else ROW


def _rows(diagram: Diagram, box: Box) -> list[str]:
    """Its name and operation, its value, and its gradient."""
    name = shortened(plain(Symbol(box.node.symbol)), LONGEST_LABEL)
    rows = [name if box.work is None else shortened(f"{name} = {plain(box.formula)}", LONGEST)]
    rows.append(f"→ {_brief(box.node.value, LONGEST)}")
    return rows if diagram.gradients is None else [*rows, f"← {_brief(diagram.gradients[box.node], LONGEST)}"]


def _brief(value: Any, most: int) -> str:
    """A value if there is room for it, and otherwise its shape."""
    if not np.ndim(value):
        return figure(value, 11)
    if value.size <= most // 2:
        for room in (7, 5):
            rows = [", ".join(figure(entry, room) for entry in row) for row in np.atleast_2d(value)]
            if len(written := f"({'; '.join(rows)})") <= most:
                return written
    return f"[{' × '.join(map(str, value.shape))}]" if value.ndim > 1 else f"({figure(value[0], 7)}, …)"


def _label(diagram: Diagram, arrow: Arrow) -> str:
    """The local gradient; where that would be a whole Jacobian, the rule that stands for it."""
    if diagram.gradients is None:
        return ""
    if (local := arrow.local()) is not None:
        return f"×{written}" if not (written := _brief(local.value, LONGEST_LABEL)).startswith("−") else f"×({written})"
    share = arrow.share(Named("upstream", "∇", diagram.gradients[arrow.target.node]))
    rule = plain(formula(share)) if share.op else ""
    return rule if len(rule) <= LONGEST_LABEL else ""


def _box(diagram: Diagram, box: Box, rows: list[str], column: Column, y: float, height: float, *, is_cut: bool) -> str:
    is_output = box.node is diagram.output
    outline = rect(
        column.left,
        y - height / 2,
        column.right - column.left,
        height,
        rx=6,
        fill=INK if box.work is None else BLUE,
        fill_opacity=0.04 if box.work is None else 0.09,
        stroke=INK if box.work is None else BLUE,
        stroke_opacity=0.4 if box.work is None else None,
        stroke_width=2 if is_output else None,
        stroke_dasharray="4 3" if is_cut else None,
    )
    styles: list[dict[str, Any]] = [
        {"class_": "name", "font_weight": 600},
        {"class_": "value", "data_frame": diagram.value_frame(box)},
        {"class_": "gradient", "data_frame": diagram.gradient_frame(box), "fill": ORANGE, "font_weight": 600},
    ]
    top = y - ROW * (len(rows) - 1) / 2
    lettering = [text(column.left + PADDING, top + ROW * n, row, **styles[n]) for n, row in enumerate(rows)]
    return element("g", outline + "".join(lettering), id=box.id, class_="node", data_name=harmless(box.node.name))


def _arrow(diagram: Diagram, arrow: Arrow, label: str, stops: list[tuple[Column, float]]) -> str:
    """Level across each column, with a bend between one and the next."""
    path = f"M{stops[0][0].right:.1f} {stops[0][1]:.1f}"
    for (start, y0), (end, y1) in pairwise(stops):
        half = (start.right + end.approach) / 2
        path += f"H{start.right:.1f}C{half:.1f} {y0:.1f} {half:.1f} {y1:.1f} {end.approach:.1f} {y1:.1f}"
    end, y = stops[-1]
    marks = element(
        "path", d=f"{path}H{end.left - 6:.1f}", fill="none", stroke=INK, stroke_opacity=0.5, stroke_width=1.2
    )
    marks += element("path", d=f"M{end.left - 0.5:.1f} {y:.1f}l-6 -3v6z", fill_opacity=0.6, class_="head")
    if label:
        frame = diagram.gradient_frame(arrow.source)
        marks += text(
            end.left - 8, y - 8, label, "end", SMALL, fill=BLUE, font_weight=600, class_="local", data_frame=frame
        )
    return element("g", marks, id=arrow.id, class_="edge")


def _legend(canvas: Canvas, diagram: Diagram, labels: list[str]) -> None:
    keys = [("→", "value", INK)]
    keys += [("←", "gradient", ORANGE)] if diagram.gradients is not None else []
    keys += [(sign, key, BLUE) for sign, key in (("×", "local"), ("∇", "upstream")) if sign in "".join(labels)]
    for sign, key, colour in keys:
        words, y = canvas.say(key, output=shortened(diagram.output.symbol, 6)), canvas.y + ROW / 2
        canvas.add(text(MARGIN + 6, y, sign, "middle", fill=colour, font_weight=600))
        canvas.add(text(MARGIN + 20, y, words, size=SMALL + 1, opacity=QUIET))
        canvas.y += ROW
    if diagram.is_grouped:
        canvas.note(canvas.say("grouped"))
    if len(diagram.boxes) < diagram.size:
        canvas.note(canvas.say("some", n=len(diagram.boxes), all=diagram.size))
