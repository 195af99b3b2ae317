"""Every way that a memory has been worded, and the vectors of short texts."""

import json
from collections.abc import Iterable

from memtui.records import Memory
from memtui.store.tables import Tables, digest


class Wordings(Tables):
    def of(self, project_id: int) -> list[tuple[int, str]]:
        """Memory ids with each text that they have had and each human quote, so that an edit hides no repeat."""
        rows = self._db.execute(
            """
            WITH seen AS (SELECT id FROM memories WHERE project_id = ? OR scope = 'global')
            SELECT memory_id, text FROM versions WHERE memory_id IN seen
            UNION
            SELECT memory_id, quote FROM evidence JOIN turns ON turns.id = turn_id
            WHERE memory_id IN seen AND role IN ('human', 'aside')
            """,
            (project_id,),
        )
        return [(row[0], row[1]) for row in rows]

    def owner(self, memory: Memory) -> int | None:
        """The memory within reach that was first proposed in just these words, unless it has been retired."""
        row = self._db.execute(
            "SELECT m.id FROM memories AS m JOIN versions AS v ON v.memory_id = m.id AND v.number = 1"
            " WHERE v.text = ?1 AND (m.project_id = ?2 OR 'global' IN (m.scope, v.scope))"
            " AND (m.status NOT IN ('superseded', 'archived') OR m.origin = 'observed')",
            (memory.text, memory.project_id),
        ).fetchone()
        return int(row[0]) if row else None

    def vectors(self, texts: Iterable[str], space: str) -> dict[str, bytes]:
        wanted = {digest(f"{space}:{text}"): text for text in texts}
        query = "SELECT digest, vector FROM wording_vectors WHERE digest IN (SELECT value FROM json_each(?))"
        return {wanted[key]: vector for key, vector in self._db.execute(query, (json.dumps(list(wanted)),))}

    def save_vectors(self, vectors: dict[str, bytes], space: str) -> None:
        rows = [(digest(f"{space}:{text}"), vector) for text, vector in vectors.items()]
        self._db.executemany("INSERT OR REPLACE INTO wording_vectors VALUES (?, ?)", rows)
