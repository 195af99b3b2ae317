"""How far each session has been digested, and the requests and retractions that were found in it."""

import json
from collections.abc import Iterable
from typing import NamedTuple

from memtui.store.tables import Tables

_OF_PROJECT = "session_id IN (SELECT id FROM sessions WHERE project_id = :project)"


class Mark(NamedTuple):
    turn_id: int = 0  # the first turn that the next digest reads
    episode: int = 0  # the request that the work at that turn belongs to


class Excerpt(NamedTuple):
    turn_id: int
    start: int
    end: int


class Digests(Tables):
    def mark(self, session_id: int) -> Mark:
        """Triggers drop a mark when a turn before it changes, so the session is then digested from its start."""
        query = "SELECT turn_id, episode FROM digest_marks WHERE session_id = ?"
        return Mark(*self._db.execute(query, (session_id,)).fetchone() or ())

    def set_mark(self, session_id: int, mark: Mark) -> None:
        self._db.execute("INSERT OR REPLACE INTO digest_marks VALUES (?, ?, ?)", (session_id, *mark))

    def clear_from(self, session_id: int, turn_id: int) -> None:
        """Delete what was found from this turn on. Errors in cold turns are kept, because their output is gone."""
        rows = "session_id = ? AND turn_id >= ?"
        for table in ("steps", "requests", "retractions"):
            self._db.execute(f"DELETE FROM {table} WHERE {rows}", (session_id, turn_id))
        query = f"DELETE FROM mentions WHERE {rows} AND NOT (kind = 'error' AND turn_id IN cold_turns)"
        self._db.execute(query, (session_id, turn_id))

    def add_requests(self, session_id: int, requests: Iterable[tuple[str, Excerpt]]) -> None:
        query = "INSERT OR IGNORE INTO requests (session_id, topic, turn_id, start, end) VALUES (?, ?, ?, ?, ?)"
        self._db.executemany(query, [(session_id, topic, *excerpt) for topic, excerpt in requests])

    def grown_topics(self, project_id: int, fewest_sessions: int) -> list[str]:
        """The topics that have a request which has not been weighed yet, and that span enough sessions."""
        rows = self._db.execute(
            f"""
            SELECT topic FROM requests
            WHERE topic IN (SELECT topic FROM requests WHERE is_new AND {_OF_PROJECT}) AND {_OF_PROJECT}
            GROUP BY topic HAVING count(DISTINCT session_id) >= :fewest
            """,
            {"project": project_id, "fewest": fewest_sessions},
        )
        return [row[0] for row in rows]

    def requests(self, project_id: int, topic: str, limit: int) -> list[Excerpt]:
        """The last stored first."""
        query = f"SELECT turn_id, start, end FROM requests WHERE topic = :topic AND {_OF_PROJECT}"
        given = {"project": project_id, "topic": topic, "limit": limit}
        return [Excerpt(*row) for row in self._db.execute(f"{query} ORDER BY turn_id DESC LIMIT :limit", given)]

    def set_weighed(self, project_id: int, but: Iterable[str]) -> None:
        """Mark the project's requests as weighed, except those on the topics in `but`."""
        query = f"UPDATE requests SET is_new = 0 WHERE is_new AND {_OF_PROJECT}"
        given = {"project": project_id, "but": json.dumps(list(but))}
        self._db.execute(f"{query} AND topic NOT IN (SELECT value FROM json_each(:but))", given)

    def weigh_again(self, project_id: int) -> None:
        """For a project that has gained sessions which were digested under another."""
        self._db.execute(f"UPDATE requests SET is_new = 1 WHERE {_OF_PROJECT}", {"project": project_id})

    def add_retractions(self, session_id: int, retractions: Iterable[Excerpt]) -> None:
        query = "INSERT OR IGNORE INTO retractions (session_id, turn_id, start, end) VALUES (?, ?, ?, ?)"
        self._db.executemany(query, [(session_id, *excerpt) for excerpt in retractions])

    def retractions(self, project_id: int, limit: int) -> list[Excerpt]:
        """The last stored first."""
        query = f"SELECT turn_id, start, end FROM retractions WHERE {_OF_PROJECT} ORDER BY turn_id DESC LIMIT :limit"
        return [Excerpt(*row) for row in self._db.execute(query, {"project": project_id, "limit": limit})]
