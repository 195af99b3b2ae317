"""A class's bases, and the scopes that hold its members."""

from collections.abc import Iterator

from memtui.codegraph.facts import END, Op, Scope, ScopeKind, body_key, extension_key
from memtui.codegraph.languages import ECMASCRIPT
from memtui.codegraph.resolve.sources import Sources
from memtui.codegraph.resolve.values import Defined, Evaluator, Instance, Namespace, Values
from memtui.store.code.records import SymbolKind

TYPES = (SymbolKind.CLASS, SymbolKind.INTERFACE, SymbolKind.TYPE)


class Classes:
    def __init__(self, sources: Sources, evaluator: Evaluator) -> None:
        self._sources, self._evaluator = sources, evaluator

    def bases(self, owner: Defined) -> tuple[Defined, ...]:
        def find() -> tuple[Defined, ...]:
            bases = (base for path, scope in self.bodies(owner) for base in self.bases_of_scope(path, scope))
            return tuple(base for base in dict.fromkeys(bases) if base != owner)

        return self._sources.once(("bases", owner), find)

    def bases_of_scope(self, path: str, scope: Scope) -> Iterator[Defined]:
        for base in scope.bases:
            # Type arguments are left out: they may be members of this class, whose bases are not known yet.
            plain = base.parts[0] if base.op is Op.INDEX else base
            values = self._evaluator.instances(path, scope.parent, scope.start, plain)
            yield from (value.of for value in values if isinstance(value, Instance))

    def lineage(self, owner: Defined) -> tuple[Defined, ...]:
        """The class and then its ancestors, each after all that inherit from it."""

        def find() -> tuple[Defined, ...]:
            walked = [owner, *(ancestor for base in self.bases(owner) for ancestor in self.lineage(base))]
            return tuple(dict.fromkeys(reversed(walked)))[::-1]

        return self._sources.once(("lineage", owner), find) or (owner,)

    def member_names(self, owner: Defined) -> tuple[str, ...]:
        """The names of the methods and attributes that the class itself defines."""

        def find() -> tuple[str, ...]:
            return tuple(name for _, scope in self.bodies(owner) for name in (*scope.names, *scope.fields))

        return self._sources.once(("members", owner), find)

    def declared(self, owner: Defined, name: str) -> Iterator[Defined]:
        """The members of this name that the class itself defines."""
        for path, scope in self.bodies(owner):
            yield from (Defined(path, binding.symbol) for binding in scope.live(name, END) if binding.symbol)

    def enclosing_type(self, path: str, number: int) -> Values:
        """The class, or the object, that `self` belongs to in this scope."""
        scopes, function = self._sources.facts(path).scopes, 0
        is_script = self._sources.languages[path] in ECMASCRIPT
        while number > 0:
            scope = scopes[number]
            if scope.kind is ScopeKind.CLASS:
                return (Defined(path, scope.symbol),)
            if scope.owner:
                owners = self._evaluator.evaluate(path, scope.parent, scope.start, scope.owner)
                defined = tuple(owner for owner in owners if isinstance(owner, Defined))
                # `socket.onerror = () => this.close()`, in a method, extends nothing.
                if defined or not is_script or not scope.parent:
                    return defined[:1]
            if scope.kind is ScopeKind.OBJECT and function:
                return (Namespace(path, number),)
            function, number = scope.symbol or function, scope.parent
        return (Defined(path, function),) if function and is_script else ()  # a constructor function

    def bodies(self, owner: Defined) -> tuple[tuple[str, Scope], ...]:
        """The scopes that hold a type's members: its own, those that reopen it, and those that extend it."""

        def find() -> Iterator[tuple[str, Scope]]:
            definition = self._sources.definition(owner)
            if definition.scope > 0:
                own = self._sources.facts(owner.path).scopes[definition.scope]
                yield owner.path, own
                yield from self._reopenings(own)
            for path in self._sources.providers(extension_key(definition.name)):
                for number, scope in enumerate(self._sources.facts(path).scopes):
                    is_namesake = scope.owner and scope.owner.name == definition.name
                    if is_namesake and owner in self.enclosing_type(path, number):
                        yield path, scope

        return self._sources.once(("bodies", owner), lambda: tuple(find()))

    def _reopenings(self, own: Scope) -> Iterator[tuple[str, Scope]]:
        """The other parts of a C# partial class, or of a Ruby class or module."""
        for path in self._sources.providers(body_key(own.package)) if own.package else ():
            for scope in self._sources.facts(path).scopes:
                if scope.package == own.package and scope.kind is ScopeKind.CLASS and scope is not own:
                    yield path, scope
