"""Asking before an approval retires a memory that agents are being given."""

from collections.abc import Sequence
from typing import ClassVar, Literal

from textual.app import ComposeResult
from textual.binding import Binding, BindingType
from textual.content import Content

from memtui.records import Memory
from memtui.review.review import Replacement
from memtui.store import Store
from memtui.text import ago, plural
from memtui.tui import look
from memtui.tui.screens.dialog import Dialog
from memtui.tui.widgets.detail import Detail

Answer = Literal["replace", "keep both"]


class AskToReplace(Dialog[Answer]):
    """Neither `a` nor Enter answers it, so that a key pressed once too often retires nothing."""

    BINDINGS: ClassVar[list[BindingType]] = [
        Binding("y", "dismiss('replace')", "replace"),
        Binding("b", "dismiss('keep both')", "keep both"),
        Binding("n", "dismiss(None)", "cancel", show=False),
    ]

    def __init__(self, store: Store, replacements: Sequence[Replacement]) -> None:
        super().__init__()
        self._store, self._replacements, self._detail = store, replacements, Detail()

    def compose(self) -> ComposeResult:
        count = len({old.id for _, old in self._replacements})
        title = "Replace a memory?" if count == 1 else f"Replace {plural(count, 'memory')}?"
        with self.frame(title, ("y", "replace"), ("b", "keep both")):
            yield self._detail

    def on_mount(self) -> None:
        blocks = []
        for new in dict.fromkeys(new for new, _ in self._replacements):
            blocks.append(self._block("New", new, look.GOOD))
            olds = [old for replacer, old in self._replacements if replacer == new]
            blocks += [self._block("Would be retired", old, look.WARNING) for old in olds]
        self._detail.show(blocks)

    def _block(self, heading: str, memory: Memory, style: str) -> Content:
        project = self._store.projects.get(memory.project_id).name
        about = look.plain(f" · {memory.status} · {project} · {ago(memory.said_at)}", look.MUTED)
        return look.lines([look.plain(heading, f"bold {style}") + about, look.plain(memory.text)])
