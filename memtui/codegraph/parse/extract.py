"""A source file's facts, from the captures of its language's query. `queries/README.md` says what each means."""

from collections.abc import Callable

from tree_sitter import Node

from memtui.codegraph import facts
from memtui.codegraph.facts import END, UNKNOWN, Binding, Expr, Facts, Op, Scope, ScopeKind, origin, wrap
from memtui.codegraph.languages import COMPONENTS, ECMASCRIPT, Language
from memtui.codegraph.parse import patterns
from memtui.codegraph.parse.builder import Builder
from memtui.codegraph.parse.components import as_script, component_name
from memtui.codegraph.parse.expressions import Expressions, callee
from memtui.codegraph.parse.grammars import Captures, children, grammar, text
from memtui.codegraph.parse.imports import EVERYTHING, read_imports
from memtui.codegraph.parse.provides import package_of, provided_keys
from memtui.codegraph.parse.signatures import go_signature
from memtui.store.code.records import EdgeKind, SymbolKind

_DEFINED = {
    "function": (SymbolKind.FUNCTION, ScopeKind.FUNCTION),
    "getter": (SymbolKind.PROPERTY, ScopeKind.FUNCTION),
    "test": (SymbolKind.TEST, ScopeKind.FUNCTION),
    "class": (SymbolKind.CLASS, ScopeKind.CLASS),
    "interface": (SymbolKind.INTERFACE, ScopeKind.CLASS),
    "type": (SymbolKind.TYPE, ScopeKind.CLASS),
    "namespace": (SymbolKind.NAMESPACE, ScopeKind.MODULE),
}
_ANONYMOUS = {"closure": ScopeKind.FUNCTION, "block": ScopeKind.BLOCK, "object": ScopeKind.OBJECT}
_HOLDERS = (ScopeKind.CLASS, ScopeKind.EXTENSION, ScopeKind.OBJECT)
_VALUES = {"value": None, "each": Op.ELEMENT, "indexed": Op.INDEX, "entered": Op.ENTER}
_MODULE = Expr(Op.NAME, "module")
_MODULE_EXPORTS = facts.member(_MODULE, "exports")
_EXPORTS = (Expr(Op.NAME, "exports"), _MODULE_EXPORTS)
_RECEIVERS = (Expr(Op.SELF), Expr(Op.NAME, "self"), Expr(Op.NAME, "cls"))
_LONGEST_NAME = 200


def extract(path: str, language: Language, source: bytes) -> Facts:
    if language not in COMPONENTS:
        return _Extraction(path, language, source, Builder(path, source)).run()
    dialect, script = as_script(language, source.decode())
    builder = Builder(path, script.encode())
    component = builder.add_component(component_name(path), source)
    found = _Extraction(path, dialect, script.encode(), builder).run()
    found.scopes[0].fields["default"] = [component]
    return found


