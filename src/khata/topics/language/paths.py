"""Finding a likely sequence: beam search over tokens, and Viterbi over hidden states."""

from functools import reduce
from itertools import pairwise
from typing import Any

import numpy as np

from khata.graph import Node, column, equal, largest, multiply, procedure, ranked, stack, total
from khata.locale import InputError, Unit, Words
from khata.sheet import MATRIX, VECTOR, Draw, Inputs, Sheet, calculation, count, number
from khata.topics.backprop.distributions import ROUNDING
from khata.topics.backprop.softmax import TINY

MOST_STATES = 50

_say = Words("topics/language/paths", ("shared",))


def _chances(symbol: str, forms: Any) -> Any:
    return number(symbol, forms, least=0, most=1, entries=MOST_STATES ** max(forms))


def _require_chain(start: Node, transitions: Node, **more: Node) -> None:
    """A row may fall short of 1, because exam papers print only the entries that are needed."""
    if transitions.shape != (len(start), len(start)):
        raise InputError(_say("not-square", size=len(start)))
    for name, chances in {"start": start, "transitions": transitions, **more}.items():
        if chances.value.sum(-1).max() > 1 + ROUNDING:
            raise InputError(_say("over-one", name=name))


def _moves(start: Node, transitions: Node, path: list[int]) -> list[Node]:
    """The probability of each move along a path."""
    return [start[path[0]], *(transitions[move] for move in pairwise(path))]


def _chain(draw: Draw, size: int) -> Inputs:
    def row() -> list[float]:
        chances = draw.distribution(size, 0.1)
        return chances if len(set(chances)) == size else row()

    return {"start": row(), "transitions": [row() for _ in range(size)]}


@procedure
def likeliest(candidates: Any, width: int) -> list[tuple[int, int]]:
    scores = [float(f"{score:.12g}") for score in candidates.flat]  # so that what ties on paper ties here
    return [divmod(at, candidates.shape[-1]) for at in sorted(range(len(scores)), key=lambda at: -scores[at])[:width]]


@procedure
def extended(beams: Any, chosen: Any) -> list[list[int]]:
    return [[*beams[beam], token] for beam, token in chosen]


def _decoder(draw: Draw) -> Inputs:
    inputs = {**_chain(draw, 3), "steps": draw.by_level(2, 3, 3), "width": draw.by_level(2, 2, 3)}
    start, rows = inputs["start"], inputs["transitions"]
    greedy, *others = (chance * max(row) for chance, row in sorted(zip(start, rows, strict=True), reverse=True))
    return inputs if others[0] > greedy + 0.005 else _decoder(draw)


@calculation("beam-search", _decoder)
def beam_search(
    s: Sheet,
    start: Node = _chances("p", VECTOR),
    transitions: Node = _chances("A", MATRIX),
    steps: Node = count("T", most=50),
    width: Node = count("k", default=2, most=20),
) -> None:
    _require_chain(start, transitions)
    s.assume("rules")
    kept = s.trap(width, greedy_choice=1)
    beams, grown, following = Node([[]]), start, start
    for t in range(1, steps.value + 1):
        chosen = likeliest(s.trap(grown, ranked_by_last_token=following), kept)
        beams = s.step(f"beams_{t}", extended(beams, chosen), f"B_{t}", title=s.say("steps", "beams", t=t))
        found = [grown[beam, token] if t > 1 else grown[token] for beam, token in chosen.value.tolist()]
        scores = s.step(f"scores_{t}", stack(*found), f"s_{t}", title="scores")
        if t < steps.value:
            following = stack(*(transitions[token] for token in beams.value[:, -1]))
            grown = s.trap(column(scores) * following, probabilities_added=column(scores) + following)
            grown = s.step(f"candidates_{t + 1}", grown, f"C_{t + 1}", title=s.say("steps", "candidates", t=t + 1))
    best = s.result("best", beams[0], "y")
    chance = s.result("probability", scores[0], "P")
    s.require(chance.value > TINY, "impossible")
    s.result("log_probability", s.ln(chance), "L", Unit.NATS)
    path = best.value.tolist()
    s.check("along-path", lambda: equal(reduce(multiply, _moves(start, transitions, path)), chance))
    s.meaning("greedy" if path[0] == ranked(start).value[0] else "overtakes", chance=chance, first=path[0])
    s.ask("best", "log_probability", "probability")


@procedure
def best_of(scores: Any) -> Any:
    return np.argmax(scores >= scores.max(0) * (1 - 1e-12), axis=0).tolist()


@procedure
def followed_back(last: int, *pointers: Any) -> list[int]:
    path = [last]
    for came_from in reversed(pointers):
        path.insert(0, came_from[path[0]])
    return path


def _hidden_chain(draw: Draw) -> Inputs:
    states = draw.by_level(2, 2, 3)
    emissions = [draw.distribution(3, 0.1) for _ in range(states)]
    observations = draw.shuffled([0, 1, 2])[: draw.by_level(2, 3, 3)]
    return {**_chain(draw, states), "emissions": emissions, "observations": observations}


@calculation("viterbi", _hidden_chain)
def viterbi(
    s: Sheet,
    start: Node = _chances("p", VECTOR),
    transitions: Node = _chances("A", MATRIX),
    emissions: Node = _chances("B", MATRIX),
    observations: Node = count("o", VECTOR, least=0, entries=100),
) -> None:
    _require_chain(start, transitions, emissions=emissions)
    s.require(len(emissions) == len(start), "one-row-a-state")
    s.require(observations < emissions.shape[1], "unknown-symbol", last=emissions.shape[1] - 1)
    s.assume("rules")
    moves, seen = s.trap(transitions, transitions_transposed=transitions.T), observations.value.tolist()
    first = s.trap(start * emissions[:, seen[0]], first_emission_dropped=start)
    scores, pointers = [s.result("scores", first, "δ_1", title=s.say("steps", "scores", t=1), each=True)], []
    for t, symbol in enumerate(seen[1:], 2):
        ways = s.step(f"ways_{t}", column(scores[-1]) * moves, f"W_{t}", title=s.say("steps", "ways", t=t))
        pointers.append(s.step(f"pointers_{t}", best_of(ways), f"ψ_{t}", title="pointers"))
        reached = s.trap(largest, paths_summed=total)(ways, 0) * emissions[:, symbol]
        scores.append(s.result("scores", reached, f"δ_{t}", title=s.say("steps", "scores", t=t), each=True))
    chance = s.result("probability", largest(scores[-1]), "P")
    s.require(chance.value > TINY, "impossible")
    traced = followed_back(best_of(scores[-1]), *pointers)
    path = s.result(
        "path", s.trap(traced, best_state_at_each_step=lambda: stack(*map(best_of, scores))), "y"
    ).value.tolist()
    emitted = [emissions[at] for at in zip(path, seen, strict=True)]
    s.check(
        "along-path",
        lambda: equal(reduce(multiply, map(multiply, _moves(start, transitions, path), emitted, strict=True)), chance),
    )
    s.meaning("likeliest", paths=len(start) ** len(seen), chance=chance)
    s.ask("path", "probability")
