"""Notices logs that grow or appear.

Only the folders that lead to logs are watched, and none recursively: editors' folders are huge, and agents' homes hold
credentials. A log that lies among other things, such as a database, is polled instead.
"""

import logging
import os
import sqlite3
import threading
import time
from collections.abc import Callable, Iterable, Iterator
from contextlib import suppress

import watchfiles

from memtui.config import WatchSettings
from memtui.sources import discovery, ingest
from memtui.sources.discovery import Log, Survey
from memtui.store import Store

_POLL_SECONDS = 2
_RESCAN_SECONDS = 300  # events can be lost: an overflowing queue, a sleeping laptop, a network disk
_BLIND_RESCAN_SECONDS = 20  # where the system gives no events
_MOST_FOLDERS = 2000  # macOS fails beyond 4,096, and on Linux the user's editor draws on the same allowance
_MOST_POLLED = 30
_SURVEY_SHARE = 0.05  # of the time, at most, however many files come and go

_log = logging.getLogger(__name__)

Found = Callable[[list[Log]], None]


def follow_logs(settings: WatchSettings, found: Found, stop: threading.Event) -> None:
    """Call `found` with all logs, and then with each that changes, until `stop`."""
    with Store() as store:
        watch = _Watch(settings, store, found)
        watch.survey()
        while not stop.is_set():
            try:
                watch.follow(_events(watch.folders, stop), _RESCAN_SECONDS)
            except FileNotFoundError:  # a folder went away before its watch began
                stop.wait(_POLL_SECONDS)
                watch.survey()
            except (OSError, RuntimeError, TypeError, ValueError) as error:
                _log.warning("Cannot watch for changes (%s); polling instead.", error)
                watch.follow(_ticks(stop), _BLIND_RESCAN_SECONDS)


class _Watch:
    def __init__(self, settings: WatchSettings, store: Store, found: Found) -> None:
        self.folders: set[str] = set()
        self._settings, self._store, self._found = settings, store, found
        self._logs: dict[str, Log] = {}
        self._polled: set[str] = set()
        self._missing: set[str] = set()
        self._listed: set[str] = set()
        self._seen: set[str] = set()
        self._projects: list[str] = []
        self._data_version = -1
        self._surveyed = self._rested = 0.0

    def follow(self, events: Iterator[set[str]], rescan_seconds: float) -> None:
        """Returns when other folders need watching."""
        watched, next_poll = self.folders, 0.0
        is_stale = True  # a folder may have been filled before its watch began
        is_broken = False  # a folder that was removed and made again has lost its watch
        for paths in events:
            now, changed = time.monotonic(), paths & self._logs.keys()
            is_broken = is_broken or not paths.isdisjoint(watched)
            is_stale = is_stale or is_broken or any(map(self._may_hold_logs, paths - self._seen))
            if now >= next_poll:
                next_poll, changed = now + _POLL_SECONDS, changed | self._polled
                is_stale = is_stale or self._learn_projects() or any(map(os.path.exists, self._missing))
            self._report([discovery.afresh(self._logs[name]) for name in changed])
            is_due = now - self._surveyed >= rescan_seconds
            if is_due or (is_stale and now >= self._rested):
                is_stale = False
                self.survey(again=is_due)
                if is_broken or self.folders != watched:
                    return

    def survey(self, *, again: bool = False) -> None:
        """With `again`, unchanged logs are reported too, so that one that was locked or unreadable is retried."""
        started, is_first = time.monotonic(), not self._surveyed
        self._learn_projects()
        with suppress(sqlite3.Error):
            ingest.drop_stale_problems(self._store)
        missing = _missing(self._missing)  # before the walk too, or one that appears during it would be overlooked
        survey = Survey(self._settings).everywhere(self._projects)
        self._logs = {} if again else {name: log for name, log in self._logs.items() if name in survey.logs}
        self._report(list(survey.logs.values()), even_if_none=is_first)
        self._listed = set(survey.walk.listed)
        self._seen = {entry.path for entries in survey.walk.listed.values() for entry in entries} - {*survey.strangers}
        self.folders = set(sorted(self._listed | survey.walk.passed, key=_modified)[-_MOST_FOLDERS:])
        self._missing = _missing(survey.awaited) | missing.intersection(survey.awaited)
        # macOS tells of a write only when the file is closed, which some agents never do: poll the latest logs too.
        latest = sorted(self._logs.values(), key=lambda log: log.modified)[-_MOST_POLLED:]
        self._polled = {log.name for log in latest} | (self._logs.keys() & survey.awaited)
        self._surveyed = time.monotonic()
        self._rested = started + (self._surveyed - started) / _SURVEY_SHARE

    def _report(self, logs: list[Log], *, even_if_none: bool = False) -> None:
        changed = [log for log in logs if log.name not in self._logs or self._logs[log.name].stamp != log.stamp]
        self._logs.update({log.name: log for log in changed})
        if changed or even_if_none:
            self._found(changed)

    def _may_hold_logs(self, path: str) -> bool:
        return os.path.isdir(path) or (os.path.dirname(path) in self._listed and discovery.may_be_log(path))

    def _learn_projects(self) -> bool:
        before = self._projects
        with suppress(sqlite3.Error):  # the sidecar's own thread tells of that
            if (data_version := self._store.data_version()) != self._data_version:
                self._projects, self._data_version = self._store.sessions.folders(), data_version
        return self._projects != before


def _events(folders: set[str], stop: threading.Event) -> Iterator[set[str]]:
    if not folders:
        yield from _ticks(stop)
        return
    for changes in watchfiles.watch(
        *folders, recursive=False, watch_filter=None, debounce=500, step=200, stop_event=stop, rust_timeout=1000,
        yield_on_timeout=True, raise_interrupt=False, poll_delay_ms=3000, ignore_permission_denied=True,
    ):  # fmt: skip
        yield {path for _, path in changes}


def _ticks(stop: threading.Event) -> Iterator[set[str]]:
    while not stop.wait(_POLL_SECONDS / 2):
        yield set()


def _missing(paths: Iterable[str]) -> set[str]:
    return {path for path in paths if not os.path.exists(path)}


def _modified(folder: str) -> float:
    try:
        return os.path.getmtime(folder)
    except OSError:
        return 0.0
