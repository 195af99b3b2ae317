"""How far each log has been read, and what was wrong with it."""

import json
import sqlite3
from collections.abc import Collection
from pathlib import PurePath

from memtui.log_records import Bookmark
from memtui.store.tables import Tables


class Bookmarks(Tables):
    def get(self, path: str) -> Bookmark | None:
        row = self._db.execute("SELECT * FROM bookmarks WHERE path = ?", (path,)).fetchone()
        return _bookmark(row) if row else None

    def stamps(self) -> dict[str, str]:
        return {row[0]: row[1] for row in self._db.execute("SELECT path, stamp FROM bookmarks")}

    def troubled(self) -> list[Bookmark]:
        return [_bookmark(row) for row in self._db.execute("SELECT * FROM bookmarks WHERE problem != '' ORDER BY path")]

    def with_state(self, name: str) -> list[Bookmark]:
        query = "SELECT * FROM bookmarks WHERE json_extract(state, '$.' || ?) IS NOT NULL"
        return [_bookmark(row) for row in self._db.execute(query, (name,))]

    def of_sessions(self, native_ids: Collection[str]) -> list[Bookmark]:
        """The logs that name one of these sessions in their path, or were reading it when they stopped."""
        marks = map(_bookmark, self._db.execute("SELECT * FROM bookmarks ORDER BY path"))
        wanted = set(native_ids)
        return [
            mark
            for mark in marks
            if json.loads(mark.state.get("conversation", "{}")).get("id") in wanted
            or not wanted.isdisjoint(json.loads(mark.state.get("trail", "{}")))
            or not wanted.isdisjoint((*PurePath(mark.path).parts, PurePath(mark.path).stem))
        ]

    def remove(self, path: str) -> None:
        self._db.execute("DELETE FROM bookmarks WHERE path = ?", (path,))

    def save(self, mark: Bookmark) -> None:
        state = json.dumps(mark.state)
        self._db.execute(
            "INSERT OR REPLACE INTO bookmarks VALUES (?, ?, ?, ?, ?, ?, ?, ?)",
            (mark.path, mark.agent, mark.stamp, mark.offset, mark.head, state, mark.bad_lines, mark.problem),
        )


def _bookmark(row: sqlite3.Row) -> Bookmark:
    return Bookmark(**dict(row) | {"state": json.loads(row["state"])})
