"""Approving, rejecting, editing and adding memories. Each act is one change: versioned, and undone as a whole."""

import time
from collections.abc import Collection, Sequence
from dataclasses import replace
from typing import NamedTuple

from memtui.codegraph import anchors
from memtui.distill.language.kinds import guess_kind
from memtui.distill.proposals.ranking import is_folded
from memtui.distill.triggers import triggers
from memtui.errors import MemtuiError
from memtui.records import Job, Kind, Link, Memory, Origin, Relation, Scope, Status
from memtui.review import disuse, file_edits
from memtui.review.acts import act
from memtui.sources.redaction import redact
from memtui.store import Store

LONGEST_MEMORY = 2_000

_RETIRED = {Status.PENDING: Status.REJECTED, Status.APPROVED: Status.ARCHIVED}


class Replacement(NamedTuple):
    new: Memory
    old: Memory


def approve(
    store: Store, ids: Sequence[int], *, keep_both: bool = False, may_retire: Collection[int] | None = None
) -> list[Memory]:
    """Make memories deliverable, stale ones too, and retire the ones that they replace, even if among `ids`.

    A caller that has shown what will be retired passes those ids as `may_retire`: a link may appear meanwhile.
    """
    with act(store, "Approved") as change:
        retired = {old.id for _, old in replacements(store, ids) if may_retire is None or old.id in may_retire}
        if keep_both:
            retired.clear()
        approved = [store.memories.get(memory_id) for memory_id in dict.fromkeys(ids) if memory_id not in retired]
        disuse.keep_if_unused(store, approved, change)
        for memory in approved:
            if memory.stale:
                anchors.keep_despite_change(store, memory.id, change)
        store.memories.set_status([memory.id for memory in approved], Status.APPROVED, change)
        store.memories.set_status(retired, Status.SUPERSEDED, change)
    return store.memories.many(ids)


def replacements(store: Store, ids: Sequence[int]) -> list[Replacement]:
    """What approving these memories together would retire. Of two that replace each other, the first is kept."""
    found: list[Replacement] = []
    for new in map(store.memories.get, dict.fromkeys(ids)):
        found += [Replacement(new, old) for old in replaced_by(store, new.id) if Replacement(old, new) not in found]
    return found


def links_to_show(store: Store, memory: Memory) -> list[Link]:
    """What it has replaced or was replaced by, and at most one suggestion. A global rule shows all its copies."""
    history, suggestions = [], []
    for link in store.memories.links(memory.id):
        newer, older = store.memories.many([link.newer, link.older])
        other = older if newer.id == memory.id else newer
        if older.status is Status.SUPERSEDED and link.relation is Relation.REPLACES:
            history.append(link)
        elif other.status.is_living and memory.status.is_living and not is_folded(other):
            suggestions.append(link)
    if memory.origin is Origin.SHARED:
        return [*history, *suggestions]
    suggestions.sort(key=lambda link: (link.relation is not Relation.REPLACES, link.newer != memory.id))
    return [*history, *suggestions[:1]]


def replaced_by(store: Store, memory_id: int) -> list[Memory]:
    """What approving this memory would retire. One project's exception does not retire a global rule."""
    new = store.memories.get(memory_id)
    links = store.memories.links(memory_id)
    older = store.memories.many([k.older for k in links if k.newer == new.id and k.relation is Relation.REPLACES])
    found = [old for old in older if old.status.is_living and (old.scope is Scope.PROJECT or new.scope is Scope.GLOBAL)]
    return list(dict.fromkeys([*found, *store.memories.many(store.sharing.earlier(memory_id))]))


def reject(store: Store, ids: Sequence[int]) -> list[Memory]:
    """Rejected memories are kept, so that saying them again proposes nothing."""
    return _set_status(store, ids, Status.REJECTED, "Rejected")


def archive(store: Store, ids: Sequence[int]) -> list[Memory]:
    """Stop delivering memories that were once right."""
    return _set_status(store, ids, Status.ARCHIVED, "Archived")


def retire(store: Store, ids: Sequence[int]) -> None:
    """Reject those that are proposed, and archive those that are approved: they were no mistake."""
    with store.transaction():
        memories = [store.memories.get(memory_id) for memory_id in ids]
        change = store.changes.begin(retiring(memories))
        for status, retired in _RETIRED.items():
            store.memories.set_status([memory.id for memory in memories if memory.status is status], retired, change)


def retiring(memories: Sequence[Memory]) -> str:
    """The label of the change that `retire` makes to these memories."""
    statuses = {memory.status for memory in memories}
    return "Rejected" if statuses == {Status.PENDING} else "Archived" if statuses == {Status.APPROVED} else "Retired"


def edit(
    store: Store,
    memory_id: int,
    *,
    text: str | None = None,
    kind: Kind | None = None,
    scope: Scope | None = None,
    rationale: str | None = None,
    trigger: str | None = None,
) -> Memory:
    """A suggested trigger follows the text; one that the user wrote stays."""
    with store.transaction():
        old = store.memories.get(memory_id)
        new = replace(
            old,
            text=old.text if text is None else validate_and_redact(text),
            kind=kind or old.kind,
            scope=scope or old.scope,
            rationale=old.rationale if rationale is None else rationale.strip() and validate_and_redact(rationale),
        )
        if trigger is not None:
            new = replace(new, trigger=triggers.checked(trigger))
        elif new.text != old.text and triggers.is_as_suggested(old):
            new = replace(new, trigger=triggers.suggest_for(store, new))
        return _save(store, store.changes.begin("Edited"), new)


