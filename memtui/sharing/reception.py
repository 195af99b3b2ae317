"""Putting what others wrote up for review. Nothing here changes what agents are given."""

import itertools
import time
from dataclasses import replace
from enum import StrEnum, auto

from memtui.instructions.claims import wording
from memtui.records import Link, Memory, Origin, Project, Relation, Status
from memtui.review import skills
from memtui.sharing import assets
from memtui.sharing.edits import covers, in_force, is_forgotten, merged
from memtui.sharing.entries import Entry, MemoryEntry, PageEntry, SkillEntry, is_global
from memtui.store import Store
from memtui.store.sharing.records import Edits, Item, Revision


class Arrival(StrEnum):
    NEW = auto()
    CHANGED = auto()
    KNOWN = auto()  # the user has it, or has rejected or forgotten it


class Reception:
    """One import or sync, within its transaction."""

    def __init__(self, store: Store, change: int, folder: Project, *, undoable: bool) -> None:
        self._store, self._change, self._folder = store, change, folder
        self._undone_with = change if undoable else None
        self._wordings: dict[int, dict[int, set[int]]] = {}

    def receive(self, item: Item, entry: Entry, *, author: str, source: str, edits: Edits) -> Arrival:
        revisions, digest = self._store.sharing.revisions(item.id), entry.digest
        project_id = item.project_id or self._folder.id * is_global(entry)  # a global memory outlives its project
        if not project_id or is_forgotten(revisions) or self._has_seen(revisions, digest, edits):
            return Arrival.KNOWN
        own = [revision for revision in revisions if not revision.is_twin and not revision.is_forgotten]
        draft = Revision(item.id, Status.PENDING, digest, "", author=author, source=source, edits=edits)
        if twin := self._twin(project_id, entry, own, replace(draft, is_twin=True)):
            self._store.sharing.add_revision(twin, self._undone_with)
            return Arrival.KNOWN
        match entry:
            case MemoryEntry():
                draft = replace(draft, memory_id=self._memory(project_id, entry, own), quotes=entry.quotes)
            case SkillEntry():
                files = {file.path: file.text for file in entry.files}
                skill_id, version = self._skill(project_id, entry, own)
                draft = replace(draft, skill_id=skill_id, skill_version=version, quotes=entry.quotes, files=files)
            case PageEntry():
                draft = replace(draft, page_id=self._store.sharing.add_page(project_id, entry.path, entry.text))
        self._store.sharing.add_revision(replace(draft, kept=assets.held(self._store, draft).digest), self._undone_with)
        if draft.memory_id and (earlier := self._store.sharing.earlier(draft.memory_id)):
            self._store.memories.relink(draft.memory_id, [Link(draft.memory_id, e, Relation.REPLACES) for e in earlier])
        return Arrival.CHANGED if any(revision.digest for revision in revisions) else Arrival.NEW

    def retire(self, revision: Revision) -> bool:
        """Take back a proposal that is out of date, unless the user has put work into it. Returns whether it went."""
        store = self._store
        if revision.memory_id:
            if assets.is_edited(store, revision):
                return False
            store.memories.save(replace(store.memories.get(revision.memory_id), status=Status.SUPERSEDED), self._change)
            return True
        store.sharing.set_status([revision.id], Status.SUPERSEDED, self._change)
        if revision.skill_id:
            skill = store.skills.get(revision.skill_id)
            if skill.proposed == revision.skill_version:
                skill = replace(skill, proposed=None)
            elif skill.status is Status.PENDING and skill.version == revision.skill_version:
                successor = replace(skill, version=skill.proposed or skill.version, proposed=None)
                skill = successor if skill.proposed else replace(skill, status=Status.ARCHIVED)
            store.skills.update(skills.with_next_proposal(store, skill), self._change)
        return True

    def _has_seen(self, revisions: list[Revision], digest: str, edits: Edits) -> bool:
        """A text that the user moved on from is news again only if its author has gone back to it."""
        current = in_force(revisions)
        for seen in (revision for revision in reversed(revisions) if revision.digest == digest):
            if seen.status.is_living or seen.status is Status.REJECTED or not current or covers(seen.edits, edits):
                if not covers(seen.edits, edits):
                    self._store.sharing.save_revision(replace(seen, edits=merged([seen.edits, edits])))
                return True
        return False

    def _twin(self, project_id: int, entry: Entry, own: list[Revision], twin: Revision) -> Revision | None:
        """Ties the entry to an asset from elsewhere that says the same, so that forgetting that keeps this away too."""
        store = self._store
        match entry:
            case MemoryEntry():
                same = self._worded(project_id).get(wording(entry.text), set()) - {r.memory_id for r in own}
                return replace(twin, memory_id=max(same)) if same else None
            case SkillEntry():
                for skill in store.skills.of(project_id):
                    known = [assets.of_skill(store, skill, each, {}) for each in store.skills.versions(skill.id)]
                    is_same = any((each.when, each.steps) == (entry.when, entry.steps) for each in known)
                    if is_same and all(revision.skill_id != skill.id for revision in own):
                        return replace(twin, skill_id=skill.id)
            case PageEntry():
                pages = (page for page in store.wiki.pages(project_id) if page.path == entry.path)
                if any(store.wiki.text(page.id).strip() == entry.text for page in pages):
                    return replace(twin, page_id=store.sharing.add_page(project_id, entry.path))
        return None

    def _worded(self, project_id: int) -> dict[int, set[int]]:
        """The memories within reach, by each wording that they have had."""
        if project_id not in self._wordings:
            unseen = {r.memory_id for r in self._store.sharing.received(Status.SUPERSEDED) if not r.digest}
            found = self._wordings[project_id] = {}
            for memory_id, text in self._store.wordings.of(project_id):
                if memory_id not in unseen:
                    found.setdefault(wording(text), set()).add(memory_id)
        return self._wordings[project_id]

    def _memory(self, project_id: int, entry: MemoryEntry, own: list[Revision]) -> int:
        """A change goes where the user keeps the memory: its scope is theirs to choose."""
        store = self._store
        earlier = store.memories.many([revision.memory_id for revision in own if revision.memory_id])
        draft = Memory(
            entry.text,
            entry.kind,
            project_id,
            Origin.IMPORTED,
            time.time(),
            scope=earlier[-1].scope if earlier else entry.scope,
            context=entry.context,
            rationale=entry.rationale,
            alternative=entry.alternative,
            trigger=entry.trigger,
        )
        memory = store.memories.add(draft, self._change)
        self._worded(project_id).setdefault(wording(entry.text), set()).add(memory.id)
        return memory.id

    def _skill(self, project_id: int, entry: SkillEntry, own: list[Revision]) -> tuple[int, int]:
        """The Skill's id and the version's number. A version waits its turn behind one that is proposed already."""
        store = self._store
        skill_id = next((revision.skill_id for revision in reversed(own) if revision.skill_id), None)
        taken = {skill.procedure.name for skill in store.skills.of(project_id) if skill.id != skill_id}
        names = itertools.chain([entry.name], (f"{entry.name[:58].rstrip('-')}-{n}" for n in itertools.count(2)))
        procedure = replace(entry.procedure, name=next(name for name in names if name not in taken))
        if skill_id is None:
            return store.skills.add(project_id, procedure), 1
        skill = store.skills.get(skill_id)
        procedure = replace(procedure, signatures=skill.procedure.signatures)
        number = store.skills.add_version(skill_id, procedure, by_user=False)
        if skill.status.is_living:
            store.skills.update(replace(skill, proposed=skill.proposed or number), self._change)
        else:
            store.sharing.set_status([r.id for r in own if r.status is skill.status], skill.status, self._change)
            store.skills.update(replace(skill, status=Status.PENDING, version=number, proposed=None), self._change)
        return skill_id, number
