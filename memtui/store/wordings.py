"""Every way that a memory has been worded, and the vectors of short texts."""

from collections.abc import Iterable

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

    def vector(self, text: str) -> bytes | None:
        row = self._db.execute("SELECT vector FROM wording_vectors WHERE digest = ?", (digest(text),)).fetchone()
        return bytes(row[0]) if row else None

    def save_vectors(self, vectors: Iterable[tuple[str, bytes]]) -> None:
        rows = [(digest(text), vector) for text, vector in vectors]
        self._db.executemany("INSERT OR REPLACE INTO wording_vectors VALUES (?, ?)", rows)
