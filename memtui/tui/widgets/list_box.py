"""The frame around a list. Its title names the lists of the tab, and its bottom border counts the rows."""

from textual.containers import Vertical
from textual.content import Content
from textual.geometry import Region

from memtui.tui import look, tabs


class ListBox(Vertical):
    _title = Content()
    _counter = ""
    _is_counting = False

    def show_title(self, current: str, filter_name: str) -> None:
        titles = tabs.siblings(current)
        names = [look.clickable(look.plain(title, look.MUTED), f"screen.show({title!r})") for title in titles]
        place = titles.index(current)
        names[place] = look.line(f"{current}: {filter_name}" if filter_name else current, f"bold {look.PRIMARY}")
        while place and Content(" · ").join(names[: place + 1]).cell_length > self.size.width - 4 > 0:
            del names[0]  # so that the current one stays in view
            place -= 1
        title = Content(" · ").join(names)
        if len(titles) > 1:
            title += "  " + look.keys(("]", "next"))
        if not title.is_same(self._title):
            self.border_title = self._title = title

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
