"""Shaping the distribution that the next token is drawn from: temperature, top-k and top-p."""

from typing import Any

import numpy as np

from khata.graph import Node, cumsum, equal, largest, maximum, minimum, procedure, ranked, total
from khata.sheet import VECTOR, Draw, Either, Inputs, Sheet, calculation, count, number
from khata.topics.backprop.distributions import distribution
from khata.topics.backprop.softmax import TINY, softmax_steps


@procedure
def fewest_reaching(running: Any, mass: float) -> int:
    return min(int(np.sum(np.round(running, 12) < mass)) + 1, len(running))


@procedure
def survivors(order: Any, kept: int) -> Any:
    return 1.0 * (np.argsort(order) < kept)


def _next_token(draw: Draw) -> Inputs:
    if draw.easy:
        probs = draw.distribution(5, 0.01)
        fair = len(set(probs)) == 5 and max(probs) < 0.6 and min(probs) > 0.03
        cut = {"top_p": draw.pick(0.7, 0.75, 0.8)} if draw.chance(0.7) else {"top_k": draw.whole(2, 3)}
        return {"probs": probs, **cut} if fair else _next_token(draw)
    inputs = {"logits": draw.distinct(draw.by_level(4, 4, 5), -1, 2, 0.5), "temperature": draw.pick(0.5, 0.8, 1.25, 2)}
    if draw.hard:
        return {**inputs, "top_k": draw.whole(3, 4), "top_p": draw.pick(0.85, 0.9)}
    return {**inputs, "top_k": draw.whole(2, 3)} if draw.chance() else {**inputs, "top_p": 0.9}


def _tempered(s: Sheet, logits: Node | None, probs: Node, temperature: Node) -> Node:
    changes = temperature.value != 1
    if logits is not None:
        if changes:
            logits = s.step("scaled", s.trap(logits / temperature, multiplied_by_temperature=logits * temperature), "y")
        return softmax_steps(s, logits, "y" if changes else "z")[2]
    probs = distribution(probs, "probs")
    if not changes:
        return probs
    exponent = s.trap(1 / temperature, multiplied_by_temperature=temperature)
    powers = probs**exponent
    powers = s.step("powers", powers if powers.value.max() > TINY else (probs / largest(probs)) ** exponent, "u")
    return powers / total(powers)


@calculation("sampling", _next_token)
def sampling(
    s: Sheet,
    logits: Node | None = number("z", VECTOR, default=None),
    probs: Node = number("q", VECTOR, default=None, least=0, most=1),
    temperature: Node = number("T", default=1, above=0),
    top_k: Node | None = count("k", default=None),
    top_p: Node | None = number("p", default=None, above=0, most=1),
) -> None:
    s.either("logits", "probs")
    final: Node
    left: Node
    p = final = s.result("probs", _tempered(s, logits, probs, temperature), "P", aka="softmax, probabilities")
    kept = minimum(top_k, len(p)) if top_k else Node(len(p))
    if top_k or top_p:
        s.assume("order")
        order = s.step("order", ranked(p), "o")
        best = left = s.step("sorted", p[order], "s")
    if top_k and top_p:
        left = best[: kept.value]
        left = s.step("top_k_probs", s.trap(left / total(left), top_p_before_renormalizing=left), "s′")
    if top_p:
        reaching = fewest_reaching(s.step("running", cumsum(left), "c", aka="cumulative"), top_p)
        # A sum of 1 takes every token that has any chance, even one too small for a float to add.
        possible = len(left) if logits is not None else min(len(left), int(np.count_nonzero(probs.value)))
        kept = reaching if top_p.value < 1 else Node(possible)
        s.note("reached", n=kept, p=top_p)
        kept = s.trap(kept, stopped_before_p=lambda: maximum(kept - 1, 1))
    kept = s.result("kept", kept, "n")
    if top_k or top_p:
        cut = s.step("survivors", survivors(order, kept), "m") * p
        mass = s.step("mass", total(best[: kept.value]), "Z")
        final = s.trap(cut / mass, not_renormalized=Either(cut, lambda: cut * left[0] / best[0]))
    final = s.result("final", final, "P′")
    s.check("sums-to-one", lambda: equal(total(final), 1))
    s.meaning("cut" if kept.value < len(p) else "whole", kept=kept, of=len(p), best=float(final.value.max()))
    s.picture("bars", values=p, marked=int(np.argmax(p.value)), kept=final.value > 0)
    s.ask(*(("kept", "final") if top_k or top_p else ("probs",)))
