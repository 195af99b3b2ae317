"""A source file's facts, from the captures of its language's query. `queries/README.md` says what each means."""

import posixpath
import zlib
from collections.abc import Callable

from tree_sitter import Node

from memtui.codegraph import facts
from memtui.codegraph.facts import END, UNKNOWN, Binding, Definition, Expr, Facts, Op, Scope, ScopeKind, Site, wrap
from memtui.codegraph.languages import ECMASCRIPT, Language
from memtui.codegraph.parse import patterns
from memtui.codegraph.parse.expressions import Expressions, callee
from memtui.codegraph.parse.grammars import Captures, children, grammar, text
from memtui.codegraph.parse.imports import EVERYTHING, read_imports
from memtui.store.code_records import EdgeKind, SymbolKind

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
_EXPORTS = (Expr(Op.NAME, "exports"), facts.member(Expr(Op.NAME, "module"), "exports"))
_RECEIVERS = (Expr(Op.SELF), Expr(Op.NAME, "self"), Expr(Op.NAME, "cls"))
_LONGEST_NAME = 200


def extract(path: str, language: Language, source: bytes) -> Facts:
    return _Extraction(path, language, source).run()


def module_definition(path: str, lines: int) -> Definition:
    return Definition(posixpath.basename(path), path, SymbolKind.MODULE, 1, 1, max(1, lines), 0, scope=0)


