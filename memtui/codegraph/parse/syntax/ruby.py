"""Ruby. A bare word is a local variable if one is in scope, and otherwise a call on `self`."""

from collections.abc import Iterator

from tree_sitter import Node

from memtui.codegraph.facts import CLASS_METHOD, UNKNOWN, Definition, Expr, Op, Scope, ScopeKind, member, wrap
from memtui.codegraph.parse.grammars import Captures, children, text
from memtui.codegraph.parse.syntax.base import SELF, Import, Syntax, ancestor, field, literal, parent_type
from memtui.store.code.records import SymbolKind

_OWN_CLASS = Expr(Op.OWN_CLASS)
_LITERALS = {"string": "String", "hash": "Hash", "integer": "Integer", "regex": "Regexp"}
_NAMING = ("method", "singleton_method", "setter", "alias", "undef")  # an identifier directly in these is not a call
_LISTS = ("left_assignment_list", "destructured_parameter", "destructured_left_assignment", "rest_assignment")


class RubySyntax(Syntax):
    def _read(self, node: Node, typed: bool) -> Expr:
        kind = node.type
        if kind in _LITERALS:
            return literal(_LITERALS[kind])
        match kind:
            case "constant":
                is_qualified = parent_type(node) == "scope_resolution" and field(node.parent, "name") == node
                return UNKNOWN if is_qualified else Expr(Op.NAME, text(node))
            case "scope_resolution":
                scope = field(node, "scope")
                return member(self.read(scope) if scope else self._from_root([]), text(field(node, "name")))
            case "self":
                return self._self()
            case "instance_variable":
                return member(SELF, text(node))
            case "simple_symbol":  # as in `before_action :log_in`
                return member(SELF, text(node)[1:])
            case "identifier" if self._is_local(text(node)):
                return Expr(Op.NAME, text(node))
            case "call" if text(field(node, "method")) in ("freeze", "dup", "clone", "tap", "class"):
                receiver = self.read(field(node, "receiver"))
                return member(receiver, "__class__") if text(field(node, "method")) == "class" else receiver
            case "identifier" | "call" | "super":
                return wrap(Op.CALL, self.called(node))
            case "assignment" | "operator_assignment":
                return self.read(field(node, "right"))
            case "parenthesized_statements" | "argument_list":
                return self.read(next(reversed(children(node)), None))
            case "array":
                return wrap(Op.LIST, *map(self.read, children(node)[:1]))
            case "conditional":
                return wrap(Op.EITHER, *map(self.read, children(node)[1:]))
            case "binary" if text(field(node, "operator")) == "||":
                return wrap(Op.EITHER, *map(self.read, children(node)))
        return UNKNOWN

    def callee(self, call: Node) -> Node | None:
        return field(call, "method") or call

    def called(self, call: Node) -> Expr:
        name, receiver, parent = text(self.callee(call)), field(call, "receiver"), call.parent
        if parent and parent.type == "call" and parent.byte_range == call.byte_range:  # a bare `save!` or `valid?`
            return self.called(parent)
        if call.type != "call" and (field(parent, "method") == call or self._is_local(name) or _is_a_name(call)):
            return UNKNOWN
        if name == "super":
            method = self._method()
            prefix = CLASS_METHOD if self._self() == _OWN_CLASS else ""
            return member(Expr(Op.SUPER), prefix + method.name) if method else UNKNOWN
        if receiver is None and not self._file.enclosing(ScopeKind.CLASS):
            return Expr(Op.NAME, name)
        holder = self.read(receiver) if receiver else self._self()
        if name == "new":
            return holder
        is_assigned = parent_type(call) == "assignment" and field(parent, "left") == call
        return member(holder, f"{name}=" if is_assigned else name)

    def _method(self) -> Definition | None:
        symbols = (self._file.facts.symbols[scope.symbol] for scope in self._file.outwards())
        return next((symbol for symbol in symbols if symbol.kind is SymbolKind.METHOD), None)

    def _self(self) -> Expr:
        """The class in its body and in its class methods; an instance in other methods, and in blocks such as tests."""
        for scope in self._file.outwards():
            if scope.kind is ScopeKind.CLASS:
                break
            if scope.symbol:
                symbol = self._file.facts.symbols[scope.symbol]
                bindings = self._file.facts.scopes[symbol.home].names.get(CLASS_METHOD + symbol.name, ())
                return _OWN_CLASS if any(binding.symbol == scope.symbol for binding in bindings) else SELF
        return _OWN_CLASS if self._file.scope.kind is ScopeKind.CLASS else SELF

    def _is_local(self, name: str) -> bool:
        for scope in self._file.outwards():
            if any(not binding.symbol for binding in scope.names.get(name, ())):
                return True
            if scope.symbol and self._file.facts.symbols[scope.symbol].kind is not SymbolKind.TEST:
                break  # a method does not see the variables around it
        return False

    def imports(self, statement: Node) -> Iterator[Import]:
        yield Import("", Expr(Op.IMPORT, f"{text(statement).removesuffix('.rb')}.rb"), statement)

    def name_node(self, captured: Node) -> Node:
        return (field(captured, "name") if captured.type == "scope_resolution" else None) or captured

    def name(self, node: Node) -> str:
        return text(node).strip("\"':")

    def binding_names(self, name: str, definition: Node) -> list[str]:
        if definition.type in ("class", "module"):
            return [name]
        names = [name]
        if definition.type == "simple_symbol":
            macro = text(field(ancestor(definition, "call"), "method"))
            names = {"attr_writer": [f"{name}="], "attr_accessor": [name, f"{name}="]}.get(macro, names)
        outer = ancestor(definition, "singleton_class", "class", "module")
        if definition.type == "singleton_method" or (outer and outer.type == "singleton_class"):
            return [CLASS_METHOD + each for each in names]
        return names

    def describe(self, symbol: Definition, body: Scope, definition: Node, captures: Captures) -> None:
        if body.package:  # `class Shop::Cart` is qualified like a `Cart` inside `module Shop`
            symbol.qualified = body.package.partition(".")[2]
        if definition.type == "simple_symbol":  # attr_reader :total
            body.results.append(self._file.binding(member(SELF, f"@{symbol.name}"), definition.start_byte))

    def mixin(self, node: Node) -> Expr:
        """The module may be defined inside the class that includes it."""
        outer = self.read(node)
        if outer.op is not Op.NAME:
            return outer
        return wrap(Op.EITHER, member(Expr(Op.PACKAGE, self._file.package), outer.name), outer)

    def bound(self, pattern: Node, value: Expr) -> Iterator[tuple[Node, Expr]]:
        if pattern.type in ("identifier", "constant", "instance_variable"):
            yield pattern, value
        elif pattern.type in _LISTS:
            yield from (found for part in children(pattern) for found in self.bound(part, UNKNOWN))
        elif pattern.type.endswith("_parameter") and (name := field(pattern, "name")):
            yield name, UNKNOWN

    def implied_value(self, name: Node) -> Expr:
        """A block's first parameter, which a method such as `each` fills with the collection's items."""
        call = ancestor(name, "call")
        return Expr(Op.UNPACK, "", (Expr(Op.PASSED, "", (self.called(call),)),)) if call else UNKNOWN


def _is_a_name(identifier: Node) -> bool:
    parent = identifier.parent
    # `def total = subtotal` and `alias total subtotal` both call `subtotal`.
    is_body = identifier in (field(parent, "body"), field(parent, "alias"))
    return parent is not None and parent.type in _NAMING and not is_body
