"""Conversations, with the running totals that lists show."""

from memtui.errors import MemtuiError
from memtui.log_records import Conversation
from memtui.records import Session
from memtui.store.tables import Tables

_OPENING = 500


class Sessions(Tables):
    def get(self, session_id: int) -> Session:
        return Session(**self._db.execute("SELECT * FROM sessions WHERE id = ?", (session_id,)).fetchone())

    def find(self, agent: str, native_id: str) -> Session | None:
        query = "SELECT * FROM sessions WHERE agent = ? AND native_id = ?"
        row = self._db.execute(query, (agent, native_id)).fetchone()
        return Session(**row) if row else None

    def named(self, prefix: str) -> Session:
        """The session whose agent's own id is, or starts with, `prefix`."""
        query = "SELECT * FROM sessions WHERE substr(native_id, 1, ?) = ? ORDER BY length(native_id) LIMIT 2"
        found = [Session(**row) for row in self._db.execute(query, (len(prefix), prefix))]
        if len(found) == 1 or (found and found[0].native_id == prefix):
            return found[0]
        count = "More than one" if found else "No"
        raise MemtuiError(f"{count} session's id starts with {prefix!r}. See `memtui sessions` for the ids.")

    def recent(self, project_id: int | None, limit: int = -1) -> list[Session]:
        """A project's sessions, or with None everyone's, the newest first."""
        rows = self._db.execute(
            "SELECT * FROM sessions WHERE (:project IS NULL OR project_id = :project) AND ended_at > 0"
            " ORDER BY ended_at DESC, id DESC LIMIT :limit",
            {"project": project_id, "limit": limit},
        )
        return [Session(**row) for row in rows]

    def attended(self, project_id: int | None, limit: int) -> list[Session]:
        """Like `recent`, but only those in which the user typed something: not a timer's or a program's runs."""
        rows = self._db.execute(
            """
            SELECT * FROM (  -- sorted first, so that the turns of older sessions are never read
                SELECT * FROM sessions WHERE :project IS NULL OR project_id = :project
                ORDER BY ended_at DESC, id DESC LIMIT -1
            ) AS newest WHERE EXISTS (
                SELECT 1 FROM turns WHERE session_id = newest.id AND role IN ('human', 'aside') AND NOT rewound
            ) LIMIT :limit
            """,
            {"project": project_id, "limit": limit},
        )
        return [Session(**row) for row in rows]

    def any_in(self, project_id: int) -> bool:
        return self._db.execute("SELECT 1 FROM sessions WHERE project_id = ?", (project_id,)).fetchone() is not None

    def count_by_agent(self) -> dict[str, int]:
        return {row[0]: row[1] for row in self._db.execute("SELECT agent, count(*) FROM sessions GROUP BY agent")}

    def folders(self) -> list[str]:
        """Every folder in which the user is known to have worked."""
        query = "SELECT path FROM projects UNION SELECT cwd FROM sessions WHERE cwd != ''"
        return [row[0] for row in self._db.execute(query)]

    def save(self, agent: str, talk: Conversation, project_id: int) -> int:
        """Add or update a session. An empty field does not overwrite a stored value."""
        row = self._db.execute(
            """
            INSERT INTO sessions (agent, native_id, project_id, cwd, branch, title) VALUES (?, ?, ?, ?, ?, ?)
            ON CONFLICT DO UPDATE SET
                project_id = iif(cwd = '' AND excluded.cwd != '', excluded.project_id, project_id),
                cwd = iif(cwd = '', excluded.cwd, cwd),
                branch = iif(excluded.branch = '', branch, excluded.branch),
                title = iif(excluded.title = '' OR id IN forgotten_titles, title, excluded.title)
            RETURNING id
            """,
            (agent, talk.id, project_id, talk.cwd, talk.branch, talk.title),
        ).fetchone()
        return int(row[0])

    def count_turns(self, session_id: int, after: int) -> None:
        """Add the session's turns with an id above `after` to its totals."""
        self._db.execute(
            """
            UPDATE sessions SET
                human_turns = human_turns + new.humans,
                tool_calls = tool_calls + new.tools,
                started_at = iif(started_at = 0, new.first, min(started_at, new.first)),
                ended_at = max(ended_at, new.last),
                first_prompt = iif(human_turns > 0, first_prompt, coalesce((
                    SELECT substr(text, 1, :opening) FROM turns
                    WHERE session_id = :session AND role IN ('human', 'aside', 'program')
                    ORDER BY role = 'aside', id LIMIT 1
                ), ''))
            FROM (
                SELECT sum(role IN ('human', 'program')) AS humans, sum(role = 'tool') AS tools,
                    min(at) AS first, max(at) AS last
                FROM turns WHERE session_id = :session AND id > :after
            ) AS new
            WHERE id = :session AND new.first IS NOT NULL
            """,
            {"session": session_id, "after": after, "opening": _OPENING},
        )
