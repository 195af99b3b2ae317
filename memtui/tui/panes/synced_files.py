"""The exported files that the sidecar keeps current."""

from collections.abc import Sequence
from pathlib import Path
from typing import ClassVar

from textual.binding import Binding, BindingType
from textual.content import Content

from memtui.records import KeptExport
from memtui.text import short_path
from memtui.tui import look
from memtui.tui.panes.base import Pane


class SyncedFiles(Pane[KeptExport]):
    ABOUT = "Exported files, such as AGENTS.md, that memtui rewrites whenever your memories change."
    BINDINGS: ClassVar[list[BindingType]] = [Binding("r", "release", "stop syncing")]

    def load(self, query: str) -> Sequence[KeptExport]:
        return [kept for kept in self.store.deliveries.kept_exports() if query.casefold() in kept.path.casefold()]

    def key(self, item: KeptExport) -> str:
        return item.path

    def text_of(self, item: KeptExport) -> str:
        return item.path

    def label(self, item: KeptExport) -> Content:
        return look.Row(Content(), look.line(short_path(item.path)), note=item.problem)

    def describe(self, item: KeptExport) -> tuple[str, Sequence[Content]]:
        facts = {
            "File": short_path(item.path), "Format": item.format, "Budget": f"{item.budget:,} tokens",
            "Loadout": self.store.loadouts.get(item.loadout).name, "Problem": item.problem,
        }  # fmt: skip
        return Path(item.path).name, [look.table(facts)]

    def when_empty(self) -> Sequence[Content]:
        return [look.heading("No synced files."), look.plain(self.ABOUT), look.keys(("x", "then F, to write one"))]

    def action_release(self) -> None:
        if kept := self.rows.current:
            self.store.deliveries.release_export(kept.path)
            self.context.done(f"{Path(kept.path).name} is no longer synced. The file stays.")
