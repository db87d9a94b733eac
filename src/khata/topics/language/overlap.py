"""Scoring a text by the n-grams that it shares with a reference: BLEU, chrF and ROUGE."""

from collections.abc import Sequence
from typing import Any

from khata.graph import (
    Node,
    Operation,
    equal,
    exp,
    maximum,
    mean,
    minimum,
    named,
    procedure,
    product,
    quotients,
    variable,
)
from khata.locale import Words
from khata.sheet import Draw, Inputs, Sheet, calculation, count, number, several, text

MOST_ORDER = 20
MOST_ROWS = 24  # of n-grams, in a table

_say = Words("topics/language/overlap", ("shared",))
_COLUMNS = ("n", "n-gram", "candidate", "reference", "counted")

Shared = list[dict[tuple[str, ...], tuple[int, int]]]  # for each order: n-gram → (its count, the most in a reference)

SENTENCES = (
    "the boat left the old ghat before dawn",
    "a farmer sold a basket of ripe mangoes",
    "the train to the port runs late today",
    "we read the poem in the morning class",
    "rain fell on the tin roof all night",
    "many boats came to the river market today",
    "the small boy plays in the field daily",
    "new potatoes sell at a very low price",
    "we sat on the roof and told stories",
)
_WORD_FORMS = (
    "play plays played player playing replay",
    "teach teacher teaches teaching reteach",
    "train trains trained trainer retrain",
    "paint paints painted painter repaint",
    "build builds builder building rebuild",
    "load loads loaded loader loading unload",
)

split = Operation("split", str.split, None, "{0}.split()")
length = Operation("length", len, None, "len({0})")
without_spaces = Operation("without_spaces", lambda sentence: "".join(sentence.split()), None, "''.join({0}.split())")


@procedure
def shared_ngrams(orders: Sequence[int], *texts: Sequence[str]) -> Shared:
    from collections import Counter

    counts = [[Counter(tuple(t[i : i + n]) for i in range(len(t) - n + 1)) for t in texts] for n in orders]
    return [{gram: (own[gram], max(other[gram] for other in others)) for gram in own} for own, *others in counts]


@procedure
def clipped(shared: Shared) -> list[int]:
    return [sum(map(min, order.values())) for order in shared]


@procedure
def unclipped(shared: Shared) -> list[int]:
    return [sum(times for times, most in order.values() if most) for order in shared]


@procedure
def closest_length(size: int, *references: str) -> int:
    return min(sorted(len(reference.split()) for reference in references), key=lambda other: abs(other - size))


def show_matches(s: Sheet, orders: Sequence[int], shared: Node, joint: str) -> None:
    """A table of the n-grams found in a reference, with how many of each may count."""
    rows: list[list[Any]] = [
        [n, joint.join(gram), times, most, min(times, most)]
        for n, order in zip(orders, shared.value, strict=True)
        for gram, (times, most) in order.items()
        if most
    ]
    if rows:
        shown = rows if len(rows) <= MOST_ROWS else [*rows[: MOST_ROWS - 1], ["…"] * 5]
        s.table(_say("shared"), [_say(column) for column in _COLUMNS], shown)


def garbled(draw: Draw, sentence: str, kept: int) -> str:
    """An imperfect copy: a run of the sentence's words, with one of them said again out of place."""
    words = sentence.split()
    start = draw.whole(0, len(words) - kept)
    run = words[start : start + kept]
    run.insert(draw.pick(0, kept), draw.pick(*run[1:-1]))
    return " ".join(run)


def _translation(draw: Draw) -> Inputs:
    sentence = draw.pick(*SENTENCES)
    references = [sentence]
    if draw.hard:
        words = sentence.split()
        references.append(" ".join([*words[-2:], *words[: draw.whole(4, 5)]]))
    words = garbled(draw, sentence, 4 if draw.hard else draw.whole(4, 5)).split()
    turn = draw.whole(2, 3) if draw.easy else 0  # a broken pair sets the geometric mean apart from the plain one
    return {
        "candidate": " ".join(words[turn:] + words[:turn]),
        "references": references,
        "max_n": draw.by_level(2, draw.whole(2, 3), draw.whole(3, 4)),
    }


