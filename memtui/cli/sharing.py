"""Importing packs, sharing assets, and deciding on what others sent."""

from dataclasses import asdict
from pathlib import Path

import click

from memtui.cli.common import here, json_option, open_store, say, say_json, tell
from memtui.cli.teams import team_option
from memtui.deliver.connect.skills import install_skills
from memtui.sharing import incoming, provenance
from memtui.sharing.packs.importing import import_pack
from memtui.sharing.reception import Arrival
from memtui.sharing.teams import audience
from memtui.sharing.teams.names import team_named

_assets = click.argument("assets", metavar="ASSET...", nargs=-1, required=True)
_ids = click.argument("ids", metavar="ID...", nargs=-1, required=True)


@click.command("import")
@click.argument("path", type=click.Path(path_type=Path))
@click.option("--project", "only", metavar="NAME", help="Take only this project of the pack, into this folder's.")
@json_option
def import_command(path: Path, only: str | None, as_json: bool) -> None:
    """Put a memory pack's items up for review."""
    store = open_store()
    imported = import_pack(store, here(store), path, only=only)
    if as_json:
        say_json({arrival: imported.arrivals[arrival] for arrival in Arrival} | {"unmatched": imported.unmatched})
    tell(imported.summary())
    if imported.pages:
        tell("Pages wait in `memtui incoming list`; memories and Skills in the Inbox.")
    if imported.unmatched:
        tell("Import it again in such a project's folder, with --project NAME if it has another name here.")


@click.command("share")
@_assets
@click.option("--with", "readers", metavar="MEMBER...", multiple=True, help="Encrypted, for these members only.")
@team_option
def share_command(assets: tuple[str, ...], readers: tuple[str, ...], team_name: str | None) -> None:
    """Share with a team, at the next sync. An ASSET is memory:ID (or just ID), skill:ID or wiki:PATH."""
    store = open_store()
    # An empty --with must fail, and not share with everybody.
    names = [name.strip() for given in readers for name in given.split(",")]
    if readers:  # click gives an option one word, and the rest of `--with dev qa` to the assets
        names += [word for word in assets[1:] if not audience.ASSET.fullmatch(word)]
        assets = (assets[0], *filter(audience.ASSET.fullmatch, assets[1:]))
    project = here(store)
    for key in audience.share(store, team_named(store, team_name), project.id, assets, names):
        say(f"{key}  {provenance.audience(store.sharing.get(project.id, key))}")
    tell("Run `memtui team sync` to send it.")


@click.command("unshare")
@_assets
def unshare_command(assets: tuple[str, ...]) -> None:
    """Make shared assets private again."""
    store = open_store()
    say("\n".join(f"{key}  private" for key in audience.unshare(store, here(store).id, assets)))
    tell("The next `memtui team sync` withdraws it. The repository's history, and members who have it, keep it.")


@click.group("incoming")
def incoming_command() -> None:
    """Decide on conflicts, withdrawals, pages and changed keys from teams and packs."""


@incoming_command.command("list")
@json_option
def list_command(as_json: bool) -> None:
    """List what waits, in all projects."""
    incoming_items = incoming.waiting(open_store())
    if as_json:
        say_json([asdict(incoming_item) for incoming_item in incoming_items])
    elif incoming_items:
        say("\n".join(f"{incoming_item.id:16} {incoming_item.title}" for incoming_item in incoming_items))
    else:
        tell("Nothing waits here. New and changed memories and Skills are in the Inbox.")


@incoming_command.command("show")
@click.argument("incoming_id", metavar="ID")
@json_option
def show_command(incoming_id: str, as_json: bool) -> None:
    """Show one, with every text that it is about."""
    incoming_item = incoming.named(open_store(), incoming_id)
    if as_json:
        say_json(asdict(incoming_item))
        return
    say("\n\n".join([incoming_item.about, *(f"--- {side.whose}\n{side.text}" for side in incoming_item.sides)]))
    say(
        f"\naccept: {incoming_item.accepting}" + f"\ndecline: {incoming_item.declining}" * bool(incoming_item.declining)
    )


@incoming_command.command("accept")
@_ids
def accept_command(ids: tuple[str, ...]) -> None:
    """Take their text, approve the page, archive what was withdrawn, trust the key, or use this folder's project."""
    store = open_store()
    for incoming_item in [incoming.named(store, incoming_id) for incoming_id in dict.fromkeys(ids)]:
        incoming.accept(store, incoming_item, here(store))
        say(f"{incoming_item.id}  {incoming_item.accepting}")
    for problem in install_skills(store):
        tell(problem)


@incoming_command.command("decline")
@_ids
def decline_command(ids: tuple[str, ...]) -> None:
    """Keep what you have."""
    store = open_store()
    for incoming_item in [incoming.named(store, incoming_id) for incoming_id in dict.fromkeys(ids)]:
        incoming.decline(store, incoming_item)
        say(f"{incoming_item.id}  {incoming_item.declining}")
