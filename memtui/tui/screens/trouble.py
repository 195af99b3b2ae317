"""What the sidecar could not read or do, and the connections that need repairing."""

from typing import ClassVar

from textual.app import ComposeResult
from textual.binding import Binding, BindingType

from memtui.deliver.connect import plans
from memtui.deliver.connect.agents import agent_named
from memtui.errors import MemtuiError
from memtui.sidecar.status import describe, set_paused, standing
from memtui.tui import look
from memtui.tui.app_context import AppContext
from memtui.tui.panes.agents import connecting_changes
from memtui.tui.screens.dialog import Dialog
from memtui.tui.widgets.detail import Detail


class Trouble(Dialog[None]):
    BINDINGS: ClassVar[list[BindingType]] = [
        Binding("r", "retry", "retry"),
        Binding("p", "pause", "pause"),
        Binding("c", "reconnect", "reconnect"),
    ]

    def __init__(self, context: AppContext) -> None:
        super().__init__()
        self.context, self._detail = context, Detail()

    def compose(self) -> ComposeResult:
        with self.frame("Status", ("r", "retry now"), ("p", "pause or resume")):
            yield self._detail

    def on_mount(self) -> None:
        self.reload()

    def reload(self) -> None:
        self._now = standing(self.context.store, self.context.settings, scan=False)
        blocks = [look.lines(look.labelled(f"{label:8}", text) for label, text in describe(self._now))]
        self._broken = [agent_named(each.agent) for each in self._now.connections if not each.by_hand]
        if self._broken:
            blocks.append(look.keys(("c", "reconnect, with these changes")))
            blocks += [block for agent in self._broken for block in connecting_changes(agent)]
        self._detail.show(blocks)

    def action_reconnect(self) -> None:
        if not self._broken:
            raise MemtuiError("No agent needs connecting again.")
        for agent in self._broken:
            plans.connect(agent)
        self.dismiss(None)
        self.context.done(" ".join(f"Reconnected {agent.title}. {agent.next_step}" for agent in self._broken))

    def action_retry(self) -> None:
        self.context.store.tasks.retry_failed()
        self.dismiss(None)

    def action_pause(self) -> None:
        set_paused(self.context.store, not self._now.paused)
        self.reload()