class _Extraction:
    def __init__(self, path: str, language: Language, source: bytes, builder: Builder) -> None:
        self._path, self._language, self._source = path, language, source
        self._expressions = Expressions(language)
        self._read = self._expressions.read
        self._file = builder
        self._taken: set[tuple[int, int]] = set()  # nodes that a definition has accounted for
        self._private: set[str] = set()
        # Where several capture one node, they are handled in this order.
        self._handlers: dict[str, Callable[[str, Node, Captures], None]] = {
            "branch": self._branch,
            "extension": self._extension,
            **dict.fromkeys(_DEFINED, self._define),
            **dict.fromkeys(("return", "yield", "returns", "base", "package", "default"), self._describe),
            **dict.fromkeys(_ANONYMOUS, self._anonymous),
            **dict.fromkeys(("bind", "hoist", "assign", "self"), self._bind),
            "narrow": self._narrow,
            "import": self._import,
            **dict.fromkeys(("call", "component", "token", "use"), self._refer),
        }

    def run(self) -> Facts:
        parser = grammar(self._language)
        root = parser.parse(self._source)
        ranks = {role: rank for rank, role in enumerate(self._handlers)}
        events: dict[tuple[int, int, int], tuple[str, Captures]] = {}
        for captures in parser.matches(root):
            for role, node in captures.items():
                if role in ranks:
                    key = node.start_byte, -node.end_byte, ranks[role]
                    events[key] = role, (events[key][1] | captures if key in events else captures)
        for (start, _, _), (role, captures) in sorted(events.items()):
            self._file.move_to(start)
            self._handlers[role](role, captures[role], captures)
        found = self._file.facts
        found.broken = root.has_error
        found.package = package_of(self._path, self._language) or found.package
        _mark_structural_interfaces(self._language, found)
        found.provides = provided_keys(self._path, self._language, found, self._private)
        return found

    def _branch(self, _: str, node: Node, __: Captures) -> None:
        self._file.open_branch(node)

    def _anonymous(self, role: str, node: Node, captures: Captures) -> None:
        if (node.start_byte, node.end_byte) in self._taken:
            return
        function = self._file.enclosing(ScopeKind.FUNCTION) if "returned" in captures else None
        scope = self._file.open(_ANONYMOUS[role], node)
        if "implements" in captures:
            scope.bases.append(self._read(captures["implements"], typed=True))
        elif function and function.returns:
            scope.bases.append(function.returns)

    def _extension(self, _: str, node: Node, captures: Captures) -> None:
        owner = self._read(captures["owner"], typed=True)
        while owner.op is Op.INDEX or (owner.op is Op.MEMBER and owner.name == "prototype"):
            owner = owner.parts[0]
        if owner not in (*_EXPORTS, _MODULE) and owner.op is not Op.SELF:
            self._file.open(ScopeKind.EXTENSION, node).owner = owner

    def _define(self, role: str, node: Node, captures: Captures) -> None:
        (kind, scope_kind), named = _DEFINED[role], captures["name"]
        while inner := named.child_by_field_name("declarator"):  # C wraps the name in its pointers and parameters
            named = inner
        parts = (named, captures.get("body", named), captures.get("target", named))
        spans = {(part.start_byte, part.end_byte) for part in parts}
        if (named.start_byte, named.end_byte) in self._taken or (role == "function" and "get" in captures):
            return
        self._taken |= spans
        name, decorators = text(named).strip("\"'`()")[:_LONGEST_NAME], _decorators(node)
        if kind is SymbolKind.FUNCTION and self._file.scope.kind in _HOLDERS:
            is_property = any(word.endswith(("property", "setter", "deleter")) for word in decorators)
            kind = SymbolKind.PROPERTY if is_property else SymbolKind.METHOD
        number = self._file.add_symbol(name, kind, node, named)
        name += "!" if "macro" in captures else ""  # macros have names of their own
        symbol = self._file.facts.symbols[number]
        if "static" in captures:
            self._private.add(name)
        symbol.optional, symbol.is_synonym = "optional" in captures, "synonym" in captures
        if self._language is Language.GO and kind is SymbolKind.METHOD:
            symbol.signature = go_signature(node)
        if "alias" in captures:
            symbol.alias = self._read(captures["alias"], typed=True)
        if "parameters" in captures:
            declared = [part for part in children(captures["parameters"]) if part.type != "receiver_parameter"]
            symbol.parameters = [self._read(part.child_by_field_name("type"), typed=True) for part in declared]
            symbol.variadic = bool(declared) and declared[-1].type == "spread_parameter"
        if not (kind is SymbolKind.TEST or "constructor" in captures or decorators & {"setter", "deleter"}):
            since = node.end_byte if self._language is Language.PYTHON else 0
            binding = self._file.binding(UNKNOWN, node.start_byte, since, number)
            holder = self._file.enclosing(*_HOLDERS) if "field" in captures else None
            (holder.fields if holder else self._file.scope.names).setdefault(name, []).append(binding)
            if "exported" in captures:
                self._file.scope.fields["default"] = [binding]
        self._file.open(scope_kind, node, number)
        symbol.scope = self._file.here

    def _describe(self, role: str, node: Node, _: Captures) -> None:
        """Something about the enclosing function, class or file."""
        if role == "package":
            self._file.facts.package = text(node)
        elif role == "default":
            self._file.scope.fields["default"] = [self._file.binding(self._read(node), END)]
        elif role == "base":
            if holder := self._file.enclosing(*_HOLDERS):
                holder.bases.append(self._read(node, typed=True))
        elif function := self._file.enclosing(ScopeKind.FUNCTION):
            if role == "returns":
                function.returns = self._read(node, typed=True)
            elif (value := self._read(node)).op is not Op.UNKNOWN:
                result = wrap(Op.LIST, value) if role == "yield" else value
                function.results.append(self._file.binding(result, node.start_byte))

    def _bind(self, role: str, node: Node, captures: Captures) -> None:
        if (node.start_byte, node.end_byte) in self._taken:
            return
        value = self._receiver() if role == "self" else self._value(captures)
        if value is None:
            return
        given = next((captures[key] for key in _VALUES if key in captures), node)
        since = 0 if role == "hoist" else max(node.end_byte, given.end_byte)
        statement = captures.get("statement")
        for target, share in patterns.bound(node, value):
            binding = self._file.binding(share, given.start_byte, since)
            binding.declared = "declared" in captures
            if target.type in patterns.ATTRIBUTES:
                self._bind_attribute(self._read(target), binding)
                continue
            name, scope = text(target), self._file.scope
            if role == "assign":
                scope = next((outer for outer in self._file.outwards() if name in outer.names), scope)
                binding.until = self._file.end_of_scope
            elif "field" in captures and (holder := self._file.enclosing(*_HOLDERS)):
                holder.fields.setdefault(name, []).append(binding)
            elif origin(share).op is Op.IMPORT:
                self._file.add_site(EdgeKind.IMPORTS, share, target)
            elif statement and scope.kind in (ScopeKind.MODULE, ScopeKind.CLASS) and name != "_":
                earlier = (old.symbol for old in scope.names.get(name, ()) if old.since and old.value != UNKNOWN)
                binding.symbol = next(earlier, 0) or self._variable(name, statement, target, captures)
            scope.names.setdefault(name, []).append(binding)

    def _variable(self, name: str, statement: Node, named: Node, captures: Captures) -> int:
        self._file.close_sibling(statement)
        number = self._file.add_symbol(name, SymbolKind.VARIABLE, statement, named)
        self._file.facts.symbols[number].optional = "optional" in captures
        if self._language is Language.PYTHON and (value := captures.get("value")) and name[:1].isupper():
            is_alias = value.type in ("subscript", "binary_operator")
            self._file.facts.symbols[number].alias = self._read(value, typed=True) if is_alias else None
        return number

    def _value(self, captures: Captures) -> Expr:
        if "declared" in captures and not text(captures["declared"]).endswith(("TypeAlias", "Final")):
            declared = self._expressions.instance(captures["declared"])
            if declared.parts[0] != Expr(Op.NAME, "var"):
                return declared
        for key, op in _VALUES.items():
            if key in captures:
                value = self._read(captures[key])
                return wrap(op, value) if op else value
        return self._expressions.passed(captures["passed"]) if "passed" in captures else UNKNOWN

    def _receiver(self) -> Expr | None:
        """The value of a function's first parameter, if the function is a method."""
        function = self._file.facts.symbols[self._file.scope.symbol]
        if function.kind not in (SymbolKind.METHOD, SymbolKind.PROPERTY):
            return None
        head = self._source[: self._file.scope.start].rsplit(b"\n", function.line - function.first_line + 1)[1:]
        decorators = b"".join(head) if function.line > function.first_line else b""
        if b"@staticmethod" in decorators:
            return None
        on_class = b"@classmethod" in decorators or function.name in ("__new__", "__init_subclass__")
        return Expr(Op.OWN_CLASS if on_class else Op.SELF)

    def _bind_attribute(self, target: Expr, binding: Binding) -> None:
        if not target.parts:
            return
        holder = target.parts[0]
        if holder in _EXPORTS or target == _MODULE_EXPORTS:
            self._file.facts.scopes[0].fields["default" if target == _MODULE_EXPORTS else target.name] = [binding]
        elif holder in _RECEIVERS and (owner := self._owner_of_self()):
            owner.fields.setdefault(target.name, []).append(binding)
        elif self._language in ECMASCRIPT and not self._file.here:  # as in `response.set = response.header`
            extension = Scope(ScopeKind.EXTENSION, 0, binding.at, fields={target.name: [binding]})
            extension.owner = holder.parts[0] if holder.name == "prototype" and holder.parts else holder
            self._file.facts.scopes.append(extension)

    def _owner_of_self(self) -> Scope | None:
        """In JavaScript a plain function may be a constructor."""
        return self._file.enclosing(*_HOLDERS) or self._file.enclosing(ScopeKind.FUNCTION)

    def _narrow(self, _: str, node: Node, captures: Captures) -> None:
        binding = self._file.binding(self._expressions.instance(captures["declared"]), node.start_byte, node.end_byte)
        if within := captures.get("within"):
            binding.until, binding.narrows = within.end_byte, True
        self._file.scope.names.setdefault(text(node), []).append(binding)

    def _import(self, _: str, node: Node, __: Captures) -> None:
        since = node.end_byte if self._language is Language.PYTHON else 0
        for name, value, part, exported in read_imports(self._language, node):
            if name == EVERYTHING:
                self._file.scope.stars.append(value)
            elif name:
                names = self._file.scope.fields if exported else self._file.scope.names
                binding = self._file.binding(value, END if exported else node.start_byte, since)
                names.setdefault(name, []).append(binding)
            if not (exported and value.op is Op.NAME):
                self._file.add_site(EdgeKind.IMPORTS, value, part)

    def _refer(self, role: str, node: Node, _: Captures) -> None:
        if role == "call":
            site = self._file.add_site(EdgeKind.CALLS, self._expressions.called(node), callee(node) or node)
            if site and self._language is Language.JAVA:
                site.arguments = [self._read(part) for part in children(node.child_by_field_name("arguments"))]
        elif role == "token":
            if text(node.next_sibling)[:1] == "(" and text(node.prev_sibling) not in ("fn", "struct"):
                self._file.add_site(EdgeKind.CALLS, self._expressions.called_in_macro(node), node)
        elif role == "component":
            if not text(node).islower():  # <div>
                self._file.add_site(EdgeKind.CALLS, self._read(node), node)
        elif (node.start_byte, node.end_byte) not in self._taken:
            target, scope = self._read(node), self._file.scope
            local = scope.names.get(target.name) if target.op is Op.NAME and self._file.here else None
            if not local or local[-1].symbol or origin(local[-1].value).op is Op.IMPORT:
                self._file.add_site(EdgeKind.USES, target, node)


