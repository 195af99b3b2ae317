"""Copies of the store in a folder beside it. Each is a plain SQLite file, named for its time and its reason."""

import os
import re
import sqlite3
import time
from dataclasses import dataclass
from datetime import UTC, datetime
from enum import StrEnum, auto
from pathlib import Path

from memtui.store.maintenance import database_file

DAMAGED = "The store is damaged. Run `memtui doctor`."


class Reason(StrEnum):
    DAILY = auto()
    MANUAL = auto()
    UPGRADE = auto()  # before a migration
    RESTORE = auto()  # before one
    FORGET = auto()  # after it, in place of all the others


_NAME = re.compile(rf"\d{{8}}-\d{{6}}-({'|'.join(Reason)})(?:-\d+)?\.db")


@dataclass(frozen=True, slots=True)
class Snapshot:
    path: Path
    reason: Reason
    at: float
    size: int

    @property
    def name(self) -> str:
        return self.path.stem


class Snapshots:
    """The snapshot files. This needs no connection, so it works when the store is damaged."""

    def __init__(self, database: Path) -> None:
        self._database = database
        self.folder = database.parent / "snapshots"
        self._skipped = self.folder / "skipped.txt"

    def all(self) -> list[Snapshot]:
        """The newest first."""
        found = [snapshot for path in self.folder.glob("*.db") if (snapshot := _snapshot(path))]
        return sorted(found, key=lambda snapshot: snapshot.at, reverse=True)

    def take(self, reason: Reason, keep: int = 2) -> Snapshot:
        """Take a snapshot, then delete all but the newest `keep` with this reason. The caller holds a lock."""
        self.folder.mkdir(mode=0o700, exist_ok=True)
        draft = self.folder / f"{reason}.draft"  # what a killed process left is written over
        try:
            database_file.copy(self._database, draft)
            draft.rename(path := self._unused_path(reason))
        except (database_file.NoRoomError, sqlite3.DatabaseError) as error:
            is_damage = isinstance(error, sqlite3.Error) and database_file.is_damage(error)
            self._skipped.write_text(DAMAGED if is_damage else str(error))
            raise
        finally:
            draft.unlink(missing_ok=True)
        self.clear_problem()
        older = [snapshot for snapshot in self.all() if snapshot.reason is reason and snapshot.path != path]
        for snapshot in older[max(keep - 1, 0) :]:
            snapshot.path.unlink()
        return Snapshot(path, reason, path.stat().st_mtime, path.stat().st_size)

    def drop_all(self, but: Snapshot | None = None) -> None:
        """Delete the snapshots, with their drafts and journals."""
        for path in self.folder.glob("*"):
            if path.is_file() and (but is None or path != but.path):
                path.unlink()

    def problem(self) -> str:
        """Why the latest snapshot was skipped, or "" if it was taken."""
        try:
            return self._skipped.read_text(errors="replace")
        except FileNotFoundError:
            return ""

    def clear_problem(self) -> None:
        self._skipped.unlink(missing_ok=True)

    def _unused_path(self, reason: Reason) -> Path:
        name, number = f"{datetime.fromtimestamp(time.time(), UTC):%Y%m%d-%H%M%S}-{reason}", 1
        path = self.folder / f"{name}.db"
        while path.exists():
            number += 1
            path = self.folder / f"{name}-{number}.db"
        return path


def _snapshot(path: Path) -> Snapshot | None:
    try:
        named, facts = _NAME.fullmatch(path.name), os.stat(path)
    except FileNotFoundError:  # another process has just rotated it out
        return None
    return Snapshot(path, Reason(named[1]), facts.st_mtime, facts.st_size) if named else None
