"""Messages and tool calls, already redacted, with their keyword index."""

import json
import sqlite3
from collections.abc import Collection, Iterable, Sequence

from memtui.hook import terms
from memtui.records import Action, NewTurn, Outcome, Role, Turn
from memtui.store.tables import Tables, digest

_INDEXED_ERROR = 400  # people search for what went wrong, hardly ever for other output


class Turns(Tables):
    def last_id(self) -> int:
        return int(self._db.execute("SELECT coalesce(max(id), 0) FROM turns").fetchone()[0])

    def add(self, agent: str, session_id: int, turns: Iterable[NewTurn]) -> None:
        """Store and index the turns, except those that another log or an earlier pass already gave."""
        before = self.last_id()
        self._db.executemany(
            "INSERT OR IGNORE INTO turns"
            " (session_id, key, role, at, delegated, action, failed, message_id, tool, files, text, terms, output)"
            " VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?)",
            [
                (
                    session_id, digest(f"{agent}:{turn.key}"), turn.role, turn.at, turn.delegated, turn.action,
                    turn.failed, turn.message_id, turn.tool, "\n".join(turn.files), turn.text,
                    terms.hidden_terms(turn.text) + _error_terms(turn.output, turn.failed), turn.output,
                )
                for turn in turns
            ],
        )  # fmt: skip
        query = "INSERT INTO turns_fts (rowid, text, terms) SELECT id, text, terms FROM turns WHERE id > ?"
        self._db.execute(query, (before,))

    def complete(self, agent: str, outcomes: Iterable[Outcome]) -> None:
        """Give stored tool calls the results that came later."""
        self._db.executemany(
            "UPDATE turns SET output = ?, failed = ?, terms = terms || ? WHERE key = ? AND failed IS NULL",
            [(o.output, o.failed, _error_terms(o.output, o.failed), digest(f"{agent}:{o.key}")) for o in outcomes],
        )

    def get(self, turn_id: int) -> Turn:
        return _turn(self._db.execute("SELECT * FROM turns WHERE id = ?", (turn_id,)).fetchone())

    def many(self, ids: Sequence[int]) -> list[Turn]:
        """The turns that still exist, in the order of `ids`."""
        query = "SELECT turns.* FROM json_each(?) AS wanted JOIN turns ON turns.id = wanted.value ORDER BY wanted.key"
        return [_turn(row) for row in self._db.execute(query, (json.dumps(list(ids)),))]

    def of(self, session_id: int, roles: Collection[Role] = tuple(Role), *, delegated: bool = False) -> list[Turn]:
        """A session's turns in order, with its sub-agents' only if asked."""
        rows = self._db.execute(
            "SELECT * FROM turns WHERE session_id = ? AND delegated <= ?"
            " AND role IN (SELECT value FROM json_each(?)) ORDER BY id",
            (session_id, delegated, json.dumps(list(roles))),
        )
        return [_turn(row) for row in rows]

    def before(self, turn: Turn, count: int, roles: Collection[Role] = tuple(Role)) -> list[Turn]:
        """The turns that led up to this one, in order."""
        rows = self._db.execute(
            "SELECT * FROM turns WHERE session_id = ? AND id < ? AND NOT delegated"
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


def _error_terms(output: str, failed: bool | None) -> str:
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
    )
