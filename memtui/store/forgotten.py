"""What keeps forgotten things from coming back. It holds places and ids, and no text."""

from collections.abc import Iterable, Mapping
from typing import NamedTuple

from memtui.store.tables import Tables, digest

_UNFINISHED = "forgetting unfinished"


class Passage(NamedTuple):
    turn_id: int
    start: int  # from 0, in the turn's text
    length: int


class Forgotten(Tables):
    def unfinished(self) -> int | None:
        """Set with the deletion, so that a killed process leaves the rest owed: a project's id, or else 0."""
        row = self._db.execute("SELECT value FROM notes WHERE name = ?", (_UNFINISHED,)).fetchone()
        return int(row[0]) if row and row[0] else None

    def set_unfinished(self, project_id: int | None) -> None:
        self._db.execute("INSERT OR REPLACE INTO notes VALUES (?, coalesce(?, ''))", (_UNFINISHED, project_id))

    def add_session(self, agent: str, native_id: str) -> None:
        self._db.execute("INSERT OR IGNORE INTO forgotten_sessions VALUES (?)", (digest(f"{agent}:{native_id}"),))

    def has_session(self, agent: str, native_id: str) -> bool:
        query = "SELECT 1 FROM forgotten_sessions WHERE key = ?"
        return bool(self._db.execute(query, (digest(f"{agent}:{native_id}"),)).fetchone())

    def add_passages(self, passages: Iterable[Passage]) -> None:
        self._db.executemany(
            "INSERT OR IGNORE INTO forgotten_passages SELECT id, ?2, ?3 FROM turns WHERE id = ?1", passages
        )

    def covers(self, quotes: Mapping[int, str]) -> bool:
        """Whether any of these quotes, by turn id, overlaps a passage that a forgotten memory rested on."""
        query = (
            "SELECT 1 FROM forgotten_passages JOIN turns ON turns.id = turn_id WHERE turn_id = ?1"
            " AND instr(text, ?2) <= start + length AND instr(text, ?2) + length(?2) > start + 1"
        )
        return any(self._db.execute(query, quote).fetchone() for quote in quotes.items())
