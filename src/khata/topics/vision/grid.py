"""The values that a convolution or a pooling gives on a small grid, window by window."""

from typing import Any

import numpy as np
from numpy.lib.stride_tricks import sliding_window_view

from khata.graph import Node, Operation, equal, largest, mean, paper, reshape, total
from khata.graph.terms import Binding, call, infix
from khata.sheet import MATRIX, VECTOR, Draw, Inputs, Like, Sheet, calculation, choice, convention, number
from khata.topics.vision.windows import sides

MOST_PIXELS = 20_000
MOST_READS = 2_000_000  # windows × the entries of one

_VIEW = "np.lib.stride_tricks.sliding_window_view"


def _windows(image: Any, shape: tuple[int, int], down: int, across: int) -> Any:
    """At each place of the output, the entries of its window in a row."""
    view = sliding_window_view(image, shape)[::down, ::across]
    return view.reshape(*view.shape[:2], -1)


def _pooling(name: str, reduce: Any, method: str, spell: Any = None) -> Operation:
    code = f"{_VIEW}({{0}}, {{1}})[::{{2}}, ::{{3}}].{method}((2, 3))"
    return Operation(name, lambda *given: reduce(_windows(*given), -1), call(name), code, spell=spell, operands=1)


# fmt: off
correlate = Operation(
    "correlate", lambda x, k, *strides: paper.matmul(_windows(x, k.shape, *strides), k.ravel()),
    infix(" ⋆ ", Binding.PRODUCT), f"np.tensordot({_VIEW}({{0}}, np.shape({{1}}))[::{{2}}, ::{{3}}], {{1}})",
    spell=lambda x, k, *strides: _windows(x, k.shape, *strides) @ k.ravel(), operands=2)
maxpool = _pooling("maxpool", np.max, "max")
avgpool = _pooling("avgpool", paper.mean, "mean",
                   lambda x, shape, *strides: _windows(x, shape, *strides).sum(-1) / (shape[0] * shape[1]))
pad = Operation("pad", lambda x, rows, columns, fill: np.pad(x, [[rows], [columns]], constant_values=fill),
                call("pad"), "np.pad({0}, [[{1}], [{2}]], constant_values={3})", operands=1)
flip = Operation("flip", np.flip, call("flip"), "np.flip({0})", moves=True, spell=np.flip)
# fmt: on


def _pair(setting: Node, down: int | None = None) -> tuple[int, ...]:
    """Down and across. A signal has one row, so it fixes `down` and a lone number applies only along it."""
    return tuple(setting.value) if setting.ndim else (setting.value if down is None else down, setting.value)


def _require_fit(s: Sheet, grid: Node, shape: Any, strides: Any, margins: Any) -> None:
    padded, name = np.add(grid.shape, np.multiply(2.0, margins)), "kernel" if "kernel" in s.inputs else "window"
    s.require(padded >= shape, "too-small", name=name)
    reads = np.prod((padded - shape) // strides + 1) * np.prod(shape)
    s.require(padded.prod() <= 2 * MOST_PIXELS and reads <= MOST_READS, "too-large", name=name)


def _pooled(s: Sheet, grid: Node, shape: Any, strides: Any, is_max: bool) -> tuple[Node, Node]:
    """The whole output, and its first entry worked out alone."""
    pool, other = (maxpool, avgpool) if is_max else (avgpool, maxpool)
    output = s.trap(pool, other_pooling=other)(grid, Node(shape), *strides)
    if not is_max:
        output = s.trap(output, sum_not_averaged=output * (shape[0] * shape[1]))
    return output, (largest if is_max else mean)(grid[: shape[0], : shape[1]])


def _filtered(s: Sheet, grid: Node, kernel: Node, strides: Any, sliding: str) -> tuple[Node, Node]:
    """The whole output, and its first entry worked out alone."""
    kernel = s.step("flipped", flip(kernel), "K′") if sliding == "flipped" else kernel
    output = correlate(grid, s.trap(kernel, kernel_transposed=kernel.T), *strides)
    return output, total(grid[: kernel.shape[0], : kernel.shape[1]] * kernel)


def _small_image(draw: Draw) -> Inputs:
    if draw.chance(0.3):
        image = draw.matrix(4, 4, 0, 9, 1)
        inputs = {"image": image, "window": 2, "pooling": "max" if draw.easy else draw.pick("max", "average")}
        return {**inputs, "window": 3, "stride": 1} if draw.hard else inputs
    side, taps = draw.by_level((3, 2), (4, 3), (4, 3))
    kernel = draw.matrix(taps, taps, -1, 2, 1)
    kernel[0][0], kernel[-1][-1] = draw.pick((1, -1), (2, 1), (-1, 1))
    inputs = {"image": draw.matrix(side, side, 0, 4, 1), "kernel": kernel}
    if draw.easy:
        return inputs
    inputs["bias"] = draw.pick(-2, -1, 1, 2)
    return (
        {**inputs, "stride": 2, "padding": 1, "sliding": draw.pick("plain", "plain", "flipped")}
        if draw.hard
        else inputs
    )


@calculation("convolve", _small_image)
def convolve(
    s: Sheet,
    image: Node = number("X", VECTOR | MATRIX, entries=MOST_PIXELS),
    kernel: Node | None = number("K", MATRIX, default=None, entries=MOST_PIXELS),
    window: Node = sides("k", default=None, most=MOST_PIXELS),
    pooling: str | None = choice("max", "average", default=None, spellings={"avg": "average", "mean": "average"}),
    stride: Node | None = sides("s", default=Like("window"), most=MOST_PIXELS),
    padding: Node = sides("p", default=0, least=0, most=MOST_PIXELS),
    bias: Node = number("b", default=0),
    sliding: str = convention("plain", "flipped", when="kernel"),
) -> None:
    s.either("kernel", "window")
    s.needs("pooling", "window")
    is_signal, is_max = image.ndim == 1, kernel is None and pooling != "average"
    grid = reshape(image, Node((1, -1))) if is_signal else image
    shape = _pair(window, 1 if is_signal else None) if kernel is None else kernel.shape
    strides, margins = (1, 1) if stride is None else _pair(stride), _pair(padding, 0 if is_signal else None)
    _require_fit(s, grid, shape, strides, margins)
    s.require(not is_max or np.less(margins, shape).all(), "only-padding")
    s.assume("max" if is_max else "average" if kernel is None else "stride-one" if stride is None else "zeros")
    if any(margins):
        grid = s.step("padded", pad(grid, *margins, -np.inf if is_max else 0), "X′")
    if kernel is None:
        output, first = _pooled(s, grid, shape, strides, is_max)
    else:
        output, first = _filtered(s, grid, kernel, strides, sliding)
    output = s.trap(output + bias, bias_dropped=output) if bias else output
    output = s.result("output", output[0] if is_signal and len(output) == 1 else output, "Y")
    s.check("first-window", lambda: equal(first + bias if bias else first, output[(0,) * output.ndim]))
    s.meaning("pooled" if kernel is None else "matched", largest=largest(output))
    s.picture("heatmap", values=output)
