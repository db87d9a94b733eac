"""The perceptron's rule: pass over the examples once, and correct the weights at each mistake."""

import numpy as np

from khata.graph import Node, added, equal, smallest
from khata.sheet import MATRIX, VECTOR, Draw, Inputs, Sheet, calculation, count, number


def _examples(draw: Draw) -> Inputs:
    examples = [[*draw.vector(2, -3, 3, 1, zero=False), 1] for _ in range(draw.by_level(2, 3, 4))]
    w, labels = draw.vector(2, -2, 2, draw.by_level(1, 0.5, 0.5), zero=False), [draw.pick(1, -1) for _ in examples]
    score = w[0] * examples[0][0] + w[1] * examples[0][1]
    bias = -score if draw.chance() else draw.number(-2, 2, 1)  # half the time, the first margin is exactly 0
    labels[0] = -1 if score + bias > 0 else 1
    inputs = {"w": [*w, bias + 0.0], "examples": examples, "labels": labels}
    return {**inputs, "lr": draw.pick(0.1, 0.2, 0.5)} if draw.hard else inputs


@calculation("perceptron", _examples)
def perceptron(
    s: Sheet,
    w: Node = number("w_0", VECTOR, entries=1000),
    examples: Node = number("x", MATRIX, entries=2000),
    labels: Node = count("y", VECTOR, least=-1, most=1, entries=2000),
    lr: Node = number("η", default=1, above=0),
) -> None:
    s.require(labels.value != 0, "labels-are-signs")
    s.require(examples.shape[1] == len(w), "one-weight-a-feature", weights=len(w), features=examples.shape[1])
    s.require(len(labels) == len(examples), "one-label-a-row", labels=len(labels), rows=len(examples))
    s.assume("rule")
    start, corrections = w, []
    for n, (x, y) in enumerate(zip(examples, labels, strict=True)):
        margin = y * (s.trap(w, old_weights_used=start) @ x)
        margin = s.result("margins", margin, f"m_{n}", title=s.say("steps", "margin", n=n), each=True)
        if s.trap(margin <= 0, boundary_not_updated=margin < 0):
            s.note("wrong-side" if margin else "on-boundary")
            corrections.append(s.trap(y * x, label_dropped=x))
            w = s.result("weights", w + lr * corrections[-1], f"w_{n + 1}", title="update", each=True)
        else:
            w = s.result("weights", w, f"w_{n + 1}", title="keep", each=True)
    if corrections:
        s.check("corrections", lambda: equal(start + lr * added(corrections), w))
    else:
        s.check("all-right", lambda: smallest(labels * (examples @ w)) > 0)
    right = int(np.sum((labels * (examples @ w) > 0).value))
    s.meaning("pass", updates=len(corrections), right=right, examples=len(labels))
    s.ask("margins", "weights")
