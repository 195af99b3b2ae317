"""The app: it keeps a sidecar running, and what is on show in step with the store."""

import asyncio
import gc
import sys
import traceback
from collections.abc import Hashable, Mapping
from pathlib import Path
from typing import ClassVar

from rich.text import Text
from textual import events, work
from textual.actions import ActionParseResult
from textual.binding import Binding, BindingType
from textual.dom import DOMNode
from textual.widgets import Input, TextArea
from textual.worker import WorkerFailed

from memtui.config import Settings
from memtui.review import review
from memtui.sidecar.child import ChildSidecar
from memtui.sidecar.status import is_paused, set_paused, standing
from memtui.sources.projects import project_at
from memtui.store import Store
from memtui.text import printable
from memtui.tui import look, tabs, themes
from memtui.tui.app_context import AppContext
from memtui.tui.background import run_in_thread
from memtui.tui.copying import copy
from memtui.tui.ordered_keys import OrderedKeysApp
from memtui.tui.pace import Pace
from memtui.tui.panes.base import Pane
from memtui.tui.screens.conversation import Conversation
from memtui.tui.screens.help import Help
from memtui.tui.screens.main import Main
from memtui.tui.screens.trouble import Trouble
from memtui.tui.widgets.editor import Editor
from memtui.tui.widgets.rows import Rows
from memtui.tui.widgets.status_line import StatusLine

_TICK_SECONDS = 1.0


