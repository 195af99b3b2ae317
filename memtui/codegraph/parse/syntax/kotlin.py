"""Kotlin. The two routes have unrelated grammars with few named fields, so nodes are found by type and position."""

from collections.abc import Iterator
from functools import reduce

from tree_sitter import Node

from memtui.codegraph.facts import UNKNOWN, Definition, Expr, Op, Scope, member, wrap
from memtui.codegraph.parse.grammars import Captures, children, text
from memtui.codegraph.parse.syntax.base import (
    EVERYTHING,
    SELF,
    Import,
    Syntax,
    ancestor,
    child,
    function_type,
    literal,
    parent_type,
    without_arguments,
)

_NAMES = ("identifier", "simple_identifier", "type_identifier")
_TYPES = ("user_type", "nullable_type", "function_type", "parenthesized_type")
_FIRST = ("parenthesized_expression", "parenthesized_type", "constructor_invocation", "explicit_delegation")
_LAST = (
    "nullable_type", "type_projection", "value_argument", "delegation_specifier", "postfix_expression",
    "unary_expression",
)  # fmt: skip
_LITERALS = {"string_literal": "String", "boolean_literal": "Boolean", "character_literal": "Char"}
_LISTS = ("listOf", "mutableListOf", "setOf", "mutableSetOf", "arrayOf")
# The standard library's scope functions.
_RETURN_RECEIVER = ("apply", "also", "takeIf", "takeUnless")
_PASS_RECEIVER = ("let", "also", "takeIf", "takeUnless", "use")
_RUN_ON_RECEIVER = ("apply", "run")


