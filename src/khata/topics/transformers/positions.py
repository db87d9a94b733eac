"""How a transformer learns where things are: an image cut into tokens, and positions turned into angles."""

from typing import Any

import numpy as np

from khata.graph import PI, Node, Operation, cos, equal, sin, total
from khata.graph.terms import call
from khata.sheet import Draw, Inputs, Sheet, calculation, count, number
from khata.topics.vision.windows import area, sides

WIDEST = 32_768
FURTHEST = 10**9  # much beyond this, a float no longer knows where on the circle an angle lies


def _interleave(evens: Any, odds: Any) -> Any:
    return np.stack([evens, odds], -1).ravel()


interleave = Operation(
    "interleave", _interleave, call("interleave"), "np.stack([{all}], -1).ravel()", moves=True, spell=_interleave
)
pair_numbers = Operation("pair_numbers", lambda width: np.arange(width / 2), None, "np.arange({0} / 2)")


def _frequencies(s: Sheet, width: Node, base: Node) -> Node:
    """One for each pair of features, falling from 1 towards 1/base."""
    i = s.step("pairs", pair_numbers(width), "i")
    return s.result("frequencies", 1 / base ** (s.trap(2 * i, exponent_not_doubled=i) / width), "ω", aka="freqs")


def _angles(s: Sheet, position: Node, frequencies: Node) -> Node:
    angles = s.step("angles", position * frequencies, "θ")
    return s.trap(angles, degrees=lambda: angles * PI / 180)


def _image(draw: Draw) -> Inputs:
    patch = draw.by_level(draw.pick(4, 8, 16), draw.pick(14, 16, 32), draw.pick(8, 14, 16))
    if draw.hard:
        image = [patch * draw.whole(8, 16), patch * draw.whole(18, 32, 2)]
        return {"image": image, "patch": patch, "channels": draw.pick(1, 3, 4)}
    return {"image": patch * (draw.whole(3, 10) if draw.easy else draw.whole(7, 32)), "patch": patch}


@calculation("vit-patches", _image)
def vit_patches(
    s: Sheet, image: Node = sides("n"), patch: Node = sides("P"), channels: Node = count("C", default=3)
) -> None:
    s.require(image.value % patch.value == 0, "patch-divides", image=image, patch=patch)
    grid = s.step("grid", image / patch, "g", aka="per side")
    added = s.trap(1, cls_dropped=0)
    patches = s.result("patches", s.trap(area(grid), one_side_only=grid[0] if grid.ndim else grid), "N")
    tokens = s.result("tokens", patches + added, "T", aka="sequence length")
    values = s.result("patch_values", area(patch) * s.trap(channels, channels_dropped=1), "D", aka="patch dim")
    s.check("nothing-lost", lambda: equal(patches * values, area(image) * channels))
    s.meaning("sequence", tokens=tokens, pairs=tokens.value**2)
    s.ask("patch_values", "tokens")


def _position(draw: Draw) -> Inputs:
    if draw.easy:
        return {"d_model": 4, "position": draw.whole(1, 30)}
    width, base = draw.pick((4, 100), (4, 400), (6, 1000)) if not draw.hard else draw.pick((8, 10_000), (6, 10_000))
    return {"d_model": width, "position": draw.whole(2, 60), "base": base}


@calculation("positional-encoding", _position)
def positional_encoding(
    s: Sheet,
    d_model: Node = count("d", least=2, most=WIDEST),
    position: Node = count("t", least=0, most=FURTHEST),
    base: Node = number("b", default=10_000, above=0),
) -> None:
    s.require(d_model.value % 2 == 0, "even-width")
    s.assume("layout")
    frequencies = _frequencies(s, d_model, base)
    angles = _angles(s, position, frequencies)
    sines, cosines = s.step("sines", sin(angles), "u"), s.step("cosines", cos(angles), "v")
    encoding = s.trap(interleave(sines, cosines), sin_cos_swapped=lambda: interleave(cosines, sines))
    encoding = s.result("encoding", encoding, "PE")
    wavelengths = s.result("wavelengths", 2 * PI / frequencies, "λ")
    s.check("unit-pairs", lambda: equal(total(encoding**2), d_model / 2))
    s.meaning("clocks" if len(wavelengths) > 1 else "one-clock", first=wavelengths[0], last=wavelengths[-1])
    s.picture("heatmap", values=encoding)
    s.ask("frequencies", "encoding")
