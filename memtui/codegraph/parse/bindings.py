"""Assignments, declarations and imports: the captures that give a name a value."""

from tree_sitter import Node

from memtui.codegraph.facts import END, UNKNOWN, Binding, Expr, Op, Scope, ScopeKind, member, origin, wrap
from memtui.codegraph.languages import ECMASCRIPT, NAMESPACED, Language
from memtui.codegraph.parse import patterns
from memtui.codegraph.parse.builder import HOLDERS, Builder
from memtui.codegraph.parse.grammars import Captures, text
from memtui.codegraph.parse.syntax.base import EVERYTHING, INFERRED, SELF, Syntax
from memtui.store.code.records import EdgeKind, SymbolKind

MODULE = Expr(Op.NAME, "module")
_MODULE_EXPORTS = member(MODULE, "exports")
EXPORTS = (Expr(Op.NAME, "exports"), _MODULE_EXPORTS)
_RECEIVERS = (SELF, Expr(Op.NAME, "self"), Expr(Op.NAME, "cls"))
_VALUES = {"value": None, "each": Op.ELEMENT, "indexed": Op.INDEX, "entered": Op.ENTER}
_HAVE_VARIABLES = (ScopeKind.MODULE, ScopeKind.CLASS)  # in other scopes a variable is local, and not a symbol


class Binder:
    def __init__(self, language: Language, file: Builder, syntax: Syntax) -> None:
        self._language, self._file, self._syntax = language, file, syntax

    def bind(self, role: str, node: Node, captures: Captures) -> None:
        if self._file.is_taken(node):
            return
        value = self._receiver() if role == "self" else self._value(node, captures)
        if value is None:
            return
        given = next((captures[key] for key in (*_VALUES, "implied") if key in captures), node)
        is_member = self._language in NAMESPACED and self._file.scope.kind in (*_HAVE_VARIABLES, ScopeKind.OBJECT)
        since = 0 if role == "hoist" or is_member else max(node.end_byte, given.end_byte)
        for target, share in self._syntax.bound(node, value):
            binding = self._file.binding(share, given.start_byte, since)
            binding.declared = "declared" in captures
            if target.type in patterns.ATTRIBUTES:
                self._bind_attribute(self._syntax.read(target), binding)
            else:
                self._bind_name(role, target, binding, captures)

    def narrow(self, _: str, node: Node, captures: Captures) -> None:
        binding = self._file.binding(self._syntax.instance(captures["declared"]), node.start_byte, node.end_byte)
        if within := captures.get("within"):
            binding.until, binding.narrows = within.end_byte, True
        self._file.scope.names.setdefault(text(node), []).append(binding)

    def bind_imports(self, _: str, node: Node, __: Captures) -> None:
        since = node.end_byte if self._language is Language.PYTHON else 0
        for name, value, part, exported in self._syntax.imports(node):
            if name == EVERYTHING:
                (self._file.facts.global_imports if exported else self._file.scope.stars).append(value)
            elif name:
                names = self._file.scope.fields if exported else self._file.scope.names
                binding = self._file.binding(value, END if exported else node.start_byte, since)
                names.setdefault(name, []).append(binding)
            if not (exported and value.op is Op.NAME):
                self._file.add_site(EdgeKind.IMPORTS, value, part)

    def _bind_name(self, role: str, target: Node, binding: Binding, captures: Captures) -> None:
        name, scope = self._syntax.name(target), self._file.scope
        if role == "assign":
            scope = next((outer for outer in self._file.outwards() if name in outer.names), scope)
            binding.until = self._file.end_of_scope
        elif "field" in captures and (holder := self._file.enclosing(*HOLDERS)):
            holder.fields.setdefault(name, []).append(binding)
        elif origin(binding.value).op is Op.IMPORT:
            self._file.add_site(EdgeKind.IMPORTS, binding.value, target)
        elif "statement" in captures and scope.kind in _HAVE_VARIABLES and name != "_":
            earlier = (old.symbol for old in scope.names.get(name, ()) if old.since and old.value != UNKNOWN)
            binding.symbol = next(earlier, 0) or self._add_variable(name, target, captures)
        scope.names.setdefault(name, []).append(binding)
        if "unscoped" in captures and scope.parent >= 0:
            self._file.facts.scopes[scope.parent].names.setdefault(name, []).append(binding)

    def _add_variable(self, name: str, named: Node, captures: Captures) -> int:
        statement = captures["statement"]
        self._file.close_sibling(statement)
        number = self._file.add_symbol(name, SymbolKind.VARIABLE, statement, named, self._syntax.last_node(statement))
        symbol = self._file.facts.symbols[number]
        symbol.optional = "optional" in captures
        value = captures.get("value")
        is_python_type = self._language is Language.PYTHON and name[:1].isupper()
        if is_python_type and value and value.type in ("subscript", "binary_operator"):
            symbol.alias = self._syntax.read(value, typed=True)
        return number

    def _value(self, node: Node, captures: Captures) -> Expr:
        if "declared" in captures and not text(captures["declared"]).endswith(("TypeAlias", "Final")):
            declared = self._syntax.instance(captures["declared"])
            if declared.parts[0] != INFERRED:
                return declared
        if "bound" in captures:
            return self._syntax.read(captures["bound"], typed=True)
        for key, op in _VALUES.items():
            if key in captures:
                value = self._syntax.read(captures[key])
                return wrap(op, value) if op else value
        return self._syntax.implied_value(node) if "implied" in captures else UNKNOWN

    def _receiver(self) -> Expr | None:
        """The value of a function's first parameter, if the function is a method."""
        function = self._file.facts.symbols[self._file.scope.symbol]
        if function.kind not in (SymbolKind.METHOD, SymbolKind.PROPERTY):
            return None
        decorators = b""
        if function.line > function.first_line:
            head = self._file.source[: self._file.scope.start]
            decorators = b"".join(head.rsplit(b"\n", function.line - function.first_line + 1)[1:])
        if b"@staticmethod" in decorators:
            return None
        on_class = b"@classmethod" in decorators or function.name in ("__new__", "__init_subclass__")
        return Expr(Op.OWN_CLASS) if on_class else SELF

    def _bind_attribute(self, target: Expr, binding: Binding) -> None:
        if not target.parts:
            return
        holder = target.parts[0]
        if holder in EXPORTS or target == _MODULE_EXPORTS:
            self._file.facts.scopes[0].fields["default" if target == _MODULE_EXPORTS else target.name] = [binding]
        elif holder in _RECEIVERS and (owner := self._owner_of_self()):
            owner.fields.setdefault(target.name, []).append(binding)
        elif self._language in ECMASCRIPT and not self._file.here:  # as in `response.set = response.header`
            extension = Scope(ScopeKind.EXTENSION, 0, binding.at, fields={target.name: [binding]})
            extension.owner = holder.parts[0] if holder.name == "prototype" and holder.parts else holder
            self._file.facts.scopes.append(extension)

    def _owner_of_self(self) -> Scope | None:
        """In JavaScript a plain function may be a constructor."""
        return self._file.enclosing(*HOLDERS) or self._file.enclosing(ScopeKind.FUNCTION)
