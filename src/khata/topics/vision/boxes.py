"""Boxes, as a detector draws them: how much two of them overlap, and which of many to keep."""

from typing import Any

import numpy as np

from khata.graph import Node, constant, maximum, minimum, procedure, ranked
from khata.sheet import MATRIX, VECTOR, Draw, Either, Inputs, Sheet, calculation, convention, number

MOST_BOXES = 200

Corners = Node | list[Node]  # x1, y1, x2, y2: each a number, or a vector for many boxes at once


def _side(low: Node, high: Node, pixels: str) -> Node:
    return high - low + 1 if pixels == "inclusive" else high - low


def _box_area(box: Corners, pixels: str) -> Node:
    return _side(box[0], box[2], pixels) * _side(box[1], box[3], pixels)


def _shared_side(a: Corners, b: Corners, axis: int, pixels: str) -> Node:
    """Along x (0) or y (1). It is 0 where the boxes have a gap between them."""
    return maximum(0, _side(maximum(a[axis], b[axis]), minimum(a[axis + 2], b[axis + 2]), pixels))


def _two_boxes(draw: Draw) -> Inputs:
    scale = draw.by_level(1, 5, 10)
    x, y, width, height = draw.whole(0, 3), draw.whole(0, 3), draw.whole(4, 8), draw.whole(4, 8)
    right, down = draw.whole(1, width - 2), draw.whole(1, height - 2)
    a = [x, y, x + width, y + height]
    b = [x + right, y + down, x + width + draw.whole(0, 3), y + height + draw.whole(-1, 3)]
    inputs: Inputs = {"a": [scale * corner for corner in a], "b": [scale * corner for corner in b]}
    if draw.easy:
        return inputs
    inputs["threshold"] = draw.pick(0.3, 0.45, 0.5)
    return {**inputs, "pixels": draw.pick("continuous", "inclusive")} if draw.hard else inputs


@calculation("iou", _two_boxes)
def iou(
    s: Sheet,
    a: Node = number("a", VECTOR),
    b: Node = number("b", VECTOR),
    threshold: Node = number("τ", default=0.5, least=0, most=1),
    pixels: str = convention("continuous", "inclusive"),
) -> None:
    for name, box in (("a", a), ("b", b)):
        s.require(len(box) == 4 and (box.value[:2] <= box.value[2:]).all(), "not-a-box", name=name)
    s.assume("corners")
    width = s.step("width", _shared_side(a, b, 0, pixels), "w")
    height = s.step("height", _shared_side(a, b, 1, pixels), "h")
    shared = s.result("intersection", width * height, "I", aka="overlap, inter")
    first, second = s.step("area_a", _box_area(a, pixels), "A"), s.step("area_b", _box_area(b, pixels), "B")
    s.require(first or second, "no-area")
    both = first + second
    union = s.trap(both - shared, overlap_counted_twice=both, overlap_removed_twice=lambda: both - 2 * shared)
    union = s.result("union", union, "U")
    ratio = s.result("iou", shared / s.trap(union, divided_by_one_box=Either(first, second)), "IoU", aka="jaccard")
    suppressed = s.result("suppressed", ratio > threshold)
    s.check("inside-both", lambda: shared <= minimum(first, second))
    s.meaning("suppressed" if suppressed else "kept" if shared else "apart", iou=ratio, threshold=threshold)
    s.picture("boxes", boxes=[a, b], kept=None)
    s.ask("intersection", "union", "iou")


def _detections(draw: Draw) -> Inputs:
    """A row of boxes in which each overlaps the next, so that the order of the decisions matters."""
    side, boxes = draw.pick(8, 10, 12), draw.by_level(3, 4, 5)
    lefts = [0]
    for _ in range(boxes - 1):
        lefts.append(lefts[-1] + (draw.pick(2, 2, 5) if len(lefts) > 1 else 2))
    tops = [0] * boxes if draw.easy else [0, 0, *draw.vector(boxes - 2, 0, 1, 1)]
    corners = [[left, top, left + side, top + side] for left, top in zip(lefts, tops, strict=True)]
    inputs: Inputs = {"boxes": draw.shuffled(corners), "scores": draw.distinct(boxes, 0.3, 0.95, 0.05)}
    if draw.hard:
        return {**inputs, "threshold": draw.pick(0.4, 0.45), "pixels": draw.pick("continuous", "inclusive")}
    return {**inputs, "threshold": draw.pick(0.45, 0.55)}


