"""What the Wiki keeps, as plain typed values. Lines count from 1."""

from dataclasses import dataclass
from enum import StrEnum, auto

from memtui.store.code.records import AnchorKind


class Format(StrEnum):
    MARKDOWN = auto()
    RST = auto()
    TEXT = auto()
    DATA = auto()  # a .txt file that turned out not to be prose


@dataclass(frozen=True, slots=True)
class Page:
    id: int
    path: str  # from the project's root; absolute in a folder that the user added
    title: str
    format: Format
    stamp: str
    skipped: str = ""  # why it was not read
    is_entrance: bool = False  # readers find it without a link, so it is never an orphan


@dataclass(frozen=True, slots=True)
class Section:
    level: int  # 0 for what stands before the first heading
    title: str
    line: int
    anchors: tuple[str, ...]  # every name by which a link can reach it
    trail: str  # the titles from the page's down to its own
    id: int = 0  # holds only until its page changes


class Form(StrEnum):
    """How a link names its target."""

    ADDRESS = auto()  # a path or a URL, perhaps with a #fragment
    TITLE = auto()  # [[a page's title or file name]]
    DOCUMENT = auto()  # a Sphinx document: no suffix, and perhaps a pattern
    LABEL = auto()  # a Sphinx label, in any page
    INCLUDE = auto()  # a file whose text is shown in place


@dataclass(frozen=True, slots=True)
class Reference:
    form: Form
    target: str


class Reach(StrEnum):
    PAGE = auto()
    FILE = auto()  # or a folder
    WEB = auto()
    UNCHECKED = auto()  # outside the project, or known only to a site's builder
    NO_FILE = auto()
    NO_SECTION = auto()

    @property
    def is_broken(self) -> bool:
        return self in (Reach.NO_FILE, Reach.NO_SECTION)


@dataclass(frozen=True, slots=True)
class Destination:
    reach: Reach
    path: str = ""
    line: int = 0


@dataclass(frozen=True, slots=True)
class PageLink:
    id: int
    path: str  # of the page that holds it
    line: int
    reference: Reference
    to: Destination


@dataclass(frozen=True, slots=True)
class Name:
    """A word in a section that may be a symbol, a path or a target. The CodeGraph says whether it is."""

    line: int
    kind: AnchorKind
    name: str


@dataclass(frozen=True, slots=True)
class Contents:
    """All that is worked out from one page's text."""

    text: str
    sections: list[tuple[Section, str]]  # each with its words, free of markup
    references: list[tuple[int, Reference]]  # each with its line
    names: list[Name]
