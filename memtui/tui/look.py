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


def plain(text: str, style: str = "") -> Content:
    shown = printable(text).expandtabs(4)
    return Content.styled(shown, style) if style else Content(shown)


def line(text: str, style: str = "") -> Content:
    """For a list's row."""
    return plain(one_line(text[:400]), style)


def labelled(label: str, text: str, style: str = "") -> Content:
    return Content.assemble(plain(f"{label}  ", MUTED), plain(text, style))


def heading(text: str) -> Content:
    return plain(text, f"bold {PRIMARY}")


def lines(parts: Iterable[Content]) -> Content:
    return Content("\n").join(parts)


def sections(parts: Mapping[str, Sequence[str]]) -> list[Content]:
    """A block for each heading that has something under it, as a list if it has several things."""
    filled = {name: texts for name, given in parts.items() if (texts := list(filter(None, given)))}
    return [
        lines(
            [heading(name), *(Content.assemble(plain("· " * (len(texts) > 1), MUTED), plain(text)) for text in texts)]
        )
        for name, texts in filled.items()
    ]


def table(facts: Mapping[str, str]) -> Content:
    """Those with a value, in two columns."""
    width = max(map(len, facts), default=0)
    return lines(labelled(label.ljust(width), text) for label, text in facts.items() if text)


def diff(changed: Iterable[str]) -> Content:
    return lines(plain(line, _DIFF_STYLES.get(line[:1], MUTED)) for line in changed)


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
