"""A product of shapes: (32, 784) × (784, 256) = (32, 256), also written (32×784)(784×256) = 32×256."""

import numpy as np

from khata.marking.working.amounts import Amount
from khata.notation.parser import CALL, GROUP, POWER, PRODUCT, SUM, Tree, ungrouped

Shape = tuple[int, ...]


def shapes_agree(left: Amount, right: Amount) -> bool:
    """Whether the right side is the shape of what the left makes."""
    stated = sizes(right.tree, right)
    return stated is not None and stated in (outcome(left.tree, left), left.node.shape)


def sizes(tree: Tree, amount: Amount) -> Shape | None:
    """The tree as a shape, if it could be one."""
    tree = ungrouped(tree)
    if tree.kind == PRODUCT and set(tree.text) <= set("×*"):
        found = [Amount.of(part, amount.memory) for part in tree.parts[:8]]
        values = [size.value if size else None for size in found]
    else:
        whole = Amount.of(tree, amount.memory)
        values = whole.value.tolist() if whole and whole.node.ndim == 1 and not tree.kind == SUM else []
    return tuple(values) if values and all(type(size) is int and size > 0 for size in values) else None  # type: ignore[arg-type]


def outcome(tree: Tree, amount: Amount) -> Shape | None:
    """The shape that comes of multiplying, adding or transposing things of these shapes."""
    if tree.kind == GROUP and (shape := outcome(tree.parts[0], amount)):
        return shape
    if (tree.kind == POWER and ungrouped(tree.parts[1]).text == "T") or (tree.kind, tree.text) == (CALL, "transpose"):
        shape = outcome(tree.parts[0], amount)
        return shape and (*shape[:-2], *shape[:-3:-1])
    if tree.kind not in (SUM, PRODUCT):
        return sizes(tree, amount)
    shape, *others = (outcome(part, amount) or sizes(part, amount) for part in tree.parts[:8])
    for sign, other in zip(tree.text, others, strict=False):
        if shape is None or other is None:
            return None
        shape = _multiplied(shape, other) if tree.kind == PRODUCT and sign != "⊙" else None or _broadcast(shape, other)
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
