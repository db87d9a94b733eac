#!/usr/bin/env python3
"""Everything needs only Python 3.15 or later: this keeps `.venv` up to date, then runs one task in it.

python3 dev.py run ARGUMENTS    khata itself, as in `run serve` or `run solve conv size=32 kernel=5`
python3 dev.py test [ARGS]      the tests; arguments go to pytest
python3 dev.py oracle [ARGS]    every calculation against PyTorch and the other libraries that people trust
python3 dev.py lint             ruff, mypy and the rule that imports run one way
python3 dev.py bench [NAME...]  the benchmarks, each beside its peer
"""

import hashlib
import os
import subprocess
import sys
import venv
from pathlib import Path

if sys.version_info < (3, 15):
    sys.exit("khata needs Python 3.15 or later.")

ROOT = Path(__file__).resolve().parent
VENV = ROOT / ".venv"
BIN = VENV / ("Scripts" if os.name == "nt" else "bin")
PYTHON = BIN / "python"
NEED_EXTRAS = {"serve", "export", "grade", "model"}


def install(extras: str = "", *groups: str) -> None:
    """Install khata with these extras and dependency groups, unless that was done since they last changed."""
    import tomllib

    project, pins = ROOT / "pyproject.toml", ROOT / "constraints.txt"
    stamp = VENV / "-".join(["installed", extras, *groups])
    wanted = hashlib.sha256(project.read_bytes() + pins.read_bytes() + bytes(ROOT)).hexdigest()
    if stamp.exists() and stamp.read_text() == wanted:
        return
    print("Setting up .venv; this happens once.", file=sys.stderr)
    if not any(BIN.glob("pip*")):
        venv.create(VENV, with_pip=True)
    declared = tomllib.loads(project.read_text("utf-8"))["dependency-groups"]
    packages = ["-e", f".[{extras}]" if extras else ".", *(name for group in groups for name in declared[group])]
    pip = [PYTHON, "-m", "pip", "install", "--quiet", "--disable-pip-version-check", "-c", pins.name, *packages]
    done = subprocess.run(pip, cwd=ROOT, capture_output=True, text=True)
    if done.returncode:
        sys.exit(f"{done.stdout}{done.stderr}\nThe packages could not be installed; pip says why above.")
    call(PYTHON, "-m", "compileall", "-q", "src")  # pip compiles what it copies, but not what it links to
    stamp.write_text(wanted)


def call(*command: object, cwd: Path | None = ROOT) -> int:
    with subprocess.Popen([str(part) for part in command], cwd=cwd) as process:
        while True:
            try:
                return process.wait()
            except KeyboardInterrupt:  # the child got it too, and ends in its own way
                continue


def main(task: str = "", *arguments: str) -> int:
    if task == "run":
        install("all" if NEED_EXTRAS & set(arguments) else "")
        if {"serve", "site"} & set(arguments) and "--help" not in arguments:
            call(PYTHON, "-m", "khata", "runtime", "install")  # if this fails, all but in-page Python still works
        return call(PYTHON, "-m", "khata", *arguments, cwd=None)
    if task == "test":
        install("all", "test")
        return call(PYTHON, "-m", "pytest", "-rs", *(arguments or ("-q", "-n", "auto", "--dist", "loadfile")))
    if task == "oracle":
        install("all", "test", "oracle")
        return call(PYTHON, "-m", "pytest", "-q", *sorted((ROOT / "tests" / "oracle").glob("test_*.py")), *arguments)
    if task == "lint":
        install("all", "lint")
        checks = (("ruff", "check"), ("ruff", "format", "--check"), ("mypy",), ("lint-imports",))
        return max([call(BIN / tool, *options) for tool, *options in checks])
    if task == "bench":
        install("all", "test", "oracle", "bench")
        scripts = [path for path in sorted((ROOT / "benchmarks").glob("*.py")) if path.stem != "timing"]
        return max([call(PYTHON, path) for path in scripts if path.stem in arguments or not arguments], default=2)
    print(__doc__)
    return 0 if task in ("", "-h", "--help") else 2


if __name__ == "__main__":
    sys.exit(main(*sys.argv[1:]))
