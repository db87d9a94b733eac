import doctest

import pytest

import khata
from khata.sheet import Slip
from khata.topics.vision import stack

GRID = [[1, 2, 0], [0, 1, 3], [2, 1, 1]]
CHAIN = {"boxes": [[0, 0, 10, 10], [2, 0, 12, 10], [4, 0, 14, 10]], "scores": [0.8, 0.7, 0.6]}
LENET = "conv 6 5x5, relu, pool 2, conv 16 5x5, relu, pool 2, fc 120, fc 84, fc 10"
UPSAMPLE = {"size": 4, "kernel": 3, "stride": 2, "padding": 1, "in_channels": 2, "out_channels": 3}
BOXES = {"a": [0, 0, 4, 4], "b": [2, 2, 6, 6]}


def case_id(value):
    return value if isinstance(value, str) else ""


@pytest.mark.parametrize(
    ("name", "inputs", "result", "expected"),
    [
        ("conv", {"size": 8, "kernel": [3, 3]}, "output_size", 6),
        ("conv", {"size": 8, "kernel": [1, 3]}, "output_size", [8, 6]),
        ("conv", {"size": "৮x৮", "kernel": 3}, "output_size", [6, 6]),
        ("conv", {"size": 10**10, "kernel": 2, "stride": 10**10 - 1}, "output_size", 1),
        ("conv", {"size": 10**9, "kernel": 1, "in_channels": 10**9 + 1, "out_channels": 1}, "macs", 10**27 + 10**18),
        ("pool", {"size": [5, 6], "kernel": 2, "padding": 1, "rounding": "ceil"}, "output_size", [3, 4]),
        ("iou", {"a": [1, 1, 1, 1], "b": [0, 0, 2, 2]}, "iou", 0),
        ("iou", {"a": [0, 0, 1, 1], "b": [1, 1, 2, 2], "pixels": "inclusive"}, "intersection", 1),
        ("nms", CHAIN, "kept", [0, 2]),
        ("nms", {"boxes": [0, 0, 1, 1], "scores": 0.2}, "kept", [0]),
        ("nms", {"boxes": [[0, 0, 1, 1], [0.7, 0, 1, 1]], "scores": [1, 1], "threshold": 0.3}, "kept", [0, 1]),
        ("average-precision", {"hits": [0, 0], "objects": 2}, "ap", 0),
        ("convolve", {"image": [-1, -2, -3], "window": 2, "padding": 1}, "output", [-1, -2]),
        ("cnn", {"image": "1x32x32", "layers": LENET}, "params", 61_706),
        ("cnn", {"image": "1x32x32", "layers": LENET}, "receptive_field", 16),
        ("cnn", {"image": "3x7x9", "layers": "conv 4 2x2 stride 2 same"}, "output_shape", [4, 4, 5]),
        ("cnn", {"image": "3x8x8", "layers": "pool 2"}, "params", 0),
    ],
    ids=case_id,
)
def test_edges(name, inputs, result, expected):
    solution = khata.solve(name, **inputs)
    assert solution[result] == expected
    assert all(check["holds"] for check in solution.to_dict()["checks"])


@pytest.mark.parametrize(
    ("name", "inputs", "names"),
    [
        ("conv", {"size": [8, 8, 8], "kernel": 3}, "size"),
        ("conv", {"size": 8, "kernel": 3, "dilation": 4}, "size kernel dilation padding"),
        ("pool", {"size": 2, "kernel": 3}, "size kernel padding"),
        ("transposed-conv", {"size": 2, "kernel": 1, "padding": 1}, "size kernel padding stride"),
        ("transposed-conv", {**UPSAMPLE, "output_padding": 2}, "output_padding stride dilation"),
        ("receptive-field", {"kernels": [3, 3], "strides": [1]}, "kernels strides"),
        ("receptive-field", {"kernels": [3] * 301, "strides": [1] * 301}, "kernels"),
        ("iou", {"a": [0, 0, 0, 1], "b": [2, 2, 2, 2]}, "a b"),
        ("iou", {"a": [0, 0, 1, 1], "b": [0, 0, 1]}, "b"),
        ("nms", {**CHAIN, "scores": [1]}, "boxes scores"),
        ("average-precision", {"hits": [1, 1], "objects": 1}, "hits objects"),
        ("average-precision", {"hits": [0]}, "hits objects"),
        ("convolve", {"image": GRID, "window": 4}, "image window padding"),
        ("convolve", {"image": GRID, "window": 2, "padding": 2}, "window padding"),
        ("convolve", {"image": GRID, "kernel": GRID, "padding": 9000}, "image kernel padding"),
        ("convolve", {"image": GRID, "kernel": GRID, "pooling": "max"}, "pooling window"),
        ("cnn", {"image": "3x4x4", "layers": "conv 8 5x5"}, "image layers"),
        ("cnn", {"image": "3x4x4", "layers": "Flatten(), Linear(50, 10)"}, "image layers"),
        ("cnn", {"image": "3x4x4", "layers": "fc 8, conv 8 1x1"}, "layers"),
    ],
    ids=case_id,
)
def test_refusals_name_the_inputs(name, inputs, names):
    with pytest.raises(khata.InputError) as refusal:
        khata.solve(name, **inputs)
    assert set(refusal.value.names) == set(names.split())


