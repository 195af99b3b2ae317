"""Reasons to distrust a proposal. Each lowers its place in the Inbox and is shown on its card."""

from collections.abc import Iterable

from memtui.store.tables import Tables


class Doubts(Tables):
    def replace(self, memory_id: int, source: str, sentences: Iterable[str]) -> None:
        """Set what one check, `source`, has against a memory. Do not quote a turn: it can be forgotten."""
        self._db.execute("DELETE FROM doubts WHERE memory_id = ? AND source = ?", (memory_id, source))
        rows = [(memory_id, source, sentence) for sentence in sentences]
        self._db.executemany("INSERT OR IGNORE INTO doubts VALUES (?, ?, ?)", rows)

    def of(self, memory_id: int) -> list[str]:
        return [row[0] for row in self._db.execute("SELECT sentence FROM doubts WHERE memory_id = ?", (memory_id,))]

    def counts(self) -> dict[int, int]:
        """How many doubts there are about each memory that has any."""
        rows = self._db.execute("SELECT memory_id, count(*) FROM doubts GROUP BY memory_id")
        return {row[0]: row[1] for row in rows}
