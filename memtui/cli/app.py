"""Opening the TUI."""

import os
import shlex
import shutil
import signal
import sqlite3
import sys
import threading
import time
from pathlib import Path

import click

from memtui.cli.common import open_store, say, tell
from memtui.config import load_settings
from memtui.core import client, locations
from memtui.errors import MemtuiError
from memtui.inference import runtime
from memtui.sidecar.status import is_paused
from memtui.store import Store, damage_remedy
from memtui.store.connection import damage_of
from memtui.store.maintenance import database_file
from memtui.store.maintenance.snapshots import DAMAGED, Snapshots
from memtui.text import ago

_CHECKED_AT_START = 20 * 10**6  # bytes; a larger store is checked by its daily snapshot


def open_app(*, is_demo: bool = False) -> None:
    if not (sys.stdin.isatty() and sys.stdout.isatty()):
        raise MemtuiError("The app needs a terminal. For scripts, see `memtui --help`.")
    if _is_damaged(path := Path(locations.database())):
        _offer_snapshot(path)
    from memtui.tui.app import MemtuiApp
    from memtui.tui.widgets.welcome import DEMO_NOTE

    store, settings = open_store(), load_settings()
    if is_demo:
        store.notes.set(DEMO_NOTE, "yes")
    app = MemtuiApp(store, settings, Path.cwd())
    threading.Thread(target=_end_with_the_terminal, daemon=True).start()
    if printed := app.run():
        say(printed.rstrip())
    if not app.return_code:
        tell("That was a demo, and nothing was kept. Run `memtui` on your own logs." if is_demo else _what_watches())
        if build := runtime.unfinished_build():
            tell(build.problem or f"llama.cpp keeps building in the background ({build.percent}% done).")
    click.get_current_context().exit(app.return_code or 0)


def _what_watches() -> str:
    """Call it after the app's own sidecar has ended."""
    from memtui.deliver.connect import launch, login

    with Store() as store:
        if is_paused(store):
            return "Watching is paused. `memtui unpause` resumes it."
    if client.ask("status"):
        return "memtui keeps watching your agents' logs in the background."
    if login.is_on():
        return "The login service takes over watching within a minute. `memtui status` shows whether it runs."
    program = "memtui" if shutil.which("memtui") else shlex.join(launch.program())  # `make run` leaves PATH alone
    command = f"{program} login" if login.is_possible() else f"{program} watch &"
    return (
        "Watching has stopped. Connected agents still get what you approved.\n"
        f"memtui catches up when you next open it. To keep watching, run `{command}`."
    )


def _end_with_the_terminal() -> None:
    """Under `nohup` no SIGHUP ends the app, and Textual would read the closed terminal in a busy loop."""
    while os.isatty(0):
        time.sleep(1)
    os._exit(128 + signal.SIGHUP)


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
        raise MemtuiError(f"{path} {damage_of(path)}. {damage_remedy(path)}.")
    tell(f"{path} {damage_of(path)}. There is a snapshot from {ago(found[0].at)}.")
    if not click.confirm("Go back to that? A damaged file is kept aside.", default=True, err=True):
        raise MemtuiError("Nothing was changed. See `memtui snapshots` for the others.")
    tell("\n".join(restoring.restore(found[0].path).sentences()))
