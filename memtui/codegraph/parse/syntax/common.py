"""Python, JavaScript, TypeScript, Go, Rust, Java and C. Their node names do not clash, so they share a reader."""

from collections.abc import Iterator

from tree_sitter import Node

from memtui.codegraph.facts import UNKNOWN, Definition, Expr, Op, Scope, generic, member, wrap
from memtui.codegraph.languages import ECMASCRIPT, Language
from memtui.codegraph.parse.grammars import Captures, children, grammar, text
from memtui.codegraph.parse.syntax.base import DEEPEST, Import, Syntax
from memtui.codegraph.parse.syntax.common_imports import RUST_ROOTS, read_imports, rust_root
from memtui.codegraph.parse.syntax.go_signatures import go_signature
from memtui.store.code.records import SymbolKind

_MOST_ITEMS = 8
_LONGEST_QUOTED_TYPE = 200

_NAMES = frozenset({
    "identifier", "type_identifier", "package_identifier", "shorthand_property_identifier", "self", "integral_type",
    "floating_point_type", "boolean_type",
})  # fmt: skip
_MEMBERS = frozenset({
    "attribute", "member_expression", "selector_expression", "field_expression", "field_access", "member_type",
    "scoped_identifier", "scoped_type_identifier", "qualified_type", "nested_type_identifier", "nested_identifier",
    "method_reference",
})  # fmt: skip
# These stand for their first or their last child.
_FIRST = frozenset({
    "parenthesized_expression", "parenthesized_type", "type", "type_annotation", "type_elem", "await",
    "await_expression", "non_null_expression", "satisfies_expression", "generic_function", "readonly_type",
    "expression_statement", "as_pattern_target", "bounded_type", "literal_element",
})  # fmt: skip
_LAST = frozenset({
    "pointer_type", "reference_type", "reference_expression", "pointer_expression", "unary_expression", "dynamic_type",
    "abstract_type", "named_expression", "parameter_declaration", "wildcard", "annotated_type", "type_binding",
})  # fmt: skip
# These are a value of the type in the named field.
_TYPED = {
    "new_expression": "constructor",
    "struct_expression": "name",
    **dict.fromkeys(
        ("object_creation_expression", "composite_literal", "cast_expression", "type_assertion_expression"), "type"
    ),
}
_LITERALS = {
    **dict.fromkeys(("string", "concatenated_string"), "str"),
    **dict.fromkeys(("dictionary", "dictionary_comprehension"), "dict"),
    **dict.fromkeys(("list_comprehension", "generator_expression"), "list"),
    **dict.fromkeys(("true", "false"), "boolean"),
    "string_literal": "String",
    "character_literal": "char",
    "decimal_integer_literal": "int",
    "class_literal": "Class",
}
_COLLECTORS = frozenset({"list", "set", "frozenset", "tuple", "sorted", "reversed", "iter", "deque"})
_STRING = wrap(Op.INSTANCE, Expr(Op.NAME, "String"))


def called_in_macro(syntax: Syntax, name: Node) -> Expr:
    """The arguments of a Rust macro are bare tokens, so `a.b` and `a::b` are put together here."""
    names, node = [text(name)], name
    while (joint := node.prev_sibling) and text(joint) in (".", "::") and (before := joint.prev_sibling):
        if before.type not in ("identifier", *RUST_ROOTS) or len(names) > DEEPEST:
            return UNKNOWN
        node = before
        names.append(text(node))
    found = (text(node.next_sibling) == "::" and rust_root(node)) or syntax.read(node)
    for following in reversed(names[:-1]):
        found = member(found, following)
    return found


