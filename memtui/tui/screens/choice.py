"""Picking one of several things."""

import re
from collections.abc import Callable, Sequence
from functools import cached_property
from typing import ClassVar

from textual import events
from textual.app import ComposeResult
from textual.binding import Binding, BindingType
from textual.content import Content
from textual.widgets import Input

from memtui.tui.screens.dialog import Dialog
from memtui.tui.widgets.rows import Item, Rows

_MOST_ROWS = 16
_VIM_KEYS = {"j": 1, "k": -1}


class _Narrower(Input):
    def __init__(self, moves: Callable[[str], bool]) -> None:
        super().__init__(placeholder="Type to narrow")
        self._moves = moves

    def on_key(self, event: events.Key) -> None:
        if not self.value and self._moves(event.key):
            event.prevent_default()
            event.stop()


class Choice(Dialog[Item]):
    """Typing narrows the list. `j` and `k` move in it, unless one of its words starts with that letter."""

    BINDINGS: ClassVar[list[BindingType]] = [
        Binding("down,ctrl+n", "move(1)", "down"),
        Binding("up,ctrl+p", "move(-1)", "up"),
    ]

    def __init__(self, title: str, items: Sequence[Item], label: Callable[[Item], Content]) -> None:
        super().__init__()
        self._title, self._items, self._label = title, items, label
        self.rows: Rows[Item] = Rows(id, label, "Nothing matches.")

    def compose(self) -> ComposeResult:
        with self.frame(self._title, ("enter", "choose")):
            yield _Narrower(self._moves)
            yield self.rows

    def on_mount(self) -> None:
        self.rows.can_focus = False
        self.rows.styles.height = max(1, min(len(self._items), _MOST_ROWS))
        self.rows.show(self._items)

    def on_input_changed(self, event: Input.Changed) -> None:
        """Those with the words in a row come first."""
        typed = event.value.casefold()
        found = [(text, item) for text, item in self._texts if all(word in text for word in typed.split())]
        self.rows.show([item for text, item in sorted(found, key=lambda each: typed not in each[0])])
        self.rows.go_to_top()

    @cached_property
    def _texts(self) -> list[tuple[str, Item]]:
        return [(self._label(item).plain.casefold(), item) for item in self._items]

    def on_input_submitted(self) -> None:
        self.dismiss(self.rows.current)

    def on_rows_opened(self) -> None:
        self.dismiss(self.rows.current)

    def action_move(self, by: int) -> None:
        self.rows.action_move(by)

    def _moves(self, key: str) -> bool:
        if key not in _VIM_KEYS or any(re.search(rf"\b{key}", text) for text, _ in self._texts):
            return False
        self.action_move(_VIM_KEYS[key])
        return True
