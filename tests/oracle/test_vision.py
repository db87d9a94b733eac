"""The vision calculations against PyTorch, SciPy, scikit-learn and counting by brute force."""

import itertools
import random
from fractions import Fraction

import numpy as np
import pytest
import torch
from scipy import signal
from sklearn.metrics import average_precision_score
from torch import nn
from torch.nn import functional
from torch.utils.flop_counter import FlopCounterMode

import khata


@pytest.fixture(params=range(60))
def draw(request):
    return random.Random(request.param)


def pair(draw, least, most):
    return draw.randint(least, most), draw.randint(least, most)


def run(module, *shape):
    """The output's shape, the parameters and the MACs."""
    with FlopCounterMode(display=False) as counter:
        output = module.eval()(torch.zeros(1, *shape))
    return list(output.shape[1:]), sum(p.numel() for p in module.parameters()), counter.get_total_flops() // 2


@pytest.mark.parametrize(("name", "layer"), [("conv", nn.Conv2d), ("transposed-conv", nn.ConvTranspose2d)])
def test_convolution_layers(draw, name, layer):
    groups, size, kernel = draw.randint(1, 3), pair(draw, 16, 40), pair(draw, 1, 5)
    settings = {"in_channels": groups * draw.randint(1, 4), "out_channels": groups * draw.randint(1, 4)}
    settings |= {"stride": pair(draw, 1, 4), "padding": pair(draw, 0, 3), "dilation": pair(draw, 1, 3)}
    settings |= {"groups": groups, "bias": draw.random() < 0.5}
    if layer is nn.ConvTranspose2d:
        settings["output_padding"] = [draw.randrange(stride) for stride in settings["stride"]]
    shape, params, macs = run(layer(kernel_size=kernel, **settings), settings["in_channels"], *size)
    solution = khata.solve(name, size=size, kernel=kernel, **settings)
    assert solution.results == {"output_size": shape[1:], "params": params, "macs": macs}


@pytest.mark.parametrize("rounding", ["floor", "ceil"])
def test_pool(rounding):
    for size, kernel, stride, padding in itertools.product(range(1, 12), range(1, 6), range(1, 6), range(3)):
        if 2 * padding > kernel:
            continue
        inputs = {"size": size, "kernel": kernel, "stride": stride, "padding": padding, "rounding": rounding}
        try:
            shape, *_ = run(nn.MaxPool2d(kernel, stride, padding, ceil_mode=rounding == "ceil"), 1, size, size)
        except RuntimeError:
            with pytest.raises(khata.InputError):
                khata.solve("pool", **inputs)
        else:
            assert khata.solve("pool", **inputs)["output_size"] == shape[-1]


def test_receptive_field_is_where_the_gradient_reaches(draw):
    layers = [(draw.randint(1, 5), draw.randint(1, 3), draw.randint(1, 3)) for _ in range(draw.randint(1, 5))]
    x = image = torch.ones(1, 1, 4000, requires_grad=True)
    fields, jumps = [], []
    for kernel, stride, dilation in layers:
        x = functional.conv1d(x, torch.ones(1, 1, kernel), stride=stride, dilation=dilation)
        first, second = (torch.autograd.grad(x[0, 0, n], image, retain_graph=True)[0].ravel().nonzero() for n in (0, 1))
        fields.append(int(first.max() - first.min()) + 1)
        jumps.append(int(second.min() - first.min()))
    kernels, strides, dilations = zip(*layers, strict=True)
    solution = khata.solve("receptive-field", kernels=kernels, strides=strides, dilations=dilations)
    assert solution.results == {"fields": fields, "jumps": jumps}


def test_separable_conv(draw):
    (c_in, c_out), kernel = pair(draw, 1, 40), pair(draw, 1, 7)
    standard = run(nn.Conv2d(c_in, c_out, kernel), c_in, *kernel)[2]
    both = nn.Sequential(nn.Conv2d(c_in, c_in, kernel, groups=c_in), nn.Conv2d(c_in, c_out, 1))
    separable = run(both, c_in, *kernel)[2]
    solution = khata.solve("separable-conv", in_channels=c_in, out_channels=c_out, kernel=kernel)
    assert solution.results == {"standard_macs": standard, "separable_macs": separable, "ratio": separable / standard}


