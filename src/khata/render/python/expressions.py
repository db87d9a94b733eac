"""One operation as Python, from the `code` in its row of the table, with brackets only where they are needed.

Counts stay Python ints, and lists of them arrays of objects: NumPy's own ints overflow, at 2³¹ on some machines.
"""

import math
import re
from collections.abc import Mapping
from fractions import Fraction
from functools import cache
from types import FunctionType
from typing import Any, NamedTuple

import numpy as np

from khata.graph import Named, Node
from khata.graph.node import Operation
from khata.graph.terms import Binding
from khata.render.python.floats import SUMS


class Code(NamedTuple):
    text: str
    binding: int = Binding.ATOM
    boxed: bool = False  # an array of Python ints

    def within(self, binding: int) -> str:
        return self.text if self.binding >= binding else f"({self.text})"

    def as_type(self, name: str) -> Code:
        return Code(f"{self.within(Binding.ATOM)}.astype({name})", boxed=name == "object")


_INFIX = {
    **dict.fromkeys(("<", "<=", ">", ">="), Binding.RELATION),
    **dict.fromkeys(("+", "-"), Binding.SUM),
    **dict.fromkeys(("*", "/", "//", "@"), Binding.PRODUCT),
    "**": Binding.POWER,
}
_FOR_SCALARS = {"maximum": "max({all})", "minimum": "min({all})", "absolute": "abs({0})", "relu": "max({0}, 0)"}
_WHOLE_QUOTIENTS = {"floor": "{0} // {1}", "ceil": "-(-{0} // {1})"}
_ROUNDINGS = ("floor", "ceil", "truncate", "round_even", "round_away")
_INDICES = {("index", 1), ("pick", 1), ("one_hot", 0)}
_LARGEST_NATIVE = 2**31 - 1


def applied(node: Node, operands: list[Code], codes: Mapping[Node, Code], places: int | None) -> Code:
    """The code of an operation. With `places`, a decision's operands, or a sum itself, are rounded to so many."""
    assert node.op is not None
    name, first = node.op.name, node.inputs[0]
    if is_procedure(node.op):
        for n, source in enumerate(node.inputs):
            if source.ndim and _is_count(source.value) and not operands[n].boxed:
                operands[n] = operands[n].as_type("object")
        call = _filled(node.op.code, operands)
        return _array(call.text, node.value) if isinstance(node.value, np.ndarray) else call
    if name == "same" or (name in _ROUNDINGS and _is_count(first.value)):
        return operands[0]
    is_quotient = first.op and first.op.name == "divide" and all(_is_count(side.value) for side in first.inputs)
    if name in _WHOLE_QUOTIENTS and is_quotient:
        sides = [codes[side] for side in first.inputs]
        return _filled(_WHOLE_QUOTIENTS[name], sides)._replace(boxed=any(side.boxed for side in sides))
    if name == "stack" and _is_count(node.value):
        return _array(f"[{', '.join(operand.text for operand in operands)}]", node.value)
    template = _template(node)
    operands = [_suited(node, position, operand, template) for position, operand in enumerate(operands)]
    is_sum = node.op in SUMS
    if places is not None and not is_sum:
        operands = [_rounded(code, places) if by.op else code for code, by in zip(operands, node.inputs, strict=True)]
    code = _filled(template, operands)
    if places is not None and is_sum:
        return _rounded(code, places)
    return _counted(node, code, operands) if _is_count(node.value) else code


def is_procedure(op: Operation) -> bool:
    return isinstance(op.value, FunctionType) and hasattr(op.value, "__wrapped__")


def settled_as(step: Named, code: Code) -> Code:
    """A step writes a whole number of bytes as an int, and any other exact fraction as a float."""
    is_converted = type(step.value) is not type(step.inputs[0].value)
    return Code(f"{type(step.value).__name__}({code.text})") if is_converted else code


def _template(node: Node) -> str:
    assert node.op is not None
    name = node.op.name
    if name == "divide" and _is_count(node.value):
        return "{0} // {1}"
    if name == "sigmoid" and np.min(node.inputs[0].value) < -700:  # exp would overflow
        return "np.exp(-np.logaddexp(0, -{0}))"
    if name == "index" and node.inputs[1].op is None and not isinstance(node.inputs[1], Named):
        return f"{{0}}[{_subscript(node.inputs[1].value)}]"
    return node.op.code if node.ndim else _FOR_SCALARS.get(name, node.op.code)


