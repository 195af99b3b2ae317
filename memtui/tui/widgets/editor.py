"""Editing text in place, or in the user's own editor."""

from collections.abc import Callable, Sequence
from contextlib import ExitStack, suppress
from typing import Any, ClassVar

import click
from textual.app import App, ComposeResult, SuspendNotSupported
from textual.binding import Binding, BindingType
from textual.containers import Vertical
from textual.message import Message
from textual.visual import VisualType
from textual.widgets import TextArea

from memtui import files
from memtui.errors import MemtuiError
from memtui.text import printable
from memtui.tui import look
from memtui.tui.widgets.detail import Detail


class Editor(TextArea):
    BINDINGS: ClassVar[list[BindingType]] = [
        Binding("enter", "save", "save"),
        Binding("ctrl+j", "new_line", "new line"),
        Binding("escape", "close", "cancel"),
        Binding("tab,shift+tab", "", show=False),  # the focus must not leave unsaved text behind
    ]

    class Closed(Message):
        pass

    def __init__(self) -> None:
        super().__init__(soft_wrap=True, highlight_cursor_line=False, classes="box")
        self._save: Callable[[str], object] = str
        self._saved = ""

    def begin(self, text: str, save: Callable[[str], object], *, is_saved: bool) -> None:
        """If `save` raises, the editor stays open with the text in it."""
        self._save = save
        self.load_text(printable(text))
        self._saved = self.text if is_saved else ""
        self.move_cursor(self.document.end)
        self.screen.set_focus(self)  # at once: `focus` would let the next keys reach the list

    @property
    def unsaved(self) -> str:
        return self.text if self.text != self._saved else ""

    def action_save(self) -> None:
        self._save(self.text)
        self.action_close()

    def action_new_line(self) -> None:
        self.insert("\n")

    def action_close(self) -> None:
        self._saved = self.text
        self.post_message(self.Closed())


class EditingBox(Vertical):
    """An editor, and below it the words that the text came from."""

    def __init__(self, classes: str) -> None:
        super().__init__(classes=classes)
        self.editor = Editor()
        self._source = Detail(classes="box")
        self._source.can_focus = False
        self._source.border_title = "Where it came from"

    def compose(self) -> ComposeResult:
        yield self.editor
        yield self._source

    def begin(
        self, title: str, text: str, save: Callable[[str], object], source: Sequence[VisualType], *, is_saved: bool
    ) -> None:
        self.display = True
        self._source.display = bool(source)
        self._source.show(source)
        self.editor.border_title = look.line(title)
        self.editor.begin(text, save, is_saved=is_saved)


def edit_outside(app: App[Any], text: str) -> str:
    """`text` as the user saved it in $VISUAL or $EDITOR."""
    with ExitStack() as stack:
        with suppress(SuspendNotSupported):
            stack.enter_context(app.suspend())
        try:
            saved = click.edit(f"{text}\n".encode(), extension=".md", require_save=False)
        except click.ClickException as error:
            stack.close()  # Textual resumes only after a block that ends without an error
            raise MemtuiError(f"{error.message}, so nothing was changed. Check $EDITOR.") from error
    return files.decode(saved or b"")
