"""Tell which family and class a config describes. Whatever is not known is refused by name."""

from collections.abc import Mapping
from typing import Any, NamedTuple

from khata.locale import InputError, did_you_mean, quoted
from khata.models.config import Config, refuse, wrong
from khata.models.decoders import DECODERS
from khata.models.encoders import ENCODERS
from khata.models.layout import Blocks, Family
from khata.sheet.admission import admitted

FAMILIES = DECODERS | ENCODERS


class Architecture(NamedTuple):
    model_type: str
    family: Family
    name: str  # of the class
    is_named: bool  # by the config
    head: Blocks
    config: Config


def architecture(content: Mapping[str, Any]) -> Architecture:
    model_type = content.get("model_type")
    if model_type is None:
        raise InputError(refuse("adapter") if "peft_type" in content else refuse("no-type"))
    if not isinstance(model_type, str):
        raise wrong("model_type", "a-name", model_type)
    if model_type not in FAMILIES:
        hint = did_you_mean(model_type, FAMILIES) if model_type.lower().replace("-", "_") in FAMILIES else None
        raise InputError(
            refuse("unknown-type", name=quoted(model_type), types=sorted(FAMILIES)), hint, refuse("by-hand")
        )
    family = FAMILIES[model_type]
    config = Config(content, family.defaults, family.keys)
    if config.at("per_layer_config") or config.at("text_config.per_layer_config"):
        raise InputError(refuse("unsupported", key="per_layer_config"), refuse("by-hand"))
    if model_type == "gemma3" and config.at("vision_config.model_type") not in (None, "siglip_vision_model"):
        raise InputError(refuse("unsupported", key="vision_config.model_type"), refuse("by-hand"))
    classes = {family.name + ending: head for ending, head in family.heads.items()}
    named = _class_named(content)
    name = next((name for name in classes if named is None or named.lower() == name.lower()), None)
    if name is None:
        unknown = refuse("unknown-class", name=quoted(named), type=model_type, classes=list(classes))
        raise InputError(unknown, refuse("by-hand"))
    return Architecture(model_type, family, name, named is not None, classes[name], config)


def _class_named(content: Mapping[str, Any]) -> str | None:
    listed = admitted("architectures", content.get("architectures")) or [None]
    first = listed[0] if isinstance(listed, list) else listed
    if not isinstance(first, str | None):
        raise wrong("architectures", "a-list", listed)
    return first
