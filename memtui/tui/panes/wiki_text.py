"""A page's blocks, drawn. Links are only underlined: the terminal is never told where they lead."""

from collections.abc import Iterator, Sequence

from rich.console import Group, RenderableType
from rich.padding import Padding
from rich.syntax import Syntax
from rich.table import Table
from rich.text import Text
from textual.theme import Theme

from memtui.store.wiki.records import Form
from memtui.text import printable
from memtui.wiki.blocks import Block, Shape, Span, Style
from memtui.wiki.reading import Connection

_DEEPEST = 4  # a narrow pane has no room for more
_SHOWN_BY_TITLE = (Form.DOCUMENT, Form.LABEL)  # as Sphinx does


def drawn(blocks: Sequence[Block], links: Sequence[Connection], theme: Theme) -> Group:
    broken = {end.link.reference for end in links if end.link.to.reach.is_broken}
    titles = {end.link.reference: end.title for end in links if end.link.reference.form in _SHOWN_BY_TITLE}
    styles = {Style.PLAIN: "", Style.EMPHASIS: "italic", Style.STRONG: "bold", Style.CODE: theme.accent or ""}

    def text(span: Span, flowing: bool) -> Text:
        link = f"strike {theme.error}" if span.reference in broken else f"underline {theme.primary}"
        shown = span.text.replace("\n", " ") if flowing else span.text
        if span.reference and shown == span.reference.target:
            shown = titles.get(span.reference, shown)
        return Text(printable(shown), link if span.reference else styles[span.style])

    def parts() -> Iterator[RenderableType]:
        before = None
        for block in blocks:
            if before and not _follows_closely(block, before):
                yield Text()
            before, indent = block, 2 * min(block.depth, _DEEPEST)
            body = Text.assemble(*(text(span, block.shape is not Shape.LINES) for span in block.spans), overflow="fold")
            if block.shape is Shape.HEADING:
                yield Text.assemble(("#" * block.depth + " ", "dim"), body, style=f"bold {theme.primary}")
            elif block.shape is Shape.CODE:
                colours = "ansi_dark" if theme.dark else "ansi_light"
                code = Syntax(printable(block.text), block.marker or "text", theme=colours, word_wrap=True)
                yield Padding.indent(code, indent + 2)
            elif block.marker:
                item = Table.grid(padding=(0, 1))
                item.add_row(Text(block.marker, "dim"), body)
                yield Padding.indent(item, max(0, indent - 2))
            else:
                yield Padding.indent(body, indent)

    return Group(*parts())


def _follows_closely(block: Block, before: Block) -> bool:
    """Rows of a table, or items of a list."""
    if block.shape is before.shape is Shape.LINES:
        return block.line - before.line <= (2 if before.spans[1:] else 1)
    return block.shape is before.shape is Shape.PARAGRAPH and bool(block.marker and before.marker)
