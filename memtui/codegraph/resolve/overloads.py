"""Choosing among functions of one name: overloads, and the extension functions of C# and Kotlin."""

import re
from collections.abc import Sequence

from memtui.codegraph.facts import END, Definition, Op, extension_function_key
from memtui.codegraph.languages import C_FAMILY
from memtui.codegraph.resolve.classes import TYPES
from memtui.codegraph.resolve.names import Names
from memtui.codegraph.resolve.sources import Sources
from memtui.codegraph.resolve.values import Defined, Evaluator, Foreign, Instance, Value, Values
from memtui.store.code.records import SymbolKind

_EXACT, _SUBTYPE, _UNKNOWN, _MISFIT = 2, 1, 0, -99
# Types that no class of the project can extend.
_PLAIN = frozenset("string int long boolean bool byte char short double float callable".split())
_ANY_TYPE = re.compile(r"T[A-Z]\w*|\w+[a-z]T|[A-Z]\d?|[Aa]ny|unknown|mixed|dynamic")  # also the usual type parameters
_MOST_ALIASES = 8


class Overloads:
    def __init__(self, sources: Sources, evaluator: Evaluator, names: Names) -> None:
        self._sources, self._evaluator, self._names = sources, evaluator, names

    def best(self, caller: str, candidates: Sequence[Defined], arguments: list[Values]) -> list[Defined]:
        """The candidates that fit the arguments best. They must be given in order, the nearest class's first."""
        scores: dict[Defined, tuple[int, bool]] = {}
        key = "overloads", caller, *candidates
        for function, defaults in self._sources.once(key, lambda: tuple(self._distinct(caller, candidates).items())):
            symbol = self._sources.definition(function)
            if not _takes(symbol, defaults, len(arguments)):
                continue
            fits = list(map(self._fit, arguments, self._parameters(function)))
            # A fixed list of parameters is preferred, but only one that is known to fit. So is a member.
            score = sum(fits) + (not symbol.variadic and all(fits))
            scores[function] = score, not self.is_extension(function)
        best = max(scores.values(), default=None)
        return [function for function, score in scores.items() if score == best]

    def extensions(self, path: str, receivers: Values, name: str) -> Values:
        """The extension functions that `receiver.name()` may call."""
        providers = self._sources.providers(extension_function_key(name))
        if not providers:
            return ()
        candidates = [
            found for file in sorted(providers, key=lambda file: file != path) for found in self._in(file, name)
        ]
        fitting = tuple(function for function in candidates if self._extends(function, receivers))
        if fitting or any(isinstance(receiver, Instance) for receiver in receivers):
            return fitting
        # The receiver's type is unknown, so only an import of this very name is evidence.
        imports = [b for b in self._sources.facts(path).scopes[0].names.get(name, ()) if not b.symbol]
        imported = self._names.values_of(path, imports)
        return tuple(function for function in candidates if function in imported)

    def is_extension(self, function: Defined) -> bool:
        return self._sources.body(function).receiver is not None

    def _parameters(self, function: Defined) -> tuple[Values, ...]:
        def find() -> tuple[Values, ...]:
            symbol = self._sources.definition(function)
            kinds = symbol.parameters or ()
            return tuple(self._evaluator.instances(function.path, symbol.home, END, kind) for kind in kinds)

        return self._sources.once(("parameters", function), find)

    def _in(self, path: str, name: str) -> list[Defined]:
        def find() -> tuple[Defined, ...]:
            symbols = enumerate(self._sources.facts(path).symbols)
            functions = (
                Defined(path, number) for number, symbol in symbols if symbol.name == name and symbol.scope > 0
            )
            return tuple(filter(self.is_extension, functions))

        return list(self._sources.once(("extensions", path, name), find))

    def _extends(self, function: Defined, receivers: Values) -> bool:
        binding = self._sources.body(function).receiver
        wanted = self._without_aliases(self._names.values_of(function.path, [binding] if binding else []))
        given = self._without_aliases(receivers)
        if any(map(is_any_type, wanted)):
            return any(isinstance(have, Instance | Foreign) for have in given)
        return self._fit(given, wanted) > _UNKNOWN

    def _without_aliases(self, values: Values, depth: int = 0) -> Values:
        found: list[Value] = []
        for value in values:
            if isinstance(value, Defined) and self._sources.definition(value).kind in TYPES:
                continue  # a class itself is not one of its values
            if isinstance(value, Instance) and depth < _MOST_ALIASES:
                symbol = self._sources.definition(value.of)
                if symbol.alias:
                    aliased = self._evaluator.instances(value.of.path, symbol.home, END, symbol.alias)
                    found += self._without_aliases(aliased, depth + 1)
                    continue
            found.append(value)
        return tuple(found)

    def _distinct(self, caller: str, candidates: Sequence[Defined]) -> dict[Defined, int]:
        """Leave out the candidates that another hides. Returns the rest, each with its number of default arguments.

        An override hides what it overrides, and a C++ definition its prototype, but their defaults still hold.
        """
        defaults: dict[Defined, int] = {}
        for candidate in candidates:
            symbol = self._sources.definition(candidate)
            twin = next((kept for kept in defaults if self._hides(caller, kept, candidate)), None)
            if twin is None:
                is_free_cpp = symbol.kind is SymbolKind.FUNCTION and self._sources.languages[caller] in C_FAMILY
                # A free function's defaults are in its prototype, which is not indexed.
                defaults[candidate] = len(symbol.parameters or ()) if is_free_cpp else symbol.defaults
            elif _is_prototype_of(self._sources.definition(twin), symbol):
                defaults[candidate] = defaults.pop(twin)
            else:
                defaults[twin] = max(defaults[twin], symbol.defaults)
        return defaults

    def _hides(self, caller: str, near: Defined, far: Defined) -> bool:
        one, other = self._sources.definition(near), self._sources.definition(far)
        if signature(one) != signature(other) or (near.path, one.home) == (far.path, other.home):
            return False
        if self.is_extension(near) or self.is_extension(far):
            return near.path == caller != far.path
        if self._sources.languages[caller] in C_FAMILY and _are_alternatives(one, other):
            return near.path == caller
        return one.kind is SymbolKind.METHOD or near.path == caller

    def _fit(self, given: Values, wanted: Values) -> int:
        for have in self._without_aliases(given):
            for want in self._without_aliases(wanted):
                if isinstance(have, Foreign) and isinstance(want, Foreign) and have.name == want.name:
                    return _EXACT
                if isinstance(have, Instance) and isinstance(want, Instance):
                    if have.of == want.of:
                        return _EXACT
                    return _SUBTYPE if want.of in self._names.classes.lineage(have.of) else _MISFIT
                if _is_plain(have) != _is_plain(want) and (_is_plain(want) or isinstance(want, Instance)):
                    return _MISFIT if isinstance(have, Instance) or _is_plain(have) else _UNKNOWN
        return _UNKNOWN