class KotlinSyntax(Syntax):
    def _read(self, node: Node, typed: bool) -> Expr:
        kind, parts = node.type, children(node)
        if kind in _NAMES:
            name = text(node).strip("`")
            return literal("Boolean") if name in ("true", "false") else Expr(Op.TYPE_NAME if typed else Op.NAME, name)
        if kind in _LITERALS:
            return literal(_LITERALS[kind])
        if parts and (kind in _FIRST or kind in _LAST):
            return self.read(parts[0 if kind in _FIRST else -1], typed)
        match kind:
            case "integer_literal" | "number_literal" if text(node).isdecimal():
                return literal("Int")
            case "this_expression" if not parts:
                return SELF
            case "super_expression":
                return Expr(Op.SUPER)
            case "user_type":
                return self._type(parts)
            case "function_type":
                given = [children(part)[-1] if part.type == "parameter" else part for part in _function_inputs(node)]
                return function_type((self.read(part, True) for part in given), self.read(parts[-1], True))
            case "lambda_literal" | "annotated_lambda":
                return literal("Callable")
            case "navigation_expression" | "callable_reference" if len(parts) > 1:
                return member(self.read(parts[0]), text(parts[-1]).lstrip("?.: \t\n").strip("`"))
            case "callable_reference" if parts:
                return self.read(parts[0])
            case "call_expression":
                return self._result(node)
            case "as_expression" if parts:
                return self.instance(parts[-1])
            case "indexing_expression" | "index_expression" if parts:
                return wrap(Op.INDEX, self.read(parts[0]), UNKNOWN)
            case "elvis_expression" | "binary_expression" if child(node, "?:"):
                return wrap(Op.EITHER, *map(self.read, parts))
        return UNKNOWN

    def _type(self, parts: list[Node]) -> Expr:
        names = [text(part) for part in parts if part.type in _NAMES]
        if not names:
            return UNKNOWN
        kind = reduce(member, names[1:], Expr(Op.TYPE_NAME, names[0]))
        arguments = children(parts[-1]) if parts[-1].type == "type_arguments" else []
        return wrap(Op.INDEX, kind, *(self.read(part, True) for part in arguments)) if arguments else kind

    def _result(self, call: Node) -> Expr:
        call = _before_trailing_lambda(call)
        called = self.called(call)
        if called.op is Op.MEMBER and called.name in _RETURN_RECEIVER:
            return called.parts[0]
        if called.op is Op.NAME and called.name in _LISTS:
            declared = children(_suffix(call, "type_arguments"))
            items = map(self.instance, declared) if declared else map(self.read, _listed_arguments(call)[:1])
            return wrap(Op.LIST, *items)
        return wrap(Op.CALL, called)

    def callee(self, call: Node) -> Node | None:
        parts = children(call)
        return next(iter(parts[1:] if call.type == "infix_expression" else parts), None)

    def called(self, call: Node) -> Expr:
        if call.type == "infix_expression":
            return member(self.read(children(call)[0]), text(self.callee(call)))
        return without_arguments(self.read(self.callee(call)))

    def arguments(self, call: Node) -> list[Expr] | None:
        if call.type == "infix_expression":
            return [self.read(children(call)[-1])]
        given = [self.read(part) for part in _listed_arguments(call)]
        outer = call.parent
        if _suffix(call, "annotated_lambda") or (outer and outer != call and _before_trailing_lambda(outer) == call):
            given.append(literal("Callable"))
        return given

    def imports(self, statement: Node) -> Iterator[Import]:
        if parts := children(statement):
            first, *rest = "".join(text(parts[0]).split()).replace("`", "").split(".")
            path = reduce(member, rest, Expr(Op.PACKAGE, first))
            if child(statement, "*", ".*", "wildcard_import"):
                yield Import(EVERYTHING, path, statement)
            else:
                yield Import(text(parts[-1]).removeprefix("as ") if len(parts) > 1 else path.name, path, parts[0])

    def describe(self, symbol: Definition, body: Scope, definition: Node, captures: Captures) -> None:
        listed = child(definition, "function_value_parameters")
        if listed is None:
            return
        for kind in (part for part in children(definition) if part.type in _TYPES):
            if kind.start_byte < listed.start_byte:
                body.receiver = self._file.binding(self.instance(kind), definition.start_byte)
            else:
                body.returns = self.read(kind, True)
        parameters = [part for part in children(listed) if part.type == "parameter"]
        symbol.parameters = [self.read(child(part, *_TYPES), True) for part in parameters]
        symbol.defaults = sum(part.type == "=" for part in listed.children)
        symbol.variadic = any("vararg" in text(part) for part in children(listed) if part.type.endswith("modifiers"))

    def last_node(self, statement: Node) -> Node:
        """One grammar has a property's accessors after it, and not inside it."""
        while (following := statement.next_named_sibling) and following.type in ("getter", "setter"):
            statement = following
        return statement

    def lambda_receiver(self, closure: Node) -> Expr | None:
        call = _call_with(closure)
        called = self.called(call) if call else UNKNOWN
        if called.op is Op.MEMBER and called.name in _RUN_ON_RECEIVER:
            return called.parts[0]
        if call and called == Expr(Op.NAME, "with"):
            return self.read(next(iter(_listed_arguments(call)), None))
        return None

    def name(self, node: Node) -> str:
        return "it" if node.type == "lambda_literal" else super().name(node)

    def bound(self, pattern: Node, value: Expr) -> Iterator[tuple[Node, Expr]]:
        if pattern.type in _NAMES or (pattern.type == "lambda_literal" and not child(pattern, "lambda_parameters")):
            yield pattern, value

    def implied_value(self, name: Node) -> Expr:
        if name.type == "lambda_literal":
            return self._lambda_parameter(name, 0)
        declaration = name.parent
        holder = declaration.parent if declaration else None
        if declaration is None or holder is None:
            return UNKNOWN
        if declared := child(declaration, *_TYPES):
            return self.instance(declared)
        if holder.type == "for_statement":
            return wrap(Op.ELEMENT, self.read(declaration.next_named_sibling))
        if holder.type == "lambda_parameters" and holder.parent:
            return self._lambda_parameter(holder.parent, children(holder).index(declaration))
        if equals := child(holder, "="):
            return self.read(equals.next_named_sibling)
        delegate = child(child(holder, "property_delegate"), "call_expression")
        if delegate and self.called(delegate) == Expr(Op.NAME, "lazy"):
            body = child(_suffix(delegate, "annotated_lambda"), "lambda_literal")
            return self.read(next(reversed(children(child(body, "statements") or body)), None))
        return UNKNOWN

    def _lambda_parameter(self, function: Node, position: int) -> Expr:
        call = _call_with(function)
        if call is None:
            return UNKNOWN
        called = self.called(call)
        if called.op is Op.MEMBER and called.name in _PASS_RECEIVER:
            return called.parts[0]
        return Expr(Op.UNPACK, "", (Expr(Op.PASSED, "", (called,), -1),), position)


def _suffix(call: Node, kind: str) -> Node | None:
    """A call's arguments or lambda, which one grammar wraps in a `call_suffix`."""
    return child(child(call, "call_suffix") or call, kind)


def _listed_arguments(call: Node) -> list[Node]:
    return children(_suffix(call, "value_arguments"))


def _before_trailing_lambda(call: Node) -> Node:
    """`f(x) { … }` parses as a call of `f(x)`. Returns that inner call, or else `call` itself."""
    first = next(iter(children(call)), call)
    is_nested = call.type == first.type == "call_expression" and not _suffix(call, "value_arguments")
    return first if is_nested else call


def _call_with(function: Node) -> Node | None:
    """The call whose trailing lambda this is."""
    call = ancestor(function, "call_expression") if parent_type(function) == "annotated_lambda" else None
    return _before_trailing_lambda(call) if call else None


def _function_inputs(kind: Node) -> list[Node]:
    return children(child(kind, "function_type_parameters"))