class MemtuiApp(OrderedKeysApp[str]):
    """Its result, if it has one, is for printing once the terminal is back."""

    TITLE = "memtui"
    # All are read at the start: a stylesheet that came with its screen would restyle the whole app when that opens.
    CSS_PATH: ClassVar = ["app.tcss", "screens/main.tcss", "screens/conversation.tcss", "screens/dialog.tcss"]
    HORIZONTAL_BREAKPOINTS = [(0, "-narrow"), (look.WIDE, "-wide")]  # noqa: RUF012
    ENABLE_COMMAND_PALETTE = False  # Textual's own reads its entries as markup, and looks like no other dialog
    BINDINGS: ClassVar[list[BindingType]] = [
        Binding("u", "undo", "undo"),
        Binding("ctrl+t", "switch_theme", "light or dark", show=False),
        Binding("exclamation_mark", "trouble", "status, problems", show=False),
        Binding("question_mark", "help", "help"),
        Binding("ctrl+c", "interrupt", show=False, priority=True),
        Binding("ctrl+z", "suspend_or_undo", show=False, priority=True),
    ]

    def __init__(
        self, store: Store, settings: Settings, folder: Path, *, watch: bool = True, warm_up: bool = True
    ) -> None:
        super().__init__()
        self.context = AppContext(
            store, settings, project_at(store, folder), None, self._tell, self._reload, self._show
        )
        self.main = Main(self.context)
        self.animation_level = "none"
        self._sidecar = ChildSidecar() if watch else None
        self._warms_up = warm_up
        self._data_version = store.data_version()
        self._pace = Pace()
        self._touched, self._warned_of = False, ""
        self._settle_on_folder()
        themes.apply(self, settings.ui.theme)

    def get_default_screen(self) -> Main:
        return self.main

    def on_mount(self) -> None:
        self.main.set_interval(_TICK_SECONDS, self._begin_tick)
        self.call_after_refresh(self._begin_tick)
        if self._warms_up:
            self.set_timer(_TICK_SECONDS / 2, self._prepare_tabs)

    def on_unmount(self) -> None:
        if self._sidecar:
            self._sidecar.stop()

    async def on_event(self, event: events.Event) -> None:
        if isinstance(event, events.Key | events.MouseDown) and not event.is_forwarded:
            # Accepting the download must not pin the cursor to a row that better proposals then push down.
            self._touched |= not (isinstance(event, events.Key) and event.key in ("Y", "N", "M"))
            with self.context.reporting():
                if self._close_dialogs_after_reset() and not isinstance(self.focused, Editor):
                    return  # it was meant for what is no longer on show
            self.main.catch_up()
        await super().on_event(event)

    async def run_action(
        self,
        action: "str | ActionParseResult",
        default_namespace: DOMNode | None = None,
        namespaces: Mapping[str, DOMNode] | None = None,
    ) -> bool:
        with self.context.reporting():
            return await super().run_action(action, default_namespace, namespaces)
        return True

    def explain_unused_key(self, event: events.Key) -> None:
        if self.screen.is_modal or isinstance(self.focused, Input | Editor):
            return
        bound = self.screen.active_bindings.get(event.key)
        if bound and isinstance(bound.node, Pane):
            self.context.tell(bound.node.why_disabled(bound.binding.action.partition("(")[0]), True)
        elif event.is_printable:
            self.context.tell(f"“{event.character}” does nothing here. Press ? for the keys.", True)

    async def tick(self) -> None:
        """Catch up with what other processes did."""
        with self.context.reporting():
            now = await run_in_thread(lambda store: standing(store, self.context.settings, scan=False))
            if not self.is_running or not self.screen_stack:
                return
            if (data_version := self.context.store.data_version()) != self._data_version:
                self._data_version = data_version
                self._close_dialogs_after_reset()
                self._settle_on_folder()
                self._reload()
                if not self._touched and self.main.welcome.is_first_run and isinstance(self.focused, Rows):
                    self.focused.go_to_top()  # on a first run the best proposal is seldom the first to arrive
            self._pace.note(now)
            self.main.welcome.show(now, self._pace)
            for screen in self.screen_stack:
                for line in screen.query(StatusLine):
                    line.show(now, self._pace)
            if self._sidecar and not now.running:
                self._sidecar.start()

    def action_undo(self) -> None:
        self.context.done(f"Undid: {review.undo(self.context.store)}")

    def action_suspend_or_undo(self) -> None:
        if isinstance(self.focused, Editor):
            self.focused.undo()
        else:
            self.action_suspend_process()

    def action_help(self) -> None:
        screen = self.screen
        title, about = (
            ("Conversation", screen.ABOUT)
            if isinstance(screen, Conversation)
            else (self.main.pane.title, self.main.pane.ABOUT)
        )
        self.push_screen(Help(screen, title, about, shared=(Main,)))

    def action_trouble(self) -> None:
        self.push_screen(Trouble(self.context))

    def action_pause(self) -> None:
        set_paused(self.context.store, paused := not is_paused(self.context.store))
        self.context.tell("Paused. Hooks keep working." if paused else "Resumed.", False)

    def action_switch_theme(self) -> None:
        themes.switch(self, self.context)

    def action_pick_theme(self) -> None:
        themes.pick(self, self.context)

    async def action_interrupt(self) -> None:
        """One step at a time: it copies what is selected, or else closes a dialog, or else quits."""
        area = self.focused if isinstance(self.focused, TextArea) else None
        if selected := self.screen.get_selected_text() or (area.selected_text if area else ""):
            self.context.tell(f"{copy(self, selected)} the selection.", False)
            self.screen.clear_selection()
            if area:
                area.move_cursor(area.cursor_location)
        elif self.screen.is_modal:
            self.screen.dismiss(None)
        else:
            await self.action_quit()

    async def action_quit(self) -> None:
        """Text that is not saved is worth one warning, and is then printed."""
        unsaved = "\n\n".join(filter(None, (editor.unsaved for editor in self.main.query(Editor))))
        if unsaved and unsaved != self._warned_of:
            self._warned_of = unsaved
            self.context.tell("An edit is not saved. Do that again to quit anyway.", True)
        else:
            self.exit(unsaved and f"Not saved:\n{unsaved}")

    @work
    async def _prepare_tabs(self) -> None:
        """After the first screen, so that no change of tab waits for an import or for its widgets to be made."""
        await run_in_thread(lambda _: _warm_up())
        for title in sorted(tabs.TAB_OF, key=lambda title: tabs.siblings(title).index(title)):
            await self.main.prepare(title)
            await asyncio.sleep(0.05)  # keys go first

    def _begin_tick(self) -> None:
        if not any(worker.group == "tick" for worker in self.workers):
            self.run_worker(self.tick(), group="tick")

    def _close_dialogs_after_reset(self) -> bool:
        """After another process has restored or forgotten, no dialog may go on showing, or acting on, what is gone."""
        if self.context.store.reset_id() == self.context.reset_id:
            return False
        self.context.follow_reset()
        while len(self.screen_stack) > 1:
            self.pop_screen()
        self.main.reload()
        return True

    def _handle_exception(self, error: Exception) -> None:
        """Textual's own report prints every variable, and one of them may be a passphrase."""
        super()._handle_exception(error)
        cause = error.error if isinstance(error, WorkerFailed) else error
        self._exit_renderables[:] = [Text("".join(traceback.format_exception(cause)))]

    def _settle_on_folder(self) -> None:
        """Show all projects until the folder's own has something, but never switch under the user's hands."""
        if (
            not self._touched
            and self.context.project is None
            and self.context.folder in self.context.store.projects.in_use()
        ):
            self.context.project = self.context.folder

    def _tell(self, message: str, is_error: bool) -> None:
        if is_error and self.screen.is_modal:
            self.notify(printable(message), severity="error", markup=False)
        for screen in self.screen_stack:
            for line in screen.query(StatusLine):
                line.tell(message, is_error)

    def _reload(self) -> None:
        if reload := getattr(self.screen, "reload", None):
            reload()

    def _show(self, title: str, key: Hashable) -> None:
        self.main.call_next(self.run_action, ("", "show", (title, key)), self.main)


def _warm_up() -> None:
    for title in tabs.TAB_OF:
        tabs.pane_class(title)
    gc.freeze()  # or every full collection would go through all that was imported
    sys.setswitchinterval(0.001)  # so that a key need not wait long for a thread at work
    gc.set_threshold(100_000)  # Textual makes thousands of short-lived objects for each frame
