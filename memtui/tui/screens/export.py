"""A pack's exact text, and where to send it."""

from pathlib import Path
from typing import ClassVar

from textual.app import ComposeResult
from textual.binding import Binding, BindingType
from textual.content import Content
from textual.widgets import Static

from memtui.deliver import blocks, formats
from memtui.deliver.formats import Format
from memtui.deliver.packs import Pack, PackRequest, build_pack, record
from memtui.text import one_line
from memtui.tui import look
from memtui.tui.app_context import AppContext
from memtui.tui.copying import copy
from memtui.tui.screens.choice import Choice
from memtui.tui.screens.dialog import Ask, Dialog, ask, typed_path
from memtui.tui.widgets.detail import Detail

_NAMED_MISFITS = 30


class Export(Dialog[None]):
    BINDINGS: ClassVar[list[BindingType]] = [
        Binding("enter,c,x", "copy", "copy"),
        Binding("f", "to_file(False)", "file"),
        Binding("F", "to_file(True)", "synced file"),
        Binding("o", "print", "print and quit"),
    ]

    def __init__(self, context: AppContext, request: PackRequest) -> None:
        super().__init__()
        self.context, self._request = context, request
        self._pack = build_pack(context.store, context.recall, request)
        self._detail = Detail()

    def compose(self) -> ComposeResult:
        keys = ("enter", "copy"), ("f", "file"), ("F", "synced file"), ("o", "print and quit")
        with self.frame(f"Export {self._request.project.name}", *keys):
            yield Static(look.plain(self._pack.summary(), look.WARNING if self._pack.no_room else look.GOOD))
            yield self._detail

    def on_mount(self) -> None:
        misfits = [look.plain(one_line(item.text, 100), look.MUTED) for item in self._pack.no_room[:_NAMED_MISFITS]]
        self._detail.show(
            [*([look.lines([look.heading("Did not fit"), *misfits])] if misfits else []), pack_text(self._pack)]
        )

    def action_copy(self) -> None:
        record(self.context.store, self._request, self._pack, "", "the clipboard")
        self._finish(f"{copy(self.app, self._pack.text)} {self._pack.summary()}")

    def action_print(self) -> None:
        record(self.context.store, self._request, self._pack, "", "stdout")
        self.app.exit(self._pack.text)

    def action_to_file(self, keep_current: bool) -> None:
        context, folder = self.context, Path(self._request.project.path)

        def place(form: Format) -> Path:
            return formats.default_place(form, folder) or folder / f"memory.{'json' if form is Format.JSON else 'md'}"

        def write(form: Format, name: str) -> None:
            path, kept_for = typed_path(name), folder if keep_current else None
            pack = formats.export_to(context.store, context.recall, self._request, form, path, kept_for=kept_for)
            self._finish(f"Wrote {path.name}: {blocks.unread_warning(path) or pack.summary()}")

        def ask_where(form: Format) -> None:
            ask(self.app, context, Ask("Write to", str(place(form))), lambda name: write(form, name))

        choice = Choice("Format", list(Format), lambda form: look.labelled(f"{form:9}", place(form).name))
        ask(self.app, context, choice, ask_where)

    def _finish(self, message: str) -> None:
        self.context.tell(message, False)
        self.dismiss(None)


def pack_text(pack: Pack, emphasis: str = "") -> Content:
    stressed = emphasis.split("\n") if emphasis else []

    def style(line: str) -> str:
        if line in stressed:
            return f"bold {look.ACCENT}"
        return f"bold {look.PRIMARY}" if line.startswith("#") else look.MUTED if line.startswith(("<!--", "_")) else ""

    def drawn(line: str) -> Content:
        shown = look.plain(line, style(line))
        return look.Hanging(shown[:2], shown[2:]) if line.startswith("- ") else shown

    return look.lines(map(drawn, pack.text.rstrip().split("\n")))
