"""The frame around a list."""

from textual.containers import Vertical
from textual.geometry import Region

from memtui.tui import look


class ListBox(Vertical):
    _counter, _is_counting = "", False

    def show_counter(self, text: str) -> None:
        """In the bottom border. Left to itself, Textual would repaint the whole list for it at every key."""
        if text != self._counter:
            self._counter, self._is_counting = text, True
            self.border_subtitle = look.line(text) if text else None
            self._is_counting = False

    def refresh(
        self, *regions: Region, repaint: bool = True, layout: bool = False, recompose: bool = False
    ) -> "ListBox":
        bottom = [Region(-1, self.size.height, self.size.width + 2, 1)] if self._is_counting else []
        return super().refresh(*regions, *bottom, repaint=repaint, layout=layout, recompose=recompose)
