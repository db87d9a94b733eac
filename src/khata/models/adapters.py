"""Count LoRA's parameters on a real model, choosing modules by name as peft does."""

import re
from typing import Any

from khata.graph import Node, added
from khata.locale import InputError, Message, Words, did_you_mean, quoted
from khata.models.blocks import Matrix, Role
from khata.models.config import refuse
from khata.models.parameters import Counted, multiple
from khata.sheet import Either, Kind, Sheet
from khata.topics.adaptation.lora import adapter_params

ALL_LINEAR = "all-linear"
MOST_TARGETS = 100


class Targets(Kind):
    """Names of modules, in a list or split by commas or spaces, or "all-linear"."""

    def read(self, name: str, given: Any) -> list[str]:
        items = sorted(given, key=str) if isinstance(given, set | frozenset) else given
        if isinstance(given, str):
            items = re.findall(r"[^\s,;|'\"()\[\]{}]+", given[: 200 * MOST_TARGETS])
        if not isinstance(items, list | tuple) or not 0 < len(items) <= MOST_TARGETS:
            raise self.refusal(name, given)
        if not all(isinstance(item, str) and re.fullmatch(r"[\w.-]{1,150}", item) for item in items):
            raise self.refusal(name, given)
        if re.fullmatch("all[-_]?linear", "".join(items), re.IGNORECASE):
            return [ALL_LINEAR]
        return list(dict.fromkeys(items))

    def bind(self, sheet: Sheet, name: str, value: Any, label: str = "") -> Any:
        return value

    def typed(self, value: Any) -> str:
        return ",".join(value)

    def expects(self) -> Message:
        return Words("models", ("errors",))("targets")


def lora(s: Sheet, tensors: list[Counted], rank: Node, targets: list[str]) -> Node:
    """A step for each set of adapted matrices that is repeated alike, such as those of one layer, and their total."""
    groups: dict[tuple[str, tuple[Node, ...]], list[Matrix]] = {}
    for matrix, copies, scope in _chosen(s, tensors, targets):
        groups.setdefault((scope if copies else "", copies), []).append(matrix)
    terms = []
    for number, ((_, copies), matrices) in enumerate(groups.items(), 1):
        note = ("adapted-once", "adapted", "adapted-experts")[len(copies)]
        s.note(note, modules=_names(matrices), layers=copies[0] if copies else 0)
        suffix = f"_{number}" if len(groups) > 1 else ""
        term: Node = s.step(f"adapters{suffix}", _adapters(s, matrices, rank), f"A{suffix}", title="adapters")
        for count in reversed(copies):
            term = count * term
        terms.append(term)
    return s.result("lora_params", added(terms), "P_LoRA", aka="lora, trainable, trainable parameters")


def _adapters(s: Sheet, matrices: list[Matrix], rank: Node) -> Node:
    """Matrices of one shape, either way round, are gathered into one term."""
    shapes: dict[frozenset[Node], list[Matrix]] = {}
    for matrix in matrices:
        shapes.setdefault(frozenset({matrix.d_in, matrix.d_out}), []).append(matrix)
    right = added(multiple(len(same), adapter_params(same[0].d_in, same[0].d_out, rank)) for same in shapes.values())
    return s.trap(
        right,
        one_factor_only=Either(
            lambda: added(rank * matrix.d_in for matrix in matrices),
            lambda: added(rank * matrix.d_out for matrix in matrices),
        ),
        square_assumed=lambda: added(adapter_params(matrix.d_in, matrix.d_in, rank) for matrix in matrices),
    )


def _chosen(s: Sheet, tensors: list[Counted], targets: list[str]) -> list[tuple[Matrix, tuple[Node, ...], str]]:
    modules = [(m, copies, scope) for m, copies, scope in tensors if isinstance(m, Matrix) and m.role is not Role.BARE]
    if targets == [ALL_LINEAR]:
        return [module for module in modules if module[0].role is Role.LINEAR]
    matrices = [matrix for matrix, _, _ in modules]
    known = _names(matrices)
    missing = [target for target in targets if not any(_is_named(matrix, target) for matrix in matrices)]
    # peft passes over a name that matches nothing. A path that we cannot follow might have matched, and is refused.
    if unfollowed := [target for target in missing if target.rpartition(".")[2] in known or target == ALL_LINEAR]:
        raise InputError(refuse("target-path", name=quoted(unfollowed[0])))
    if missing == targets:
        raise InputError(
            refuse("no-target", names=[*map(quoted, missing[:8])], known=known), did_you_mean(missing[0], known)
        )
    if missing:
        s.note("passed-over", names=missing)
    return [module for module in modules if any(_is_named(module[0], target) for target in targets)]


def _is_named(matrix: Matrix, target: str) -> bool:
    return f".{matrix.path}".endswith(f".{target}")


def _names(matrices: list[Matrix]) -> list[str]:
    return list(dict.fromkeys(matrix.path.rpartition(".")[2] for matrix in matrices))
