"""The schema, as modules that are applied in the order of their numbers. Only ever add one; never change one."""

import importlib
import pkgutil
import sqlite3
from functools import cache

from memtui.errors import MemtuiError


class NewerStoreError(MemtuiError):
    def __init__(self) -> None:
        super().__init__("This store was written by a newer memtui. Upgrade memtui, or restart it if you already have.")


def order(name: str) -> tuple[int, str]:
    return int(name[1:].partition("_")[0]), name


@cache
def known() -> list[str]:
    """Listed once: an upgrade replaces these files under a process that goes on running the old code."""
    return sorted((module.name for module in pkgutil.iter_modules(__path__)), key=order)


def applied(db: sqlite3.Connection) -> set[str]:
    started = db.execute("SELECT 1 FROM sqlite_master WHERE name = '_sqlite_migrations'").fetchone()
    query = "SELECT name FROM _sqlite_migrations WHERE migration_set = 'memtui'"
    return {row[0] for row in db.execute(query)} if started else set()


def pending(db: sqlite3.Connection) -> list[str]:
    done = applied(db)
    if done.difference(known()):
        raise NewerStoreError
    return [name for name in known() if name not in done]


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
