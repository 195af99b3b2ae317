"""Which methods can run when an interface's or a base class's method is called."""

from collections.abc import Iterator
from itertools import islice

from memtui.codegraph.facts import Definition, ScopeKind, requires_key, type_alias_key
from memtui.codegraph.languages import ECMASCRIPT, Language
from memtui.codegraph.resolve.names import Names
from memtui.codegraph.resolve.sources import Sources
from memtui.codegraph.resolve.values import Defined
from memtui.store.code.records import SymbolKind

METHODS = (SymbolKind.METHOD, SymbolKind.PROPERTY)


class Interfaces:
    def __init__(self, sources: Sources, names: Names) -> None:
        self._sources, self._names = sources, names

    def overridden(self, path: str, method: Definition) -> Iterator[Defined]:
        """Along each declared base, the nearest method that this one replaces."""
        home = self._sources.facts(path).scopes[method.home]
        if home.kind is ScopeKind.OBJECT or self._sources.languages[path] is Language.RUST:
            # An object literal names its own type. So does an `impl` block, which may be for a foreign type.
            bases = list(self._names.bases_of_scope(path, home))
        else:
            owners = [owner for owner in self._names.enclosing_type(path, method.home) if isinstance(owner, Defined)]
            bases = [base for owner in owners for base in self._names.bases(owner)]
        for base in bases:
            inherited = (m for above in self._names.lineage(base) for m in self._names.declared(above, method.name))
            yield from islice((other for other in inherited if self._same_overload(path, method, other)), 1)

    def implementations(self, concrete: Defined) -> Iterator[tuple[Defined, Defined]]:
        """Pairs of an implementation and what it implements, where no `overridden` edge says so."""
        yield from self._inherited(concrete)
        language = self._sources.languages[concrete.path]
        if language in (Language.GO, Language.PYTHON) or language in ECMASCRIPT:
            yield from self._structural(concrete, language)

    def _inherited(self, concrete: Defined) -> Iterator[tuple[Defined, Defined]]:
        """In `class C extends Base implements Saver`, `Base.save` implements `Saver.save`."""
        if len(self._names.bases(concrete)) < 2 or self._sources.languages[concrete.path] is Language.RUST:
            return
        ancestors = self._names.lineage(concrete)[1:]
        for interface in ancestors:
            if self._names.definition(interface).kind is not SymbolKind.INTERFACE:
                continue
            for name, wanted in self._own_members(interface).items():
                found = self._nearest(concrete, name)
                if found and found[0] in ancestors and interface not in self._names.lineage(found[0]):
                    yield found[1], wanted

    def _structural(self, concrete: Defined, language: str) -> Iterator[tuple[Defined, Defined]]:
        """The interfaces that a type satisfies just by having their members."""
        lineage = self._names.lineage(concrete)
        names = dict.fromkeys(name for ancestor in lineage for name in self._names.member_names(ancestor))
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
        for required in self._names.lineage(interface):
            for name, wanted in self._own_members(required).items():
                found = self._nearest(concrete, name)
                if found and self._fits(found[1], wanted):
                    pairs.append((found[1], wanted))
                elif not self._names.definition(wanted).optional:
                    return []
        methods = [(own, wanted) for own, wanted in pairs if own != wanted and self._is_method(own)]
        return [(concrete, interface), *methods] if methods else []

    def _own_members(self, owner: Defined) -> dict[str, Defined]:
        return {name: found for name in self._names.member_names(owner) for found in self._names.declared(owner, name)}

    def _nearest(self, concrete: Defined, name: str) -> tuple[Defined, Defined] | None:
        """The first class in the lineage that has the member, and the member. A bare attribute counts as its class."""
        for ancestor in self._names.lineage(concrete):
            if name in self._names.member_names(ancestor):
                return ancestor, next(self._names.declared(ancestor, name), ancestor)
        return None

    def _is_method(self, member: Defined) -> bool:
        return self._names.definition(member).kind in METHODS

    def _fits(self, member: Defined, wanted: Defined) -> bool:
        """Go compares signatures. Elsewhere a member of the right name is enough."""
        if self._sources.languages[wanted.path] is not Language.GO:
            return True
        have, want = self._names.definition(member), self._names.definition(wanted)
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

    def _same_overload(self, path: str, method: Definition, other: Defined) -> bool:
        theirs = self._names.definition(other).parameters or ()
        return self._sources.languages[path] is not Language.JAVA or len(theirs) == len(method.parameters or ())