def _suited(node: Node, position: int, code: Code, template: str) -> Code:
    """An operand in a type that NumPy can take: it has no square root of an object, nor of a very large int."""
    assert node.op is not None
    value = node.inputs[position].value
    if (node.op.name, position) in _INDICES:
        return code.as_type("int") if code.boxed else code
    if code.boxed:
        return code.as_type("float") if np.asarray(node.value).dtype == float or node.op.name == "ranked" else code
    is_awkward = isinstance(value, Fraction) or (type(value) is int and abs(value) > _LARGEST_NATIVE)
    if is_awkward and ("np." in template or node.ndim) and not _is_count(node.value):
        return Code(f"float({code.text})")
    return code


def _counted(node: Node, code: Code, operands: list[Code]) -> Code:
    """Keep a whole number exact, where NumPy would give a float or one of its own ints."""
    assert node.op is not None
    if node.op.name == "ranked":  # positions are small, and serve as indices
        return code
    if any(operand.boxed for operand in operands):
        return code._replace(boxed=bool(node.ndim))
    if node.ndim:
        return (code.as_type("np.int64") if node.op.name in _ROUNDINGS else code).as_type("object")
    is_native = _template(node).startswith("np.") or any(source.ndim for source in node.inputs)
    return Code(f"int({code.text})") if is_native else code


def _is_count(value: Any) -> bool:
    return value.dtype == object if isinstance(value, np.ndarray) else type(value) is int


def _rounded(code: Code, places: int) -> Code:
    return Code(f"np.round({code.text}, {places})")


def _filled(template: str, operands: list[Code]) -> Code:
    binding, needs = _grammar(template)
    slots = [operand.within(needs.get(n, 0)) for n, operand in enumerate(operands)]
    return Code(template.format(*slots, all=", ".join(slots)), binding)


@cache
def _grammar(template: str) -> tuple[int, dict[int, int]]:
    """How tightly a template binds, and how tightly each operand must if it does not stand alone in brackets."""
    if infix := re.fullmatch(r"\{0\} (\S+) \{1\}", template):
        binding = _INFIX[infix[1]]
        return binding, {0: binding + (binding in (Binding.RELATION, Binding.POWER)), 1: binding + 1}
    crowded = re.findall(r"\{(\d)\}(?![]),])|(?<![(\[])(?<!, )\{(\d)\}", template)
    needs: dict[int, int] = {int(before or after): Binding.ATOM for before, after in crowded}
    outline = template
    while (shorter := re.sub(r"\([^()]*\)|\[[^][]*\]", "", outline)) != outline:
        outline = shorter
    return Binding.SUM if " " in outline else Binding.PREFIX if outline[0] == "-" else Binding.ATOM, needs


def literal(value: Any) -> Code:
    if isinstance(value, np.ndarray):
        return _array(literal(value.tolist()).text, value)
    if isinstance(value, list | tuple):
        items = ", ".join(literal(item).text for item in value)
        return Code(f"[{items}]" if isinstance(value, list) else f"({items}{',' * (len(value) == 1)})")
    if isinstance(value, dict):
        return Code(f"{{{', '.join(f'{literal(key).text}: {literal(item).text}' for key, item in value.items())}}}")
    text = repr(value.item() if isinstance(value, np.generic) else value)
    if isinstance(value, float) and math.isinf(value):
        text = text.replace("inf", "np.inf")
    elif isinstance(value, str) and not {"'", '"'} & set(value):
        text = f'"{text[1:-1]}"'
    return Code(text, Binding.PREFIX if text.startswith("-") else Binding.ATOM)


def _array(entries: str, like: Any) -> Code:
    return Code(f"np.array({entries}, dtype=object)", boxed=True) if _is_count(like) else Code(f"np.array({entries})")


def _subscript(where: Any) -> str:
    if isinstance(where, tuple):
        return ", ".join(map(_subscript, where))
    if isinstance(where, slice):
        ends = ["" if end is None else str(end) for end in (where.start, where.stop, where.step)]
        return ":".join(ends if where.step else ends[:2])
    return literal(where.tolist() if isinstance(where, np.ndarray) else where).text
