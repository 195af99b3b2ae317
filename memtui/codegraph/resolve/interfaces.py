"""Which methods can run when an interface's or a base class's method is called."""

from collections.abc import Iterator

from memtui.codegraph.facts import CLASS_METHOD, END, ScopeKind, requires_key, type_alias_key
from memtui.codegraph.languages import ECMASCRIPT, OVERLOADING, Language
from memtui.codegraph.resolve.classes import Classes
from memtui.codegraph.resolve.overloads import signature
from memtui.codegraph.resolve.sources import Sources
from memtui.codegraph.resolve.values import Defined
from memtui.store.code.records import SymbolKind

METHODS = (SymbolKind.METHOD, SymbolKind.PROPERTY)


class Interfaces:
    def __init__(self, sources: Sources, classes: Classes) -> None:
        self._sources, self._classes = sources, classes

    def overridden(self, defined: Defined) -> Iterator[Defined]:
        """Along each declared base, the nearest method that this one replaces."""
        path, method = defined.path, self._sources.definition(defined)
        home = self._sources.facts(path).scopes[method.home]
        if home.kind is ScopeKind.OBJECT or self._sources.languages[path] is Language.RUST:
            # An object literal names its own type. So does an `impl` block, which may be for a foreign type.
            bases = list(self._classes.bases_of_scope(path, home))
        else:
            bases = [base for owner in self._owners(defined) for base in self._classes.bases(owner)]
        is_class_method = any(b.symbol == defined.symbol for b in home.live(CLASS_METHOD + method.name, END))
        name = CLASS_METHOD + method.name if is_class_method else method.name
        for base in bases:
            each = (self._counterparts(defined, above, name) for above in self._classes.lineage(base))
            yield from next(filter(None, each), ())

    def prototypes(self, method: Defined) -> list[Defined]:
        """The declaration in its class of a C++ method that is defined outside it."""
        name = self._sources.definition(method).name
        declared = (found for owner in self._owners(method) for found in self._counterparts(method, owner, name))
        return [found for found in declared if found != method and self._sources.definition(found).is_prototype]

    def _owners(self, method: Defined) -> list[Defined]:
        owners = self._classes.enclosing_type(method.path, self._sources.definition(method).home)
        return [owner for owner in owners if isinstance(owner, Defined)]

    def _counterparts(self, method: Defined, owner: Defined, name: str) -> list[Defined]:
        """The members of `owner` that match the method. In C++ these are a prototype and its definition."""
        namesakes = list(self._classes.declared(owner, name))
        if self._sources.languages[method.path] not in OVERLOADING:
            return namesakes[:1]
        wanted = signature(self._sources.definition(method))
        signatures = {other: signature(self._sources.definition(other)) for other in namesakes}
        # A generic base spells the parameters' types differently, so their number may be all that agrees.
        same_length = [other for other in namesakes if len(signatures[other]) == len(wanted)]
        return [other for other in same_length if signatures[other] == wanted] or same_length

    def implementations(self, concrete: Defined) -> Iterator[tuple[Defined, Defined]]:
        """Pairs of an implementation and what it implements, where no `overridden` edge says so."""
        yield from self._inherited(concrete)
        language = self._sources.languages[concrete.path]
        if language in (Language.GO, Language.PYTHON) or language in ECMASCRIPT:
            yield from self._structural(concrete, language)

    def _inherited(self, concrete: Defined) -> Iterator[tuple[Defined, Defined]]:
        """In `class C extends Base implements Saver`, `Base.save` implements `Saver.save`."""
        if len(self._classes.bases(concrete)) < 2 or self._sources.languages[concrete.path] is Language.RUST:
            return
        ancestors = self._classes.lineage(concrete)[1:]
        for interface in ancestors:
            if self._sources.definition(interface).kind is not SymbolKind.INTERFACE:
                continue
            for name, wanted in self._own_members(interface).items():
                found = self._nearest(concrete, name)
                if found and found[0] in ancestors and interface not in self._classes.lineage(found[0]):
                    yield found[1], wanted

    def _structural(self, concrete: Defined, language: str) -> Iterator[tuple[Defined, Defined]]:
        """The interfaces that a type satisfies just by having their members."""
        lineage = self._classes.lineage(concrete)
        names = dict.fromkeys(name for ancestor in lineage for name in self._classes.member_names(ancestor))
        paths = dict.fromkeys(path for name in names for path in self._sources.providers(requires_key(language, name)))
        for path in paths:
            for number, symbol in enumerate(self._sources.facts(path).symbols):
                interface = Defined(path, number)
                # Embedding an interface in Go only forwards to it, so the outer type is checked like any other.
                is_declared = interface in lineage and language is not Language.GO
                if symbol.structural in names and not is_declared:
                    yield from self._satisfy(concrete, interface)

    def _satisfy(self, concrete: Defined, interface: Defined) -> list[tuple[Defined, Defined]]:
        """The type and each of its methods, paired with the interface's; nothing if it lacks a member."""
        pairs = []
        for required in self._classes.lineage(interface):
            for name, wanted in self._own_members(required).items():
                found = self._nearest(concrete, name)
                if found and self._fits(found[1], wanted):
                    pairs.append((found[1], wanted))
                elif not self._sources.definition(wanted).optional:
                    return []
        methods = [(own, wanted) for own, wanted in pairs if own != wanted and self._is_method(own)]
        return [(concrete, interface), *methods] if methods else []

    def _own_members(self, owner: Defined) -> dict[str, Defined]:
        return {
            name: found for name in self._classes.member_names(owner) for found in self._classes.declared(owner, name)
        }

    def _nearest(self, concrete: Defined, name: str) -> tuple[Defined, Defined] | None:
        """The first class in the lineage that has the member, and the member. A bare attribute counts as its class."""
        for ancestor in self._classes.lineage(concrete):
            if name in self._classes.member_names(ancestor):
                return ancestor, next(self._classes.declared(ancestor, name), ancestor)
        return None

    def _is_method(self, member: Defined) -> bool:
        return self._sources.definition(member).kind in METHODS

    def _fits(self, member: Defined, wanted: Defined) -> bool:
        """Go compares signatures. Elsewhere a member of the right name is enough."""
        if self._sources.languages[wanted.path] is not Language.GO:
            return True
        have, want = self._sources.definition(member), self._sources.definition(wanted)
        if want.name[:1].islower() and self._sources.facts(member.path).package != self._package(wanted):
            return False
        return len(have.signature) == len(want.signature) and all(map(self._same_type, have.signature, want.signature))

    def _package(self, defined: Defined) -> str:
        return self._sources.facts(defined.path).package

    def _same_type(self, one: str, other: str) -> bool:
        """An alias may stand for any type, and so may a type parameter, which is spelled "?"."""
        if one == other:
            return True
        if "->" in (one, other):
            return False
        return any(
            "?" in spelt or self._sources.providers(type_alias_key(spelt.lstrip("*[]."))) for spelt in (one, other)
        )
