"""Use a library that is an optional extra, or say how to install it."""

from importlib import import_module
from importlib.util import find_spec
from typing import Any

from khata.locale import InputError, Words

LIBRARIES = {"pdf": "typst", "anki": "genanki", "xlsx": "openpyxl"}


def is_installed(extra: str) -> bool:
    return find_spec(LIBRARIES[extra]) is not None


def library(extra: str) -> Any:
    if not is_installed(extra):
        raise InputError(Words("export")("no-extra", library=LIBRARIES[extra], extra=extra))
    return import_module(LIBRARIES[extra])
