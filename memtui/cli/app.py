"""Opening the TUI."""

import sqlite3
import sys
from pathlib import Path

import click

from memtui.cli.common import open_store, say, tell
from memtui.config import load_settings
from memtui.core import locations
from memtui.errors import MemtuiError
from memtui.store import Store, damage_remedy
from memtui.store.maintenance import database_file
from memtui.store.maintenance.snapshots import DAMAGED, Snapshots
from memtui.text import ago

_CHECKED_AT_START = 20 * 10**6  # bytes; a larger store is checked by its daily snapshot


def open_app() -> None:
    if not (sys.stdin.isatty() and sys.stdout.isatty()):
        raise MemtuiError("The app needs a terminal. For scripts, see `memtui --help`.")
    if _is_damaged(path := Path(locations.database())):
        _offer_snapshot(path)
    from memtui.tui.app import MemtuiApp

    app = MemtuiApp(open_store(), load_settings(), Path.cwd())
    if printed := app.run():
        say(printed.rstrip())
    click.get_current_context().exit(app.return_code or 0)


def _is_damaged(path: Path) -> bool:
    try:
        with Store() as store:
            store.projects.in_use()
    except sqlite3.DatabaseError as error:
        if not database_file.is_damage(error):
            raise
        return True
    is_due = path.stat().st_size <= _CHECKED_AT_START or Snapshots(path).problem() == DAMAGED
    return is_due and not database_file.is_sound(path)


def _offer_snapshot(path: Path) -> None:
    from memtui.maintenance import restoring

    if not (found := Snapshots(path).all()):
        raise MemtuiError(f"{path} is damaged. {damage_remedy(path)}.")
    tell(f"{path} is damaged. There is a snapshot from {ago(found[0].at)}.")
    if not click.confirm("Keep the damaged file aside, and go back to that?", default=True, err=True):
        raise MemtuiError("Nothing was changed. See `memtui snapshots` for the others.")
    tell("\n".join(restoring.restore(found[0].path).sentences()))
