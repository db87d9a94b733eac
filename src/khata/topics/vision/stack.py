"""Read a stack of layers as people write it: in shorthand, as PyTorch or as Keras.

>>> [str(layer) for layer in read_stack("layers", "CONV5-6, ReLU, MaxPool2d(2) -> Dense(10)")]
['conv 6 5x5', 'relu', 'maxpool 2x2', 'linear 10']
"""

import re
from functools import lru_cache
from typing import Any, NamedTuple

from khata import notation
from khata.locale import InputError, Message, Words, quoted
from khata.sheet import Kind, Sheet
from khata.topics.vision.windows import LONGEST_SIDE

MOST_LAYERS = 300
MOST_CHARACTERS = 30_000

Pair = tuple[int, int]

_say = Words("topics/vision/stack")


def _by_spelling(**spellings: str) -> dict[str, str]:
    return {word: name for name, words in spellings.items() for word in (name, *words.split())}


# Layers that change neither the shape nor the count.
FREE = ("relu", "leakyrelu", "gelu", "silu", "sigmoid", "tanh", "softmax", "logsoftmax", "dropout", "activation")
_KINDS = _by_spelling(
    conv="convolution",
    maxpool="pool pooling maxpooling",
    avgpool="averagepool averagepooling avgpooling meanpool",
    gap="globalavgpool globalaveragepool globalaveragepooling adaptiveavgpool",
    batchnorm="bn batchnormalization batchnormalisation",
    flatten="",
    linear="fc dense fullyconnected",
    **dict.fromkeys(FREE, ""),
)
_SETTINGS = _by_spelling(
    inputs="in in_channels in_features num_features",
    outputs="out out_channels out_features output_size filters units",
    kernel="k kernel_size pool_size size",
    stride="s strides /",
    padding="p pad",
    dilation="d dilation_rate",
    groups="g",
    bias="use_bias",
)
_WORDS = {"same": "same", "valid": 0, "true": True, "false": False}

# The settings that bare numbers fill, in order; and then all that a kind of layer may be given.
_POOL = ("kernel", "stride", "padding")
_TORCH_CONV = ("inputs", "outputs", *_POOL, "dilation", "groups")
_ALLOWED = {
    "conv": (*_TORCH_CONV, "bias"),
    "maxpool": (*_POOL, "dilation"),
    "avgpool": _POOL,
    "linear": ("inputs", "outputs", "bias"),
    "batchnorm": ("inputs", "bias"),
    "gap": ("outputs",),
    "flatten": (),
}

_ANY_KIND = "|".join("[ _-]?".join(word) for word in sorted(_KINDS, key=len, reverse=True))
_SIZE_FIRST = r"(?<=[,;|\n>→]) ?(\d+[x×]\d+) (?=conv|max|av|pool)"  # as in figures: 3x3 conv 64
_NAME = re.compile(rf"(?i)(?:{_SIZE_FIRST})?(?<![a-z_])({_ANY_KIND})(2d)?(?![a-z_])")
_NOISE = re.compile(
    r"""(?imx) \#.* | ^\d+[.)][ ] | \(\w+\): | \b(torch|nn|tf|keras|layers|models)\.
    | \bmodel(\.add|[ ]?=) | \bsequential\b
    | (,[ ]?)?\b(activation|inplace|eps|momentum|track_running_stats|input_shape|name|start_dim|end_dim|approximate)
      [ ]?=[ ]?(\([\d, ]*\)|[^\s,()]+)
    | (,[ ]?)?\b(affine=true|ceil_mode=false)
    | \b(with|of|and|then|neurons|channels|layer)\b | \b(filters|units)\b(?![ ]?=)"""
)
_FREE_SETTING = re.compile(r"""(?i)\W*((p|rate|dim|axis|negative_slope)\W+)?([\d.]+|true)?\W*""")
_TOKEN = re.compile(
    r"""(?x) (\d+)\s*[x×*]\s*(\d+) | [(\[]\s*(\d+)\s*,\s*(\d+)\s*[)\]] | (?P<number>\d+)
    | (?P<word>no[ -]?bias|[a-z_]+|/) | (?P<stray>-(?=\d)|[^\s,;:=|()\[\]'"→>-])"""
)


class Layer(NamedTuple):
    """`inputs` is what the writer says that the layer receives, if anything."""

    kind: str
    inputs: int | None = None
    outputs: int | None = None
    kernel: Pair = (1, 1)
    stride: Pair = (1, 1)
    padding: Pair | str = (0, 0)
    dilation: Pair = (1, 1)
    groups: int = 1
    bias: bool = True

    def __str__(self) -> str:
        """In shorthand that reads back as the same layer."""
        words = [self.kind, *([str(self.outputs)] if self.outputs else [])]
        usual = Layer(self.kind)
        if "kernel" in _ALLOWED.get(self.kind, ()):
            words.append("{}x{}".format(*self.kernel))
            usual = usual if self.kind == "conv" else usual._replace(stride=self.kernel)
        for setting in ("stride", "padding", "dilation", "groups", "inputs"):
            if (value := getattr(self, setting)) != getattr(usual, setting):
                words += [setting, "x".join(map(str, dict.fromkeys(value))) if isinstance(value, tuple) else str(value)]
        return " ".join(words if self.bias else [*words, "no bias"])


