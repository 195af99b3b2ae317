"""Looking a name up: through scopes, in modules and packages, and along a class's bases."""

import posixpath
from collections.abc import Iterator, Sequence
from functools import partial
from typing import Protocol

from memtui.codegraph.facts import (
    END,
    Binding,
    Definition,
    Expr,
    Op,
    Scope,
    ScopeKind,
    extension_key,
    origin,
    package_key,
)
from memtui.codegraph.languages import ECMASCRIPT, PACKAGED, TYPED_SCRIPTS, Language
from memtui.codegraph.resolve import containers
from memtui.codegraph.resolve.modules import Modules
from memtui.codegraph.resolve.paths import nearest
from memtui.codegraph.resolve.sources import Sources
from memtui.codegraph.resolve.values import (
    OUTSIDE,
    Defined,
    Foreign,
    Inherited,
    Instance,
    Namespace,
    Package,
    Value,
    Values,
    union,
)
from memtui.store.code.records import SymbolKind

TYPES = (SymbolKind.CLASS, SymbolKind.INTERFACE, SymbolKind.TYPE)
_GENERIC = (*TYPED_SCRIPTS, Language.RUST)
_PROJECT_IMPORTS = (".", "@/", "~", "#", "$")


class Evaluator(Protocol):
    def evaluate(self, path: str, scope: int, at: int, expr: Expr) -> Values: ...
    def instances(self, path: str, scope: int, at: int, expr: Expr) -> Values: ...
    def result(self, function: Defined) -> Values: ...


