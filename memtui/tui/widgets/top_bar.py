"""The top line: the project, and the numbered tabs."""

from textual.content import Content
from textual.widgets import Static

from memtui.core import locations
from memtui.text import one_line
from memtui.tui import look
from memtui.tui.tabs import TABS

_LONGEST_PROJECT = 30
_SHORTEST_PROJECT = 4
_AROUND_NAME = len(" ▾  ")


class TopBar(Static):
    def __init__(self) -> None:
        super().__init__()
        self.auto_links = False
        self._shown = Content()

    def show(self, project: str, current_tab: str, waiting: int) -> None:
        """With little room, the name of the app goes first, then the gaps, then the names of the other tabs."""
        width = self.app.size.width - 2
        name = look.plain(one_line(project, _LONGEST_PROJECT), f"bold {look.ACCENT}")
        tabs = _tabs(current_tab, waiting, gap="   ")
        if name.cell_length + _AROUND_NAME + tabs.cell_length > width:
            tabs = _tabs(current_tab, waiting, gap="  ")
        if _SHORTEST_PROJECT + _AROUND_NAME + tabs.cell_length > width:
            tabs = _tabs(current_tab, waiting, gap="  ", only_numbers=True)
        room = width - tabs.cell_length - _AROUND_NAME

        if locations.profile() != locations.DEFAULT_PROFILE:
            name = look.plain(f"{locations.profile()}  ", f"bold {look.PRIMARY}") + name
        elif name.cell_length + len("memtui  ") <= room:
            name = look.plain("memtui  ", f"bold {look.PRIMARY}") + name
        name = name.truncate(max(room, 1), ellipsis=True) + " ▾"

        line = Content.assemble(look.clickable(name, "screen.pick_project"), "  ", tabs)
        if not line.is_same(self._shown):
            self._shown = line
            self.update(line, layout=False)


def _tabs(current: str, waiting: int, *, gap: str, only_numbers: bool = False) -> Content:
    labels = []
    for number, tab in enumerate(TABS, 1):
        label = look.plain(str(number), look.MUTED)
        if tab == current:
            label += " " + look.plain(tab, f"bold underline {look.PRIMARY}")
        elif not only_numbers:
            label += f" {tab}"
        if tab == "Inbox" and waiting and not only_numbers:
            label += look.plain(f" {waiting}", f"bold {look.ACCENT}")
        labels.append(look.clickable(label, f"screen.tab({tab!r})"))
    return Content(gap).join(labels)
