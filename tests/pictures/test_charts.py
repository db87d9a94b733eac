import re
from xml.etree import ElementTree

import numpy as np
import pytest

import khata
from khata.render.pictures import drawings

SVG = "{http://www.w3.org/2000/svg}"
ALLOWED = {"svg", "title", "desc", "g", "text", "tspan", "rect", "line", "circle", "path", "polyline"}


def assert_sound(root):
    assert (root.tag, root.get("role")) == (f"{SVG}svg", "img")
    assert root[0].tag == f"{SVG}title" and root[0].text and root[1].tag == f"{SVG}desc" and root[1].text
    width, height = float(root.get("width")), float(root.get("height"))
    assert width == 340 or re.search("graph|network", root.get("class"))
    for part in root.iter():
        assert part.tag.removeprefix(SVG) in ALLOWED and "style" not in part.attrib
        assert not re.search(r"\b(nan|inf)\b|\{\w+\}", " ".join([part.text or "", *part.attrib.values()]))
    for part in root:
        assert 0 <= float(part.get("x", part.get("cx", 0))) <= width - float(part.get("width", 0)) + 1
        assert 0 <= float(part.get("y", part.get("cy", 0))) <= height - float(part.get("height", 0)) + 1


def lettering(root):
    return ["".join(part.itertext()) for part in root.iter(f"{SVG}text")]


def test_every_picture_is_sound(solutions, lang):
    for solution in solutions(2):
        pictures = drawings(solution, lang)
        assert len(pictures) == len(solution.sheet.pictures)
        for picture in pictures:
            assert_sound(ElementTree.fromstring(picture))


RANDOM = np.random.default_rng(0)
ODD = [
    [0.0],
    [5.0] * 3,
    [-1e300, 1e300],
    [1e-320, 0.0],
    [-3.0, -1.0],
    [1.0, 1 + 1e-13],
    [1.7e308, 1e-300],
    [2, -np.inf],
]


@pytest.mark.parametrize("values", [*ODD, RANDOM.normal(size=100_000)], ids=range(len(ODD) + 1))
def test_odd_and_large_values_are_drawn(drawn, values):
    values = np.array(values)
    for root in (
        drawn("bars", values=values, marked=len(values) - 1, kept=values > 0),
        drawn("heatmap", values=values),
        drawn("heatmap", values=np.resize(values, (300, 200))),
        drawn("curve", values=values, marked=0),
        drawn("curve", values=values, marked=len(values) - 1, log=True),
    ):
        assert_sound(root)
        assert len([*root.iter()]) < 1200


def test_bars_are_in_proportion_and_the_cut_follows_those_kept(drawn, of_class):
    root = drawn("bars", values=[0.1, 0.6, 0.3], marked=1, kept=[False, True, True])
    (first, second), [dropped], [cut] = (of_class(root, name) for name in ("bar", "dropped", "cut"))
    assert [float(bar.get("width")) / float(dropped.get("width")) for bar in (first, second)] == pytest.approx(
        [6, 3], 0.01
    )
    assert float(second.get("y")) < float(cut.get("y1")) < float(dropped.get("y"))
    assert "2 kept, 90% in all" in lettering(root)


def test_a_label_stays_text(drawn):
    assert '<b a="">& ' in lettering(drawn("bars", values=[1], labels=['<b a="">&\x00']))


def test_a_sweep_reaches_the_peak_of_a_short_warm_up():
    solution = khata.solve("warmup-cosine", peak=0.001, warmup=7, total=100_000, step=50_000)
    [curve] = ElementTree.fromstring(drawings(solution, "en")[0]).iter(f"{SVG}polyline")
    points = [tuple(map(float, point.split(","))) for point in curve.get("points").split()]
    assert min(points, key=lambda point: point[1])[0] == pytest.approx(points[0][0], abs=0.2)


def test_the_overlap_of_two_boxes_is_to_scale(drawn, of_class):
    root = drawn("boxes", boxes=[[0, 0, 4, 4], [2, 3, 8, 5]])
    areas = [
        float(box.get("width")) * float(box.get("height")) for box in of_class(root, "box") + of_class(root, "overlap")
    ]
    assert [area / areas[2] for area in areas] == pytest.approx([8, 6, 1], 0.01)
    assert not of_class(drawn("boxes", boxes=[[0, 0, 1, 1], [1, 0, 2, 1]]), "overlap")


@pytest.mark.parametrize("boxes", [[[0, 0, 0, 0]] * 2, [[0, 0, 1e9, 1e-9]], [[1e15, 5, 1e15 + 1, 6]]])
def test_degenerate_boxes_are_drawn(drawn, boxes):
    assert_sound(drawn("boxes", boxes=boxes))


def test_of_many_boxes_those_kept_are_drawn_first(drawn, of_class):
    corners = RANDOM.uniform(0, 100, (1000, 2))
    root = drawn("boxes", boxes=np.hstack([corners, corners + 20]), kept=np.arange(1000) >= 990)
    assert (len(of_class(root, "box")), len(of_class(root, "dropped"))) == (10, 30)


def test_dead_units_are_greyed_and_long_layers_cut_short(drawn, of_class):
    layers, weights = [np.ones(784), np.array([0, 2.0]), np.ones(1)], [np.ones((2, 784)), np.ones((1, 2))]
    root = drawn("network", layers=layers, weights=weights, dead=[np.array([True, False]), np.array([False])])
    assert_sound(root)
    assert [len(of_class(root, name)) for name in ("unit", "dead", "weight")] == [9, 1, 14]
    assert sum(weight[0].get("stroke") == "currentColor" for weight in of_class(root, "weight")) == 7
