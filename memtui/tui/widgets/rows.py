"""A list that draws only the rows in view, and keeps its cursor on the same item when the items change."""

from collections.abc import Callable, Hashable, Sequence
from functools import cache
from typing import Any, ClassVar, Generic, TypeVar

from textual import events
from textual.binding import Binding, BindingType
from textual.cache import LRUCache
from textual.content import Content
from textual.geometry import Region, Size
from textual.message import Message
from textual.scroll_view import ScrollView
from textual.strip import Strip
from textual.visual import Visual

from memtui.tui import look

Item = TypeVar("Item")

_KEPT_LINES = 500


class OnDemand(Sequence[Item]):
    """Thousands of items of which only the keys are at hand. Each is fetched when it comes into view."""

    def __init__(self, keys: Sequence[Hashable], fetch: Callable[[int], Item]) -> None:
        self.keys, self._fetch = keys, cache(fetch)

    def __len__(self) -> int:
        return len(self.keys)

    def __getitem__(self, place: Any) -> Any:
        found = range(len(self))[place]
        return list(map(self._fetch, found)) if isinstance(found, range) else self._fetch(found)


class Rows(ScrollView, Generic[Item], can_focus=True):
    COMPONENT_CLASSES: ClassVar[set[str]] = {"rows--cursor"}
    DEFAULT_CSS = """
    Rows { overflow: hidden scroll; background: transparent; }
    Rows > .rows--cursor { background: $foreground 8%; }
    Rows:focus > .rows--cursor { background: $primary 30%; text-style: bold; }
    """
    BINDINGS: ClassVar[list[BindingType]] = [
        Binding("down,j", "move(1)", "down, up", show=False, key_display="j k"),
        Binding("up,k", "move(-1)", show=False),
        Binding("pagedown,ctrl+d", "page(1)", "page down, up", show=False, key_display="^d ^u"),
        Binding("pageup,ctrl+u", "page(-1)", show=False),
        Binding("home,g", "move(-1000000000)", "first, last", show=False, key_display="g G"),
        Binding("end,G", "move(1000000000)", show=False),
    ]

    class Moved(Message):
        pass

    class Opened(Message):
        """A row was double-clicked."""

    def __init__(self, key: Callable[[Item], Hashable], label: Callable[[Item], Content], when_empty: str = "") -> None:
        super().__init__()
        self._key, self._label = key, label
        self.when_empty = when_empty
        self.can_mark = self.cursor_needs_focus = False
        self.items: Sequence[Item] = []
        self._keys: Sequence[Hashable] = []
        self.cursor = 0
        self._marked: set[Hashable] = set()
        self._drawn: LRUCache[Hashable, Strip] = LRUCache(_KEPT_LINES)
        self._in_view: dict[int, Strip] = {}
        self.auto_links = False

    @property
    def current(self) -> Item | None:
        return self.items[self.cursor] if self.items else None

    @property
    def chosen(self) -> list[Item]:
        """The marked items, or else the one under the cursor."""
        marked = [self.items[n] for n, key in enumerate(self._keys) if key in self._marked] if self._marked else []
        return marked or list(self.items[self.cursor : self.cursor + 1])

    def show(self, items: Sequence[Item]) -> None:
        """If the cursor's item is gone, the cursor takes the next one that is left."""
        keys = items.keys if isinstance(items, OnDemand) else list(map(self._key, items))
        positions = dict(zip(keys, range(len(keys)), strict=True))
        following = map(positions.get, self._keys[self.cursor :])
        cursor = next((number for number in following if number is not None), min(self.cursor, len(items) - 1))
        top = self.scroll_offset.y + cursor - self.cursor
        self.items, self._keys, self.cursor = items, keys, max(0, cursor)
        self._marked.intersection_update(positions)
        self.virtual_size = Size(0, len(items))
        self.scroll_to(y=max(0, top), animate=False, immediate=True)
        before = dict(self._in_view)  # most reloads change nothing that is in view
        if not before or any(before.get(y) != self.render_line(y) for y in range(self.size.height)):
            self.refresh()

    def go_to(self, key: Hashable) -> bool:
        if key in self._keys:
            self.action_move(self._keys.index(key) - self.cursor)
        return key in self._keys

    def go_to_top(self) -> None:
        self.action_move(-self.cursor)

    def toggle_all_marks(self) -> None:
        self._marked = set() if self._marked else set(self._keys)
        self.refresh()

    @property
    def marks(self) -> int:
        return len(self._marked)

    def toggle_mark(self) -> None:
        if self.current is not None:
            self._marked ^= {self._key(self.current)}
            self.action_move(1)

    def clear_marks(self) -> None:
        if self._marked:
            self._marked.clear()
            self.refresh()

    def action_move(self, by: int) -> None:
        self.refresh_line(self.cursor)
        self.cursor = max(0, min(len(self.items) - 1, self.cursor + by))
        self._reveal()
        self.refresh_line(self.cursor)
        self.post_message(self.Moved())

    def action_page(self, by: int) -> None:
        self.action_move(by * max(1, self.size.height - 1))

    def on_resize(self) -> None:
        self._reveal()

    def notify_style_update(self) -> None:
        super().notify_style_update()
        self._drawn.clear()

    def on_click(self, event: events.Click) -> None:
        if (offset := event.get_content_offset(self)) and (number := offset.y + self.scroll_offset.y) < len(self.items):
            self.action_move(number - self.cursor)
            if self.can_mark and (event.ctrl or offset.x < 2):
                self._marked ^= {self._key(self.items[number])}
            elif event.chain == 2:
                self.post_message(self.Opened())

    def render_line(self, y: int) -> Strip:
        number, width = y + self.scroll_offset.y, self.scrollable_content_region.width
        at_cursor = number == self.cursor < len(self.items) and (self.has_focus or not self.cursor_needs_focus)
        if number < len(self.items):
            mark = "●" if self._keys[number] in self._marked else "▶" if at_cursor else " "
            row = Content.assemble((mark, look.ACCENT), " ", self._label(self.items[number]))
        else:
            row = look.plain(" " if number else f" {self.when_empty}", look.MUTED)
        if (state := (row.plain, *row.spans, width, at_cursor, at_cursor and self.has_focus)) not in self._drawn:
            style = self.get_visual_style("rows--cursor") if at_cursor else self.visual_style
            row = row.truncate(width, ellipsis=True, pad=True)
            strips = Visual.to_strips(self, row, width, 1, style, apply_selection=False, pad=True)
            self._drawn[state] = strips[0] if strips else Strip.blank(width)
        self._in_view[y] = self._drawn[state]
        return self._in_view[y]

    def _reveal(self) -> None:
        if self.size.height:
            self.scroll_to_region(Region(0, self.cursor, 1, 1), animate=False, immediate=True, x_axis=False)
