"""The sidecar's life: take the lock, open the socket, then read and work until told to stop."""

import logging
import os
import sqlite3
import threading
import time
from contextlib import suppress
from pathlib import Path

from filelock import FileLock, Timeout

from memtui.config import Settings
from memtui.core import locations, profiles
from memtui.deliver import formats
from memtui.deliver.connect.skills import install_skills
from memtui.errors import MemtuiError
from memtui.inference.models import Models
from memtui.recall.memories import RELEVANCE
from memtui.records import Project
from memtui.sidecar import jobs, server, upkeep, watcher
from memtui.sidecar.repositories import follow_repositories
from memtui.sidecar.requests import Answers
from memtui.sidecar.status import is_paused
from memtui.sources import ingest
from memtui.sources.discovery import Log
from memtui.store import Store, explain
from memtui.store.migrations import NewerStoreError

_NAP_SECONDS = 1.0
_AFTER_TROUBLE_SECONDS = 5.0
_SURVEY_SECONDS = 30
_UPKEEP_SECONDS = 3600
_ACTIVE_SECONDS = 30 * 86400

_log = logging.getLogger(__name__)


class Sidecar:
    def __init__(self, settings: Settings) -> None:
        self._settings = settings
        self._models = Models(settings.models)
        self._stop = threading.Event()
        self._wake = threading.Event()
        self._changed: dict[Path, Log] = {}
        self._guard = threading.Lock()
        self._scanned = self._ready = False
        self._doing = self._trouble = self._index_trouble = ""
        self._unread = 0
        self._fingerprint, self._next_look, self._next_survey = "", 0.0, 0.0
        self._next_upkeep = 0.0

    def run(self) -> None:
        with Store() as store:
            lock = FileLock(locations.sidecar_lock())
            try:
                lock.acquire(timeout=0.5)
            except Timeout:
                raise MemtuiError("`memtui watch` is already running. See `memtui status`.") from None
            try:
                self._serve(store)
            finally:
                lock.release()

    def stop(self) -> None:
        self._stop.set()
        self._wake.set()

    def _serve(self, store: Store) -> None:
        requests = {"status": self._status, **Answers(self._settings, self._models).requests()}
        file = store.path.stat()
        with server.serving(requests):
            # On Linux this lowers only this thread and those that it starts, so answers stay quick.
            os.nice(10)
            store.tasks.retry_failed()
            while not self._stop.is_set():
                self._serve_until_reset(store, file)
                requests.update(Answers(self._settings, self._models).requests())

    def _serve_until_reset(self, store: Store, file: os.stat_result) -> None:
        """Work until a restore, a forgetting or a new profile claim, then drop all caches and rescan the logs."""
        reset_id, claims, over = _reset_id(store, ""), profiles.claims(), threading.Event()
        threads = [
            threading.Thread(target=watcher.follow_logs, args=(self._settings.watch, self._found, over)),
            threading.Thread(
                target=follow_repositories, args=(self._settings, over, self._indexed, self._index_failed)
            ),
        ]
        for remark in upkeep.redact_again(store):
            _log.warning(remark)
        for thread in threads:
            thread.start()
        try:
            while not self._stop.is_set() and _reset_id(store, reset_id) == reset_id and profiles.claims() == claims:
                if not (store.path.exists() and os.path.samestat(file, store.path.stat())):
                    raise MemtuiError(f"{store.path} was removed or replaced. Start `memtui watch` again.")
                self._step(store)
        finally:
            over.set()
            for thread in threads:
                thread.join()
            self._scanned, self._fingerprint, self._changed = False, "", {}

    def _step(self, store: Store) -> None:
        self._wake.clear()
        try:
            store.refuse_if_upgraded()
            if not self._ready:
                with suppress(MemtuiError):  # a missing or broken model shows in the status
                    self._models.embedder()
                    self._models.embedder(RELEVANCE)
                self._ready = True
            busy = False
            if not is_paused(store):
                with store.unless_reset():
                    self._read(store)
                    busy = self._work(store)
                if not busy and self._scanned:
                    self._keep_up(store)
            self._follow_memory(store)
            self._trouble = ""
        except NewerStoreError:  # end, so that the login service or the app starts the new version
            raise
        except (sqlite3.Error, OSError, MemtuiError) as error:
            self._trouble = explain(error) if isinstance(error, sqlite3.Error) else str(error)
            self._fingerprint = ""
            _log.warning(self._trouble)
            self._stop.wait(_AFTER_TROUBLE_SECONDS)
            return
        if not busy:
            self._doing = ""
            self._models.unload_idle()
            self._wake.wait(_NAP_SECONDS)

    def _read(self, store: Store) -> None:
        with self._guard:
            changed, self._changed = self._changed, {}
            self._unread = len(changed)
        waiting = ingest.unread(store, changed.values())[::-1] if changed else []
        if waiting:
            store.turns.expect_many()
        try:
            while waiting:
                self._doing, self._unread = "reading logs", len(waiting)
                for _ in ingest.read_log(store, waiting[-1]):
                    if self._stop.is_set() or is_paused(store):
                        return
                waiting.pop()
        finally:
            with self._guard:
                self._changed, self._unread = {log.path: log for log in waiting} | self._changed, 0

    def _work(self, store: Store) -> bool:
        if done := jobs.work_once(store, self._models, patient=True):
            self._doing = jobs.WORK[done[0]].doing
        return done is not None

    def _keep_up(self, store: Store) -> None:
        if time.time() >= self._next_upkeep:  # not `monotonic`, which stands still while a laptop sleeps
            self._next_upkeep = time.time() + _UPKEEP_SECONDS
            for problem in upkeep.keep_up(store, self._settings.keeping):
                _log.warning(problem)

    def _follow_memory(self, store: Store) -> None:
        """Rewrite exports and Skills after a change, even while paused: agents must stop seeing a retired rule."""
        now = time.monotonic()
        if now >= self._next_look and (fingerprint := store.changes.fingerprint()) != self._fingerprint:
            self._fingerprint, self._next_look, self._next_survey = fingerprint, now + _NAP_SECONDS, now
            formats.refresh_kept(store)
            for problem in install_skills(store):
                _log.warning(problem)
        if now >= self._next_survey and not is_paused(store):
            self._next_survey = now + _SURVEY_SECONDS
            jobs.queue_changed_instructions(store, self._models, time.time() - _ACTIVE_SECONDS)

    def _indexed(self, store: Store, project: Project, root: Path) -> None:
        self._fingerprint = ""  # a project's map and commits are in exported files too

    def _index_failed(self, trouble: str) -> None:
        if trouble and trouble != self._index_trouble:
            _log.warning(trouble)
        self._index_trouble = trouble

    def _found(self, logs: list[Log]) -> None:
        with self._guard:
            self._changed.update({log.path: log for log in logs})
        self._scanned = True
        if logs:
            self._wake.set()

    def _status(self) -> dict[str, object]:
        with self._guard:
            unread = self._unread + len(self._changed)
        return {
            "watching": self._scanned and self._ready,
            "doing": self._doing,
            "unread": unread,
            "trouble": self._trouble or self._index_trouble,
        }


def _reset_id(store: Store, last_known: str) -> str:
    try:
        return store.reset_id()
    except sqlite3.Error:  # the next step tells of that
        return last_known
