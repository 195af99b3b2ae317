"""Teams and their members."""

from dataclasses import asdict
from functools import partial

import click

from memtui.cli.common import here, json_option, open_store, say, say_json, tell
from memtui.cli.keys import with_passphrase
from memtui.errors import MemtuiError
from memtui.sharing import incoming, provenance
from memtui.sharing.teams import audience, membership, syncing
from memtui.sharing.teams.names import team_named
from memtui.store import Store
from memtui.store.sharing.records import Team
from memtui.text import ago, plural

team_option = click.option("--team", "team_name", metavar="NAME", help="If you are in several.")
_as = click.option("--as", "member", metavar="NAME", required=True, help="Your name in the team.")
_NEXT_SYNC = "at the next `memtui team sync`"


@click.group("team")
def team_command() -> None:
    """Share memory through a git repository."""


@team_command.command("create")
@click.argument("name")
@click.argument("address")
@_as
def create_command(name: str, address: str, member: str) -> None:
    """Start a team in the empty git repository at ADDRESS."""
    team = with_passphrase(partial(membership.create, open_store(), name, address, member))
    tell(f"Started {team.name}. Others join with `memtui team join {team.url} --as NAME`.")
    tell("Nothing of yours is shared until you run `memtui share`.")


@team_command.command("join")
@click.argument("address")
@_as
@click.option("--name", metavar="NAME", help="What to call the team here. Default: its own name.")
def join_command(address: str, member: str, name: str | None) -> None:
    """Join the team at ADDRESS, and sync."""
    store = open_store()

    def join(passphrase: str) -> syncing.Synced:
        return syncing.sync(store, membership.join(store, address, member, name, passphrase), here(store), passphrase)

    synced = with_passphrase(join)
    tell(f"Joined {synced.team}. Nothing of yours is shared until you run `memtui share`.")
    _report(synced)
    _point_to_review(store, [synced])


@team_command.command("sync")
@team_option
@json_option
def sync_command(team_name: str | None, as_json: bool) -> None:
    """Send what you share, and put what others share up for review."""
    store = open_store()
    teams = store.teams.all() if team_name is None else []
    done, failures = [], []
    for team in teams or [team_named(store, team_name)]:
        try:
            done.append(with_passphrase(partial(syncing.sync, store, team, here(store))))
        except MemtuiError as error:  # one team's trouble does not hold up the others
            failures.append(str(error))
    if as_json:
        say_json([{"team": s.team, **s.counts(), "left": s.has_left, "problems": s.problems} for s in done])
    for synced in [] if as_json else done:
        _report(synced)
    _point_to_review(store, done)
    if failures:
        raise MemtuiError("\n".join(failures))


@team_command.command("list")
@json_option
def list_command(as_json: bool) -> None:
    """List your teams."""
    teams = open_store().teams.all()
    if as_json:
        say_json([asdict(team) for team in teams])
    elif teams:
        say("\n".join(map(_line, teams)))
    else:
        tell("You are in no team. Start with `memtui team create` or `memtui team join`.")


@team_command.command("members")
@team_option
@json_option
def members_command(team_name: str | None, as_json: bool) -> None:
    """List a team's members, with the keys that you have pinned."""
    store = open_store()
    team = team_named(store, team_name)
    members = membership.members(store, team)
    if as_json:
        say_json([asdict(m) | {"you": m.name == team.member, "key_changed": m.has_new_key} for m in members])
    else:
        say("\n".join(f"{m.name:12} {m.key}  {membership.remark(team, m)}".rstrip() for m in members))


@team_command.command("shared")
@team_option
@json_option
def shared_command(team_name: str | None, as_json: bool) -> None:
    """List what you share in a team, and what you have approved from it."""
    store = open_store()
    shared = audience.shared(store, team_named(store, team_name))
    if as_json:
        say_json([{"key": key, "title": title, **asdict(sharing)} for key, title, sharing in shared])
    elif shared:
        say(
            "\n".join(f"{key:12} {s.owner or 'you':10} {title}  ({provenance.audience(s)})" for key, title, s in shared)
        )
    else:
        tell("Nothing yet. Share with `memtui share`.")


@team_command.command("add")
@click.argument("member")
@click.argument("key")
@team_option
def add_command(member: str, key: str, team_name: str | None) -> None:
    """List a member, or give one a new key. KEY is what their `memtui key show` prints."""
    store = open_store()
    added = membership.add_member(store, team_named(store, team_name), member, key)
    tell(f"{added.name} is listed {_NEXT_SYNC}. They need push access, and `memtui team join`.")


@team_command.command("remove")
@click.argument("member")
@team_option
def remove_command(member: str, team_name: str | None) -> None:
    """Take a member off the list."""
    store = open_store()
    membership.remove_member(store, team_named(store, team_name), member)
    tell(f"{member} is removed {_NEXT_SYNC}. {membership.AFTER_REMOVAL}")


@team_command.command("trust")
@click.argument("member")
@click.argument("key")
@team_option
def trust_command(member: str, key: str, team_name: str | None) -> None:
    """Confirm a member's changed key. Get KEY from them, not from the repository."""
    store = open_store()
    membership.trust(store, team_named(store, team_name), member, key)
    tell(f"What you share with {member} is encrypted to that key {_NEXT_SYNC}.")


@team_command.command("leave")
@team_option
@click.option("--now", is_flag=True, help="Without a sync: what you shared stays in the repository.")
def leave_command(team_name: str | None, now: bool) -> None:
    """Leave a team and withdraw what you shared. You keep what you approved."""
    store = open_store()
    membership.leave(store, team := team_named(store, team_name), now=now)
    tell(f"You have left {team.name}." if now else f"You leave {team.name} {_NEXT_SYNC}.")


def _line(team: Team) -> str:
    synced = f"synced {ago(team.synced_at)}" if team.synced_at else "not synced yet"
    return "\n  ".join([f"{team.name:12} {team.url}  {team.member}, {team.standing}, {synced}", *team.problems])


def _report(synced: syncing.Synced) -> None:
    say(synced.summary())
    for problem in synced.problems:
        tell(problem)


def _point_to_review(store: Store, done: list[syncing.Synced]) -> None:
    if any(synced.counts()["new"] or synced.counts()["changed"] for synced in done):
        tell("Review what arrived with `memtui`.")
    if incoming_items := incoming.waiting(store):
        tell(f"`memtui incoming list` has {plural(len(incoming_items), 'thing')} to decide.")
