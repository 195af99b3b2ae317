"""Where memory was written outside the store, so that `forget` can name what it cannot reach."""

import time
from pathlib import Path
from typing import Literal, NamedTuple

from memtui.store.tables import Tables

CopyKind = Literal["export", "skill", "pack", "backup"]


class Copy(NamedTuple):
    path: str
    kind: CopyKind
    at: float


class Copies(Tables):
    def note(self, path: Path, kind: CopyKind, at: float | None = None) -> None:
        name = str(path.absolute()).encode(errors="replace").decode()
        self._db.execute("INSERT OR REPLACE INTO copies VALUES (?, ?, ?)", (name, kind, at or time.time()))

    def drop(self, paths: list[str]) -> None:
        self._db.executemany("DELETE FROM copies WHERE path = ?", [(path,) for path in paths])

    def all(self) -> list[Copy]:
        return [Copy(*row) for row in self._db.execute("SELECT path, kind, at FROM copies ORDER BY path")]
