"""Turning a file's references into edges. A reference whose target is unknown gets none."""

from collections.abc import Iterator
from contextlib import suppress
from typing import NamedTuple

from memtui.codegraph.facts import Expr, Op, ScopeKind, Site, is_constructor, origin, subtype_key
from memtui.codegraph.languages import COMPONENTS, OVERLOADING, Language
from memtui.codegraph.resolve.classes import TYPES
from memtui.codegraph.resolve.containers import is_built_in_member
from memtui.codegraph.resolve.inference import FUNCTIONS, Inference
from memtui.codegraph.resolve.interfaces import METHODS, Interfaces
from memtui.codegraph.resolve.overloads import is_any_type
from memtui.codegraph.resolve.sources import Sources
from memtui.codegraph.resolve.values import OUTSIDE, Defined, Foreign, Inherited, Namespace, Values
from memtui.store.code.records import EdgeKind, SymbolKind

_STORED = (SymbolKind.VARIABLE, SymbolKind.PROPERTY)


class Reference(NamedTuple):
    """An edge, before its ends have ids in the store."""

    kind: EdgeKind
    source: Defined
    target: Defined
    line: int
    name: str
    is_static: bool = False


class Resolved(NamedTuple):
    edges: list[Reference]
    unresolved_calls: dict[str, list[int]]  # their lines, by the name that is called
    needs: set[str]  # the paths and keys that the result depends on


