"""What a calculation is written with: a sheet to work on, kinds of input, and the decorator that registers it."""

from khata.sheet.choices import choice, convention, dtype
from khata.sheet.draw import LEVELS, Draw, Inputs
from khata.sheet.groups import mapping, several
from khata.sheet.kinds import Kind, Like, flag, text
from khata.sheet.numeric import MATRIX, SCALAR, VECTOR, count, number
from khata.sheet.registry import REGISTRY, Calculation, calculation
from khata.sheet.sheet import Either, Sheet, Slip, Step
from khata.sheet.solution import Solution

__all__ = [
    "LEVELS",
    "MATRIX",
    "REGISTRY",
    "SCALAR",
    "VECTOR",
    "Calculation",
    "Draw",
    "Either",
    "Inputs",
    "Kind",
    "Like",
    "Sheet",
    "Slip",
    "Solution",
    "Step",
    "calculation",
    "choice",
    "convention",
    "count",
    "dtype",
    "flag",
    "mapping",
    "number",
    "several",
    "text",
]
