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


class KeptFiles(Pane[KeptExport]):
    ABOUT = "Exported files that are rewritten whenever memory changes, so that a retired rule leaves them."
    BINDINGS: ClassVar[list[BindingType]] = [Binding("r", "release", "stop keeping")]

    def load(self, query: str) -> Sequence[KeptExport]:
        return [kept for kept in self.store.deliveries.kept_exports() if query.casefold() in kept.path.casefold()]

    def key(self, item: KeptExport) -> str:
        return item.path

    def text_of(self, item: KeptExport) -> str:
        return item.path

    def label(self, item: KeptExport) -> Content:
        return look.line(f"{Path(item.folder).name}: {Path(item.path).name}", look.WARNING if item.problem else "")

    def describe(self, item: KeptExport) -> tuple[str, Sequence[Content]]:
        facts = {
            "File": short_path(item.path), "Format": item.format, "Budget": f"{item.budget:,} tokens",
            "Loadout": self.store.loadouts.get(item.loadout).name, "Problem": item.problem,
        }  # fmt: skip
        return Path(item.path).name, [look.table(facts)]

    def when_empty(self) -> Sequence[Content]:
        return [look.heading("No file is kept current."), look.plain(self.ABOUT), look.keys(("x F", "export one"))]

    def action_release(self) -> None:
        if kept := self.rows.current:
            self.store.deliveries.release_export(kept.path)
            self.context.done(f"{Path(kept.path).name} stays as it is now.")
