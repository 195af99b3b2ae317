"""The key that opens encrypted backups and what teammates share with the user alone."""

import sys
from collections.abc import Callable
from typing import BinaryIO, TypeVar

import click

from memtui import files
from memtui.cli.common import json_option, say, say_json, tell
from memtui.home import keys

Result = TypeVar("Result")

_LARGEST_KEY_FILE = 2**16


def with_passphrase(act: Callable[[str], Result]) -> Result:
    """Call `act` with no passphrase and, if it turns out to need one, again with what the user types."""
    try:
        return act("")
    except keys.PassphraseNeededError as needed:
        if not sys.stdin.isatty():
            raise
        tell(f"{needed.reason}.")
        return act(click.prompt("Passphrase", hide_input=True, confirmation_prompt=needed.is_new, err=True))


@click.group("key")
def key_command() -> None:
    """Show, export or import your encryption key."""


@key_command.command("show")
@json_option
def show(as_json: bool) -> None:
    """Print the public half, for a team's member list. Makes the key if there is none."""
    public = with_passphrase(keys.public_key)
    say_json({"public_key": public, "place": keys.place()}) if as_json else say(public)
    tell(f"Its secret half is {keys.place()}.")


@key_command.command("export")
def export() -> None:
    """Print the secret key, for recovery."""
    say(keys.as_text(with_passphrase(keys.secret_key)).rstrip())
    tell("Whoever has this can read your encrypted backups. Keep it in a password manager.")


@key_command.command("import")
@click.argument("file", type=click.File("rb"))
@click.option("--replace", is_flag=True, help="Give up the key that you have here.")
def import_(file: BinaryIO, replace: bool) -> None:
    """Take in an exported key from FILE, or with - from stdin."""
    text = files.decode(file.read(_LARGEST_KEY_FILE))
    public = with_passphrase(lambda passphrase: keys.import_key(text, passphrase, replace=replace))
    tell(f"Your key is now {public}, {keys.place()}.")
