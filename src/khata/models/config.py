"""Read a config.json as its family does: under any of a key's names, with the family's own value where it is absent."""

from collections.abc import Mapping
from typing import Any

from khata.locale import InputError, Words, quoted

LARGEST_SIZE = 10**12

refuse = Words("models", ("errors",))

_ABSENT: Any = object()
_MAY_BE_ZERO = ("segments", "labels", "experts", "shared_experts", "shared_ffn", "dense_layers", "window_layers")

# What most families call each setting. A family lists only the names in which it differs.
USUAL_KEYS = {
    "vocab": "vocab_size",
    "width": "hidden_size",
    "layers": "num_hidden_layers",
    "heads": "num_attention_heads",
    "kv_heads": "num_key_value_heads",
    "ffn": "intermediate_size",
    "positions": "max_position_embeddings",
    "segments": "type_vocab_size",
    "labels": "num_labels id2label",
    "tied": "tie_word_embeddings",
    "window": "sliding_window",
    "window_layers": "max_window_layers",
    "window_pattern": "sliding_window_pattern",
    "experts": "num_experts num_local_experts",
    "chosen": "num_experts_per_tok",
    "sparse_step": "decoder_sparse_step",
    "expert_ffn": "moe_intermediate_size",
    "channels": "num_channels",
    "image": "image_size.0 image_size",
    "image_across": "image_size.1",
    "patch": "patch_size.0 patch_size",
    "patch_across": "patch_size.1",
}


class Config:
    """A config's settings by khata's names for them.

    `defaults` says which settings the family has. `keys` gives a setting's names in the file, split by spaces: the
    first that holds a value wins, and the last is the family's own, which may also be null.
    """

    def __init__(self, content: Mapping[str, Any], defaults: Mapping[str, Any], keys: Mapping[str, str]) -> None:
        self.content = content
        self.values: dict[str, Any] = {}
        self.keys: dict[str, str] = {}
        self.absent: set[str] = set()
        for name, default in defaults.items():
            *aliases, own = keys.get(name, USUAL_KEYS.get(name, name)).split()
            key = next((alias for alias in aliases if self.at(alias) is not None), own)
            value = self.at(key, _ABSENT)
            if value is _ABSENT or (value is None and key == "id2label"):
                self.absent.add(name)
                value = default
            self.keys[name], self.values[name] = key, _checked(name, key, value, default)

    def at(self, key: str, absent: Any = None) -> Any:
        """What the file holds at a dotted key. `size.0` is the first of a pair."""
        found: Any = self.content
        for part in key.split("."):
            if part.isdigit():
                found = found[int(part)] if isinstance(found, list | tuple) and len(found) == 2 else _ABSENT
            elif isinstance(found, Mapping):
                found = found.get(part, _ABSENT)
            elif found is None or found is _ABSENT:
                return absent
            else:
                raise wrong(key.partition(".")[0], "an-object", found)
        return absent if found is _ABSENT else found

    @property
    def is_quantized(self) -> bool:
        if not isinstance(found := self.at("quantization_config"), Mapping | None):
            raise wrong("quantization_config", "an-object", found)
        return bool(found)

    @property
    def sizes(self) -> dict[str, int]:
        return {name: value for name, value in self.values.items() if type(value) is int}


def wrong(key: str, expected: str, given: Any) -> InputError:
    shown = "{…}" if isinstance(given, Mapping) else "[…]" if isinstance(given, list | tuple) else given
    written = "null" if given is None else quoted(shown)
    return InputError(refuse("must-be", key=key, expected=refuse(expected, most=LARGEST_SIZE), given=written))


def _checked(name: str, key: str, value: Any, default: Any) -> Any:
    """The value, if it is of the same sort as the family's default. A default of None stands for a size."""
    if isinstance(default, bool):
        if value is not None and not (isinstance(value, int) and value in (0, 1)):
            raise wrong(key, "a-flag", value)
        return bool(value)
    if isinstance(default, str):
        if not isinstance(value, str):
            raise wrong(key, "a-name", value)
        return value
    if isinstance(default, tuple):
        if not isinstance(value, list | tuple | None) or not all(isinstance(item, int | str) for item in value or ()):
            raise wrong(key, "a-list", value)
        return tuple(value or ())
    if value is None:
        return None
    size = len(value) if key == "id2label" and isinstance(value, Mapping) else value
    if isinstance(size, str) and size.isdecimal() and len(size) <= len(str(LARGEST_SIZE)):
        size = int(size)
    least = 0 if name in _MAY_BE_ZERO or name == "window" else 1  # a window of 0 is how some configs switch it off
    if isinstance(size, bool) or not isinstance(size, int | float) or not least <= size <= LARGEST_SIZE or size % 1:
        raise wrong(key, "a-size" if least else "a-count", value)
    return int(size)
