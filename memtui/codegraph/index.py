"""Updating a project's index. Only changed files are parsed, and only their dependents are resolved again."""

import os
from collections import Counter
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import closing
from dataclasses import dataclass, replace
from itertools import islice
from pathlib import Path
from typing import TypeVar

from filelock import FileLock

from memtui.codegraph import anchors, git
from memtui.codegraph.facts import ALIASES_KEY, NAMESPACE_KEY, VERSION, decode_facts
from memtui.codegraph.languages import UNKNOWN_SCRIPT, language_of, unsupported_language
from memtui.codegraph.listing import Listed, folders_of, project_root, survey
from memtui.codegraph.parse.messages import Parsed, Request
from memtui.codegraph.parse.pool import parse_files
from memtui.codegraph.resolve.edges import Resolver
from memtui.codegraph.resolve.sources import Sources
from memtui.codegraph.resolve.values import Defined
from memtui.records import Project
from memtui.store import Store
from memtui.store.code.records import CodeFile
from memtui.store.code.symbols import symbol_id

Item = TypeVar("Item")
Progress = Callable[[str, int, int], None]  # what is being done, how much of it is, and out of how much

_BATCH = 40  # files to a transaction: hooks wait for each
_MOST_CHILDREN = 4
_FILES_IN_MEMORY = 2_000


@dataclass(frozen=True, slots=True)
class Indexed:
    root: Path
    changed: int  # files of any kind that are new, different or gone
    resolved: int  # files whose edges were found again
    new_commits: bool

    @property
    def has_news(self) -> bool:
        return bool(self.changed or self.resolved or self.new_commits)


def index_project(
    store: Store, project: Project, folder: Path, progress: Progress = lambda *_: None, *, gently: bool = False
) -> Indexed:
    """Index the work tree that holds `folder`, on one core if `gently`. If it is cut short, the next run carries on."""
    root = project_root(folder)
    with FileLock(store.path.with_name(f"index-{project.id}.lock")):
        listed, unlisted = survey(root)
        store.code.begin(project.id, str(root), VERSION)
        known = {file.path: file for file in store.code.files(project.id)}
        fresh = [file for file in listed if file.path not in known or known[file.path].stamp != file.stamp]
        gone = known.keys() - {file.path for file in listed}
        changed = 0
        if fresh or gone:
            anchors.tie(store, project.id)  # before the index changes, so that what disappears is noticed
            children = 1 if gently else min(_MOST_CHILDREN, os.cpu_count() or 1)
            changed = _Update(store, project, known).run(root, fresh, gone, children, progress)
        changed += _note_unlisted(store, project, unlisted)
        resolved = _resolve(store, project, progress) if store.code.has_unresolved(project.id) else 0
        done = Indexed(root, changed, resolved, _note_commits(store, project, root))
        if done.has_news:
            store.code.touch(project.id)
        anchors.review(store, project.id)
    return done


