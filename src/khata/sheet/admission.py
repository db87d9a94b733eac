"""Let a Python value in as plain lists, dicts and numbers of a bounded size, so that no reader need be wary of it."""

import math
from collections.abc import Mapping
from fractions import Fraction
from typing import Any

import numpy as np

from khata.locale import InputError, Words

MOST_ENTRIES = 100_000
MOST_DEPTH = 6
LARGEST = 10**300

_say = Words("inputs")


def admitted(name: str, given: Any, most: int = MOST_ENTRIES) -> Any:
    """Arrays, tensors and ranges become lists. `most` is the input's own limit, which a refusal states."""
    if type(given) in (str, float, bool) or (type(given) is int and abs(given) < LARGEST):
        return given
    room = MOST_ENTRIES

    def plain(value: Any, depth: int) -> Any:
        nonlocal room
        if depth > MOST_DEPTH:
            raise InputError(_say("too-deep", name=name, most=MOST_DEPTH))
        if type(value) is not float:
            if _size(value) > room:
                raise InputError(_say("too-many", name=name, most=most))
            value = _listed(value)
            if isinstance(value, list | tuple | range) and value:
                return [plain(item, depth + 1) for item in value]
            if isinstance(value, Mapping) and value:
                return {_bounded(name, key): plain(item, depth + 1) for key, item in value.items()}
            _bounded(name, value)
        room -= 1
        return value

    return plain(given, 0)


def _size(value: Any) -> int:
    """How many entries it has at least, found without making them."""
    if isinstance(value, list | tuple | range):
        return len(value[: MOST_ENTRIES + 1]) or 1
    shape = getattr(value, "shape", ())
    return math.prod(size or 1 for size in shape) if isinstance(shape, tuple) else 1


def _listed(value: Any) -> Any:
    if isinstance(value, np.ndarray | np.generic) and value.dtype in (np.float16, np.float32):
        value = value.astype(str).astype(float)  # as it prints: 0.1, and not 0.10000000149
    return value.tolist() if hasattr(value, "tolist") and not isinstance(value, type) else value


def _bounded(name: str, value: Any) -> Any:
    if isinstance(value, int | Fraction) and max(abs(value.numerator), value.denominator) > LARGEST:
        raise InputError(_say("too-long", name=name, most=len(str(LARGEST)) - 1))
    return value