class Resolver:
    def __init__(self, sources: Sources) -> None:
        self._sources = sources
        self._inference = Inference(sources)
        self._names = self._inference.names
        self._interfaces = Interfaces(sources, self._names.classes)

    def resolve(self, path: str) -> Resolved:
        self._sources.needs = set()
        edges: list[Reference] = []
        unresolved: dict[str, list[int]] = {}
        for site in self._sources.facts(path).sites:
            try:
                found = self._of_call(path, site) if site.kind is EdgeKind.CALLS else self._of_mention(path, site)
            except RecursionError:  # long chains of long expressions
                found = []
            edges += found
            if not found and site.kind is EdgeKind.CALLS and self._may_call_project(path, site):
                unresolved.setdefault(site.target.name, []).append(site.line)
        with suppress(RecursionError):
            edges += self._of_definitions(path)
        return Resolved(_without_redundant_uses(edges), unresolved, self._sources.needs)

    def _kind(self, defined: Defined) -> SymbolKind:
        return self._sources.definition(defined).kind

    def _of_mention(self, path: str, site: Site) -> list[Reference]:
        """An import, or a use as a value or a type."""
        values = self._inference.evaluate(path, site.scope, site.at, site.target)
        if not values or OUTSIDE in values:
            return []
        defined = [value for value in values if isinstance(value, Defined)]
        if site.kind is EdgeKind.IMPORTS:
            modules = [Defined(value.path, 0) for value in values if isinstance(value, Namespace) and not value.scope]
            targets = (defined or modules)[:1]
        else:
            targets = [value for value in defined if self._kind(value) in _STORED][:1] or defined
        if len(targets) != 1 or targets[0] == Defined(path, site.source):
            return []
        return [self._reference(site.kind, path, site, targets[0])]

    def _of_call(self, path: str, site: Site) -> list[Reference]:
        values = self._inference.callees(path, site.scope, site.at, site.target)
        if not values or OUTSIDE in values:
            return []
        # Calling a variable also uses it, whatever function it holds.
        stored = [value for value in values if isinstance(value, Defined) and self._kind(value) in _STORED]
        targets = [] if site.target.name == "__class__" else self._called(path, site, values)  # may be any subclass
        if targets and self._sources.languages[path] in OVERLOADING:
            stored = []  # a field that only shares the method's name
        kind = EdgeKind.CALLS if len(targets) == 1 else EdgeKind.MAY_CALL
        uses = [self._reference(EdgeKind.USES, path, site, variable) for variable in stored[:1]]
        return [*uses, *(self._reference(kind, path, site, target) for target in targets)]

    def _reference(self, kind: EdgeKind, path: str, site: Site, target: Defined) -> Reference:
        written = site.target.name if site.target.op is not Op.IMPORT else ""
        name = written or self._sources.definition(target).name
        return Reference(kind, Defined(path, site.source), target, site.line, name, self._is_static(path, site))

    def _is_static(self, path: str, site: Site) -> bool:
        """Whether it is `super.save()`, or `Base.save(self)` inside another `save`."""
        if site.target.op is not Op.MEMBER:
            return site.target.op is Op.SUPER
        receiver = site.target.parts[0]
        if receiver.op is Op.SUPER:
            return True
        if site.target.name != self._sources.facts(path).symbols[site.source].name:
            return False
        values = self._inference.evaluate(path, site.scope, site.at, receiver)
        return any(isinstance(value, Defined) and self._kind(value) is SymbolKind.CLASS for value in values)

    def _may_call_project(self, path: str, site: Site) -> bool:
        """Whether a call without an edge could still reach the project's code, and not only a library."""
        target = site.target
        if target.op is Op.NAME:
            return not self._names.is_bound(path, site.scope, target.name)
        if target.op is not Op.MEMBER:
            return False
        try:
            receivers = self._inference.evaluate(path, site.scope, site.at, target.parts[0])
        except RecursionError:
            return True
        # A variable comes with its value, which is what has the method.
        values = [v for v in receivers if not (isinstance(v, Defined) and self._kind(v) in _STORED)]
        if values:
            return any(not isinstance(v, Foreign) or self._may_be_implemented(path, v, target.name) for v in values)
        holder = origin(target)
        return not (holder.op is Op.NAME and self._names.is_library(path, holder.name))

    def _may_be_implemented(self, path: str, value: Foreign, method: str) -> bool:
        """Whether a value of a library's type, such as `IDisposable`, could be one of the project's objects."""
        if is_any_type(value):
            return True
        language = self._sources.languages[path]
        if language is Language.GO:  # no type names its interfaces, but they are called `Writer`, `Handler` or `error`
            return value.name.endswith(("er", "error"))
        if not value.name or (language is Language.PYTHON and is_built_in_member(value, method)):
            return False
        return bool(self._sources.providers(subtype_key(value.name)))

    def _called(self, path: str, site: Site, values: Values) -> list[Defined]:
        language = self._sources.languages[path]
        if site.target.op is Op.SUPER:
            return [base for v in values if isinstance(v, Inherited) for base in self._names.classes.bases(v.of)[:1]]
        defined = list(dict.fromkeys(value for value in values if isinstance(value, Defined)))
        functions = [value for value in defined if self._kind(value) in FUNCTIONS]
        types = [value for value in defined if self._kind(value) in (*TYPES, SymbolKind.COMPONENT)]
        if language is Language.PYTHON:
            return functions + types
        if site.arguments is not None and functions:
            functions = self._overloads(path, site, site.arguments, functions)
        if len(functions) > 1 and language is Language.RUST:  # a type's own method comes before a trait's
            return [function for function in functions if not self._implements_trait(function)] or functions
        return functions or [value for value in types if self._kind(value) is SymbolKind.CLASS] or types

    def _overloads(self, path: str, site: Site, arguments: list[Expr], functions: list[Defined]) -> list[Defined]:
        overloads = self._inference.overloads
        given = [self._inference.evaluate(path, site.scope, site.at, argument) for argument in arguments]
        if self._sources.languages[path] is Language.CSHARP and all(map(overloads.is_extension, functions)):
            # An extension method may also be called as a static one, with its receiver as the first argument.
            is_static = functions[0] in self._inference.evaluate(path, site.scope, site.at, site.target)
            given = given[1:] if is_static else given
        return overloads.best(path, functions, given)

    def _implements_trait(self, function: Defined) -> bool:
        return bool(self._sources.facts(function.path).scopes[self._sources.definition(function).home].bases)

    def _of_definitions(self, path: str) -> Iterator[Reference]:
        facts = self._sources.facts(path)
        is_component = self._sources.languages[path] in COMPONENTS
        # A Kotlin property overrides as a method does.
        members = (*METHODS, SymbolKind.VARIABLE) if self._sources.languages[path] is Language.KOTLIN else METHODS
        for number, symbol in enumerate(facts.symbols):
            defined = Defined(path, number)
            if symbol.kind in TYPES:
                yield from self._of_type(defined)
            elif symbol.kind in members and not is_constructor(path, symbol.qualified):
                for replaced in self._interfaces.overridden(defined):
                    yield Reference(EdgeKind.OVERRIDES, defined, replaced, symbol.line, symbol.name)
                if self._sources.languages[path] is Language.CPP and not symbol.is_prototype:
                    for prototype in self._interfaces.prototypes(defined):
                        yield Reference(EdgeKind.USES, defined, prototype, symbol.line, symbol.name)
                if is_component and facts.scopes[symbol.home].kind is ScopeKind.OBJECT:
                    # Vue calls the methods of a component's options itself. The component is the first symbol.
                    yield Reference(EdgeKind.USES, Defined(path, 1), defined, symbol.line, symbol.name)

    def _of_type(self, defined: Defined) -> Iterator[Reference]:
        symbol = self._sources.definition(defined)
        for base in self._names.classes.bases(defined):
            yield Reference(EdgeKind.INHERITS, defined, base, symbol.line, self._sources.definition(base).name)
        if symbol.kind is not SymbolKind.INTERFACE and symbol.structural is None:
            for source, target in self._interfaces.implementations(defined):
                line, name = self._sources.definition(source).line, self._sources.definition(target).name
                yield Reference(EdgeKind.IMPLEMENTS, source, target, line, name)


def _without_redundant_uses(edges: list[Reference]) -> list[Reference]:
    """`Cart.new` names the class and calls it. Only the call is kept."""
    stronger = {(edge.source, edge.line, edge.target) for edge in edges if edge.kind is not EdgeKind.USES}
    return [e for e in edges if e.kind is not EdgeKind.USES or (e.source, e.line, e.target) not in stronger]
