"""Keeps the git projects that the user works in indexed, as their files change and commits land."""

import logging
import os
import sqlite3
import threading
import time
from collections.abc import Callable, Iterator
from dataclasses import dataclass, field
from itertools import islice
from pathlib import Path

import watchfiles

from memtui.codegraph import git
from memtui.codegraph.index import index_project
from memtui.codegraph.listing import folders_of, is_ignored, project_root
from memtui.config import Settings
from memtui.errors import MemtuiError
from memtui.records import Project
from memtui.sidecar.status import is_paused
from memtui.sources.exclusions import Exclusions
from memtui.store import Store, explain
from memtui.wiki.index import index_wiki

_MOST_PROJECTS = 8
_RECENT_SECONDS = 14 * 86400
_MOST_FOLDERS = 2_000  # of one project: each takes one of the system's watches
_MOST_NEW_FOLDERS = 50
_TICK_SECONDS = 1.0
_LOOK_FOR_PROJECTS_SECONDS = 3
_RESCAN_SECONDS = 300  # events can be lost, and some folders are not watched
_AFTER_TROUBLE_SECONDS = 10
_POLL_SECONDS = 20  # when the system gives no watches
_REST = 3  # times the CPU time that indexing took, so that a busy log file cannot keep a core busy

_log = logging.getLogger(__name__)


class _InterruptedError(Exception):
    """The sidecar was stopped or paused in the middle of a project."""


@dataclass
class _Followed:
    project: Project
    root: Path
    git_folder: str
    folders: set[str] = field(default_factory=set)  # watched one by one, so that ignored trees cost nothing
    revision: int = -1  # as last reported
    due: float = 0.0
    rested: float = 0.0


def follow_repositories(
    settings: Settings,
    stop: threading.Event,
    indexed: Callable[[Store, Project, Path], None],
    failed: Callable[[str], None],
) -> None:
    """Until `stop`. `indexed` is called once for each project, and again after any change to its files or commits.

    `failed` is told why nothing can be indexed, and "" once it can again.
    """
    while not stop.is_set():
        try:
            with Store() as store:
                follower = _Follower(store, Exclusions(settings.watch.exclude_projects), stop, indexed)
                for _ in follower.rounds():
                    failed("")
        except Exception as error:  # this thread must outlive whatever goes wrong, or indexing ends unnoticed
            cause = explain(error) if isinstance(error, sqlite3.Error) else str(error)
            failed(f"Projects are not being indexed: {cause or type(error).__name__}")
            stop.wait(_AFTER_TROUBLE_SECONDS)


