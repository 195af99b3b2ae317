"""The frame that all dialogs share."""

import os
from collections.abc import Callable, Sequence
from functools import partial
from pathlib import Path
from typing import Any, ClassVar, TypeVar, cast

from textual.app import App, ComposeResult
from textual.binding import Binding, BindingType
from textual.containers import Vertical
from textual.screen import ModalScreen
from textual.widgets import Input, Static

from memtui.errors import MemtuiError
from memtui.tui import look
from memtui.tui.app_context import AppContext

Result = TypeVar("Result")


class Dialog(ModalScreen[Result | None]):
    BINDINGS: ClassVar[list[BindingType]] = [Binding("escape", "dismiss(None)", "close")]

    def frame(self, title: str, *keys: tuple[str, str]) -> Vertical:
        box = Vertical()
        box.border_title, box.border_subtitle = look.line(title), look.keys(*keys, ("esc", "close"))
        return box


class Ask(Dialog[str]):
    """Asks for one line."""

    def __init__(self, title: str, value: str = "", *, hint: str = "", hidden: bool = False) -> None:
        super().__init__()
        self._title, self._hint = title, look.plain(hint, look.MUTED)
        self._input = Input(value, password=hidden)

    def again(self, problem: str) -> "Ask":
        """With what was typed, so that a slip costs no retyping."""
        asked = Ask(self._title, "" if self._input.password else self._input.value, hidden=self._input.password)
        asked._hint, asked._input.select_on_focus = look.plain(problem, look.BAD), False
        return asked

    def compose(self) -> ComposeResult:
        with self.frame(self._title, ("enter", "done")):
            yield self._input
            if self._hint:
                yield Static(self._hint)

    def on_input_submitted(self, event: Input.Submitted) -> None:
        self.dismiss(event.value if self._input.password else event.value.strip())


def ask(app: App[Any], context: AppContext, dialog: Dialog[Result], then: Callable[[Result], object]) -> None:
    """`then` gets the answer, unless the dialog is closed or left empty. If it refuses a line, that is asked again.

    The next dialog is opened from `then`: awaiting it in a worker would let keys typed ahead reach the list behind.
    """

    def answered(answer: Result | None) -> None:
        if answer is None or answer == "":
            return
        with context.reporting():
            try:
                then(answer)
            except MemtuiError as error:
                if not isinstance(dialog, Ask):
                    raise
                ask(app, context, cast(Dialog[Result], dialog.again(str(error))), then)

    app.push_screen(dialog, answered)


def ask_each(app: App[Any], context: AppContext, questions: Sequence[Ask], then: Callable[..., object]) -> None:
    """`then` gets all the answers, or is not called."""

    def answered(answer: str) -> None:
        ask_each(app, context, questions[1:], partial(then, answer))

    ask(app, context, questions[0], answered) if questions else then()


def typed_path(text: str) -> Path:
    """Not `Path.expanduser`, which raises at a slip such as `~notes.md`."""
    return Path(os.path.expanduser(text))
