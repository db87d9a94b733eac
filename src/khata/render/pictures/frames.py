"""The two passes over a graph picture, a frame at a time: what to say, the line of working, and what to light up."""

from typing import Any

from khata.graph import Named, added
from khata.graph.printer import plain
from khata.graph.spelling import formula, literal, substitution
from khata.graph.terms import ELLIPSIS, Symbol, Term, joined
from khata.locale import Message
from khata.render.mathml import wrapping
from khata.render.pictures.diagram import Arrow, Box, Diagram
from khata.render.pictures.svg import say
from khata.sheet.lines import chain

MOST_INPUTS = 8
LONGEST_STAGE = 160  # characters

_say = say.under("frames")

Frame = tuple[str, Message, Term, list[Box | Arrow]]


def frames(diagram: Diagram, lang: str) -> list[dict[str, Any]]:
    made = [_inputs(diagram), *(_forward(diagram, box) for box in diagram.computed)]
    if diagram.gradients is not None:
        made += [_backward(diagram, box) for box in reversed(diagram.boxes)]
    return [
        {
            "pass": way,
            "text": sentence.text(lang),
            "maths": plain(line),
            "mathml": wrapping(line),
            "lit": [part.id for part in lit],
        }
        for way, sentence, line, lit in made
    ]


def _inputs(diagram: Diagram) -> Frame:
    given = [box for box in diagram.boxes if box.work is None]
    stated: list[Term] = [_line(Symbol(box.node.symbol), literal(box.node.value)) for box in given[:MOST_INPUTS]]
    line = joined([*stated, ELLIPSIS] if len(given) > MOST_INPUTS or not given else stated)
    return "forward", _say("inputs" if given else "earlier"), line, [*given]


def _forward(diagram: Diagram, box: Box) -> Frame:
    arriving = [arrow for arrow in diagram.arrows if arrow.target is box]
    numbers = [substitution(box.work)] if box.work is not None and box.is_brief else []
    line = _line(Symbol(box.node.symbol), box.formula, *numbers, literal(box.node.value))
    operands = [_name(operand) for operand in [*box.operands][:MOST_INPUTS]]
    key = "constant" if not operands else "compute" if len(operands) == len(box.operands) else "compute-many"
    sentence = _say(key, name=_name(box.node), operands=operands)
    return "forward", sentence, line, [box, *arriving, *(arrow.source for arrow in arriving)]


def _backward(diagram: Diagram, box: Box) -> Frame:
    assert diagram.gradients is not None
    symbol, gradient = Symbol(diagram.slope(None, box)), literal(diagram.gradients[box.node])
    leaving = [arrow for arrow in diagram.arrows if arrow.source is box]
    if not leaving:
        return "backward", _say("start", name=_name(box.node)), _line(symbol, gradient), [box]
    rule, shares, has_locals = [], [], True
    for arrow in leaving:
        upstream = Named("upstream", diagram.slope(None, arrow.target), diagram.gradients[arrow.target.node])
        shares.append(arrow.share(upstream))
        if (local := arrow.local()) is None or arrow.target.node.shape != box.node.shape:
            rule.append(shares[-1])
            has_locals = False
        elif arrow.target.node is diagram.output:  # ∂L/∂L is 1, and writing it out would go round in a circle
            rule.append(local)
            shares[-1] = local
        else:
            rule.append(upstream * Named("local", diagram.slope(arrow.target, box), local.value))
    worked = [formula(added(rule)), *([formula(added(shares))] if has_locals else []), substitution(added(rule))]
    key = "summed" if len(leaving) > 1 else "chained" if has_locals else "passed"
    key = "direct" if key == "chained" and leaving[0].target.node is diagram.output else key
    sentence = _say(key, name=_name(box.node), users=[_name(arrow.target.node) for arrow in leaving])
    return "backward", sentence, _line(symbol, *worked, gradient), [box, *leaving, *(arrow.target for arrow in leaving)]


def _line(first: Term, *rest: Term) -> Term:
    """Stages joined by equals signs, less any in the middle that is too long to help."""
    return chain(first, *(stage for stage in rest[:-1] if len(plain(stage)) <= LONGEST_STAGE), rest[-1])


def _name(node: Named) -> str:
    return plain(Symbol(node.symbol))
