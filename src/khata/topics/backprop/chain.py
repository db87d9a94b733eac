"""The chain rule written out as steps: split a formula into elementary nodes, then walk them forwards and back."""

from collections.abc import Iterable
from functools import reduce
from itertools import count, islice, product
from typing import NamedTuple

import numpy as np

from khata.graph import (
    Named,
    Node,
    added,
    constant,
    cumprod,
    cumsum,
    log,
    multiply,
    outer,
    passed_back,
    relu,
    reshape,
    same,
    total,
    transpose,
)
from khata.graph.terms import Row, Sign, Symbol, joined
from khata.sheet import Either, Sheet

MOST_OPERATIONS = 3000
MOST_ENTRIES = 1_000_000  # over all the operations
MOST_PATHS = 16  # that are listed one by one; their number can grow exponentially
LONGEST_PATH = 12
LONGEST_CONSTANT = 100  # numbers and signs
MOST_WAYS = 16  # of keeping one path, since marking works the problem again for each


class Edge(NamedTuple):
    """One use of a value: it is the operand at `position` of `work`, which is written down as `result`."""

    result: Named
    work: Node
    position: int


class Chain:
    """A graph of elementary steps. Give `record` each assignment in turn, then call `backward`."""

    def __init__(self, s: Sheet, leaves: Iterable[Named], prefix: str) -> None:
        self.s = s
        self.uses: dict[Named, list[Edge]] = {leaf: [] for leaf in leaves}  # in the order of the forward pass
        self.leaves = list(self.uses)
        self.unnamed: set[Named] = set()
        self.gradients: dict[Named, Named] = {}
        self._locals: dict[Edge, Node] = {}
        self._entries = 0
        self._names = ((f"{prefix}{n}", f"{prefix}_{n}") for n in count(1))

    def record(self, name: str, formula: Node) -> Named:
        """Write an assignment one operation a line. Parts that are only numbers, such as 1/2, stay as they are."""
        written: dict[Node, Node] = {}
        lengths: dict[Node, int] = {}
        for node in _operations(formula):
            operands = [written.get(source, source) for source in node.inputs]
            if node.op and any(operand in self.uses for operand in operands):
                work = self.s.ln(*operands) if node.op is log else node.op(*operands)
                written[node] = work if node is formula else self._unnamed(work)
            elif node.op:  # arithmetic on constants is printed as typed, unless it is too long to read
                lengths[node] = 1 + sum(lengths.get(source, 1) for source in node.inputs)
                if lengths[node] > LONGEST_CONSTANT or any(source in written for source in node.inputs):
                    written[node] = Node(node.value)
        work = same(formula) if formula in self.uses else written.get(formula, formula)
        return self._joined(self.s.result(name, work, title="forward"), work)

    def _unnamed(self, work: Node) -> Named:
        name, symbol = next(self._names)
        step = self.s.step(name, work, symbol, title="forward")
        self.unnamed.add(step)
        return self._joined(step, work)

    def _joined(self, step: Named, work: Node) -> Named:
        self._entries += np.size(step.value)
        is_small = len(self.uses) - len(self.leaves) < MOST_OPERATIONS and self._entries <= MOST_ENTRIES
        self.s.require(is_small, "too-much", operations=MOST_OPERATIONS, entries=MOST_ENTRIES)
        if work.op in (cumprod, cumsum, outer):
            self.s.require(all(source.ndim == 1 for source in work.inputs), "vectors-only", function=work.op.name)
        for position, source in enumerate(work.inputs):
            if isinstance(source, Named) and source in self.uses:
                self.uses[source].append(Edge(step, work, position))
        if work.op is relu and np.any(work.inputs[0].value == 0):
            self.s.assume("relu-at-zero")
        self.uses[step] = []
        return step

    def backward(self, output: Named) -> None:
        """From the output down, each value's gradient is upstream × local gradient, summed over its uses."""
        reached = {output}
        for node, edges in reversed(self.uses.items()):
            edges[:] = [edge for edge in edges if edge.result in reached]
            if edges:
                reached.add(node)
        kept: dict[Named, int] = {}
        if ways := self._single_paths():
            kept = self.s.trap(kept, paths_not_summed=Either(*ways))
        taken = {node.name for node in self.uses}
        for node in [*reversed(list(self.uses)[len(self.leaves) :]), *self.leaves]:
            edges = self.uses[node]
            if node in self.unnamed and not edges:
                continue
            shares = [self._share(node, edge, output) for edge in ([edges[kept[node]]] if node in kept else edges)]
            work = added(shares) if shares else constant(np.zeros(node.shape) if node.ndim else int(node is output))
            title = "start" if node is output else ("unused", "backward", "summed")[min(len(edges), 2)]
            name = f"grad_{node.name}"
            while name in taken:  # the program may itself assign to grad_w
                name += "_"
            taken.add(name)
            write = self.s.step if node in self.unnamed else self.s.result
            aka = f"d{output.name}/d{node.name}, {node.name}.grad"
            self.gradients[node] = write(name, work, f"∂{output.symbol}/∂{node.symbol}", title=title, aka=aka)

    def _single_paths(self) -> list[dict[Named, int]]:
        """Ways to keep one use of a value that has several: at one such fork, or at all of them."""
        forks = {node: range(len(edges)) for node, edges in self.uses.items() if len(edges) > 1}
        at_one = ({node: use} for node, uses in forks.items() for use in uses)
        at_all = (dict(zip(forks, uses, strict=True)) for uses in product(*forks.values()))
        return [*islice(at_one, MOST_WAYS), *islice(at_all, MOST_WAYS * (len(forks) > 1))]

    def _share(self, node: Named, edge: Edge, output: Named) -> Node:
        """What one use passes back to a value."""
        result, work, position = edge
        op, upstream = work.op, self.gradients[result]
        assert op is not None
        if op.local:
            local = _as_node(op.local[position](*work.inputs, result))
            # Out of the output, or where x meets itself as in x·x, the symbol ∂y/∂x would mean two things.
            if result is not output and work.inputs.count(node) == 1:
                symbol = f"∂{result.symbol}/∂{node.symbol}"
                local = self.s.step(f"d{result.name}_d{node.name}", local, symbol, title="local")
            self._locals[edge] = local
            if result is output:
                return local
            share = upstream * local
            return _gathered(share if share.ndim else self.s.trap(share, upstream_dropped=local), node.shape)
        if position < len(op.pull):
            share = op.pull[position](upstream, *work.inputs, result)
        else:
            share = upstream.T if op is transpose else passed_back(upstream.value, work, position)
        return _as_node(np.zeros(node.shape) if share is None else share)

    def list_paths(self, output: Named) -> None:
        """For a small graph of scalars, show each path from an input to the output with its product."""
        if any(node.ndim for node in self.uses):
            return
        paths: dict[Named, list[tuple[Edge, ...]]] = {}
        for node, edges in reversed(self.uses.items()):
            onward = [(edge, *rest) for edge in edges for rest in paths[edge.result]]
            if len(onward) > MOST_PATHS or any(len(path) > LONGEST_PATH for path in onward):
                return
            paths[node] = [()] if node is output else onward
        found = [(leaf, path) for leaf in self.leaves for path in paths[leaf]]
        rows = [self._row(leaf, path) for leaf, path in found if all(edge in self._locals for edge in path)]
        if 0 < len(rows) <= MOST_PATHS:
            self.s.table("paths", ["path", "product"], rows)

    def _row(self, leaf: Named, path: tuple[Edge, ...]) -> list[object]:
        """The path is read from the output down, as the chain rule writes its factors.

        The colon keeps a last stop called x from reading as a times sign.
        """
        stops = [Symbol(node.symbol) for node in (*(edge.result for edge in reversed(path)), leaf)]
        factors = [Node(self._locals[edge].value) for edge in reversed(path)]
        return [Row((joined(stops, Sign(" ← ")), Sign(":"))), reduce(multiply, factors)]


def _as_node(given: object) -> Node:
    return given if isinstance(given, Node) else constant(given)


def _operations(formula: Node) -> list[Node]:
    """The operations of one assignment, each after its operands."""
    found: set[Node] = set()
    waiting = [formula]
    while waiting:
        if (node := waiting.pop()) not in found and node.op and not isinstance(node, Named):
            found.add(node)
            waiting += node.inputs
    return sorted(found, key=lambda node: node.serial)


def _gathered(share: Node, shape: tuple[int, ...]) -> Node:
    """An entry that broadcasting used many times collects the gradient of every use."""
    padded = (1,) * (share.ndim - len(shape)) + shape
    stretched = [axis for axis, size in enumerate(share.shape) if size != padded[axis]]
    if share.shape != shape and (not shape or len(stretched) == share.ndim):
        share = total(share)
    elif stretched:
        share = total(share, stretched[0])
    return share if share.shape == shape else reshape(share, Node(shape))
