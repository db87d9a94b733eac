"""A product of shapes: (32, 784) × (784, 256) = (32, 256), also written (32×784)(784×256) = 32×256."""

import numpy as np

from khata.marking.working.amounts import Amount
from khata.marking.working.memory import Memory
from khata.notation.parser import CALL, GROUP, POWER, PRODUCT, SUM, Tree, ungrouped

Shape = tuple[int, ...]

MOST_AXES = 8
LONGEST = 200  # characters, for anything that is taken as shapes


def shapes_agree(left: Amount, right: Amount) -> bool:
    """Whether the right side is the shape of what the left makes."""
    stated = sizes(right.tree, right.memory)
    return stated is not None and stated in (outcome(left.tree, left.memory), left.node.shape)


def sizes(tree: Tree, memory: Memory) -> Shape | None:
    """The tree as one shape, if it could be one."""
    tree = ungrouped(tree)
    if tree.end - tree.start > LONGEST or tree.kind == SUM:
        return None
    if tree.kind == PRODUCT and set(tree.text) <= set("×*"):
        values = [getattr(Amount.of(part, memory), "value", None) for part in tree.parts]
    else:
        whole = Amount.of(tree, memory)
        values = whole.value.tolist() if whole and whole.node.ndim == 1 else []
    shape = tuple(size for size in values if type(size) is int and 0 < size < 2**31)
    return shape if 0 < len(shape) == len(values) <= MOST_AXES else None


def operands(tree: Tree, memory: Memory) -> list[Shape]:
    """The shapes that a sum or product is made of; none unless all its parts are shapes."""
    if tree.kind not in (SUM, PRODUCT) or tree.end - tree.start > LONGEST:
        return []
    found = [shape for part in tree.parts if (shape := outcome(part, memory) or sizes(part, memory))]
    return found if len(found) == len(tree.parts) else []


def outcome(tree: Tree, memory: Memory) -> Shape | None:
    """The shape that comes of multiplying, adding or transposing things of these shapes."""
    if tree.kind == GROUP:
        return outcome(tree.parts[0], memory)
    if (tree.kind == POWER and ungrouped(tree.parts[1]).text == "T") or (tree.kind, tree.text) == (CALL, "transpose"):
        turned = sizes(tree.parts[0], memory)
        return turned and (*turned[:-2], *turned[:-3:-1])
    shapes = operands(tree, memory)
    shape = shapes[0] if shapes else None
    for sign, other in zip(tree.text, shapes[1:], strict=False):
        shape = shape and (_multiplied if tree.kind == PRODUCT and sign != "⊙" else _broadcast)(shape, other)
    return shape


def _multiplied(a: Shape, b: Shape) -> Shape | None:
    if a[-1] != b[-2:][0]:
        return _broadcast(a, b) if a != b else None
    batch = _broadcast(a[:-2], b[:-2])
    return None if batch is None else (*batch, *a[-2:-1], *b[1:][-1:])


def _broadcast(a: Shape, b: Shape) -> Shape | None:
    try:
        return np.broadcast_shapes(a, b)
    except ValueError:
        return None
