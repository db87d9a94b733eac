"""The units that results come in, and the larger or smaller ones that people prefer to read."""

from enum import StrEnum
from fractions import Fraction

from khata.locale.numbers import Real


class Unit(StrEnum):
    BYTES = "bytes"
    SECONDS = "s"
    NATS = "nats"
    BITS = "bits"
    FLOPS = "FLOPs"
    MACS = "MACs"
    TOKENS = "tokens"
    FLOPS_PER_SECOND = "FLOP/s"
    BYTES_PER_SECOND = "bytes/s"
    TOKENS_PER_SECOND = "tokens/s"
    REQUESTS_PER_SECOND = "requests/s"
    FRACTION = ""  # a share of a whole, also read as per cent


Scale = dict[str, int | Fraction]

BINARY_BYTES: Scale = {f"{prefix}iB": 1024**power for power, prefix in enumerate("KMGTP", 1)}
DECIMAL_BYTES: Scale = {f"{prefix}B": 1000**power for power, prefix in enumerate("kMGTP", 1)}
TIMES: Scale = {"µs": Fraction(1, 10**6), "ms": Fraction(1, 1000), "s": 1, "min": 60, "hours": 3600, "days": 86400}


def fitting(value: Real, unit: Unit | None) -> list[tuple[float, str]]:
    """The same amount in handier units, if there are any: 6442450944 bytes is 6 GiB, or 6.44 GB."""
    if unit is Unit.FRACTION:
        return [(float(value * 100), "%")] if value else []
    if unit is Unit.BYTES:
        return _largest_fit(value, BINARY_BYTES) + _largest_fit(value, DECIMAL_BYTES)
    if unit is Unit.SECONDS and not 0.1 <= value < 120:
        return _largest_fit(value, TIMES)
    return []


def _largest_fit(value: Real, scale: Scale) -> list[tuple[float, str]]:
    sizes = [(float(value / size), name) for name, size in scale.items()]
    return [(amount, name) for amount, name in sizes if abs(amount) >= 1][-1:]
