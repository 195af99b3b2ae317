"""Loadouts: which assets each agent or role gets."""

from collections.abc import Sequence

import click

from memtui.cli.common import here, json_option, open_store, say, say_json, tell
from memtui.core.asset_keys import typed_key
from memtui.core.loadouts import HIGHEST, USUAL, Loadout
from memtui.errors import MemtuiError
from memtui.review import assets, loadouts
from memtui.store import Store
from memtui.text import one_line

_name = click.argument("name")
_entries = click.argument("entries", metavar="ASSET...", nargs=-1, required=True)
_budget = click.option("--budget", type=int, metavar="TOKENS", help="For its packs; 0 for the usual one.")
_agents = click.option("--agent", "agents", multiple=True, metavar="NAME", help="Such as claude or codex.")
_roles = click.option("--role", "roles", multiple=True, metavar="NAME", help="Such as scout, builder or reviewer.")


@click.group("loadouts")
def loadouts_command() -> None:
    """Choose what each agent or role gets.

    An ASSET is a key from `memtui assets list`, or a set that takes in later assets too: memories, preferences,
    conventions, constraints, decisions, facts, skills, wiki, code, history.
    """


@loadouts_command.command("list")
@json_option
def list_command(as_json: bool) -> None:
    """List the loadouts."""
    store = open_store()
    every = store.loadouts.all()
    if as_json:
        say_json([_record(store, loadout) for loadout in every])
    elif every:
        say("\n".join(_line(store, loadout) for loadout in every))
    else:
        tell("There are none, so every agent gets everything. Make one with `memtui loadouts create`.")


@loadouts_command.command("show")
@_name
@json_option
def show_command(name: str, as_json: bool) -> None:
    """Show a loadout's entries, with their priorities."""
    store = open_store()
    _show(store, store.loadouts.named(name), as_json)


@loadouts_command.command("create")
@_name
@click.argument("entries", metavar="[ASSET]...", nargs=-1)
@_budget
@json_option
def create_command(name: str, entries: tuple[str, ...], budget: int | None, as_json: bool) -> None:
    """Make a loadout."""
    store = open_store()
    _show(store, loadouts.create(store, name, _keys(store, entries), budget or 0), as_json)


@loadouts_command.command("add")
@_name
@_entries
@click.option("--priority", type=int, default=USUAL, help=f"1 to {HIGHEST}, the higher first; 0 keeps it out of a set.")
@json_option
def add_command(name: str, entries: tuple[str, ...], priority: int, as_json: bool) -> None:
    """Put assets into a loadout, or change their priority."""
    store = open_store()
    _show(store, loadouts.set_priority(store, store.loadouts.named(name), _keys(store, entries), priority), as_json)


@loadouts_command.command("remove")
@_name
@_entries
@json_option
def remove_command(name: str, entries: tuple[str, ...], as_json: bool) -> None:
    """Take entries out of a loadout."""
    store = open_store()
    loadout = store.loadouts.named(name)
    keys = [typed_key(entry) for entry in entries]
    if absent := next((key for key in keys if key not in loadout.priorities), None):
        raise MemtuiError(f"{loadout.name} has no entry {absent}. To keep it out of a set, add it with --priority 0.")
    _show(store, loadouts.set_priority(store, loadout, keys, None), as_json)


@loadouts_command.command("edit")
@_name
@click.option("--name", "new_name", metavar="NAME", help="Its new name.")
@_budget
@json_option
def edit_command(name: str, new_name: str | None, budget: int | None, as_json: bool) -> None:
    """Rename a loadout, or change its budget."""
    store = open_store()
    _show(store, loadouts.edit(store, store.loadouts.named(name), name=new_name, budget=budget), as_json)


@loadouts_command.command("bind")
@_name
@_agents
@_roles
def bind_command(name: str, agents: tuple[str, ...], roles: tuple[str, ...]) -> None:
    """Give agents or roles this loadout, and nothing else."""
    store = open_store()
    loadouts.bind(store, loadout := store.loadouts.named(name), _holders(agents, roles))
    say(_line(store, loadout))


@loadouts_command.command("unbind")
@_agents
@_roles
def unbind_command(agents: tuple[str, ...], roles: tuple[str, ...]) -> None:
    """Give agents or roles everything again."""
    loadouts.bind(open_store(), None, _holders(agents, roles))
    tell("Unbound.")


@loadouts_command.command("delete")
@_name
def delete_command(name: str) -> None:
    """Delete a loadout. Its assets stay."""
    store = open_store()
    loadouts.delete(store, store.loadouts.named(name))
    tell("Deleted: whoever had it gets everything again. `memtui undo` takes that back.")


def _keys(store: Store, entries: Sequence[str]) -> list[str]:
    return [entry if entry in loadouts.SETS else assets.find(store, here(store).id, entry).key for entry in entries]


def _holders(agents: Sequence[str], roles: Sequence[str]) -> list[str]:
    if not agents and not roles:
        raise MemtuiError("Nobody is named. Add --agent or --role.")
    return [*map(loadouts.agent, agents), *map(loadouts.role, roles)]


def _show(store: Store, loadout: Loadout, as_json: bool) -> None:
    if as_json:
        say_json(_record(store, loadout))
        return
    say(_line(store, loadout))
    titles = {asset.key: asset.title for asset in store.assets.of(None) if asset.key not in loadouts.SETS}
    for key, priority in sorted(loadout.priorities.items(), key=lambda entry: -entry[1]):
        say(f"{priority or 'out':>5}  {key:14} {one_line(titles.get(key, ''), 60)}".rstrip())


def _line(store: Store, loadout: Loadout) -> str:
    holders = ", ".join(map(loadouts.title, loadouts.holders(store, loadout))) or "nobody yet"
    return f"{loadout.name}: for {holders}" + f", within {loadout.budget:,} tokens" * bool(loadout.budget)


def _record(store: Store, loadout: Loadout) -> dict[str, object]:
    return {
        "name": loadout.name,
        "budget": loadout.budget or None,
        "priorities": loadout.priorities,
        "bound_to": loadouts.holders(store, loadout),
    }
