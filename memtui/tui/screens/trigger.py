"""A memory's trigger, edited beside the past calls that it would have matched."""

from textual.app import ComposeResult
from textual.timer import Timer
from textual.widgets import Input, Static

from memtui.distill.triggers import triggers
from memtui.errors import MemtuiError
from memtui.records import Memory, Scope
from memtui.review import review
from memtui.text import ago, one_line
from memtui.tui import look
from memtui.tui.app_context import AppContext
from memtui.tui.screens.dialog import Dialog

_SHOWN = 8
_PAUSE_SECONDS = 0.3
_EXAMPLES = "Such as:  run npm install|ci;  edit migrations/**;  prompt deploy"


class TriggerEditor(Dialog[None]):
    DEFAULT_CSS = "TriggerEditor Static { margin-top: 1; text-wrap: nowrap; text-overflow: ellipsis; }"

    def __init__(self, context: AppContext, memory: Memory) -> None:
        super().__init__()
        self.context, self._memory = context, memory
        self._input, self._preview = Input(memory.trigger, placeholder="No trigger", select_on_focus=False), Static()
        self._timer: Timer | None = None

    def compose(self) -> ComposeResult:
        with self.frame(f"Remind of “{one_line(self._memory.text, 40)}” before", ("enter", "save")):
            yield self._input
            yield self._preview

    def on_mount(self) -> None:
        self._show()

    def on_input_changed(self) -> None:
        if self._timer:
            self._timer.stop()
        self._timer = self.set_timer(_PAUSE_SECONDS, self._show)

    def on_input_submitted(self) -> None:
        with self.context.reporting():
            review.edit(self.context.store, self._memory.id, trigger=self._input.value)
            self.context.tell("Saved the trigger.", False)
            self.dismiss(None)

    def _show(self) -> None:
        project_id = self._memory.project_id if self._memory.scope is Scope.PROJECT else None
        try:
            preview = triggers.preview(self.context.store, self._input.value, project_id)
        except MemtuiError as error:
            shown = [look.plain(str(error), look.BAD)]
        else:
            calls = (
                look.labelled(ago(turn.at), one_line(triggers.call_line(turn), 200))
                for turn in preview.matched[:_SHOWN]
            )
            shown = [look.heading(preview.summary()), *calls]
        self._preview.update(look.lines([*shown, look.plain(_EXAMPLES, look.MUTED)]))
