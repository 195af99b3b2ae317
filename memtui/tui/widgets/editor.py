"""Editing text in place, or in the user's own editor."""

import os
import shlex
import subprocess
import tempfile
from collections.abc import Callable
from pathlib import Path
from typing import Any, ClassVar

from textual.app import App, SuspendNotSupported
from textual.binding import Binding, BindingType
from textual.message import Message
from textual.widgets import TextArea

from memtui import files
from memtui.errors import MemtuiError
from memtui.text import printable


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
        super().__init__(soft_wrap=True, highlight_cursor_line=False)
        self._save: Callable[[str], object] = str
        self._saved = ""

    def begin(self, text: str, save: Callable[[str], object], *, is_saved: bool) -> None:
        """If `save` raises, the editor stays open with the text in it."""
        self._save = save
        self.load_text(printable(text))
        self._saved = self.text if is_saved else ""
        self.move_cursor(self.document.end)
        self.display = True
        self.screen.set_focus(self)  # at once: `focus` would let the next keys reach the list

    @property
    def unsaved(self) -> str:
        return self.text if self.display and self.text != self._saved else ""

    def action_save(self) -> None:
        self._save(self.text)
        self.action_close()

    def action_new_line(self) -> None:
        self.insert("\n")

    def action_close(self) -> None:
        self.post_message(self.Closed())


def edit_outside(app: App[Any], text: str) -> str:
    """`text` as the user saved it in $VISUAL or $EDITOR."""
    command = os.environ.get("VISUAL") or os.environ.get("EDITOR") or "vi"
    with tempfile.TemporaryDirectory(prefix="memtui-") as folder:
        path = Path(folder, "memory.md")
        path.write_text(text + "\n", encoding="utf-8")

        def run() -> int:
            return subprocess.run(f"{command} {shlex.quote(str(path))}", shell=True).returncode  # as git does

        try:
            with app.suspend():
                code = run()
        except SuspendNotSupported:
            code = run()
        if code:
            raise MemtuiError(f"`{command}` ended with code {code}, so nothing was changed. Check $EDITOR.")
        return files.decode(path.read_bytes())
