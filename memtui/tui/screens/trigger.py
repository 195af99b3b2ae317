"""A memory's trigger, edited beside what it will do and the past calls that it would have matched."""

from typing import ClassVar

from textual.app import ComposeResult
from textual.binding import Binding, BindingType
from textual.timer import Timer
from textual.widgets import Input, Static

from memtui.core import conditions
from memtui.distill.triggers import past_calls, triggers
from memtui.errors import MemtuiError
from memtui.records import Memory
from memtui.review import review
from memtui.text import ago, one_line
from memtui.tui import look
from memtui.tui.app_context import AppContext
from memtui.tui.screens.dialog import Dialog

_SHOWN = 6
_PAUSE_SECONDS = 0.3
_EXAMPLES = 'Examples: run npm install|ci; edit db/**; error "disk full"'


class TriggerEditor(Dialog[None]):
    BINDINGS: ClassVar[list[BindingType]] = [Binding("tab", "next_strength", "strength", priority=True)]

    def __init__(self, context: AppContext, memory: Memory) -> None:
        super().__init__()
        self.context, self._memory = context, memory
        self._input = Input(memory.trigger, placeholder="No trigger", select_on_focus=False)
        self._outcome, self._calls = Static(), Static(id="calls")
        self._timer: Timer | None = None

    def compose(self) -> ComposeResult:
        title = f"When to remind agents of “{one_line(self._memory.text, 40)}”"
        with self.frame(title, ("tab", "note, hold once or block"), ("enter", "save")):
            yield self._input
            yield self._outcome
            yield self._calls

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

    def action_next_strength(self) -> None:
        found = conditions.of_memory(self._input.value, self._memory.origin)
        if strongest := conditions.strongest(found):
            following = (conditions.STRENGTHS.index(strongest.strength) + 1) % len(conditions.STRENGTHS)
            self._input.value = triggers.with_strength(self._input.value, conditions.STRENGTHS[following])
            self._show()

    def _show(self) -> None:
        memory, examples = self._memory, look.plain(_EXAMPLES, look.MUTED)
        try:
            trigger = triggers.checked(self._input.value)
        except MemtuiError as error:
            self._outcome.update(look.plain(str(error), look.BAD))
            self._calls.update(examples)
            return
        found = conditions.of_memory(trigger, memory.origin)
        preview = past_calls.preview(self.context.store, found, past_calls.reach_of(memory))
        outcomes = [look.plain(sentence, "bold") for sentence in triggers.explain(trigger, memory.origin)]
        summary = preview.summary() if found else "With no trigger, agents are not reminded of it before a tool call."
        self._outcome.update(look.lines([*outcomes, look.plain(summary)]))
        calls = [
            look.labelled(ago(turn.at), one_line(past_calls.call_line(turn), 200)) for turn in preview.matched[:_SHOWN]
        ]
        self._calls.update(look.lines([*calls, examples]))
