"""The user's acts, in order, so that each can be undone from any front."""

import json
import time
from dataclasses import dataclass

from memtui.store.tables import Tables


@dataclass(frozen=True, slots=True)
class Change:
    id: int
    label: str
    first_versions: dict[int, int]  # by memory id, the first version that the change made
    moved: dict[int, dict[str, list[int]]]  # by the project that they left, the rows that a merge moved


class Changes(Tables):
    def begin(self, label: str, *, undoable: bool = True, moved: dict[int, dict[str, list[int]]] | None = None) -> int:
        row = self._db.execute(
            "INSERT INTO changes (at, label, undoable, moved) VALUES (?, ?, ?, ?) RETURNING id",
            (time.time(), label, undoable, json.dumps(moved or {})),
        ).fetchone()
        return int(row[0])

    def pop(self) -> Change | None:
        """The latest change that altered something and has not been undone. It will not be given again."""
        row = self._db.execute("""
            SELECT id, label, moved FROM changes
            WHERE undoable AND (moved != '{}' OR id IN (SELECT change_id FROM versions)) ORDER BY id DESC LIMIT 1
        """).fetchone()
        if row is None:
            return None
        self._db.execute("UPDATE changes SET undoable = 0 WHERE id = ?", (row["id"],))
        query = "SELECT memory_id, min(number) FROM versions WHERE change_id = ? GROUP BY memory_id"
        versions = {memory_id: number for memory_id, number in self._db.execute(query, (row["id"],))}  # noqa: C416
        moved = {int(project): rows for project, rows in json.loads(row["moved"]).items()}
        return Change(row["id"], row["label"], versions, moved)
