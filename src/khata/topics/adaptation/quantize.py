"""Storing real numbers as small integers, and what is lost."""

from khata.graph import Node, largest, maximum, minimum, round_away, round_even, smallest, truncate
from khata.sheet import MATRIX, VECTOR, Draw, Inputs, Sheet, calculation, choice, convention, count, number

FINE_BITS = 10  # past this, a float cannot tell an error of s/2 from one a hair above it


def _weights(draw: Draw) -> Inputs:
    bits = draw.by_level(4, draw.pick(4, 8), draw.pick(3, 4, 8))
    levels = 2**bits - 1 if draw.hard else 2 ** (bits - 1) - 1
    span = round(levels * (draw.pick(0.01, 0.02, 0.03) if bits == 8 else draw.pick(0.2, 0.3, 0.4, 0.5)), 2)
    low = -draw.number(0.2 * span, 0.4 * span, 0.01) if draw.hard else -span
    high = round(span + low, 2) if draw.hard else span
    inner = draw.distinct(draw.by_level(2, 3, 2), 0.9 * low, 0.9 * high, 0.001 if bits == 8 else 0.01)
    ends = [low, high] if draw.hard else [draw.pick(low, high)]
    return {"x": draw.shuffled(inner + ends), "scheme": "asymmetric" if draw.hard else "symmetric", "bits": bits}


@calculation("quantize", _weights)
def quantize(
    s: Sheet,
    x: Node = number("x", VECTOR | MATRIX, entries=20_000),
    scheme: str = choice(
        "symmetric", "asymmetric", default="symmetric", spellings={"absmax": "symmetric", "affine": "asymmetric"}
    ),
    bits: Node = count("b", default=8, most=32),
    ties: str = convention("even", "away"),
) -> None:
    symmetric, rounded = scheme == "symmetric", round_even if ties == "even" else round_away
    s.require(x.value.any(), "all-zero")
    s.require(bits > 1 or not symmetric, "one-bit")
    s.assume(scheme)
    top = s.step("top", 2 ** (bits - 1 if symmetric else bits) - 1, "q_max")
    if symmetric:
        span = largest(abs(x))
    else:
        low = s.step("low", minimum(smallest(x), 0), "x_min")
        span = s.step("high", maximum(largest(x), 0), "x_max") - low
    scale = s.result("scale", span / s.trap(top, levels_off_by_one=top + 1), "s", aka="step, Δ")
    scale.spare_digits = 2
    zero = s.result("zero_point", 0 if symmetric else rounded(-low / scale), "z", aka="zp")
    q = s.trap(rounded, truncated=truncate)(s.step("steps", x / scale, "u"))
    q, bottom = (q, -top) if symmetric else (q + zero, Node(0))
    if q.value.max() > top.value or q.value.min() < bottom.value:
        s.note("clamped", bottom=bottom, top=top)
        q = minimum(maximum(q, bottom), top)
    q = s.result("q", q, "q", aka="quantized")
    back = s.result("dequantized", scale * (q if symmetric else s.trap(q - zero, zero_point_dropped=q)), "x̂")
    worst = s.result("max_error", largest(abs(s.result("errors", back - x, "δ"))), "δ_max")
    bound = s.result("error_bound", scale / 2, "B", aka="bound")
    fine = bits > FINE_BITS
    s.check("within-step" if fine else "within-bound", lambda: worst < scale if fine else worst <= bound)
    s.meaning("grid", scale=scale, worst=worst)
    s.ask("scale", "q", "dequantized")
