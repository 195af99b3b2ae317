"""The library: memories, Skills, Wiki pages and CodeGraphs, seen alike."""

from dataclasses import asdict

import click

from memtui.cli.common import all_projects_option, here, json_option, open_store, project_filter, say, say_json, tell
from memtui.review import assets
from memtui.review.effect import effect_of
from memtui.store import Store
from memtui.store.memory.assets import Asset
from memtui.store.sharing.records import Sharing
from memtui.text import ago, day, diff_lines, one_line

_key = click.argument("name", metavar="ASSET")


@click.group("assets")
def assets_command() -> None:
    """List the memories, Skills and pages that agents can get, with their use and versions."""


@assets_command.command("list")
@click.argument("words", nargs=-1)
@all_projects_option
@json_option
def list_command(words: tuple[str, ...], all_projects: bool, as_json: bool) -> None:
    """List assets, the last used first. WORDS narrow by title, type, status, owner or visibility."""
    store = open_store()
    project_id = project_filter(store, all_projects)
    found, sharing = assets.browse(store, project_id, " ".join(words)), store.sharing.of(project_id)
    if as_json:
        say_json([_record(store, asset, sharing.get((asset.project_id, asset.key), Sharing())) for asset in found])
        return
    for asset in found:
        say(f"{asset.key:14} {asset.status:10} v{asset.version:<3} {asset.uses:>4} uses  {one_line(asset.title, 70)}")
    if not found:
        tell("No such assets here. Run `memtui sync`, or add --all-projects.")


@assets_command.command("show")
@_key
@json_option
def show_command(name: str, as_json: bool) -> None:
    """Show an asset: who gets it, whether it worked, and its versions as diffs."""
    store = open_store()
    asset = assets.find(store, here(store).id, name)
    sharing, versions = store.sharing.get(asset.project_id, asset.key), assets.versions(store, asset)
    effect = effect_of(store, asset.number) if asset.type == "memory" else None
    if as_json:
        more = {"versions": [each._asdict() for each in versions]}
        verdict = {"effect": asdict(effect) | {"worked": effect.worked} if effect else None}
        say_json(_record(store, asset, sharing) | more | verdict)
        return
    say(f"{one_line(asset.title)}\n")
    for label, text in assets.facts(store, asset, sharing).items():
        say(f"{label:12}{text}")
    if effect:
        say(f"\nDid it work? {effect.verdict}")
        for repeat in effect.repeats:
            say(f"  {ago(repeat.evidence.at)}: {one_line(repeat.evidence.quote, 100)}")
    for before, version in zip([None, *versions], versions, strict=False):
        say(f"\nv{version.number}  {day(version.at) if version.at else ''}  {version.change}")
        say("\n".join(diff_lines(before.text, version.text, 1)) if before else one_line(version.text, 200))


@assets_command.command("revert")
@_key
@click.argument("version", type=int)
def revert_command(name: str, version: int) -> None:
    """Go back to what VERSION of a memory or a Skill said."""
    store = open_store()
    assets.revert(store, assets.find(store, here(store).id, name), version)
    tell(f"Reverted to version {version}. `memtui undo` takes that back.")


def _record(store: Store, asset: Asset, sharing: Sharing) -> dict[str, object]:
    return {
        "key": asset.key, "type": asset.type, "title": asset.title, "project_id": asset.project_id,
        "owner": sharing.owner or None, "version": asset.version, "status": asset.status,
        "visibility": sharing.visibility, "uses": asset.uses, "last_used": asset.last_used or None,
        "bindings": assets.given_to(store, asset),
    }  # fmt: skip
