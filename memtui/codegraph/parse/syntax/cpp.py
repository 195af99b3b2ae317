"""C++."""

import re
from collections.abc import Iterator
from functools import cached_property

from tree_sitter import Node

from memtui.codegraph.facts import UNKNOWN, Definition, Expr, Op, Scope, member, wrap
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
    literal,
    parent_type,
    without_arguments,
)

_ONLY_CPP = re.compile(
    r"^[ \t]*(?:class[ \t]+\w[^;(\n]*[{:\n]|(?:using[ \t]+)?namespace[ \t]+[\w{]|template[ \t]*<|(?:public|private):)"
    r"|^#[ \t]*include[ \t]*<\w+>|\bstd::",
    re.MULTILINE,
)
# The grammar cannot know that these are macros, and would lose the class or the function that they annotate.
_ANNOTATIONS = re.compile(
    rb"""
    ^[ \t]*(?:\#|(?:if|for|while|else|return|case)\b).*  # left as it is
    | \b(?:class|struct)[ ]+([A-Z][A-Z\d_]++(?:\([^()\n]*\))?)(?=[ ]+(?!final\b)\w+\s*(?:final\b|[:{;]))
    | \b([A-Z][A-Z\d_]*_(?:EXPORT|API|INLINE|CONSTEXPR|NODISCARD))(?=[ ]+\w)
    | ^[ \t]*([A-Z][A-Z\d_]*_(?:(?:BEGIN|END)_NAMESPACE|NAMESPACE_(?:BEGIN|END))|Q_OBJECT)[ \t]*$
    | (?<=[\w)\]])\s+(?=[A-Z_]*(?:GUARDED_BY|LOCK|ACQUIRE|REQUIRE|EXCLUDE))([A-Z_]++\([^()\n]*\))(?=\s*[;{=:])
    """,
    re.MULTILINE | re.VERBOSE,
)
_TEMPLATE_PARAMETER = re.compile(r"\b(?:class|typename)[ .]+(\w+)\s*[,>=]")
_ANY_TYPE = Expr(Op.TYPE_NAME, "unknown")
_LITERALS = {"string_literal": "string", "true": "bool", "false": "bool", "char_literal": "char"}
_TYPE_NAMES = ("type_identifier", "namespace_identifier", "primitive_type", "sized_type_specifier")
_TEMPLATES = ("template_type", "template_function", "template_method")
_FACTORIES = ("make_unique", "make_shared", "make_optional")
_CASTS = ("static_cast", "dynamic_cast", "reinterpret_cast", "const_cast")


def is_cpp_header(source: str) -> bool:
    """Whether a `.h` file holds C++ and not C."""
    return bool(_ONLY_CPP.search(source))


def without_annotation_macros(source: bytes) -> bytes:
    """Replace macros such as `LIB_EXPORT` and `GUARDED_BY(mutex)` with spaces."""

    def blank(found: re.Match[bytes]) -> bytes:
        macro = found[found.lastindex] if found.lastindex else b""
        return found[0].removesuffix(macro) + b" " * len(macro) if found[0].endswith(macro) else found[0]

    return _ANNOTATIONS.sub(blank, source)


