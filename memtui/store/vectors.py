"""The vectors of turns, as blobs: some Pythons cannot load SQLite extensions, and numpy is fast enough."""

import sqlite3
from collections.abc import Iterable, Iterator

from memtui.records import Turn
from memtui.store.tables import Tables

_CHUNK = 4096


class TurnVectors(Tables):
    def save(self, vectors: Iterable[tuple[Turn, bytes]]) -> None:
        self._db.executemany(
            "INSERT OR IGNORE INTO turn_vectors (turn_id, session_id, at, length, vector)"
            " SELECT id, session_id, at, ?, ? FROM turns WHERE id = ?",
            [(len(turn.text), vector, turn.id) for turn, vector in vectors],
        )

    def since(self, after: int, project_id: int | None) -> Iterator[list[sqlite3.Row]]:
        """Chunks of (id, turn id, session id, time, length, vector), in the order that they were saved."""
        cursor = self._db.execute(
            "SELECT * FROM turn_vectors WHERE id > ?1"
            " AND (?2 IS NULL OR session_id IN (SELECT id FROM sessions WHERE project_id = ?2)) ORDER BY id",
            (after, project_id),
        )
        while rows := cursor.fetchmany(_CHUNK):
            yield rows

    def sessions_of(self, project_id: int) -> list[int]:
        return [row[0] for row in self._db.execute("SELECT id FROM sessions WHERE project_id = ?", (project_id,))]

    def is_commoner_than(self, word: str, turns: int) -> bool:
        query = "SELECT 1 FROM turns_fts WHERE turns_fts MATCH ? LIMIT 1 OFFSET ?"
        return self._db.execute(query, (f'"{word}"', turns)).fetchone() is not None
