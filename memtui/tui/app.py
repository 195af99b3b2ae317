"""The app: it keeps a sidecar running, and what is on show in step with the store."""

from collections.abc import Mapping
from pathlib import Path
from typing import ClassVar

from textual import events
from textual.actions import ActionParseResult
from textual.app import App
from textual.binding import Binding, BindingType
from textual.dom import DOMNode

from memtui.config import Settings
from memtui.library import review
from memtui.sidecar.child import ChildSidecar
from memtui.sidecar.status import standing
from memtui.sources.projects import project_at
from memtui.store import Store
from memtui.text import printable
from memtui.tui.desk import Desk
from memtui.tui.screens.help import Help
from memtui.tui.screens.main import Main
from memtui.tui.screens.trouble import Trouble
from memtui.tui.tabs import TABS, Tabs
from memtui.tui.widgets.status_line import StatusLine

_TICK_SECONDS = 1.0


class MemtuiApp(App[str]):
    """Its result, if it has one, is for printing once the terminal is back."""

    TITLE = "memtui"
    BINDINGS: ClassVar[list[BindingType]] = [
        Binding("u", "undo", "undo"),
        Binding("exclamation_mark", "trouble", "status and problems", show=False),
        Binding("question_mark", "help", "help"),
    ]

    def __init__(
        self, store: Store, settings: Settings, folder: Path, *, watch: bool = True, tabs: Tabs = TABS
    ) -> None:
        super().__init__()
        self.desk = Desk(store, settings, project_at(store, folder), None, self._tell, self._reload)
        self.main = Main(self.desk, tabs)
        self._sidecar = ChildSidecar() if watch else None
        self._generation = store.generation()
        self._touched = False
        self._settle_on_folder()

    def get_default_screen(self) -> Main:
        return self.main

    def on_mount(self) -> None:
        self.theme = "tokyo-night"
        self.set_interval(_TICK_SECONDS, self.tick)
        self.call_after_refresh(self.tick)

    def on_unmount(self) -> None:
        if self._sidecar:
            self._sidecar.stop()

    async def on_event(self, event: events.Event) -> None:
        self._touched |= isinstance(event, events.Key | events.MouseDown)
        await super().on_event(event)

    async def run_action(
        self,
        action: "str | ActionParseResult",
        default_namespace: DOMNode | None = None,
        namespaces: Mapping[str, DOMNode] | None = None,
    ) -> bool:
        with self.desk.reporting():
            return await super().run_action(action, default_namespace, namespaces)
        return True

    def tick(self) -> None:
        with self.desk.reporting():
            if (generation := self.desk.store.generation()) != self._generation:
                self._generation = generation
                self._settle_on_folder()
                self._reload()
            now = standing(self.desk.store, self.desk.settings, scan=False)
            for line in self.screen.query(StatusLine):
                line.show(now)
            if self._sidecar and not now.running:
                self._sidecar.start()

    def action_undo(self) -> None:
        self.desk.done(f"Undid: {review.undo(self.desk.store)}")

    def action_help(self) -> None:
        self.push_screen(Help(self.screen.active_bindings.values()))

    def action_trouble(self) -> None:
        self.push_screen(Trouble(self.desk))

    def _settle_on_folder(self) -> None:
        """Show all projects until the folder's own has something, but never switch under the user's hands."""
        if not self._touched and self.desk.project is None and self.desk.folder in self.desk.store.projects.in_use():
            self.desk.project = self.desk.folder

    def _tell(self, message: str, is_error: bool) -> None:
        if is_error and self.screen.is_modal:
            self.notify(printable(message), severity="error", markup=False)
        for screen in self.screen_stack:
            for line in screen.query(StatusLine):
                line.tell(message, is_error)

    def _reload(self) -> None:
        if reload := getattr(self.screen, "reload", None):
            reload()
