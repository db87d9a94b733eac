"""Boxes, as a detector draws them: how much two of them overlap."""

from khata.graph import Node, maximum, minimum
from khata.sheet import VECTOR, Draw, Either, Inputs, Sheet, calculation, convention, number


def _side(low: Node, high: Node, pixels: str) -> Node:
    return high - low + 1 if pixels == "inclusive" else high - low


def _box_area(box: Node, pixels: str) -> Node:
    return _side(box[0], box[2], pixels) * _side(box[1], box[3], pixels)


def _shared_side(a: Node, b: Node, axis: int, pixels: str) -> Node:
    """Along x (0) or y (1). It is negative where the boxes have a gap between them."""
    return _side(maximum(a[axis], b[axis]), minimum(a[axis + 2], b[axis + 2]), pixels)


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
    width = s.step("width", maximum(0, _shared_side(a, b, 0, pixels)), "w")
    height = s.step("height", maximum(0, _shared_side(a, b, 1, pixels)), "h")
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