class _Extraction:
    def __init__(self, path: str, language: Language, source: bytes) -> None:
        self._path, self._language, self._source = path, language, source
        self._expressions = Expressions(language)
        self._read = self._expressions.read
        lines = source.count(b"\n") + (not source.endswith(b"\n"))
        self._facts = Facts([module_definition(path, lines)], [Scope(ScopeKind.MODULE, -1, 0)])
        # What the current position is inside of, each with its end.
        self._scopes, self._symbols, self._branches = [(END, 0)], [(END, 0)], [(END, 0)]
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
            for stack in self._scopes, self._symbols, self._branches:
                while stack[-1][0] <= start:
                    stack.pop()
            self._handlers[role](role, captures[role], captures)
        self._facts.broken = root.has_error
        self._finish()
        return self._facts

    @property
    def _here(self) -> int:
        return self._scopes[-1][1]

    @property
    def _scope(self) -> Scope:
        return self._facts.scopes[self._here]

    def _enclosing(self, *kinds: ScopeKind) -> Scope | None:
        scopes = (self._facts.scopes[number] for _, number in reversed(self._scopes))
        return next((scope for scope in scopes if scope.kind in kinds), None)

    def _open(self, kind: ScopeKind, node: Node, symbol: int = 0) -> Scope:
        self._facts.scopes.append(scope := Scope(kind, self._here, node.start_byte, symbol))
        self._scopes.append((node.end_byte, len(self._facts.scopes) - 1))
        return scope

    def _binding(self, value: Expr, at: int, since: int = 0, symbol: int = 0) -> Binding:
        end, scope = self._branches[-1]
        return Binding(value, self._here, at, since, end if scope == self._here else END, symbol)

    def _branch(self, _: str, node: Node, __: Captures) -> None:
        self._branches.append((node.end_byte, self._here))

    def _anonymous(self, role: str, node: Node, _: Captures) -> None:
        if (node.start_byte, node.end_byte) not in self._taken:
            self._open(_ANONYMOUS[role], node)

    def _extension(self, _: str, node: Node, captures: Captures) -> None:
        owner = self._read(captures["owner"], True)
        while owner.op is Op.INDEX or (owner.op is Op.MEMBER and owner.name == "prototype"):
            owner = owner.parts[0]
        if owner not in _EXPORTS and owner.op is not Op.SELF and owner != _EXPORTS[1].parts[0]:
            self._open(ScopeKind.EXTENSION, node).owner = owner

    def _symbol(self, name: str, kind: SymbolKind, node: Node, named: Node) -> int:
        """Add a symbol, which holds what follows up to the end of `node`."""
        outer = self._symbols[-1][1]
        prefix = self._scope.owner.name if self._scope.owner else self._facts.symbols[outer].qualified if outer else ""
        body = self._source[node.start_byte : node.end_byte].replace(name.encode(), b"")
        whole = node.parent if node.parent and node.parent.type == "decorated_definition" else node
        last_line = node.end_point[0] + (node.end_point[1] > 0)
        self._facts.symbols.append(
            Definition(
                name, f"{prefix}.{name}" if prefix else name, kind, named.start_point[0] + 1, whole.start_point[0] + 1,
                last_line, zlib.crc32(b"".join(body.split())), self._here,
            )
        )  # fmt: skip
        self._symbols.append((node.end_byte, number := len(self._facts.symbols) - 1))
        return number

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
        if kind is SymbolKind.FUNCTION and self._scope.kind in _HOLDERS:
            is_property = any(word.endswith(("property", "setter", "deleter")) for word in decorators)
            kind = SymbolKind.PROPERTY if is_property else SymbolKind.METHOD
        number = self._symbol(name, kind, node, named)
        name += "!" if "macro" in captures else ""  # macros have names of their own
        symbol = self._facts.symbols[number]
        if "static" in captures:
            self._private.add(name)
        if "alias" in captures:
            symbol.alias = self._read(captures["alias"], True)
        if "parameters" in captures:
            declared = [part for part in children(captures["parameters"]) if part.type != "receiver_parameter"]
            symbol.parameters = [self._read(part.child_by_field_name("type"), True) for part in declared]
            symbol.variadic = bool(declared) and declared[-1].type == "spread_parameter"
        if not (kind is SymbolKind.TEST or "constructor" in captures or decorators & {"setter", "deleter"}):
            since = node.end_byte if self._language is Language.PYTHON else 0
            binding = self._binding(UNKNOWN, node.start_byte, since, number)
            holder = self._enclosing(*_HOLDERS) if "field" in captures else None
            (holder.fields if holder else self._scope.names).setdefault(name, []).append(binding)
            if "exported" in captures:
                self._scope.fields["default"] = [binding]
        self._open(scope_kind, node, number)
        symbol.scope = self._here

    def _describe(self, role: str, node: Node, _: Captures) -> None:
        """Something about the enclosing function, class or file."""
        if role == "package":
            self._facts.package = text(node)
        elif role == "default":
            self._scope.fields["default"] = [self._binding(self._read(node), END)]
        elif role == "base":
            if holder := self._enclosing(*_HOLDERS):
                holder.bases.append(self._read(node, True))
        elif function := self._enclosing(ScopeKind.FUNCTION):
            if role == "returns":
                function.returns = self._read(node, True)
            elif (value := self._read(node)).op is not Op.UNKNOWN:
                result = wrap(Op.LIST, value) if role == "yield" else value
                function.results.append(self._binding(result, node.start_byte))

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
            binding = self._binding(share, given.start_byte, since)
            binding.declared = "declared" in captures
            if target.type in patterns.ATTRIBUTES:
                self._bind_attribute(self._read(target), binding)
                continue
            name, scope = text(target), self._scope
            if role == "assign":
                scopes = (self._facts.scopes[number] for _, number in reversed(self._scopes))
                scope = next((outer for outer in scopes if name in outer.names), scope)
                binding.until = self._scopes[-1][0]
            elif "field" in captures and (holder := self._enclosing(*_HOLDERS)):
                holder.fields.setdefault(name, []).append(binding)
            elif _origin(share).op is Op.IMPORT:
                self._site(EdgeKind.IMPORTS, share, target)
            elif statement and scope.kind in (ScopeKind.MODULE, ScopeKind.CLASS) and name != "_":
                earlier = (
                    known.symbol for known in scope.names.get(name, ()) if known.since and known.value != UNKNOWN
                )
                binding.symbol = next(earlier, 0) or self._variable(name, statement, target, captures)
            scope.names.setdefault(name, []).append(binding)

    def _variable(self, name: str, statement: Node, named: Node, captures: Captures) -> int:
        if self._symbols[-1][0] == statement.end_byte and self._symbols[-1][1] != self._scope.symbol:
            self._symbols.pop()  # a sibling, as in `a, b = pair`
        number = self._symbol(name, SymbolKind.VARIABLE, statement, named)
        if self._language is Language.PYTHON and (value := captures.get("value")) and name[:1].isupper():
            is_alias = value.type in ("subscript", "binary_operator")
            self._facts.symbols[number].alias = self._read(value, True) if is_alias else None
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
        function = self._facts.symbols[self._scope.symbol]
        if function.kind not in (SymbolKind.METHOD, SymbolKind.PROPERTY):
            return None
        head = self._source[: self._scope.start].rsplit(b"\n", function.line - function.first_line + 1)[1:]
        decorators = b"".join(head) if function.line > function.first_line else b""
        if b"@staticmethod" in decorators:
            return None
        on_class = b"@classmethod" in decorators or function.name in ("__new__", "__init_subclass__")
        return Expr(Op.OWN_CLASS if on_class else Op.SELF)

    def _bind_attribute(self, target: Expr, binding: Binding) -> None:
        if not target.parts:
            return
        holder = target.parts[0]
        if holder in _EXPORTS or target == _EXPORTS[1]:
            self._facts.scopes[0].fields["default" if target == _EXPORTS[1] else target.name] = [binding]
        elif holder in _RECEIVERS and (owner := self._enclosing(*_HOLDERS) or self._enclosing(ScopeKind.FUNCTION)):
            owner.fields.setdefault(target.name, []).append(binding)
        elif self._language in ECMASCRIPT and not self._here:  # as in `response.set = response.header`
            extension = Scope(ScopeKind.EXTENSION, 0, binding.at, fields={target.name: [binding]})
            extension.owner = holder.parts[0] if holder.name == "prototype" and holder.parts else holder
            self._facts.scopes.append(extension)

    def _narrow(self, _: str, node: Node, captures: Captures) -> None:
        binding = self._binding(self._expressions.instance(captures["declared"]), node.start_byte, node.end_byte)
        if within := captures.get("within"):
            binding.until, binding.narrows = within.end_byte, True
        self._scope.names.setdefault(text(node), []).append(binding)

    def _import(self, _: str, node: Node, __: Captures) -> None:
        since = node.end_byte if self._language is Language.PYTHON else 0
        for name, value, part, exported in read_imports(self._language, node):
            if name == EVERYTHING:
                self._scope.stars.append(value)
            elif name:
                names = self._scope.fields if exported else self._scope.names
                names.setdefault(name, []).append(self._binding(value, END if exported else node.start_byte, since))
            if not (exported and value.op is Op.NAME):
                self._site(EdgeKind.IMPORTS, value, part)

    def _refer(self, role: str, node: Node, _: Captures) -> None:
        if role == "call":
            site = self._site(EdgeKind.CALLS, self._expressions.called(node), callee(node) or node)
            if site and self._language is Language.JAVA:
                site.arguments = [self._read(part) for part in children(node.child_by_field_name("arguments"))]
        elif role == "token":
            if text(node.next_sibling)[:1] == "(" and text(node.prev_sibling) not in ("fn", "struct"):
                self._site(EdgeKind.CALLS, self._expressions.called_in_macro(node), node)
        elif role == "component":
            if not text(node).islower():  # <div>
                self._site(EdgeKind.CALLS, self._read(node), node)
        elif (node.start_byte, node.end_byte) not in self._taken:
            target, scope = self._read(node), self._scope
            local = scope.names.get(target.name) if target.op is Op.NAME and self._here else None
            if not local or local[-1].symbol or _origin(local[-1].value).op is Op.IMPORT:
                self._site(EdgeKind.USES, target, node)

    def _site(self, kind: EdgeKind, target: Expr, node: Node) -> Site | None:
        if target.op not in (Op.NAME, Op.MEMBER, Op.IMPORT, Op.SUPER, Op.OWN_CLASS):
            return None
        site = Site(kind, target, self._here, node.start_byte, node.end_point[0] + 1, self._symbols[-1][1])
        self._facts.sites.append(site)
        return site

    def _finish(self) -> None:
        found = self._facts
        folder, name = posixpath.split(self._path)
        stem = name.partition(".")[0]
        keys = {facts.module_key(stem)}
        if stem in ("__init__", "index", "mod"):
            keys.add(facts.module_key(posixpath.basename(folder).partition(".")[0]))
        if self._language is Language.GO:
            found.package = f"{folder}/"
        elif self._language is Language.C:
            found.package = "/"
        macros = {name for scope in found.scopes[:1] for name in scope.names if name.endswith("!")}
        keys |= {facts.package_key("", name) for name in macros}
        if self._language in (Language.GO, Language.JAVA, Language.C):
            private = set() if name.endswith(".h") else self._private
            own = [name for name, bindings in found.scopes[0].names.items() if any(b.symbol for b in bindings)]
            keys |= {facts.package_key(found.package, name) for name in own if name not in private}
        keys |= {facts.extension_key(scope.owner.name) for scope in found.scopes if scope.owner}
        found.provides = sorted(keys)


def _origin(value: Expr) -> Expr:
    while value.op is Op.MEMBER:
        value = value.parts[0]
    return value


def _decorators(node: Node) -> set[str]:
    """The last word of each of a Python definition's decorators."""
    if node.parent is None or node.parent.type != "decorated_definition":
        return set()
    return {text(part).strip().rpartition(".")[2].lstrip("@") for part in children(node.parent)[:-1]}