def _overlaps(s: Sheet, edges: list[Node], areas: Node, best: int, others: list[int], pixels: str) -> Node:
    """The IoU of one box with each of some others."""
    j = s.step(f"others_{best}", others, f"j_{best}", title="others")
    a, b = [edge[best] for edge in edges], [edge[j] for edge in edges]
    width = s.step(f"widths_{best}", _shared_side(a, b, 0, pixels), f"w_{best}", title="widths")
    height = s.step(f"heights_{best}", _shared_side(a, b, 1, pixels), f"h_{best}", title="heights")
    shared = s.step(f"shared_{best}", width * height, f"I_{best}", title=s.say("steps", "shared", n=best))
    both = areas[best] + areas[j]
    union = s.trap(both - shared, overlap_counted_twice=both)
    return s.step(f"iou_{best}", shared / union, f"IoU_{best}", title=s.say("steps", "iou", n=best))


@procedure
def without(boxes: Any, *dropped: Any) -> Any:
    return [int(box) for box in boxes if not any(box in some for some in dropped)]


@procedure
def largest_iou(boxes: Any, extra: int) -> Any:
    """Among all pairs at once, by another route than the working takes."""
    low, high = boxes[:, :2], boxes[:, 2:] + extra
    shared = np.prod(np.maximum(np.minimum(high[:, None], high) - np.maximum(low[:, None], low), 0), -1)
    areas, pairs = np.prod(high - low, -1), np.triu_indices(len(boxes), 1)
    return np.max(shared[pairs] / (areas[:, None] + areas - shared)[pairs], initial=0)


@calculation("nms", _detections)
def nms(
    s: Sheet,
    boxes: Node = number("B", MATRIX, entries=4 * MOST_BOXES),
    scores: Node = number("s", VECTOR),
    threshold: Node = number("τ", default=0.5, least=0, most=1),
    pixels: str = convention("continuous", "inclusive"),
) -> None:
    s.require(boxes.shape[1] == 4 and (boxes.value[:, :2] <= boxes.value[:, 2:]).all(), "not-boxes")
    s.require(len(scores) == len(boxes), "one-score-a-box")
    s.assume("rules")
    order = s.trap(ranked(scores), not_sorted=list(range(len(boxes))), lowest_first=lambda: ranked(-scores))
    order = s.result("order", order, "o")
    edges: list[Node] = [
        s.step(edge, boxes[:, n], edge[0]) for n, edge in enumerate(("left", "top", "right", "bottom"))
    ]
    areas = s.step("areas", _box_area(edges, pixels), "A")
    s.require(sum(areas.value == 0) < 2, "no-area")
    waiting, dropped = order.value.tolist(), []
    for best in order.value:
        if best not in waiting and not s.slips("dropped-box-suppresses"):
            continue
        if not (others := [box for box in waiting if box != best]):
            break
        s.note("keep", box=best, others=others)
        dropped.append(constant(others)[_overlaps(s, edges, areas, best, others, pixels) > threshold])
        s.note("drop" if len(dropped[-1]) else "drop-none", boxes=dropped[-1], n=len(dropped[-1]))
        waiting = [box for box in others if box not in dropped[-1].value]
    chosen = s.result("kept", without(order, *dropped), "K")
    s.check("kept-apart", lambda: largest_iou(boxes[chosen], int(pixels == "inclusive")) <= threshold)
    s.meaning("left", kept=len(chosen), boxes=len(boxes))
    s.picture("boxes", boxes=list(boxes.value), kept=[box in chosen.value for box in range(len(boxes))])
    s.ask("kept")
