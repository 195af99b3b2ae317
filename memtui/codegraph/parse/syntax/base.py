"""The questions that the extraction asks about a language's syntax nodes."""

import re
from collections.abc import Iterable, Iterator
from functools import reduce
from typing import NamedTuple

from tree_sitter import Node

from memtui.codegraph.facts import UNKNOWN, Definition, Expr, Op, Scope, generic, member, root_package, wrap
from memtui.codegraph.languages import Language
from memtui.codegraph.parse import patterns
from memtui.codegraph.parse.builder import Builder
from memtui.codegraph.parse.grammars import Captures, text

DEEPEST = 30
EVERYTHING = "*"
INFERRED = Expr(Op.NAME, "var")  # in place of a type: `var` or `auto`
SELF = Expr(Op.SELF)


class Import(NamedTuple):
    name: str  # "" if it binds no name, EVERYTHING if it binds all of the module's
    value: Expr
    node: Node
    exported: bool = False  # it binds the name for other files


class Syntax:
    def __init__(self, language: Language, file: Builder) -> None:
        self._language, self._file = language, file
        self._depth = 0

    def read(self, node: Node | None, typed: bool = False) -> Expr:
        """The node as an expression, or with `typed` as a type."""
        if node is None or self._depth > DEEPEST:
            return UNKNOWN
        self._depth += 1
        try:
            return self._read(node, typed)
        finally:
            self._depth -= 1

    def instance(self, node: Node | None) -> Expr:
        """A value of the type that the node spells."""
        return wrap(Op.INSTANCE, self.read(node, typed=True))

    def _read(self, node: Node, typed: bool) -> Expr:
        raise NotImplementedError

    def callee(self, call: Node) -> Node | None:
        """The part of a call that ends with the called name."""
        raise NotImplementedError

    def called(self, call: Node) -> Expr:
        raise NotImplementedError

    def arguments(self, call: Node) -> list[Expr] | None:
        """Needed only in languages that have overloads."""
        return None

    def imports(self, statement: Node) -> Iterator[Import]:
        raise NotImplementedError

    def name_node(self, captured: Node) -> Node:
        """The name inside what a query captured as a definition's `@name`."""
        return captured

    def name(self, node: Node) -> str:
        return text(node).strip("\"'`()")

    def binding_names(self, name: str, definition: Node) -> list[str]:
        """The names by which code refers to a definition. A constructor has none."""
        return [name]

    def describe(self, symbol: Definition, body: Scope, definition: Node, captures: Captures) -> None:
        """Fill in what the query does not capture, such as parameters and the return type."""

    def last_node(self, statement: Node) -> Node:
        """The node at which a variable's definition ends."""
        return statement

    def owner(self, node: Node) -> Expr | None:
        """The type that an `@extension` adds members to, from its `@owner`."""
        return self.read(node, typed=True)

    def lambda_receiver(self, closure: Node) -> Expr | None:
        """What `this` is inside a closure, if not the same as outside."""
        return None

    def mixin(self, node: Node) -> Expr:
        return self.read(node, typed=True)

    def namespace_path(self, node: Node) -> list[str]:
        """The namespaces that a declaration opens, the outermost first."""
        return re.findall(r"\w+", text(node))

    def bound(self, pattern: Node, value: Expr) -> Iterator[tuple[Node, Expr]]:
        return patterns.bound(pattern, value)

    def implied_value(self, name: Node) -> Expr:
        """The value of a name that was captured with `@implied`, such as a callback's parameter."""
        return UNKNOWN

    def _from_root(self, names: Iterable[str]) -> Expr:
        """A name that is qualified from the global namespace."""
        return reduce(member, names, Expr(Op.PACKAGE, root_package(self._language)))


def literal(type_name: str) -> Expr:
    return wrap(Op.INSTANCE, Expr(Op.TYPE_NAME, type_name))


def function_type(inputs: Iterable[Expr], result: Expr) -> Expr:
    """The inputs are padded, or a pair whose second type is unknown would read as Python's `tuple[Item, ...]`."""
    return generic("Callable", generic("tuple", *inputs, UNKNOWN, UNKNOWN), result)


def without_arguments(kind: Expr) -> Expr:
    """The `List` of `List<Item>`."""
    return kind.parts[0] if kind.op is Op.INDEX else kind


def field(node: Node | None, name: str) -> Node | None:
    return node.child_by_field_name(name) if node else None


def child(node: Node | None, *types: str) -> Node | None:
    """The first child of one of these types."""
    return next((part for part in node.children if part.type in types), None) if node else None


def parent_type(node: Node) -> str:
    parent = node.parent
    return parent.type if parent else ""


def ancestor(node: Node, *types: str) -> Node | None:
    """The nearest enclosing node of one of these types."""
    outer = node.parent
    while outer and outer.type not in types:
        outer = outer.parent
    return outer
