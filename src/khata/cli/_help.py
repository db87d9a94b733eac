"""Help pages and usage errors in the user's language, in place of click's English."""

import re
from typing import Any

import click

from khata.locale import LANGUAGES, Message, Words, did_you_mean, quoted
from khata.render.columns import cells, hanging, padded, wrapped

say = Words("cli")

_usage = say.under("usage")


class Command(click.Command):
    """A command whose help comes from a table of words."""

    def __init__(self, *arguments: Any, words: Words, **options: Any) -> None:
        super().__init__(*arguments, **options)
        self.words = words
        self.params.append(
            click.Option(
                ["--lang"], metavar="|".join(LANGUAGES), expose_value=False, shell_complete=lambda *_: list(LANGUAGES)
            )
        )

    def parse_args(self, ctx: click.Context, args: list[str]) -> list[str]:
        ctx.allow_extra_args = True
        extra = super().parse_args(ctx, args)
        if extra and not isinstance(self, click.Group) and not ctx.resilient_parsing:
            raise Misuse(ctx, _usage("extra", given=quoted(" ".join(extra))))
        return extra

    def get_short_help_str(self, limit: int = 45) -> str:
        return self.words("about").text()

    def get_help(self, ctx: click.Context) -> str:
        width, params = ctx.make_formatter().width, self.get_params(ctx)
        arguments = [param for param in params if isinstance(param, click.Argument)]
        options = [param for param in params if isinstance(param, click.Option) and not param.hidden]
        usage = " ".join([ctx.command_path, *self.collect_usage_pieces(ctx)[1:], "[OPTIONS]"])
        tables = {
            "commands": self.subcommands(ctx),
            "arguments": [(param.make_metavar(ctx), self._described(param)) for param in arguments],
            "options": [(_signature(param, ctx), self._described(param)) for param in options],
        }
        paragraphs = [[f"{_heading('usage')} {usage}"]]
        paragraphs += [wrapped(self.words(key).text(), width) for key in ("about", "more") if self.words.has(key)]
        paragraphs += [[_heading(key), *_table(rows, width)] for key, rows in tables.items() if rows]
        if self.words.has("examples"):
            examples = self.words("examples").text().strip().splitlines()
            paragraphs.append([_heading("examples"), *hanging("  ", examples)])
        return "\n\n".join(map("\n".join, paragraphs))

    def subcommands(self, ctx: click.Context) -> list[tuple[str, str]]:
        return []

    def _described(self, param: click.Parameter) -> str:
        name, own = param.name or "", self.words.under("params")
        name = "help" if "--help" in param.opts else name
        described = (own if own.has(name) else say.under("params"))(name).text()
        if type(param.default) in (int, float, str) and param.default != "":
            return f"{described} {_usage('default', value=str(param.default)).text()}"
        return described


class Group(Command, click.Group):
    """A command with subcommands. On its own it shows its help."""

    command_class = Command

    def parse_args(self, ctx: click.Context, args: list[str]) -> list[str]:
        self.no_args_is_help = False
        return super().parse_args(ctx, args)

    def invoke(self, ctx: click.Context) -> Any:
        try:
            return super().invoke(ctx)
        except click.UsageError as error:
            if type(error) is not click.UsageError or ctx.invoked_subcommand or self.invoke_without_command:
                raise
            click.echo(ctx.get_help())  # no subcommand was named
            return None

    def resolve_command(
        self, ctx: click.Context, args: list[str]
    ) -> tuple[str | None, click.Command | None, list[str]]:
        known = self.list_commands(ctx)
        if args[0] not in known and not ctx.resilient_parsing:
            raise Misuse(ctx, _usage("no-command", name=quoted(args[0])), did_you_mean(args[0], known))
        return super().resolve_command(ctx, args)

    def subcommands(self, ctx: click.Context) -> list[tuple[str, str]]:
        found = {name: self.get_command(ctx, name) for name in self.list_commands(ctx)}
        return [
            (name, command.get_short_help_str()) for name, command in found.items() if command and not command.hidden
        ]


class Misuse(click.UsageError):
    """A usage error that has its own sentences."""

    def __init__(self, ctx: click.Context | None, *messages: Message | None) -> None:
        super().__init__("", ctx)
        self.messages = messages


def misuse(error: click.UsageError) -> list[Message | None]:
    """What click objected to, and where the help is."""
    return [*_cause(error), _usage("see-help", command=error.ctx.command_path if error.ctx else "khata")]


def _cause(error: click.UsageError) -> tuple[Message | None, ...]:
    match error:
        case Misuse():
            return error.messages
        case click.NoSuchOption(option_name=name):
            return _usage("no-option", name=quoted(name)), did_you_mean(name, error.possibilities or ())
        case click.BadOptionUsage(option_name=name):
            return (_usage("takes-no-value" if "not take" in error.message else "needs-value", name=name),)
        case click.MissingParameter(param=click.Parameter() as param):
            return (_usage("missing", name=_name(param)),)
        case click.BadParameter(param=click.Parameter() as param):
            return (_usage("must-be", name=_name(param), expected=_expected(param.type, error.message)),)
    return (_usage("other", cause=quoted(error.message, 200)),)


def _expected(kind: Any, complaint: str) -> Message:
    if isinstance(kind, click.Choice):
        return _usage("choice", options=", ".join(map(str, kind.choices)))
    if isinstance(kind, click.Path | click.File):
        return _usage("path", given=quoted("".join(re.findall("'(.*)'", complaint)), 200))
    if not isinstance(kind, click.types.IntParamType | click.types.FloatParamType):
        return _usage("valid")
    inputs = Words("inputs")
    number = inputs("whole-0" if isinstance(kind, click.types.IntParamType) else "real-0")
    sides = {"above" if getattr(kind, "min_open", False) else "least": "min", "most": "max"}
    bounds = [
        inputs(side, bound=bound) for side, end in sides.items() if (bound := getattr(kind, end, None)) is not None
    ]
    return inputs("bounded", forms=number, bounds=bounds) if bounds else number


def _name(param: click.Parameter) -> str:
    return max(param.opts, key=len) if isinstance(param, click.Option) else param.human_readable_name


def _signature(option: click.Option, ctx: click.Context) -> str:
    names = ", ".join([*sorted(option.opts, key=len), *option.secondary_opts])
    if option.is_flag:
        return names
    is_number = isinstance(option.type, click.types.IntParamType | click.types.FloatParamType)
    return f"{names} {option.metavar or ('N' if is_number else option.make_metavar(ctx).strip('[]'))}"


def _heading(key: str) -> str:
    return click.style(_usage(key).text(), bold=True)


def _table(rows: list[tuple[str, str]], width: int) -> list[str]:
    margin = max((cells(name) for name, _ in rows if cells(name) <= 24), default=8)
    lines = []
    for name, text in rows:
        alone = cells(name) > margin
        lines += [f"  {name}"] if alone else []
        lines += hanging(f"  {padded('' if alone else name, margin)}  ", wrapped(text, width - margin - 4))
    return lines
