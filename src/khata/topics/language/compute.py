"""The arithmetic that it takes to train a language model."""

from khata.graph import Node, equal
from khata.locale import Unit
from khata.sheet import Draw, Inputs, Sheet, calculation, count, number


def _training_run(draw: Draw) -> Inputs:
    params = draw.whole(1, 14) * draw.pick(10**8, 5 * 10**8, 10**9)
    if draw.easy:
        return {"params": params, "tokens": draw.whole(20, 300, 20) * 10**9}
    inputs = {
        "params": params,
        "flops_per_second": draw.pick(40, 50, 100, 150, 200, 400) * 10**12 * draw.pick(1, 8, 64),
    }
    return {**inputs, "tokens": draw.whole(3, 20) * 10**11} if draw.hard else inputs


@calculation("training-compute", _training_run)
def training_compute(
    s: Sheet,
    params: Node = count("N"),
    tokens: Node | None = count("D", default=None, unit=Unit.TOKENS),
    flops_per_second: Node | None = number("R", default=None, above=0, unit=Unit.FLOPS_PER_SECOND),
) -> None:
    s.assume("six")
    if not tokens:
        s.assume("twenty")
    tokens = s.result("tokens", tokens or 20 * params, "D", Unit.TOKENS)
    per_weight = s.trap(6, backward_dropped=2, backward_counted_once=4)
    flops = s.result("flops", per_weight * params * tokens, "C", Unit.FLOPS, aka="compute")
    s.check("by-pass", lambda: equal(2 * params * tokens + 4 * params * tokens, flops))
    if flops_per_second:
        s.meaning("takes", seconds=s.result("seconds", flops / flops_per_second, "t", Unit.SECONDS, aka="time"))
    s.meaning("ratio", ratio=tokens.value / params.value)
    s.ask("flops", "seconds")
