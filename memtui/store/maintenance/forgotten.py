"""What keeps forgotten things from coming back. It holds places and ids, and no text."""

from collections.abc import Iterable, Mapping
from typing import NamedTuple

from memtui.store.tables import Tables, digest

_UNFINISHED = "forgetting unfinished"


class Passage(NamedTuple):
    turn_id: int
    start: int  # from 0, in the turn's text
    length: int


class Forgotten(Tables):
    def unfinished(self) -> int | None:
        """None if no forgetting is owed, else a project's id or 0. It commits with the deletion, to survive a kill."""
        row = self._db.execute("SELECT value FROM notes WHERE name = ?", (_UNFINISHED,)).fetchone()
        return int(row[0]) if row and row[0] else None

    def set_unfinished(self, project_id: int | None) -> None:
        self._db.execute("INSERT OR REPLACE INTO notes VALUES (?, coalesce(?, ''))", (_UNFINISHED, project_id))

    def add_session(self, agent: str, native_id: str) -> None:
        self._db.execute("INSERT OR IGNORE INTO forgotten_sessions VALUES (?)", (digest(f"{agent}:{native_id}"),))

    def has_session(self, agent: str, native_id: str) -> bool:
        query = "SELECT 1 FROM forgotten_sessions WHERE key = ?"
        return bool(self._db.execute(query, (digest(f"{agent}:{native_id}"),)).fetchone())

    def add_passages(self, passages: Iterable[Passage]) -> None:
        query = "INSERT OR IGNORE INTO forgotten_spans SELECT key, ?2, ?3 FROM turns WHERE id = ?1"
        self._db.executemany(query, passages)

    def add_runs_of(self, skill_id: int) -> None:
        """Keep a forgotten Skill from being redrafted: mark its own runs, and any with half of a version's steps."""
        self._db.execute(
            """
            WITH own AS (
                SELECT * FROM steps JOIN sessions ON sessions.id = session_id
                WHERE project_id = (SELECT project_id FROM skills WHERE id = ?1)
            ), runs AS (
                SELECT episode FROM own JOIN skill_evidence USING (turn_id) WHERE skill_id = ?1
                UNION
                SELECT episode FROM skill_versions, json_each(procedure, '$.signatures') JOIN own ON signature = value
                WHERE skill_id = ?1 GROUP BY number, episode
                HAVING max(purpose = 'work')
                    AND 2 * count(DISTINCT json_each.key) >= json_array_length(procedure, '$.signatures')
            )
            INSERT OR IGNORE INTO forgotten_calls
            SELECT key FROM turns WHERE id IN (SELECT turn_id FROM own WHERE episode IN runs)
                OR (role = 'tool' AND id IN (SELECT turn_id FROM skill_evidence WHERE skill_id = ?1))
            """,
            (skill_id,),
        )

    def covers(self, quotes: Mapping[int, str]) -> bool:
        """Whether any of these quotes, by turn id, overlaps a passage that a forgotten memory rested on."""
        query = (
            "SELECT 1 FROM forgotten_spans JOIN turns USING (key) WHERE id = ?1"
            " AND instr(text, ?2) <= start + length AND instr(text, ?2) + length(?2) > start + 1"
        )
        return any(self._db.execute(query, quote).fetchone() for quote in quotes.items())
