"""The vectors of turns, as blobs: some Pythons cannot load SQLite extensions, and numpy is fast enough."""

import json
import sqlite3
from collections.abc import Iterable, Iterator, Sequence

from memtui.records import Turn
from memtui.store.tables import Tables

_CHUNK = 4096


class TurnVectors(Tables):
    def save(self, vectors: Iterable[tuple[Turn, bytes]]) -> None:
        self._db.executemany(
            "INSERT OR IGNORE INTO turn_vectors (turn_id, session_id, at, length, vector)"
            " SELECT id, session_id, at, ?, ? FROM turns WHERE id = ? AND id NOT IN cold_turns",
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

    def sessions_of(self, project_id: int) -> tuple[int, ...]:
        query = "SELECT json_group_array(id) FROM sessions WHERE project_id = ?"
        return tuple(sorted(json.loads(self._db.execute(query, (project_id,)).fetchone()[0])))

    def count(self, project_id: int | None, most: int) -> int:
        """How many turns a project has, counting no further than `most`."""
        sessions = "SELECT id FROM sessions WHERE ?1 IS NULL OR project_id = ?1"
        query = f"SELECT count(*) FROM (SELECT 1 FROM turns WHERE session_id IN ({sessions}) LIMIT ?2)"
        return int(self._db.execute(query, (project_id, most)).fetchone()[0])

    def holding(self, word: str, most: int) -> list[int]:
        """Up to `most` of the turns that hold one of `terms.words`, in any project."""
        query = "SELECT json_group_array(rowid) FROM (SELECT rowid FROM turns_fts WHERE turns_fts MATCH ? LIMIT ?)"
        return list(json.loads(self._db.execute(query, (f'"{word}"', most)).fetchone()[0]))

    def any_in(self, turn_ids: Sequence[int], project_id: int | None) -> bool:
        query = (
            "SELECT 1 FROM json_each(?1) AS given CROSS JOIN turns ON turns.id = given.value"
            " CROSS JOIN sessions ON sessions.id = session_id WHERE ?2 IS NULL OR project_id = ?2 LIMIT 1"
        )
        return bool(self._db.execute(query, (json.dumps(turn_ids), project_id)).fetchone())

    def closing_messages(self, turn_ids: Sequence[int]) -> set[int]:
        """Those of these turns with which the agent ended its work and handed back to the user."""
        query = """
            SELECT id FROM turns AS own WHERE id IN (SELECT value FROM json_each(?)) AND role = 'agent' AND coalesce((
                SELECT role FROM turns WHERE session_id = own.session_id AND id > own.id AND NOT delegated
                ORDER BY id LIMIT 1
            ), 'human') IN ('human', 'aside') AND NOT delegated
        """
        return {row[0] for row in self._db.execute(query, (json.dumps(turn_ids),))}

    def latest_holding(self, words: Sequence[str], project_id: int | None, limit: int) -> dict[int, float]:
        """BM25 scores of the last turns that hold all these words, the best first: for words too common to rank."""
        rows = self._db.execute(
            "SELECT turns.id, -rank FROM turns_fts CROSS JOIN turns ON turns.id = turns_fts.rowid"
            " WHERE turns_fts MATCH ?1"
            " AND (?2 IS NULL OR session_id IN (SELECT id FROM sessions WHERE project_id = ?2))"
            " ORDER BY turns_fts.rowid DESC LIMIT ?3",
            (" ".join(f'"{word}"' for word in words), project_id, limit),
        )
        return {row[0]: row[1] for row in sorted(rows, key=lambda row: -row[1])}
