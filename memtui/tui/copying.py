"""The clipboard, from inside the app."""

from typing import Any

from textual.app import App

from memtui.deliver import clipboard
from memtui.text import printable


def copy(app: App[Any], text: str) -> str:
    """Returns a verb for how sure it is. Through the terminal it works over SSH too, but there is no answer."""
    app.copy_to_clipboard(printable(text))
    return "Copied" if clipboard.copy(printable(text)) else "Asked the terminal to copy"
