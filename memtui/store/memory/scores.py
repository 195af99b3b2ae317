"""What the models think of proposals. A score is not part of a memory's versions, and 0 folds a proposal away."""

from memtui.records import Job, Origin
from memtui.store.tables import Tables

SOFTENED = "Made its trigger a note"  # the label of a change that memtui makes by itself, on an upgrade

_UNTOUCHED = f"""
    status = 'pending' AND pinned_topic = '' AND NOT EXISTS (
        SELECT 1 FROM versions LEFT JOIN changes ON changes.id = change_id
        WHERE memory_id = memories.id AND change_id IS NOT NULL AND label IS NOT '{SOFTENED}'
    )
"""


class Scores(Tables):
    def is_untouched(self, memory_id: int, origin: Origin) -> bool:
        """Whether it is a proposal of this origin that the user has done nothing to."""
        query = f"SELECT 1 FROM memories WHERE id = ? AND origin = ? AND {_UNTOUCHED}"
        return self._db.execute(query, (memory_id, origin)).fetchone() is not None

    def set_confidence(self, memory_id: int, confidence: float) -> None:
        self._db.execute("UPDATE memories SET confidence = ? WHERE id = ?", (confidence, memory_id))

    def latest_decided(self, limit: int) -> list[int]:
        """The ids of the memories that were last approved or rejected."""
        rows = self._db.execute(
            "SELECT id FROM memories JOIN versions ON memory_id = id AND number = version"
            " WHERE memories.status IN ('approved', 'rejected') ORDER BY versions.at DESC LIMIT ?",
            (limit,),
        )
        return [row[0] for row in rows]

    def set_affinities(self, affinities: dict[int, float]) -> None:
        self._db.executemany("UPDATE memories SET affinity = ?2 WHERE id = ?1", affinities.items())

    def start_again(self) -> None:
        """Fold away the untouched proposals and queue all turns again. Those that are found again come back."""
        origins = Origin.SAID, Origin.ACCEPTED, Origin.OBSERVED, Origin.REPEATED
        self._db.execute(
            f"UPDATE memories SET confidence = 0 WHERE origin IN (?, ?, ?, ?) AND {_UNTOUCHED}"
            " AND id NOT IN (SELECT memory_id FROM habit_topics)",  # a habit rests on a count, not on these models
            origins,
        )
        self._db.execute(
            "UPDATE tasks SET state = 'pending', round = round + 1 WHERE job IN (?, ?) AND state IN ('done', 'empty')",
            (Job.PROPOSE, Job.HABITS),
        )
