"""The user's acts, in order, so that each can be undone from any front."""

import time
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass

from memtui.store.tables import Tables


@dataclass(frozen=True, slots=True)
class Change:
    label: str
    first_versions: dict[int, int]  # by memory id, the first version that the change made


class Changes(Tables):
    _joined: int | None = None

    @contextmanager
    def joined(self, change_id: int) -> Iterator[None]:
        """Make every act in the block part of this change, so that one undo takes them all back."""
        before, self._joined = self._joined, change_id
        try:
            yield
        finally:
            self._joined = before

    def begin(self, label: str, *, undoable: bool = True) -> int:
        if self._joined and undoable:
            return self._joined
        query = "INSERT INTO changes (at, label, undoable) VALUES (?, ?, ?) RETURNING id"
        return int(self._db.execute(query, (time.time(), label, undoable)).fetchone()[0])

    def fingerprint(self) -> str:
        """A value that changes after any act of the user's and when something goes stale: exports are then outdated."""
        row = self._db.execute("""
            SELECT (SELECT max(id) FROM changes), (SELECT group_concat(id) FROM memories WHERE stale != ''),
                (SELECT group_concat(id) FROM skills WHERE stale != '')
        """).fetchone()
        return str(tuple(row))

    def copy_evidence(self, memory_id: int, into: int, change_id: int) -> None:
        """Give `into` the other memory's quotes and, if it is later, its date."""
        gained = self._db.execute(
            "INSERT OR IGNORE INTO evidence (memory_id, turn_id, quote)"
            " SELECT ?, turn_id, quote FROM evidence WHERE memory_id = ? RETURNING memory_id, turn_id",
            (into, memory_id),
        ).fetchall()
        self._db.executemany("INSERT INTO gained_evidence VALUES (?, ?, ?)", [(*row, change_id) for row in gained])
        query = "SELECT max(said_at) FROM memories WHERE id IN (?, ?)"
        self._overwrite(change_id, "memories", [into], said_at=self._db.execute(query, (memory_id, into)).fetchone()[0])

    def take_back(self, only: int | None = None) -> Change | None:
        """Restore what the latest change, or `only` that one, overwrote. The caller gives memories a new version."""
        row = self._db.execute(
            """
            SELECT id, label FROM changes WHERE undoable AND id = coalesce(?, id)
                AND (id IN (SELECT change_id FROM overwritten) OR id IN (SELECT change_id FROM versions))
            ORDER BY id DESC LIMIT 1
            """,
            (only,),
        ).fetchone()
        if row is None:
            return None
        change_id, label = row
        self._db.execute("UPDATE changes SET undoable = 0 WHERE id = ?", (change_id,))
        query = "DELETE FROM overwritten WHERE change_id = ? RETURNING table_name, column_name, row_id, value"
        for table, column, row_id, value in self._db.execute(query, (change_id,)).fetchall():
            self._db.execute(f"UPDATE {table} SET {column} = ? WHERE id = ?", (value, row_id))
        gained = "SELECT memory_id, turn_id FROM gained_evidence WHERE change_id = ?"
        self._db.execute(f"DELETE FROM evidence WHERE (memory_id, turn_id) IN ({gained})", (change_id,))
        query = "SELECT memory_id, min(number) FROM versions WHERE change_id = ? GROUP BY memory_id"
        return Change(label, {row[0]: row[1] for row in self._db.execute(query, (change_id,))})
