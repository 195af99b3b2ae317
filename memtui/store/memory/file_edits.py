"""What it takes to undo the user's edits to files outside the store."""

import json
from dataclasses import asdict, dataclass

from memtui.store.tables import Tables


@dataclass(frozen=True, slots=True)
class Hunk:
    """One run of changed lines. Only what was removed is kept as text: the rest of the file may hold secrets."""

    path: str
    start: int  # the index of its first line
    removed: str
    above: list[int]  # checksums of the lines just above it,
    inserted: list[int]  # of the lines that took its place,
    below: list[int]  # and of the lines just below
    encoding: str
    byte_order_mark: str  # in hex
    is_new_file: bool
    deleted_file: bool


class FileEdits(Tables):
    def add(self, change_id: int, hunk: Hunk) -> None:
        """`Changes.take_back` resets `applied`, which is how `undone` finds it."""
        query = "INSERT INTO file_edits (change_id, hunk) VALUES (?, ?) RETURNING id"
        edit_id = self._db.execute(query, (change_id, json.dumps(asdict(hunk)))).fetchone()[0]
        self._overwrite(change_id, "file_edits", [edit_id], applied=True)

    def undone(self) -> dict[int, Hunk]:
        """By id, the edits of the change that is being taken back."""
        rows = self._db.execute("SELECT id, hunk FROM file_edits WHERE NOT applied")
        return {row[0]: Hunk(**json.loads(row[1])) for row in rows}

    def drop(self, ids: list[int]) -> None:
        """Their change can then no longer be undone."""
        self._db.executemany("DELETE FROM file_edits WHERE id = ?", [(edit_id,) for edit_id in ids])
