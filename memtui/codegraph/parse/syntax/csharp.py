"""C#. The grammars of the two routes name some nodes differently, and both names are handled."""

from collections.abc import Iterator

from tree_sitter import Node

from memtui.codegraph.facts import UNKNOWN, Definition, Expr, Op, Scope, generic, member, wrap
from memtui.codegraph.parse.grammars import Captures, children, text
from memtui.codegraph.parse.syntax.base import (
    EVERYTHING,
    INFERRED,
    SELF,
    Import,
    Syntax,
    ancestor,
    child,
    field,
    function_type,
    literal,
    parent_type,
    without_arguments,
)

_LITERALS = {
    **dict.fromkeys(("string_literal", "verbatim_string_literal", "interpolated_string_expression"), "string"),
    "integer_literal": "int",
    "boolean_literal": "bool",
    "character_literal": "char",
}
_FIRST = ("parenthesized_expression", "nullable_type", "postfix_unary_expression", "primary_constructor_base_type")
_LAST = ("argument", "equals_value_clause", "ref_type", "type_constraint", "type_parameter_constraint")


class CSharpSyntax(Syntax):
    def _read(self, node: Node, typed: bool) -> Expr:
        kind, parts = node.type, _parts(node)
        if kind in _LITERALS:
            return literal(_LITERALS[kind])
        if parts and (kind in _FIRST or kind in _LAST):
            return self.read(parts[0 if kind in _FIRST else -1], typed)
        match kind:
            case "identifier" | "predefined_type":
                return Expr(Op.TYPE_NAME if typed else Op.NAME, text(node))
            case "implicit_type":
                return INFERRED
            case "this" | "this_expression":
                return SELF
            case "base" | "base_expression":
                return Expr(Op.SUPER)
            case "generic_name" if parts:
                name = self.read(parts[0], typed)
                return _generic(name, [self.read(part, True) for part in children(parts[-1])]) if typed else name
            case "qualified_name":
                return member(without_arguments(self.read(field(node, "qualifier"), True)), _name(node))
            case "alias_qualified_name":  # global::Shop
                return self._from_root([_name(node)])
            case "member_access_expression":
                return member(self.read(field(node, "expression")), _name(node))
            case "conditional_access_expression" if parts:
                return self.read(parts[-1])
            case "member_binding_expression":
                return member(self.read(_tested_for_null(node)), _name(node))
            case "array_type":
                return generic("list", self.read(field(node, "type"), True))
            case "invocation_expression":
                return wrap(Op.CALL, self.called(node))
            case "object_creation_expression" | "cast_expression":
                return self.instance(field(node, "type"))
            case "as_expression":
                return self.instance(field(node, "right"))
            case "element_access_expression":
                return wrap(Op.INDEX, self.read(field(node, "expression")), UNKNOWN)
            case "await_expression" if parts:
                return wrap(Op.POINTEE, self.read(parts[0]))
            case "conditional_expression":
                return wrap(Op.EITHER, *map(self.read, parts[1:]))
            case "binary_expression" if text(field(node, "operator")) == "??":
                return wrap(Op.EITHER, *map(self.read, parts))
        return UNKNOWN

    def callee(self, call: Node) -> Node | None:
        return field(call, "function") or field(call, "type") or next(iter(call.children), None)

    def called(self, call: Node) -> Expr:
        match call.type:
            case "invocation_expression":
                return self.read(field(call, "function"))
            case "constructor_initializer":
                return Expr(Op.SUPER if child(call, "base") else Op.OWN_CLASS)
            case "implicit_object_creation_expression":  # Cart cart = new();
                declaration = call.parent
                while declaration and declaration.type in ("equals_value_clause", "variable_declarator"):
                    declaration = declaration.parent
                is_declaration = declaration and declaration.type in ("variable_declaration", "property_declaration")
                return without_arguments(self.read(field(declaration, "type"), True)) if is_declaration else UNKNOWN
        return without_arguments(self.read(field(call, "type"), True))

    def arguments(self, call: Node) -> list[Expr] | None:
        return [self.read(part) for part in children(child(call, "argument_list"))]

    def imports(self, statement: Node) -> Iterator[Import]:
        if parts := children(statement):
            used = self._from_root(self.namespace_path(parts[-1]))
            name = text(parts[0]).rstrip(" =") if len(parts) > 1 else EVERYTHING
            yield Import(name, used, statement, exported=name == EVERYTHING and bool(child(statement, "global")))

    def namespace_path(self, node: Node) -> list[str]:
        return [name.strip() for name in text(node).removeprefix("global::").partition("<")[0].split(".")]

    def describe(self, symbol: Definition, body: Scope, definition: Node, captures: Captures) -> None:
        if returns := field(definition, "returns") or field(definition, "type"):
            body.returns = self.read(returns, True)
        listed = field(definition, "parameters")
        if listed is None:
            return
        parameters = [part for part in children(listed) if part.type == "parameter"]
        if parameters and text(parameters[0]).partition(" ")[0] == "this":
            body.receiver = self._file.binding(self.instance(field(parameters.pop(0), "type")), definition.start_byte)
        symbol.parameters = [self.read(field(part, "type"), True) for part in parameters]
        symbol.defaults = sum(bool(child(part, "=", "equals_value_clause")) for part in parameters)
        if gathered := field(listed, "type"):  # params string[] rest
            symbol.parameters.append(self.read(field(gathered, "type") or gathered, True))
            symbol.variadic = True

    def implied_value(self, name: Node) -> Expr:
        declaration = name.parent
        if declaration and declaration.type == "variable_declarator":
            value = _parts(declaration)[-1]
            return self.read(value) if value != name else UNKNOWN
        # A lambda's parameter gets its type from the `Action` or `Func` that it is passed as, or from a collection.
        function = ancestor(name, "lambda_expression")
        argument = function.parent if function else None
        if argument and argument.type == "argument" and (call := ancestor(argument, "invocation_expression")):
            position = children(argument.parent).index(argument)
            parameter = name.parent if parent_type(name) == "parameter" else name
            is_listed = parameter and parent_type(parameter).endswith("_list")
            number = children(parameter.parent).index(parameter) if parameter and is_listed else 0
            return Expr(Op.UNPACK, "", (Expr(Op.PASSED, "", (self.called(call),), position),), number)
        return UNKNOWN


def _generic(name: Expr, arguments: list[Expr]) -> Expr:
    if name.name == "Func" and arguments:
        return function_type(arguments[:-1], arguments[-1])
    return function_type(arguments, UNKNOWN) if name.name == "Action" else wrap(Op.INDEX, name, *arguments)


def _parts(node: Node) -> list[Node]:
    """The named children, and `this`, which one grammar treats as a keyword."""
    return [part for part in node.children if part.type == "this" or (part.is_named and part.type != "comment")]


def _name(node: Node) -> str:
    """The last name of a qualified one, without its type arguments."""
    return text(field(node, "name")).partition("<")[0]


def _tested_for_null(binding: Node) -> Node | None:
    """The `cart` of `cart?.Total`, given `.Total`."""
    outer = ancestor(binding, "conditional_access_expression")
    while outer and (tested := field(outer, "condition")):
        if tested.end_byte <= binding.start_byte:
            return tested
        outer = ancestor(outer, "conditional_access_expression")
    return None
