"""khata works deep learning's hand calculations step by step, checks yours, and sets fresh ones."""

from importlib import import_module
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from khata.locale import InputError
    from khata.marking import Marks, Report, check, mark
    from khata.models import model
    from khata.practice import Question, question
    from khata.sheet import Sheet, Solution, calculation
    from khata.topics import calculations, solve

__all__ = [
    "InputError",
    "Marks",
    "Question",
    "Report",
    "Sheet",
    "Solution",
    "calculation",
    "calculations",
    "check",
    "mark",
    "model",
    "question",
    "solve",
]

# A room is imported when first used, so that a command pays only for what it does.
_ROOMS = {
    "locale": ("InputError",),
    "sheet": ("Sheet", "Solution", "calculation"),
    "topics": ("calculations", "solve"),
    "models": ("model",),
    "marking": ("Marks", "Report", "check", "mark"),
    "practice": ("Question", "question"),
}


def __getattr__(name: str) -> Any:
    for room, names in _ROOMS.items():
        if name in names:
            globals()[name] = getattr(import_module(f"khata.{room}"), name)
            return globals()[name]
    if name == "graph":
        return import_module("khata.graph")
    raise AttributeError(f"module 'khata' has no attribute {name!r}")


def __dir__() -> list[str]:
    return [*__all__, "graph"]
