"""Where people, services, libraries and errors come up."""

from collections.abc import Iterable
from dataclasses import astuple

from memtui.records import Entity, EntityKind, Mention
from memtui.store.tables import Tables

_OF_PROJECT = "session_id IN (SELECT id FROM sessions WHERE project_id = :project)"


class Mentions(Tables):
    def add(self, mentions: Iterable[Mention]) -> None:
        self._db.executemany("INSERT OR IGNORE INTO mentions VALUES (?, ?, ?, ?, ?, ?, ?)", map(astuple, mentions))

    def entities(self, project_id: int) -> list[Entity]:
        """Everything mentioned in the project, the most widely first."""
        rows = self._db.execute(
            # Of several kinds the first in the alphabet wins, which puts the vague "term" and "topic" last.
            "SELECT name, min(kind), count(DISTINCT session_id) AS sessions"
            f" FROM mentions WHERE {_OF_PROJECT} GROUP BY name ORDER BY sessions DESC, max(at) DESC",
            {"project": project_id},
        )
        return [Entity(project_id, name, EntityKind(kind), sessions) for name, kind, sessions in rows]

    def named(self, project_id: int) -> list[Entity]:
        """The people, services and libraries alone, which an index makes cheap."""
        rows = self._db.execute(
            "SELECT name, min(kind), count(DISTINCT session_id) FROM mentions INDEXED BY named_mentions"
            f" WHERE kind IN ('person', 'service', 'library') AND {_OF_PROJECT} GROUP BY name",
            {"project": project_id},
        )
        return [Entity(project_id, name, EntityKind(kind), sessions) for name, kind, sessions in rows]

    def fixed_errors(self, project_id: int) -> set[str]:
        """The errors for which a fix is known, in lower case."""
        query = f"SELECT DISTINCT name FROM mentions WHERE fix != '' AND {_OF_PROJECT}"
        return {row[0].lower() for row in self._db.execute(query, {"project": project_id})}

    def of(self, entity: Entity, limit: int) -> list[Mention]:
        """The newest first."""
        query = f"SELECT * FROM mentions WHERE name = :name AND {_OF_PROJECT} ORDER BY at DESC LIMIT :limit"
        rows = self._db.execute(query, {"name": entity.name, "project": entity.project_id, "limit": limit})
        return [Mention(turn, session, EntityKind(kind), *rest) for turn, session, kind, *rest in rows]

    def names_near(self, entity: Entity) -> list[str]:
        """What comes up in the same turns, or in at least two of the same sessions."""
        rows = self._db.execute(
            f"""
            WITH own AS (SELECT turn_id, session_id FROM mentions WHERE name = :name AND {_OF_PROJECT})
            SELECT name FROM mentions WHERE name != :name AND session_id IN (SELECT session_id FROM own) GROUP BY name
            HAVING sum(turn_id IN (SELECT turn_id FROM own)) OR count(DISTINCT session_id) > 1
            ORDER BY sum(turn_id IN (SELECT turn_id FROM own)) DESC, count(DISTINCT session_id) DESC
            """,
            {"name": entity.name, "project": entity.project_id},
        )
        return [row[0] for row in rows]
