"""Opening the store: creating and migrating it, refusing one that is gone or too new, and explaining its errors."""

import os
import re
import shutil
import sqlite3
from contextlib import suppress
from pathlib import Path
from typing import Any

from memtui.core import locations
from memtui.errors import MemtuiError
from memtui.store import migrations
from memtui.store.maintenance import database_file
from memtui.store.maintenance.snapshots import Reason, Snapshots
from memtui.text import ago

OLDEST_SQLITE = (3, 35)  # for RETURNING

_WRITE = re.compile(r"\s*(?:INSERT|UPDATE|DELETE|REPLACE)\b")
_NEARLY_FULL_BYTES = 2**20


class Connection(sqlite3.Connection):
    """Refuses to write once a newer memtui has upgraded the store: a server or the app can run for days."""

    def execute(self, sql: str, parameters: Any = (), /) -> sqlite3.Cursor:
        if not self.in_transaction and _WRITE.match(sql):
            self.refuse_if_upgraded()
        return super().execute(sql, parameters)

    def executemany(self, sql: str, parameters: Any, /) -> sqlite3.Cursor:
        if not self.in_transaction:
            self.refuse_if_upgraded()
        return super().executemany(sql, parameters)

    def refuse_if_upgraded(self) -> None:
        applied = super().execute("SELECT count(*) FROM _sqlite_migrations WHERE migration_set = 'memtui'").fetchone()
        if applied[0] > len(migrations.known()):
            raise migrations.NewerStoreError


def connect(path: Path) -> Connection:
    _check_sqlite()
    if is_emptied(path):
        raise database_file.damage("the store is empty")
    try:
        path.parent.mkdir(mode=0o700, parents=True, exist_ok=True)
        if not path.exists():  # closing any handle on an open database would drop this process's locks
            os.close(os.open(path, os.O_CREAT, 0o600))
    except OSError as error:
        raise MemtuiError(f"Cannot create {path}: {error.strerror}. Set MEMTUI_HOME to a folder of yours.") from error
    db = Connection(path, timeout=database_file.BUSY_SECONDS, isolation_level=None, check_same_thread=False)
    db.row_factory = sqlite3.Row
    try:
        if not path.stat().st_size or migrations.pending(db):
            _migrate(path, db)
        db.executescript("PRAGMA foreign_keys = ON; PRAGMA synchronous = NORMAL; PRAGMA secure_delete = ON")
    except BaseException:
        db.close()
        raise
    return db


def is_emptied(path: Path) -> bool:
    """Whether there was a store here that is now gone. SQLite would take an empty file for a new database."""
    was_created = _birth_mark(path).exists()  # read first: it is made only after the file has contents
    try:
        return not database_file.has_contents(path) and (was_created or bool(Snapshots(path).all()))
    except FileNotFoundError:  # with no snapshot to offer, deleting the file is a way to start again
        with suppress(OSError):
            _birth_mark(path).unlink()
        return bool(Snapshots(path).all())
    except OSError:
        return False


def damage_of(path: Path) -> str:
    """What is wrong with a store that cannot be read, to follow its name."""
    if not is_emptied(path):
        return "is damaged"
    return "has been emptied" if path.exists() else "is missing"


def damage_remedy(path: Path) -> str:
    start_again = "`memtui restore --empty` to start again"
    if found := Snapshots(path).all():
        act = f"`memtui restore {found[0].name}` for the snapshot taken {ago(found[0].at)}"
    else:
        act = "`memtui restore PATH` with a backup"
    return f"Run {act}, or {start_again}" + ("" if is_emptied(path) else "; the damaged file is kept aside")


def explain(error: sqlite3.Error) -> str:
    """A database error as a sentence with its remedy."""
    path = Path(locations.database())
    code = getattr(error, "sqlite_errorcode", 0) & 0xFF
    if database_file.is_damage(error):
        return f"{path} {damage_of(path)}. {damage_remedy(path)}."
    if code in (sqlite3.SQLITE_BUSY, sqlite3.SQLITE_LOCKED):
        return f"Another program holds {path} locked. Close it and try again."
    if code == sqlite3.SQLITE_FULL or _is_disk_full(path):  # with no room for its log, SQLite only says "I/O error"
        return f"The disk that holds {path} is full. Free some space and try again; nothing was lost."
    return f"Cannot use {path}: {error}. Check the disk and the file's permissions."


def _migrate(path: Path, db: sqlite3.Connection) -> None:
    from filelock import FileLock

    with FileLock(path.with_suffix(".lock")):
        names = migrations.pending(db)
        if names and migrations.applied(db):
            with suppress(database_file.NoRoomError):  # `doctor` and `snapshots` report the skipped snapshot
                Snapshots(path).take(Reason.UPGRADE)
        migrations.apply(str(path), names)
        _birth_mark(path).touch(0o600)


def _check_sqlite() -> None:
    if sqlite3.sqlite_version_info < OLDEST_SQLITE:
        needed = ".".join(map(str, OLDEST_SQLITE))
        raise MemtuiError(
            f"memtui needs SQLite {needed} or later, and this Python has {sqlite3.sqlite_version}."
            " Install memtui with a Python that brings its own SQLite, such as one from uv or conda."
        )


def _is_disk_full(path: Path) -> bool:
    try:
        return shutil.disk_usage(path.parent).free < _NEARLY_FULL_BYTES
    except OSError:
        return False


def _birth_mark(path: Path) -> Path:
    return path.with_suffix(".created")
