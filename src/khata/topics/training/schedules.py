"""The learning rate at a given moment of training."""

from khata.graph import PI, Node, ceil, cos, equal, floor
from khata.sheet import Draw, Inputs, Sheet, calculation, convention, count, number


def _moment(draw: Draw) -> Inputs:
    peak, warmup = draw.pick(1e-4, 2e-4, 3e-4, 5e-4, 6e-4, 1e-3, 2e-3), draw.pick(20, 50, 100, 200, 500)
    span = draw.pick(3, 6, 9) * warmup
    inputs = {"peak": peak, "warmup": warmup, "total": warmup + span}
    if draw.easy:
        return {**inputs, "step": draw.whole(1, 9) * warmup // 10 - 1}
    if draw.hard:
        return {**inputs, "step": warmup + span * draw.whole(1, 9) // 10, "floor": round(peak / 10, 12)}
    return {**inputs, "step": warmup + span * draw.whole(1, 5) // 6}


@calculation("warmup-cosine", _moment)
def warmup_cosine(
    s: Sheet,
    peak: Node = number("η_max", least=0),
    warmup: Node = count("W", least=0),
    total: Node = count("T"),
    step: Node = count("t", least=0),
    floor: Node = number("η_min", default=0, least=0),
    warmup_from: str = convention("one", "zero"),
) -> None:
    s.require(warmup <= total, "warmup-too-long")
    s.require(floor <= peak, "floor-above-peak")
    if step < warmup:
        s.note("warming", step=step, warmup=warmup)
        done = step + 1 if warmup_from == "one" else step
        lr = s.result("lr", peak * done / s.trap(warmup, divided_by_total=total), "η")
        s.check("below-peak", lambda: lr <= peak)
    elif step > total:
        s.note("finished", step=step, total=total)
        lr = s.result("lr", floor, "η")
        s.check("cosine-end", lambda: equal(floor + 0.5 * (peak - floor) * (1 + cos(PI)), lr))
    else:
        s.require(warmup < total, "no-cosine")
        s.note("decaying", step=step, warmup=warmup)
        progress = s.trap((step - warmup) / (total - warmup), warmup_not_subtracted=step / total)
        progress = s.step("progress", progress, "p")
        wave = cos(s.trap(PI * progress, calculator_in_degrees=PI * progress * PI / 180))
        factor = s.step("factor", s.trap(0.5 * (1 + wave), half_dropped=1 + wave), "c")
        lr = s.result("lr", floor + (peak - floor) * factor if floor else peak * factor, "η")
        s.check("half-angle", lambda: equal(cos(PI * progress / 2) ** 2, factor))
    s.meaning("share", step=step, share=lr / peak if peak else 0)
    s.picture("sweep", input="step", to=max(total.value, step.value), result="lr")


def _epoch(draw: Draw) -> Inputs:
    every = draw.by_level(10, draw.pick(5, 15, 20, 30), draw.pick(2.5, 4, 7.5, 12))
    factor = draw.pick(0.2, 0.7, 0.8, 0.9) if draw.hard else draw.pick(0.1, 0.5)
    epoch = int(every * draw.whole(2, draw.by_level(3, 3, 6))) + draw.whole(1, int(every) - 1)
    return {"initial": draw.pick(0.01, 0.05, 0.1, 0.2, 0.4), "factor": factor, "every": every, "epoch": epoch}


@calculation("step-decay", _epoch)
def step_decay(
    s: Sheet,
    initial: Node = number("η_0", least=0),
    factor: Node = number("γ", least=0),
    every: Node = number("s", above=0),
    epoch: Node = number("t", least=0),
) -> None:
    periods = epoch / every
    drops = s.step("drops", s.trap(floor(periods), floor_dropped=periods, rounded_up=ceil(periods)), "k")
    lr = s.result("lr", initial * s.trap(factor**drops, multiplied_not_raised=factor * drops), "η")
    s.check("last-drop", lambda: drops * every <= epoch)
    s.meaning("holds", drops=drops, lr=lr, next=(drops + 1) * every)
    s.picture("sweep", input="epoch", to=((drops + 2) * every).value, result="lr")
