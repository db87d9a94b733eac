"""Convolution and pooling layers: the size of what comes out, what it costs, and how much of the image it sees."""

import numpy as np

from khata.graph import Node, added, ceil, equal, floor, maximum
from khata.locale import Unit
from khata.sheet import VECTOR, Draw, Inputs, Like, Sheet, calculation, convention, count, flag
from khata.topics.vision.windows import (
    area,
    exceeds_one,
    kernel_span,
    kernel_weights,
    sides,
    wider_field,
    window_count,
    write_output_size,
)

MOST_LAYERS = 300


def _write_span(s: Sheet, kernel: Node, dilation: Node) -> Node:
    if not exceeds_one(dilation):
        return kernel
    return s.step(
        "span", s.trap(kernel_span(kernel, dilation), dilation_dropped=kernel), "k_eff", aka="effective kernel"
    )


def _conv_layer(draw: Draw) -> Inputs:
    size, kernel = draw.pick(28, 32, 56, 64, 96, 112, 128, 224), draw.pick(3, 5, 7)
    inputs: Inputs = {"size": size, "kernel": kernel, "stride": draw.pick(1, 2, 2, 3), "padding": draw.whole(1, 3)}
    if draw.easy:
        return inputs
    inputs |= {"in_channels": draw.pick(3, 8, 16, 32), "out_channels": draw.pick(16, 24, 48, 64)}
    if not draw.hard:
        return inputs
    inputs |= {"size": [size, size + draw.pick(16, 32)], "dilation": draw.pick(2, 3), "bias": draw.chance(0.8)}
    return {**inputs, "in_channels": draw.pick(16, 32, 64), "groups": draw.pick(1, 4, 8)}


@calculation("conv", _conv_layer)
def conv(
    s: Sheet,
    size: Node = sides("n"),
    kernel: Node = sides("k"),
    stride: Node = sides("s", default=1),
    padding: Node = sides("p", default=0, least=0),
    dilation: Node = sides("d", default=1),
    in_channels: Node = count("C_in", default=None),
    out_channels: Node = count("C_out", default=None),
    groups: Node = count("g", default=1),
    bias: bool = flag(True),
) -> None:
    s.require(all(c.value % groups.value == 0 for c in (in_channels, out_channels) if c), "groups-divide")
    span = _write_span(s, kernel, dilation)
    s.require(span.value <= size.value + 2 * padding.value, "kernel-too-large", span=span)
    output = write_output_size(s, size, window_count(s, size, span, stride, padding, s.trap(floor, rounded_up=ceil)))
    s.check("last-fits", lambda: (output - 1) * stride + span <= size + 2 * padding)
    s.check("next-does-not", lambda: output * stride + span > size + 2 * padding)
    if s.has_all("params", "in_channels", "out_channels"):
        _costs(s, kernel_weights(s, kernel, in_channels, out_channels, groups), out_channels if bias else None, output)
    else:
        s.meaning("size", size=size, output=output)


def _costs(s: Sheet, weights: Node, biases: Node | None, places: Node) -> None:
    """Every weight is stored once, and used once at each of the places."""
    weights = s.step("weights", weights, "W")
    params = s.result("params", s.trap(weights + biases, bias_dropped=weights) if biases else weights, "P")
    macs = weights * area(places)
    macs = s.result("macs", s.trap(macs, flops_for_macs=lambda: 2 * macs), "M", Unit.MACS)
    s.meaning("cost", params=params, places=area(places), macs=macs)
    s.ask("output_size", "params", "macs")


def _upsampling_layer(draw: Draw) -> Inputs:
    size = draw.pick(4, 7, 8, 14, 16, 28, 32, 56)
    inputs: Inputs = {
        "size": size,
        "kernel": draw.pick(3, 4, 5),
        "stride": draw.pick(2, 2, 3),
        "padding": draw.pick(1, 2),
    }
    if draw.easy:
        return inputs
    inputs |= {"in_channels": draw.pick(16, 32, 64, 128), "out_channels": draw.pick(8, 12, 24, 48)}
    if not draw.hard:
        return inputs
    inputs |= {"size": [size, 2 * size], "output_padding": 1, "dilation": draw.pick(1, 2)}
    return {**inputs, "groups": draw.pick(1, 4), "bias": draw.chance(0.8)}


@calculation("transposed-conv", _upsampling_layer)
def transposed_conv(
    s: Sheet,
    size: Node = sides("n"),
    kernel: Node = sides("k"),
    stride: Node = sides("s", default=1),
    padding: Node = sides("p", default=0, least=0),
    output_padding: Node = sides("p_out", default=0, least=0),
    dilation: Node = sides("d", default=1),
    in_channels: Node = count("C_in", default=None),
    out_channels: Node = count("C_out", default=None),
    groups: Node = count("g", default=1),
    bias: bool = flag(True),
) -> None:
    s.require(all(c.value % groups.value == 0 for c in (in_channels, out_channels) if c), "groups-divide")
    s.require(output_padding < maximum(stride, dilation), "output-padding-too-large")
    span = _write_span(s, kernel, dilation)
    painted = s.step("painted", s.trap(size - 1, minus_one_dropped=size) * stride + span, "m")
    output = s.trap(painted - 2 * padding, padding_added=painted + 2 * padding, padding_once=painted - padding)
    if np.any(output_padding.value):
        output = s.trap(output + output_padding, output_padding_dropped=output)
    s.require(output.value > 0, "nothing-left")
    output = write_output_size(s, size, output)
    s.check("undone", lambda: equal((output - output_padding + 2 * padding - span) / stride + 1, size))
    if s.has_all("params", "in_channels", "out_channels"):
        weights = kernel_weights(s, kernel, in_channels, out_channels, groups)
        _costs(s, weights, out_channels if bias else None, s.trap(size, macs_per_output=output))
    else:
        s.meaning("size", size=size, output=output)


