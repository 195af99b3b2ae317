"""What the pane in focus is for, and every key that works there."""

from collections.abc import Iterable
from typing import Any, ClassVar

from textual.app import App, ComposeResult
from textual.binding import ActiveBinding, Binding, BindingType
from textual.containers import Horizontal, VerticalScroll
from textual.content import Content
from textual.screen import Screen
from textual.widgets import Static

from memtui.tui import look
from memtui.tui.panes.base import Pane
from memtui.tui.screens.dialog import Dialog
from memtui.tui.widgets.detail import Detail
from memtui.tui.widgets.rows import Rows

_TWO_COLUMNS = 78


class Help(Dialog[None]):
    BINDINGS: ClassVar[list[BindingType]] = [
        Binding("question_mark,q", "dismiss(None)", "close"),
        Binding("j", "scroll(1)"),
        Binding("k", "scroll(-1)"),
    ]

    def __init__(self, behind: Screen[Any], title: str, about: str, shared: tuple[type, ...]) -> None:
        """The keys of the `shared` kinds of widget are the same on every tab."""
        super().__init__()
        self._title, self._about, self._own, self._shared = title, about, list[Binding](), list[Binding]()
        # The screen's and the app's keys come first: a short terminal should still show how to quit.
        for active in sorted(described(behind), key=lambda active: not isinstance(active.node, (App, Screen))):
            is_shared = isinstance(active.node, (App, Rows, Detail, *shared)) or active.binding in Pane.BINDINGS
            (self._shared if is_shared else self._own).append(active.binding)

    def compose(self) -> ComposeResult:
        with self.frame(f"Help: {self._title}", ("j", "more")), VerticalScroll():
            yield Static(look.plain(self._about))
            with Horizontal(classes="one-column" if self.app.size.width < _TWO_COLUMNS else ""):
                yield Static(self._table("Here", sorted(self._own, key=_prominence)), classes="own")
                yield Static(self._table("Everywhere", self._shared))

    def action_scroll(self, by: int) -> None:
        self.query_one(VerticalScroll).scroll_relative(y=by, animate=False)

    def _table(self, heading: str, bindings: Iterable[Binding]) -> Content:
        keys: dict[str, str] = {}
        for binding in bindings:
            keys.setdefault(binding.tooltip or binding.description, self.app.get_key_display(binding))
        width = max(map(len, keys.values()), default=0)
        rows = (
            Content.assemble(look.plain(f"{key:>{width}} ", f"bold {look.ACCENT}"), act) for act, key in keys.items()
        )
        return look.lines([look.heading(heading), *rows])


def _prominence(binding: Binding) -> tuple[bool, bool]:
    """Those of the bottom line first, and those that need Shift last."""
    return not binding.show, binding.key.isupper()


def described(screen: Screen[Any]) -> list[ActiveBinding]:
    """Textual's own bindings start with a capital, and are not worth the room."""
    return [active for active in screen.active_bindings.values() if active.binding.description[:1].islower()]
