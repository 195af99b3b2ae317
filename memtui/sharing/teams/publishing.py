"""The second half of a sync: the files that the user's side of the repository should have."""

from dataclasses import dataclass, field, replace

from msgspec import structs

from memtui.errors import MemtuiError
from memtui.records import Status
from memtui.sharing import assets
from memtui.sharing.edits import covers, in_force
from memtui.sharing.entries import Entry, MemoryEntry, PageEntry, SkillEntry, fingerprint
from memtui.sharing.teams import layout
from memtui.sharing.teams.layout import PLAIN, SEALED, WITHDRAWN, Contents, Offer, pack_path
from memtui.store import Store
from memtui.store.sharing.records import ELSEWHERE, Item, Revision, Team, Visibility


@dataclass
class Plan:
    changes: dict[str, bytes | None] = field(default_factory=dict)  # None removes a file
    sent: list[Item] = field(default_factory=list)  # as they are to be recorded once the push has succeeded
    withdrawn: list[Item] = field(default_factory=list)
    gone: list[Item] = field(default_factory=list)  # to be withdrawn, but no longer there


class Publisher:
    """It only reads the store, so that hooks need not wait while it encrypts."""

    def __init__(self, store: Store, team: Team, contents: Contents) -> None:
        self._store, self._team, self._contents, self._me = store, team, contents, team.member
        self._keys = {name: member.key for name, member in store.teams.members(team.id).items() if member.is_active}
        self._plan = Plan()

    def plan(self) -> Plan:
        for item in self._store.sharing.items_of(self._team.id):
            revisions = self._store.sharing.revisions(item.id)
            try:
                (self._edit if item.owner else self._own)(item, revisions)
            except MemtuiError as error:
                key = self._store.sharing.key(item, in_force(revisions))
                self._contents.problems.append(f"Your item {key} was not sent. {error}")
                self._clear_wider(item)
        return self._plan

    def _own(self, item: Item, revisions: list[Revision]) -> None:
        current, paths = in_force(revisions), self._contents.paths.get(item.uid, set())
        is_from_here = not revisions or any(not revision.source for revision in revisions)
        if item.visibility is Visibility.PRIVATE or (current is None and is_from_here):
            marker = pack_path(self._me, item.uid, WITHDRAWN)
            if paths - {marker} and item.written != ELSEWHERE:
                # Readers' edits hold the text too. The marker tells the user's other machines.
                self._plan.changes |= dict.fromkeys(paths) | {marker: b""}
                self._plan.withdrawn.append(replace(item, published=""))
            elif item.published:
                self._plan.gone.append(replace(item, published=""))
        elif current:
            readers = tuple(reader for reader in item.readers if reader in self._keys)
            self._clear_wider(item)
            self._write(item, assets.held(self._store, current), current, revisions, readers)

    def _edit(self, item: Item, revisions: list[Revision]) -> None:
        """Until its owner has decided on it. One to a restricted item goes to the owner alone, who passes it on."""
        current, original = in_force(revisions), self._offer(item, item.owner)
        if original is None and self._contents.is_damaged(item.owner, item.uid):
            return
        if original and current and current.edits.get(self._me, 0) > original.edits.get(self._me, 0):
            if not isinstance(entry := assets.held(self._store, current), PageEntry):
                self._write(item, _placed_as(entry, original.entry), current, revisions, (item.owner,))
        else:
            self._plan.changes |= dict.fromkeys(self._own_paths(item))

    def _write(
        self, item: Item, entry: Entry, current: Revision, revisions: list[Revision], readers: tuple[str, ...]
    ) -> None:
        is_sealed = item.visibility is Visibility.RESTRICTED
        keys = sorted({self._keys[name] for name in (self._me, *readers)}) if is_sealed else []
        named = readers if is_sealed and not item.owner else ()
        text = layout.pack_text(structs.replace(entry, id=item.uid), item.owner or self._me, current.edits, named)
        path, published = (
            pack_path(self._me, item.uid, SEALED if is_sealed else PLAIN),
            fingerprint(text + " ".join(keys).encode()),
        )
        there = self._offer(item, self._me)
        if there and there.visibility is item.visibility and there.entry.digest != entry.digest:
            is_waiting = any(r.status is Status.PENDING and r.digest == there.entry.digest for r in revisions)
            is_ahead = covers(there.edits, current.edits) and there.edits != current.edits
            if is_waiting and there.readers == named and (is_ahead or published == item.published):
                return  # another machine of the user's wrote it, and it is up for review here
        elif there and published == item.published and self._own_paths(item) == {path}:
            return
        data = layout.sealed(text, keys) if is_sealed else text
        self._plan.changes |= dict.fromkeys(self._own_paths(item))
        self._plan.changes[path] = data
        self._plan.sent.append(replace(item, published=published, written=fingerprint(data)))

    def _clear_wider(self, item: Item) -> None:
        """Once an item is restricted, no plain text of it stays, the user's or a reader's."""
        if item.visibility is Visibility.RESTRICTED:
            paths = self._own_paths(item) if item.owner else self._contents.paths.get(item.uid, set())
            self._plan.changes |= dict.fromkeys(path for path in paths if path.endswith(PLAIN))

    def _offer(self, item: Item, author: str) -> Offer | None:
        return self._contents.offers.get(item.uid, {}).get(author)

    def _own_paths(self, item: Item) -> set[str]:
        return {path for path in self._contents.paths.get(item.uid, ()) if path.startswith(f"packs/{self._me}/")}


def _placed_as(entry: Entry, original: Entry) -> Entry:
    """Where a reader keeps an item, and under what name, is no part of their edit."""
    entry = structs.replace(entry, project=original.project, remote=original.remote)
    if isinstance(entry, SkillEntry) and isinstance(original, SkillEntry):
        return structs.replace(entry, name=original.name)
    if isinstance(entry, MemoryEntry) and isinstance(original, MemoryEntry):
        return structs.replace(entry, scope=original.scope)
    return entry
