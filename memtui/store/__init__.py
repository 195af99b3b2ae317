"""The SQLite file. All SQL but the hook's lives in this package, one module for each family of tables."""

import os
import sqlite3
import time
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import Self

from memtui.core import locations
from memtui.store import connection
from memtui.store.changes import Changes
from memtui.store.code.files import Code
from memtui.store.connection import damage_remedy as damage_remedy
from memtui.store.connection import explain as explain
from memtui.store.history import (
    activity,
    attribution,
    bookmarks,
    digests,
    habits,
    mentions,
    projects,
    sessions,
    turns,
    vectors,
)
from memtui.store.maintenance import cold, copies, erasure, forgotten, traces
from memtui.store.maintenance.snapshots import Snapshots
from memtui.store.memory import (
    assets,
    deliveries,
    disuse,
    doubts,
    edits,
    file_edits,
    findings,
    instructions,
    loadouts,
    memories,
    scores,
    skill_files,
    skills,
    wordings,
)
from memtui.store.notes import Notes
from memtui.store.sharing import items, teams
from memtui.store.tasks import Tasks
from memtui.store.wiki.pages import Wiki

_RESET_ID = "era"  # the name of its note in released stores
_LONGEST_HOLD_SECONDS = 0.4  # a hook waits a second for the write lock
_PAUSE_SECONDS = 0.11  # SQLite tries a busy lock again every tenth of a second


class _StoreWasResetError(sqlite3.OperationalError):
    """An `OperationalError`, so that the log or task being worked on is retried and not marked as failed."""


class Store:
    """One connection, for one thread at a time."""

    def __init__(self, path: Path | None = None) -> None:
        self.path = path or Path(locations.database())
        self._db = db = connection.connect(self.path)
        self.projects = projects.Projects(db)
        self.bookmarks = bookmarks.Bookmarks(db)
        self.sessions = sessions.Sessions(db)
        self.turns = turns.Turns(db)
        self.attribution = attribution.Attribution(db)
        self.memories = memories.Memories(db)
        self.doubts = doubts.Doubts(db)
        self.scores = scores.Scores(db)
        self.changes = Changes(db)
        self.wordings = wordings.Wordings(db)
        self.tasks = Tasks(db)
        self.habits = habits.Habits(db)
        self.digests = digests.Digests(db)
        self.findings = findings.Findings(db)
        self.mentions = mentions.Mentions(db)
        self.skills = skills.Skills(db)
        self.skill_files = skill_files.SkillFiles(db)
        self.edits = edits.Edits(db)
        self.vectors = vectors.TurnVectors(db)
        self.deliveries = deliveries.Deliveries(db)
        self.activity = activity.Activity(db)
        self.assets = assets.Assets(db)
        self.loadouts = loadouts.Loadouts(db)
        self.copies = copies.Copies(db)
        self.sharing = items.SharedItems(db)
        self.teams = teams.Teams(db)
        self.code = Code(db)
        self.wiki = Wiki(db)
        self.instructions = instructions.Instructions(db)
        self.file_edits = file_edits.FileEdits(db)
        self.notes = Notes(db)
        self.cold = cold.Cold(db)
        self.disuse = disuse.Disuse(db)
        self.forgotten = forgotten.Forgotten(db)
        self.traces = traces.Traces(db)
        self.erasure = erasure.Erasure(db)
        self.snapshots = Snapshots(self.path)
        self._began = 0.0
        self._expected_reset_id: str | None = None

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    def close(self) -> None:
        self._db.close()

    @contextmanager
    def transaction(self) -> Iterator[None]:
        """Commit all or nothing. Hooks wait while it holds the write lock, so do slow work before it."""
        if self._db.in_transaction:
            yield
            return
        try:
            self._begin()
            yield
            self._db.commit()
        except BaseException:
            self._db.rollback()
            raise

    def let_others_write(self) -> None:
        """In a long transaction, commit now and then and pause for any hook that waits.

        What was done so far stays even if the rest fails, so call it only where that is harmless or is undone.
        """
        if self._db.in_transaction and time.monotonic() - self._began > _LONGEST_HOLD_SECONDS:
            self._db.commit()
            time.sleep(_PAUSE_SECONDS)
            self._begin()

    def _begin(self) -> None:
        self._db.execute("BEGIN IMMEDIATE")
        self._began = time.monotonic()
        self.refuse_if_upgraded()
        if self._expected_reset_id is not None and self._expected_reset_id != self.reset_id():
            raise _StoreWasResetError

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

    def refuse_if_upgraded(self) -> None:
        """Raise `NewerStoreError` if a newer memtui has migrated the store since it was opened."""
        self._db.refuse_if_upgraded()

    def data_version(self) -> int:
        """A number that changes whenever another connection commits."""
        return int(self._db.execute("PRAGMA data_version").fetchone()[0])

    def reset_id(self) -> str:
        """Changes with each restore, forgetting or cooling. A process must then drop all that it has cached."""
        return self.notes.get(_RESET_ID)

    def mark_reset(self) -> None:
        self.notes.set(_RESET_ID, os.urandom(8).hex())

    @contextmanager
    def unless_reset(self) -> Iterator[None]:
        """If the store is reset while the block runs, its next transaction is dropped and the rest is skipped."""
        self._expected_reset_id = self.reset_id()
        try:
            with suppress(_StoreWasResetError):
                yield
        finally:
            self._expected_reset_id = None
