"""A whole convolutional network, layer by layer: its shapes, parameters, MACs and receptive field."""

from operator import itemgetter
from typing import NamedTuple

from khata.graph import Node, added, ceil, constant, equal, stack, total
from khata.locale import Unit
from khata.sheet import VECTOR, Draw, Inputs, Sheet, calculation, count
from khata.topics.vision.stack import FREE, Layer, Pair, layer_stack
from khata.topics.vision.windows import LONGEST_SIDE, area, kernel_span, kernel_weights, wider_field, window_count


class Flow(NamedTuple):
    """What passes between two layers. Once it is flat it has no `size`, and its features count as channels."""

    channels: Node
    size: Node | None

    @property
    def shape(self) -> list[Node]:
        if self.size is None:
            return [self.channels]
        return [self.channels, *(self.size if self.size.ndim else [self.size] * 2)]


class Cost(NamedTuple):
    weights: Node = Node(0)
    biases: Node = Node(0)
    macs: Node = Node(0)

    def params(self, s: Sheet) -> Node:
        return s.trap(self.weights + self.biases, bias_dropped=self.weights) if self.biases else self.weights


def _sides(pair: Pair) -> Node:
    return constant(pair[0] if pair[0] == pair[1] else pair)


def _span(layer: Layer) -> Node:
    return kernel_span(_sides(layer.kernel), _sides(layer.dilation))


def _new_size(s: Sheet, n: int, layer: Layer, size: Node) -> Node:
    stride = _sides(layer.stride)
    if isinstance(layer.padding, str):
        s.assume("same")
        return ceil(size / stride)
    span, padding = _span(layer), _sides(layer.padding)
    s.require(span.value <= size.value + 2 * padding.value, "kernel-too-large", n=n, layer=str(layer), size=size)
    return window_count(s, size, span, stride, padding)


def _through(s: Sheet, n: int, layer: Layer, flow: Flow) -> tuple[Flow, Cost]:
    """Write one layer's steps. Gives what comes out of it, and what it costs."""

    def step(name: str, work: Node, symbol: str) -> Node:
        return s.step(f"{name}_{n}", work, f"{symbol}_{n}", title=s.say("steps", name, n=n))

    channels, size = flow
    if layer.kind in ("flatten", "linear") and size is not None:
        channels, size = step("features", channels * area(size), "F"), None
    s.require(layer.inputs in (None, channels.value), "inputs-differ", n=n, layer=str(layer), arriving=channels)
    outputs = constant(layer.outputs) if layer.outputs else channels
    biases = outputs if layer.bias else constant(0)
    if layer.kind == "flatten":
        return Flow(channels, None), Cost()
    if layer.kind == "batchnorm":
        s.assume("batchnorm")
        return flow, Cost(channels, biases)
    if layer.kind == "linear":
        weights = step("weights", channels * outputs, "W")
        return Flow(outputs, None), Cost(weights, biases, weights)
    s.require(size is not None, "already-flat", n=n, layer=str(layer))
    assert size is not None
    size = constant(1) if layer.kind == "gap" else step("size", _new_size(s, n, layer, size), "n")
    if layer.kind != "conv":
        return Flow(channels, size), Cost()
    s.require(not channels.value % layer.groups + outputs.value % layer.groups, "groups-divide", n=n, layer=str(layer))
    weights = step("weights", kernel_weights(s, _sides(layer.kernel), channels, outputs, constant(layer.groups)), "W")
    return Flow(outputs, size), Cost(weights, biases, weights * area(size))


def _small_network(draw: Draw) -> Inputs:
    filters, kernel = draw.pick(4, 6, 8, 16), draw.pick(3, 5)
    second = f"conv {2 * filters} 3x3"
    middle = draw.by_level(
        "",
        f"{second}{draw.pick('', ' padding 1')}, relu, maxpool 2x2,",
        f"{second} stride 2 padding 1 {draw.pick('', 'groups 2')}, batchnorm, relu, {draw.pick('gap', 'avgpool 2x2')},",
    )
    first = f"conv {filters} {kernel}x{kernel} padding {draw.pick(0, kernel // 2)}, relu, maxpool 2x2"
    image = draw.pick([1, 28, 28], [3, 32, 32], [3, 64, 64])
    return {"image": image, "layers": f"{first}, {middle} flatten, linear {draw.pick(2, 5, 10)}"}


@calculation("cnn", _small_network)
def cnn(
    s: Sheet,
    image: Node = count("x", VECTOR, most=LONGEST_SIDE, entries=100),
    layers: tuple[Layer, ...] = layer_stack(),
) -> None:
    s.require(len(image) == 3, "three-sizes")
    s.assume("defaults")
    flow = Flow(image[0], image[1] if image.value[1] == image.value[2] else image[1:])
    field, jump, costs, rows = constant(1), 1, [], []
    for n, layer in enumerate((layer for layer in layers if layer.kind not in FREE), 1):
        flow, cost = _through(s, n, layer, flow)
        if windowed := layer.kind in ("conv", "maxpool", "avgpool"):
            field, jump = wider_field(s, field, _span(layer), jump), jump * _sides(layer.stride).value
        costs += [cost] if cost.weights else []
        shape = [side.value for side in flow.shape]
        rows.append([n, str(layer), shape, cost.params(s).value, cost.macs.value, field.value if windowed else ""])
    s.require(rows, "nothing-to-count")
    costs = costs or [Cost()]
    s.table("table", ["number", "layer", "shape", "params", "macs", "field"], rows)
    s.result("output_shape", stack(*flow.shape), "shape")
    s.result("receptive_field", field, "r")
    per_layer = s.result("per_layer", stack(*(cost.params(s) for cost in costs)), "p")
    params = s.result("params", total(per_layer), "P")
    s.result("macs", added([cost.macs for cost in costs if cost.macs] or [constant(0)]), "M", Unit.MACS)
    weights, biases, _ = zip(*costs, strict=True)
    s.check("by-kind", lambda: equal(added(weights) + added(biases), params))
    heaviest, busiest = (max(rows, key=itemgetter(column))[0] for column in (3, 4))
    s.meaning("where" if params else "no-weights", heaviest=heaviest, busiest=busiest)
    s.ask("receptive_field", "macs", "params")