class _Follower:
    def __init__(
        self,
        store: Store,
        exclusions: Exclusions,
        stop: threading.Event,
        indexed: Callable[[Store, Project, Path], None],
    ) -> None:
        self._store, self._exclusions, self._stop, self._indexed = store, exclusions, stop, indexed
        self._followed: dict[Path, _Followed] = {}
        self._data_version, self._next_look = -1, 0.0
        self._rescan_seconds = _RESCAN_SECONDS

    def rounds(self) -> Iterator[None]:
        while not self._stop.is_set():
            folders = self._folders()
            for number, changed in enumerate(self._changes(folders)):
                # Whatever happened before this watch began is caught by indexing once more.
                self._notice(changed if number else changed | {f"{root}/" for root in self._followed})
                self._work()
                yield
                if self._folders() != folders or changed & folders:  # a folder that is made again has lost its watch
                    break

    def _folders(self) -> set[str]:
        return {folder for followed in self._followed.values() for folder in followed.folders}

    def _changes(self, folders: set[str]) -> Iterator[set[str]]:
        """The paths that changed, at least once a tick."""
        existing = [folder for folder in folders if os.path.isdir(folder)]
        try:
            for changes in watchfiles.watch(
                *existing, watch_filter=None, recursive=False, debounce=1000, step=200, stop_event=self._stop,
                rust_timeout=int(_TICK_SECONDS * 1000), yield_on_timeout=True, raise_interrupt=False,
                ignore_permission_denied=True, poll_delay_ms=5000,
            ) if existing else ():  # fmt: skip
                self._rescan_seconds = _RESCAN_SECONDS
                yield {path for _, path in changes}
        except (OSError, RuntimeError) as error:
            _log.warning("Cannot watch the projects for changes (%s); polling instead.", error)
            self._rescan_seconds = _POLL_SECONDS
        while not self._stop.wait(_TICK_SECONDS):
            yield set()

    def _notice(self, paths: set[str]) -> None:
        for followed in self._followed.values():
            in_git = {path for path in paths if path.startswith(f"{followed.git_folder}/")}
            own = [path for path in paths - in_git if path.startswith(f"{followed.root}/")]
            if own or any(os.path.basename(path).startswith(("HEAD", "tables.list")) for path in in_git):
                followed.due = followed.rested
            # A new folder has no files in the index yet, and they may be long in coming.
            for path in own:
                if path.rstrip("/") not in followed.folders and os.path.isdir(path) and not path.endswith("/.git"):
                    followed.folders.update(_new_folders(followed, path))

    def _work(self) -> None:
        if is_paused(self._store):
            return
        if time.monotonic() >= self._next_look and (data_version := self._store.data_version()) != self._data_version:
            self._data_version, self._next_look = data_version, time.monotonic() + _LOOK_FOR_PROJECTS_SECONDS
            self._followed = {root: self._followed.get(root) or _follow(p, root) for p, root in self._recent()}
        for followed in self._followed.values():
            if time.monotonic() >= followed.due:
                started = time.thread_time()
                followed.due = time.monotonic() + self._rescan_seconds
                try:
                    self._index(followed)
                except _InterruptedError:
                    followed.due = 0
                    return
                except Exception as error:  # one project's trouble must not stop the others
                    expected = isinstance(error, MemtuiError | OSError | sqlite3.Error)
                    _log.warning("Cannot index %s: %s", followed.root, error, exc_info=not expected)
                followed.rested = time.monotonic() + _REST * (time.thread_time() - started)

    def _recent(self) -> Iterator[tuple[Project, Path]]:
        """Each project in the work tree of its latest session, or in its own folder if that is gone."""
        latest = self._store.code.latest_folders(time.time() - _RECENT_SECONDS)
        found = ((self._store.projects.get(project_id), cwd) for project_id, cwd in latest)
        rooted = ((project, self._checkout(cwd) or self._checkout(project.path)) for project, cwd in found)
        return islice(((project, root) for project, root in rooted if root), _MOST_PROJECTS)

    def _checkout(self, folder: str) -> Path | None:
        try:
            root = project_root(Path(folder)) if os.path.isabs(folder) and os.path.isdir(folder) else None
        except MemtuiError:
            return None
        return root if root and git.is_checkout(root) and not self._exclusions.cover(str(root)) else None

    def _index(self, followed: _Followed) -> None:
        def carry_on(*_: object) -> None:
            if self._stop.is_set() or is_paused(self._store):
                raise _InterruptedError

        store, project, root = self._store, followed.project, followed.root
        index_project(store, project, root, carry_on, gently=True)
        index_wiki(store, project, root, carry_on)
        if (revision := store.code.revision(project.id)) != followed.revision:
            followed.revision = revision
            folders = sorted(folders_of(file.path for file in store.code.files(project.id)), key=len)
            followed.folders.update(str(root / folder) for folder in folders[:_MOST_FOLDERS])
            self._indexed(store, project, root)
        followed.folders.update(followed.git_folder + below for below in ("", "/logs", "/reftable"))
        followed.folders = set(filter(os.path.isdir, followed.folders))


def _follow(project: Project, root: Path) -> _Followed:
    return _Followed(project, root, git.run(root, "rev-parse", "--absolute-git-dir", may_fail=True).strip() or "/.git")


def _new_folders(followed: _Followed, top: str) -> list[str]:
    if os.path.islink(top) or is_ignored(followed.root, f"{os.path.relpath(top, followed.root)}/"):
        return []
    room = max(0, _MOST_FOLDERS - len(followed.folders))
    return [folder for folder, _, _ in islice(os.walk(top), min(room, _MOST_NEW_FOLDERS))]