def _mark_structural_interfaces(language: Language, found: Facts) -> None:
    """Go's and TypeScript's interfaces, and Python's protocols, are satisfied by any type that has their members."""
    for symbol in found.symbols:
        if symbol.scope < 0 or found.scopes[symbol.scope].kind is not ScopeKind.CLASS:
            continue
        body = found.scopes[symbol.scope]
        if language is Language.PYTHON:
            is_structural = any(
                (base.parts[0] if base.op is Op.INDEX else base).name == "Protocol" for base in body.bases
            )
        elif language is Language.GO:
            is_structural = symbol.kind is SymbolKind.INTERFACE
        else:
            is_structural = language in ECMASCRIPT and symbol.kind in (SymbolKind.INTERFACE, SymbolKind.TYPE)
        if is_structural:
            members = [found.symbols[bindings[0].symbol] for bindings in body.names.values()]
            required = (member.name for member in members if member.kind is SymbolKind.METHOD and not member.optional)
            symbol.structural = next(required, "")


def _decorators(node: Node) -> set[str]:
    """The last word of each of a Python definition's decorators."""
    if node.parent is None or node.parent.type != "decorated_definition":
        return set()
    return {text(part).strip().rpartition(".")[2].lstrip("@") for part in children(node.parent)[:-1]}
