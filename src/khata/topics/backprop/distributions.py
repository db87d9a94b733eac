"""Take typed probabilities as a distribution, or refuse them."""

import numpy as np

from khata.graph import Node, total
from khata.locale import InputError
from khata.sheet.kinds import say
from khata.topics.backprop.softmax import per_row

ROUNDING = 6e-4  # how far from 1 probabilities copied to four decimals may sum


def distribution(p: Node, name: str) -> Node:
    """An input whose rows must each sum to 1. What rounding has left a little off is scaled back."""
    sums = np.ravel(p.value.sum(-1))
    worst = sums[np.argmax(abs(sums - 1))]
    if abs(worst - 1) > ROUNDING:
        raise InputError(say("rows-sum" if p.ndim > 1 else "sum", name=name, sum=worst))
    return p if abs(worst - 1) < 1e-12 else p / per_row(total(p, -1))
