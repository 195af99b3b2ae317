"""Looking a name up: through scopes, in modules and packages, and along a class's bases."""

import posixpath
from collections.abc import Sequence
from functools import partial

from memtui.codegraph.facts import CLASS_METHOD, END, Binding, Op, Scope, ScopeKind, origin, root_package
from memtui.codegraph.languages import ECMASCRIPT, NAMESPACED, OVERLOADING, PACKAGED, TYPED_SCRIPTS, Language
from memtui.codegraph.resolve import containers
from memtui.codegraph.resolve.classes import TYPES, Classes
from memtui.codegraph.resolve.modules import Modules
from memtui.codegraph.resolve.packages import Packages
from memtui.codegraph.resolve.sources import Sources
from memtui.codegraph.resolve.values import (
    OUTSIDE,
    Defined,
    Evaluator,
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

_GENERIC = (*TYPED_SCRIPTS, Language.RUST)
_PROJECT_IMPORTS = (".", "@/", "~", "#", "$")


class Names:
    def __init__(self, sources: Sources, evaluator: Evaluator) -> None:
        self._sources, self._evaluator = sources, evaluator
        self.modules = Modules(sources)
        self.packages = Packages(sources)
        self.classes = Classes(sources, evaluator)

    def look_up(self, path: str, number: int, at: int, name: str) -> Values:
        """What `name` stands for at this position of this scope."""
        facts, language, start = self._sources.facts(path), self._sources.languages[path], number
        while number >= 0:
            scope = facts.scopes[number]
            if scope.kind in (ScopeKind.CLASS, ScopeKind.EXTENSION, ScopeKind.OBJECT):
                if language is Language.JAVA:  # `this.` is implicit
                    own = Defined(path, scope.symbol) if scope.symbol else Namespace(path, number)
                    if found := self.member(own, name):
                        return found
                elif language is Language.PYTHON and number == start and (live := scope.live(name, at)):
                    return self.values_of(path, live)
                elif language in _GENERIC and (bounds := _type_parameter(scope, name)):
                    return self.values_of(path, bounds)
            elif name in scope.names and (live := scope.live(name, at)):
                return self.values_of(path, live)
            elif scope.stars and language not in ECMASCRIPT and (found := self._starred(path, number, name)):
                return found
            if scope.kind is ScopeKind.FUNCTION and (language is Language.PYTHON or language in ECMASCRIPT):
                at = END  # it runs later, when what follows it is bound too
            number = scope.parent
        if language in PACKAGED:
            found = self.in_package(facts.package, name, path)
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
                definition = self._sources.definition(holder)
                if definition.kind is SymbolKind.NAMESPACE:
                    return self.member(Namespace(holder.path, definition.scope), name)
                if definition.kind in TYPES and self._sources.languages[holder.path] is Language.RUBY:
                    return self._of_ruby_class(holder, name)
                if definition.kind in TYPES or self._sources.languages[holder.path] in ECMASCRIPT:
                    return self._of_type(holder, name, 0)
            case Namespace():
                return self._sources.once((holder, name), lambda: self._in_namespace(holder, name))
            case Package():
                return self._sources.once((holder, name), lambda: self._in_folder(holder.name, name))
            case Foreign() if containers.is_built_in_member(holder, name):
                return (OUTSIDE,)
        return ()

    def values_of(self, path: str, bindings: Sequence[Binding]) -> Values:
        if len(bindings) == 1:
            return self._value(path, bindings[0])
        if all(binding.symbol and binding.value.op is Op.UNKNOWN for binding in bindings):  # overloads, however many
            return tuple(Defined(path, binding.symbol) for binding in bindings)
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
        found = self.values_of(path, scope.fields.get(name) or scope.live(name, END))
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
            exported = self.values_of(path, scope.fields.get("default", ()))
            return (holder,) if name == "default" else union(self.member(value, name) for value in exported)
        return ()

    def _in_folder(self, package: str, name: str) -> Values:
        if found := self.in_package(package, name, ""):
            return found
        if package.endswith("/"):
            return self.modules.inside(package[:-1], name)
        if ":" not in package:  # Java and Kotlin
            return (Package(f"{package}.{name}"),) if name.islower() else ()
        return self.packages.inner(package, name)

    def in_package(self, package: str, name: str, asker: str) -> Values:
        files = list(self.packages.bindings(package, name, asker))
        if not files and package.startswith(f"{root_package(Language.CPP)}."):
            files = list(self.packages.out_of_line(package, name))
        if files and self._sources.languages[files[0][0]] in NAMESPACED:  # there may be any number of overloads
            return tuple(value for path, bindings in files for value in self.values_of(path, bindings))
        return union(self.values_of(path, bindings) for path, bindings in files)

    def _of_ruby_class(self, owner: Defined, name: str) -> Values:
        """A constant, a class method, or a method of a module that the class extends."""
        lineage = self.classes.lineage(owner)
        if name[:1].isupper():
            constants = (self.in_package(self._sources.body(above).package, name, "") for above in lineage)
            return next(filter(None, constants), ())
        modules = (above for above in lineage if self._sources.definition(above).kind is SymbolKind.INTERFACE)
        methods = (self._of_type(module, name, 0) for module in modules)
        return self._of_type(owner, CLASS_METHOD + name, 0) or next(filter(None, methods), ())

    def _in_crates(self, path: str, name: str) -> Values:
        return self._sources.once((path, name), lambda: self.modules.crate(path, name) or self._macro(name))

    def _macro(self, name: str) -> Values:
        """Rust's macros are visible far from their modules."""
        return self.in_package("", name, "") if name.endswith("!") else ()

    def _of_type(self, owner: Defined, name: str, skip: int) -> Values:
        def find() -> Values:
            found: list[Values] = []
            for ancestor in self.classes.lineage(owner)[skip:]:
                found += [self._of_body(path, scope, name) for path, scope in self.classes.bodies(ancestor)]
                if self._sources.languages[owner.path] not in OVERLOADING and any(map(self._ends_search, found)):
                    break
            if (
                not any(found)
                and (definition := self._sources.definition(owner)).kind is SymbolKind.TYPE
                and definition.alias
            ):
                aliased = self._evaluator.instances(owner.path, definition.home, END, definition.alias)
                return union(self.member(value, name) for value in aliased)
            return tuple(dict.fromkeys(value for values in found for value in values))

        return self._sources.once((owner, name, skip), find)

    def _of_body(self, path: str, scope: Scope, name: str) -> Values:
        outer = self._sources.facts(path).scopes[scope.parent]
        if scope.kind is ScopeKind.FUNCTION and outer.kind is not ScopeKind.CLASS:  # its names are its locals
            return self.values_of(path, scope.fields.get(name, ()))
        values = tuple(value for binding in scope.live(name, END) for value in self._value(path, binding))
        values += self.values_of(path, scope.fields.get(name, ()))
        getters = [
            v for v in values if isinstance(v, Defined) and self._sources.definition(v).kind is SymbolKind.PROPERTY
        ]
        return values + union(map(self._evaluator.result, getters))

    def _ends_search(self, values: Values) -> bool:
        """Whether the search can stop. For a variable of unknown type it goes on, as a base class may declare one."""
        return any(
            not isinstance(v, Defined) or self._sources.definition(v).kind is not SymbolKind.VARIABLE for v in values
        )


def _type_parameter(scope: Scope, name: str) -> list[Binding]:
    """A parameter of a generic class stands for its bounds."""
    bindings = scope.names.get(name, ()) if scope.kind is not ScopeKind.OBJECT else ()
    return [binding for binding in bindings if not binding.symbol and not binding.since]
