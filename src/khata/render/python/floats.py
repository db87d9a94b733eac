"""Where plain floats part from paper: 0.1 + 0.2 − 0.3 is not 0, and 0.3/0.1 falls short of 3.

The graph is worked once more as the exported program will work it, to find the few places that need `np.round`.
"""

import math
import operator
from typing import Any

import numpy as np

from khata.graph import Node, Value
from khata.graph import operations as ops
from khata.graph.node import Operation, Rule
from khata.locale.numbers import MOST_DIGITS

SUMS: dict[Operation, Rule] = {
    ops.add: operator.add,
    ops.subtract: operator.sub,
    ops.matmul: operator.matmul,
    ops.total: np.sum,
    ops.mean: np.mean,
}
_DECISIONS: dict[Operation, Rule] = {
    ops.floor: np.floor,
    ops.ceil: np.ceil,
    ops.truncate: np.trunc,
    ops.round_even: np.round,
    ops.round_away: lambda x: np.trunc(x + np.copysign(0.5, x)),
    ops.less: operator.lt,
    ops.at_most: operator.le,
    ops.greater: operator.gt,
    ops.at_least: operator.ge,
    ops.ranked: lambda x: np.argsort(-x, kind="stable"),
}


def roundings(nodes: list[Node]) -> dict[Node, int]:
    """The sums that should be 0 and the decisions that would fall otherwise, each with the decimals that mend it."""
    found: dict[Node, int] = {}
    plain: dict[Node, Value] = {}
    with np.errstate(all="ignore"):
        for node in nodes:
            operands = [plain[source] for source in node.inputs]
            plain[node] = node.value
            if node.op is None or not any(map(_is_float, operands)):
                continue
            if node.op in _DECISIONS:
                if not np.array_equal(_DECISIONS[node.op](*operands), node.value):
                    found[node] = _places(operands)
            elif node.op in SUMS:
                plain[node] = SUMS[node.op](*operands)
                if np.any((plain[node] != 0) & (node.value == 0)):
                    found[node] = _places(operands, multiplied=node.op is ops.matmul)
                    plain[node] = np.round(np.asarray(plain[node], dtype=float), found[node])[()]
            elif _is_float(node.value) and any(plain[source] is not source.value for source in node.inputs):
                plain[node] = node.op.value(*operands)
    return found


def _is_float(value: Value) -> bool:
    return isinstance(value, float) or (isinstance(value, np.ndarray) and value.dtype == float)


def _places(operands: list[Any], *, multiplied: bool = False) -> int:
    """The decimals that keep 12 significant digits of the largest number involved."""
    arrays = [np.abs(np.asarray(operand, dtype=float)) for operand in operands if _is_float(operand) or multiplied]
    sizes = [float(np.max(array, initial=0, where=np.isfinite(array))) for array in arrays]
    return min(300, MOST_DIGITS - math.ceil(math.log10((math.prod(sizes) if multiplied else max(sizes)) or 1)))