class CommonSyntax(Syntax):
    def _read(self, node: Node, typed: bool) -> Expr:
        kind = node.type
        if kind in _NAMES:
            name = text(node)
            return Expr(Op.OWN_CLASS) if name == "Self" else Expr(Op.NAME, name)
        return self._member(node) if kind in _MEMBERS else self._compound(node, kind, typed)

    def imports(self, statement: Node) -> Iterator[Import]:
        return read_imports(self._language, statement)

    def name_node(self, captured: Node) -> Node:
        while inner := captured.child_by_field_name("declarator"):  # C wraps the name in its pointers and parameters
            captured = inner
        return captured

    def describe(self, symbol: Definition, body: Scope, definition: Node, captures: Captures) -> None:
        if self._language is Language.GO and symbol.kind is SymbolKind.METHOD:
            symbol.signature = go_signature(definition)
        if "parameters" in captures:
            declared = [part for part in children(captures["parameters"]) if part.type != "receiver_parameter"]
            symbol.parameters = [self.read(part.child_by_field_name("type"), typed=True) for part in declared]
            symbol.variadic = bool(declared) and declared[-1].type == "spread_parameter"

    def callee(self, call: Node) -> Node | None:
        fields = ("function", "name", "constructor", "type", "macro")
        return next(filter(None, map(call.child_by_field_name, fields)), None)

    def arguments(self, call: Node) -> list[Expr] | None:
        if self._language is not Language.JAVA:
            return None
        return [self.read(part) for part in children(call.child_by_field_name("arguments"))]

    def called(self, call: Node) -> Expr:
        function = self.callee(call)
        if holder := call.child_by_field_name("object"):  # Java has no node for `a.b` in `a.b()`
            return member(self.read(holder), text(function))
        called = self.read(function)
        if call.type == "macro_invocation":
            return Expr(called.op, f"{called.name}!", called.parts)
        return called.parts[0] if called.op is Op.INDEX and call.type == "object_creation_expression" else called

    def implied_value(self, name: Node) -> Expr:
        """The value of a callback's parameter, which follows from the call that the callback is an argument of."""
        parameter = name
        while parameter.parent and parameter.parent.type.endswith("_parameter"):
            parameter = parameter.parent
        listed = parameter.parent if parameter.parent and parameter.parent.type.endswith("_parameters") else None
        callback = (listed or parameter).parent
        arguments = callback.parent if callback else None
        if not (callback and arguments and arguments.parent and arguments.type in ("arguments", "argument_list")):
            return UNKNOWN
        given = Expr(Op.PASSED, "", (self.called(arguments.parent),), children(arguments).index(callback))
        return Expr(Op.UNPACK, "", (given,), children(listed).index(parameter) if listed else 0)

    def _member(self, node: Node) -> Expr:
        parts = node.named_children
        if len(parts) < 2:
            return UNKNOWN
        root = rust_root(parts[0]) if self._language is Language.RUST and node.type.startswith("scoped") else None
        return member(root or self.read(parts[0]), text(parts[-1]))

    def _compound(self, node: Node, kind: str, typed: bool) -> Expr:
        if kind in ("call", "call_expression", "method_invocation"):
            return self._call(node)
        if kind in _LITERALS and not typed:
            return wrap(Op.INSTANCE, Expr(Op.NAME, _LITERALS[kind]))
        if kind in _TYPED:
            return self.instance(node.child_by_field_name(_TYPED[kind]))
        parts = children(node)[:_MOST_ITEMS]
        if parts and (kind in _FIRST or kind in _LAST):
            return self.read(parts[0 if kind in _FIRST else -1], typed)

        def each(nodes: list[Node]) -> list[Expr]:
            return [self.read(part, typed) for part in nodes]

        match kind:
            case "this" | "this_type":
                return Expr(Op.OWN_CLASS if typed else Op.SELF)
            case "super":
                return Expr(Op.SUPER)
            case "object":
                return Expr(Op.OBJECT, number=node.start_byte)
            case "string" if self._language is Language.PYTHON:
                return self._quoted_type(node)
            case "expression_list" | "parameter_list" if len(parts) == 1:
                return self.read(parts[0], typed)
            case "tuple" | "expression_list" | "tuple_expression" | "tuple_type" | "parameter_list":
                return generic("tuple", *each(parts)) if typed else wrap(Op.TUPLE, *each(parts))
            case "list" | "set" | "array" | "array_expression":
                return wrap(Op.LIST, *each(parts))
            case "subscript":
                return self._subscript(parts, typed)
            case "subscript_expression" | "index_expression" | "array_access":
                return wrap(Op.INDEX, *each(parts[:1]), UNKNOWN)
            case "generic_type" | "generic_type_with_turbofish":
                arguments = [part for part in children(parts[-1]) if part.type != "lifetime"]
                return wrap(Op.INDEX, self.read(parts[0]), *(self.read(part, True) for part in arguments))
            case "array_type" | "slice_type" | "channel_type":
                return generic("list", self.read(node.child_by_field_name("element") or parts[0], True))
            case "map_type":
                return generic("dict", *each(parts))
            case "function_type":
                given = children(node.child_by_field_name("parameters"))
                types = (self.read(part.child_by_field_name("type"), True) for part in given)
                return generic("Callable", generic("tuple", *types, UNKNOWN, UNKNOWN), *each(parts[-1:]))
            case "conditional_expression" if self._language is Language.PYTHON:
                return wrap(Op.EITHER, *each(parts[::2]))
            case "ternary_expression" | "conditional_expression":
                return wrap(Op.EITHER, *each(parts[1:]))
            case "union_type" | "intersection_type" | "boolean_operator":
                return wrap(Op.EITHER, *each(parts))
            case "binary_operator" | "binary_expression":
                operator = text(node.child_by_field_name("operator"))
                if operator == "+" and _STRING in each(parts):
                    return _STRING
                return wrap(Op.EITHER, *each(parts)) if operator in ("||", "??", "|") else UNKNOWN
            case "as_expression":
                return self.instance(parts[1]) if len(parts) > 1 else self.read(parts[0])
            case "try_expression":
                return wrap(Op.ELEMENT, self.read(parts[0]))
            case "assignment" | "assignment_expression":
                return self.read(parts[0] if "function" in parts[-1].type else parts[-1])
            case "struct_specifier":
                return self.read(node.child_by_field_name("name"))
        return UNKNOWN

    def _subscript(self, parts: list[Node], typed: bool) -> Expr:
        holder, first = self.read(parts[0]), parts[-1]
        if first.type == "slice":
            return holder
        if first.type == "integer" and text(first).isdecimal() and len(text(first)) < 4:
            return Expr(Op.UNPACK, "", (holder,), int(text(first)))
        is_type = typed or (holder.name[:1].isupper() and not holder.name.isupper())  # as in `Id = Union["A", B]`
        return wrap(Op.INDEX, holder, *(self.read(part, is_type) for part in parts[1:]))

    def _quoted_type(self, node: Node) -> Expr:
        source = text(node).strip("\"'")
        if len(source) > _LONGEST_QUOTED_TYPE:
            return UNKNOWN
        return self.read(next(iter(children(grammar(self._language).parse(source.encode()))), None), True)

    def _call(self, node: Node) -> Expr:
        called = self.called(node)
        return self._built_in(called, children(node.child_by_field_name("arguments"))) or wrap(Op.CALL, called)

    def _built_in(self, called: Expr, arguments: list[Node]) -> Expr | None:
        """The calls whose result follows from their arguments."""
        holder = called.parts[0].name if called.op is Op.MEMBER else ""
        first = arguments[0] if arguments else None
        match self._language, holder if called.parts else None, called.name:
            case Language.PYTHON, None, "super":
                return Expr(Op.SUPER)
            case Language.PYTHON, None | "typing" | "t", "cast":
                return self.instance(first)
            case Language.PYTHON, None, "type":
                return member(self.read(first), "__class__")
            case Language.PYTHON, None, name if name in _COLLECTORS:
                return wrap(Op.LIST, wrap(Op.ELEMENT, self.read(first)))
            case Language.PYTHON, None, "next":
                return wrap(Op.ELEMENT, self.read(first))
            case Language.PYTHON, None, "enumerate":
                return wrap(Op.LIST, wrap(Op.TUPLE, UNKNOWN, wrap(Op.ELEMENT, self.read(first))))
            case Language.PYTHON, None, "zip":
                return wrap(Op.LIST, wrap(Op.TUPLE, *(wrap(Op.ELEMENT, self.read(part)) for part in arguments)))
            case (Language.PYTHON, None | "copy", "copy" | "deepcopy") | (Language.GO, None, "append") if first:
                return self.read(first)
            case Language.GO, None, "new" | "make":
                return self.instance(first)
            case Language.RUST, "Box" | "Rc" | "Arc", "new":
                return self.read(first)
            case Language.RUST, None, "Some" | "Ok":
                return wrap(Op.LIST, self.read(first))
            case language, None, "require" if language in ECMASCRIPT and first and first.type == "string":
                return Expr(Op.IMPORT, text(first)[1:-1])
        return None
