"""Calls that reach a method indirectly: through an interface, a base class or a constructor."""

from collections.abc import Collection, Iterator

from memtui.codegraph.facts import is_constructor
from memtui.codegraph.languages import Language, language_of
from memtui.store import Store
from memtui.store.code.records import Edge, EdgeKind, Symbol, SymbolKind

REPLACES = (EdgeKind.OVERRIDES, EdgeKind.IMPLEMENTS)
_RUNS = (EdgeKind.CALLS, EdgeKind.MAY_CALL, EdgeKind.USES)
_MEMBERS = (SymbolKind.METHOD, SymbolKind.PROPERTY, SymbolKind.VARIABLE)


def virtual_calls(store: Store, symbols: Collection[Symbol]) -> Iterator[tuple[Edge, Symbol]]:
    """Each call of a method that one of `symbols` overrides or implements, with the symbol that it may run."""
    implementation_of: dict[int, Symbol] = {}
    level = {symbol.id: symbol for symbol in symbols if symbol.kind in _MEMBERS}
    while level:
        edges = store.code.symbols.edges_from(level, REPLACES)
        level = {edge.target.id: level[edge.source.id] for edge in edges if edge.target.id not in implementation_of}
        implementation_of |= level
    for edge in store.code.symbols.edges_to(implementation_of, _RUNS):
        if not edge.is_static:
            yield edge, implementation_of[edge.target.id]


def constructor_calls(store: Store, project_id: int, symbols: Collection[Symbol]) -> Iterator[tuple[Edge, Symbol]]:
    """Each call of a class, or of a subclass, whose constructor is among `symbols`, with that constructor."""
    constructor_of: dict[int, Symbol] = {}
    level = {built.id: symbol for symbol in symbols for built in _classes_built_by(store, project_id, symbol)}
    while level:
        constructor_of |= level
        edges = store.code.symbols.edges_to(level, [EdgeKind.INHERITS])
        level = {edge.source.id: level[edge.target.id] for edge in edges if edge.source.id not in constructor_of}
    for edge in store.code.symbols.edges_to(constructor_of, [EdgeKind.CALLS]):
        yield edge, constructor_of[edge.target.id]


def _classes_built_by(store: Store, project_id: int, method: Symbol) -> list[Symbol]:
    if method.kind is not SymbolKind.METHOD or not is_constructor(method.path, method.qualified):
        return []
    owner = method.qualified.rpartition(".")[0]
    namesakes = store.code.symbols.named(project_id, owner.rpartition(".")[2])
    classes = [s for s in namesakes if s.kind is SymbolKind.CLASS and f".{s.qualified}".endswith(f".{owner}")]
    if language_of(method.path) in (Language.CPP, Language.CSHARP, Language.RUBY):  # a class may span several files
        return classes
    return [symbol for symbol in classes if (symbol.path, symbol.qualified) == (method.path, owner)]
