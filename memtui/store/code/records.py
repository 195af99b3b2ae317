"""What the CodeGraph keeps, as plain typed values. Paths are from the project's root, and lines count from 1."""

from dataclasses import dataclass
from enum import StrEnum, auto


class SymbolKind(StrEnum):
    MODULE = auto()  # a whole file; also the source of the edges from its top-level code
    NAMESPACE = auto()
    CLASS = auto()  # also a struct or an enum
    INTERFACE = auto()  # also a trait
    COMPONENT = auto()  # a Vue or Svelte file, as a template uses it
    TYPE = auto()  # another name for a type
    FUNCTION = auto()
    METHOD = auto()
    PROPERTY = auto()
    VARIABLE = auto()
    TEST = auto()  # a test that is named by a string
    TARGET = auto()  # of make or just, or a package's script


class EdgeKind(StrEnum):
    CALLS = auto()
    MAY_CALL = "may call"  # one of several possible targets, such as overloads that could not be told apart
    USES = auto()  # names it without calling it: as an argument, a type or a decorator
    IMPORTS = auto()
    INHERITS = auto()
    OVERRIDES = auto()
    IMPLEMENTS = auto()  # satisfies an interface without naming it, as in Go


@dataclass(frozen=True, slots=True)
class Symbol:
    id: int  # valid only until its file changes
    name: str
    qualified: str  # within its file, as in "Cart.total"; for a module, its path
    kind: SymbolKind
    path: str
    line: int  # of its name
    first_line: int
    last_line: int
    shape: int  # a checksum of its text without its name, which survives a rename

    @property
    def place(self) -> str:
        return f"{self.path}:{self.line}"

    @property
    def name_as_caller(self) -> str:
        return "(top level)" if self.kind is SymbolKind.MODULE else self.qualified


@dataclass(frozen=True, slots=True)
class Edge:
    kind: EdgeKind
    source: Symbol
    target: Symbol
    line: int  # in the source's file
    name: str  # as it is written there
    is_static: bool = False  # a call such as `super().save()`, which never runs an override of its target


@dataclass(frozen=True, slots=True)
class UnresolvedCall:
    """The calls of one name in one file whose target is unknown."""

    name: str
    path: str
    line: int  # of the first
    count: int


@dataclass(frozen=True, slots=True)
class CodeFile:
    id: int
    path: str
    language: str  # "" for a file that is only listed
    size: int
    stamp: str
    digest: int
    lines: int
    skipped: str  # why it was not parsed
    broken: bool  # parsed, but with syntax errors


@dataclass(frozen=True, slots=True)
class Commit:
    hash: str
    at: float
    subject: str
    files: tuple[str, ...]


@dataclass(frozen=True, slots=True)
class Editing:
    """A session's edits of one file."""

    session_id: int
    turn_id: int  # the last of them
    at: float
    edits: int
    names_symbol: bool


class AnchorKind(StrEnum):
    SYMBOL = auto()
    PATH = auto()
    TARGET = auto()


@dataclass(frozen=True, slots=True)
class Anchor:
    """Something that a text names, as it was when the index last had it."""

    kind: AnchorKind
    name: str  # as the text has it
    path: str
    shape: int
    neighbours: tuple[str, ...]  # the names that were already beside it, which cannot be its new name
    waived: bool = False  # the user said that the text holds without it
