"""What an expression or a type stands for, from annotations, assignments and what functions return."""

from functools import partial

from memtui.codegraph.facts import END, Expr, Op, ScopeKind
from memtui.codegraph.languages import ECMASCRIPT, NAMESPACED, WITH_EXTENSION_FUNCTIONS, Language
from memtui.codegraph.resolve import containers
from memtui.codegraph.resolve.classes import TYPES
from memtui.codegraph.resolve.names import Names
from memtui.codegraph.resolve.namespaced import NamespacedLookup
from memtui.codegraph.resolve.overloads import Overloads
from memtui.codegraph.resolve.sources import Sources
from memtui.codegraph.resolve.values import (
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

FUNCTIONS = (SymbolKind.FUNCTION, SymbolKind.METHOD)
_OPEN_TYPES = ("Option", "Result")  # Rust projects define their own, and mean the same by them
_CLS = Expr(Op.NAME, "cls")
_EMPTY_TYPES = ("None", "Any", "object")


class Inference:
    def __init__(self, sources: Sources) -> None:
        self._sources = sources
        self.names = Names(sources, self)
        self.overloads = Overloads(sources, self, self.names)
        self._namespaced = NamespacedLookup(sources, self, self.names)

    def evaluate(self, path: str, scope: int, at: int, expr: Expr) -> Values:
        op, parts = expr.op, expr.parts
        if op is Op.NAME or op is Op.TYPE_NAME:
            if self._sources.languages[path] in NAMESPACED:
                return self._namespaced.look_up(path, scope, at, expr.name, is_type=op is Op.TYPE_NAME)
            return self.names.look_up(path, scope, at, expr.name)
        if op is Op.MEMBER:
            holders = self.evaluate(path, scope, at, parts[0])
            return self._accessors(path, holders, expr.name) or self._members(holders, expr.name)
        match op:
            case Op.IMPORT:
                return self.names.modules.find(path, scope, expr.name)
            case Op.PACKAGE:
                return (Package(expr.name),)
            case Op.POINTEE:
                return union(self._pointee(holder) for holder in self.evaluate(path, scope, at, parts[0]))
            case Op.SELF if (receiver := self._receiver(path, scope)) is not None:
                return receiver
            case Op.CALL:
                return self._call(path, scope, at, parts[0])
            case Op.PASSED:
                return self._passed(path, scope, at, parts[0], expr.number)
            case Op.INSTANCE:
                return self.instances(path, scope, at, parts[0])
            case Op.SELF | Op.OWN_CLASS | Op.SUPER:
                return tuple(_as_seen(op, owner) for owner in self.names.classes.enclosing_type(path, scope))
            case Op.OBJECT:
                scopes = enumerate(self._sources.facts(path).scopes)
                found = (n for n, known in scopes if known.start == expr.number and known.kind is ScopeKind.OBJECT)
                return tuple(Namespace(path, number) for number in found)
            case Op.EITHER | Op.LIST | Op.TUPLE:
                items = tuple(self.evaluate(path, scope, at, part) for part in parts)
                if op is Op.TUPLE:
                    return (containers.record(items),)
                return union(items) if op is Op.EITHER else (containers.collection(union(items)),)
            case Op.INDEX | Op.ELEMENT | Op.UNPACK | Op.ENTER:
                return union(self._taken(path, holder, expr) for holder in self.evaluate(path, scope, at, parts[0]))
        return ()

    def callees(self, path: str, scope: int, at: int, expr: Expr) -> Values:
        """What `expr` stands for when it is called."""
        language = self._sources.languages[path]
        if language is Language.JAVA and expr.op is Op.NAME and expr.name[:1].islower():  # no variable hides a method
            scopes = self._sources.facts(path).scopes
            while scopes[scope].kind in (ScopeKind.FUNCTION, ScopeKind.BLOCK):
                scope = scopes[scope].parent
        if expr.op is Op.MEMBER and language in WITH_EXTENSION_FUNCTIONS:
            holders = self.evaluate(path, scope, at, expr.parts[0])
            return self._members(holders, expr.name) + self.overloads.extensions(path, holders, expr.name)
        values = self.evaluate(path, scope, at, expr)
        return self._with_defaults(values) if language in ECMASCRIPT else values

    def instances(self, path: str, scope: int, at: int, expr: Expr) -> Values:
        """The values of the type that `expr` spells."""
        if expr.op is Op.EITHER or expr.op is Op.TUPLE:  # the second as in `except (A, B)`
            return union(self.instances(path, scope, at, part) for part in expr.parts)
        if expr.op is Op.OWN_CLASS or expr.name == "Self":
            return self.evaluate(path, scope, at, Expr(Op.SELF))
        head, *given = expr.parts if expr.op is Op.INDEX else (expr,)
        if head.op not in (Op.NAME, Op.TYPE_NAME, Op.MEMBER) or head.name in _EMPTY_TYPES:
            return ()
        arguments = tuple(self.instances(path, scope, at, part) for part in given)
        is_open = head.name in _OPEN_TYPES and self._sources.languages[path] is Language.RUST
        types = () if is_open else self.evaluate(path, scope, at, head) or self.evaluate(path, scope, END, head)
        types = self._with_defaults(types) if self._sources.languages[path] in ECMASCRIPT else types
        if found := union(self._of(value, arguments) for value in types if isinstance(value, Defined)):
            return found
        if head.name in containers.TRANSPARENT:
            return union(arguments[:1])
        if head.name == "Union" or (head.name == "Optional" and self._sources.languages[path] is Language.PYTHON):
            return union(arguments)
        if head.name in ("Type", "type"):
            return tuple(value.of for value in union(arguments) if isinstance(value, Instance))
        return (Foreign(head.name, arguments),)

    def result(self, function: Defined) -> Values:
        """What calling it gives: what it declares, or else what it returns."""

        def find() -> Values:
            path = function.path
            number = self._sources.definition(function).scope
            scope = self._sources.facts(path).scopes[number]
            declared = self.instances(path, number, scope.start, scope.returns) if scope.returns else ()
            if any(not isinstance(value, Foreign) or value.arguments for value in declared):
                return declared
            returned = union(self.evaluate(path, given.scope, given.at, given.value) for given in scope.results)
            return returned or declared

        return self._sources.once(("result", function), find)

    def _of(self, kind: Defined, arguments: tuple[Values, ...]) -> Values:
        definition = self._sources.definition(kind)
        aliased: Values = ()
        if alias := definition.alias:
            spelt = partial(self.instances, kind.path, definition.home, END, alias)
            aliased = self._sources.once(("alias", kind), spelt)
        if definition.kind in TYPES:
            return (Instance(kind, False, arguments), *(value for value in aliased if isinstance(value, Foreign)))
        is_constructor = definition.kind is SymbolKind.FUNCTION and self._sources.languages[kind.path] in ECMASCRIPT
        return (Instance(kind),) if is_constructor else aliased

    def _with_defaults(self, values: Values) -> Values:
        """A CommonJS module is called, or built, as its default export."""
        return union(self.names.member(v, "default") if isinstance(v, Namespace) else (v,) for v in values)

    def _passed(self, path: str, scope: int, at: int, called: Expr, position: int) -> Values:
        """The tuple of arguments that `called` gives to the callback at this position."""
        holders = self.evaluate(path, scope, at, called.parts[0]) if called.op is Op.MEMBER else ()
        if items := union(containers.visited(h, called.name) for h in holders if isinstance(h, Foreign)):
            return (containers.record((items, (), ())),)
        callbacks: list[Value] = []
        for function in self.callees(path, scope, at, called):
            if isinstance(function, Defined) and (known := self._sources.definition(function)).parameters:
                for kind in known.parameters[position:][:1]:
                    callbacks += self.instances(function.path, known.scope, END, kind)
        callables = [value for value in callbacks if isinstance(value, Foreign) and value.name == "Callable"]
        return union(value.arguments[0] for value in callables if value.arguments)

    def _accessors(self, path: str, holders: Values, name: str) -> Values:
        """Java calls a Kotlin property `total` as `getTotal()`, and Kotlin reads Java's `getTotal()` as `total`."""
        language = self._sources.languages[path]
        if language is Language.KOTLIN:
            getters = self._written_in(Language.JAVA, self._members(holders, f"get{name[:1].upper()}{name[1:]}"))
            return getters + union(map(self._returned, getters))
        if language is Language.JAVA and name.startswith(("get", "set")) and not self._members(holders, name):
            return self._written_in(Language.KOTLIN, self._members(holders, name[3:4].lower() + name[4:]))
        return ()

    def _written_in(self, language: Language, values: Values) -> Values:
        return tuple(v for v in values if isinstance(v, Defined) and self._sources.languages[v.path] is language)

    def _members(self, holders: Values, name: str) -> Values:
        if len(holders) == 1:
            return self._member(holders[0], name)
        return union(self._member(holder, name) for holder in holders)

    def _member(self, holder: Value, name: str) -> Values:
        if name == "prototype":
            return (holder,)
        if isinstance(holder, Foreign) and name.isdecimal():
            return containers.unpacked(holder, int(name[:3]))
        return self.names.member(holder, name)

    def _call(self, path: str, scope: int, at: int, called: Expr) -> Values:
        if called == _CLS:
            own = self.evaluate(path, scope, at, called)
            if own == self.names.classes.enclosing_type(path, scope):
                return tuple(_as_seen(Op.SELF, owner) for owner in own)
        if called.op is not Op.MEMBER:
            return union(map(self._returned, self.callees(path, scope, at, called)))
        rust = self._sources.languages[path] is Language.RUST
        holders = self.evaluate(path, scope, at, called.parts[0])
        results = union(self._call_method(holder, called.name, rust=rust) for holder in holders)
        if not results and self._sources.languages[path] in WITH_EXTENSION_FUNCTIONS:
            return union(map(self._returned, self.overloads.extensions(path, holders, called.name)))
        return results

    def _receiver(self, path: str, number: int) -> Values | None:
        """`this` in a Kotlin extension function or lambda, or None if it is the enclosing class."""
        if self._sources.languages[path] is not Language.KOTLIN:
            return None
        scopes = self._sources.facts(path).scopes
        while scopes[number].kind in (ScopeKind.FUNCTION, ScopeKind.BLOCK):
            if receiver := scopes[number].receiver:
                return self.names.values_of(path, [receiver])
            number = scopes[number].parent
        return None

    def _pointee(self, holder: Value) -> Values:
        """What a smart pointer or a task holds. A plain pointer is not told apart from what it points to."""
        if isinstance(holder, Foreign) and holder.arguments:
            return containers.element(holder)
        return self._call_method(holder, "operator->") if self.names.member(holder, "operator->") else (holder,)

    def _call_method(self, holder: Value, name: str, *, rust: bool = False) -> Values:
        if isinstance(holder, Foreign):
            return containers.method_result(holder, name, rust=rust)
        results = union(map(self._returned, self._member(holder, name)))
        is_type = isinstance(holder, Defined) and self._sources.definition(holder).kind in TYPES
        receiver = Instance(holder) if is_type and isinstance(holder, Defined) else holder
        if not isinstance(receiver, Instance):
            return results
        if rust and not results and name in ("clone", "default", "to_owned", "from"):  # derived, so not in the text
            return (receiver,)
        return tuple(receiver if isinstance(value, Instance) and value.own else value for value in results)

    def _returned(self, called: Value) -> Values:
        match called:
            case Defined():
                kind = self._sources.definition(called).kind
                if kind in TYPES:
                    return (Instance(called),)
                return self.result(called) if kind in FUNCTIONS else ()
            case Instance():
                methods = self.names.member(called, "__call__")
                return union(self._returned(method) for method in methods if isinstance(method, Defined))
            case Foreign(name="Callable"):
                return union(called.arguments[-1:])
        return ()

    def _taken(self, path: str, holder: Value, expr: Expr) -> Values:
        """What subscripting, iterating over, unpacking or entering `holder` gives."""
        if isinstance(holder, Foreign):
            if expr.op is Op.UNPACK:
                return containers.unpacked(holder, expr.number)
            return containers.indexed(holder) if expr.op is Op.INDEX else containers.element(holder)
        if isinstance(holder, Defined):  # a generic, with its arguments
            return (holder,) if expr.op is Op.INDEX and self._sources.definition(holder).kind in TYPES else ()
        if self._sources.languages[path] is Language.GO:  # `value, ok := ...`
            return (holder,) if expr.op is Op.UNPACK and not expr.number else ()
        if not isinstance(holder, Instance):
            return ()
        if self._sources.languages[path] is Language.CPP and expr.op is Op.INDEX:  # a pointer may be an array
            return self._call_method(holder, "operator[]") if self.names.member(holder, "operator[]") else (holder,)
        if expr.op is Op.ENTER:
            return self._call_method(holder, "__enter__") or self._call_method(holder, "__aenter__") or (holder,)
        if expr.op is Op.ELEMENT:
            iterators = [value for value in self._call_method(holder, "__iter__") if isinstance(value, Foreign)]
            return union(map(containers.element, iterators))
        return self._call_method(holder, "__getitem__")


def _as_seen(op: Op, owner: Value) -> Value:
    if not isinstance(owner, Defined) or op is Op.OWN_CLASS:
        return owner
    return Instance(owner, own=True) if op is Op.SELF else Inherited(owner)
