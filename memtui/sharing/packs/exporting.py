"""Making a pack of what the user approved."""

import secrets
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field, replace
from pathlib import Path

from msgspec import structs

from memtui import files
from memtui.core.asset_keys import memory_key, numbered, page_key, page_path, skill_key
from memtui.errors import MemtuiError
from memtui.records import Project, Status
from memtui.sharing import assets, entries
from memtui.sharing.edits import merged
from memtui.sharing.entries import Entry, MemoryEntry, PageEntry, SkillEntry
from memtui.sharing.packs import packfile
from memtui.store import Store
from memtui.store.sharing.records import Item, Revision
from memtui.text import plural
from memtui.wiki.index import refresh
from memtui.wiki.reading import read_page

IN_PACKS = ""  # whose edits a pack's `revision` counts: it does not say


@dataclass
class Exported:
    text: str = ""
    entries: list[Entry] = field(default_factory=list)
    left_out: list[str] = field(default_factory=list)  # a sentence for each

    def summary(self) -> str:
        nouns = {MemoryEntry: "memory", SkillEntry: "Skill", PageEntry: "page"}
        counts = [plural(n, noun) for kind, noun in nouns.items() if (n := sum(type(e) is kind for e in self.entries))]
        everywhere = sum(map(entries.is_global, self.entries))
        caution = f" It includes your {plural(everywhere, 'global memory')}." if everywhere else ""
        return f"{', '.join(counts) or 'Nothing: no memory or Skill of yours is approved here'}.{caution}"


def export_pack(
    store: Store,
    project: Project,
    path: Path | None = None,
    *,
    all_projects: bool = False,
    with_evidence: bool = False,
    pages: Sequence[str] = (),
) -> Exported:
    """The approved memories and Skills, and the project's `pages`. What a teammate owns is theirs to pass on."""
    if path and path.is_file() and path.stat().st_size and not packfile.is_pack(_opening(path)):
        raise MemtuiError(f"{path} is not a memory pack, and would be lost. Choose another path.")
    if pages:
        refresh(store, project)
    paths = dict.fromkeys(read_page(store, project.id, name).page.path for name in pages)
    exported, taken = Exported(), set[str]()
    with store.transaction():
        for project_id, key, raw in _chosen(store, project, all_projects, with_evidence, list(paths)):
            store.let_others_write()  # an id that stays from a failed export is used by the next
            try:
                if owner := assets.ownership(store, project_id, key).owner:
                    raise MemtuiError(f"It is {owner}'s, who alone decides who reads it.")
                exported.entries.append(
                    _identified(store, project_id, key, assets.portable(store, project_id, raw), taken)
                )
            except MemtuiError as error:
                exported.left_out.append(f"Left out {key}. {error}")
    exported.text = packfile.dumps(exported.entries)
    if len(data := exported.text.encode()) > packfile.LARGEST or len(exported.entries) > packfile.MOST_ENTRIES:
        raise MemtuiError("That is more than one pack may hold. Export one project at a time, with fewer pages.")
    if path:
        files.write_atomically(path, data)
        store.copies.note(path, "pack")
    return exported


def new_uid() -> str:
    """Random, so that it tells nothing of the text."""
    return secrets.token_hex(8)


def own_revision(store: Store, item: Item, project_id: int, key: str, digest: str) -> Revision:
    """Ties an approved asset to an item. It is not yet stored."""
    revision = Revision(item.id, Status.APPROVED, digest, digest)
    match numbered(key):
        case "memory", number:
            return replace(revision, memory_id=number)
        case "skill", number:
            return replace(revision, skill_id=number, skill_version=store.skills.get(number).version)
    tied, path = store.sharing.held_by(project_id, key), page_path(key)
    return replace(revision, page_id=tied[0].page_id if tied else store.sharing.add_page(project_id, path))


def _opening(path: Path) -> bytes:
    with path.open("rb") as file:
        return file.read(packfile.LARGEST)


def _chosen(
    store: Store, project: Project, all_projects: bool, with_evidence: bool, pages: list[str]
) -> Iterator[tuple[int, str, Entry]]:
    project_id = None if all_projects else project.id
    for memory in store.memories.deliverable(project_id):
        quotes = dict.fromkeys(each.quote for each in store.memories.evidence(memory.id) if with_evidence)
        entry = structs.replace(assets.of_memory(store, memory), quotes=tuple(quotes))
        yield memory.project_id, memory_key(memory.id), entry
    for skill in store.skills.deliverable(project_id):
        quotes = dict.fromkeys(each.quote for each in store.skills.evidence(skill.id) if with_evidence)
        whole = assets.of_skill(store, skill, skill.procedure, store.skill_files.of(skill))
        yield skill.project_id, skill_key(skill.id), structs.replace(whole, quotes=tuple(quotes))
    for path in pages:
        yield project.id, page_key(path), assets.of_page(store, project.id, path)


def _identified(store: Store, project_id: int, key: str, entry: Entry, taken: set[str]) -> Entry:
    """With the id that the asset has had in every pack, and a revision that rises when its text has changed."""
    tied = [(store.sharing.item(r.item_id), r) for r in store.sharing.held_by(project_id, key)]
    usable = [(item, r) for item, r in tied if not item.team_id and r.status is Status.APPROVED]
    usable = [(item, r) for item, r in usable if f"{entry.project}/{item.uid}" not in taken]
    item, last = usable[-1] if usable else (store.sharing.add_item(Item(new_uid(), None, project_id)), None)
    if last is None or last.kept != entry.digest:
        number = merged(r.edits for r in store.sharing.revisions(item.id)).get(IN_PACKS, 0) + 1
        revision = own_revision(store, item, project_id, key, entry.digest)
        last = store.sharing.add_revision(replace(revision, edits={IN_PACKS: number}))
    taken.add(f"{entry.project}/{item.uid}")
    return structs.replace(entry, id=item.uid, revision=last.edits.get(IN_PACKS, 1))
