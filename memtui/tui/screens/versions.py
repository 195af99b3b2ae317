"""An asset's versions, each as what it changed, and the way back to one."""

from collections.abc import Sequence
from typing import ClassVar

from textual.app import ComposeResult
from textual.binding import Binding, BindingType
from textual.containers import Horizontal
from textual.content import Content

from memtui.errors import MemtuiError
from memtui.library import assets
from memtui.store.assets import Asset, Edition
from memtui.text import ago, one_line
from memtui.tui import look
from memtui.tui.desk import Desk
from memtui.tui.screens.dialog import Dialog
from memtui.tui.widgets.detail import Detail
from memtui.tui.widgets.rows import Rows

_LONGEST_DIFF = 400  # lines


class Versions(Dialog[None]):
    DEFAULT_CSS = """
    Versions > Vertical { height: 80%; max-height: 30; max-width: 120; }
    Versions Rows { width: 2fr; max-width: 34; border-right: solid $foreground 25%; }
    Versions Detail { width: 3fr; }
    """
    BINDINGS: ClassVar[list[BindingType]] = [Binding("enter", "revert", "revert")]

    def __init__(self, desk: Desk, asset: Asset) -> None:
        super().__init__()
        self._desk, self._asset, self._editions = desk, asset, assets.editions(desk.store, asset)
        if not self._editions:
            raise MemtuiError("A CodeGraph follows its repository, which has the versions. See `git log`.")
        self.rows: Rows[Edition] = Rows(lambda edition: edition.number, self._label)
        self._detail = Detail()

    def compose(self) -> ComposeResult:
        keys = [("enter", "go back to this one")] * (self._asset.type != "wiki" and len(self._editions) > 1)
        with self.frame(f"Versions of “{one_line(self._asset.title, 40)}”", *keys), Horizontal():
            yield self.rows
            yield self._detail

    def on_mount(self) -> None:
        self.rows.show(self._editions[::-1])
        self.on_rows_moved()

    def on_rows_moved(self) -> None:
        self._detail.show([change(self._editions, len(self._editions) - 1 - self.rows.cursor)])

    def action_revert(self) -> None:
        if edition := self.rows.current:
            assets.revert(self._desk.store, self._asset, edition.number)
            self._desk.tell(f"Reverted to version {edition.number}.", False)
            self.dismiss(None)

    def _label(self, edition: Edition) -> Content:
        number = look.plain(f"v{edition.number} ", look.GOOD if edition.number == self._asset.version else look.MUTED)
        when = look.plain(f" {ago(edition.at)}" if edition.at else "", look.MUTED)
        return Content.assemble(number, look.line(edition.change), when)


def change(editions: Sequence[Edition], place: int, longest: int = _LONGEST_DIFF) -> Content:
    """What the edition at `place` changed; for the first, all of it."""
    text = editions[place].text
    lines = assets.difference(editions[place - 1].text, text) if place else [f" {line}" for line in text.splitlines()]
    return look.diff([*lines[:longest], *[" …"] * (len(lines) > longest)] or [" The same text."])
