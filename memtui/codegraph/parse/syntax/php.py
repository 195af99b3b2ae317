"""PHP. Variables and properties keep their `$`, which tells them from functions and methods of the same name."""

import re
from collections.abc import Iterator
from functools import reduce

from tree_sitter import Node

from memtui.codegraph.facts import UNKNOWN, Expr, Op, member, wrap
from memtui.codegraph.parse.grammars import children, text
from memtui.codegraph.parse.syntax.base import SELF, Import, Syntax, child, field

_RELATIVE = {"self": Op.OWN_CLASS, "static": Op.OWN_CLASS, "parent": Op.SUPER}
_WRAPPERS = ("parenthesized_expression", "named_type", "optional_type", "argument", "clone_expression")
_CALLS = (
    "function_call_expression",
    "member_call_expression",
    "nullsafe_member_call_expression",
    "scoped_call_expression",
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
            yield pattern, value
        elif pattern.type in ("pair", "by_ref", "list_literal"):
            yield from (found for part in children(pattern) for found in self.bound(part, UNKNOWN))
