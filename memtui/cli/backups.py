"""Backups and snapshots."""

import sys
from pathlib import Path

import click
from click.core import ParameterSource

from memtui.cli.common import json_option, open_store, say, say_json, tell
from memtui.core import locations
from memtui.errors import MemtuiError
from memtui.maintenance import backups, restoring
from memtui.store.maintenance.database_file import megabytes
from memtui.store.maintenance.snapshots import Snapshot, Snapshots
from memtui.text import ago


def confirm(question: str, yes: bool) -> None:
    if not yes and not sys.stdin.isatty():
        raise MemtuiError("Nothing was changed. Run this in a terminal, or add --yes.")
    if not yes and not click.confirm(question, err=True):
        raise MemtuiError("Nothing was changed.")


@click.command("backup")
@click.argument("path", type=click.Path(path_type=Path))
@click.option("--encrypt", is_flag=True, help="To your key, with age.")
def backup_command(path: Path, encrypt: bool) -> None:
    """Write the store and the settings to one file."""
    from memtui.cli.keys import with_passphrase  # `keyring` is slow to import

    store = open_store()
    written = with_passphrase(lambda passphrase: backups.back_up(store, path, encrypt=encrypt, passphrase=passphrase))
    tell(f"Backed up to {written} ({megabytes(written.stat().st_size)}).")
    if encrypt:
        tell(backups.KEY_WARNING)


@click.command("restore")
@click.argument("name", metavar="PATH", required=False)
@click.option("--empty", is_flag=True, help="In place of PATH: start again with nothing.")
@click.option("--yes", is_flag=True, help="Do not ask.")
def restore_command(name: str | None, empty: bool, yes: bool) -> None:
    """Replace the store with a backup, or with a snapshot by its name."""
    from memtui.cli.keys import with_passphrase

    if bool(name) == empty:
        raise click.UsageError("Give a backup's path, or a name from `memtui snapshots`, or --empty.")
    source = restoring.source_named(name) if name else None

    def ask(contents: str) -> None:
        confirm(f"Replace the store with one of {contents}?", yes)

    is_named = click.get_current_context().find_root().get_parameter_source("profile") is ParameterSource.COMMANDLINE
    restored = with_passphrase(lambda passphrase: restoring.restore(source, passphrase, ask, any_profile=is_named))
    tell("\n".join(restored.sentences()))


@click.group("snapshots", invoke_without_command=True)
@json_option
@click.pass_context
def snapshots_command(ctx: click.Context, as_json: bool) -> None:
    """List the snapshots, or take one."""
    if ctx.invoked_subcommand:
        return
    snapshots = Snapshots(Path(locations.database()))  # the store itself may be damaged
    found = snapshots.all()
    if as_json:
        say_json(list(map(_record, found)))
    else:
        for snapshot in found:
            say(f"{snapshot.name:28}{megabytes(snapshot.size):>12}  {ago(snapshot.at)}")
        tell("Go back to one with `memtui restore NAME`." if found else "None yet. Run `memtui snapshots take`.")
    if problem := snapshots.problem():
        tell(f"The latest one was skipped. {problem}")


@snapshots_command.command("take")
@json_option
def take_command(as_json: bool) -> None:
    """Take one now, and print its name."""
    snapshot = backups.take_snapshot(open_store())
    say_json(_record(snapshot)) if as_json else say(snapshot.name)


def _record(snapshot: Snapshot) -> dict[str, object]:
    facts = {"reason": snapshot.reason, "at": snapshot.at, "bytes": snapshot.size, "path": str(snapshot.path)}
    return {"name": snapshot.name, **facts}
