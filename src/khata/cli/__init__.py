"""The `khata` command. To add a subcommand, add a file here: `cli/exam.py` is `khata exam`, with no list to edit.

    import click

    from khata.cli._shared import command, digits_option, format_option, inputs_argument, show
    from khata.locale import Words
    lazy from khata.topics import solve   # lazily, because `khata --help` loads every command's file


    @command(Words("exam", ("cli",)))
    @click.argument("name")
    @inputs_argument                      # key=value ..., received as a dict of text
    @click.option("--minutes", type=click.IntRange(1, 600), default=30)
    @format_option("text", "json")
    @digits_option
    def main(name: str, inputs: dict[str, str], minutes: int, format: str, digits: int) -> int | None:
        show(solve(name, **inputs), format, digits=digits)

The table of words has `about` (one line), perhaps `more` (a paragraph) and `examples` (one a line), and a `[params]`
table with the help of each argument and option, by its Python name. Every command gets `--lang` and `--help`;
`locale.language()` is then the language asked for, so `message.text()` needs no argument. Return an exit status, or
nothing for 0. An `InputError` or an `OSError` is shown on stderr, with status 2. `_shared` also has `group`, for a
command with subcommands, and `tell` and `warn`, which print a sentence on stdout and stderr.
"""

import atexit
import gc
import io
import os
import sys
from collections.abc import Sequence
from importlib import import_module
from pathlib import Path
lazy from importlib.metadata import version

import click

from khata.cli._help import Group, misuse
from khata.cli._shared import BAD_INPUT, say, warn
from khata.locale import InputError, language

INTERRUPTED = 130

# Help lists these first, in the order that people meet them; any other command follows.
_FIRST = (
    "list",
    "explain",
    "solve",
    "graph",
    "model",
    "mark",
    "check",
    "book",
    "practice",
    "exam",
    "progress",
    "serve",
)


class _Khata(Group):
    """Finds its commands as files, and imports only the one that is run."""

    def list_commands(self, ctx: click.Context) -> list[str]:
        names = sorted(path.stem for path in Path(__file__).parent.glob("[!_]*.py"))
        return sorted(names, key=lambda name: _FIRST.index(name) if name in _FIRST else len(_FIRST))

    def get_command(self, ctx: click.Context, cmd_name: str) -> click.Command | None:
        return import_module(f"{__name__}.{cmd_name}").main if cmd_name in self.list_commands(ctx) else None


def _version(ctx: click.Context, _: click.Parameter, asked: bool) -> None:
    if asked and not ctx.resilient_parsing:
        click.echo(f"khata {version('khata')}")
        ctx.exit()


khata = _Khata(
    "khata",
    words=say.under("khata"),
    params=[click.Option(["--version"], is_flag=True, is_eager=True, expose_value=False, callback=_version)],
    context_settings={"help_option_names": ["-h", "--help"]},
)


def main(arguments: Sequence[str] | None = None) -> None:
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):
            stream.reconfigure(encoding="utf-8", errors="replace")
    # Hand-sized arrays gain nothing from BLAS's threads, and starting them is a good part of importing NumPy.
    os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")
    gc.set_threshold(50_000)  # imports make many objects and no garbage
    atexit.register(gc.freeze)  # and there is no need to collect on the way out
    sys.exit(run(sys.argv[1:] if arguments is None else arguments))


def run(arguments: Sequence[str]) -> int:
    """Run a command line, and give its exit status. click itself ends quietly when a pipe is closed."""
    try:
        _choose_language(arguments)
        return khata.main([*arguments], "khata", standalone_mode=False, windows_expand_args=False) or 0
    except InputError as error:
        warn(*error.messages)
    except click.UsageError as error:
        warn(*misuse(error))
    except OSError as error:
        known = say.under("files").has(type(error).__name__)
        warn(say.under("files")(type(error).__name__ if known else "other", path=error.filename or "", cause=error))
    except click.Abort, KeyboardInterrupt:
        return INTERRUPTED
    return BAD_INPUT


def _choose_language(arguments: Sequence[str]) -> None:
    """Before click parses anything, so that help and complaints are in that language too, wherever `--lang` stands."""
    for word, following in zip(arguments, [*arguments[1:], ""], strict=False):
        if word == "--":
            break
        if word.partition("=")[0] == "--lang":
            os.environ["KHATA_LANG"] = language(word.partition("=")[2] or following)