def reclassify(store: Store, ids: Sequence[int], *, kind: Kind | None = None, scope: Scope | None = None) -> None:
    """Give several memories one kind or scope."""
    with act(store, "Edited") as change:
        for old in map(store.memories.get, ids):
            _save(store, change, replace(old, kind=kind or old.kind, scope=scope or old.scope))


def add(store: Store, project_id: int, text: str, *, scope: Scope = Scope.PROJECT, kind: Kind | None = None) -> Memory:
    """A new, approved memory in the user's own words."""
    return _add(store, project_id, validate_and_redact(text), time.time(), scope, kind)


def remember(store: Store, turn_id: int, passage: str) -> Memory:
    """A new, approved memory from a passage of a conversation, which becomes its evidence."""
    turn = store.turns.get(turn_id)
    with store.transaction():
        project_id = store.sessions.get(turn.session_id).project_id
        memory = _add(store, project_id, validate_and_redact(passage), turn.at, Scope.PROJECT, None)
        store.memories.add_evidence(memory.id, turn_id, passage.strip())
    return store.memories.get(memory.id)


def combine(store: Store, memory_id: int, into: int) -> Memory:
    """Count a memory as a repeat of another: that one gains its evidence, and it is archived."""
    if memory_id == into:
        raise MemtuiError("A memory cannot be combined with itself. Name two different ones.")
    with act(store, "Combined") as change:
        repeat, kept = store.memories.get(memory_id), store.memories.get(into)
        store.changes.copy_evidence(repeat.id, kept.id, change)
        _save(store, change, replace(repeat, status=Status.ARCHIVED))
    return store.memories.get(into)


def merge_projects(store: Store, project_id: int, into: int) -> None:
    """Make two projects one: sessions, memories, and the folders from which new ones will come."""
    merged, kept = store.projects.get(project_id), store.projects.get(into)
    if merged == kept:
        raise MemtuiError("A project cannot be merged into itself. Name two different ones.")
    with act(store, f"Merged {merged.name} into {kept.name}") as change:
        store.projects.merge(merged.id, kept.id, change)
        store.tasks.queue(Job.LAYERS, kept.id)
        store.tasks.queue(Job.HABITS, kept.id)
        store.digests.weigh_again(kept.id)
        store.tasks.queue(Job.REPEATS, kept.id)
        anchors.review(store, kept.id)


def undo(store: Store, only: int | None = None) -> str:
    """Take back the latest act, or `only` the change with this id, and return its label."""
    with file_edits.undoing(store):
        if (undone := store.changes.take_back(only)) is None:
            raise MemtuiError("There is nothing to undo.")
        change = store.changes.begin(f"Undid: {undone.label}", undoable=False)
        statuses = store.memories.statuses_before(undone.first_versions)
        for status in set(statuses.values()):
            store.memories.set_status([each for each, was in statuses.items() if was is status], status, change)
        for memory_id, version in undone.first_versions.items():
            if version > 1 and memory_id not in statuses:
                _save(store, change, store.memories.as_of(memory_id, version - 1))
        added = [memory_id for memory_id, version in undone.first_versions.items() if version == 1]
        store.sharing.release(*added)
        store.memories.delete(*added)
        for project in [] if undone.first_versions else store.projects.in_use():
            store.tasks.queue(Job.LAYERS, project.id)
        store.sharing.drop_undone()
    return undone.label


def _add(store: Store, project_id: int, text: str, said_at: float, scope: Scope, kind: Kind | None) -> Memory:
    draft = Memory(text, kind or guess_kind(text), project_id, Origin.ADDED, said_at, Status.APPROVED, scope)
    draft = replace(draft, trigger=triggers.suggest_for(store, draft))
    with store.transaction():
        return store.memories.add(draft, store.changes.begin("Added"))


def _set_status(store: Store, ids: Sequence[int], status: Status, label: str) -> list[Memory]:
    with act(store, label) as change:
        store.memories.set_status([store.memories.get(memory_id).id for memory_id in ids], status, change)
    return store.memories.many(ids)


def _save(store: Store, change: int, memory: Memory) -> Memory:
    old = store.memories.get(memory.id)
    if memory == old:
        return old
    saved = store.memories.save(memory, change)
    if (memory.text, memory.scope) == (old.text, old.scope):
        return saved
    return anchors.reanchor(store, memory.id)


def validate_and_redact(text: str) -> str:
    """The text without secrets. Raises if it is empty or too long."""
    text = text.encode(errors="replace").decode().replace("\r\n", "\n").replace("\0", "").strip("\ufeff \t\r\n")
    if not text:
        raise MemtuiError("That is empty. Write something, or cancel.")
    if len(text) > LONGEST_MEMORY:
        raise MemtuiError(f"That is {len(text):,} characters; the limit is {LONGEST_MEMORY:,}. Shorten or split it.")
    return redact(text)
