import json
import random
from itertools import combinations, pairwise
from xml.etree import ElementTree

import pytest

import khata
from khata.graph import Named, added, equal
from khata.graph.printer import plain
from khata.graph.spelling import literal
from khata.render.pictures import drawings, graph_frames
from khata.render.pictures.diagram import Diagram
from khata.render.pictures.layout import layout

PROGRAMS = [
    ("L = (w*x + b - y)^2 + w^2", {"w": 2, "x": 3, "b": 1, "y": 5}),
    ("k = 2; c = x; L = k*c*c + x/x", {"x": 3}),
    ("L = sum((relu(W@x + b) - x)^2)", {"W": [[1, 2], [-1, 0.5]], "x": [1, 2], "b": 0.5}),
    ("L = mean(softmax(A@A + v) * A)", {"A": [[1, 2], [-1, 0.5]], "v": [1, 2]}),
    ("h0 = x; " + "".join(f"h{n + 1} = tanh(w*h{n} + b) + h{n}; " for n in range(15)), {"x": 1, "w": 0.5, "b": 0.1}),
    ("h0 = x; " + "".join(f"h{n + 1} = tanh(w*h{n}); " for n in range(200)), {"x": 1, "w": 1.5}),
    ("L = " + " + ".join(f"sigmoid(x*{n})" for n in range(60)), {"x": 0.1}),
]


@pytest.fixture(params=PROGRAMS, ids=range(len(PROGRAMS)))
def solution(request):
    return khata.solve("graph", program=request.param[0], values=request.param[1])


def picture(solution, lang="en"):
    return ElementTree.fromstring(drawings(solution, lang)[0])


def test_the_chain_rule_is_written_out():
    frames = graph_frames(khata.solve("graph", program="u = w*x; L = u^2 + w", values={"w": 2, "x": 3}), "en")
    assert [frame["pass"] for frame in frames] == ["forward"] * 4 + ["backward"] * 5
    assert frames[1]["maths"] == "u = w·x = 2×3 = 6"
    assert frames[-1]["maths"] == "∂L/∂w = (∂L/∂u)·(∂u/∂w) + 1 = (∂L/∂u)·x + 1 = 12×3 + 1 = 37"


def test_what_the_arrows_carry_sums_to_the_solutions_gradients(solution):
    diagram = Diagram(solution, **solution.sheet.pictures[0].parts)
    for box in diagram.boxes[:-1]:
        leaving = [arrow for arrow in diagram.arrows if arrow.source is box]
        carried = added(arrow.share(Named("g", "g", diagram.gradients[arrow.target.node])) for arrow in leaving)
        name = f"grad_{box.node.name}"
        assert equal(carried, solution.value(name) if name in solution else diagram.gradients[box.node])
        assert carried.shape == box.node.shape


def test_whatever_appears_in_a_frame_is_lit_in_it(solution, lang, of_class):
    root, frames = picture(solution, lang), json.loads(json.dumps(graph_frames(solution, lang)))
    groups = {group.get("id"): group for group in root if group.get("id")}
    appearances = [(int(part.get("data-frame")), id) for id in groups for part in groups[id] if part.get("data-frame")]
    assert all(id in frames[frame]["lit"] for frame, id in appearances)
    assert {id for frame in frames for id in frame["lit"]} == groups.keys()
    assert len(of_class(root, "node")) <= 40 and not any("{" in frame["text"] for frame in frames)
    for node in of_class(root, "node"):
        if (name := f"grad_{node.get('data-name')}") in solution:
            maths = frames[int(of_class(node, "gradient")[0].get("data-frame"))]["maths"]
            assert maths.endswith(f" = {plain(literal(solution.value(name)))}")


def test_a_long_graph_is_grouped_by_its_named_steps(of_class):
    root = picture(khata.solve("graph", program=PROGRAMS[4][0], values=PROGRAMS[4][1]))
    assert {node.get("data-name") for node in of_class(root, "node")} == {*"xwb", *(f"h{n}" for n in range(16))}


def test_an_output_that_is_no_scalar_has_only_a_forward_pass(of_class):
    solution = khata.solve("graph", program="p = softmax(z)", values={"z": [1, 2]})
    assert not of_class(picture(solution), "gradient")
    assert {frame["pass"] for frame in graph_frames(solution, "en")} == {"forward"}
    assert graph_frames(khata.solve("kv-cache", layers=1, d_model=8), "en") == []


def crossings(placed):
    links = [link for route in placed.routes for link in pairwise(route)]
    y, column = placed.middle, placed.column
    return sum(
        column[a] == column[c] and (y[a] - y[c]) * (y[b] - y[d]) < 0 for (a, b), (c, d) in combinations(links, 2)
    )


@pytest.mark.parametrize("seed", range(20))
def test_nothing_overlaps_and_a_tree_has_no_crossings(seed):
    draw = random.Random(seed)
    size = draw.randint(2, 40)
    heights, tree = (
        [draw.choice([44, 62, 98]) for _ in range(size)],
        [(n, draw.randint(n + 1, size - 1)) for n in range(size - 1)],
    )
    assert crossings(layout(heights, tree)) == 0
    placed = layout(heights, sorted({*tree, *(tuple(sorted(draw.sample(range(size), 2))) for _ in range(size // 2))}))
    heights += [0] * (len(placed.column) - size)
    for a, b in combinations(range(len(heights)), 2):
        apart = abs(placed.middle[a] - placed.middle[b]) > (heights[a] + heights[b]) / 2
        assert apart or placed.column[a] != placed.column[b]
    assert all(placed.column[b] == placed.column[a] + 1 for route in placed.routes for a, b in pairwise(route))
