"""Messages and tool calls, already redacted, with their keyword index."""

import json
import sqlite3
from collections.abc import Collection, Iterable, Sequence

from memtui.core import terms
from memtui.log_records import NewTurn, Outcome
from memtui.records import Action, Role, Turn
from memtui.store.tables import Tables, digest

_INDEXED_ERROR = 400  # people search for what went wrong, hardly ever for other output


class Turns(Tables):
    def last_id(self) -> int:
        return int(self._db.execute("SELECT coalesce(max(id), 0) FROM turns").fetchone()[0])

    def expect_many(self) -> None:
        """Trade 32 MB of memory and a longer write-ahead log for speed. Keys are random, so each touches a new page."""
        self._db.execute("PRAGMA cache_size = -32768")
        self._db.execute("PRAGMA wal_autocheckpoint = 16384")

    def add(self, agent: str, session_id: int, turns: Iterable[NewTurn]) -> int:
        """Store and index the turns. Returns how many were new, or said more than their stored copies."""
        before = self.last_id()
        rows = [
            (
                digest(f"{agent}:{turn.key}"), turn.text, "\n".join(turn.files), turn.output, turn.failed,
                terms.hidden_terms(turn.text) + error_terms(turn.output, turn.failed), session_id, str(turn.role),
                turn.at, int(turn.delegated), turn.action and str(turn.action), turn.message_id, turn.tool,
            )
            for turn in turns
        ]  # fmt: skip
        if erased := self._erased([row[0] for row in rows]):
            rows = [row for row in rows if row[0] not in erased]
        added = self._db.executemany(
            "INSERT OR IGNORE INTO turns"
            " (key, text, files, output, failed, terms, session_id, role, at, delegated, action, message_id, tool)"
            " VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?)",
            rows,
        ).rowcount
        query = "INSERT INTO turns_fts (rowid, text, terms) SELECT id, text, terms FROM turns WHERE id > ?"
        self._db.execute(query, (before,))
        if added == len(rows):
            return added
        # Some agents write a reply as it grows, and a call before its result.
        grown = self._db.executemany(
            """
            UPDATE turns SET text = ?2, files = ?3, output = ?4, failed = ?5, terms = ?6 WHERE key = ?1 AND CASE role
                WHEN 'tool' THEN ((failed IS NULL AND ?5 IS NOT NULL) OR (text = '' AND ?2 != ''))
                    AND id NOT IN cold_turns
                WHEN 'agent' THEN text != ?2 AND instr(text, ?2) != 1
                    AND instr(?2, substr(text, 1, length(text) / 2)) = 1
            END
            """,
            [row[:6] for row in rows],
        ).rowcount
        return added + grown

    def complete(self, agent: str, outcomes: Iterable[Outcome]) -> int:
        """Give stored tool calls the results that came later. Returns how many calls that changed."""
        return self._db.executemany(
            "UPDATE turns SET output = ?1, failed = ?2, terms = terms || ?3"
            " WHERE key = ?4 AND failed IS NULL AND (?2 IS NOT NULL OR output != ?1) AND id NOT IN cold_turns",
            [(o.output, o.failed, error_terms(o.output, o.failed), digest(f"{agent}:{o.key}")) for o in outcomes],
        ).rowcount

    def erase(self, ids: Sequence[int]) -> None:
        """Delete turns for good: a log that is read again does not bring them back."""
        chosen, given = "id IN (SELECT value FROM json_each(?))", (json.dumps(list(ids)),)
        self._db.execute(f"INSERT OR IGNORE INTO erased_turns SELECT key FROM turns WHERE {chosen}", given)
        self._db.execute(
            f"""
            UPDATE sessions SET first_prompt = '' WHERE id IN (
                SELECT session_id FROM turns CROSS JOIN sessions ON sessions.id = session_id
                WHERE turns.{chosen} AND instr(text, first_prompt) = 1
            )
            """,
            given,
        )
        self._db.execute(f"DELETE FROM turns WHERE {chosen}", given)

    def _erased(self, keys: list[int]) -> set[int]:
        if not self._db.execute("SELECT 1 FROM erased_turns LIMIT 1").fetchone():
            return set()
        query = "SELECT key FROM erased_turns WHERE key IN (SELECT value FROM json_each(?))"
        return {row[0] for row in self._db.execute(query, (json.dumps(keys),))}

    def get(self, turn_id: int) -> Turn:
        return _turn(self._db.execute("SELECT * FROM turns WHERE id = ?", (turn_id,)).fetchone())

    def many(self, ids: Sequence[int]) -> list[Turn]:
        """The turns that still exist, in the order of `ids`."""
        query = "SELECT turns.* FROM json_each(?) AS wanted JOIN turns ON turns.id = wanted.value ORDER BY wanted.key"
        return [_turn(row) for row in self._db.execute(query, (json.dumps(list(ids)),))]

    def of(
        self, session_id: int, roles: Collection[Role] = tuple(Role), *, delegated: bool = False, rewound: bool = False
    ) -> list[Turn]:
        """A session's turns in order. Its sub-agents' and those that the user took back are included only if asked."""
        rows = self._db.execute(
            "SELECT * FROM turns WHERE session_id = ? AND delegated <= ? AND rewound <= ?"
            " AND role IN (SELECT value FROM json_each(?)) ORDER BY id",
            (session_id, delegated, rewound, json.dumps(list(roles))),
        )
        return [_turn(row) for row in rows]

    def starting_at(self, session_id: int, turn_id: int, count: int) -> list[Turn]:
        """A session's turns from this one on, in order."""
        rows = self._db.execute(
            "SELECT * FROM turns WHERE session_id = ? AND id >= ? AND NOT delegated AND NOT rewound"
            " ORDER BY id LIMIT ?",
            (session_id, turn_id, count),
        )
        return [_turn(row) for row in rows]

    def before(self, turn: Turn, count: int, roles: Collection[Role] = tuple(Role)) -> list[Turn]:
        """The turns that led up to this one, in order."""
        rows = self._db.execute(
            "SELECT * FROM turns WHERE session_id = ? AND id < ? AND NOT delegated AND NOT rewound"
            " AND role IN (SELECT value FROM json_each(?)) ORDER BY id DESC LIMIT ?",
            (turn.session_id, turn.id, json.dumps(list(roles)), count),
        )
        return [_turn(row) for row in rows][::-1]

    def matching(self, text: str, project_id: int | None, limit: int, *, typing: bool = False) -> dict[int, float]:
        """BM25 scores by turn id, the best first."""
        if not (query := terms.match_any(text, typing=typing)):
            return {}
        rows = self._db.execute(
            """
            SELECT turns.id, -rank FROM turns_fts JOIN turns ON turns.id = turns_fts.rowid
            WHERE turns_fts MATCH :query
                AND (:project IS NULL OR session_id IN (SELECT id FROM sessions WHERE project_id = :project))
            ORDER BY rank LIMIT :limit
            """,
            {"query": query, "project": project_id, "limit": limit},
        )
        return {row[0]: row[1] for row in rows}


def error_terms(output: str, failed: bool | None) -> str:
    return f" {output[-_INDEXED_ERROR:]}" if failed else ""


def _turn(row: sqlite3.Row) -> Turn:
    return Turn(
        id=row["id"],
        session_id=row["session_id"],
        role=Role(row["role"]),
        text=row["text"],
        at=row["at"],
        message_id=row["message_id"],
        delegated=bool(row["delegated"]),
        tool=row["tool"],
        action=Action(row["action"]) if row["action"] else None,
        files=tuple(row["files"].split("\n")) if row["files"] else (),
        output=row["output"],
        failed=None if row["failed"] is None else bool(row["failed"]),
        rewound=bool(row["rewound"]),
    )
