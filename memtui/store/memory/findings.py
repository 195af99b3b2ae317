"""Habits and lessons as memories. Unlike other proposals, they keep growing as the history does."""

import json
from collections.abc import Collection

from memtui.core.deliverable import IN_REACH
from memtui.records import Origin, Status
from memtui.store.tables import Tables


class Findings(Tables):
    def habits_by_topic(self, project_id: int) -> dict[str, int]:
        """The memory that holds each topic's requests, whatever has become of it since."""
        query = f"SELECT t.topic, m.id FROM habit_topics AS t JOIN memories AS m ON m.id = memory_id WHERE {IN_REACH}"
        return {row[0]: row[1] for row in self._db.execute(query, {"project": project_id})}

    def link(self, memory_id: int, topic: str) -> None:
        self._db.execute("INSERT OR IGNORE INTO habit_topics VALUES (?, ?)", (memory_id, topic))

    def texts(self, project_id: int, origin: Origin) -> dict[int, str]:
        """By id, the memories of this origin in any status."""
        query = f"SELECT id, text FROM memories AS m WHERE origin = :origin AND {IN_REACH}"
        return {row[0]: row[1] for row in self._db.execute(query, {"project": project_id, "origin": origin})}

    def texts_with_status(self, project_id: int, statuses: Collection[Status]) -> list[str]:
        query = f"SELECT text FROM memories AS m WHERE status IN (SELECT value FROM json_each(:among)) AND {IN_REACH}"
        return [row[0] for row in self._db.execute(query, {"project": project_id, "among": json.dumps(list(statuses))})]

    def pending(self, project_id: int | None, origins: Collection[Origin]) -> list[int]:
        """Without those that are folded away."""
        query = (
            "SELECT id FROM memories WHERE (?1 IS NULL OR project_id = ?1) AND status = 'pending'"
            " AND confidence > 0 AND origin IN (SELECT value FROM json_each(?2))"
        )
        return [row[0] for row in self._db.execute(query, (project_id, json.dumps(list(origins))))]

    def raise_confidence(self, memory_id: int, confidence: float) -> None:
        query = "UPDATE memories SET confidence = ?2 WHERE id = ?1 AND status = 'pending' AND confidence < ?2"
        self._db.execute(query, (memory_id, confidence))

    def set_first_trigger(self, memory_id: int, trigger: str) -> None:
        """Give a proposal the trigger that it lacked, unless the user has touched it."""
        query = "UPDATE memories SET trigger = ? WHERE id = ? AND status = 'pending' AND version = 1 AND trigger = ''"
        if self._db.execute(query, (trigger, memory_id)).rowcount:
            self._db.execute("UPDATE versions SET trigger = ? WHERE memory_id = ?", (trigger, memory_id))

    def quoted_by_lessons(self, turn_ids: Collection[int]) -> set[int]:
        """Those of these turns that a waiting or approved lesson rests on."""
        rows = self._db.execute(
            "SELECT turn_id FROM evidence JOIN memories ON memories.id = memory_id"
            " WHERE turn_id IN (SELECT value FROM json_each(?)) AND +origin = 'learned'"
            " AND +status IN ('pending', 'approved')",
            (json.dumps(list(turn_ids)),),
        )
        return {row[0] for row in rows}

    def sessions_quoted(self, memory_ids: Collection[int]) -> dict[int, int]:
        """In how many sessions each memory has a quote."""
        rows = self._db.execute(
            "SELECT memory_id, count(DISTINCT session_id) FROM evidence JOIN turns ON turns.id = turn_id"
            " WHERE memory_id IN (SELECT value FROM json_each(?)) GROUP BY memory_id",
            (json.dumps(list(memory_ids)),),
        )
        return {row[0]: row[1] for row in rows}
