"""Styled text. Whatever comes from a log or a repository goes through here, and so is never read as markup."""

import re
from collections.abc import Iterable, Mapping, Sequence

from textual.content import Content
from textual.style import Style

from memtui.text import one_line, printable

MUTED = "$foreground 65%"
ACCENT = "$text-accent"
PRIMARY = "$text-primary"
GOOD = "$text-success"
WARNING = "$text-warning"
BAD = "$text-error"

_DIFF_STYLES = {"+": GOOD, "-": BAD}
_PROGRESS = 20

WIDE = 120  # from this many columns on, a list and its card stand side by side


class Hanging(Content):
    """A lead and a text. In a detail pane, the text's further lines start below its first."""

    def __init__(self, lead: Content, text: Content) -> None:
        whole = lead + text
        super().__init__(whole.plain, list(whole.spans))
        self.lead, self.text = lead, text


class Row(Content):
    """A list's row in columns. Its text may wrap, and its `note` takes a line of its own below."""

    def __init__(self, lead: Content, text: Content, tail: str = "", note: str = "") -> None:
        self.lead, self.text = lead, text
        self.tail = plain(f"  {tail:>3}", MUTED) if tail else Content()
        self.note = line(note, WARNING)
        whole = Content.assemble(lead, text, self.tail, self.note)
        super().__init__(whole.plain, list(whole.spans))

    def fitted(self, width: int, most_lines: int) -> list[Content]:
        """The text and the note each take at most `most_lines`."""
        room = max(1, width - self.lead.cell_length - self.tail.cell_length)
        first, *rest = _wrapped(self.text, room, most_lines)
        if self.note:
            rest += _wrapped(self.note, room, most_lines)
        first = Content.assemble(self.lead, first.truncate(room, pad=True), self.tail)
        return [first, *(each.pad_left(self.lead.cell_length) for each in rest)]


def _wrapped(text: Content, width: int, most_lines: int) -> list[Content]:
    if most_lines == 1 or text.cell_length <= width:
        return [text.truncate(width, ellipsis=True)]
    wrapped = [each.rstrip() for each in text.wrap(width)]
    if len(wrapped) > most_lines:
        rest = Content(" ").join(wrapped[most_lines - 1 :])
        wrapped[most_lines - 1 :] = [rest.truncate(width, ellipsis=True)]
    return wrapped


class _Lines(Content):
    """Several lines, each of which still knows how it wraps."""

    def __init__(self, parts: Iterable[Content]) -> None:
        self.parts = list(parts)
        whole = Content("\n").join(self.parts)
        super().__init__(whole.plain, list(whole.spans))


def plain(text: str, style: str = "") -> Content:
    shown = printable(text).expandtabs(4)
    return Content.styled(shown, style) if style else Content(shown)


def line(text: str, style: str = "") -> Content:
    """For a list's row."""
    return plain(one_line(text[:400]), style)


def kind_and_count(kind: str, count: int = 0, style: str = PRIMARY) -> Content:
    """The first two columns of a `Row`."""
    times = f"×{count}" if count > 1 else ""
    return plain(f"{kind:8}", style) + plain(f"{times:>4}  ", ACCENT)


def labelled(label: str, text: str, style: str = "") -> Content:
    return Hanging(plain(f"{label}  ", MUTED), plain(text, style))


def heading(text: str) -> Content:
    return plain(text, f"bold {PRIMARY}")


def lines(parts: Iterable[Content]) -> Content:
    return _Lines(parts)


def sections(parts: Mapping[str, Sequence[str]]) -> list[Content]:
    """A block for each heading that has something under it, as a list if it has several things."""
    filled = {name: texts for name, given in parts.items() if (texts := list(filter(None, given)))}
    blocks = []
    for name, texts in filled.items():
        bullet = plain("· " if len(texts) > 1 else "", MUTED)
        blocks.append(lines([heading(name), *(Hanging(bullet, plain(text)) for text in texts)]))
    return blocks


def table(facts: Mapping[str, str]) -> Content:
    """Those with a value, in two columns."""
    width = max((len(label) for label, text in facts.items() if text), default=0)
    return lines(labelled(label.ljust(width), text) for label, text in facts.items() if text)


def diff(changed: Iterable[str]) -> Content:
    styled = ((line, _DIFF_STYLES.get(line[:1], MUTED)) for line in changed)
    return lines(Hanging(plain(line[:1], style), plain(line[1:], style)) for line, style in styled)


def hung(block: Content, width: int) -> Content:
    """With whatever hangs in it wrapped. Below a lead that takes half the room, the text hangs by a little."""
    if isinstance(block, _Lines):
        return Content("\n").join(hung(part, width) for part in block.parts)
    if not isinstance(block, Hanging) or not block.lead or (block.cell_length <= width and "\n" not in block.plain):
        return block
    if (indent := block.lead.cell_length) > width // 2:
        return Content("\n  ").join([block.lead.rstrip(), *block.text.wrap(width - 2)])
    return block.lead + Content("\n" + " " * indent).join(line.rstrip() for line in block.text.wrap(width - indent))


def progress(share: float) -> Content:
    filled = round(_PROGRESS * share)
    return plain("━" * filled, ACCENT) + plain("─" * (_PROGRESS - filled), MUTED)


def stressing(content: Content, words: Iterable[str]) -> Content:
    pattern = "|".join(map(re.escape, words))
    return content.highlight_regex(re.compile(pattern, re.IGNORECASE), style=f"bold {ACCENT}") if pattern else content


def clickable(content: Content, action: str) -> Content:
    return content.stylize(Style.from_meta({"@click": action}))


def keys(*pairs: tuple[str, str]) -> Content:
    """Keys with what they do, as the footer shows them."""
    return Content("  ").join(Content.assemble(plain(key, f"bold {ACCENT}"), f" {act}") for key, act in pairs)


class Quote(Content):
    """Somebody's own words. A card draws a bar beside them, and their `source` at the right of their end."""

    source = ""

    def fitted(self, width: int) -> list[Content]:
        """Its lines, each after a bar. The first bar is brighter, to tell one quotation from the next."""
        first, *rest = self._wrapped(width - 1)
        return [plain("▎", "$accent") + first, *(plain("▎", "$accent 35%") + each for each in rest)]

    def _wrapped(self, width: int) -> list[Content]:
        *above, last = [each.rstrip() for each in self.wrap(width)] or [Content()]
        source = plain(self.source, MUTED)
        gap = width - last.cell_length - source.cell_length
        if not source:
            return [*above, last]
        if gap >= 2:
            return [*above, last.pad_right(gap) + source]
        return [*above, last, source.pad_left(max(0, width - source.cell_length))]


def quote(text: str, emphasis: str = "", source: str = "") -> Quote:
    """`text` as a quotation, with the part `emphasis` standing out from the rest."""
    before, found, after = text.partition(emphasis) if emphasis else ("", text, "")
    content = Content.assemble(plain(before, MUTED), plain(found), plain(after, MUTED))
    quoted = Quote(content.plain, list(content.spans))
    quoted.source = source
    return quoted
