"""What a family's description is made of: stacks of layers, which layers hold experts, and which slide."""

from collections.abc import Callable, Mapping
from typing import Any, NamedTuple

from khata.locale import InputError
from khata.models.blocks import Block
from khata.models.config import refuse
from khata.models.sizes import Sizes

Blocks = tuple[Block, ...]
Layers = Callable[[Sizes], int]  # how many layers are of some sort; by formula, as a config may claim a billion


def every_layer(n: Sizes) -> int:
    return n.number("layers")


def every_other_layer(n: Sizes) -> int:
    return (every_layer(n) + 1) // 2


def all_but_every_nth(n: Sizes) -> int:
    return every_layer(n) - every_layer(n) // n.number("window_pattern")


def after_the_first(setting: str) -> Layers:
    return lambda n: max(every_layer(n) - n.number(setting), 0)


def every_other_early_layer(n: Sizes) -> int:
    return (min(every_layer(n), n.number("window_layers")) + 1) // 2


def at_each_sparse_step(n: Sizes) -> int:
    layers, step, listed = every_layer(n), n.number("sparse_step"), n.config.values["mlp_only_layers"]
    dense = {layer for layer in listed if isinstance(layer, int) and 0 <= layer < layers and not (layer + 1) % step}
    return layers // step - len(dense)


def sliding_layers(n: Sizes, rule: Layers | None) -> int:
    """The config's own list of layer types comes before its family's rule."""
    if rule is None or n.setting("use_sliding_window") is False or not n.holds("window"):
        return 0
    if not (types := n.config.values["layer_types"]):
        return rule(n)
    if len(types) != every_layer(n) or not set(types) <= {"sliding_attention", "full_attention"}:
        raise InputError(refuse("layer-types", key=n.config.keys["layer_types"], layers=every_layer(n)))
    return int(types.count("sliding_attention"))


class Experts(NamedTuple):
    """What takes the place of the MLP in some layers."""

    expert: Block
    router: Block
    shared: Blocks = ()
    layers: Layers = every_layer


class Stack(NamedTuple):
    """Layers of one design, with what comes before and after them. `path` names a layer's modules."""

    before: Blocks
    path: str
    layer: Blocks
    after: Blocks = ()
    experts: Experts | None = None
    scope: str = ""


class Family(NamedTuple):
    name: str  # how its classes begin
    defaults: Mapping[str, Any]
    stacks: tuple[Stack, ...]
    heads: Mapping[str, Blocks]  # by how the class ends; the first is taken where the config names none
    keys: Mapping[str, str] = {}
    shared: Blocks = ()  # what its stacks have in common
    caches: bool = True
    sliding: Layers | None = None