class Stack(Kind):
    """Its clean value is the layers in shorthand; the calculation receives them as `Layer`s."""

    def read(self, name: str, given: Any) -> str:
        text = "\n".join(map(str, given)) if isinstance(given, list | tuple) else given
        if not isinstance(text, str) or len(text) > MOST_CHARACTERS:
            raise self.refusal(name, given)
        layers = read_stack(name, text)
        if not 0 < len(layers) <= MOST_LAYERS:
            raise self.refusal(name, given)
        return " → ".join(map(str, layers))

    def bind(self, sheet: Sheet, name: str, value: Any, label: str = "") -> Any:
        return read_stack(name, value)

    def expects(self) -> Message:
        return _say("expects", most=MOST_LAYERS)


def layer_stack() -> Any:
    return Stack()


@lru_cache(maxsize=16)  # a problem is bound again for every mistake that it is tried with
def read_stack(name: str, text: str) -> tuple[Layer, ...]:
    """A layer starts at each layer's name, so any separator will do, or none."""
    before, *parts = _NAME.split("\n" + _tidied(text))
    if stray := _TOKEN.search(before.lower()):
        raise InputError(_say("unknown", name=name, word=quoted(stray[0]), kinds=[*_ALLOWED, "relu", "dropout"]))
    layers = []
    for n in range(0, len(parts), 4):
        size, word, suffix, rest = (part or "" for part in parts[n : n + 4])
        try:
            layers.append(_layer(word, suffix, f"{rest} {size}"))
        except KeyError, ValueError:
            written = quoted(" ".join(f"{size} {word}{suffix}{rest}".split()).strip(",;|→->"))
            raise InputError(_say("unreadable", name=name, n=n // 4 + 1, layer=written)) from None
    return tuple(layers)


def _tidied(text: str) -> str:
    """Without blank lines, runs of spaces, or what plays no part in the count."""
    lines = (" ".join(line.split()) for line in text.lstrip("\ufeff").splitlines())
    return _NOISE.sub(" ", "\n".join(filter(None, lines)))


def _layer(word: str, suffix: str, rest: str) -> Layer:
    kind = _KINDS[re.sub("[ _-]", "", word.lower())]
    if kind in FREE:
        if len(rest) > 100 or not _FREE_SETTING.fullmatch(rest):
            raise ValueError(rest)
        return Layer(kind)
    rest = re.sub(r"^-?(\d+)-(\d+)", r" \1x\1 \2", rest) if kind == "conv" else rest  # conv3-64: kernel, then filters
    bare, settings = _values(re.sub(r"^\s*\(|^-", " ", rest.lower()))
    slots: tuple[str, ...]
    if kind == "conv" and suffix == "2d" and len(bare) + ("kernel" in settings) > 2:  # Keras spells it Conv2D
        slots = _TORCH_CONV
    elif kind == "conv":
        slots = ("outputs", "kernel") if "outputs" not in settings else ("kernel",)
        bare = sorted(bare, key=lambda value: isinstance(value, tuple))
    else:
        slots = ("outputs",) if kind == "linear" and len(bare) == 1 else _ALLOWED[kind]
    filled = dict(zip(slots[: len(bare)], bare, strict=True))
    if filled.keys() & settings.keys():
        raise ValueError(rest)
    return _checked(kind, filled | settings)


def _values(text: str) -> tuple[list[Any], dict[str, Any]]:
    """The bare values in order, and the settings that were given by name."""
    bare: list[Any] = []
    settings: dict[str, Any] = {}
    pending = None
    for token in _TOKEN.finditer(text):
        word = token["word"] or token["stray"]
        if word and word.endswith("bias") and word.startswith("no"):
            settings["bias"] = False
        elif word and word not in _WORDS:
            _require_settled(pending, settings)
            pending = _SETTINGS[word]
        else:
            numbers = tuple(notation.read_number(part) for part in token.groups()[:5] if part)
            value = _WORDS[word] if word else numbers if len(numbers) > 1 else numbers[0]
            if setting := pending or (word in ("same", "valid") and "padding"):
                if settings.setdefault(setting, value) != value:
                    raise ValueError(text)
            else:
                bare.append(value)
            pending = None
    _require_settled(pending, settings)
    return bare, settings


def _require_settled(pending: str | None, settings: dict[str, Any]) -> None:
    """“3x3 kernel” and “same padding” are clear, but in “1 padding” the number would have filled another setting."""
    if pending not in (None, "kernel", "bias", *settings):
        raise KeyError(pending)


def _checked(kind: str, settings: dict[str, Any]) -> Layer:
    needed = {"conv": {"outputs", "kernel"}, "linear": {"outputs"}}
    if not needed.get(kind, set()) <= settings.keys() <= set(_ALLOWED[kind]):
        raise KeyError(kind)
    if kind == "gap" and settings.pop("outputs", 1) not in (1, (1, 1)):
        raise ValueError(kind)
    if kind.endswith("pool"):
        settings.setdefault("stride", settings.setdefault("kernel", 2))
    return Layer(kind, **{setting: _clean(setting, value) for setting, value in settings.items()})


def _clean(setting: str, value: Any) -> Any:
    if (setting, value) == ("padding", "same") or (setting == "bias" and isinstance(value, bool)):
        return value
    is_pair, least = setting in (*_POOL, "dilation"), 0 if setting == "padding" else 1
    numbers = value if is_pair and isinstance(value, tuple) else (value, value)
    if setting == "bias" or not all(type(number) is int and least <= number <= LONGEST_SIDE for number in numbers):
        raise ValueError(setting)
    return numbers if is_pair else value
