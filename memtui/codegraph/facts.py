"""What one file says, in the same terms for every language. Positions are byte offsets."""

import posixpath
from enum import IntEnum, auto

from msgspec import Struct, field

from memtui.store.code.records import EdgeKind, SymbolKind

VERSION = 2  # raise it when parsing or resolving changes, and every file is read again
END = 2**31


class Op(IntEnum):
    UNKNOWN = auto()
    NAME = auto()
    MEMBER = auto()  # the `name` of its part
    CALL = auto()  # what calling its part gives
    INDEX = auto()  # its first part, subscripted with the others; as a type, a generic
    EITHER = auto()
    TUPLE = auto()
    LIST = auto()  # a collection of its parts
    INSTANCE = auto()  # a value of the type that is its part
    ELEMENT = auto()  # what iterating over its part, or unwrapping it, gives
    UNPACK = auto()  # item `number` of its part
    ENTER = auto()  # what `with` gives
    PASSED = auto()  # what a callback is given: its part is called with the callback as argument `number`
    IMPORT = auto()  # the module called `name`
    OBJECT = auto()  # the object literal that starts at `number`
    SELF = auto()
    OWN_CLASS = auto()
    SUPER = auto()


class Expr(Struct, array_like=True, frozen=True, gc=False):
    """As much of an expression or a type as it takes to tell what it stands for."""

    op: Op
    name: str = ""
    parts: tuple["Expr", ...] = ()
    number: int = 0


UNKNOWN = Expr(Op.UNKNOWN)


def member(holder: Expr, name: str) -> Expr:
    return Expr(Op.MEMBER, name, (holder,))


def wrap(op: Op, *parts: Expr) -> Expr:
    return Expr(op, "", parts)


def generic(name: str, *arguments: Expr) -> Expr:
    return wrap(Op.INDEX, Expr(Op.NAME, name), *arguments)


class Binding(Struct, array_like=True, gc=False):
    """A name is given a value."""

    value: Expr
    scope: int  # where the value is worked out,
    at: int  # and at which position
    since: int = 0  # from here on the name may have the value; 0 if it has it throughout its scope
    until: int = END  # up to here it surely has: the end of the branch that it stands in
    symbol: int = 0
    declared: bool = False  # its type is written down, and so outlasts later assignments
    narrows: bool = False  # a test of the name's type, which holds only inside its branch


class ScopeKind(IntEnum):
    MODULE = auto()
    CLASS = auto()
    EXTENSION = auto()  # members for a type that is defined elsewhere: Rust's `impl`, a Go method
    OBJECT = auto()
    FUNCTION = auto()
    BLOCK = auto()


class Scope(Struct, array_like=True, gc=False):
    kind: ScopeKind
    parent: int
    start: int
    symbol: int = 0
    names: dict[str, list[Binding]] = field(default_factory=dict)
    fields: dict[str, list[Binding]] = field(default_factory=dict)  # seen only from outside: attributes, exports
    stars: list[Expr] = field(default_factory=list)  # modules all of whose names are imported
    bases: list[Expr] = field(default_factory=list)
    owner: Expr | None = None  # of an extension
    returns: Expr | None = None  # the declared type
    results: list[Binding] = field(default_factory=list)  # what its `return`s give


class Definition(Struct, array_like=True, gc=False):
    name: str
    qualified: str
    kind: SymbolKind
    line: int
    first_line: int
    last_line: int
    shape: int
    home: int = 0  # the scope that it stands in
    scope: int = -1  # the scope that it opens
    alias: Expr | None = None  # what it stands for when it is used as a type
    parameters: list[Expr] | None = None  # their types, for overloads and for callbacks
    variadic: bool = False


class Site(Struct, array_like=True, gc=False):
    """A place that refers to something."""

    kind: EdgeKind
    target: Expr
    scope: int
    at: int
    line: int
    source: int  # the symbol that it stands in
    arguments: list[Expr] | None = None


class Facts(Struct, array_like=True, gc=False):
    symbols: list[Definition]  # the first is the module
    scopes: list[Scope] = field(default_factory=list)  # the first is the module's
    sites: list[Site] = field(default_factory=list)
    package: str = ""
    provides: list[str] = field(default_factory=list)  # keys by which other files find this one
    aliases: dict[str, list[str]] = field(default_factory=dict)  # of a manifest: import names, and their paths
    broken: bool = False


def module_definition(path: str, source: bytes) -> Definition:
    lines = source.count(b"\n") + (not source.endswith(b"\n"))
    return Definition(posixpath.basename(path), path, SymbolKind.MODULE, 1, 1, lines, 0, scope=0)


def module_stem(path: str) -> str:
    """What an import calls the file: its own name, or that of the folder which it stands for."""
    folder, name = posixpath.split(path)
    stem = name.partition(".")[0]
    return posixpath.basename(folder).partition(".")[0] if stem in ("__init__", "index", "mod") else stem


def package_key(package: str, name: str) -> str:
    return f"package {package} {name}"


def extension_key(name: str) -> str:
    return f"extends {name}"


def module_key(stem: str) -> str:
    return f"module {stem}"


ALIASES_KEY = "aliases "
