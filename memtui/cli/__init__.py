"""The command line: thin fronts over the functions that the TUI calls too."""

import importlib
import os
import sqlite3
import sys
from typing import Any

import click

from memtui.errors import MemtuiError, explain_os_error
from memtui.hook import locations
from memtui.hook.profiles import using
from memtui.store import explain
from memtui.text import printable

# A command's module is imported only to run it. Its function is `<name>_command`.
_MODULES = {
    "demo": ("demo",),
    "logs": ("sync", "watch", "status", "pause", "unpause"),
    "history": ("sessions", "search", "projects"),
    "review": ("list", "show", "add", "approve", "reject", "archive", "edit", "combine", "undo"),
    "layers": ("persona", "scenarios", "dossiers"),
    "skills": ("skills",),
    "export": ("export", "exports", "deliveries"),
    "sharing": ("import", "share", "unshare", "incoming"),
    "teams": ("team",),
    "connect": ("connect", "disconnect", "login", "trigger"),
    "serve": ("mcp", "serve"),
    "forget": ("forget",),
    "backups": ("backup", "restore", "snapshots"),
    "storage": ("storage", "unused"),
    "assets": ("assets",),
    "loadouts": ("loadouts",),
    "profiles": ("profiles",),
    "keys": ("key",),
    "models": ("models",),
    "doctor": ("doctor",),
    "settings": ("config", "completion"),
    "instructions": ("instructions",),
    "code": ("code",),
    "wiki": ("wiki",),
}


class _Commands(click.Group):
    def list_commands(self, ctx: click.Context) -> list[str]:
        return [name for names in _MODULES.values() for name in names]

    def get_command(self, ctx: click.Context, cmd_name: str) -> click.Command | None:
        for module, names in _MODULES.items():
            if cmd_name in names:
                command: click.Command = getattr(importlib.import_module(f"{__name__}.{module}"), f"{cmd_name}_command")
                return command
        return None

    def invoke(self, ctx: click.Context) -> Any:
        try:
            return super().invoke(ctx)
        except MemtuiError as error:
            raise click.ClickException(printable(str(error))) from error
        except sqlite3.Error as error:
            raise click.ClickException(explain(error)) from error
        except KeyboardInterrupt:
            ctx.exit(130)
        except BrokenPipeError:  # as under `| head`
            os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
            ctx.exit(0)
        except OSError as error:
            raise click.ClickException(printable(explain_os_error(error))) from error


@click.group(cls=_Commands, invoke_without_command=True, context_settings={"help_option_names": ["-h", "--help"]})
@click.version_option(package_name="memtui")
@click.option("--profile", envvar="MEMTUI_PROFILE", metavar="NAME", help="Use a separate store, such as one for work.")
@click.pass_context
def memtui(ctx: click.Context, profile: str | None) -> None:
    """Say it once, to any agent. With no command, opens the app."""
    try:
        ctx.with_resource(using(profile, os.getcwd()))
    except ValueError as error:
        raise MemtuiError(str(error)) from None
    except FileNotFoundError:
        raise MemtuiError("The folder that you are in has been deleted. Change to another, and try again.") from None
    if profile and profile != locations.DEFAULT_PROFILE and not os.path.exists(locations.home()):
        click.echo(f"The profile {profile} is new. See `memtui profiles --help` for giving it folders.", err=True)
    if ctx.invoked_subcommand is None:
        from memtui.cli.app import open_app

        open_app()
