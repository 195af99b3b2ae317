"""A project's code at a glance, and the history of one symbol."""

import os
import posixpath
from collections import Counter
from dataclasses import dataclass
from pathlib import Path

from memtui.codegraph.impact import is_test
from memtui.codegraph.languages import Language, language_of
from memtui.store import Store
from memtui.store.code.records import Commit, Editing, Symbol, SymbolKind
from memtui.text import day, plural

_FOLDERS = 8
_SYMBOLS = 10
_COMMITS = 5
_CROWDED = 0.4  # a folder with more than this share of the files is shown by its parts


@dataclass(frozen=True, slots=True)
class ProjectMap:
    languages: dict[str, int]  # source files by language, the most first
    folders: dict[str, int]  # and by main folder
    most_used: list[tuple[Symbol, int]]  # with the number of other files that use each
    commits: list[Commit]

    def lines(self) -> list[str]:
        """As a Markdown list, the most telling first."""
        parts = {
            "Languages": [f"{name} ({plural(count, 'file')})" for name, count in self.languages.items()],
            "Main folders": [f"{folder} ({count:,})" for folder, count in self.folders.items()],
            "Most used": [f"{symbol.qualified} ({symbol.path})" for symbol, _ in self.most_used],
        }
        commits = [f"- Commit {commit.hash[:7]}, {day(commit.at)}: {commit.subject}" for commit in self.commits]
        return [*(f"- {title}: {', '.join(items)}" for title, items in parts.items() if items), *commits]


def project_map(store: Store, project_id: int) -> ProjectMap:
    """Empty if the project has not been indexed."""
    files = [file for file in store.code.files(project_id) if file.lines and file.language in tuple(Language)]
    used = store.code.symbols.most_used(project_id, 5 * _SYMBOLS)
    top_level = [(symbol, users) for symbol, users in used if _is_top_level(symbol) and not is_test(symbol)]
    return ProjectMap(
        dict(Counter(file.language for file in files).most_common()),
        _main_folders([file.path for file in files]),
        top_level[:_SYMBOLS],
        store.code.commits(project_id, _COMMITS),
    )


def sessions_that_edited(store: Store, project_id: int, symbol: Symbol) -> list[Editing]:
    """Logs say which file an edit was in, not where. Sessions that also name the symbol come first, then the newest."""
    roots = {store.code.root(project_id) or "", *store.code.checkouts(project_id)}
    edits: dict[int, list[tuple[int, float]]] = {}
    for session_id, cwd, turn_id, at, paths in store.code.edited_paths(project_id, posixpath.basename(symbol.path)):
        wanted = {f"{root}/{symbol.path}" for root in roots}
        if not any(Path(os.path.realpath(cwd)).is_relative_to(root) for root in roots):  # a work tree that is gone
            wanted.add(f"{cwd}/{symbol.path}")
        if any(os.path.realpath(os.path.join(cwd, path)) in wanted for path in paths if "\0" not in path):
            edits.setdefault(session_id, []).append((turn_id, at))
    naming = store.code.sessions_naming(symbol.name) if edits and symbol.kind is not SymbolKind.MODULE else set()
    found = [Editing(session, *turns[-1], len(turns), session in naming) for session, turns in edits.items()]
    return sorted(found, key=lambda editing: (not editing.names_symbol, -editing.at))


def _is_top_level(symbol: Symbol) -> bool:
    """Ruby's classes nearly all stand inside a module."""
    return symbol.name == symbol.qualified or language_of(symbol.path) is Language.RUBY


def _main_folders(paths: list[str]) -> dict[str, int]:
    def downwards(path: str) -> list[str]:
        parts = path.split("/")
        return ["/".join(parts[:count]) for count in range(1, len(parts))]

    within = Counter(folder for path in paths for folder in downwards(path))

    def main(path: str) -> str:
        roomy = (folder for folder in downwards(path) if within[folder] <= _CROWDED * len(paths))
        return next(roomy, posixpath.dirname(path))

    return {f"{folder or '.'}/": count for folder, count in Counter(map(main, paths)).most_common(_FOLDERS)}
