"""Memory tied to code: what a text names is noted while it exists, and the text goes stale when it disappears."""

from collections.abc import Callable, Iterator
from functools import partial
from typing import NamedTuple

from memtui.codegraph.anchor_lookup import AnchorLookup, symbols_meant
from memtui.codegraph.mentions import mentions
from memtui.records import Memory, Scope, Skill, Status
from memtui.store import Store
from memtui.store.code.anchors import Owner
from memtui.store.code.records import Symbol, SymbolKind

_LIVING = (Status.APPROVED, Status.PENDING)


class Anchored(NamedTuple):
    """A text that can go stale."""

    owner: Owner
    stale: str
    set_stale: Callable[[str], None]
    applies: bool = True  # a global rule does not hang on one project's code


def tie(store: Store, project_id: int) -> None:
    """Anchor the project's texts to the index as it is."""
    index = AnchorLookup(store, project_id)
    for text in _texts(store, project_id):
        if text.applies:
            index.tie(text.owner)


def review(store: Store, project_id: int) -> None:
    """Mark the texts whose anchors are gone, and clear those whose anchors are back."""
    index = AnchorLookup(store, project_id)
    for text in _texts(store, project_id):
        _review(index, text)


def reanchor(store: Store, memory_id: int) -> Memory:
    """After a memory is added or edited, or that is undone. New words start with new anchors, and so not stale."""
    memory = store.memories.get(memory_id)
    _review(AnchorLookup(store, memory.project_id), _of_memory(store, memory))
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
        return any(symbol in symbols_meant(store, project_id, mention.kind, mention.name) for mention in named)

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
        gone = AnchorLookup(store, project_id).tie(text.owner)
        with store.transaction():
            store.code.anchors.waive(text.owner, gone, change_id or store.changes.begin("Kept"))


def _review(index: AnchorLookup, text: Anchored) -> None:
    gone = index.tie(text.owner) if text.applies else []
    if (reason := " ".join(index.explain(anchor) for anchor in gone if not anchor.waived)) != text.stale:
        text.set_stale(reason)
