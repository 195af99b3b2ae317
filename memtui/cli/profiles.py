"""Separate stores."""

from pathlib import Path

import click

from memtui.cli.common import json_option, say, say_json, tell
from memtui.core import locations
from memtui.core.profiles import claims
from memtui.home import profiles


@click.group("profiles")
def profiles_command() -> None:
    """Keep work and personal memory in separate stores.

    In a folder that a profile claims, commands, hooks and MCP use that profile, and no other reads its logs. A profile
    with no folders reads all that no other claims, and is used only when --profile or MEMTUI_PROFILE names it.
    """


@profiles_command.command("list")
@json_option
def list_command(as_json: bool) -> None:
    """List the profiles and their folders. A star marks the one in use here."""
    known = {locations.DEFAULT_PROFILE: [], **claims()}
    if as_json:
        say_json([{"name": n, "folders": folders, "in_use": n == locations.profile()} for n, folders in known.items()])
        return
    for name, folders in known.items():
        say(f"{'*' if name == locations.profile() else ' '} {name:12} {', '.join(folders) or 'what no other claims'}")


@profiles_command.command("claim")
@click.argument("name")
@click.argument("folders", nargs=-1, required=True, type=click.Path(exists=True, file_okay=False, path_type=Path))
def claim_command(name: str, folders: tuple[Path, ...]) -> None:
    """Give FOLDERS, and all below them, to the profile NAME."""
    tell(f"{name} has {', '.join(profiles.claim(name, folders))}.")
    tell("What another profile has already read from there stays until you run `memtui forget --project` in it.")


@profiles_command.command("release")
@click.argument("folder", type=click.Path(path_type=Path))
def release_command(folder: Path) -> None:
    """Take FOLDER back from its profile."""
    tell(f"{profiles.release(folder)} no longer has it, and keeps what it has read.")