class _Update:
    """Writes changed files, and in the same transactions marks their dependents to be resolved again."""

    def __init__(self, store: Store, project: Project, known: dict[str, CodeFile]) -> None:
        self._store, self._project, self._known = store, project, known
        keys = store.code.keys(project.id)
        self._provides = {path: set(provides) for _, path, provides, _ in keys}
        self._needs = {file_id: set(needs) for file_id, _, _, needs in keys if needs is not None}
        self._namespaces = Counter(
            key for keys in self._provides.values() for key in keys if key.startswith(NAMESPACE_KEY)
        )
        self._changed = 0

    def run(self, root: Path, fresh: list[Listed], gone: set[str], children: int, progress: Progress) -> int:
        code = {file.path: file for file in fresh if language_of(file.path)}
        if folders_of(self._provides) != folders_of({*self._provides, *code} - gone):
            with self._store.transaction():  # a folder is a package, and any import may have meant it
                self._invalidate(None)
        for paths in _batches(gone):
            with self._store.transaction():
                self._invalidate({key for path in paths for key in self._remove(path)})
        self._write((file, _unparsed(root, file)) for file in fresh if file.path not in code)
        requests = [Request(path, self._known[path].digest if path in self._known else 0) for path in code]

        def each(answers: Iterable[Parsed]) -> Iterator[tuple[Listed, Parsed]]:
            for count, parsed in enumerate(answers):
                progress("Parsing", count, len(requests))
                yield code[parsed.path], parsed

        with closing(parse_files(root, requests, children)) as answers:
            self._write(each(answers))
        return self._changed

    def _write(self, files: Iterable[tuple[Listed, Parsed]]) -> None:
        for batch in _batches(files):
            with self._store.transaction():
                self._invalidate({key for file, parsed in batch for key in self._replace(file, parsed)})

    def _remove(self, path: str) -> set[str]:
        self._store.code.remove_file(self._project.id, path)
        self._changed += 1
        return self._changed_keys(path, set())

    def _replace(self, listed: Listed, parsed: Parsed) -> set[str]:
        """Returns the keys whose meaning has changed."""
        code, path = self._store.code, listed.path
        if parsed.digest and not parsed.facts:
            code.restamp(self._known[path].id, listed.stamp)
            return set()
        self._changed += 1
        file = CodeFile(0, path, language_of(path), listed.size, listed.stamp, parsed.digest, 0, parsed.skipped, False)
        if not parsed.facts:
            code.replace_file(self._project.id, file)
            return self._changed_keys(path, set())
        facts = decode_facts(parsed.facts)
        file = replace(
            file, language=facts.language or file.language, lines=facts.symbols[0].last_line, broken=facts.broken
        )
        file_id = code.replace_file(self._project.id, file)
        code.set_facts(file_id, parsed.facts, facts.provides)
        rows = ((s.name, s.qualified, s.kind, s.line, s.first_line, s.last_line, s.shape) for s in facts.symbols)
        code.symbols.add(file_id, rows)
        return self._changed_keys(path, set(facts.provides))

    def _changed_keys(self, path: str, provides: set[str]) -> set[str]:
        keys = self._provides.get(path, set()) ^ provides
        for key in [key for key in keys if key.startswith(NAMESPACE_KEY)]:
            existed = self._namespaces[key] > 0
            self._namespaces[key] += 1 if key in provides else -1
            if existed and self._namespaces[key] > 0:  # or each new file would invalidate all its namespace's users
                keys.remove(key)
        return {path, *keys, *(ALIASES_KEY for key in keys if key.startswith(ALIASES_KEY))}

    def _invalidate(self, keys: set[str] | None) -> None:
        """Mark the files that need one of `keys` to be resolved again; with None, all files."""
        for file_id, needs in list(self._needs.items()):
            if keys is None or not keys.isdisjoint(needs):
                self._store.code.set_needs(file_id, None)
                del self._needs[file_id]


def _resolve(store: Store, project: Project, progress: Progress) -> int:
    keys = store.code.keys(project.id)
    ids = {path: file_id for file_id, path, _, _ in keys}
    waiting: Sequence[str] = sorted(path for _, path, _, needs in keys if needs is None)
    languages = {file.path: file.language for file in store.code.files(project.id)}
    sources = Sources(
        {row[1]: row[2] for row in keys}, languages, lambda path: decode_facts(store.code.facts(ids[path]))
    )
    resolver = Resolver(sources)

    def id_of(defined: Defined) -> int:
        return symbol_id(ids[defined.path], defined.symbol)

    for number, batch in enumerate(_batches(waiting)):
        progress("Resolving", number * _BATCH, len(waiting))
        sources.forget_above(_FILES_IN_MEMORY)
        results = {ids[path]: resolver.resolve(path) for path in batch}
        with store.transaction():
            for file_id, (edges, unresolved_calls, needs) in results.items():
                rows = [(id_of(e.source), e.line, id_of(e.target), e.kind, e.name, e.is_static) for e in edges]
                store.code.symbols.set_edges(file_id, rows)
                store.code.symbols.set_unresolved_calls(file_id, unresolved_calls)
                store.code.set_needs(file_id, needs)
    return len(waiting)


def _unparsed(root: Path, file: Listed) -> Parsed:
    if language := unsupported_language(file.path):
        return Parsed(file.path, skipped=f"{language} is not supported")
    return Parsed(file.path, skipped=UNKNOWN_SCRIPT if file.is_executable and _has_shebang(root / file.path) else "")


def _has_shebang(path: Path) -> bool:
    try:
        with path.open("rb") as file:
            return file.read(2) == b"#!"
    except OSError:
        return False


def _note_unlisted(store: Store, project: Project, unlisted: dict[str, str]) -> int:
    """Returns how many of them came or went."""
    changed = len(store.code.unlisted(project.id).items() ^ unlisted.items())
    if changed:
        with store.transaction():
            store.code.set_unlisted(project.id, unlisted)
    return changed


def _note_commits(store: Store, project: Project, root: Path) -> bool:
    latest = "".join(commit.hash for commit in store.code.commits(project.id, 1))
    if not git.is_checkout(root) or git.head(root) == latest:
        return False
    commits = git.recent_commits(root)
    with store.transaction():
        store.code.set_commits(project.id, commits)
    return True


def _batches(items: Iterable[Item]) -> Iterator[list[Item]]:
    remaining = iter(items)
    while batch := list(islice(remaining, _BATCH)):
        yield batch
