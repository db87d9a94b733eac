"""Recording. Applying an operation computes its value at once and keeps the result as a node."""

from collections.abc import Callable, Iterator
from fractions import Fraction
from itertools import count
from typing import Any

import numpy as np

from khata.graph.terms import Term

Value = Any  # an exact int, a float, a bool or a NumPy array; a discrete procedure's may be any plain data
Rule = Callable[..., Any]

_serials = count()


class Undefined(ArithmeticError):
    """An operation has no value for its operands: ln 0, 1/0, shapes that do not fit, a number too large."""

    def __init__(self, op: Operation, operands: tuple[Node, ...], cause: Exception) -> None:
        super().__init__(f"{op.name}: {cause}")
        self.op, self.operands, self.cause = op, operands, cause


class Operation:
    """One row of the table in `operations`. Calling it records a node.

    value     computes it
    notation  writes it, given its operands' terms
    code      is the same in NumPy, with {0}, {1} for the inputs and {all} for all of them
    local     for entry-by-entry operations: an operand's ∂result/∂operand, from (*inputs, result)
    pull      for the others: an operand's gradient, from (upstream, *inputs, result)
    moves     says that it only rearranges entries, which is all that its gradients need to know
    spell     does it on arrays of scalar nodes, so that a solution can show it entry by entry
    operands  is how many inputs are numbers, where settings such as an axis follow them

    The rules use only operators and other operations, so they run on values (for speed) and on nodes (to be printed).
    """

    __slots__ = ("code", "local", "moves", "name", "notation", "operands", "pull", "spell", "value")

    def __init__(
        self,
        name: str,
        value: Rule,
        notation: Callable[..., Term] | None,
        code: str,
        *,
        local: tuple[Rule, ...] = (),
        pull: tuple[Rule, ...] = (),
        moves: bool = False,
        spell: Rule | None = None,
        operands: int | None = None,
    ) -> None:
        self.name, self.value, self.notation, self.code = name, value, notation, code
        self.local, self.pull, self.moves, self.spell, self.operands = local, pull, moves, spell, operands

    def __call__(self, *operands: Any) -> Node:
        inputs = tuple([given if isinstance(given, Node) else constant(given) for given in operands])
        try:
            return Node(self.value(*[node.value for node in inputs]), self, inputs)
        except (ArithmeticError, ValueError, IndexError) as cause:
            raise Undefined(self, inputs, cause) from None

    def __repr__(self) -> str:
        return self.name


def _operator(name: str, *, reflected: bool = False) -> Callable[[Node, Any], Node]:
    """`Operation.__call__` for exactly two operands: most nodes are made here, and unrolled it is twice as fast."""

    def method(self: Node, other: Any) -> Node:
        op = OPERATIONS[name]
        if not isinstance(other, Node):
            other = Node(other) if type(other) is float or type(other) is int else constant(other)
        if reflected:
            self, other = other, self
        try:
            return Node(op.value(self.value, other.value), op, (self, other))
        except (ArithmeticError, ValueError) as cause:
            raise Undefined(op, (self, other), cause) from None

    return method


class Node:
    """A value, the operation that made it, and that operation's inputs in order. A leaf has no operation."""

    __slots__ = ("inputs", "op", "serial", "value")
    __array_ufunc__ = None  # so that `array * node` asks the node

    def __init__(self, value: Value, op: Operation | None = None, inputs: tuple[Node, ...] = ()) -> None:
        self.value = value
        self.op = op
        self.inputs = inputs
        self.serial = next(_serials)  # a node is always younger than its inputs

    __add__, __radd__ = _operator("add"), _operator("add", reflected=True)
    __sub__, __rsub__ = _operator("subtract"), _operator("subtract", reflected=True)
    __mul__, __rmul__ = _operator("multiply"), _operator("multiply", reflected=True)
    __truediv__, __rtruediv__ = _operator("divide"), _operator("divide", reflected=True)
    __pow__, __rpow__ = _operator("power"), _operator("power", reflected=True)
    __matmul__, __rmatmul__ = _operator("matmul"), _operator("matmul", reflected=True)
    __lt__, __le__ = _operator("less"), _operator("at_most")
    __gt__, __ge__ = _operator("greater"), _operator("at_least")

    def __neg__(self) -> Node:
        return OPERATIONS["negate"](self)

    def __abs__(self) -> Node:
        return OPERATIONS["absolute"](self)

    def __getitem__(self, where: Any) -> Node:
        return OPERATIONS["index"](self, where if isinstance(where, Node) else Node(where))

    def __iter__(self) -> Iterator[Node]:
        return (self[position] for position in range(len(self)))

    def __len__(self) -> int:
        return len(self.value)

    def __bool__(self) -> bool:
        return bool(self.value)

    @property
    def T(self) -> Node:
        return OPERATIONS["transpose"](self)

    @property
    def shape(self) -> tuple[int, ...]:
        return self.value.shape if isinstance(self.value, np.ndarray) else ()

    @property
    def ndim(self) -> int:
        return self.value.ndim if isinstance(self.value, np.ndarray) else 0

    def __repr__(self) -> str:
        return f"Node({self.op or 'constant'}, {self.value!r})"


class Named(Node):
    """An input or a step. Formulas stop here and show `symbol`; code calls it `name`."""

    __slots__ = ("first", "name", "spare_digits", "symbol")

    def __init__(self, name: str, symbol: str, value: Value, source: Node | None = None) -> None:
        super().__init__(value, *((OPERATIONS["same"], (source,)) if source is not None else ()))
        self.name, self.symbol = name, symbol
        self.first = 0  # the subscript of its first entry, when it is worked entry by entry
        self.spare_digits = 0  # written beyond the usual, for a small number that later lines divide by

    def __repr__(self) -> str:
        return f"Node({self.name}, {self.value!r})"


OPERATIONS: dict[str, Operation] = {}  # filled by `operations`


def as_value(given: Any) -> Value:
    """Lists of numbers become arrays: of floats, or of Python ints where counts must stay exact at any size."""
    if isinstance(given, np.generic | np.ndarray) and not given.ndim:
        return given.item()
    if isinstance(given, list | tuple):
        array = np.array(given, dtype=object)
        kinds = set(map(type, array.flat))
        if array.size and all(issubclass(kind, int | float | Fraction | np.number) for kind in kinds):
            return array if kinds == {int} else array.astype(bool if kinds == {bool} else float)
    return given


def constant(value: Any) -> Node:
    return Node(as_value(value))


def variable(name: str, value: Any, symbol: str | None = None) -> Named:
    return Named(name, symbol or name, as_value(value))


def named(name: str, node: Node, symbol: str | None = None) -> Named:
    return Named(name, symbol or name, node.value, node)
