"""A card: blocks of text, one below the other.

It draws its own lines. With a widget for each block, every move of the cursor would lay out the whole screen again.
"""

from collections.abc import Iterator, Sequence
from typing import ClassVar

from rich.segment import Segment
from textual.binding import Binding, BindingType
from textual.content import Content
from textual.geometry import Region, Size
from textual.scroll_view import ScrollView
from textual.selection import Selection
from textual.strip import Strip
from textual.visual import Visual, VisualType, visualize

from memtui.tui import look


class Detail(ScrollView, can_focus=True):
    ALLOW_SELECT = True
    BINDINGS: ClassVar[list[BindingType]] = [
        Binding("j", "scroll_down", "down, up", show=False, key_display="j k"),
        Binding("k", "scroll_up", show=False),
        Binding("ctrl+d", "page_down", "page down, up", show=False, key_display="^d ^u"),
        Binding("ctrl+u", "page_up", show=False),
        Binding("g", "scroll_home", "first, last", show=False, key_display="g G"),
        Binding("G", "scroll_end", show=False),
    ]

    def __init__(self, classes: str = "") -> None:
        super().__init__(classes=classes)
        self.auto_links = False
        self._blocks: Sequence[VisualType] = ()
        self._drawn: dict[int, list[Strip]] = {}  # by width

    def show(self, blocks: Sequence[VisualType]) -> None:
        before, self._blocks = self._blocks, blocks
        if len(before) != len(blocks) or not all(map(_is_same, before, blocks)):
            self._redraw()

    def notify_style_update(self) -> None:
        super().notify_style_update()
        self._drawn.clear()
        self.call_next(self._fit)

    def on_resize(self) -> None:
        self._fit()

    def get_content_height(self, container: Size, viewport: Size, width: int) -> int:
        return len(self._lines(width - 1))

    def get_selection(self, selection: Selection) -> tuple[str, str]:
        return selection.extract("\n".join(line.text.rstrip() for line in self._lines())), "\n"

    def render_line(self, y: int) -> Strip:
        lines, number = self._lines(), y + self.scroll_offset.y
        line = lines[number] if number < len(lines) else Strip.blank(0)
        if self.text_selection and (span := self.text_selection.get_span(number)):
            start, end = (Content(line.text[: None if edge < 0 else edge]).cell_length for edge in span)
            chosen = Segment.apply_style(line.crop(start, end), post_style=self.selection_style)
            line = Strip.join([line.crop(0, start), Strip(chosen), line.crop(end)])
        return line.adjust_cell_length(self.size.width, self.visual_style.rich_style).apply_offsets(0, number)

    def _redraw(self) -> None:
        before = len(self._drawn.get(self.size.width - 1, ()))
        self._drawn.clear()
        self._fit()
        used = min(self.size.height, max(before, len(self._lines())))
        self.refresh(Region(0, 0, self.size.width, used), layout=self.styles.is_auto_height)

    def _fit(self) -> None:
        """A new size means a new layout, so all that fits counts as one size."""
        height = len(self._lines())
        self.virtual_size = Size(0, height if height > self.size.height else 0)

    def _lines(self, width: int | None = None) -> list[Strip]:
        if (width := self.size.width - 1 if width is None else width) <= 2:
            return []
        if width not in self._drawn:
            self._drawn[width] = list(self._draw(width))
        return self._drawn[width]

    def _draw(self, width: int) -> Iterator[Strip]:
        def strips(block: VisualType, room: int) -> list[Strip]:
            visual = visualize(self, block, markup=False)
            return Visual.to_strips(self, visual, room, None, self.visual_style, apply_selection=False)

        wraps = self.styles.text_wrap == "wrap"
        for number, block in enumerate(self._blocks):
            if isinstance(block, look.Quote):
                if number and block.source and not isinstance(self._blocks[number - 1], look.Quote):
                    yield Strip.blank(0)
                yield from strips(Content("\n").join(block.fitted(width)), width)
                continue
            if number:
                yield Strip.blank(0)
            yield from strips(look.hung(block, width) if wraps and isinstance(block, Content) else block, width)


def _is_same(one: VisualType, other: VisualType) -> bool:
    if isinstance(one, look.Quote) and isinstance(other, look.Quote) and one.source != other.source:
        return False
    return isinstance(one, Content) and isinstance(other, Content) and type(one) is type(other) and one.is_same(other)
