"""A file's edges. Where a reference could mean several things, or nothing known, it has none."""

from collections.abc import Iterator
from contextlib import suppress
from itertools import islice
from typing import NamedTuple

from memtui.codegraph.facts import END, Definition, Expr, Op, Site
from memtui.codegraph.languages import Language
from memtui.codegraph.resolve.inference import FUNCTIONS, Inference
from memtui.codegraph.resolve.names import TYPES
from memtui.codegraph.resolve.sources import Sources
from memtui.codegraph.resolve.values import OUTSIDE, Defined, Foreign, Inherited, Instance, Namespace, Value, Values
from memtui.store.code.records import EdgeKind, SymbolKind

CONSTRUCTORS = ("__init__", "__new__", "__post_init__", "constructor")
_MISFIT = -99
_PLAIN = ("String", "int", "long", "boolean", "byte", "char", "short", "double", "float")
_STORED = (SymbolKind.VARIABLE, SymbolKind.PROPERTY)


class Drawn(NamedTuple):
    kind: EdgeKind
    source: int
    target: Defined
    line: int
    name: str


class Resolver:
    def __init__(self, sources: Sources) -> None:
        self._sources = sources
        self._inference = Inference(sources)
        self._names = self._inference.names

    def edges(self, path: str) -> tuple[list[Drawn], set[str]]:
        """The file's edges, and the paths and keys that they rest on."""
        self._sources.needs = set()
        found: list[Drawn] = []
        for drawing in *(self._of_site(path, site) for site in self._sources.facts(path).sites), self._of_types(path):
            with suppress(RecursionError):  # long chains of long expressions: the target is unknown
                found += drawing
        return found, self._sources.needs

    def _kind(self, defined: Defined) -> SymbolKind:
        return self._names.definition(defined).kind

    def _of_site(self, path: str, site: Site) -> Iterator[Drawn]:
        evaluate = self._inference.callees if site.kind is EdgeKind.CALLS else self._inference.evaluate
        values = evaluate(path, site.scope, site.at, site.target)
        if not values or OUTSIDE in values:
            return
        kind, defined = site.kind, [value for value in values if isinstance(value, Defined)]
        stored = [value for value in defined if self._kind(value) in _STORED]
        if kind is EdgeKind.CALLS:
            targets = [] if site.target.name == "__class__" else self._called(path, site, values)  # maybe a subclass
            if stored:  # whatever it holds, whoever changes it wants to know of this place
                yield Drawn(EdgeKind.USES, site.source, stored[0], site.line, site.target.name)
        elif kind is EdgeKind.IMPORTS:
            modules = [Defined(value.path, 0) for value in values if isinstance(value, Namespace) and not value.scope]
            targets = (defined or modules)[:1]
        else:
            targets = stored[:1] or defined
        if len(targets) == 1 and (kind is EdgeKind.CALLS or targets[0] != Defined(path, site.source)):
            name = (site.target.op is not Op.IMPORT and site.target.name) or self._names.definition(targets[0]).name
            yield Drawn(kind, site.source, targets[0], site.line, name)

    def _called(self, path: str, site: Site, values: Values) -> list[Defined]:
        language = self._sources.languages[path]
        if site.target.op is Op.SUPER:
            return [base for v in values if isinstance(v, Inherited) for base in self._names.bases(v.of)[:1]]
        defined = list(dict.fromkeys(value for value in values if isinstance(value, Defined)))
        functions = [value for value in defined if self._kind(value) in FUNCTIONS]
        types = [value for value in defined if self._kind(value) in TYPES]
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

    def _of_types(self, path: str) -> Iterator[Drawn]:
        facts = self._sources.facts(path)
        for number, symbol in enumerate(facts.symbols):
            if symbol.kind in TYPES:
                for base in self._names.bases(Defined(path, number)):
                    yield Drawn(EdgeKind.INHERITS, number, base, symbol.line, self._names.definition(base).name)
            elif symbol.kind in (SymbolKind.METHOD, SymbolKind.PROPERTY) and symbol.name not in CONSTRUCTORS:
                for replaced in self._overridden(path, symbol):
                    yield Drawn(EdgeKind.OVERRIDES, number, replaced, symbol.line, symbol.name)

    def _overridden(self, path: str, method: Definition) -> Iterator[Defined]:
        """Along each base, the nearest method that this one stands in for."""

        def fits(other: Defined) -> bool:
            theirs = self._names.definition(other).parameters or ()
            return self._sources.languages[path] is not Language.JAVA or len(theirs) == len(method.parameters or ())

        for owner in self._names.enclosing_type(path, method.home):
            for base in self._names.bases(owner) if isinstance(owner, Defined) else ():
                inherited = (m for above in self._names.lineage(base) for m in self._names.declared(above, method.name))
                yield from islice(filter(fits, inherited), 1)


def _is_plain(value: Value) -> bool:
    """One of Java's types that nothing can extend."""
    return isinstance(value, Foreign) and value.name in _PLAIN
