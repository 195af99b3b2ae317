"""Memory tied to code: what a text names is noted while it exists, and the text goes stale when it disappears."""

import difflib
import posixpath
import re
from collections.abc import Callable, Iterator, Sequence
from dataclasses import replace
from functools import cached_property, partial
from pathlib import Path
from typing import NamedTuple

from memtui.codegraph import lookup
from memtui.codegraph.mentions import mentions
from memtui.codegraph.source import read_text
from memtui.errors import MemtuiError
from memtui.records import Memory, Scope, Skill, Status
from memtui.store import Store
from memtui.store.anchors import Owner
from memtui.store.code_records import Anchor, AnchorKind, CodeFile, Symbol, SymbolKind

_MOST_NEIGHBOURS = 300
_LIKE_ENOUGH = 0.5
_LIVING = (Status.APPROVED, Status.PENDING)
_UNNAMED = (SymbolKind.TEST, SymbolKind.TARGET)


class Anchored(NamedTuple):
    """A text that can go stale."""

    owner: Owner
    stale: str
    set_stale: Callable[[str], None]
    applies: bool = True  # a global rule does not hang on one project's code


def tie(store: Store, project_id: int) -> None:
    """Anchor the project's texts to the index as it is."""
    index = _Index(store, project_id)
    for text in _texts(store, project_id):
        if text.applies:
            index.tie(text.owner)


def review(store: Store, project_id: int) -> None:
    """Mark the texts whose anchors are gone, and clear those whose anchors are back."""
    index = _Index(store, project_id)
    for text in _texts(store, project_id):
        _review(index, text)


def reanchor(store: Store, memory_id: int) -> Memory:
    """After a memory is added or edited, or that is undone. New words start with new anchors, and so not stale."""
    memory = store.memories.get(memory_id)
    _review(_Index(store, memory.project_id), _of_memory(store, memory))
    return store.memories.get(memory_id)


def keep_despite_change(store: Store, memory_id: int, change_id: int | None = None) -> Memory:
    """The user says that a stale memory is still true. What is gone now will not make it stale again."""
    memory = store.memories.get(memory_id)
    _keep(store, memory.project_id, _of_memory(store, memory), change_id)
    return store.memories.get(memory_id)


def keep_skill_despite_change(store: Store, skill_id: int, change_id: int | None = None) -> Skill:
    skill = store.skills.get(skill_id)
    _keep(store, skill.project_id, _of_skill(store, skill), change_id)
    return store.skills.get(skill_id)


def memories_about(store: Store, project_id: int, symbol: Symbol) -> list[Memory]:
    """The living memories that name this symbol, or for a module its file."""

    def names_it(memory: Memory) -> bool:
        named = [mention for mention in mentions(memory.text) if symbol.name in mention.name]
        if symbol.kind is SymbolKind.MODULE:
            return any(f"/{symbol.path}".endswith(f"/{mention.name}") for mention in named)
        return any(symbol in _symbols(store, project_id, mention.kind, mention.name) for mention in named)

    living = store.memories.of(project_id, _LIVING)
    return [memory for memory in living if symbol.name in memory.text and names_it(memory)]


def _texts(store: Store, project_id: int) -> Iterator[Anchored]:
    for memory in store.memories.of(project_id, _LIVING):
        if memory.project_id == project_id:
            yield _of_memory(store, memory)
    yield from (_of_skill(store, skill) for skill in store.skills.of(project_id, _LIVING))


def _of_memory(store: Store, memory: Memory) -> Anchored:
    owner, set_stale = Owner("memory", memory.id, memory.text), partial(store.memories.set_stale, memory.id)
    return Anchored(owner, memory.stale, set_stale, memory.scope is Scope.PROJECT)


def _of_skill(store: Store, skill: Skill) -> Anchored:
    """A Skill rests on the commands that it runs."""
    commands = "\n".join(f"`{command}`" for command in (*skill.procedure.steps, skill.procedure.validation))
    return Anchored(Owner("skill", skill.id, commands), skill.stale, partial(store.skills.set_stale, skill.id))


def _keep(store: Store, project_id: int, text: Anchored, change_id: int | None) -> None:
    if text.stale:
        gone = _Index(store, project_id).tie(text.owner)
        with store.transaction():
            store.code.anchors.waive(text.owner, gone, change_id or store.changes.begin("Kept"))


def _review(index: "_Index", text: Anchored) -> None:
    gone = index.tie(text.owner) if text.applies else []
    if (reason := " ".join(index.explain(anchor) for anchor in gone if not anchor.waived)) != text.stale:
        text.set_stale(reason)


def _symbols(store: Store, project_id: int, kind: AnchorKind, name: str) -> list[Symbol]:
    if kind is AnchorKind.PATH:
        return []
    if kind is AnchorKind.TARGET:
        return [symbol for symbol in store.code.symbols.named(project_id, name) if symbol.kind is SymbolKind.TARGET]
    found = [symbol for symbol in lookup.symbols_named(store, project_id, name) if symbol.kind not in _UNNAMED]
    # A plain word such as `black` or `id` matches some field or method by chance.
    is_plain = name.isalpha() and name.islower()
    return [s for s in found if not is_plain or (s.qualified == name and s.kind is not SymbolKind.VARIABLE)]


class _Index:
    """One project's index, as anchors see it."""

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
                folder = path[: path.rstrip("/").rfind("/") + 1]
                is_new = folder not in folders
                folders.setdefault(folder, []).append(path)
                path = folder
        return folders

    def _find(self, kind: AnchorKind, name: str) -> Anchor | None:
        if kind is AnchorKind.PATH:
            return self._find_path(name)
        if not (found := _symbols(self._store, self._project_id, kind, name)):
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
        return self._folders.get(path[: path.rstrip("/").rfind("/") + 1], [])

    def _may_be_hidden(self, anchor: Anchor) -> bool:
        """It is only out of the index's sight: newly ignored, or in a file that cannot be parsed just now."""
        root = Path(self._store.code.root(self._project_id) or "")
        if anchor.kind is AnchorKind.PATH:
            path = root / anchor.path
            return path.is_file()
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
        new = {s.name: s for s in here if s.qualified not in anchor.neighbours and is_target == (s.kind == "target")}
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
        namesakes = [
            path for paths in self._folders.values() for path in paths if f"/{path}".rstrip("/").endswith(f"/{name}")
        ]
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
