"""Shapes: how two of them broadcast, and how much memory one takes."""

from fractions import Fraction
from typing import Any

import numpy as np

from khata.graph import Node, Value, ceil, constant, equal, procedure, product
from khata.locale import Unit
from khata.sheet import VECTOR, Draw, Inputs, Sheet, calculation, dtype
from khata.sheet.kinds import REQUIRED
from khata.sheet.numeric import Numbers

MOST_AXES = 32


class Shape(Numbers):
    """The size of each axis. As in PyTorch, an axis may be empty and a scalar's shape is ()."""

    def read(self, name: str, given: Any) -> Value:
        is_scalar = isinstance(given, str | list | tuple) and str(given).replace(" ", "") in ("()", "[]")
        return np.array([], dtype=object) if is_scalar else super().read(name, given)

    def typed(self, value: Any) -> str:
        return super().typed(value) or "()"


def _shape(symbol: str) -> Any:
    return Shape(symbol, VECTOR, REQUIRED, whole=True, unit=None, entries=MOST_AXES, bounds={"least": 0})


@procedure
def padded(shape: Any, axes: int, left: bool = True) -> Any:
    ones = [1] * (axes - len(shape))
    return [*ones, *shape] if left else [*shape, *ones]


@procedure
def stretched(a: Any, b: Any) -> Any:
    return np.where(np.equal(a, 1), b, a)


@procedure
def by_numpy(a: Any, b: Any) -> Any:
    return np.array(np.broadcast_shapes(tuple(a), tuple(b)), dtype=object)


def _two_shapes(draw: Draw) -> Inputs:
    full = draw.shuffled([2, 3, 4, 5, 6, 8, 10, 16, 32])[: draw.by_level(2, 3, 4)]
    a, b = [*full[:-1], 1], full[1:]
    if not draw.easy:
        a, b = ([full[0], 1, *full[2:]], [*full[1:-1], 1]) if draw.chance() else (a, [1, *full[2:]])
    a, b = draw.shuffled([a, b])
    return {"a": a, "b": b}


@calculation("broadcast", _two_shapes)
def broadcast(s: Sheet, a: Node = _shape("a"), b: Node = _shape("b")) -> None:
    for n, m in zip(reversed(a.value), reversed(b.value), strict=False):
        s.require(n == m or 1 in (n, m), "clash", n=n, m=m)
    axes, left = max(len(a), len(b)), s.trap(True, aligned_from_left=False)
    first, second = (
        s.step("padded", padded(given, axes, left), symbol) if len(given) < axes else given
        for given, symbol in ((a, "a′"), (b, "b′"))
    )
    joint = s.trap(stretched(first, second), longer_shape_kept=a if len(a) >= len(b) else b)
    sizes = zip(range(axes), first.value, second.value, joint.value, strict=True)
    s.table("axes", ["axis", "a", "b", "result"], [list(row) for row in sizes])
    shape = s.result("shape", joint, "c")
    s.check("numpy", lambda: equal(by_numpy(a, b), shape))
    entries = [int(np.prod(node.value)) for node in (a, b, shape)]
    s.meaning("grows" if entries[2] > max(entries[:2]) else "fits", a=entries[0], b=entries[1], entries=entries[2])


def _tensor(draw: Draw) -> Inputs:
    if draw.easy:
        return {"shape": [draw.pick(16, 32, 64, 100, 128, 256, 512), draw.pick(10, 64, 128, 256, 768, 784, 1024)]}
    batch, side = draw.pick(8, 16, 32, 64, 128), draw.pick(28, 32, 56, 64, 128, 224)
    images, sequences = [batch, draw.pick(3, 16, 64), side, side], [batch, draw.pick(128, 512, 2048), 16 * side]
    formats = ("bf16", "int8", "int4") if draw.hard else ("fp32", "fp16")
    return {"shape": draw.pick(images, sequences), "dtype": draw.pick(*formats)}


@calculation("tensor-memory", _tensor)
def tensor_memory(s: Sheet, shape: Node = _shape("n"), dtype: Node = dtype("fp32")) -> None:
    work = product(shape) if len(shape) > 1 else shape[0] if len(shape) else constant(1)
    if len(shape) > 1 and shape.value[0] not in (2, 4):  # a half or a quarter is likelier to be the wrong dtype
        work = s.trap(work, first_axis_dropped=product(shape[1:]))
    elements = s.result("elements", work, "N", aka="numel, entries")
    size = s.result("bytes", elements * dtype, "M", Unit.BYTES, aka="memory, size")
    s.check("in-bits", lambda: equal(ceil(elements * Fraction(8 * dtype.value) / 8), size))
    s.meaning("takes", size=size, elements=elements)
