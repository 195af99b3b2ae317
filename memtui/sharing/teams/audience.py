"""Who may read an asset. Nothing leaves this machine before the next sync."""

import re
from collections.abc import Sequence
from dataclasses import replace
from typing import NamedTuple

from memtui.core.asset_keys import numbered, page_key, page_path, type_of
from memtui.errors import MemtuiError
from memtui.records import Status
from memtui.sharing import assets, entries
from memtui.sharing.edits import in_force, is_untied, merged
from memtui.sharing.entries import Entry
from memtui.sharing.packs.exporting import new_uid, own_revision
from memtui.sharing.teams.membership import member_named
from memtui.store import Store
from memtui.store.sharing.records import Item, Sharing, Standing, Team, Visibility
from memtui.wiki.reading import read_page

ASSET = re.compile(r"code|\d+|\w+:.*")  # roughly: enough to tell one from a member's name


class Shared(NamedTuple):
    key: str
    title: str
    sharing: Sharing


def share(store: Store, team: Team, project_id: int, names: Sequence[str], readers: Sequence[str] = ()) -> list[str]:
    """With the whole team, or with just these `readers` in place of any before. Returns the assets' keys."""
    if team.standing is not Standing.MEMBER:
        raise MemtuiError(f"You are leaving {team.name}. Join it again first.")
    chosen = [member_named(store, team, name) for name in readers]
    if doubtful := next((member.name for member in chosen if member.has_new_key), None):
        raise MemtuiError(f"{doubtful}'s key has changed. Ask them for it, then `memtui team trust {doubtful} KEY`.")
    others = tuple(sorted({member.name for member in chosen} - {team.member}))
    with store.transaction():
        change = store.changes.begin("Shared")
        found = dict(_asset(store, project_id, name) for name in names)
        for key, home in found.items():
            item = _item(store, team, home, key)
            for orphan in (other for other in _items(store, home, key) if other.withdrawal):
                store.sharing.settle_withdrawal(orphan.id, change)
            store.sharing.set_audience(item.id, Visibility.RESTRICTED if chosen else Visibility.TEAM, others, change)
    return list(found)


def unshare(store: Store, project_id: int, names: Sequence[str]) -> list[str]:
    with store.transaction():
        change = store.changes.begin("Unshared")
        found = dict(_asset(store, project_id, name) for name in names)
        for key, home in found.items():
            _check_own(key, store.sharing.get(home, key))
            sent = [item for item in _items(store, home, key) if item.visibility is not Visibility.PRIVATE]
            if not sent:
                raise MemtuiError(f"{key} is private already. See `memtui team shared` for what is not.")
            for item in (item for item in sent if not item.owner):
                store.sharing.set_audience(item.id, Visibility.PRIVATE, (), change)
    return list(found)


def shared(store: Store, team: Team) -> list[Shared]:
    """What the user shares in the team, and what they have taken from it."""
    found = []
    for item in store.sharing.items_of(team.id):
        current = in_force(store.sharing.revisions(item.id))
        if current and item.visibility is not Visibility.PRIVATE and not item.withdrawal:
            page = store.sharing.page(current.page_id) if current.page_id else None
            title = page.path if page else entries.title(assets.as_held(store, current)[1])
            sharing = Sharing(item.owner, item.visibility, team.name, item.readers, current.source)
            found.append(Shared(store.sharing.key(item, current), title, sharing))
    return found


def _asset(store: Store, project_id: int, name: str) -> tuple[str, int]:
    """The key and the project of what the user named."""
    if name == "code":
        raise MemtuiError("A CodeGraph is rebuilt from the repository. Teammates get it with `memtui code index`.")
    if type_of(name) == "wiki":
        is_tied = store.sharing.held_by(project_id, name)  # even if its file is gone
        return name if is_tied else page_key(read_page(store, project_id, page_path(name)).page.path), project_id
    if not (found := numbered(name)):
        raise MemtuiError(f"{name!r} names no asset. Write memory:ID, skill:ID or wiki:PATH.")
    kind, number = found
    return f"{kind}:{number}", (store.skills if kind == "skill" else store.memories).get(number).project_id


def _items(store: Store, project_id: int, key: str) -> list[Item]:
    """Those that it holds a text of, and the user's own that say the same, as after a restore."""
    held = {revision.item_id for revision in store.sharing.held_by(project_id, key)}
    return [
        item
        for item in store.sharing.teams_with(project_id, key)
        if item.id in held or (not item.owner and is_untied(store.sharing.revisions(item.id)))
    ]


def _item(store: Store, team: Team, project_id: int, key: str) -> Item:
    """The asset's item in this team, new if need be. Its id is not the one in packs, which others may have imported."""
    sharing = assets.ownership(store, project_id, key)
    owner = store.teams.members(team.id).get(sharing.owner)
    is_orphan = sharing.team == team.name and sharing.visibility is Visibility.TEAM and owner and not owner.is_active
    if not is_orphan:
        _check_own(key, sharing)
    if sharing.team not in ("", team.name):
        raise MemtuiError(f"{key} is shared in {sharing.team}. An asset has one team: unshare it first.")
    digest = assets.portable(store, project_id, _entry(store, project_id, key)).digest
    for item in _items(store, project_id, key):
        # Readers have pinned its owner, so one who came back under another name starts a new item.
        is_own = not item.owner and any(team.member in r.edits for r in store.sharing.revisions(item.id))
        if is_own and item.team_id == team.id:
            break
    else:
        item = store.sharing.add_item(Item(new_uid(), team.id, project_id))
    if not (revisions := store.sharing.revisions(item.id)) or is_untied(revisions):
        edits = merged(revision.edits for revision in revisions)
        edits[team.member] = edits.get(team.member, 0) + 1
        revision = own_revision(store, item, project_id, key, digest)
        store.sharing.add_revision(replace(revision, author=team.member, edits=edits))
    return item


def _entry(store: Store, project_id: int, key: str) -> Entry:
    match numbered(key):
        case "memory", number:
            _check_approved(key, (memory := store.memories.get(number)).status)
            return assets.of_memory(store, memory)
        case "skill", number:
            _check_approved(key, (skill := store.skills.get(number)).status)
            return assets.of_skill(store, skill, skill.procedure, store.skill_files.of(skill))
    return assets.of_page(store, project_id, page_path(key))


def _check_approved(key: str, status: Status) -> None:
    if status is not Status.APPROVED:
        raise MemtuiError(f"{key} is {status}, and only what is approved is shared. Approve it first.")


def _check_own(key: str, sharing: Sharing) -> None:
    if sharing.owner:
        raise MemtuiError(f"{key} is {sharing.owner}'s, and only its owner decides who reads it. Ask them.")
