"""Read a typed formula into a graph: one expression, or assignments in any order."""

from collections.abc import Callable, Mapping

from khata.graph.node import Node
from khata.graph.passes import strict
from khata.locale import did_you_mean, quoted
from khata.notation.building import Builder
from khata.notation.errors import Unreadable, bounded
from khata.notation.parser import Tree, parse
from khata.notation.phrasing import OPERAND_ENDS, with_separators
from khata.notation.tokens import CLOSERS, NAME, OPENERS, Commas, Token, tokenize

_OUTPUT_NAMES = ("y", "L", "out")


def read_program(text: str, values: Mapping[str, Node], record: Callable[[str, Node], Node]) -> dict[str, Node]:
    """Each assigned name's node, with the output last.

    Assignments are built after those they use. Each is handed to `record`, whose answer then stands for the name.
    """
    try:
        trees = _assignments(_statements(tokenize(bounded(text), Commas.SEPARATE)), values)
        builder = _Names(dict(values), trees)
        with strict():
            for name in _in_order(trees):
                builder.nodes[name] = record(name, builder.build(trees[name]))
    except Unreadable as unreadable:
        raise unreadable.within(text) from None
    return {name: builder.nodes[name] for name in trees}


class _Names(Builder):
    def __init__(self, nodes: dict[str, Node], trees: Mapping[str, Tree]) -> None:
        super().__init__()
        self.nodes, self.trees = nodes, trees

    def knows(self, name: str) -> bool:
        return name in self.nodes

    def name(self, tree: Tree) -> Node:
        return self.nodes[tree.text] if tree.text in self.nodes else super().name(tree)

    def unknown(self, name: Tree) -> Unreadable:
        hint = did_you_mean(name.text, [*self.nodes, *self.trees][:2000])
        return Unreadable("unknown-name", name.start, hint, name=quoted(name.text))


def _statements(tokens: list[Token]) -> list[list[Token]]:
    """Split at line ends, semicolons and commas outside brackets, leaving out `# comments`."""
    statements: list[list[Token]] = [[]]
    depth, commenting = 0, False
    for token in tokens:
        commenting = token.kind == "#" or (commenting and token.kind != "\n")
        if commenting:
            continue
        depth += (token.kind in OPENERS) - (token.kind in CLOSERS)
        if depth > 0 or token.kind not in ("\n", ";", ","):
            statements[-1].append(token)
        elif token.kind != "\n" or (statements[-1] and statements[-1][-1].kind in OPERAND_ENDS | {"|", "‖"}):
            statements.append([])
    return [statement for statement in statements if statement]


def _assignments(statements: list[list[Token]], values: Mapping[str, Node]) -> dict[str, Tree]:
    bodies: dict[str, list[Token]] = {}
    for statement in statements:
        head = statement[0]
        if head.kind == NAME and len(statement) > 1 and statement[1].kind in ("=", "←"):
            if head.text in bodies or head.text in values:
                raise Unreadable("assigned-twice" if head.text in bodies else "also-given", head.start, name=head.text)
            if len(statement) == 2:
                raise Unreadable("no-value", head.start, name=head.text)
            bodies[head.text] = statement[2:]
        elif statement is statements[-1]:
            taken = {*values, *bodies, *(token.text for token in statement)}
            bodies[next((name for name in _OUTPUT_NAMES if name not in taken), "_output")] = statement
        else:
            raise Unreadable("not-assignment", head.start)
    if not bodies:
        raise Unreadable("empty")
    names = {*values, *bodies}
    return {name: parse(with_separators(body), names) for name, body in bodies.items()}


def _in_order(trees: Mapping[str, Tree]) -> list[str]:
    """The names as typed, except that each comes after those it uses."""
    uses = {
        name: iter([part.text for part in tree.walk() if part.kind == NAME and part.text in trees])
        for name, tree in trees.items()
    }
    done: dict[str, None] = {}
    for wanted in trees:
        path = {wanted: None}
        while path:
            name = next(reversed(path))
            needed = next((used for used in uses[name] if used not in done), None)
            if needed is None:
                done[path.popitem()[0]] = None
            elif needed in path:
                cycle = [*path][[*path].index(needed) :]
                shown = " → ".join(f"`{quoted(step)}`" for step in (*cycle[:12], needed))
                raise Unreadable("cycle", trees[needed].start, cycle=shown)
            else:
                path[needed] = None
    return list(done)
