"""The commands as `commands.toml` lists them: found, summed up and completed without importing them all."""

import difflib
import importlib
import tomllib
from pathlib import Path
from typing import NamedTuple

import click
from click.shell_completion import CompletionItem


class Listed(NamedTuple):
    heading: str
    module: str
    does: str
    examples: list[str]


_TABLE = tomllib.loads(Path(__file__).with_name("commands.toml").read_text(encoding="utf-8"))
COMMANDS = {name: Listed(heading, **entry) for heading, entries in _TABLE.items() for name, entry in entries.items()}
_WIDTH = max(map(len, COMMANDS))
_DESCRIBE_ALL = "memtui.describe_all"


class ListedCommands(click.Group):
    def list_commands(self, ctx: click.Context) -> list[str]:
        return list(COMMANDS)

    def get_command(self, ctx: click.Context, cmd_name: str) -> click.Command | None:
        if (listed := COMMANDS.get(cmd_name)) is None:
            return None
        command: click.Command = getattr(importlib.import_module(f"memtui.cli.{listed.module}"), f"{cmd_name}_command")
        command.epilog = "\n".join(["\b", "Examples:", *(f"  memtui {example}" for example in listed.examples)])
        return command

    def resolve_command(
        self, ctx: click.Context, args: list[str]
    ) -> tuple[str | None, click.Command | None, list[str]]:
        if args[0] not in COMMANDS and not args[0].startswith("-") and not ctx.resilient_parsing:
            near = difflib.get_close_matches(args[0], COMMANDS, n=1)
            advice = f"Did you mean `memtui {near[0]}`?" if near else "See `memtui --help`."
            raise click.UsageError(f"There is no command {args[0][:40]!r}. {advice}")
        return super().resolve_command(ctx, args)

    def format_commands(self, ctx: click.Context, formatter: click.HelpFormatter) -> None:
        everyday, *others = _TABLE
        _describe(everyday, formatter)
        if ctx.meta.get(_DESCRIBE_ALL):
            for heading in others:
                _describe(heading, formatter)
        else:
            with formatter.section("More commands (--help-all describes them)"):
                formatter.write_dl([(heading.ljust(_WIDTH), ", ".join(_TABLE[heading])) for heading in others])

    def format_options(self, ctx: click.Context, formatter: click.HelpFormatter) -> None:
        """Commands come first: click lists them after the options."""
        self.format_commands(ctx, formatter)
        click.Command.format_options(self, ctx, formatter)

    def shell_complete(self, ctx: click.Context, incomplete: str) -> list[CompletionItem]:
        names = [CompletionItem(name, help=each.does) for name, each in COMMANDS.items() if name.startswith(incomplete)]
        return names + click.Command.shell_complete(self, ctx, incomplete)


def show_all_help(ctx: click.Context, _: click.Parameter, is_given: bool) -> None:
    """The callback of `--help-all`."""
    if is_given and not ctx.resilient_parsing:
        ctx.meta[_DESCRIBE_ALL] = True
        click.echo(ctx.get_help())
        ctx.exit()


def _describe(heading: str, formatter: click.HelpFormatter) -> None:
    with formatter.section(heading):
        formatter.write_dl([(name.ljust(_WIDTH), COMMANDS[name].does) for name in _TABLE[heading]])
