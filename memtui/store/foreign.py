"""Other programs' SQLite files. They are only read, in short queries, and none of their tables is taken on trust."""

import sqlite3
from collections.abc import Iterator
from pathlib import Path
from typing import Any, Self

_BUSY_SECONDS = 1
_WAL_FORMAT = b"\x02\x02"


class ForeignDatabase:
    def __init__(self, path: Path) -> None:
        self.path = path
        mode = "immutable=1" if _is_closed_wal(path) else "mode=ro"
        self._db = sqlite3.connect(f"{path.absolute().as_uri()}?{mode}", uri=True, timeout=_BUSY_SECONDS)
        self._db.text_factory = lambda data: data.decode(errors="replace")
        self._db.row_factory = sqlite3.Row

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self._db.close()

    def columns(self, table: str) -> set[str]:
        """Empty if there is no such table."""
        return {row[0] for row in self._db.execute("SELECT name FROM pragma_table_info(?)", (table,))}

    def rows(self, table: str, column: str, value: object, order: str = "rowid") -> list[dict[str, Any]]:
        if not self.columns(table):
            return []
        return list(map(dict, self._db.execute(f"SELECT * FROM {table} WHERE {column} = ? ORDER BY {order}", (value,))))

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
    """Merely reading such a file in the usual way would leave two more beside it."""
    if Path(f"{path}-wal").exists():
        return False
    with path.open("rb") as file:
        return file.read(20)[18:] == _WAL_FORMAT
