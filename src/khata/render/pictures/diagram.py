"""What the graph picture and its frames both show: a box for each step, and an arrow for each use of one."""

from contextlib import suppress
from typing import NamedTuple
from zlib import crc32

from khata.graph import Gradients, Named, Node, Undefined, added, backward, named, topological_order, total, transpose
from khata.graph.spelling import formula
from khata.graph.terms import ELLIPSIS, Symbol, Term, call
from khata.sheet import Solution

MOST_BOXES = 40
MOST_ARROWS = 80
LONGEST_WORK = 24  # nodes, in a formula that is written out


class Box(NamedTuple):
    id: str
    node: Named
    work: Node | None  # how it is computed, as a small graph of its own; an input has none
    operands: dict[Named, Named]  # the steps that it uses, each with the leaf that stands for it in `work`

    @property
    def is_brief(self) -> bool:
        return self.work is not None and len(topological_order(self.work)) <= LONGEST_WORK

    @property
    def formula(self) -> Term:
        if self.work is not None and self.is_brief:
            return formula(self.work)
        symbols: list[Term] = [Symbol(operand.symbol) for operand in self.operands]
        return call("f")(*(symbols if len(symbols) <= 4 else [*symbols[:3], ELLIPSIS]))


class Arrow(NamedTuple):
    source: Box
    target: Box

    @property
    def id(self) -> str:
        return f"{self.source.id}-{self.target.id.rpartition('-')[2]}"

    def local(self) -> Node | None:
        """∂target/∂source, as a formula if it is one operation. Only scalars and entry-by-entry operations have one."""
        work, leaf = self._ends()
        if work is leaf:
            return Node(1)
        if work.op and work.op.local and (positions := self._positions()):
            rules = (work.op.local[position](*work.inputs, self.target.node) for position in positions)
            return added(rule if isinstance(rule, Node) else Node(rule) for rule in rules)
        return None if work.ndim or leaf.ndim else Node(backward(work)[leaf])

    def share(self, upstream: Named) -> Node:
        """What the arrow carries back, as a formula in the upstream gradient wherever there is one."""
        work, leaf = self._ends()
        written = None
        if (local := self.local()) is not None:
            written = upstream * local
        elif work.op and work.op.pull and (positions := self._positions()):
            pulled = [work.op.pull[position](upstream, *work.inputs, self.target.node) for position in positions]
            written = added(pulled) if all(isinstance(part, Node) for part in pulled) else None
        elif work.op is transpose and self._positions():
            written = upstream.T
        if written is not None and written.shape != leaf.shape and not leaf.ndim:
            written = total(written)
        if written is not None and written.shape == leaf.shape:
            return written
        return Node(backward(work, upstream.value)[leaf])

    def _ends(self) -> tuple[Node, Named]:
        assert self.target.work is not None
        return self.target.work, self.target.operands[self.source.node]

    def _positions(self) -> list[int]:
        """Where the source is an operand of the target's last operation; nowhere, if it is also used further in."""
        work, leaf = self._ends()
        deeper = topological_order(*(operand for operand in work.inputs if operand is not leaf))
        return [] if leaf in deeper else [n for n, operand in enumerate(work.inputs) if operand is leaf]


class Diagram:
    """Too many steps are grouped into those with names of their own, and if need be cut down to the last few."""

    def __init__(self, solution: Solution, output: Node) -> None:
        self.output = output if isinstance(output, Named) else named("out", output)
        steps = [node for node in topological_order(self.output) if isinstance(node, Named)]
        shown, results = steps, {step.node for step in solution.steps if step.is_result}
        if len(steps) > MOST_BOXES:
            shown = [node for node in steps if node in results or not node.inputs or node is self.output]
        self.is_grouped, self.size = len(shown) < len(steps), len(shown)
        # Two graphs on one page must not share ids.
        prefix = f"g{crc32(repr(steps[-MOST_BOXES:]).encode(errors='replace')):x}"
        self.boxes = _last_boxes(self.output, set(shown), prefix)
        by_node = {box.node: box for box in self.boxes}
        self.arrows = [Arrow(by_node[used], box) for box in self.boxes for used in box.operands if used in by_node]
        self.gradients: Gradients | None = None
        if not self.output.ndim:
            with suppress(Undefined):  # √x has a value at 0, but no slope
                self.gradients = backward(self.output)
        self.computed = [box for box in self.boxes if box.work is not None]

    def value_frame(self, box: Box) -> int:
        """Frame 0 has the inputs. Then comes a frame for each value, and then one for each gradient."""
        return 0 if box.work is None else self.computed.index(box) + 1

    def gradient_frame(self, box: Box) -> int:
        return len(self.computed) + len(self.boxes) - self.boxes.index(box)

    def slope(self, of: Box | None, by: Box) -> str:
        """The symbol of a derivative: by default, of the output."""
        return f"∂{of.node.symbol if of else self.output.symbol}/∂{by.node.symbol}"


def _last_boxes(output: Named, shown: set[Named], prefix: str) -> list[Box]:
    """Back from the output. A box comes only after all that use it, so its gradient is the sum of what is drawn."""
    boxes: dict[Named, Box] = {}
    waiting, arrows = {output: 0}, 0
    while waiting and len(boxes) < MOST_BOXES:
        node = max(waiting, key=lambda node: node.serial)
        if (arrows := arrows + waiting.pop(node)) > MOST_ARROWS:
            break
        boxes[node] = box = _box(f"{prefix}-{len(boxes)}", node, shown)
        for operand in box.operands:
            waiting[operand] = waiting.get(operand, 0) + 1
    return list(boxes.values())[::-1]


def _box(id: str, node: Named, shown: set[Named]) -> Box:
    """Copy the work back as far as the other boxes, leaving out the names of steps that have none."""
    if not node.inputs:
        return Box(id, node, None, {})
    copies: dict[Node, Node] = {}
    operands: dict[Named, Named] = {}
    pending = [node.inputs[0]]
    while pending:
        part = pending[-1]
        if part in copies:
            pending.pop()
        elif isinstance(part, Named) and part in shown:
            copies[part] = operands[part] = Named(part.name, part.symbol, part.value)
        elif missing := [source for source in part.inputs if source not in copies]:
            pending += reversed(missing)
        else:
            inputs = tuple(copies[source] for source in part.inputs)
            copies[part] = inputs[0] if isinstance(part, Named) else Node(part.value, part.op, inputs)
    work = copies[node.inputs[0]]
    return Box(id, node, work if work.op or operands else None, operands)
