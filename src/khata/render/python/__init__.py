"""A solution as a standalone NumPy program: a line for each step, and then the same answers printed.

`expressions` writes each operation, `floats` finds where plain floats would decide otherwise than paper, and this
module names the values and lays out the lines.
"""

import ast
import builtins
import inspect
import keyword
import re
import textwrap
import unicodedata
from collections import Counter
from collections.abc import Callable
from typing import Any, NamedTuple

from khata.graph import PI, Named, Node, topological_order
from khata.render.document import harmless
from khata.render.python.expressions import Code, applied, literal, settled_as
from khata.render.python.floats import roundings
from khata.sheet import Solution
from khata.sheet.page import step_title

SHORT = 19  # lines: a program that can be made this short, by sharing lines, is
WIDEST = 110  # characters on a shared line
LONGEST_REPEATED = 50  # characters; a longer expression that is used twice gets a name
LONGEST = 400  # and any gets one at this length, well before Python's parser would give up


class Assignment(NamedTuple):
    name: str
    code: str
    comment: str = ""


def program(solution: Solution, lang: str) -> str:
    nodes = topological_order(*(step.node for result in solution for step in solution.steps_of(result)))
    procedures = {node.op.name: node.op.value for node in nodes if node.op and hasattr(node.op.value, "__wrapped__")}
    script = _Script(nodes, procedures, {step.node: step_title(solution, step, lang) for step in solution.steps})
    head = [*(line for function in procedures.values() for line in _source(function)), *_shared(script.givens)]
    tail = _prints(solution, script.codes)
    uses_fractions = any("Fraction(" in line.code for line in (*script.givens, *script.steps))
    imports = ["from fractions import Fraction"] * uses_fractions + ["import numpy as np"]
    steps = [f"{name} = {code}  # {why}" if why else f"{name} = {code}" for name, code, why in script.steps]
    room = SHORT - len(imports + head + tail)
    if len(steps) > room and len(steps) < 4 * SHORT:
        steps = _shared(script.steps)
    parts = [part for part in (imports, head, steps, tail) if part]
    return ("\n\n" if len(steps) + len(parts) - 1 <= room else "\n").join(map("\n".join, parts))


class _Script:
    """Every node as code. Inputs and steps are assigned to names, and stand for those in later code."""

    def __init__(self, nodes: list[Node], procedures: dict[str, Any], titles: dict[Node, str]) -> None:
        self.codes: dict[Node, Code] = {PI: Code("np.pi")}
        self.givens: list[Assignment] = []
        self.steps: list[Assignment] = []
        self._taken = {"np", "Fraction", *procedures, *keyword.kwlist, *dir(builtins)}
        self._counts: Counter[str] = Counter()
        self._loops = Counter(node.name for node in nodes if isinstance(node, Named) and node.op)
        uses, rounded = Counter(source for node in nodes for source in node.inputs), roundings(nodes)
        for node in nodes:
            if node is PI:
                continue
            operands = [self.codes[source] for source in node.inputs]
            if isinstance(node, Named):
                code = settled_as(node, operands[0]) if operands else literal(node.value)
                is_alias = node.op and code.text == node.name
                code = code if is_alias else self._assigned(node, node.name, code, titles.get(node, ""))
            else:
                code = applied(node, operands, self.codes, rounded.get(node)) if node.op else literal(node.value)
                if len(code.text) > (LONGEST_REPEATED if uses[node] > 1 else LONGEST):
                    code = self._assigned(node, "part", code)
            self.codes[node] = code

    def _assigned(self, node: Node, wanted: str, code: Code, title: str = "") -> Code:
        name = self._free_name(wanted, numbered=bool(node.op) and self._loops[wanted] > 1)
        comment = "" if title.lower().replace(" ", "_") == wanted else harmless(title)
        (self.steps if node.op else self.givens).append(Assignment(name, code.text, comment))
        return Code(name, boxed=code.boxed)

    def _free_name(self, wanted: str, *, numbered: bool) -> str:
        """Python folds ₁ and 1 together in names, so that is done here first, where a clash can be seen."""
        stem = "".join(c if f"_{c}".isidentifier() else "_" for c in unicodedata.normalize("NFKC", wanted))
        stem = stem if stem.isidentifier() else f"_{stem}"
        free = [] if numbered else [name for name in (stem, f"{stem}_") if name not in self._taken]
        while not free or free[0] in self._taken:
            self._counts[stem] += 1
            free = [f"{stem}_{self._counts[stem]}"]
        self._taken.add(free[0])
        return free[0]


def _shared(assignments: list[Assignment]) -> list[str]:
    """Neighbours share a line, `a, b = 1, 2`, where they fit and none needs another."""
    groups: list[list[Assignment]] = []
    for assignment in assignments:
        last, needed = groups[-1] if groups else [], set(re.split(r"[][ (),.-]", assignment.code))
        if last and len(_joined([*last, assignment])) <= WIDEST and needed.isdisjoint(other.name for other in last):
            last.append(assignment)
        else:
            groups.append([assignment])
    return [*map(_joined, groups)]


def _joined(group: list[Assignment]) -> str:
    return f"{', '.join(one.name for one in group)} = {', '.join(one.code for one in group)}"


def _source(procedure: Callable[..., Any]) -> list[str]:
    """A procedure's definition, without the decorator and annotations that would need khata."""
    tree = ast.parse(textwrap.dedent(inspect.getsource(inspect.unwrap(procedure))))
    for part in ast.walk(tree):
        if isinstance(part, ast.arg):
            part.annotation = None
        elif isinstance(part, ast.FunctionDef):
            part.returns, part.decorator_list = None, [] if part is tree.body[0] else part.decorator_list
            part.body = part.body[1:] if ast.get_docstring(part) else part.body
    return [line for line in ast.unparse(tree).splitlines() if line]


def _prints(solution: Solution, codes: dict[Node, Code]) -> list[str]:
    answers = []
    for result, steps in solution.sheet.results.items():
        names = ", ".join(codes[step.node].text for step in solution.steps_of(result))
        if isinstance(steps, list):
            are_counts = all(type(step.node.value) is int for step in steps)
            names = f"np.array([{names}], dtype=object)" if are_counts else f"[{names}]"
        answers.append(f"{literal(result).text}: {names}")
    return [f"for name, value in {{{', '.join(answers)}}}.items():", '    print(name, "=", np.array(value).tolist())']
