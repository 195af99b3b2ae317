"""Logs in an agent's own SQLite file, which it may be writing at this moment."""

import json
import sqlite3
from abc import abstractmethod
from collections.abc import Iterator
from operator import itemgetter
from pathlib import Path

from memtui.log_records import Bookmark
from memtui.sources import fields
from memtui.sources.protocol import Page, Reader, UnreadableError
from memtui.store.history.foreign import ForeignDatabase

_TRAIL = 8


class DatabaseReader(Reader):
    tables: tuple[str, ...]  # any one of which shows the database to be this agent's

    @abstractmethod
    def activity(self, db: ForeignDatabase, since: int) -> dict[str, int]:
        """For each session that changed at or after `since`, its latest change: a row id or a time."""

    @abstractmethod
    def session(self, db: ForeignDatabase, session_id: str) -> Page:
        """All of one session. Its rows may have been updated, replaced or deleted, so no part is enough."""

    def companions(self, path: str) -> list[str]:
        return [f"{path}-wal"]

    def recognises(self, path: Path) -> bool:
        try:
            with ForeignDatabase(path) as db:
                return any(map(db.columns, self.tables))
        except sqlite3.Error:
            return False

    def read(self, path: Path, mark: Bookmark) -> Iterator[Page]:
        try:
            with ForeignDatabase(path) as db:
                trail: dict[str, int] = fields.record(mark.state.get("trail"))
                changed = self._changed(db, trail)
                for number, session_id in enumerate(sorted(changed, key=changed.__getitem__), 1):
                    page = self.session(db, session_id)
                    trail[session_id] = changed[session_id]
                    trail = dict(sorted(trail.items(), key=itemgetter(1))[-_TRAIL:])
                    mark.state["trail"], page.progress = json.dumps(trail), number / len(changed)
                    yield page
        except sqlite3.Error as error:  # which would otherwise pass for a fault of memtui's own store
            match getattr(error, "sqlite_errorcode", 0) & 0xFF:
                case sqlite3.SQLITE_BUSY | sqlite3.SQLITE_LOCKED:
                    raise UnreadableError("its agent holds it locked", "it is read once the lock is gone") from None
                case sqlite3.SQLITE_CORRUPT | sqlite3.SQLITE_NOTADB:
                    raise UnreadableError("the database is damaged", "let its agent repair it") from None
                case _:
                    raise UnreadableError(str(error), "check its permissions, or upgrade memtui") from None

    def _changed(self, db: ForeignDatabase, trail: dict[str, int]) -> dict[str, int]:
        """The activity since the latest of the sessions last read that is still as it was, or newer.

        The others are taken off the trail: they were deleted, or the database was restored, vacuumed or begun anew.
        """
        for session_id, since in reversed(list(trail.items())):
            if (changed := self.activity(db, since)).get(session_id, -1) >= since:
                return changed
            del trail[session_id]
        return self.activity(db, 0)
