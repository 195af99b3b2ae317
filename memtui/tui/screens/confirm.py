"""Asking before one of the few acts that `u` cannot take back."""

from collections.abc import Sequence
from typing import ClassVar

from textual.app import ComposeResult
from textual.binding import Binding, BindingType
from textual.content import Content

from memtui.tui.screens.dialog import Dialog
from memtui.tui.widgets.detail import Detail


class Confirm(Dialog[str]):
    """Its result is the key that was pressed. Enter is none of them: it may be the key that opened this."""

    BINDINGS: ClassVar[list[BindingType]] = [
        Binding("y", "answer('y')", "yes"),
        Binding("e", "answer('e')", "the other way", show=False),
        Binding("n", "dismiss(None)", "no"),
    ]

    def __init__(self, title: str, blocks: Sequence[Content], **acts: str) -> None:
        """`acts` says what `y` does, and `e` if it does anything."""
        super().__init__()
        self._title, self._blocks, self._acts, self._detail = title, blocks, acts, Detail()

    def compose(self) -> ComposeResult:
        with self.frame(self._title, *self._acts.items()):
            yield self._detail

    def on_mount(self) -> None:
        self._detail.show(self._blocks)

    def action_answer(self, key: str) -> None:
        if key in self._acts:
            self.dismiss(key)
