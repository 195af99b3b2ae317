"""The project and the tabs, on one line."""

from collections.abc import Sequence

from textual.content import Content
from textual.style import Style
from textual.widgets import Static

from memtui.text import one_line
from memtui.tui import look

_ROOMY = 100


class TopBar(Static):
    DEFAULT_CSS = """
    TopBar {
        height: 1; padding: 0 1; text-wrap: nowrap; text-overflow: clip;
        link-style: none; link-color: $foreground 0%; link-background-hover: $primary 30%;
    }
    """

    def __init__(self) -> None:
        super().__init__()
        self.auto_links = False

    def show(self, project: str, tabs: Sequence[str], current: int) -> None:
        width = self.app.size.width
        gap = "   " if width >= _ROOMY else "  " if sum(len(tab) + 2 for tab in tabs) + 12 < width else " "
        names = Content(gap).join(
            _clickable(look.plain(tab, "bold underline" if number == current else look.MUTED), f"screen.tab({number})")
            for number, tab in enumerate(tabs)
        )
        names = names.highlight_regex(r"\d+", style=look.ACCENT)
        brand = look.plain("memtui  ", f"bold {look.PRIMARY}") if width >= names.cell_length + 28 else Content()
        room = max(4, width - names.cell_length - brand.cell_length - len(gap) - 5)
        name = look.plain(one_line(project), f"bold {look.ACCENT}").truncate(min(room, 30), ellipsis=True)
        self.update(Content.assemble(brand, _clickable(name + " ▾", "screen.pick_project"), gap, " ", names))


def _clickable(content: Content, action: str) -> Content:
    return content.stylize(Style.from_meta({"@click": action}))