@pytest.mark.parametrize(
    ("name", "inputs", "mistake", "result", "expected"),
    [
        ("conv", {**UPSAMPLE, "out_channels": 4, "groups": 2}, "groups-dropped", "params", 76),
        ("pool", {"size": 8, "kernel": 2}, "stride-ignored", "output_size", 7),
        ("pool", {"size": 8, "kernel": 2, "padding": 1}, "padding-once", "output_size", 4),
        ("receptive-field", {"kernels": [3, 3], "strides": [2, 2]}, "own-stride-used", "fields", [5, 13]),
        ("receptive-field", {"kernels": 3, "strides": 1, "dilations": 2}, "dilation-dropped", "fields", [3]),
        ("separable-conv", {"in_channels": 2, "out_channels": 4, "kernel": 2}, "ratio-inverted", "ratio", 2),
        ("separable-conv", {"in_channels": 2, "out_channels": 9, "kernel": 2}, "depthwise-dropped", "ratio", 0.25),
        ("iou", BOXES, "overlap-removed-twice", "union", 24),
        ("iou", BOXES, "divided-by-one-box", "iou", 0.25),
        ("transposed-conv", UPSAMPLE, "minus-one-dropped", "output_size", 9),
        ("transposed-conv", UPSAMPLE, "padding-added", "output_size", 11),
        ("transposed-conv", UPSAMPLE, "padding-once", "output_size", 8),
        ("transposed-conv", {**UPSAMPLE, "output_padding": 1}, "output-padding-dropped", "output_size", 7),
        ("transposed-conv", UPSAMPLE, "macs-per-output", "macs", 54 * 49),
        ("nms", CHAIN, "dropped-box-suppresses", "kept", [0]),
        ("nms", CHAIN, "lowest-first", "kept", [2, 0]),
        ("nms", CHAIN, "overlap-counted-twice", "kept", [0, 1, 2]),
        ("nms", {**CHAIN, "scores": [1, 3, 2]}, "not-sorted", "kept", [0, 2]),
        ("average-precision", {"hits": [1, 0], "objects": 4}, "missed-objects-ignored", "ap", 1),
        ("average-precision", {"hits": [1, 0]}, "every-rank-averaged", "ap", 0.75),
        ("average-precision", {"hits": [0, 1, 1]}, "interpolation-dropped", "ap", 7 / 12),
        ("average-precision", {"hits": [0, 1], "scores": [1, 2]}, "not-sorted", "ap", 0.5),
        ("convolve", {"image": GRID, "kernel": "0 1; 0 0", "stride": 2}, "kernel-transposed", "output", [[0]]),
        ("convolve", {"image": [1, 3], "window": 2}, "other-pooling", "output", [2]),
        ("convolve", {"image": [1, 3], "window": 2, "pooling": "mean"}, "sum-not-averaged", "output", [4]),
        ("cnn", {"image": "1x32x32", "layers": LENET}, "bias-dropped", "params", 61_470),
        ("cnn", {"image": "1x32x32", "layers": LENET}, "jump-dropped", "receptive_field", 11),
    ],
    ids=case_id,
)
def test_mistakes(name, inputs, mistake, result, expected):
    answer = khata.solve(name, **inputs).rerun(Slip(mistake))[result]
    assert answer == (pytest.approx(expected) if isinstance(expected, float) else expected)


@pytest.mark.parametrize(
    "typed",
    [
        "conv 16 3x3 padding 1, relu, maxpool 2x2, linear 10",
        "CONV3-16 p1 -> ReLU -> POOL-2 -> FC-10",
        "conv ১৬ ৩×৩ pad ১; relu; max pool ২; dense ১০",
        "3x3 conv, 16, p=1 | relu | 2x2 max-pool, /2 | fully connected 10",
        "Conv with 16 filters of size 3 and padding 1, then ReLU, then pooling, then fc 10",
        "\ufeff1. conv 3x3 kernel stride 1 padding 1 out=16\r\n\r\n2. relu # free\r\n3. pool 2 2\r\n4. fc 10 units",
        "nn.Conv2d(3, 16, 3, 1, 1), nn.ReLU(inplace=True), nn.MaxPool2d(2, 2), nn.Linear(256, 10)",
        "model = Sequential([Conv2D(16, (3, 3), padding='same', activation='relu'), MaxPooling2D(), Dense(units=10)])",
        ["conv(16, k=3, p=1)", "dropout 0.5", "pool", "flatten", "fc 10"],
    ],
)
def test_a_stack_reads_the_same_however_it_is_written(typed):
    solution = khata.solve("cnn", image=(3, 8, 8), layers=typed)
    assert (solution["per_layer"], solution["macs"]) == ([448, 2570], 432 * 64 + 2560)
    assert khata.solve("cnn", **solution.inputs).results == solution.results


@pytest.mark.parametrize(
    "typed",
    [
        "lstm 10",
        "conv 16",
        "conv 16 3 2",
        "conv 16 3x3 stride 0",
        "conv 16 3x3 padding=-1",
        "conv 16 2.5",
        "pool 3x3 1 padding",
        "conv 8 3x3, relu, upsample 2",
        "[conv 8 3x3, relu] x 2",
        "conv 8 3x3, relu, 2x conv 8 3x3",
        "MaxPool2d(3, ceil_mode=True)",
        "AdaptiveAvgPool2d(7)",
        "relu " * 301,
        7,
    ],
    ids=lambda typed: str(typed)[:30],
)
def test_a_stack_is_never_half_read(typed):
    with pytest.raises(khata.InputError) as refusal:
        khata.solve("cnn", image=(3, 8, 8), layers=typed)
    assert refusal.value.names == ["layers"]


def test_the_stack_example_runs():
    assert doctest.testmod(stack) == (0, 1)
