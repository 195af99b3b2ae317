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


class Hanging(Content):
    """A lead and a text. In a detail pane, the text's further lines start below its first."""

    def __init__(self, lead: Content, text: Content) -> None:
        whole = lead + text
        super().__init__(whole.plain, list(whole.spans))
        self.lead, self.text = lead, text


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


def labelled(label: str, text: str, style: str = "") -> Content:
    return Hanging(plain(f"{label}  ", MUTED), plain(text, style))


def heading(text: str) -> Content:
    return plain(text, f"bold {PRIMARY}")


def lines(parts: Iterable[Content]) -> Content:
    return _Lines(parts)


def sections(parts: Mapping[str, Sequence[str]]) -> list[Content]:
    """A block for each heading that has something under it, as a list if it has several things."""
    filled = {name: texts for name, given in parts.items() if (texts := list(filter(None, given)))}
    return [
        lines([heading(name), *(Hanging(plain("· " * (len(texts) > 1), MUTED), plain(text)) for text in texts)])
        for name, texts in filled.items()
    ]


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
    """Somebody's own words: a detail pane draws a bar beside it."""


def quote(text: str, emphasis: str = "") -> Quote:
    """`text` as a quotation, with the part `emphasis` standing out from the rest."""
    before, found, after = text.partition(emphasis) if emphasis else ("", text, "")
    content = Content.assemble(plain(before, MUTED), plain(found), plain(after, MUTED))
    return Quote(content.plain, list(content.spans))
