"""The schema, as modules that are applied in the order of their names. Only ever add one; never change one."""

import importlib
import pkgutil
import sqlite3

from memtui.errors import MemtuiError


def applied(db: sqlite3.Connection) -> set[str]:
    started = db.execute("SELECT 1 FROM sqlite_master WHERE name = '_sqlite_migrations'").fetchone()
    query = "SELECT name FROM _sqlite_migrations WHERE migration_set = 'memtui'"
    return {row[0] for row in db.execute(query)} if started else set()


def pending(db: sqlite3.Connection) -> list[str]:
    known = sorted(module.name for module in pkgutil.iter_modules(__path__))
    if (done := applied(db)).difference(known):
        raise MemtuiError("This store was written by a newer memtui. Upgrade memtui to open it.")
    return [name for name in known if name not in done]


def apply(path: str, names: list[str]) -> None:
    from sqlite_utils import Database, Migrations  # seven times a bare start, so only when there is work

    migrations = Migrations("memtui")
    for name in names:
        migrations(name=name)(importlib.import_module(f"{__name__}.{name}").apply)
    db = Database(path, execute_plugins=False)
    try:
        db.enable_wal()
        migrations.apply(db)
    finally:
        db.close()
