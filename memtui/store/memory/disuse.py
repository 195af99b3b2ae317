"""Approved memories that no agent has needed for a long time."""

import time

from memtui.core.deliverable import IN_FORCE, IN_REACH
from memtui.store.tables import Tables

_SERVED = "EXISTS (SELECT 1 FROM deliveries WHERE project_id = projects.id AND channel != 'skill' AND {})"
# Before the period and in each third of it: silence says nothing of a memory if the project was at rest.
_STRETCHES = (
    "at < :since",
    *(f"at BETWEEN :since + {n} * :third AND :since + {n + 1} * :third" for n in range(3)),
)


class Disuse(Tables):
    def unused(self, project_id: int | None, seconds: float) -> list[int]:
        """Memory ids, the longest unsaid first. What agents read in their own files is used without a delivery."""
        rows = self._db.execute(
            f"""
            WITH served AS (SELECT id FROM projects WHERE {" AND ".join(map(_SERVED.format, _STRETCHES))})
            SELECT id FROM memories AS m
            WHERE (SELECT count(*) FROM served) AND {IN_FORCE} AND said_at < :since
                AND {IN_REACH}
                AND (project_id IN served OR (scope = 'global' AND EXISTS (SELECT 1 FROM served)))
                AND id NOT IN (SELECT id FROM kept_unused WHERE at >= :since)
                AND id NOT IN (SELECT memory_id FROM already_loaded)
                AND NOT EXISTS (
                    SELECT 1 FROM usage WHERE (usage.project_id, key) = (0, 'memory:' || m.id) AND last >= :since
                )
                AND NOT EXISTS (
                    SELECT 1 FROM versions JOIN changes ON changes.id = change_id
                    WHERE memory_id = m.id AND undoable AND versions.at >= :since
                )
            ORDER BY said_at, id
            """,
            {"project": project_id, "since": time.time() - seconds, "third": seconds / 3},
        )
        return [row[0] for row in rows]

    def keep(self, memory_id: int, change_id: int) -> None:
        self._db.execute("INSERT OR IGNORE INTO kept_unused (id) VALUES (?)", (memory_id,))
        self._overwrite(change_id, "kept_unused", [memory_id], at=time.time())
