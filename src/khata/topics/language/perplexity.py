"""How surprised a language model is by a text."""

from khata.graph import Node, equal, exp, log, mean, product, total, variable
from khata.locale import Unit
from khata.sheet import VECTOR, Draw, Either, Inputs, Sheet, calculation, count, number


def _predictions(draw: Draw) -> Inputs:
    if draw.easy and draw.chance(0.4):
        return {"nll": draw.number(0.5, 4.5, 0.05)} if draw.chance(0.8) else {"vocab": draw.whole(8000, 64000, 2000)}
    probs = draw.distinct(draw.by_level(3, 4, 5), 0.1, 0.9, draw.by_level(0.1, 0.05, 0.01))
    return {"probs": probs, "chars": draw.whole(12, 28)} if draw.hard else {"probs": probs}


@calculation("perplexity", _predictions)
def perplexity(
    s: Sheet,
    probs: Node | None = number("p", VECTOR, default=None, above=0, most=1),
    nll: Node = number("L", default=None, least=0, unit=Unit.NATS),
    vocab: Node | None = count("V", default=None),
    chars: Node | None = count("C", default=None),
) -> None:
    s.either("probs", "nll", "vocab")
    s.require(not chars or probs is not None, "chars-need-probs", name="vocab" if vocab else "nll")
    if probs is not None:
        surprises = s.step("surprises", -s.ln(probs), "ℓ", Unit.NATS)
        summed, n = total(surprises), variable("n", len(probs))
        nll = s.trap(summed / n, mean_dropped=summed, probabilities_averaged=lambda: -log(mean(probs)))
    elif vocab:
        nll = s.ln(vocab)
    nll = s.result("nll", nll, "L", Unit.NATS, aka="loss, cross-entropy, CE, H")
    ppl = s.trap(exp(nll), two_to_the_nats=lambda: 2**nll, probability_for_perplexity=lambda: exp(-nll))
    ppl = s.result("perplexity", ppl, "PPL", aka="PP")
    # Whatever log the loss was taken in, the slip is to call it bits as it stands. The third way is for ln itself.
    bits = s.trap(nll / log(2), wrong_log_base=Either(nll, nll, nll))
    bits = s.result("bits_per_token", bits, "b", Unit.BITS, aka="bits")
    if chars and probs is not None:
        s.result("bits_per_char", bits * n / chars, "BPC", Unit.BITS)
    if probs is not None and probs.value.prod() > 1e-300:
        s.check("geometric-mean", lambda: equal(1 / product(probs) ** (1 / n), ppl))
    else:
        s.check("from-bits", lambda: equal(2**bits, ppl))
    s.meaning("choices", ppl=ppl)
    s.ask(*(("bits_per_char",) if chars else ("bits_per_token",)), "perplexity")
