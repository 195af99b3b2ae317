"""PHP. Variables and properties keep their `$`, which tells them from functions and methods of the same name."""

import re
from collections.abc import Iterator
from functools import reduce

from tree_sitter import Node

from memtui.codegraph.facts import UNKNOWN, Definition, Expr, Op, Scope, generic, member, wrap
from memtui.codegraph.parse.grammars import Captures, children, text
from memtui.codegraph.parse.syntax.base import SELF, Import, Syntax, child, field

_RELATIVE = {"self": Op.OWN_CLASS, "static": Op.OWN_CLASS, "parent": Op.SUPER}
_WRAPPERS = ("parenthesized_expression", "named_type", "optional_type", "argument", "clone_expression")
_CALLS = (
    "function_call_expression",
    "member_call_expression",
    "nullsafe_member_call_expression",
    "scoped_call_expression",
)
_DOC_TAG = re.compile(
    r"""
    (?P<tag>@var|@param|@return)[ \t]+\??
    (?: (?:list|array|iterable)<(?:[\w-]+,[ ]?)?(?P<item>[\\A-Z][\w\\]*)>
      | (?P<class>[\\A-Z][\w\\]*|self|static)(?P<brackets>\[\])? )
    (?:\|null)?(?=\s)[ \t]*(?P<variable>\$\w+)?
    """,
    re.VERBOSE,
)
_ALIAS = re.compile(r"\s+as\s+", re.IGNORECASE)
_KIND_OF_IMPORT = re.compile(r"^(?:function|const)\s+")


class PhpSyntax(Syntax):
    def _read(self, node: Node, typed: bool) -> Expr:
        kind, parts = node.type, children(node)
        if kind in _WRAPPERS and parts:
            return self.read(parts[-1], typed)
        if kind in _CALLS:
            return wrap(Op.CALL, self.called(node))
        match kind:
            case "name" | "qualified_name" | "relative_scope" | "primitive_type":
                return self._path(text(node))
            case "variable_name":
                return SELF if text(node) == "$this" else Expr(Op.NAME, text(node))
            case "member_access_expression" | "nullsafe_member_access_expression":
                return member(self.read(field(node, "object")), f"${text(field(node, 'name'))}")
            case "scoped_property_access_expression" | "class_constant_access_expression" if len(parts) == 2:
                owner = self.read(parts[0])
                return owner if text(parts[1]) == "class" else member(owner, text(parts[1]))
            case "object_creation_expression":
                return self.instance(self.callee(node))
            case "union_type" | "intersection_type" | "type_list":
                types = [self.read(part, True) for part in parts if text(part) != "null"]
                return types[0] if len(types) == 1 else wrap(Op.EITHER, *types)
            case "conditional_expression":
                return wrap(Op.EITHER, *map(self.read, parts[-2:]))
            case "binary_expression" if text(field(node, "operator")) == "??":
                return wrap(Op.EITHER, *map(self.read, parts))
            case "subscript_expression" if parts:
                return wrap(Op.INDEX, self.read(parts[0]), UNKNOWN)
            case "assignment_expression":
                return self.read(field(node, "right"))
        return UNKNOWN

    def _path(self, written: str) -> Expr:
        if written in _RELATIVE:
            return Expr(_RELATIVE[written])
        first, *rest = written.split("\\")
        return reduce(member, rest, Expr(Op.NAME, first)) if first else self._from_root(rest)

    def callee(self, call: Node) -> Node | None:
        return field(call, "function") or field(call, "name") or child(call, "name", "qualified_name")

    def called(self, call: Node) -> Expr:
        holder, name = field(call, "object") or field(call, "scope"), self.callee(call)
        if holder is None:
            return self.read(name)
        return member(self.read(holder), text(name)) if name and name.type == "name" else UNKNOWN

    def imports(self, statement: Node) -> Iterator[Import]:
        if statement.type != "namespace_use_declaration":  # require __DIR__ . '/cart.php'
            if path := re.search(r"""['"]/?([^'"$]+\.php)['"]\)?$""", text(statement)):
                yield Import("", Expr(Op.IMPORT, path[1]), statement)
            return
        group = child(statement, "namespace_use_group")
        prefix = text(child(statement, "namespace_name")) if group else ""
        for clause in children(group or statement):
            written, *alias = _ALIAS.split(_KIND_OF_IMPORT.sub("", text(clause)))
            used = self._from_root(filter(None, f"{prefix}\\{written}".split("\\")))
            yield Import(alias[0] if alias else used.name, used, clause)

    def namespace_path(self, node: Node) -> list[str]:
        """Code in `A\\B` does not see the names of `A`, so it is one scope."""
        return [text(node).replace("\\", ".")]

    def bound(self, pattern: Node, value: Expr) -> Iterator[tuple[Node, Expr]]:
        if pattern.type in ("variable_name", "name", "member_access_expression"):
            documented = self._documented_variable(pattern)
            yield pattern, wrap(Op.INSTANCE, documented) if documented else value
        elif pattern.type in ("pair", "by_ref", "list_literal"):
            parts = children(pattern)
            for part in parts:
                is_item = part == parts[-1] and pattern.type != "list_literal"  # as in `$key => &$item`
                yield from self.bound(part, value if is_item else UNKNOWN)

    def describe(self, symbol: Definition, body: Scope, definition: Node, captures: Captures) -> None:
        returns = field(definition, "return_type")
        body.returns = self._documented(definition, returns, "@return")
        if returns and not body.returns:
            body.returns = self.read(returns, True)

    def _documented_variable(self, name: Node) -> Expr | None:
        holder = name.parent
        if holder and holder.type == "property_element":
            return self._documented(holder.parent, field(holder.parent, "type"), "@var")
        if holder and holder.type.endswith("_parameter") and holder.parent:
            return self._documented(holder.parent.parent, field(holder, "type"), "@param", text(name))
        return None

    def _documented(self, definition: Node | None, declared: Node | None, tag: str, name: str = "") -> Expr | None:
        """The class, or the array of a class, that the doc comment gives where the declared type says less."""
        comment = definition.prev_named_sibling if definition else None
        if comment is None or comment.type != "comment" or text(declared).lstrip("?") not in ("", "array", "iterable"):
            return None
        for found in _DOC_TAG.finditer(text(comment)):
            if found["tag"] == tag and name in ("", found["variable"]):
                kind = self._path(found["item"] or found["class"])
                return generic("list", kind) if found["item"] or found["brackets"] else kind
        return None
