"""Finding what a text names in a project's index, and guessing what became of that which is gone."""

import difflib
import posixpath
import re
from collections.abc import Sequence
from dataclasses import replace
from functools import cached_property
from pathlib import Path

from memtui.codegraph import lookup
from memtui.codegraph.mentions import mentions
from memtui.codegraph.source import read_text
from memtui.errors import MemtuiError
from memtui.store import Store
from memtui.store.code.anchors import Owner
from memtui.store.code.records import Anchor, AnchorKind, CodeFile, Symbol, SymbolKind

_MOST_NEIGHBOURS = 300
_LIKE_ENOUGH = 0.5
_UNNAMED = (SymbolKind.TEST, SymbolKind.TARGET)


def symbols_meant(store: Store, project_id: int, kind: AnchorKind, name: str) -> list[Symbol]:
    if kind is AnchorKind.PATH:
        return []
    if kind is AnchorKind.TARGET:
        return [symbol for symbol in store.code.symbols.named(project_id, name) if symbol.kind is SymbolKind.TARGET]
    found = [symbol for symbol in lookup.symbols_named(store, project_id, name) if symbol.kind not in _UNNAMED]
    # A plain word such as `black` or `id` matches some field or method by chance.
    is_plain = name.isalpha() and name.islower()
    return [s for s in found if not is_plain or (s.qualified == name and s.kind is not SymbolKind.VARIABLE)]


class AnchorLookup:
    def __init__(self, store: Store, project_id: int) -> None:
        self._store, self._project_id = store, project_id

    def tie(self, owner: Owner) -> list[Anchor]:
        """Note what the text names and the index has. Returns the anchors that it had and has no longer."""
        wanted = [(mention.kind, mention.name) for mention in mentions(owner.text) if not mention.against]
        had = {(anchor.kind, anchor.name): anchor for anchor in self._store.code.anchors.of(owner)} if wanted else {}
        has = {key: anchor for key in wanted if (anchor := self._find(*key))}
        if moved := [now for key, now in has.items() if key not in had or replace(had[key], waived=False) != now]:
            self._store.code.anchors.save(owner, moved)
        there = {name for _, name in has}
        gone = {name: had[kind, name] for kind, name in wanted if (kind, name) in had and name not in there}
        return [anchor for anchor in gone.values() if not self._may_be_hidden(anchor)]

    def explain(self, anchor: Anchor) -> str:
        if anchor.kind is AnchorKind.PATH:
            change, successor = f"`{anchor.path}` is gone", self._moved_file(anchor)
        else:
            what = "The target " if anchor.kind is AnchorKind.TARGET else ""
            change, successor = f"{what}`{anchor.name}` is gone from {anchor.path}", self._renamed_symbol(anchor)
        return f"{change}; it is probably now {successor}." if successor else f"{change}."

    @cached_property
    def _files(self) -> list[CodeFile]:
        return self._store.code.files(self._project_id)

    @cached_property
    def _folders(self) -> dict[str, list[str]]:
        """Each folder's entries. A folder's name ends with a slash, and the root's is empty."""
        folders: dict[str, list[str]] = {}
        for file in self._files:
            path, is_new = file.path, True
            while path and is_new:
                folder = _folder_of(path)
                is_new = folder not in folders
                folders.setdefault(folder, []).append(path)
                path = folder
        return folders

    def _find(self, kind: AnchorKind, name: str) -> Anchor | None:
        if kind is AnchorKind.PATH:
            return self._find_path(name)
        if not (found := symbols_meant(self._store, self._project_id, kind, name)):
            return None
        beside = self._store.code.symbols.in_file(self._project_id, found[0].path)
        return Anchor(kind, name, found[0].path, found[0].shape, tuple(s.qualified for s in beside[:_MOST_NEIGHBOURS]))

    def _find_path(self, name: str) -> Anchor | None:
        if files := lookup.files_named(self._store, self._project_id, name):
            path, size = files[0].path, files[0].size
        elif "/" in name:
            ending, size = f"/{name.rstrip('/')}/", 0
            path = min((folder for folder in self._folders if f"/{folder}".endswith(ending)), key=len, default="")
        else:
            return None
        beside = tuple(self._beside(path)[:_MOST_NEIGHBOURS])
        return Anchor(AnchorKind.PATH, name, path, size, beside) if path else None

    def _beside(self, path: str) -> list[str]:
        return self._folders.get(_folder_of(path), [])

    def _may_be_hidden(self, anchor: Anchor) -> bool:
        """It is only out of the index's sight: newly ignored, or in a file that cannot be parsed just now."""
        root = Path(self._store.code.root(self._project_id) or "")
        if anchor.kind is AnchorKind.PATH:
            return (root / anchor.path).is_file()
        file = self._store.code.file(self._project_id, anchor.path)
        if file is None or not (file.skipped or file.broken):
            return False
        try:
            return bool(re.search(rf"(?<!\w){re.escape(_last_name(anchor))}(?!\w)", read_text(root, anchor.path)))
        except MemtuiError:
            return True

    def _renamed_symbol(self, anchor: Anchor) -> str:
        symbols = self._store.code.symbols
        is_target = anchor.kind is AnchorKind.TARGET
        alike = [s for s in symbols.shaped(self._project_id, anchor.shape) if s.qualified not in anchor.neighbours]
        here = symbols.in_file(self._project_id, anchor.path)[1:]
        of_its_sort = [symbol for symbol in here if (symbol.kind is SymbolKind.TARGET) == is_target]
        new = {symbol.name: symbol for symbol in of_its_sort if symbol.qualified not in anchor.neighbours}
        moved = symbols.named(self._project_id, _last_name(anchor)) if not is_target else []
        for candidates in [s for s in alike if s.path == anchor.path], alike, moved:
            if len(candidates) == 1 and candidates[0].name != anchor.name:
                return f"`{candidates[0].qualified}` ({candidates[0].path})"
        closest = _closest(_last_name(anchor), list(new))
        return f"`{new[closest].qualified}` ({anchor.path})" if closest else ""

    def _moved_file(self, anchor: Anchor) -> str:
        name, suffix = posixpath.basename(anchor.path.rstrip("/")), posixpath.splitext(anchor.path)[1]
        new = [path for path in self._beside(anchor.path) if path not in anchor.neighbours]
        every = [file for file in self._files if file.path not in anchor.neighbours]
        same_size = [file.path for file in every if file.size == anchor.shape > 0 and file.path.endswith(suffix)]
        entries = (path for paths in self._folders.values() for path in paths)
        namesakes = [path for path in entries if posixpath.basename(path.rstrip("/")) == name]
        for candidates in [path for path in same_size if path in new or path in namesakes], namesakes:
            if len(candidates) == 1:
                return f"`{candidates[0]}`"
        names = {posixpath.basename(path.rstrip("/")).removesuffix(suffix): path for path in new}
        closest = _closest(name.removesuffix(suffix), list(names))
        return f"`{names[closest]}`" if closest else ""


def _last_name(anchor: Anchor) -> str:
    return anchor.name if anchor.kind is AnchorKind.TARGET else re.split(r"::|[.#]", anchor.name)[-1]


def _closest(name: str, candidates: Sequence[str]) -> str:
    return "".join(difflib.get_close_matches(name, candidates, 1, _LIKE_ENOUGH))


def _folder_of(path: str) -> str:
    """With its closing slash, of a file or of a folder."""
    return path[: path.rstrip("/").rfind("/") + 1]
