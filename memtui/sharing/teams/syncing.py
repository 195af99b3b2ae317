"""`team sync`: read the repository, put what is new up for review, and push the user's side."""

import functools
import itertools
from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass, field, replace

from pyrage.x25519 import Identity

from memtui.errors import MemtuiError
from memtui.home import keys
from memtui.records import Project
from memtui.sharing.reception import Arrival
from memtui.sharing.teams import layout, membership
from memtui.sharing.teams.publishing import Plan, Publisher
from memtui.sharing.teams.receiving import Received, Receiver
from memtui.sharing.teams.repository import Clone, PushRefusedError, cloned
from memtui.store import Store
from memtui.store.sharing.records import Member, Standing, Team, Visibility, Wish
from memtui.wiki import shared_pages
from memtui.wiki.index import refresh

_MOST_TRIES = 6


@dataclass
class Synced:
    team: str
    received: Received = field(default_factory=Received)
    sent: int = 0
    taken_back: int = 0
    has_left: bool = False
    problems: list[str] = field(default_factory=list)

    def counts(self) -> dict[str, int]:
        new, changed = (self.received.arrivals[arrival] for arrival in (Arrival.NEW, Arrival.CHANGED))
        received = {"new": new, "changed": changed, "withdrawn": self.received.withdrawn}
        return received | {"sent": self.sent, "taken_back": self.taken_back}

    def summary(self) -> str:
        if self.has_left:
            return f"You have left {self.team}."
        words = [f"{count:,} {name.replace('_', ' ')}" for name, count in self.counts().items() if count]
        return f"{self.team}: {', '.join(words) or 'up to date'}."


def sync(store: Store, team: Team, folder: Project, passphrase: str = "") -> Synced:
    """Teammates' global memories are filed under `folder`. What was received stays, even if the push then fails."""
    synced, secret_key = Synced(team.name), functools.cache(lambda: keys.secret_key(passphrase))
    _read_shared_pages_again(store, team)
    try:
        refused_at = None
        for attempt in itertools.count(1):
            with cloned(team.url) as clone:
                try:
                    _exchange(store, store.teams.get(team.id), clone, folder, secret_key, synced)
                    break
                except PushRefusedError:
                    if clone.head == refused_at or attempt == _MOST_TRIES:  # nobody was in the way, or always somebody
                        raise
                    refused_at = clone.head
    except MemtuiError as error:
        if not isinstance(error, keys.PassphraseNeededError):
            store.teams.note_sync(team.id, [str(error)], succeeded=False)
        raise
    store.teams.note_sync(team.id, synced.problems, succeeded=True)
    shared_pages.mirror(store)
    return synced


def _exchange(
    store: Store, team: Team, clone: Clone, folder: Project, secret_key: Callable[[], Identity], synced: Synced
) -> None:
    layout.team_name(clone)
    listed = layout.listed_keys(clone)
    if team.standing is not Standing.MEMBER:
        _leave(store, team, clone, is_listed=team.member in listed)
        synced.has_left = True
        return
    with store.transaction():
        members, problems = _read_members(store, team, listed)
    contents = layout.contents(clone, [member.name for member in members if member.is_active], secret_key)
    with store.transaction():
        Receiver(store, team, contents, folder, synced.received).run()
    plan = Publisher(store, team, contents).plan()
    wished = [m for m in members if m.wish or (m.name == team.member and listed.get(m.name) is None)]
    if changes := plan.changes | _member_changes(wished, listed):
        clone.push(changes, team.member, f"Sync by {team.member}")
    with store.transaction():
        _record(store, team, plan, wished)
    synced.sent, synced.taken_back = len(plan.sent), len(plan.withdrawn)
    synced.problems = problems + contents.problems


def _read_members(store: Store, team: Team, listed: dict[str, str | None]) -> tuple[list[Member], list[str]]:
    """A key is pinned when it is first seen."""
    known, problems = store.teams.members(team.id), []
    if team.member not in listed and known[team.member].wish is not Wish.ADD:
        raise MemtuiError(f"You are no longer a member of {team.name}. Ask to be added, or `memtui team leave --now`.")
    for name in sorted(known.keys() | listed.keys()):
        if (key := listed.get(name, "")) is None:
            problems.append(f"Skipped {layout.member_path(name)}, which is damaged. The next sync by {name} mends it.")
            continue
        known[name] = member = replace(known.get(name) or Member(name, key), listed_key=key)
        store.teams.save_member(team.id, member)
        if not member.is_active:
            store.sharing.drop_reader(team.id, name)
        elif member.has_new_key and name == team.member:
            problems.append(
                f"The list gives you another key. If it is not yours: `memtui team add {name} {member.key}`."
            )
        elif member.has_new_key:
            problems.append(f"{name}'s key has changed. Ask them for it, then `memtui team trust {name} KEY`.")
    return list(known.values()), problems


def _member_changes(wished: list[Member], listed: dict[str, str | None]) -> dict[str, bytes | None]:
    changes: dict[str, bytes | None] = {}
    for member in wished:
        if member.wish is Wish.REMOVE:
            changes |= _without(member.name) if member.name in listed else {}
        elif listed.get(member.name) != member.key:
            changes[layout.member_path(member.name)] = layout.member_file(member.key)
    return changes


def _without(name: str) -> dict[str, bytes | None]:
    return {layout.member_path(name): None, f"packs/{name}": None}


def _record(store: Store, team: Team, plan: Plan, wished: list[Member]) -> None:
    """Only what was pushed: the user may have shared more, or changed the list again, in the meantime."""
    for pushed in plan.sent + plan.withdrawn + plan.gone:
        store.sharing.save_item(
            replace(store.sharing.item(pushed.id), published=pushed.published, written=pushed.written)
        )
    now = store.teams.members(team.id)
    for member in (member for member in wished if now[member.name] == member):
        store.teams.save_member(team.id, Member(member.name, member.key, member.key * (member.wish is not Wish.REMOVE)))


def _leave(store: Store, team: Team, clone: Clone, *, is_listed: bool) -> None:
    own = {item.uid for item in store.sharing.items_of(team.id) if not item.owner}
    if is_listed:
        clone.push(
            dict.fromkeys(layout.paths_of(clone, own)) | _without(team.member), team.member, f"{team.member} leaves"
        )
    membership.leave(store, team, now=True)


def _read_shared_pages_again(store: Store, team: Team) -> None:
    own = (i for i in store.sharing.items_of(team.id) if not i.owner and i.visibility is not Visibility.PRIVATE)
    with_pages = {item.project_id for item in own if any(r.page_id for r in store.sharing.revisions(item.id))}
    for project_id in filter(None, with_pages):
        with suppress(MemtuiError):  # its folder is gone, and the Wiki has the page as it was
            refresh(store, store.projects.get(project_id))
