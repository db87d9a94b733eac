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
from collections.abc import Callable, Container
from typing import Any, NamedTuple

from khata.graph import PI, Named, Node, topological_order
from khata.render.document import harmless
from khata.render.python.expressions import Code, applied, is_procedure, literal, settled_as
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
    procedures = {node.op.name: node.op.value for node in nodes if node.op and is_procedure(node.op)}
    titles: dict[Node, str] = {step.node: step_title(solution, step, lang) for step in solution.steps}
    definitions = [line for function in procedures.values() for line in _source(function)]

    def parts(script: _Script, steps: Callable[[list[Assignment]], list[str]]) -> list[list[str]]:
        is_exact = any("Fraction(" in line.code for line in (*script.givens, *script.steps))
        imports = ["from fractions import Fraction"] * is_exact + ["import numpy as np"]
        written = imports, definitions, _shared(script.givens), steps(script.steps), _prints(solution, script.codes)
        return [part for part in written if part]

    # From the roomiest layout to the tightest: the first that is short enough, or the roomiest if none is.
    script = _Script(nodes, procedures, titles)
    layouts = [_laid_out(parts(script, _one_a_line), gap) for gap in ("\n\n", "\n")]
    if SHORT < len(layouts[-1].splitlines()) < 4 * SHORT:
        answers = {step.node for result in solution for step in solution.steps_of(result)}
        tightest = _Script(nodes, procedures, titles, unnamed=titles.keys() - answers)
        layouts += [_laid_out(parts(script, _shared), "\n"), _laid_out(parts(tightest, _shared), "\n")]
    return next((layout for layout in layouts if len(layout.splitlines()) <= SHORT), layouts[0])


def _laid_out(parts: list[list[str]], gap: str) -> str:
    return gap.join(map("\n".join, parts))


class _Script:
    """Every node as code. Inputs and steps are assigned to names, and stand for those in later code.

    A step in `unnamed` that is used only once is written where it is used.
    """

    def __init__(
        self, nodes: list[Node], procedures: dict[str, Any], titles: dict[Node, str], unnamed: Container[Node] = ()
    ) -> None:
        self.codes: dict[Node, Code] = {PI: Code("np.pi")}
        self.givens: list[Assignment] = []
        self.steps: list[Assignment] = []
        self._taken = {"np", "Fraction", "name", *procedures, *keyword.kwlist, *dir(builtins)}
        self._counts: Counter[str] = Counter()
        self._loops = Counter(node.name for node in nodes if isinstance(node, Named) and node.op)
        uses, rounded = Counter(source for node in nodes for source in node.inputs), roundings(nodes)
        for node in nodes:
            if node is PI:
                continue
            operands = [self.codes[source] for source in node.inputs]
            if isinstance(node, Named):
                code = settled_as(node, operands[0]) if operands else literal(node.value)
                is_inline = (node.op and code.text == node.name) or (node in unnamed and uses[node] == 1)
                code = code if is_inline else self._assigned(node, node.name, code, titles.get(node, ""))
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


def _one_a_line(assignments: list[Assignment]) -> list[str]:
    return [f"{name} = {code}  # {comment}" if comment else f"{name} = {code}" for name, code, comment in assignments]


def _shared(assignments: list[Assignment]) -> list[str]:
    """Several to a line, `a, b = 1, 2`: each on the first line that has room and comes after all that it needs."""
    lines: list[list[Assignment]] = []
    line_of: dict[str, int] = {}
    for assignment in assignments:
        needs = [line_of.get(word, -1) for word in re.split(r"[][ (),.-]", assignment.code)]
        n = max(max(needs) + 1, len(lines) - SHORT)
        while n < len(lines) and len(_joined([*lines[n], assignment])) > WIDEST:
            n += 1
        lines += [[]] if n == len(lines) else []
        lines[n].append(assignment)
        line_of[assignment.name] = n
    return [*map(_joined, lines)]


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
    answers = {}
    for result, steps in solution.sheet.results.items():
        answers[result] = ", ".join(codes[step.node].text for step in solution.steps_of(result))
        if isinstance(steps, list):
            are_counts = all(type(step.node.value) is int for step in steps)
            answers[result] = ("np.array([{}], dtype=object)" if are_counts else "[{}]").format(answers[result])
    if len(answers) == 1:
        return [f"print({literal(result + ' =').text}, np.array({code}).tolist())" for result, code in answers.items()]
    table = ", ".join(f"{literal(result).text}: {code}" for result, code in answers.items())
    if len(table) > WIDEST and all(result == code for result, code in answers.items()):
        return [f'for name in "{" ".join(answers)}".split():', '    print(name, "=", np.array(vars()[name]).tolist())']
    return [f"for name, value in {{{table}}}.items():", '    print(name, "=", np.array(value).tolist())']
