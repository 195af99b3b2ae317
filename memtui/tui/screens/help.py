"""Every key that works where the user is."""

from collections.abc import Iterable
from typing import ClassVar

from textual.app import ComposeResult
from textual.binding import ActiveBinding, Binding, BindingType
from textual.containers import VerticalScroll
from textual.content import Content
from textual.widgets import Static

from memtui.tui import look
from memtui.tui.screens.dialog import Dialog


class Help(Dialog[None]):
    DEFAULT_CSS = "Help VerticalScroll { height: auto; max-height: 80vh; scrollbar-size-vertical: 1; }"
    BINDINGS: ClassVar[list[BindingType]] = [Binding("question_mark,q", "dismiss(None)", "close")]

    def __init__(self, bindings: Iterable[ActiveBinding]) -> None:
        super().__init__()
        # Textual's own bindings start with a capital, and are not worth the room.
        self._listed = [active.binding for active in bindings if active.binding.description[:1].islower()]

    def compose(self) -> ComposeResult:
        keys: dict[str, dict[str, None]] = {}
        for binding in sorted(self._listed, key=lambda binding: binding.action.startswith(("move", "page"))):
            keys.setdefault(binding.description, {})[self.app.get_key_display(binding)] = None
        rows = (
            Content.assemble(look.plain(f"{' '.join(names):>9}  ", f"bold {look.ACCENT}"), act)
            for act, names in keys.items()
        )
        with self.frame("Keys", ("↓", "more")), VerticalScroll():
            yield Static(look.lines(rows))
