"""Count a model's parameters component by component, and keep a list of its tensors."""

from collections import Counter
from collections.abc import Iterable
from typing import NamedTuple

from khata.graph import Node, added, constant, equal, minimum, multiply, named
from khata.models.blocks import Block, Loose, Matrix, Tensor
from khata.models.families import Architecture
from khata.models.layout import Experts, Stack
from khata.models.sizes import Sizes
from khata.topics.transformers.blocks import linear_params


class Counted(NamedTuple):
    """A tensor, how many layers and experts hold a copy of it, and the stack that it is in."""

    tensor: Tensor
    copies: tuple[Node, ...]
    scope: str


class Parameters:
    """The working of `params` and `active_params`."""

    def __init__(self, n: Sizes, model: Architecture) -> None:
        self.tensors: list[Counted] = []
        self.idle: Node | None = None  # in the experts that a token does not use
        s, family = n.sheet, model.family
        terms = self._components(n, family.shared)
        for stack in family.stacks:
            scoped = n.within(stack.scope)
            parts = self._stack(scoped, stack)
            terms += [scoped.step("stack", added(parts))] if stack.scope else parts
        terms += self._components(n, model.head)
        self.total = s.result("params", added(terms), "P", aka="parameters, total parameters, total params")
        idle = self.idle and s.step("idle_params", self.idle, "P_idle", aka="inactive, unused")
        active = s.trap(self.total - idle, all_experts_active=self.total) if idle else self.total
        self.active = s.result("active_params", active, "P_active", aka="active, active parameters")
        s.check("by-tensor", lambda: equal(self._by_tensor(), self.total))

    def _stack(self, n: Sizes, stack: Stack) -> list[Node]:
        before, layers = self._components(n, stack.before), n["layers"]
        sparse = stack.experts.layers(n) if stack.experts and n.number("experts") else 0
        path = f"{stack.path}.N."
        if stack.experts and sparse:
            repeated = self._mixture(n, stack, stack.experts, sparse)
        else:
            repeated = [layers * n.step("layer", added(self._components(n, stack.layer, path, layers)))]
        return [*before, *repeated, *self._components(n, stack.after)]

    def _mixture(self, n: Sizes, stack: Stack, experts: Experts, sparse: int) -> list[Node]:
        layers, path = n["layers"], f"{stack.path}.N."
        common = self._components(n, [block for block in stack.layer if block.component != "mlp"], path, layers)
        mixed, terms = layers, []
        if sparse < layers.value:
            mixed = n.step("moe_layers", sparse)
            dense = layers - mixed
            mlp = self._components(n, [block for block in stack.layer if block.component == "mlp"], path, dense)
            terms.append(dense * n.step("layer", added([*common, *mlp])))
        count, chosen = n["experts"], n["chosen"]
        (expert,) = self._components(n, [experts.expert.under("expert")], path, mixed, count)
        beside = [experts.router.under("router"), *(block.under("shared_expert") for block in experts.shared)]
        stored = n.sheet.trap(count, idle_experts_dropped=chosen)
        layer = n.step("moe_layer", added([*common, stored * expert, *self._components(n, beside, path, mixed)]))
        self.idle = mixed * (stored - (chosen if chosen.value <= count.value else minimum(chosen, count))) * expert
        return [*terms, mixed * layer]

    def _components(self, n: Sizes, blocks: Iterable[Block], path: str = "", *copies: Node) -> list[Node]:
        """A step for each component that has any parameters."""
        components: dict[str, list[Block]] = {}
        for block in sorted(blocks, key=lambda block: block.component == "norms"):
            components.setdefault(block.component, []).append(block)
        steps: list[Node] = []
        for component, members in components.items():
            tensors = [tensor for block in members for tensor in block.tensors(n)]
            for tensor in tensors:
                placed = tensor._replace(path=path + tensor.path) if isinstance(tensor, Matrix) else tensor
                self.tensors.append(Counted(placed, copies, n.scope))
            if terms := _terms(n, tensors):
                steps.append(n.step(component, added(terms)))
        return steps

    def _by_tensor(self) -> Node:
        """The same total by another route: every matrix, and then every vector, with no regard to components."""
        matrices = vectors = 0
        for tensor, copies, _ in self.tensors:
            if isinstance(tensor, Loose):
                vectors += times(copies) * tensor.copies * tensor.size.value
            else:
                matrices += 0 if tensor.tied else times(copies) * tensor.d_in.value * tensor.d_out.value
                vectors += times(copies) * tensor.d_out.value if tensor.bias else 0
        return named("matrices", constant(matrices), "P_matrices") + named("vectors", constant(vectors), "P_vectors")


def times(copies: tuple[Node, ...]) -> int:
    return int(copies[0].value * times(copies[1:])) if copies else 1


def multiple(count: int, term: Node) -> Node:
    return term if count == 1 else count * term


def _terms(n: Sizes, tensors: list[Tensor]) -> list[Node]:
    """The weights, then the vectors, with like terms gathered as on paper: 3·d·d_ff, and not the same term thrice."""
    weights: Counter[tuple[Node, Node]] = Counter()
    vectors: Counter[Node] = Counter()
    for tensor in tensors:
        if isinstance(tensor, Loose):
            fused, size = _unfused(tensor.size)
            vectors[size] += fused * tensor.copies
            continue
        d_in, (fused, d_out) = tensor.d_in, _unfused(tensor.d_out)
        if not tensor.tied:
            weights[(d_out, d_in) if (d_out, d_in) in weights else (d_in, d_out)] += fused
        if tensor.bias and not n.sheet.slips("bias-dropped"):
            vectors[d_out] += fused
    products = [multiple(count, linear_params(a, b, bias=False)) for (a, b), count in weights.items()]
    return products + [multiple(count, size) for size, count in vectors.items()]


def _unfused(width: Node) -> tuple[int, Node]:
    """A tensor that is 3·d wide counts as three that are d wide."""
    if width.op is multiply and type(factor := width.inputs[0]) is Node and factor.op is None:
        return factor.value, width.inputs[1]
    return 1, width
