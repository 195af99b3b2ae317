"""Picking one of several things."""

from collections.abc import Callable, Sequence
from typing import ClassVar

from textual.app import ComposeResult
from textual.binding import Binding, BindingType
from textual.content import Content
from textual.widgets import Input

from memtui.tui.screens.dialog import Dialog
from memtui.tui.widgets.rows import Item, Rows

_MOST_ROWS = 16


class Choice(Dialog[Item]):
    """Typing narrows the list."""

    BINDINGS: ClassVar[list[BindingType]] = [
        Binding("down,ctrl+n", "move(1)", "down"),
        Binding("up,ctrl+p", "move(-1)", "up"),
    ]

    def __init__(self, title: str, items: Sequence[Item], label: Callable[[Item], Content]) -> None:
        super().__init__()
        self._title, self._items, self._label = title, items, label
        self.rows: Rows[Item] = Rows(id, label)

    def compose(self) -> ComposeResult:
        with self.frame(self._title, ("enter", "choose")):
            yield Input(placeholder="Type to narrow")
            yield self.rows

    def on_mount(self) -> None:
        self.rows.can_focus = False
        self.rows.styles.height = min(len(self._items), _MOST_ROWS)
        self.rows.show(self._items)

    def on_input_changed(self, event: Input.Changed) -> None:
        self.rows.show([item for item in self._items if event.value.lower() in self._label(item).plain.lower()])
        self.rows.action_move(-self.rows.cursor)

    def on_input_submitted(self) -> None:
        self.dismiss(self.rows.current)

    def on_rows_opened(self) -> None:
        self.dismiss(self.rows.current)

    def action_move(self, by: int) -> None:
        self.rows.action_move(by)
