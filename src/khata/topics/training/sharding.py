"""What each GPU holds in mixed-precision training, as ZeRO shares more and more of it out."""

from fractions import Fraction

from khata.graph import Node, added, constant
from khata.locale import Unit
from khata.sheet import Draw, Inputs, Sheet, calculation, convention, count


def _cluster(draw: Draw) -> Inputs:
    inputs = {"params": draw.whole(10, 140, 5) * 10**8 if draw.hard else draw.whole(1, 70) * 10**9}
    if draw.easy:
        return inputs
    inputs |= {"gpus": draw.pick(4, 8, 16, 32, 64), "stage": draw.whole(1, 3)}
    return {**inputs, "grad_dtype": "fp32"} if draw.hard and draw.chance() else inputs


@calculation("sharded-memory", _cluster)
def sharded_memory(
    s: Sheet,
    params: Node = count("N"),
    gpus: Node = count("G", default=1),
    stage: Node = count("Z", default=0, least=0, most=3),
    grad_dtype: str = convention("fp16", "fp32"),
) -> None:
    s.assume("mixed")
    (s.note if stage else s.assume)(f"stage-{stage.value}")  # a question must say so if nothing is sharded
    level = s.trap(stage.value, everything_sharded=3, one_stage_short=stage.value - 1)
    parts = (  # the bytes for each parameter, and the first stage that shares them out
        ("weight_bytes", "M_w", 2, 3),
        ("grad_bytes", "M_g", 2 if grad_dtype == "fp16" else 4, 2),
        ("optimizer_bytes", "M_o", s.trap(12, master_weights_dropped=8), 1),
    )
    held = [
        s.result(name, Fraction(size) * params / gpus if level >= first else size * params, symbol, Unit.BYTES)
        for name, symbol, size, first in parts
    ]
    each = s.result("bytes", added(held), "M", Unit.BYTES, aka="total, per GPU")
    unsharded = constant(sum(size for _, _, size, _ in parts)) * params
    s.check("one-copy", lambda: gpus * each >= unsharded)
    s.meaning("shared" if each < unsharded else "whole", each=each, share=each / unsharded, state=held[-1] / each)
    s.ask("optimizer_bytes", "bytes")
