"""Every act that is possible just now, by its name."""

from collections.abc import Iterable, Mapping
from typing import Any, NamedTuple

from textual.app import App
from textual.content import Content
from textual.dom import DOMNode

from memtui.tui import look
from memtui.tui.screens.choice import Choice
from memtui.tui.screens.help import described

_WITHOUT_USE_HERE = ("move", "page", "scroll", "tab(", "step_", "palette", "mark")


class Command(NamedTuple):
    name: str
    key: str
    action: str
    node: DOMNode


def open_palette(app: App[Any], keyless: Mapping[str, str]) -> None:
    """`keyless` has actions by name, for what no key does."""

    async def run(command: Command | None) -> None:
        if command:
            await app.run_action(command.action, command.node)

    commands = [*_bound(app), *(Command(name, "", action, app.screen) for name, action in keyless.items())]
    app.push_screen(Choice("Commands", commands, _label), run)


def _bound(app: App[Any]) -> Iterable[Command]:
    found: dict[str, Command] = {}
    for active in described(app.screen):
        binding, name = active.binding, active.binding.tooltip or active.binding.description
        if active.enabled and not binding.action.startswith(_WITHOUT_USE_HERE):
            found.setdefault(name, Command(name, app.get_key_display(binding), binding.action, active.node))
    return found.values()


def _label(command: Command) -> Content:
    return Content.assemble(look.plain(f"{command.key:>6}  ", f"bold {look.ACCENT}"), look.line(command.name))
