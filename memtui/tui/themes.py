"""The app's colours. The choice is kept in the settings."""

from typing import Any

from textual.app import App

from memtui.errors import MemtuiError
from memtui.tui import look
from memtui.tui.app_context import AppContext
from memtui.tui.screens.choice import Choice
from memtui.tui.screens.dialog import ask

_OURS = {"dark": "tokyo-night", "light": "catppuccin-latte"}


def apply(app: App[Any], name: str) -> None:
    if (theme := _OURS.get(name, name)) not in app.available_themes:
        raise MemtuiError(f"There is no theme {name!r}. Run `memtui config unset ui.theme`, and choose one in the app.")
    app.theme = theme


def switch(app: App[Any], context: AppContext) -> None:
    _keep(app, context, "light" if app.current_theme.dark else "dark")


def pick(app: App[Any], context: AppContext) -> None:
    names = [*_OURS, *sorted(name for name in app.available_themes if "ansi" not in name)]
    ask(app, context, Choice("Theme", names, look.line), lambda name: _keep(app, context, name))


def _keep(app: App[Any], context: AppContext, name: str) -> None:
    from memtui.home.settings import set_setting  # tomlkit would hold up the first screen

    apply(app, name)
    set_setting("ui.theme", name)
    context.done(f"Theme: {name}")
