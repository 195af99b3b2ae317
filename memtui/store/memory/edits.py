"""What the user changed in the layers that are rebuilt: kept apart from them, and laid over each rebuild."""

from collections.abc import Mapping, Sequence

from memtui.records import Field
from memtui.store.tables import Tables


class Edits(Tables):
    def of(self, project_id: int, field: Field) -> dict[str, str]:
        """By subject. After two projects were merged, the later edit wins."""
        query = "SELECT subject, value FROM edits WHERE project_id = ? AND field = ? AND value != '' ORDER BY id"
        return {row[0]: row[1] for row in self._db.execute(query, (project_id, field))}

    def set(self, project_id: int, field: Field, subject: str, value: str, change_id: int) -> None:
        """An empty value removes the edit."""
        key = (project_id, field, subject)
        rows = self._db.execute(
            "SELECT id FROM edits WHERE project_id = ? AND field = ? AND subject = ?", key
        ).fetchall()
        rows = (
            rows
            or self._db.execute(
                "INSERT INTO edits (project_id, field, subject) VALUES (?, ?, ?) RETURNING id", key
            ).fetchall()
        )
        self._overwrite(change_id, "edits", [row[0] for row in rows], value=value)

    def pin_topic(self, memory_ids: Sequence[int], topic: str, change_id: int) -> None:
        self._overwrite(change_id, "memories", memory_ids, pinned_topic=topic)

    def set_found_topics(self, topics: Mapping[int, str]) -> None:
        self._db.executemany("UPDATE memories SET topic = ?2 WHERE id = ?1 AND topic != ?2", topics.items())
