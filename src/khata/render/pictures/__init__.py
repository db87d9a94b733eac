"""A solution's pictures as SVG, each good both as a file and inline under a strict content security policy.

Ink is `currentColor` and nothing paints the background, so a picture follows its page from light to dark. A root's
classes are `khata-drawing` and its kind, such as `khata-bars`. Most are 340 px wide; a graph or a deep network may be
wider, and should scroll rather than shrink.
"""

from collections.abc import Callable
from typing import Any

import numpy as np

from khata.graph import strict
from khata.locale import language
from khata.render.pictures import bars, boxes, curves, frames, graph, heatmap, network
from khata.render.pictures.diagram import Diagram
from khata.render.pictures.svg import Canvas
from khata.sheet import Solution

KINDS: dict[str, Callable[..., str]] = {
    "bars": bars.draw,
    "heatmap": heatmap.draw,
    "curve": curves.curve,
    "sweep": curves.sweep,
    "boxes": boxes.draw,
    "network": network.draw,
    "graph": graph.draw,
}


def drawings(solution: Solution, lang: str | None = None) -> list[str]:
    """An SVG document for each picture that the calculation offered."""
    lang = language(lang)
    with np.errstate(all="ignore"):  # an entry too small or too large to draw is no error
        return [KINDS[kind](Canvas(kind, solution, lang), **parts) for kind, parts in solution.sheet.pictures]


def graph_frames(solution: Solution, lang: str | None = None) -> list[dict[str, Any]]:
    """The two passes over a solution's graph picture, as plain JSON. Empty if it has no such picture.

    A frame has its `pass`, a sentence as `text`, a line as `maths` and as `mathml`, and the ids of the elements `lit`.
    In frame n, show the picture's elements whose `data-frame` is at most n, and hide the others that have one.
    """
    for kind, parts in solution.sheet.pictures:
        if kind == "graph":
            with strict():
                return frames.frames(Diagram(solution, **parts), language(lang))
    return []
