"""Size a real model from its config.json, with the working shown.

`sources` gets the config and `config` reads it. `decoders` and `encoders` describe each family with `blocks` and
`layout`. `sizing` then works `parameters`, `memory` and `adapters` on one sheet.
"""

import os
from typing import Any

from khata.models.families import FAMILIES
from khata.models.sizing import QUESTION, size
from khata.models.sources import MOST_BYTES, Content, known_models, loaded, parsed
from khata.sheet import Solution

__all__ = ["FAMILIES", "MOST_BYTES", "QUESTION", "known_models", "model", "model_from_content"]


def model(source: Content | str | bytes | os.PathLike[str], /, **inputs: Any) -> Solution:
    """Size a model: a config as a dict or JSON text, a file, a folder, a well-known name, or `hf:OWNER/NAME`.

    The inputs are `tokens`, `batch`, `dtype`, `kv_dtype`, `memory`, `rank` and `targets`.

    >>> model("llama-3.1-8b", tokens=8192)["kv_bytes"]
    1073741824
    """
    return size(loaded(source), inputs)


def model_from_content(content: Content | str | bytes, /, **inputs: Any) -> Solution:
    """`model` for a config that a stranger sent: a dict or JSON text. It opens no file and makes no request."""
    return size(parsed(content), inputs)