class Names:
    def __init__(self, sources: Sources, evaluator: Evaluator) -> None:
        self._sources, self._evaluator = sources, evaluator
        self.modules = Modules(sources)

    def definition(self, defined: Defined) -> Definition:
        return self._sources.facts(defined.path).symbols[defined.symbol]

    def look_up(self, path: str, number: int, at: int, name: str) -> Values:
        """What `name` stands for at this position of this scope."""
        facts, language, start = self._sources.facts(path), self._sources.languages[path], number
        while number >= 0:
            scope = facts.scopes[number]
            if scope.kind in (ScopeKind.CLASS, ScopeKind.EXTENSION, ScopeKind.OBJECT):
                if language is Language.JAVA:  # the only one in which `this` goes without saying
                    own = Defined(path, scope.symbol) if scope.symbol else Namespace(path, number)
                    if found := self.member(own, name):
                        return found
                elif language is Language.PYTHON and number == start and (live := _live(scope, name, at)):
                    return self._bound(path, live)
                elif language in _GENERIC and (bounds := _type_parameter(scope, name)):
                    return self._bound(path, bounds)
            elif name in scope.names and (live := _live(scope, name, at)):
                return self._bound(path, live)
            elif scope.stars and language not in ECMASCRIPT and (found := self._starred(path, number, name)):
                return found
            if scope.kind is ScopeKind.FUNCTION and (language is Language.PYTHON or language in ECMASCRIPT):
                at = END  # it runs later, when what follows it is bound too
            number = scope.parent
        if language in PACKAGED:
            found = self._in_package(facts.package, name, path)
            return found or ((Package(name),) if language is Language.JAVA and name.islower() else ())
        if language in ECMASCRIPT and name == "exports":
            return (Namespace(path),)
        return self._in_crates(path, name) if language is Language.RUST else ()

    def is_bound(self, path: str, number: int, name: str) -> bool:
        """Whether `name` is a local variable or a parameter in this scope, or is imported from a library."""
        scopes = self._sources.facts(path).scopes
        while number > 0:
            if name in scopes[number].names:
                return True
            number = scopes[number].parent
        return self.is_library(path, name)

    def is_library(self, path: str, name: str) -> bool:
        """Whether the file imports `name` from outside the project. An alias such as "@/cart" is not a library."""
        for binding in self._sources.facts(path).scopes[0].names.get(name, ()):
            module = origin(binding.value)
            if module.op is Op.IMPORT and not module.name.startswith(_PROJECT_IMPORTS):
                return not self.modules.find(path, 0, module.name)
        return False

    def member(self, holder: Value, name: str) -> Values:
        match holder:
            case Instance(of=owner) if name in ("__class__", "constructor"):
                return (owner,)
            case Instance(of=owner):
                return self._of_type(owner, name, 0)
            case Inherited(of=owner):
                return self._of_type(owner, name, 1)
            case Defined():
                definition = self.definition(holder)
                if definition.kind is SymbolKind.NAMESPACE:
                    return self.member(Namespace(holder.path, definition.scope), name)
                if definition.kind in TYPES or self._sources.languages[holder.path] in ECMASCRIPT:
                    return self._of_type(holder, name, 0)
            case Namespace():
                return self._sources.once((holder, name), lambda: self._in_namespace(holder, name))
            case Package():
                return self._sources.once((holder, name), lambda: self._in_folder(holder.name, name))
            case Foreign() if containers.is_built_in_member(holder, name):
                return (OUTSIDE,)
        return ()

    def bases(self, owner: Defined) -> tuple[Defined, ...]:
        def find() -> tuple[Defined, ...]:
            bases = (base for path, scope in self._bodies(owner) for base in self.bases_of_scope(path, scope))
            return tuple(base for base in dict.fromkeys(bases) if base != owner)

        return self._sources.once(("bases", owner), find)

    def bases_of_scope(self, path: str, scope: Scope) -> Iterator[Defined]:
        for base in scope.bases:
            values = self._evaluator.instances(path, scope.parent, scope.start, base)
            yield from (value.of for value in values if isinstance(value, Instance))

    def member_names(self, owner: Defined) -> tuple[str, ...]:
        """The names of the methods and attributes that the class itself defines."""

        def find() -> tuple[str, ...]:
            return tuple(name for _, scope in self._bodies(owner) for name in (*scope.names, *scope.fields))

        return self._sources.once(("members", owner), find)

    def lineage(self, owner: Defined) -> tuple[Defined, ...]:
        """The class and then its ancestors, each after all that inherit from it."""

        def find() -> tuple[Defined, ...]:
            walked = [owner, *(ancestor for base in self.bases(owner) for ancestor in self.lineage(base))]
            return tuple(dict.fromkeys(reversed(walked)))[::-1]

        return self._sources.once(("lineage", owner), find) or (owner,)

    def declared(self, owner: Defined, name: str) -> Iterator[Defined]:
        """The members of this name that the class itself defines."""
        for path, scope in self._bodies(owner):
            yield from (Defined(path, binding.symbol) for binding in _live(scope, name, END) if binding.symbol)

    def enclosing_type(self, path: str, number: int) -> Values:
        """The class, or the object, that `self` belongs to in this scope."""
        scopes, function = self._sources.facts(path).scopes, 0
        while number > 0:
            scope = scopes[number]
            if scope.kind is ScopeKind.CLASS:
                return (Defined(path, scope.symbol),)
            if scope.owner:
                owners = self._evaluator.evaluate(path, scope.parent, scope.start, scope.owner)
                defined = tuple(owner for owner in owners if isinstance(owner, Defined))
                # `socket.onerror = () => this.close()`, in a method, extends nothing.
                if defined or self._sources.languages[path] not in ECMASCRIPT or not scope.parent:
                    return defined[:1]
            if scope.kind is ScopeKind.OBJECT and function:
                return (Namespace(path, number),)
            function, number = scope.symbol or function, scope.parent
        return (Defined(path, function),) if function else ()  # JavaScript's constructor function

    def _bound(self, path: str, bindings: Sequence[Binding]) -> Values:
        if len(bindings) == 1:
            return self._value(path, bindings[0])
        return union(self._value(path, binding) for binding in bindings)

    def _value(self, path: str, binding: Binding) -> Values:
        itself: Values = (Defined(path, binding.symbol),) if binding.symbol else ()
        if binding.value.op is Op.UNKNOWN:
            return itself
        evaluate = partial(self._evaluator.evaluate, path, binding.scope, binding.at, binding.value)
        return itself + self._sources.once(id(binding), evaluate)

    def _starred(self, path: str, number: int, name: str) -> Values:
        def find() -> Values:
            for star in reversed(self._sources.facts(path).scopes[number].stars):
                modules = self._sources.once(id(star), partial(self._evaluator.evaluate, path, number, END, star))
                found = union(self.member(module, name) for module in modules)
                if any(not isinstance(value, Package) for value in found):
                    return found
            return ()

        return self._sources.once((path, number, name), find)

    def _in_namespace(self, holder: Namespace, name: str) -> Values:
        path, language = holder.path, self._sources.languages[holder.path]
        scope = self._sources.facts(path).scopes[holder.scope]
        found = self._bound(path, scope.fields.get(name) or _live(scope, name, END))
        if not found and scope.stars and name != "default":
            found = self._starred(path, holder.scope, name)
        if found:
            return found
        if language is Language.PYTHON and posixpath.basename(path).startswith("__init__."):
            return self.modules.inside(posixpath.dirname(path), name)
        if language is Language.RUST and name == "super":
            return self.modules.find(path, holder.scope, name)
        if language is Language.RUST and not holder.scope:
            return self._macro(name)
        if language in ECMASCRIPT and not holder.scope:  # CommonJS: the module is its default export
            exported = self._bound(path, scope.fields.get("default", ()))
            return (holder,) if name == "default" else union(self.member(value, name) for value in exported)
        return ()

    def _in_folder(self, package: str, name: str) -> Values:
        if found := self._in_package(package, name, ""):
            return found
        if package.endswith("/"):
            return self.modules.inside(package[:-1], name)
        return (Package(f"{package}.{name}"),) if name.islower() else ()

    def _in_package(self, package: str, name: str, asker: str) -> Values:
        def defined_in(path: str) -> Values:
            bindings = self._sources.facts(path).scopes[0].names[name]
            return self._bound(path, [binding for binding in bindings if binding.symbol])

        paths = self._sources.providers(package_key(package, name))
        return union(map(defined_in, nearest(paths, asker) if len(paths) > 1 else paths))

    def _in_crates(self, path: str, name: str) -> Values:
        return self._sources.once((path, name), lambda: self.modules.crate(path, name) or self._macro(name))

    def _macro(self, name: str) -> Values:
        """Rust's macros are visible far from their modules."""
        return self._in_package("", name, "") if name.endswith("!") else ()

    def _bodies(self, owner: Defined) -> tuple[tuple[str, Scope], ...]:
        """The scopes that hold a type's members: its own, and those that extend it."""

        def find() -> Iterator[tuple[str, Scope]]:
            definition = self.definition(owner)
            if definition.scope > 0:
                yield owner.path, self._sources.facts(owner.path).scopes[definition.scope]
            for path in self._sources.providers(extension_key(definition.name)):
                for number, scope in enumerate(self._sources.facts(path).scopes):
                    is_namesake = scope.owner and scope.owner.name == definition.name
                    if is_namesake and owner in self.enclosing_type(path, number):
                        yield path, scope

        return self._sources.once(("bodies", owner), lambda: tuple(find()))

    def _of_type(self, owner: Defined, name: str, skip: int) -> Values:
        def find() -> Values:
            found: list[Values] = []
            for ancestor in self.lineage(owner)[skip:]:
                found += [self._of_body(path, scope, name) for path, scope in self._bodies(ancestor)]
                if self._sources.languages[owner.path] is not Language.JAVA and any(map(self._says_enough, found)):
                    break
            if not any(found) and (definition := self.definition(owner)).kind is SymbolKind.TYPE and definition.alias:
                aliased = self._evaluator.instances(owner.path, definition.home, END, definition.alias)
                return union(self.member(value, name) for value in aliased)
            return tuple(dict.fromkeys(value for values in found for value in values))

        return self._sources.once((owner, name, skip), find)

    def _of_body(self, path: str, scope: Scope, name: str) -> Values:
        outer = self._sources.facts(path).scopes[scope.parent]
        if scope.kind is ScopeKind.FUNCTION and outer.kind is not ScopeKind.CLASS:  # its names are its locals
            return self._bound(path, scope.fields.get(name, ()))
        values = tuple(value for binding in _live(scope, name, END) for value in self._value(path, binding))
        values += self._bound(path, scope.fields.get(name, ()))
        getters = [v for v in values if isinstance(v, Defined) and self.definition(v).kind is SymbolKind.PROPERTY]
        return values + union(map(self._evaluator.result, getters))

    def _says_enough(self, values: Values) -> bool:
        """A variable of which nothing is known leaves room for what a base class declares."""
        return any(not isinstance(v, Defined) or self.definition(v).kind is not SymbolKind.VARIABLE for v in values)


def _type_parameter(scope: Scope, name: str) -> list[Binding]:
    """A parameter of a generic class stands for its bounds."""
    bindings = scope.names.get(name, ()) if scope.kind is not ScopeKind.OBJECT else ()
    return [binding for binding in bindings if not binding.symbol and not binding.since]


def _live(scope: Scope, name: str, at: int) -> list[Binding]:
    """The bindings that may hold at a position: the last that surely ran, and those in branches after it."""
    live = []
    for binding in reversed(scope.names.get(name, ())):
        if binding.since > at or (binding.narrows and at >= binding.until):
            continue
        live.append(binding)
        if binding.since and at <= binding.until:
            if not binding.narrows and not binding.symbol and binding.value.op is not Op.INSTANCE:
                live += [known for known in scope.names[name][:1] if known.declared and known is not binding]
            break
    return live
