"""How a transformer learns where things are: an image cut into tokens, and positions turned into angles."""

from typing import Any

import numpy as np

from khata.graph import PI, Node, Operation, concatenate, cos, equal, norm, sin, total
from khata.graph.terms import call
from khata.sheet import VECTOR, Draw, Inputs, Sheet, calculation, convention, count, number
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


def _angles(s: Sheet, position: Node, frequencies: Node, name: str = "angles", symbol: str = "θ") -> Node:
    angles = s.step(name, position * frequencies, symbol)
    return s.trap(angles, degrees=lambda: angles * PI / 180)


def _image(draw: Draw) -> Inputs:
    patch = draw.by_level(draw.pick(2, 4, 7, 8, 10, 16), draw.pick(14, 16, 32), draw.pick(8, 14, 16))
    if draw.hard:
        image = [patch * draw.whole(8, 16), patch * draw.whole(18, 32, 2)]
        return {"image": image, "patch": patch, "channels": draw.pick(1, 3, 4)}
    return {"image": patch * (draw.whole(3, 16) if draw.easy else draw.whole(7, 32)), "patch": patch}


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
        return {"d_model": 4, "position": draw.whole(1, 90)}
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


def _turned(s: Sheet, x: Node, angles: Node, pairing: str) -> Node:
    """Each pair of entries is a point in a plane, and is turned anticlockwise by its own angle."""
    half = len(angles)
    a, b, join = (x[0::2], x[1::2], interleave) if pairing == "adjacent" else (x[:half], x[half:], concatenate)
    angles = s.trap(angles, turned_backwards=lambda: -angles)
    return join(a * cos(angles) - b * sin(angles), a * sin(angles) + b * cos(angles))


def _query_and_key(draw: Draw) -> Inputs:
    width = 2 if draw.easy else 4
    inputs: Inputs = {"q": draw.vector(width, -2, 3, 1, zero=False), "position": draw.whole(3, 8)}
    if draw.easy:
        return inputs
    inputs |= {"base": draw.pick(100, 100, 10_000), "pairing": draw.pick("adjacent", "halves")}
    key = {"k": draw.vector(width, -2, 2, 1, zero=False), "key_position": draw.whole(1, 2)}
    return inputs | key if draw.hard else inputs


@calculation("rope", _query_and_key)
def rope(
    s: Sheet,
    q: Node = number("q", VECTOR, entries=WIDEST),
    position: Node = count("m", least=0, most=FURTHEST),
    k: Node | None = number("k", VECTOR, default=None, entries=WIDEST),
    key_position: Node = count("n", default=None, least=0, most=FURTHEST),
    base: Node = number("b", default=10_000, least=1),
    pairing: str = convention("adjacent", "halves"),
) -> None:
    s.require(len(q) % 2 == 0, "even-width")
    s.needs("k", "key_position")
    s.needs("key_position", "k")
    s.same_shape("q", "k")
    frequencies = _frequencies(s, s.step("width", len(q), "d"), base)
    rotated = s.result("rotated", _turned(s, q, _angles(s, position, frequencies), pairing), "q′")
    s.check("same-length", lambda: equal(norm(rotated), norm(q)))
    if k is None:
        s.meaning("turns", position=position)
        s.ask("frequencies", "rotated")
        return
    angles = _angles(s, key_position, frequencies, "key_angles", "φ")
    rotated_key = s.result("rotated_key", _turned(s, k, angles, pairing), "k′")
    s.result("score", rotated @ rotated_key, "s", aka="dot product")
    s.meaning("gap", gap=position - key_position)
    s.ask("rotated", "rotated_key", "score")
