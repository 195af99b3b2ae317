"""The frame that all dialogs share."""

from collections.abc import Callable
from typing import Any, ClassVar, TypeVar

from textual.app import App, ComposeResult
from textual.binding import Binding, BindingType
from textual.containers import Vertical
from textual.screen import ModalScreen
from textual.widgets import Input

from memtui.tui import look
from memtui.tui.desk import Desk

Result = TypeVar("Result")


class Dialog(ModalScreen[Result | None]):
    DEFAULT_CSS = """
    Dialog { align: center middle; }
    Dialog > Vertical {
        width: 90%; max-width: 100; height: auto; max-height: 90%; padding: 0 1; background: $surface;
        border: round $primary; border-title-style: bold; border-subtitle-color: $foreground;
    }
    Dialog Rows > .rows--cursor { background: $primary 30%; text-style: bold; }
    Dialog Input, Dialog Input:focus { border: none; height: 1; padding: 0 1; }
    """
    BINDINGS: ClassVar[list[BindingType]] = [Binding("escape", "dismiss(None)", "close")]

    def frame(self, title: str, *keys: tuple[str, str]) -> Vertical:
        box = Vertical()
        box.border_title, box.border_subtitle = look.line(title), look.keys(*keys, ("esc", "close"))
        return box


def ask(app: App[Any], desk: Desk, dialog: Dialog[Result], then: Callable[[Result], object]) -> None:
    """`then` gets the answer, unless the dialog is closed or left empty. What it raises is reported."""

    def answered(answer: Result | None) -> None:
        if answer is not None and answer != "":
            with desk.reporting():
                then(answer)

    app.push_screen(dialog, answered)


class Ask(Dialog[str]):
    """Asks for one line."""

    def __init__(self, title: str, value: str = "", *, hidden: bool = False) -> None:
        super().__init__()
        self._title, self._value, self._hidden = title, value, hidden

    def compose(self) -> ComposeResult:
        with self.frame(self._title, ("enter", "done")):
            yield Input(self._value, password=self._hidden)

    def on_input_submitted(self, event: Input.Submitted) -> None:
        self.dismiss(event.value if self._hidden else event.value.strip())
