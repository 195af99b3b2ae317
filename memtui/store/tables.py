"""What every family of tables shares."""

import hashlib
import json
import sqlite3
from collections.abc import Sequence


class Tables:
    def __init__(self, db: sqlite3.Connection) -> None:
        self._db = db

    def _overwrite(self, change_id: int, table: str, ids: Sequence[int], **values: object) -> None:
        """Set columns of these rows, keeping what they held for undo."""
        rows = "id IN (SELECT value FROM json_each(:ids))"
        for column, value in values.items():
            given = {"change": change_id, "table": table, "column": column, "ids": json.dumps(ids), "value": value}
            keep = f"INSERT OR IGNORE INTO overwritten SELECT :change, :table, :column, id, {column} FROM {table}"
            self._db.execute(f"{keep} WHERE {rows}", given)
            self._db.execute(f"UPDATE {table} SET {column} = :value WHERE {rows}", given)


def digest(text: str) -> int:
    """64 bits that stand for `text`, as SQLite's smallest and fastest key."""
    return int.from_bytes(hashlib.blake2b(text.encode(errors="replace"), digest_size=8).digest(), signed=True)
