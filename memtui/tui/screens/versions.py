"""An asset's versions, each as what it changed, and the way back to one."""

from collections.abc import Sequence
from typing import ClassVar

from textual.app import ComposeResult
from textual.binding import Binding, BindingType
from textual.containers import Horizontal
from textual.content import Content

from memtui.errors import MemtuiError
from memtui.review import assets
from memtui.store.memory.assets import Asset, AssetVersion
from memtui.text import diff_lines, one_line, short_age
from memtui.tui import look
from memtui.tui.app_context import AppContext
from memtui.tui.screens.dialog import Dialog
from memtui.tui.widgets.detail import Detail
from memtui.tui.widgets.rows import Rows

_LONGEST_DIFF = 400  # lines


class Versions(Dialog[None]):
    BINDINGS: ClassVar[list[BindingType]] = [Binding("enter", "revert", "revert")]

    def __init__(self, context: AppContext, asset: Asset) -> None:
        super().__init__()
        self.context, self._asset, self._versions = context, asset, assets.versions(context.store, asset)
        if not self._versions:
            raise MemtuiError("A CodeGraph follows its repository, which has the versions. See `git log`.")
        self.rows: Rows[AssetVersion] = Rows(lambda version: version.number, self._label)
        self._detail = Detail()

    def compose(self) -> ComposeResult:
        keys = [("enter", "go back to this one")] if self._asset.type != "wiki" and len(self._versions) > 1 else []
        with self.frame(f"Versions of “{one_line(self._asset.title, 40)}”", *keys), Horizontal():
            yield self.rows
            yield self._detail

    def on_mount(self) -> None:
        self.rows.show(self._versions[::-1])
        self.on_rows_moved()

    def on_rows_moved(self) -> None:
        self._detail.show([_change(self._versions, len(self._versions) - 1 - self.rows.cursor)])

    def action_revert(self) -> None:
        if version := self.rows.current:
            assets.revert(self.context.store, self._asset, version.number)
            self.context.tell(f"Reverted to version {version.number}.", False)
            self.dismiss(None)

    def _label(self, version: AssetVersion) -> Content:
        number = look.plain(f"v{version.number} ", look.GOOD if version.number == self._asset.version else look.MUTED)
        when = look.plain(f" {short_age(version.at)}" if version.at else "", look.MUTED)
        return Content.assemble(number, look.line(version.change), when)


def _change(versions: Sequence[AssetVersion], place: int) -> Content:
    """What the version at `place` changed; for the first, all of it."""
    text = versions[place].text
    lines = diff_lines(versions[place - 1].text, text, 1) if place else [f" {line}" for line in text.splitlines()]
    if len(lines) > _LONGEST_DIFF:
        lines[_LONGEST_DIFF:] = [" …"]
    return look.diff(lines or [" The same text."])
