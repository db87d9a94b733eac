"""The only parser: what people type becomes numbers, arrays and graph nodes. Nothing typed is ever run.

>>> read_number("১০ লাখ"), read_array("1 1 0; 0 0 1")
(1000000, [[1, 1, 0], [0, 0, 1]])

Text passes through `markup` (LaTeX and Markdown), `tokens`, `phrasing` (what a word or a space means where it stands),
`parser` and `building`. The other modules each read one kind of thing with those; `prose` reads working.
"""

from importlib import import_module
from typing import TYPE_CHECKING, Any

from khata.notation.errors import NotationError
from khata.notation.flags import read_flag
from khata.notation.values import read_array, read_assignments, read_number

if TYPE_CHECKING:
    from khata.notation.answers import Answer, Expected, Quantity, read_answer, read_answers
    from khata.notation.pieces import read_tokens
    from khata.notation.programs import read_program

__all__ = [
    "Answer",
    "Expected",
    "NotationError",
    "Quantity",
    "read_answer",
    "read_answers",
    "read_array",
    "read_assignments",
    "read_flag",
    "read_number",
    "read_program",
    "read_tokens",
]


def __getattr__(name: str) -> Any:
    """Solving needs only the values, so the other readers are imported when first used."""
    if name not in __all__:
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
    module = {"read_tokens": "pieces", "read_program": "programs"}.get(name, "answers")
    globals()[name] = getattr(import_module(f"{__name__}.{module}"), name)
    return globals()[name]
