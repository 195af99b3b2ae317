"""Starting, joining and leaving a team, and changing its member list. Only the first two touch the remote."""

import re
from dataclasses import replace

from memtui.errors import MemtuiError
from memtui.home import keys
from memtui.sharing.teams import layout
from memtui.sharing.teams.names import checked_name
from memtui.sharing.teams.repository import address, cloned
from memtui.store import Store
from memtui.store.sharing.records import Member, Standing, Team, Visibility, Wish

AFTER_REMOVAL = "They keep what they have read. Revoke their access to the repository too, or they can join again."

_MADE_BY_HOSTS = re.compile(r"(readme|licen[sc]e|\.git)[^/]*", re.IGNORECASE)


def create(store: Store, name: str, url: str, member: str, passphrase: str = "") -> Team:
    """Make an empty repository a team's, with the user as its first member."""
    name, url, member = checked_name(name), address(url), checked_name(member)
    _check_free(store, name, url)
    key = keys.public_key(passphrase)
    with cloned(url) as clone:
        if layout.TEAM_FILE in clone.files:
            raise MemtuiError(f"{url} is a team's already. Use `memtui team join`.")
        if not all(map(_MADE_BY_HOSTS.fullmatch, clone.files)):
            raise MemtuiError(f"{url} holds other files. Give a team an empty repository of its own.")
        first = {layout.TEAM_FILE: layout.team_file(name), layout.member_path(member): layout.member_file(key)}
        clone.push(first, member, f"Start the team {name}")
    return _enter(store, name, url, Member(member, key, key))


def join(store: Store, url: str, member: str, name: str | None = None, passphrase: str = "") -> Team:
    """The sync that should follow puts the user on the member list."""
    url, member = address(url), checked_name(member)
    key = keys.public_key(passphrase)
    with cloned(url) as clone:
        own_name, listed = layout.team_name(clone), layout.listed_keys(clone)
    if listed.get(member) not in (None, key):
        raise MemtuiError(
            f"The team has a member {member} with another key. Join under another name, import that key,"
            f" or have a member run `memtui team add {member} {key}`."
        )
    before = (team.name for team in store.teams.all(left_too=True) if team.url == url)
    name = next(before, None) or checked_name(name or own_name or "team")
    _check_free(store, name, url, rejoining=member)
    return _enter(store, name, url, Member(member, key, wish=Wish.ADD))


def leave(store: Store, team: Team, *, now: bool = False) -> None:
    """At the next sync, which withdraws what the user shared; or `now`, and the repository stays as it is."""
    with store.transaction():
        store.teams.set_standing(team.id, Standing.LEFT if now else Standing.LEAVING)
        for item in store.sharing.items_of(team.id) if now else []:
            if not item.owner:
                store.sharing.save_item(replace(item, visibility=Visibility.PRIVATE, readers=(), published=""))


def members(store: Store, team: Team) -> list[Member]:
    """As of the last sync, with the changes that wait for the next."""
    return [member for member in store.teams.members(team.id).values() if member.listed_key or member.wish]


def remark(team: Team, member: Member) -> str:
    wishes = {Wish.ADD: "added at the next sync", Wish.REMOVE: "removed at the next sync"}
    return "key changed" if member.has_new_key else wishes.get(member.wish, "you" * (member.name == team.member))


def add_member(store: Store, team: Team, name: str, key: str) -> Member:
    """Or give a member a new key. It is pinned here at once, and listed at the next sync."""
    known = store.teams.members(team.id).get(name := checked_name(name))
    member = Member(name, layout.checked_key(key), known.listed_key if known else "", Wish.ADD)
    store.teams.save_member(team.id, member)
    return member


def remove_member(store: Store, team: Team, name: str) -> None:
    member = member_named(store, team, name)
    if member.name == team.member:
        raise MemtuiError("That is you. Use `memtui team leave`.")
    with store.transaction():
        store.teams.save_member(team.id, replace(member, wish=Wish.REMOVE))
        store.sharing.drop_reader(team.id, member.name)  # for good, even if they join again


def trust(store: Store, team: Team, name: str, key: str) -> None:
    """Pin the key that the list now gives for a member. `key` is that key as they told it to the user."""
    member = member_named(store, team, name)
    if layout.checked_key(key) != member.listed_key:
        raise MemtuiError(f"The member list gives {member.name} another key. Ask them, and sync again.")
    store.teams.save_member(team.id, replace(member, key=member.listed_key))


def member_named(store: Store, team: Team, name: str) -> Member:
    active = {member.name: member for member in members(store, team) if member.is_active}
    if name.lower() not in active:
        raise MemtuiError(f"{team.name} has no member {name!r}. Sync, or choose from: {', '.join(active)}.")
    return active[name.lower()]


def _check_free(store: Store, name: str, url: str, rejoining: str = "") -> None:
    for team in store.teams.all(left_too=True):
        if team.url == url and team.standing is not Standing.LEFT and team.member != rejoining:
            raise MemtuiError(f"You are {team.member} in that team, {team.name}. Use `memtui team sync`.")
        if team.name == name and team.url != url:
            raise MemtuiError(f"You have had another team called {name}. Choose another name (to join: --name).")


def _enter(store: Store, name: str, url: str, member: Member) -> Team:
    with store.transaction():
        team = store.teams.join(name, url, member.name)
        store.teams.save_member(team.id, member)
    return team