def test_convolve(draw):
    numbers = np.random.default_rng(draw.getrandbits(32))
    image, kernel = numbers.normal(size=pair(draw, 4, 9)), numbers.normal(size=pair(draw, 2, 4))
    moves = {"stride": pair(draw, 1, 3), "padding": pair(draw, 0, 1)}
    x, k = torch.tensor(image)[None], torch.tensor(kernel)[None, None]
    for inputs, expected in [
        ({"kernel": kernel, "bias": 0.5, **moves}, functional.conv2d(x, k, **moves)[0] + 0.5),
        ({"kernel": kernel, "sliding": "flipped"}, signal.convolve2d(image, kernel, "valid")),
        ({"window": kernel.shape, **moves}, functional.max_pool2d(x, kernel.shape, **moves)[0]),
        ({"window": kernel.shape, "pooling": "avg", **moves}, functional.avg_pool2d(x, kernel.shape, **moves)[0]),
        ({"window": 2}, functional.max_pool2d(x, 2)[0]),
        ({"image": image[0], "kernel": kernel[0], "padding": 1}, np.correlate(np.pad(image[0], 1), kernel[0])),
    ]:
        np.testing.assert_allclose(khata.solve("convolve", **{"image": image, **inputs})["output"], expected)


def test_cnn_reads_what_pytorch_prints(draw):
    image = (draw.randint(1, 4), *pair(draw, 60, 90))
    layers, channels = [], image[0]
    for _ in range(draw.randint(1, 2)):
        filters = channels * draw.randint(1, 3)
        settings = (pair(draw, 1, 4), pair(draw, 1, 2), pair(draw, 0, 2), pair(draw, 1, 2), draw.choice([1, channels]))
        layers += [nn.Conv2d(channels, filters, *settings, bias=draw.random() < 0.5), nn.BatchNorm2d(filters)]
        layers += [draw.choice([nn.ReLU(True), nn.LeakyReLU(), nn.Dropout(0.25), nn.GELU(), nn.Tanh()])]
        layers += [draw.choice([nn.MaxPool2d(2), nn.MaxPool2d(3, 2, 1), nn.AvgPool2d((2, 3), 1)])]
        channels = filters
    layers += draw.choice([[], [nn.Flatten()], [nn.AdaptiveAvgPool2d((1, 1)), nn.Flatten()]])
    if isinstance(layers[-1], nn.Flatten):
        layers += [nn.Linear(run(nn.Sequential(*layers), *image)[0][0], 7), nn.Linear(7, 3, bias=False)]
    model = nn.Sequential(*layers)
    solution = khata.solve("cnn", image=image, layers=str(model))
    assert (solution["output_shape"], solution["params"], solution["macs"]) == run(model, *image)
    assert solution["per_layer"] == [n for layer in model if (n := sum(p.numel() for p in layer.parameters()))]


def box(draw):
    x, y = pair(draw, -6, 6)
    return [x, y, x + draw.randint(1, 12), y + draw.randint(1, 12)]


def cells(corners, pixels):
    x1, y1, x2, y2 = corners
    return set(itertools.product(range(x1, x2 + (pixels == "inclusive")), range(y1, y2 + (pixels == "inclusive"))))


@pytest.mark.parametrize("pixels", ["continuous", "inclusive"])
def test_iou_and_nms_by_counting_cells(draw, pixels):
    boxes, scores = [box(draw) for _ in range(12)], [draw.randint(1, 9) / 10 for _ in range(12)]
    areas, tenths = [cells(corners, pixels) for corners in boxes], draw.randint(0, 6)
    shared, union = len(areas[0] & areas[1]), len(areas[0] | areas[1])
    assert khata.solve("iou", a=boxes[0], b=boxes[1], threshold=tenths / 10, pixels=pixels).results == {
        "intersection": shared,
        "union": union,
        "iou": shared / union,
        "suppressed": 10 * shared > tenths * union,
    }
    kept = []
    for n in sorted(range(12), key=lambda n: -scores[n]):
        if all(10 * len(areas[n] & areas[m]) <= tenths * len(areas[n] | areas[m]) for m in kept):
            kept.append(n)
    assert khata.solve("nms", boxes=boxes, scores=scores, threshold=tenths / 10, pixels=pixels)["kept"] == kept


def test_average_precision(draw):
    hits = [1, *(draw.randint(0, 1) for _ in range(draw.randint(0, 30)))]
    scores, objects = draw.sample(range(1000), len(hits)), sum(hits) + draw.randint(0, 4)

    def solved(interpolation, **more):
        return khata.solve("average-precision", hits=hits, scores=scores, interpolation=interpolation, **more)["ap"]

    assert solved("none") == pytest.approx(average_precision_score(hits, scores))
    found = itertools.accumulate(hit for _, hit in sorted(zip(scores, hits, strict=True), reverse=True))
    curve = [(Fraction(n, objects), n / rank) for rank, n in enumerate(found, 1)]
    for interpolation, levels in [
        ("all-points", [Fraction(n, objects) for n in range(1, objects + 1)]),
        ("11-point", [Fraction(n, 10) for n in range(11)]),
    ]:
        best = [max((precision for recall, precision in curve if recall >= level), default=0) for level in levels]
        assert solved(interpolation, objects=objects) == pytest.approx(np.mean(best))
