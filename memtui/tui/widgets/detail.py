"""The right-hand side of a pane: blocks of text, one below the other."""

from collections.abc import Sequence
from typing import ClassVar

from textual.binding import Binding, BindingType
from textual.containers import VerticalScroll
from textual.visual import VisualType
from textual.widgets import Static

from memtui.tui.look import Quote


class Detail(VerticalScroll):
    DEFAULT_CSS = """
    Detail { padding: 0 1; scrollbar-size-vertical: 1; }
    Detail > Static { margin-top: 1; }
    Detail > Static:first-of-type { margin-top: 0; }
    Detail > .quote { margin-top: 0; border-left: outer $accent; padding-left: 1; }
    """
    BINDINGS: ClassVar[list[BindingType]] = [
        Binding("j", "scroll_down", "down, up", show=False, key_display="j k"),
        Binding("k", "scroll_up", show=False),
        Binding("ctrl+d", "page_down", "page down, up", show=False, key_display="^d ^u"),
        Binding("ctrl+u", "page_up", show=False),
        Binding("g", "scroll_home", "first, last", show=False, key_display="g G"),
        Binding("G", "scroll_end", show=False),
    ]

    def show(self, blocks: Sequence[VisualType]) -> None:
        """Widgets are reused: mounting new ones at every key press is what makes a list feel slow."""
        slots = [child for child in self.children if isinstance(child, Static)]
        spare = [Static(markup=False) for _ in blocks[len(slots) :]]
        if spare:
            self.mount(*spare)
        for number, slot in enumerate(slots + spare):
            slot.display = number < len(blocks)
            if slot.display:
                slot.set_class(isinstance(blocks[number], Quote), "quote")
                slot.update(blocks[number])
