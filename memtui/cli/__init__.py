"""The command line: thin fronts over the functions that the TUI calls too."""

import os
import sqlite3
import sys
from typing import Any

import click

from memtui.cli.listing import ListedCommands, show_all_help
from memtui.core import locations
from memtui.core.profiles import using
from memtui.errors import MemtuiError, explain_os_error
from memtui.store import explain
from memtui.text import printable

_EXAMPLES = """\b
Examples:
  memtui                   open the app, and review what is proposed
  memtui connect claude    send Claude Code what you approve
  memtui export --resume   carry on yesterday's work in any agent
  memtui COMMAND --help    a command's options and examples
"""


class _Commands(ListedCommands):
    """Whatever goes wrong ends in one sentence, never in a traceback."""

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
        except UnicodeEncodeError as error:
            if error.reason != "surrogates not allowed":
                raise
            name = printable(error.object[max(0, error.start - 80) : error.end + 40])
            raise click.ClickException(f"{name} is not valid UTF-8. Rename or retype it, and try again.") from error
        except OSError as error:
            raise click.ClickException(printable(explain_os_error(error))) from error


@click.group(
    cls=_Commands,
    epilog=_EXAMPLES,
    invoke_without_command=True,
    context_settings={"help_option_names": ["-h", "--help"]},
)
@click.version_option(package_name="memtui")
@click.option("--profile", envvar="MEMTUI_PROFILE", metavar="NAME", help="Use a separate store, such as one for work.")
@click.option(
    "--help-all",
    is_flag=True,
    is_eager=True,
    expose_value=False,
    callback=show_all_help,
    help="Describe every command.",
)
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