class CppSyntax(Syntax):
    def _read(self, node: Node, typed: bool) -> Expr:
        kind = node.type
        if kind in _TYPE_NAMES:
            return _ANY_TYPE if self._is_template_parameter(node) else Expr(Op.TYPE_NAME, text(node))
        if kind in _LITERALS:
            return literal(_LITERALS[kind])
        match kind:
            case "identifier" | "field_identifier":
                return Expr(Op.TYPE_NAME if typed else Op.NAME, text(node))
            case "this":
                return SELF
            case "placeholder_type_specifier":
                return INFERRED
            case "qualified_identifier":
                return self._qualified(node)
            case "template_type" | "template_function":
                return self._with_arguments(self.read(field(node, "name")), node)
            case "field_expression":
                holder = self.read(field(node, "argument"))
                if text(field(node, "operator")) == "->":
                    holder = wrap(Op.POINTEE, holder)
                return member(holder, text(self.name_node(field(node, "field") or node)))
            case "pointer_expression":
                value = self.read(field(node, "argument"))
                return wrap(Op.POINTEE, value) if text(field(node, "operator")) == "*" else value
            case "subscript_expression":
                return wrap(Op.INDEX, self.read(field(node, "argument")), UNKNOWN)
            case "call_expression":
                return self._result(node)
            case "new_expression" | "compound_literal_expression" | "cast_expression":
                return self.instance(field(node, "type"))
            case "type_descriptor" | "parameter_declaration":
                return self.read(field(node, "type"), True)
            case "struct_specifier" | "class_specifier" if not field(node, "body"):
                return self.read(field(node, "name"), True)
            case "parenthesized_expression":
                return self.read(next(iter(children(node)), None))
        return UNKNOWN

    @cached_property
    def _template_parameters(self) -> set[str]:
        """Those of the whole file, which spares most names the slow walk through their ancestors."""
        return set(_TEMPLATE_PARAMETER.findall(self._file.source.decode()))

    def _is_template_parameter(self, name: Node) -> bool:
        template = ancestor(name, "template_declaration") if text(name) in self._template_parameters else None
        while template:
            if text(name) in _TEMPLATE_PARAMETER.findall(text(field(template, "parameters"))):
                return True
            template = ancestor(template, "template_declaration")
        return False

    def _qualified(self, node: Node) -> Expr:
        """The grammar nests `a::b::c` to the right."""
        scope, name = field(node, "scope"), field(node, "name")
        found = without_arguments(self.read(scope, True)) if scope else self._from_root([])
        while name and name.type == "qualified_identifier":
            found = member(found, text(self.name_node(field(name, "scope") or name)))
            name = field(name, "name")
        if name is None:
            return UNKNOWN
        return self._with_arguments(member(found, text(self.name_node(name))), name)

    def _with_arguments(self, template: Expr, node: Node) -> Expr:
        arguments = children(field(node, "arguments")) if node.type in _TEMPLATES else []
        return wrap(Op.INDEX, template, *(self.read(part, True) for part in arguments)) if arguments else template

    def _result(self, call: Node) -> Expr:
        function = self.read(field(call, "function"))
        name = without_arguments(function).name
        if function.op is Op.INDEX and name in _CASTS:
            return wrap(Op.INSTANCE, function.parts[1])
        if function.op is Op.INDEX and name in _FACTORIES:
            return wrap(Op.LIST, wrap(Op.INSTANCE, function.parts[1]))
        return wrap(Op.CALL, without_arguments(function))

    def callee(self, call: Node) -> Node | None:
        return field(call, "function") or field(call, "type")

    def called(self, call: Node) -> Expr:
        """`new Cart`, `Cart cart(1)` and `make_unique<Cart>()` are all calls of the class."""
        if call.type == "parameter_declaration":
            return Expr(Op.NAME, text(self.callee(call)))
        function = self.read(self.callee(call))
        if function.op is Op.INDEX and function.parts[0].name in _FACTORIES:
            function = function.parts[1]
        return without_arguments(function)

    def arguments(self, call: Node) -> list[Expr] | None:
        listed = field(call, "arguments")
        return [self.read(part) for part in children(listed)] if listed else None

    def imports(self, statement: Node) -> Iterator[Import]:
        parts = children(statement)
        if statement.type == "preproc_include":
            yield Import("", Expr(Op.IMPORT, text(field(statement, "path"))[1:-1]), statement)
        elif statement.type == "namespace_alias_definition" and parts:
            yield Import(text(parts[0]), self._from_root(self.namespace_path(parts[-1])), statement)
        elif parts and child(statement, "namespace"):
            # The name may be relative to any enclosing namespace.
            outer = {scope.package for scope in self._file.outwards() if scope.package} | {self._file.facts.package}
            for package in sorted(outer):
                used = ".".join([package, *self.namespace_path(parts[-1])])
                yield Import(EVERYTHING, Expr(Op.PACKAGE, used), statement)
        elif parts and parent_type(statement) != "field_declaration_list":
            member_used = self.read(parts[-1], typed=True)
            yield Import(member_used.name, member_used, statement)

    def name_node(self, captured: Node) -> Node:
        node = _innermost(captured)
        while node.type in ("qualified_identifier", *_TEMPLATES) and (inner := field(node, "name")):
            node = inner
        return node

    def name(self, node: Node) -> str:
        return "".join(text(node).split())

    def binding_names(self, name: str, definition: Node) -> list[str]:
        is_function = bool(field(definition, "declarator"))
        return [] if is_function and not field(definition, "type") else [name]

    def owner(self, node: Node) -> Expr | None:
        """The `Cart` of `Cart::total`, or a googletest's fixture."""
        name = _innermost(node)
        if name.type == "qualified_identifier":
            return next(iter(without_arguments(self._qualified(name)).parts), None)
        if re.fullmatch(r"(TYPED_)?TEST(_[FP])?", text(name)):
            return self.read(next(iter(children(field(node, "parameters"))), None), True)
        return None

    def describe(self, symbol: Definition, body: Scope, definition: Node, captures: Captures) -> None:
        function = next((part for part in _declarators(captures["name"]) if part.type == "function_declarator"), None)
        if function is None or definition.type == "type_definition":
            return
        listed = field(function, "parameters")
        parameters = [part for part in children(listed) if text(part) != "void"]
        symbol.parameters = [self.read(field(part, "type"), True) for part in parameters]
        symbol.signature = tuple(map(_spelling, symbol.parameters, parameters))
        symbol.defaults = sum(part.type == "optional_parameter_declaration" for part in parameters)
        symbol.variadic = "..." in text(listed)
        symbol.is_prototype = definition.type != "function_definition"
        trailing = children(child(function, "trailing_return_type"))
        body.returns = self.read(trailing[-1] if trailing else field(definition, "type"), True)

    def bound(self, pattern: Node, value: Expr) -> Iterator[tuple[Node, Expr]]:
        declaration = pattern.parent
        if declaration is None or (declaration.type.endswith("parameter_declaration") and _in_prototype(declaration)):
            return
        # Inside a function, `Cart cart(items);` is a variable, although it parses as a prototype.
        is_prototype = any(part.type == "function_declarator" for part in _declarators(pattern))
        if is_prototype and parent_type(declaration) not in ("compound_statement", "parameter_list"):
            return
        name = _innermost(pattern)
        if name.type == "structured_binding_declarator":
            yield from ((part, Expr(Op.UNPACK, "", (value,), number)) for number, part in enumerate(children(name)))
        elif name.type in ("identifier", "field_identifier"):
            yield name, value


def _declarators(node: Node) -> Iterator[Node]:
    """From `*const name(int)` inwards to `name`."""
    inner: Node | None = node
    while inner:
        yield inner
        has_no_field = inner.type in ("reference_declarator", "parenthesized_declarator")
        inner = next(iter(children(inner)[-1:]), None) if has_no_field else field(inner, "declarator")


def _innermost(node: Node) -> Node:
    return list(_declarators(node))[-1]


def _in_prototype(parameter: Node) -> bool:
    outer = parameter.parent
    while outer and outer.type.endswith(("_declarator", "parameter_list")):
        outer = outer.parent
    return outer is None or outer.type not in ("function_definition", "lambda_expression", "catch_clause")


def _spelling(kind: Expr, parameter: Node) -> str:
    """Enough of a parameter's type to match a prototype with its definition."""
    return without_arguments(kind).name + "*" * text(field(parameter, "declarator")).count("*")
