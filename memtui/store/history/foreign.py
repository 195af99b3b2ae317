"""Other programs' SQLite files. They are only read, in short queries, and none of their tables is taken on trust."""

import sqlite3
from collections.abc import Iterator
from pathlib import Path
from typing import Any, Self

_BUSY_SECONDS = 1
_WAL_FORMAT = b"\x02\x02"


class ForeignDatabase:
    def __init__(self, path: Path) -> None:
        from sqlite_utils import Database  # slow to import, and most agents keep no database

        self.path = path
        mode = "immutable=1" if _is_closed_wal(path) else "mode=ro"
        self._db = sqlite3.connect(f"{path.absolute().as_uri()}?{mode}", uri=True, timeout=_BUSY_SECONDS)
        self._db.text_factory = lambda data: data.decode(errors="replace")
        self._tables = Database(self._db, execute_plugins=False)

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self._db.close()

    def columns(self, table: str) -> set[str]:
        """Empty if there is no such table."""
        return set(self._tables[table].columns_dict)

    def rows(self, table: str, column: str, value: object, order: str = "rowid") -> list[dict[str, Any]]:
        return list(self._tables[table].rows_where(f"{column} = ?", [value], order_by=order))

    def row(self, table: str, column: str, value: object) -> dict[str, Any]:
        return next(iter(self.rows(table, column, value, order=column)), {})

    def latest(self, table: str, group: str, clock: str, since: int) -> Iterator[tuple[str, int]]:
        """By `group`, the highest value of `clock`, where that is `since` or more."""
        # The plus keeps SQLite from walking a whole index on `group` to find a few new rows.
        query = f"SELECT {group}, CAST(max({clock}) AS INTEGER) FROM {table} WHERE {clock} >= ? GROUP BY +{group}"
        if self.columns(table):
            yield from ((row[0], row[1]) for row in self._db.execute(query, (since,)) if isinstance(row[0], str))

    def values_under(self, table: str, prefix: str) -> dict[str, Any]:
        """From a table of keys and values, those whose key starts with `prefix`, by the rest of the key."""
        query = f"SELECT key, value FROM {table} WHERE key >= ? AND key < ? ORDER BY rowid"
        return {row[0][len(prefix) :]: row[1] for row in self._db.execute(query, (prefix, f"{prefix}\uffff"))}


def _is_closed_wal(path: Path) -> bool:
    """Whether it is a WAL database that nothing has open. A normal read would leave -wal and -shm files."""
    if Path(f"{path}-wal").exists():
        return False
    with path.open("rb") as file:
        return file.read(20)[18:] == _WAL_FORMAT
