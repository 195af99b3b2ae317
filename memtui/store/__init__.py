"""The SQLite file. All SQL but the hook's lives in this package, one module for each family of tables."""

import os
import sqlite3
import time
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import Self

from memtui.errors import MemtuiError
from memtui.hook import locations
from memtui.store import migrations, whole
from memtui.store.activity import Activity
from memtui.store.assets import Assets
from memtui.store.bookmarks import Bookmarks
from memtui.store.changes import Changes
from memtui.store.code import Code
from memtui.store.cold import Cold
from memtui.store.copies import Copies
from memtui.store.deliveries import Deliveries
from memtui.store.disuse import Disuse
from memtui.store.edits import Edits
from memtui.store.erasure import Erasure
from memtui.store.forgotten import Forgotten
from memtui.store.habits import Habits
from memtui.store.instructions import Instructions
from memtui.store.loadouts import Loadouts
from memtui.store.memories import Memories
from memtui.store.mentions import Mentions
from memtui.store.notes import Notes
from memtui.store.projects import Projects
from memtui.store.sessions import Sessions
from memtui.store.sharing import SharedItems
from memtui.store.skill_files import SkillFiles
from memtui.store.skills import Skills
from memtui.store.snapshots import Reason, Snapshots
from memtui.store.tasks import Tasks
from memtui.store.teams import Teams
from memtui.store.traces import Traces
from memtui.store.turns import Turns
from memtui.store.vectors import TurnVectors
from memtui.store.wiki import Wiki
from memtui.store.wordings import Wordings
from memtui.text import ago

_ERA = "era"


class _EraEndedError(sqlite3.OperationalError):
    """Like a lock, it is no fault of the log or the task in hand."""


class Store:
    """One connection, for one thread at a time."""

    def __init__(self, path: Path | None = None) -> None:
        self.path = path or Path(locations.database())
        self._db = db = _connect(self.path)
        self.projects = Projects(db)
        self.bookmarks = Bookmarks(db)
        self.sessions = Sessions(db)
        self.turns = Turns(db)
        self.memories = Memories(db)
        self.changes = Changes(db)
        self.wordings = Wordings(db)
        self.tasks = Tasks(db)
        self.habits = Habits(db)
        self.mentions = Mentions(db)
        self.skills = Skills(db)
        self.skill_files = SkillFiles(db)
        self.edits = Edits(db)
        self.vectors = TurnVectors(db)
        self.deliveries = Deliveries(db)
        self.activity = Activity(db)
        self.assets = Assets(db)
        self.loadouts = Loadouts(db)
        self.copies = Copies(db)
        self.sharing = SharedItems(db)
        self.teams = Teams(db)
        self.code = Code(db)
        self.wiki = Wiki(db)
        self.instructions = Instructions(db)
        self.notes = Notes(db)
        self.cold = Cold(db)
        self.disuse = Disuse(db)
        self.forgotten = Forgotten(db)
        self.traces = Traces(db)
        self.erasure = Erasure(db)
        self.snapshots = Snapshots(self.path)
        self._pinned_era: str | None = None

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    def close(self) -> None:
        self._db.close()

    @contextmanager
    def transaction(self) -> Iterator[None]:
        """All or nothing. It holds the write lock, for which hooks wait: do the slow work before it."""
        if self._db.in_transaction:
            yield
            return
        self._db.execute("BEGIN IMMEDIATE")
        try:
            if self._pinned_era is not None and self._pinned_era != self.era():
                raise _EraEndedError
            yield
            self._db.commit()
        except BaseException:
            self._db.rollback()
            raise

    @contextmanager
    def one_act(self, label: str) -> Iterator[None]:
        """Several acts that happen together or not at all, and that one undo takes back."""
        with self.transaction(), self.changes.joined(self.changes.begin(label)):
            yield

    @contextmanager
    def giving_up_after(self, seconds: float) -> Iterator[None]:
        """A query that is still running by then is stopped, and the rest of the block is skipped."""
        deadline = time.monotonic() + seconds
        self._db.set_progress_handler(lambda: time.monotonic() > deadline, 1000)
        try:
            yield
        except sqlite3.OperationalError as error:
            if error.sqlite_errorcode != sqlite3.SQLITE_INTERRUPT:
                raise
        finally:
            self._db.set_progress_handler(None, 0)

    def generation(self) -> int:
        """A number that changes whenever another connection commits."""
        return int(self._db.execute("PRAGMA data_version").fetchone()[0])

    def era(self) -> str:
        """Differs after a restore, a forgetting or a cooling: whatever a process holds of the store is then void."""
        return self.notes.get(_ERA)

    def begin_era(self) -> None:
        self.notes.set(_ERA, os.urandom(8).hex())

    @contextmanager
    def within_one_era(self) -> Iterator[None]:
        """Work that began in an era that has ended is not stored, and the rest of the block is skipped."""
        self._pinned_era = self.era()
        try:
            with suppress(_EraEndedError):
                yield
        finally:
            self._pinned_era = None


def damage_remedy(path: Path) -> str:
    if found := Snapshots(path).all():
        act = f"`memtui restore {found[0].name}` for the snapshot taken {ago(found[0].at)}"
    else:
        act = "`memtui restore PATH` with a backup, or `memtui restore --empty` to start again"
    return f"Run {act}; the damaged file is kept aside"


def explain(error: sqlite3.Error) -> str:
    """A database error as a sentence with its remedy."""
    path = locations.database()
    match getattr(error, "sqlite_errorcode", 0) & 0xFF:
        case sqlite3.SQLITE_FULL:
            return f"The disk that holds {path} is full. Free some space and try again; nothing was lost."
        case sqlite3.SQLITE_BUSY | sqlite3.SQLITE_LOCKED:
            return f"Another program holds {path} locked. Close it and try again."
        case sqlite3.SQLITE_CORRUPT | sqlite3.SQLITE_NOTADB:
            return f"{path} is damaged. {damage_remedy(Path(path))}."
        case _:
            return f"Cannot use {path}: {error}. Check the disk and the file's permissions."


def _connect(path: Path) -> sqlite3.Connection:
    try:
        path.parent.mkdir(mode=0o700, parents=True, exist_ok=True)
        if not path.exists():  # closing any handle on an open database would drop this process's locks
            os.close(os.open(path, os.O_CREAT, 0o600))
    except OSError as error:
        raise MemtuiError(f"Cannot create {path}: {error.strerror}. Set MEMTUI_HOME to a folder of yours.") from error
    db = whole.connect(path)
    db.row_factory = sqlite3.Row
    try:
        if not path.stat().st_size or migrations.pending(db):
            from filelock import FileLock

            with FileLock(path.with_suffix(".lock")):
                if (names := migrations.pending(db)) and migrations.applied(db):
                    with suppress(whole.NoRoomError):  # `doctor` and `snapshots` tell of it
                        Snapshots(path).take(Reason.UPGRADE)
                migrations.apply(str(path), names)
        db.executescript("PRAGMA foreign_keys = ON; PRAGMA synchronous = NORMAL; PRAGMA secure_delete = ON")
    except BaseException:
        db.close()
        raise
    return db
