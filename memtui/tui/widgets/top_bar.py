"""The project and the tabs on one line, and below it the lists of a tab that has several."""

from collections.abc import Sequence

from textual.content import Content
from textual.widgets import Static

from memtui.core import locations
from memtui.text import one_line
from memtui.tui import look

_ROOMY = 100


class TopBar(Static):
    DEFAULT_CSS = "TopBar { height: auto; padding: 0 1; text-wrap: nowrap; text-overflow: clip; }"

    def __init__(self) -> None:
        super().__init__()
        self.auto_links, self._shown = False, Content()

    def show(self, project: str, tabs: Sequence[str], tab: int, panes: Sequence[str], pane: int) -> None:
        width = self.app.size.width
        gap = "   " if width >= _ROOMY else "  " if sum(len(name) + 2 for name in tabs) + 12 < width else " "
        names = _strip(tabs, tab, gap, "tab", width - 10).highlight_regex(r"\d+", style=look.ACCENT)
        profile = "" if locations.profile() == locations.DEFAULT_PROFILE else locations.profile()
        brand = profile or ("memtui" if width >= names.cell_length + 28 else "")
        lead = look.clickable(look.plain(brand and f"{brand}  ", f"bold {look.PRIMARY}"), "screen.show('Overview')")
        room = max(4, width - names.cell_length - lead.cell_length - len(gap) - 5)
        name = look.plain(one_line(project), f"bold {look.ACCENT}").truncate(min(room, 30), ellipsis=True)
        lead = Content.assemble(lead, look.clickable(name + " ▾", "screen.pick_project"), gap, " ")
        lines = [lead + names]
        if len(panes) > 1:
            left, right = (look.plain(key, f"bold {look.ACCENT}") for key in ("[ ", " ]"))
            below = Content.assemble(left, _strip(panes, pane, gap, "pane", width - 6), right)
            under_its_tab = lead.cell_length + sum(len(each + gap) for each in tabs[:tab]) - 2
            lines.append(below.pad_left(max(0, min(under_its_tab, width - 2 - below.cell_length))))
        if not look.lines(lines).is_same(self._shown):
            self._shown = look.lines(lines)
            self.update(self._shown, layout=len(lines) != self.size.height)


def _strip(names: Sequence[str], current: int, gap: str, action: str, room: int) -> Content:
    """With too little room, the first names give way so that the current one shows."""
    first = next((n for n in range(current) if len(gap.join(names[n : current + 1])) <= room), current)
    styled = [look.plain(name, "bold underline" if n == current else look.MUTED) for n, name in enumerate(names)]
    return Content(gap).join(look.clickable(styled[n], f"screen.{action}({n})") for n in range(first, len(names)))