@calculation("bleu", _translation)
def bleu(
    s: Sheet,
    candidate: Node = text(),
    references: list[Node] = several(text(), most=20),
    max_n: Node = count("N", default=4, most=MOST_ORDER),
) -> None:
    s.assume("rules")
    orders = list(range(1, max_n.value + 1))
    shared = shared_ngrams(orders, *map(split, (candidate, *references)))
    show_matches(s, orders, shared, " ")
    c = s.step("candidate_length", length(split(candidate)), "c")
    r = s.step("reference_length", closest_length(c, *references), "r")
    matches = s.step("matches", s.trap(clipped, clipping_dropped=unclipped)(shared), "m")
    totals = c - variable("n", orders) + 1
    totals = s.step("ngrams", totals if c >= max_n else maximum(totals, 0), "t")
    precisions = s.result("precisions", quotients(matches, totals), "p", aka="precision")
    precisions.first = 1
    average = s.trap(product(precisions) ** (1 / max_n), arithmetic_mean=mean(precisions))
    average = s.step("average", average, "G", aka="geometric mean")
    penalty = minimum(1, s.trap(exp(1 - r / c), length_ratio_as_penalty=c / r))
    penalty = s.result("brevity_penalty", s.trap(penalty, brevity_penalty_dropped=1), "BP")
    score = s.result("bleu", penalty * average, "BLEU", aka="score")
    s.check("below-mean", lambda: score <= mean(precisions))
    s.meaning("zero" if not average else "short" if c < r else "long", score=100 * score.value, lost=1 - penalty.value)
    s.ask("precisions", "brevity_penalty", "bleu")


def _near_miss(draw: Draw) -> Inputs:
    forms = draw.shuffled(draw.pick(*_WORD_FORMS).split())
    candidate, reference = forms[0], next(form for form in forms if len(form) != len(forms[0]))
    if draw.hard:
        opening = draw.pick("to", "we", "I")
        pair = {"candidate": f"{opening} {candidate}", "reference": f"{opening} {reference}"}
        return {**pair, "max_n": 3, "beta": draw.pick(2, 3)}
    return {"candidate": candidate, "reference": reference, "max_n": draw.by_level(2, 3, 3)}


@calculation("chrf", _near_miss)
def chrf(
    s: Sheet,
    candidate: Node = text(),
    reference: Node = text(),
    max_n: Node = count("N", default=6, most=MOST_ORDER),
    beta: Node = number("β", default=2, least=0),
) -> None:
    s.assume("rules")
    texts = [s.trap(without_spaces(given), spaces_counted=given) for given in (candidate, reference)]
    orders = list(range(1, min(max_n.value, *map(len, texts)) + 1))
    if len(orders) < max_n.value:
        s.note("fewer-orders", n=len(orders))
    shared = shared_ngrams(orders, *texts)
    show_matches(s, orders, shared, "")
    matches = s.step("matches", clipped(shared), "m")
    n = variable("n", orders)
    offered = s.step("candidate_ngrams", named("candidate_length", length(texts[0]), "ℓ_c") - n + 1, "c")
    wanted = s.step("reference_ngrams", named("reference_length", length(texts[1]), "ℓ_r") - n + 1, "r")
    precision = s.result("precision", mean(matches / offered), "P", aka="chrP")
    recall = s.result("recall", mean(matches / wanted), "R", aka="chrR")
    weight = s.trap(beta**2, beta_not_squared=beta)
    below = s.trap(weight * precision + recall, precision_recall_swapped=weight * recall + precision)
    score = s.result("chrf", 100 * (1 + weight) * precision * recall / below if below else 0, "chrF", aka="F, score")
    if score:
        s.check("harmonic", lambda: equal(100 * (1 + weight) / (1 / precision + weight / recall), score))
    else:
        s.check("no-matches", lambda: equal(matches[0], 0))
    s.meaning("shares", precision=precision, recall=recall)
    s.ask("precision", "recall", "chrf")
