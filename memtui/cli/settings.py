"""Reading and changing the settings, and setting up the shell's completion."""

import sys
from pathlib import Path

import click
import msgspec
from click.shell_completion import CompletionItem, get_completion_class

from memtui import files
from memtui.cli.common import json_option, say, say_json, tell
from memtui.core import client, locations
from memtui.errors import MemtuiError
from memtui.home import settings
from memtui.sources.registry import SOURCES


def _keys(ctx: click.Context, param: click.Parameter, typed: str) -> list[CompletionItem]:
    found = settings.declared().values()
    return [CompletionItem(setting.key, help=setting.description) for setting in found if setting.key.startswith(typed)]


def _values(ctx: click.Context, param: click.Parameter, typed: str) -> list[CompletionItem]:
    key = ctx.params["key"]
    if key in ("watch.folders", "watch.exclude_projects", "models.writer"):
        return [CompletionItem(typed, type="file" if key == "models.writer" else "dir")]
    if key == "watch.exclude_agents":
        words = [source.agent for source in SOURCES]
    else:
        is_switch = key in settings.declared() and isinstance(settings.declared()[key].default, bool)
        words = ["true", "false"] if is_switch else []
    return [CompletionItem(word) for word in words if word.startswith(typed)]


_key_argument = click.argument("key", shell_complete=_keys)


@click.group("config", invoke_without_command=True)
@json_option
@click.pass_context
def config_command(ctx: click.Context, as_json: bool) -> None:
    """Show and change the settings. With no command, lists them.

    \b
    Examples:
      memtui config set pack.budget 1200
      memtui config set watch.exclude_projects ~/clients ~/scratch
      memtui config unset pack.budget
    """
    if ctx.invoked_subcommand is None:
        ctx.invoke(list_command, as_json=as_json)


@config_command.command("list")
@json_option
def list_command(as_json: bool) -> None:
    """List every setting, with its value and what it is for."""
    text = settings.file_text()
    given = settings.given(text)
    if as_json:
        say_json([_as_json(setting, given) for setting in settings.declared().values()])
    else:
        for key, setting in settings.declared().items():
            default = f"  (default: {settings.as_toml(setting.default)})" if key in given else ""
            say(f"{key} = {settings.as_toml(given.get(key, setting.default))}{default}")
            click.secho(f"    {setting.description}", dim=True)
    _tell_faults(text)


@config_command.command("get")
@_key_argument
@json_option
def get_command(key: str, as_json: bool) -> None:
    """Print a setting's value; a list has one item a line."""
    value = settings.given(settings.file_text()).get(key, settings.setting_named(key).default)
    if as_json:
        say_json(_plain(value))
        return
    for item in value if isinstance(value, list | tuple) else [value]:
        say(item if isinstance(item, str) else settings.as_toml(item))


@config_command.command("set", context_settings={"ignore_unknown_options": True})  # -1 is a value
@_key_argument
@click.argument("words", metavar="VALUE...", nargs=-1, required=True, shell_complete=_values)
def set_command(key: str, words: tuple[str, ...]) -> None:
    """Change a setting. A list takes all of its items at once."""
    before = settings.file_text()
    settings.set_setting(key, settings.setting_named(key).read(words))
    _tell_changes(before)


@config_command.command("unset")
@_key_argument
def unset_command(key: str) -> None:
    """Go back to a setting's default, or remove a misspelt key."""
    before = settings.file_text()
    settings.unset_setting(key)
    _tell_changes(before)


@config_command.command("edit")
def edit_command() -> None:
    """Open the settings in $EDITOR, and check them before saving."""
    before = settings.file_text()
    text = opened = before or settings.template()
    while True:
        text = _edited(text)
        added = settings.new_faults(text)
        if not added:
            break
        tell("\n".join(added))
        if not (sys.stdin.isatty() and click.confirm("Edit again?", default=True, err=True)):
            draft = Path(f"{locations.settings()}.refused")
            files.write_atomically(draft, text.encode())
            raise MemtuiError(f"The settings are as they were. Your version is in {draft}.")
    if text != opened:
        settings.save_file(text)
    _tell_changes(before)


@config_command.command("path")
def path_command() -> None:
    """Print where the settings file is, or would be."""
    say(locations.settings())


@click.command("completion")
@click.argument("shell", type=click.Choice(["bash", "zsh", "fish"]))
@click.pass_context
def completion_command(ctx: click.Context, shell: str) -> None:
    """Print the script that makes Tab complete in your shell.

    \b
    bash, in ~/.bashrc:               eval "$(memtui completion bash)"
    zsh, in ~/.zshrc after compinit:  eval "$(memtui completion zsh)"
    fish, in config.fish:             memtui completion fish | source
    """
    completion = get_completion_class(shell)
    assert completion is not None
    click.echo(completion(ctx.find_root().command, {}, "memtui", "_MEMTUI_COMPLETE").source())


def _edited(text: str) -> str:
    saved = click.edit(text.encode(), extension=".toml", require_save=False)
    return files.decode(saved or b"")


def _as_json(setting: settings.Setting, given: dict[str, object]) -> dict[str, object]:
    return {
        "key": setting.key,
        "value": _plain(given.get(setting.key, setting.default)),
        "default": setting.default,
        "set": setting.key in given,
        "takes": setting.takes,
        "description": setting.description,
    }


def _plain(value: object) -> object:
    """JSON has no dates and no NaN, and a faulty file may hold both."""
    return msgspec.json.decode(msgspec.json.encode(value))


def _tell_changes(before: str) -> None:
    after = settings.file_text()
    changed = settings.changes(before, after)
    for setting, old, new in changed:
        tell(f"{setting.key} is now {settings.as_toml(new)}; it was {settings.as_toml(old)}.")
    if not changed:
        tell("Nothing changed." if after == before else "Saved.")
    _tell_faults(after)
    if any(setting.read_by_sidecar for setting, _, _ in changed) and client.ask("status"):
        tell("The watcher still has the old settings. Restart `memtui watch`, or the app if that started it.")


def _tell_faults(text: str) -> None:
    for fault in settings.faults(text):
        tell(f"Problem in {locations.settings()}: {fault}")