def signature(function: Definition) -> tuple[str, ...]:
    """The names of its parameters' types."""
    spelt = (kind.parts[0].name if kind.op is Op.INDEX else kind.name for kind in function.parameters or ())
    return function.signature or tuple(spelt)


def is_any_type(value: Value) -> bool:
    """Whether the value's declared type says nothing about its class, as with `any` or a type parameter."""
    return isinstance(value, Foreign) and bool(_ANY_TYPE.fullmatch(value.name))


def _takes(function: Definition, defaults: int, count: int) -> bool:
    if function.parameters is None:  # a macro
        return True
    most = len(function.parameters)
    return most - defaults - function.variadic <= count and (function.variadic or count <= most)


def _are_alternatives(one: Definition, other: Definition) -> bool:
    """Two definitions of one C++ method, such as one for each platform."""
    return one.qualified == other.qualified and not one.is_prototype and not other.is_prototype


def _is_prototype_of(prototype: Definition, method: Definition) -> bool:
    return prototype.is_prototype and _owner(prototype) == _owner(method)


def _owner(method: Definition) -> str:
    return method.qualified.rpartition(".")[0].rpartition(".")[2]


def _is_plain(value: Value) -> bool:
    return isinstance(value, Foreign) and value.name.lower() in _PLAIN
