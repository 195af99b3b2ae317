"""The first half of a sync: what the repository says, put up for review."""

from collections import Counter
from contextlib import suppress
from dataclasses import dataclass, field, replace

from memtui.errors import MemtuiError
from memtui.records import Project, Status
from memtui.sharing import assets
from memtui.sharing.edits import covers, follows, in_force, is_forgotten, is_untied, merged
from memtui.sharing.entries import Entry, PageEntry, is_global
from memtui.sharing.reception import Arrival, Reception
from memtui.sharing.teams.layout import WITHDRAWN, Contents, Offer, pack_path
from memtui.store import Store
from memtui.store.sharing.records import ELSEWHERE, Item, Revision, Team, Visibility, Withdrawal


@dataclass
class Received:
    arrivals: Counter[Arrival] = field(default_factory=Counter)
    withdrawn: int = 0


class Receiver:
    """Within a transaction. To run it again on the same contents changes nothing."""

    def __init__(self, store: Store, team: Team, contents: Contents, folder: Project, received: Received) -> None:
        self._store, self._team, self._contents, self._folder, self._received = store, team, contents, folder, received
        self._change = store.changes.begin(f"Synced {team.name}", undoable=False)
        self._reception = Reception(store, self._change, folder, undoable=False)
        self._homes: dict[tuple[str, str], int | None] = {
            (p.name, p.remote): p.project_id for p in store.teams.projects(team.id) if p.project_id
        }
        self._unmatched = Counter[tuple[str, str]]()

    def run(self) -> None:
        known = {item.uid: item for item in self._store.sharing.items_of(self._team.id)}
        for uid in sorted(known.keys() | self._contents.offers.keys()):
            self._store.let_others_write()
            offers = self._contents.offers.get(uid, {})
            if item := known.get(uid) or self._new_item(uid, offers):
                self._note_own_edit(item, offers)
                item = self._follow_owner(item, offers) if item.owner else self._follow_self(item, offers)
                if not item.owner or item.owner in offers:
                    self._take_latest(item, offers)
                if (own := offers.get(self._team.member)) and item.written not in (own.written, ELSEWHERE):
                    self._store.sharing.save_item(replace(item, written=own.written))
                if own and not item.owner and item.visibility is not Visibility.PRIVATE:
                    self._tell_if_untied(item)
        self._store.teams.set_waiting(self._team.id, self._unmatched)

    def _new_item(self, uid: str, offers: dict[str, Offer]) -> Item | None:
        """Its owner is pinned now, as a key is."""
        claims = [offer for offer in offers.values() if offer.author == offer.owner]
        if len(claims) > 1:
            names = " and ".join(offer.author for offer in claims)
            self._contents.problems.append(f"Skipped the item {uid}, which {names} both claim. Remove the false file.")
        if len(claims) != 1 or (project_id := self._home(claims[0].entry)) is None:
            return None
        first = claims[0]
        item = Item(uid, self._team.id, project_id, first.owner, first.visibility, first.readers)
        if first.owner == self._team.member:  # from another machine of the user's
            item = replace(item, owner="", published=ELSEWHERE)
        return self._store.sharing.add_item(item)

    def _tell_if_untied(self, item: Item) -> None:
        """It is not tied unasked: anybody who can push could then have a private asset's later edits sent."""
        if is_untied(revisions := self._store.sharing.revisions(item.id)):
            key = self._store.sharing.key(item, revisions[-1])
            self._contents.problems.append(
                f"The team has what {key} says, from before a restore or from another machine of yours."
                f" `memtui share {key}` keeps that in step, and `memtui unshare {key}` withdraws it."
            )

    def _home(self, entry: Entry) -> int | None:
        if is_global(entry) or not entry.project:
            return self._folder.id
        place = entry.project, entry.remote
        if place not in self._homes:
            project = assets.matching_project(self._store, *place)
            self._homes[place] = project.id if project else None
        if self._homes[place] is None:
            self._unmatched[place] += 1
        return self._homes[place]

    def _note_own_edit(self, item: Item, offers: dict[str, Offer]) -> None:
        """Count the user's edit, and the revisions that they have decided on, into the text in force."""
        revisions, me = self._store.sharing.revisions(item.id), self._team.member
        if (before := in_force(revisions)) is None:
            return
        current = before
        with suppress(MemtuiError):  # it cannot travel as it is, which publishing reports
            if (digest := assets.held(self._store, current).digest) != current.kept:
                mine = [offers[me].edits] if me in offers and item.owner else []
                count = merged([*mine, *(r.edits for r in revisions if r.status is not Status.PENDING)]).get(me, 0)
                current = replace(current, digest=digest, kept=digest, author=me, edits=current.edits | {me: count + 1})
        decided = merged([current.edits, *(r.edits for r in revisions if r.status is not Status.PENDING)])
        if not item.owner or me in decided:
            current = replace(current, edits=decided)
        if current != before:
            self._store.sharing.save_revision(current)

    def _follow_owner(self, item: Item, offers: dict[str, Offer]) -> Item:
        store, revisions = self._store, self._store.sharing.revisions(item.id)
        if (offer := offers.get(item.owner)) is None:
            if item.withdrawal or self._contents.is_damaged(item.owner, item.uid):
                return item
            for revision in revisions:
                self._take_back(revision)
            is_used = in_force(revisions) is not None
            self._received.withdrawn += is_used
            return store.sharing.save_item(
                replace(item, withdrawal=Withdrawal.WAITING if is_used else Withdrawal.SETTLED)
            )
        for revision in revisions if item.withdrawal and not is_forgotten(revisions) else []:
            if revision.status is Status.ARCHIVED:  # for being withdrawn, which it no longer is
                store.sharing.pass_over(revision.id, self._change)
        # Anybody who can push can write a plain file under the owner's name, but only a reader knows the text.
        is_proven = any(revision.digest == offer.entry.digest for revision in revisions)
        if offer.visibility is Visibility.RESTRICTED or is_proven:
            item = replace(item, visibility=offer.visibility, readers=offer.readers)
        return store.sharing.save_item(replace(item, withdrawal=Withdrawal.NONE))

    def _follow_self(self, item: Item, offers: dict[str, Offer]) -> Item:
        """Another machine of the user's can narrow who reads an item, but never widen it."""
        me, narrowed = self._team.member, item
        if not item.published or item.visibility is Visibility.PRIVATE:
            return item
        if me not in offers and pack_path(me, item.uid, WITHDRAWN) in self._contents.paths.get(item.uid, ()):
            narrowed = replace(item, visibility=Visibility.PRIVATE, readers=(), published="", written=ELSEWHERE)
        elif (offer := offers.get(me)) and offer.written != item.written and offer.visibility is Visibility.RESTRICTED:
            readers = tuple(r for r in offer.readers if item.visibility is Visibility.TEAM or r in item.readers)
            narrowed = replace(item, visibility=Visibility.RESTRICTED, readers=readers)
        if (narrowed.visibility, narrowed.readers) != (item.visibility, item.readers):
            key = self._store.sharing.key(item, in_force(self._store.sharing.revisions(item.id)))
            self._contents.problems.append(
                f"Your item {key} was withdrawn or restricted from elsewhere. If that was not you, share it again."
            )
        return self._store.sharing.save_item(narrowed)

    def _take_latest(self, item: Item, offers: dict[str, Offer]) -> None:
        """Every text that no other one follows: more than one is a conflict."""
        store, owner = self._store, item.owner or self._team.member
        kind = type(offers[owner].entry) if owner in offers else None
        if not item.owner and (current := in_force(store.sharing.revisions(item.id))):
            with suppress(MemtuiError):
                kind = type(assets.held(store, current))
        fitting = [o for o in offers.values() if type(o.entry) is kind and (o.author == owner or kind is not PageEntry)]
        latest = [o for o in fitting if not any(follows(other, o, owner) for other in fitting if other is not o)]
        for offer in latest:
            current = in_force(store.sharing.revisions(item.id))
            if offer.written != item.written and (not current or _is_news(offer, current, owner)):
                source = f"{offer.author} in the team {self._team.name}"
                arrival = self._reception.receive(
                    item, offer.entry, author=offer.author, source=source, edits=offer.edits
                )
                self._received.arrivals[arrival] += 1
        offered = {offer.entry.digest for offer in latest}
        for revision in store.sharing.revisions(item.id):
            # Between two machines of the user's own, neither has the last word: `item.owner` is "" then.
            if revision.digest not in offered and any(follows(offer, revision, item.owner) for offer in latest):
                self._take_back(revision)

    def _take_back(self, revision: Revision) -> None:
        """If it is still a proposal. Never reviewed, it may come again."""
        if revision.status is Status.PENDING and self._reception.retire(revision):
            self._store.sharing.pass_over(revision.id, self._change)


def _is_news(offer: Offer, current: Revision, owner: str) -> bool:
    return not covers(current.edits, offer.edits) or follows(offer, current, owner)
