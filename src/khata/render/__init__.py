"""Print anything that khata returns, in any format.

A view (`views/<class name>.py`) lays a thing out as a `Document`, and a format prints documents. So a new thing
needs one view and appears in every format, and a new format prints every thing. Each is imported when first asked for.

To print mathematics in a page of your own, use `mathml.mathml`, `tex.tex` or `typst.typst` on a term, and
`html.sentence` or `document.pieces` on a sentence with `backticks`.
"""

from functools import cache
from importlib import import_module
from types import ModuleType
from typing import Any

from khata.locale import InputError, Words, did_you_mean, language, quoted

FORMATS = ("text", "json", "markdown", "latex", "html")
SOLUTION_FORMATS = (*FORMATS, "python")

# Options of the formats. Each is ignored by the formats that do not have it.
_PRINTING = {"width": "text", "colour": "text", "standalone": "html latex", "level": "html markdown"}


def render(thing: Any, format: str, lang: str | None = None, **options: Any) -> str:
    """Options are a format's (see its `printed`) or else the view's, such as a solution's `digits`."""
    lang, kind = language(lang), type(thing).__name__.lower()
    known = SOLUTION_FORMATS if kind == "solution" else FORMATS
    if format not in known:
        unknown = Words("render")("unknown-format", format=quoted(format), formats=", ".join(known))
        raise InputError(unknown, did_you_mean(str(format), known))
    printing = {name: value for name, value in options.items() if format in _PRINTING.get(name, "").split()}
    options = {name: value for name, value in options.items() if name not in _PRINTING}
    if format == "json":
        import json

        return json.dumps(thing.to_dict(lang, **options), ensure_ascii=False, allow_nan=False, indent=2)
    if format == "python":
        from khata.render.python import program

        return program(thing, lang)
    document = _module(f"views.{kind}").document(thing, lang, **options)
    printed: str = _module(format).printed(document, **printing)
    return printed


@cache
def _module(name: str) -> ModuleType:
    return import_module(f"{__name__}.{name}")
