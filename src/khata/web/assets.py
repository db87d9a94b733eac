"""The files that pages load, by their address: the same for the server and for the static site."""

import hashlib
from functools import cache
from pathlib import Path

from khata.render.html import stylesheet
from khata.web import runtime

HERE = Path(__file__).parent
STYLES = ("type", "frame", "forms", "book", "working", "print")


@cache
def own_files() -> dict[str, bytes]:
    """What goes in an edition's folder: the scripts as they are written, the icon, and the styles as one sheet."""
    static = HERE / "static"
    sheets = [stylesheet().encode(), *((static / "styles" / f"{name}.css").read_bytes() for name in STYLES)]
    scripts = {path.name: path.read_bytes() for path in sorted((static / "scripts").glob("*.js"))}
    scripts["runtime.js"] = f'export const FOLDER = "{runtime.FOLDER}", WHEEL = "{runtime.WHEEL}";\n'.encode()
    return {**scripts, "icon.svg": (static / "icon.svg").read_bytes(), "khata.css": b"\n".join(sheets)}


def edition_of(files: dict[str, bytes]) -> str:
    """A folder's name that changes with its content, so that a browser can keep it for ever and never mix two."""
    return f"edition-{fingerprint(b''.join(files.values()))}"


def fingerprint(content: bytes) -> str:
    return hashlib.sha256(content).hexdigest()[:12]


def fonts() -> dict[str, Path]:
    return {f"fonts/{path.name}": path for path in sorted((HERE / "fonts").iterdir())}
