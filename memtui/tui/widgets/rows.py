"""A list that draws only the rows in view, and keeps its cursor on the same item when the items change.

A row may take several lines. The list scrolls by rows, so only the heights of those in view are ever needed.
"""

from collections.abc import Callable, Hashable, Sequence
from functools import cache
from itertools import zip_longest
from typing import Any, ClassVar, Generic, TypeVar

from textual import events
from textual.binding import Binding, BindingType
from textual.cache import LRUCache
from textual.content import Content
from textual.geometry import Region, Size
from textual.message import Message
from textual.scroll_view import ScrollView
from textual.strip import Strip
from textual.style import Style
from textual.visual import Visual

from memtui.tui import look

Item = TypeVar("Item")

_CACHED_ROWS = 500
_FEWEST_IN_VIEW = 12  # rows are cut short rather than leave fewer than these in view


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
        self.can_mark = False
        self.items: Sequence[Item] = []
        self._keys: Sequence[Hashable] = []
        self.cursor = 0
        self._marked: set[Hashable] = set()
        self._labels: dict[int, Content] = {}  # by row number, until the items change
        self._drawn: LRUCache[Hashable, list[Strip]] = LRUCache(_CACHED_ROWS)
        self._in_view: list[tuple[int, Strip]] = []  # each line, with the number of its row
        self._laid_out_for = Size()
        self.auto_links = False

    @property
    def current(self) -> Item | None:
        return self.items[self.cursor] if self.items else None

    @property
    def chosen(self) -> list[Item]:
        """The marked items, or else the one under the cursor."""
        marked = [self.items[n] for n, key in enumerate(self._keys) if key in self._marked] if self._marked else []
        return marked or list(self.items[self.cursor : self.cursor + 1])

    def shows_whole(self, text: str) -> bool:
        """Whether the cursor's row has this text, with room for all of it."""
        label = self._label_of(self.cursor) if self.items else None
        if not isinstance(label, look.Row) or text not in label.text.plain:
            return False
        return not self.size.height or len(label.fitted(self._text_width, len(text))) <= self._most_lines(self.cursor)

    def show(self, items: Sequence[Item]) -> None:
        """If the cursor's item is gone, the cursor takes the next one that is left."""
        keys = items.keys if isinstance(items, OnDemand) else list(map(self._key, items))
        positions = dict(zip(keys, range(len(keys)), strict=True))
        following = map(positions.get, self._keys[self.cursor :])
        cursor = next((number for number in following if number is not None), min(self.cursor, len(items) - 1))
        top = self.scroll_offset.y + cursor - self.cursor
        self.items, self._keys, self.cursor = items, keys, max(0, cursor)
        self._marked.intersection_update(positions)
        self._labels.clear()
        self._reveal(max(0, top))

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
        self.cursor = max(0, min(len(self.items) - 1, self.cursor + by))
        self._reveal(self.scroll_offset.y)
        self.post_message(self.Moved())

    def action_page(self, by: int) -> None:
        rows_in_view = len({number for number, _ in self._in_view})
        self.action_move(by * max(1, rows_in_view - 1))

    def on_resize(self) -> None:
        if self.size != self._laid_out_for:  # Textual also sends this whenever the list is shown again
            self._laid_out_for = self.size
            self._labels.clear()
            self.action_move(0)

    def on_click(self, event: events.Click) -> None:
        offset = event.get_content_offset(self)
        if offset is None or offset.y >= len(self._in_view) or not self.items:
            return
        number, _ = self._in_view[offset.y]
        if self.can_mark and (event.ctrl or offset.x < 2):
            self._marked ^= {self._keys[number]}
        elif event.chain == 2:  # the first click may have moved the rows
            self.post_message(self.Opened())
            return
        self.action_move(number - self.cursor)

    def render_lines(self, crop: Region) -> list[Strip]:
        self._in_view = self._lay_out()
        return super().render_lines(crop)

    def render_line(self, y: int) -> Strip:
        if y < len(self._in_view):
            return self._in_view[y][1]
        return Strip.blank(self.size.width, self.visual_style.rich_style)

    @property
    def _text_width(self) -> int:
        return self.scrollable_content_region.width - 2

    def _reveal(self, top: int) -> None:
        """Scroll as little as possible from `top` to show all of the cursor's row, and repaint what changed."""
        if not self.size.height or not self.items:
            self.refresh()
            return
        last_top = self._top_to_show(len(self.items) - 1)
        top = min(max(top, self._top_to_show(self.cursor)), self.cursor, last_top)
        self.virtual_size = Size(0, self.size.height + last_top if last_top else 0)
        self.scroll_to(y=top, animate=False, immediate=True, force=True)
        for y, (old, new) in enumerate(zip_longest(self._in_view, self._lay_out())):
            if old != new:
                self.refresh(Region(0, y, self.size.width, 1))

    def _top_to_show(self, last: int) -> int:
        """The earliest row that can be at the top while all of row `last` is in view."""
        top, room = last, self.size.height - len(self._strips(last))
        while top and room >= len(self._strips(top - 1)):
            top -= 1
            room -= len(self._strips(top))
        return top

    def _lay_out(self) -> list[tuple[int, Strip]]:
        if not self.items:
            return [(0, strip) for strip in self._draw([look.plain(f" {self.when_empty}", look.MUTED)], False)]
        lines: list[tuple[int, Strip]] = []
        for number in range(self.scroll_offset.y, len(self.items)):
            if len(lines) >= self.size.height:
                break
            lines += [(number, strip) for strip in self._strips(number)]
        return lines[: self.size.height]

    def _label_of(self, number: int) -> Content:
        if number not in self._labels:
            self._labels[number] = self._label(self.items[number])
        return self._labels[number]

    def _most_lines(self, number: int) -> int:
        """The cursor's row may take nearly all of the list. The others share it."""
        if number == self.cursor:
            return max(1, self.size.height - 1)
        return max(1, self.size.height // min(len(self.items), _FEWEST_IN_VIEW))

    def _strips(self, number: int) -> list[Strip]:
        label, at_cursor = self._label_of(number), number == self.cursor
        mark = "●" if self._keys[number] in self._marked else "▶" if at_cursor else " "
        most_lines = self._most_lines(number)
        looks = (self.app.theme, self._style(at_cursor), self._text_width, most_lines)
        state = (label.plain, *label.spans, mark, *looks)
        if state not in self._drawn:
            first, *rest = label.fitted(self._text_width, most_lines) if isinstance(label, look.Row) else [label]
            lines = [Content.assemble((mark, look.ACCENT), " ", first), *(line.pad_left(2) for line in rest)]
            self._drawn[state] = self._draw(lines, at_cursor)
        return self._drawn[state]

    def _style(self, at_cursor: bool) -> Style:
        return self.get_visual_style("rows--cursor") if at_cursor else self.visual_style

    def _draw(self, lines: Sequence[Content], at_cursor: bool) -> list[Strip]:
        width = self.scrollable_content_region.width
        text = Content("\n").join(line.truncate(width, ellipsis=True, pad=True) for line in lines)
        strips = Visual.to_strips(
            self, text, width, len(lines), self._style(at_cursor), apply_selection=False, pad=True
        )
        return strips or [Strip.blank(width)]
