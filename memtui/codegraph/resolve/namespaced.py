"""Looking up a bare name in C++, C#, Kotlin, PHP and Ruby, whose scopes include namespaces and classes."""

import posixpath
from collections.abc import Iterable, Iterator
from functools import partial
from typing import TYPE_CHECKING

from memtui.codegraph.facts import END, GLOBAL_IMPORTS_KEY, Binding, Expr, Scope, ScopeKind
from memtui.codegraph.languages import OVERLOADING, Language
from memtui.codegraph.resolve.classes import TYPES
from memtui.codegraph.resolve.paths import nearest
from memtui.codegraph.resolve.sources import Sources
from memtui.codegraph.resolve.values import Defined, Evaluator, Instance, Namespace, Package, Value, Values
from memtui.store.code.records import SymbolKind

if TYPE_CHECKING:
    from memtui.codegraph.resolve.names import Names


class NamespacedLookup:
    def __init__(self, sources: Sources, evaluator: Evaluator, names: "Names") -> None:
        self._sources, self._evaluator, self._names = sources, evaluator, names
        self._classes = names.classes

    def look_up(self, path: str, number: int, at: int, name: str, *, is_type: bool) -> Values:
        """With `is_type`, variables and functions are passed over: in `Cart Cart { get; }` the first is the class."""
        facts, start = self._sources.facts(path), number
        while number >= 0:
            scope = facts.scopes[number]
            if scope.kind is ScopeKind.MODULE:
                found = self._in_namespace(path, number, name, is_type)
            elif scope.kind in (ScopeKind.FUNCTION, ScopeKind.BLOCK):
                found = self._in_function(path, number, at, name, is_type)
            else:
                found = self._in_class(path, number, name, is_type)
            if found is not None:
                return found
            number = scope.parent
        return self._last_resort(path, start, name)

    # Each of these returns None if the scope does not have the name, and () if it has it with an unknown value.

    def _in_function(self, path: str, number: int, at: int, name: str, is_type: bool) -> Values | None:
        scope = self._sources.facts(path).scopes[number]
        bindings = self._wanted(path, scope.live(name, at), is_type)
        if bindings:
            return self._names.values_of(path, bindings)
        if scope.receiver and not is_type and self._sources.languages[path] is Language.KOTLIN:
            return self._members(self._names.values_of(path, [scope.receiver]), name) or None
        return self._imported(path, number, scope.stars, name) or None

    def _in_class(self, path: str, number: int, name: str, is_type: bool) -> Values | None:
        scope, language = self._sources.facts(path).scopes[number], self._sources.languages[path]
        if language is Language.RUBY:
            return self._names.in_package(scope.package, name, path) or None
        if language not in OVERLOADING:  # PHP always writes `$this->` or `self::`
            return None
        if is_type and (own := self._wanted(path, scope.names.get(name, ()), is_type)):
            return self._names.values_of(path, own)
        owners = list(self._owners(path, number, scope))
        if not is_type:
            return self._members(owners, name) or None
        ancestors = (above for owner in owners if isinstance(owner, Defined) for above in self._classes.lineage(owner))
        nested = (found for above in ancestors for found in self._classes.declared(above, name))
        return next(((found,) for found in nested if self._sources.definition(found).kind in TYPES), None)

    def _owners(self, path: str, number: int, scope: Scope) -> Iterator[Value]:
        if scope.kind is ScopeKind.OBJECT:
            yield Namespace(path, number)
            yield from self._classes.bases_of_scope(path, scope)
        elif scope.owner:
            yield from self._evaluator.evaluate(path, scope.parent, scope.start, scope.owner)
        else:
            yield Defined(path, scope.symbol)

    def _in_namespace(self, path: str, number: int, name: str, is_type: bool) -> Values | None:
        def find() -> tuple[Values | None]:
            facts = self._sources.facts(path)
            scope = facts.scopes[number]
            package = scope.package or facts.package
            own = self._wanted(path, scope.names.get(name, ()), is_type)
            found = self._names.values_of(path, own)
            if own and not self._are_functions(found):
                return (found,)
            # Functions of one name are overloads, in whichever file or imported namespace they are.
            found += self._only_types(self._names.in_package(package, name, path), is_type)
            if not found or self._are_functions(found):
                found += self._only_types(self._imported(path, number, scope.stars, name), is_type)
            return (tuple(dict.fromkeys(found)) or self._names.packages.inner(package, name) or None,)

        return next(iter(self._sources.once((path, number, name, is_type), find)), None)

    def _last_resort(self, path: str, number: int, name: str) -> Values:
        match self._sources.languages[path]:
            case Language.CSHARP:
                key = GLOBAL_IMPORTS_KEY, posixpath.dirname(path), name
                return self._sources.once(key, partial(self._imported_globally, path, name))
            case Language.RUBY if self._sources.facts(path).scopes[number].kind is not ScopeKind.MODULE:
                # A constant may be inherited. Bases are looked up in a class body too, so only methods go this far.
                is_method = self._sources.facts(path).scopes[number].kind is not ScopeKind.CLASS
                return self._members(self._classes.enclosing_type(path, number), name) if is_method else ()
        return ()

    def _imported_globally(self, path: str, name: str) -> Values:
        files = nearest(self._sources.providers(GLOBAL_IMPORTS_KEY), path)
        each = (self._imported(file, 0, self._sources.facts(file).global_imports, name) for file in files)
        return next(filter(None, each), ())

    def _imported(self, path: str, number: int, stars: list[Expr], name: str) -> Values:
        """What `using Shop;`, `using namespace shop;` or `import shop.*` brings in under this name."""
        found: list[Value] = []
        for star in stars:
            holders = self._sources.once(id(star), partial(self._evaluator.evaluate, path, number, END, star))
            for holder in holders:
                if isinstance(holder, Package):
                    found += self._names.in_package(holder.name, name, path)
                    if self._sources.languages[path] is Language.CPP:
                        found += self._names.packages.inner(holder.name, name)
                else:
                    found += self._names.member(holder, name)
        return tuple(found)

    def _members(self, holders: Iterable[Value], name: str) -> Values:
        each = (self._names.member(h, name) for h in holders if isinstance(h, Defined | Instance | Namespace | Package))
        return next(filter(None, each), ())

    def _wanted(self, path: str, bindings: Iterable[Binding], is_type: bool) -> list[Binding]:
        """As types count definitions of types, imports and type parameters."""
        if not is_type:
            return list(bindings)
        symbols = self._sources.facts(path).symbols
        return [b for b in bindings if (symbols[b.symbol].kind in TYPES if b.symbol else not b.since)]

    def _only_types(self, values: Values, is_type: bool) -> Values:
        if not is_type:
            return values
        return tuple(filter(self._is_type_or_namespace, values))

    def _is_type_or_namespace(self, value: Value) -> bool:
        return (
            self._sources.definition(value).kind in TYPES if isinstance(value, Defined) else isinstance(value, Package)
        )

    def _are_functions(self, values: Values) -> bool:
        kinds = [self._sources.definition(value).kind if isinstance(value, Defined) else None for value in values]
        return SymbolKind.FUNCTION in kinds