def _pool_layer(draw: Draw) -> Inputs:
    if draw.easy:
        return {"size": draw.whole(12, 128, 2), "kernel": draw.pick(2, 2, 3, 4)}
    inputs = {"size": draw.whole(13, 112), "kernel": draw.pick(3, 3, 4, 5), "stride": 2, "padding": draw.pick(0, 1)}
    if not draw.hard:
        return inputs
    return {**inputs, "size": [draw.whole(13, 56), draw.whole(57, 112)], "rounding": draw.pick("floor", "ceil")}


@calculation("pool", _pool_layer)
def pool(
    s: Sheet,
    size: Node = sides("n"),
    kernel: Node = sides("k"),
    stride: Node = sides("s", default=Like("kernel")),
    padding: Node = sides("p", default=0, least=0),
    rounding: str = convention("floor", "ceil"),
) -> None:
    overhang = stride.value - 1 if rounding == "ceil" else 0
    s.require(kernel.value <= size.value + 2 * padding.value + overhang, "kernel-too-large")
    output = window_count(s, size, kernel, stride, padding, ceil if rounding == "ceil" else floor)
    output = s.trap(output, stride_ignored=lambda: size + 2 * padding - kernel + 1)
    if rounding == "ceil" and np.any((output.value - 1) * stride.value >= size.value + padding.value):
        output = s.step("windows", output, "m")
        s.note("starts-outside")
        output = output - np.asarray(((output - 1) * stride >= size + padding).value, dtype=int).tolist()
    output = write_output_size(s, size, output)
    if rounding == "floor":
        s.check("last-fits", lambda: (output - 1) * stride + kernel <= size + 2 * padding)
        s.check("next-does-not", lambda: output * stride + kernel > size + 2 * padding)
    else:
        s.check("last-starts-inside", lambda: (output - 1) * stride < size + 2 * padding)
    s.meaning("size", size=size, output=output)


def _stack_of_layers(draw: Draw) -> Inputs:
    layers = draw.by_level(3, draw.pick(4, 5), 5)
    strides = [*draw.shuffled([2, *(draw.pick(1, 1, 2) for _ in range(layers - 2))]), draw.pick(1, 2)]
    inputs = {"kernels": [draw.pick(3, 3, 5, 7 if stride == 1 else 2) for stride in strides], "strides": strides}
    dilations = [draw.pick(1, 2, 4) if stride == 1 else 1 for stride in strides]
    return {**inputs, "dilations": dilations} if draw.hard else inputs


@calculation("receptive-field", _stack_of_layers)
def receptive_field(
    s: Sheet,
    kernels: Node = count("k", VECTOR, entries=MOST_LAYERS),
    strides: Node = count("s", VECTOR, entries=MOST_LAYERS),
    dilations: Node | None = count("d", VECTOR, default=None, entries=MOST_LAYERS),
) -> None:
    s.same_shape("kernels", "strides", "dilations")
    spans = kernels if dilations is None else _write_span(s, kernels, dilations)
    field = jump = Node(1)
    gains = []
    for layer, (span, stride) in enumerate(zip(spans, strides, strict=True)):
        gains.append((span - 1) * jump if layer else span - 1)
        next_jump = jump * stride if layer else stride
        field = s.trap(wider_field(s, field, span, jump), own_stride_used=field + (span - 1) * next_jump)
        field = s.result("fields", field, f"r_{layer}", each=True, title=s.say("steps", "fields", n=layer))
        jump = s.result("jumps", next_jump, f"j_{layer}", each=True, title=s.say("steps", "jumps", n=layer))
    s.check("one-sum", lambda: equal(added([Node(1), *gains]), field))
    s.meaning("sees", field=field, jump=jump)
    s.ask("jumps", "fields")


def _separable_layer(draw: Draw) -> Inputs:
    widths = draw.by_level(
        (3, 4, 6, 8, 10, 12, 16, 20, 30), (16, 24, 32, 48, 64, 96, 128, 256), (24, 96, 144, 192, 384, 576)
    )
    kernel = draw.by_level(3, draw.pick(3, 5), draw.pick(5, 7))
    return {"in_channels": draw.pick(*widths), "out_channels": draw.pick(*widths) * draw.pick(1, 2), "kernel": kernel}


@calculation("separable-conv", _separable_layer)
def separable_conv(
    s: Sheet,
    in_channels: Node = count("C_in"),
    out_channels: Node = count("C_out"),
    kernel: Node = sides("k"),
) -> None:
    standard = s.result("standard_macs", area(kernel) * in_channels * out_channels, "M_std", Unit.MACS)
    depthwise = s.step("depthwise", area(kernel) * in_channels, "M_dw", Unit.MACS)
    pointwise = s.step("pointwise", in_channels * out_channels, "M_pw", Unit.MACS)
    separable = s.trap(depthwise + pointwise, pointwise_dropped=depthwise, depthwise_dropped=pointwise)
    separable = s.result("separable_macs", separable, "M_sep", Unit.MACS)
    ratio = s.result("ratio", s.trap(separable / standard, ratio_inverted=lambda: standard / separable), "ρ")
    s.check("closed-form", lambda: equal(1 / out_channels + 1 / area(kernel), ratio))
    s.meaning("saves" if separable < standard else "no-saving", ratio=ratio)
    s.ask("standard_macs", "separable_macs", "ratio")
