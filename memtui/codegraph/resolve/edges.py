"""Turning a file's references into edges. A reference whose target is unknown gets none."""

from collections.abc import Iterator
from contextlib import suppress
from typing import NamedTuple

from memtui.codegraph.facts import END, Expr, Op, ScopeKind, Site, is_constructor, origin
from memtui.codegraph.languages import COMPONENTS, Language
from memtui.codegraph.resolve.inference import FUNCTIONS, Inference
from memtui.codegraph.resolve.interfaces import METHODS, Interfaces
from memtui.codegraph.resolve.names import TYPES
from memtui.codegraph.resolve.sources import Sources
from memtui.codegraph.resolve.values import OUTSIDE, Defined, Foreign, Inherited, Instance, Namespace, Value, Values
from memtui.store.code.records import EdgeKind, SymbolKind

_MISFIT = -99
_PLAIN = ("String", "int", "long", "boolean", "byte", "char", "short", "double", "float")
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
        self._interfaces = Interfaces(sources, self._names)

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
        return Resolved(edges, unresolved, self._sources.needs)

    def _kind(self, defined: Defined) -> SymbolKind:
        return self._names.definition(defined).kind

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
        found = [self._reference(EdgeKind.USES, path, site, variable) for variable in stored[:1]]
        if site.target.name != "__class__":  # that may be any subclass
            targets = self._called(path, site, values)
            kind = EdgeKind.CALLS if len(targets) == 1 else EdgeKind.MAY_CALL
            found += [self._reference(kind, path, site, target) for target in targets]
        return found

    def _reference(self, kind: EdgeKind, path: str, site: Site, target: Defined) -> Reference:
        written = site.target.name if site.target.op is not Op.IMPORT else ""
        name = written or self._names.definition(target).name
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
        """Whether a call without an edge could still reach the project's code. A call into a library cannot."""
        target = site.target
        if target.op is Op.NAME:
            return not self._names.is_bound(path, site.scope, target.name)
        if target.op is not Op.MEMBER:
            return False
        try:
            receivers = self._inference.evaluate(path, site.scope, site.at, target.parts[0])
        except RecursionError:
            return True
        if receivers:
            return not all(isinstance(receiver, Foreign) for receiver in receivers)
        holder = origin(target)
        return not (holder.op is Op.NAME and self._names.is_library(path, holder.name))

    def _called(self, path: str, site: Site, values: Values) -> list[Defined]:
        language = self._sources.languages[path]
        if site.target.op is Op.SUPER:
            return [base for v in values if isinstance(v, Inherited) for base in self._names.bases(v.of)[:1]]
        defined = list(dict.fromkeys(value for value in values if isinstance(value, Defined)))
        functions = [value for value in defined if self._kind(value) in FUNCTIONS]
        types = [value for value in defined if self._kind(value) in (*TYPES, SymbolKind.COMPONENT)]
        if language is Language.PYTHON:
            return functions + types
        if len(functions) > 1 and site.arguments is not None:
            return self._overload(path, site, site.arguments, functions)
        if len(functions) > 1 and language is Language.RUST:  # a type's own method comes before a trait's
            return [function for function in functions if not self._implements_trait(function)] or functions
        return functions or [value for value in types if self._kind(value) is SymbolKind.CLASS] or types

    def _implements_trait(self, function: Defined) -> bool:
        return bool(self._sources.facts(function.path).scopes[self._names.definition(function).home].bases)

    def _overload(self, path: str, site: Site, arguments: list[Expr], candidates: list[Defined]) -> list[Defined]:
        """The Java methods that fit the arguments best. The nearest class's comes first, and hides its like."""
        given = [self._inference.evaluate(path, site.scope, site.at, argument) for argument in arguments]
        fits: dict[tuple[str, ...], tuple[int, Defined]] = {}
        for candidate in candidates:
            method = self._names.definition(candidate)
            parameters = method.parameters or []
            if len(parameters) == len(given) or (method.variadic and len(given) >= len(parameters) - 1):
                wanted = [self._inference.instances(candidate.path, method.home, END, kind) for kind in parameters]
                each = list(map(self._fit, given, wanted))
                # Java prefers a fixed list of parameters, but only one that does fit.
                fit = sum(each) + (not method.variadic and all(each))
                signature = tuple(kind.parts[0].name if kind.op is Op.INDEX else kind.name for kind in parameters)
                fits.setdefault(signature, (fit, candidate))
        best = max((fit for fit, _ in fits.values()), default=0)
        return [candidate for fit, candidate in fits.values() if fit == best]

    def _fit(self, given: Values, wanted: Values) -> int:
        for have in given:
            for want in wanted:
                if isinstance(have, Foreign) and isinstance(want, Foreign) and have.name == want.name:
                    return 2
                if isinstance(have, Instance) and isinstance(want, Instance):
                    if have.of == want.of:
                        return 2
                    return 1 if want.of in self._names.lineage(have.of) else _MISFIT
                if _is_plain(have) != _is_plain(want) and (_is_plain(want) or isinstance(want, Instance)):
                    return _MISFIT if isinstance(have, Instance) or _is_plain(have) else 0
        return 0

    def _of_definitions(self, path: str) -> Iterator[Reference]:
        facts = self._sources.facts(path)
        is_component = self._sources.languages[path] in COMPONENTS
        for number, symbol in enumerate(facts.symbols):
            defined = Defined(path, number)
            if symbol.kind in TYPES:
                yield from self._of_type(defined)
            elif symbol.kind in METHODS and not is_constructor(path, symbol.qualified):
                for replaced in self._interfaces.overridden(path, symbol):
                    yield Reference(EdgeKind.OVERRIDES, defined, replaced, symbol.line, symbol.name)
                if is_component and facts.scopes[symbol.home].kind is ScopeKind.OBJECT:
                    # Vue calls the methods of a component's options itself. The component is the first symbol.
                    yield Reference(EdgeKind.USES, Defined(path, 1), defined, symbol.line, symbol.name)

    def _of_type(self, defined: Defined) -> Iterator[Reference]:
        symbol = self._names.definition(defined)
        for base in self._names.bases(defined):
            yield Reference(EdgeKind.INHERITS, defined, base, symbol.line, self._names.definition(base).name)
        if symbol.kind is not SymbolKind.INTERFACE and symbol.structural is None:
            for source, target in self._interfaces.implementations(defined):
                line, name = self._names.definition(source).line, self._names.definition(target).name
                yield Reference(EdgeKind.IMPLEMENTS, source, target, line, name)


def _is_plain(value: Value) -> bool:
    """One of Java's types that nothing can extend."""
    return isinstance(value, Foreign) and value.name in _PLAIN
