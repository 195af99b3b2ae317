"""Opening the TUI."""

import sys
from pathlib import Path

import click

from memtui.cli.common import open_store, say
from memtui.config import load_settings
from memtui.errors import MemtuiError


def open_app() -> None:
    if not (sys.stdin.isatty() and sys.stdout.isatty()):
        raise MemtuiError("The app needs a terminal. For scripts, see `memtui --help`.")
    from memtui.tui.app import MemtuiApp

    app = MemtuiApp(open_store(), load_settings(), Path.cwd())
    if printed := app.run():
        say(printed.rstrip())
    click.get_current_context().exit(app.return_code or 0)
