"""What every format is read into: blocks of styled text, from which a page is both indexed and drawn."""

import re
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from enum import Enum, auto

from memtui.store.wiki.records import Form, Reference

DEEPEST = 12  # what is nested further is shown as it was written

_URL = re.compile(r"""(https?://[^\s<>`"]*[^\s<>`"'.,;:!?)\]])""")


class Style(Enum):
    PLAIN = auto()
    EMPHASIS = auto()
    STRONG = auto()
    CODE = auto()


@dataclass(frozen=True, slots=True)
class Span:
    text: str
    style: Style = Style.PLAIN
    reference: Reference | None = None
    name: str = ""  # the code that it stands for, where that is not what it shows


class Shape(Enum):
    PARAGRAPH = auto()
    HEADING = auto()
    CODE = auto()
    LINES = auto()  # such as a table's rows: each line stands by itself
    ANCHOR = auto()  # shows nothing: its text is a name that links can use
    TITLE = auto()  # the page's, from its front matter


@dataclass(frozen=True, slots=True)
class Block:
    shape: Shape
    line: int
    spans: tuple[Span, ...]
    depth: int = 0  # a heading's level, or how far anything else is indented
    marker: str = ""  # a list item's bullet or number, or code's language

    @property
    def text(self) -> str:
        return "".join(span.text for span in self.spans)


def literal(shape: Shape, line: int, text: str, depth: int = 0, marker: str = "") -> Block:
    return Block(shape, line, (Span(text),), depth, marker)


def address(text: str, target: str, style: Style = Style.PLAIN) -> Span:
    return Span(text, style, Reference(Form.ADDRESS, target))


def with_urls(text: str, style: Style = Style.PLAIN) -> Iterator[Span]:
    for number, part in enumerate(_URL.split(text)):
        if part:
            yield address(part, part, style) if number % 2 else Span(part, style)


def numbered(lines: Iterable[str], first: int = 1) -> list[tuple[int, str]]:
    return list(enumerate(lines, first))


def anchor_key(name: str) -> str:
    """Site builders spell a heading's anchor in many ways, which agree on its letters and digits."""
    return re.sub(r"[\W_]+", "", name.casefold())
