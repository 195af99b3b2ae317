"""Sections cut to the length that one vector can stand for, and those vectors."""

import sqlite3
from collections.abc import Iterable, Iterator, Mapping

from memtui.store.tables import Tables, digest

_LONGEST = 700
_MOST_IN_A_SECTION = 12  # keywords still reach the rest
_PASSAGES = "wiki_passages AS v JOIN wiki_sections AS s ON s.id = v.section_id"

Key = tuple[int, int]  # a section's id, and where in its words the passage starts


class Passages(Tables):
    def add(self, section_id: int, trail: str, prose: str, known: Mapping[int, bytes]) -> None:
        rows = []
        for start, end in _cuts(prose):
            key = digest(f"{trail}\n{prose[start:end]}")
            rows.append((section_id, start, end - start, key, known.get(key)))
        self._db.executemany("INSERT INTO wiki_passages VALUES (?, ?, ?, ?, ?)", rows)

    def by_digest(self, page_id: int) -> dict[int, bytes]:
        query = f"SELECT digest, vector FROM {_PASSAGES} WHERE page_id = ? AND vector NOT NULL"
        return {row[0]: row[1] for row in self._db.execute(query, (page_id,))}

    def waiting(self, page_id: int, limit: int) -> dict[Key, str]:
        """Those with no vector yet, each under the titles that it stands below."""
        rows = self._db.execute(
            f"SELECT s.id, start, trail || char(10) || substr(prose, start + 1, length) FROM {_PASSAGES}"
            " WHERE page_id = ? AND vector IS NULL LIMIT ?",
            (page_id, limit),
        )
        return {(row[0], row[1]): row[2] for row in rows}

    def count_waiting(self, project_id: int) -> dict[int, int]:
        """By page id."""
        rows = self._db.execute(
            f"SELECT page_id, count(*) FROM {_PASSAGES} JOIN wiki_pages AS p ON p.id = page_id"
            " WHERE project_id = ? AND vector IS NULL GROUP BY page_id",
            (project_id,),
        )
        return {row[0]: row[1] for row in rows}

    def save(self, vectors: Iterable[tuple[Key, bytes]]) -> None:
        query = "UPDATE wiki_passages SET vector = ? WHERE section_id = ? AND start = ?"
        self._db.executemany(query, [(vector, *key) for key, vector in vectors])

    def vectors(self, project_id: int) -> list[sqlite3.Row]:
        """Rows of (section id, start, vector)."""
        return self._db.execute(
            f"SELECT s.id, start, vector FROM {_PASSAGES} JOIN wiki_pages AS p ON p.id = page_id"
            " WHERE project_id = ? AND vector NOT NULL",
            (project_id,),
        ).fetchall()


def _cuts(prose: str) -> Iterator[tuple[int, int]]:
    """Where to split a long text: between paragraphs if possible, else between words."""
    start = 0
    for _ in range(_MOST_IN_A_SECTION):
        if start >= len(prose):
            return
        end = min(start + _LONGEST, len(prose))
        if end < len(prose):
            gaps = (prose.rfind(gap, start + _LONGEST // 2, end) + 1 for gap in "\n ")
            end = next(filter(None, gaps), end)
        yield start, end
        start = end
