"""Collects a file's facts during one pass over its syntax, and tracks the scopes that enclose the current position."""

import zlib
from collections.abc import Iterator
from typing import NamedTuple

from tree_sitter import Node

from memtui.codegraph.facts import (
    END,
    UNKNOWN,
    Binding,
    Definition,
    Expr,
    Facts,
    Op,
    Scope,
    ScopeKind,
    Site,
    module_definition,
)
from memtui.store.code.records import EdgeKind, SymbolKind

HOLDERS = (ScopeKind.CLASS, ScopeKind.EXTENSION, ScopeKind.OBJECT)  # a function in one of these is a method
_REFERENCES = (Op.NAME, Op.TYPE_NAME, Op.MEMBER, Op.IMPORT, Op.SUPER, Op.OWN_CLASS)


class _Open(NamedTuple):
    """Something that the current position is inside of."""

    end: int
    number: int  # of the scope or the symbol; for a branch, of its scope


class Builder:
    def __init__(self, path: str, source: bytes) -> None:
        self.facts = Facts([module_definition(path, source)], [Scope(ScopeKind.MODULE, -1, 0)])
        self.source = source
        self._taken: set[tuple[int, int]] = set()
        self._scopes, self._symbols, self._branches = [_Open(END, 0)], [_Open(END, 0)], [_Open(END, 0)]

    @property
    def here(self) -> int:
        """The number of the innermost scope."""
        return self._scopes[-1].number

    @property
    def scope(self) -> Scope:
        return self.facts.scopes[self._scopes[-1].number]

    @property
    def end_of_scope(self) -> int:
        return self._scopes[-1].end

    @property
    def package(self) -> str:
        """The full name of the innermost namespace."""
        return next((scope.package for scope in self.outwards() if scope.package), self.facts.package)

    def take(self, *nodes: Node) -> None:
        """Mark nodes as part of a definition, so that they are not also read as variables, closures or references."""
        self._taken.update((node.start_byte, node.end_byte) for node in nodes)

    def is_taken(self, node: Node) -> bool:
        return (node.start_byte, node.end_byte) in self._taken

    def move_to(self, position: int) -> None:
        for stack in self._scopes, self._symbols, self._branches:
            while stack[-1].end <= position:
                stack.pop()

    def outwards(self) -> Iterator[Scope]:
        return (self.facts.scopes[each.number] for each in reversed(self._scopes))

    def enclosing(self, *kinds: ScopeKind) -> Scope | None:
        return next((scope for scope in self.outwards() if scope.kind in kinds), None)

    def open(self, kind: ScopeKind, node: Node, symbol: int = 0) -> Scope:
        self.facts.scopes.append(scope := Scope(kind, self.here, node.start_byte, symbol))
        self._scopes.append(_Open(node.end_byte, len(self.facts.scopes) - 1))
        return scope

    def open_namespace(self, names: list[str], node: Node, *, to_end: bool) -> None:
        """Open a scope for each name. With `to_end` they last to the end of the file, or to the next such namespace."""
        while to_end and len(self._scopes) > 1:
            self._scopes.pop()
        for name in names:
            package = f"{self.package}.{name}"
            self.open(ScopeKind.MODULE, node).package = package
            if to_end:
                self._scopes[-1] = _Open(END, self.here)

    def add_namespace_symbol(self, name: str, node: Node, *, to_end: bool) -> None:
        """It is not part of its members' qualified names, just as a Java package is not."""
        line = node.start_point[0] + 1
        last_line = self.facts.symbols[0].last_line if to_end else node.end_point[0] + 1
        self.facts.symbols.append(Definition(name, name, SymbolKind.NAMESPACE, line, line, last_line, 0))

    def open_branch(self, node: Node) -> None:
        self._branches.append(_Open(node.end_byte, self.here))

    def binding(self, value: Expr, at: int, since: int = 0, symbol: int = 0) -> Binding:
        branch, here = self._branches[-1], self.here
        return Binding(value, here, at, since, branch.end if branch.number == here else END, symbol)

    def add_symbol(self, name: str, kind: SymbolKind, node: Node, named: Node, last: Node | None = None) -> int:
        """Add a symbol that encloses everything up to the end of `node`, or of `last`, and return its number."""
        last = last or node
        holder = self._holder_name()
        body = self.source[node.start_byte : node.end_byte].replace(name.encode(), b"")
        whole = node.parent if node.parent and node.parent.type == "decorated_definition" else node
        definition = Definition(
            name=name,
            qualified=f"{holder}.{name}" if holder else name,
            kind=kind,
            line=named.start_point[0] + 1,
            first_line=whole.start_point[0] + 1,
            last_line=last.end_point[0] + (last.end_point[1] > 0),
            shape=zlib.crc32(b"".join(body.split())),
            home=self.here,
        )
        self._symbols.append(_Open(last.end_byte, number := len(self.facts.symbols)))
        self.facts.symbols.append(definition)
        return number

    def add_component(self, name: str, source: bytes) -> Binding:
        """Add the symbol that stands for a whole Vue or Svelte file. The file's top-level code belongs to it."""
        module = self.facts.symbols[0] = module_definition(self.facts.symbols[0].qualified, source)
        self.facts.symbols.append(
            Definition(name, name, SymbolKind.COMPONENT, 1, 1, module.last_line, zlib.crc32(source))
        )
        self._symbols.append(_Open(END, 1))
        return self.binding(UNKNOWN, 0, symbol=1)

    def close_sibling(self, statement: Node) -> None:
        """End the previous symbol of the same statement: in `a, b = pair`, `b` is not a member of `a`."""
        if self._symbols[-1].end == statement.end_byte and self._symbols[-1].number != self.scope.symbol:
            self._symbols.pop()

    def add_site(self, kind: EdgeKind, target: Expr, node: Node) -> Site | None:
        if target.op not in _REFERENCES:
            return None
        site = Site(kind, target, self.here, node.start_byte, node.end_point[0] + 1, self._symbols[-1].number)
        self.facts.sites.append(site)
        return site

    def _holder_name(self) -> str:
        if owner := self.scope.owner:
            return owner.name
        outer = self.facts.symbols[self._symbols[-1].number]
        return "" if outer.kind in (SymbolKind.MODULE, SymbolKind.COMPONENT) else outer.qualified
