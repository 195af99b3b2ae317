"""The definitions, scopes and references of one file, in one form for all languages. Positions are byte offsets."""

import posixpath
from enum import IntEnum, auto

from msgspec import Struct, field, msgpack

from memtui.codegraph.languages import C_FAMILY, ECMASCRIPT, Language, language_of
from memtui.store.code.records import EdgeKind, SymbolKind

VERSION = 6  # raise it when parsing or resolving changes, and every file is read again
END = 2**31
CLASS_METHOD = "self."  # before the name of a Ruby class method, which may also be that of an instance method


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
    TYPE_NAME = auto()  # a name that can only be a type or a namespace
    PACKAGE = auto()  # the package or namespace whose full name is `name`
    POINTEE = auto()  # what `->` or `await` takes out of its part


class Expr(Struct, array_like=True, frozen=True, gc=False):
    """An expression or a type, reduced to the parts that decide what it refers to."""

    op: Op
    name: str = ""
    parts: tuple["Expr", ...] = ()
    number: int = 0


UNKNOWN = Expr(Op.UNKNOWN)


def member(holder: Expr, name: str) -> Expr:
    return Expr(Op.MEMBER, name, (holder,))


def origin(value: Expr) -> Expr:
    """The `a` of `a.b.c`."""
    while value.op is Op.MEMBER:
        value = value.parts[0]
    return value


def wrap(op: Op, *parts: Expr) -> Expr:
    return Expr(op, "", parts)


def generic(name: str, *arguments: Expr) -> Expr:
    return wrap(Op.INDEX, Expr(Op.NAME, name), *arguments)


class Binding(Struct, array_like=True, gc=False):
    """An assignment, declaration or import that gives a name a value."""

    value: Expr
    scope: int  # the scope in which the value is evaluated
    at: int  # the position at which it is evaluated
    since: int = 0  # from here on the name may have the value; 0 if it has it throughout its scope
    until: int = END  # up to here the name certainly has the value: the end of the enclosing branch
    symbol: int = 0
    declared: bool = False  # it has a type annotation, which still holds after later assignments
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
    package: str = ""  # the full name of a namespace, or of a class that other files can add to
    receiver: Binding | None = None  # `this` in an extension function or a Kotlin lambda

    def live(self, name: str, at: int) -> list[Binding]:
        """The bindings that may hold at a position: the last that certainly ran, and those in branches after it."""
        live = []
        for binding in reversed(self.names.get(name, ())):
            if binding.since > at or (binding.narrows and at >= binding.until):
                continue
            live.append(binding)
            if binding.since and at <= binding.until:
                if not binding.narrows and not binding.symbol and binding.value.op is not Op.INSTANCE:
                    live += [known for known in self.names[name][:1] if known.declared and known is not binding]
                break
        return live


class Definition(Struct, array_like=True, gc=False):
    name: str
    qualified: str
    kind: SymbolKind
    line: int
    first_line: int
    last_line: int
    shape: int
    home: int = 0  # the enclosing scope
    scope: int = -1  # the scope that it opens
    alias: Expr | None = None  # what it stands for when it is used as a type
    parameters: list[Expr] | None = None  # their types, for overloads and for callbacks
    variadic: bool = False
    defaults: int = 0  # how many of its parameters have one
    is_prototype: bool = False  # a C++ method's declaration in its class
    signature: tuple[str, ...] = ()  # the spelling of its types, in Go and C++
    structural: str | None = None  # of an interface that types satisfy without naming it: one method that it requires
    is_synonym: bool = False  # Go's `type A = B`, unlike `type A B`
    optional: bool = False  # a member of an interface that a type need not have


class Site(Struct, array_like=True, gc=False):
    """A place that refers to something."""

    kind: EdgeKind
    target: Expr
    scope: int
    at: int
    line: int
    source: int  # the enclosing symbol
    arguments: list[Expr] | None = None


class ImportMap(Struct, array_like=True, gc=False):
    """What a manifest says about imports. Its paths are relative to the manifest, or to a tsconfig's `base_url`."""

    paths: dict[str, list[str]] = field(default_factory=dict)  # by import name; both may have a `*`
    base_url: str = ""
    extends: list[str] = field(default_factory=list)


class Facts(Struct, array_like=True, gc=False):
    symbols: list[Definition]  # the first is the module
    scopes: list[Scope] = field(default_factory=list)  # the first is the module's
    sites: list[Site] = field(default_factory=list)
    package: str = ""
    provides: list[str] = field(default_factory=list)  # keys by which other files find this one
    language: str = ""
    global_imports: list[Expr] = field(default_factory=list)  # C#'s `global using`
    import_map: ImportMap | None = None
    broken: bool = False  # it has syntax errors


decode_facts = msgpack.Decoder(Facts).decode


def module_definition(path: str, source: bytes) -> Definition:
    lines = source.count(b"\n") + (not source.endswith(b"\n"))
    return Definition(posixpath.basename(path), path, SymbolKind.MODULE, 1, 1, lines, 0, scope=0)


def module_stem(path: str) -> str:
    """The name by which the file is imported: its stem, or its folder's name for an index file."""
    folder, name = posixpath.split(path)
    stem = name.partition(".")[0]
    return posixpath.basename(folder).partition(".")[0] if stem in ("__init__", "index", "mod") else stem


def is_constructor(path: str, qualified: str) -> bool:
    """Whether the method of this qualified name runs when its class is called."""
    *_, owner, name = ["", *qualified.split(".")]
    if name == owner:
        return language_of(path) in (Language.JAVA, Language.CSHARP, *C_FAMILY)
    if name == "initialize":
        return language_of(path) is Language.RUBY
    return name in ("__init__", "__new__", "__post_init__", "constructor", "__construct", f"~{owner}")


def root_package(language: Language) -> str:
    """The name of the global namespace. C and C++ share theirs."""
    return "c:" if language in C_FAMILY else f"{language}:"


# A file provides keys, and the edges of another need them. When a key's providers change, those edges are found again.


def package_key(package: str, name: str) -> str:
    return f"package {package} {name}"


def extension_key(name: str) -> str:
    return f"extends {name}"


def subtype_key(base: str) -> str:
    """Provided by a file with a type that names this base, which may be a library's."""
    return f"subtype {base}"


def extension_function_key(name: str) -> str:
    return f"extension {name}"


def namespace_key(package: str) -> str:
    return f"{NAMESPACE_KEY}{package}"


def body_key(package: str) -> str:
    """Provided by each file that gives members or bases to the class of this full name."""
    return f"body {package}"


def requires_key(language: str, method: str) -> str:
    """Provided by a file with a structural interface that requires this method."""
    return f"requires {'script' if language in ECMASCRIPT else language} {method}"


def type_alias_key(name: str) -> str:
    return f"alias {name}"


def module_key(stem: str) -> str:
    return f"module {stem}"


ALIASES_KEY = "aliases "
GLOBAL_IMPORTS_KEY = "global imports"
NAMESPACE_KEY = "namespace "  # only whether such a key is provided matters, not by which files
