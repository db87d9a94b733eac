"""The arithmetic of a window that slides over an image. A size is one number for a square, or (height, width)."""

from typing import Any

import numpy as np

from khata.graph import Node, Operation, Value, floor
from khata.locale import Message, Words
from khata.sheet import SCALAR, VECTOR, Sheet
from khata.sheet.kinds import REQUIRED
from khata.sheet.numeric import Numbers

LONGEST_SIDE = 10**10  # up to here a quotient of two sides is never mistaken for a whole number

_say = Words("topics/vision/windows")


class Sides(Numbers):
    def read(self, name: str, given: Any) -> Value:
        value = super().read(name, given)
        if np.size(value) > 2:
            raise self.refusal(name, given)
        return value[0] if np.shape(value) == (1,) else value

    def expects(self) -> Message:
        return _say("sides", least=self.bounds["least"], most=self.bounds["most"])


def sides(symbol: str, *, default: Any = REQUIRED, least: int = 1, most: int = LONGEST_SIDE) -> Any:
    bounds: dict[str, float | None] = {"least": least, "most": most}
    return Sides(symbol, SCALAR | VECTOR, default, whole=True, unit=None, entries=100, bounds=bounds)


def area(size: Node) -> Node:
    return size[0] * size[1] if size.ndim else size**2


def exceeds_one(setting: Node) -> bool:
    return bool(np.any(setting.value > 1))


def kernel_span(kernel: Node, dilation: Node) -> Node:
    """How far a kernel reaches once dilation has spread its taps."""
    return dilation * (kernel - 1) + 1 if exceeds_one(dilation) else kernel


def window_count(s: Sheet, size: Node, span: Node, stride: Node, padding: Node, rounding: Operation = floor) -> Node:
    """The first window, and one more for each stride that there is room for."""
    first = s.trap(1, plus_one_dropped=0)
    return rounding((size + s.trap(2 * padding, padding_once=padding) - span) / stride) + first


def kernel_weights(s: Sheet, kernel: Node, in_channels: Node, out_channels: Node, groups: Node) -> Node:
    """Each filter covers the kernel's area on every input channel of its group."""
    depth = in_channels / s.trap(groups, groups_dropped=1) if exceeds_one(groups) else in_channels
    return area(kernel) * s.trap(depth, in_channels_dropped=1) * out_channels


def wider_field(s: Sheet, field: Node | int, span: Node, jump: Node | int) -> Node:
    """A layer's extra taps lie one jump apart on the input image."""
    return field + (span - 1) * s.trap(jump, jump_dropped=1)


def write_output_size(s: Sheet, size: Node, output: Node) -> Node:
    """A square that stays square is answered with one number, even if a setting was given as a pair."""
    if output.ndim > size.ndim and output.value[0] == output.value[1]:
        output = s.step("both_sides", output, "n_hw", title=_say("both-sides"))[0]
    return s.result("output_size", output, "n_out", aka="out, output, o", title=_say("output-size"))
