"""A source file's facts, from the captures of its language's query. `queries/README.md` says what each means."""

from collections.abc import Callable

from tree_sitter import Node

from memtui.codegraph.facts import END, UNKNOWN, Facts, Op, ScopeKind, origin, wrap
from memtui.codegraph.languages import COMPONENTS, ECMASCRIPT, Language
from memtui.codegraph.parse import repairs
from memtui.codegraph.parse.bindings import EXPORTS, MODULE, Binder
from memtui.codegraph.parse.builder import HOLDERS, Builder
from memtui.codegraph.parse.components import as_script, component_name
from memtui.codegraph.parse.grammars import Captures, children, grammar, text
from memtui.codegraph.parse.provides import package_of, provided_keys
from memtui.codegraph.parse.syntax import syntax_of
from memtui.codegraph.parse.syntax.base import without_arguments
from memtui.codegraph.parse.syntax.common import called_in_macro
from memtui.codegraph.parse.syntax.cpp import is_cpp_header, without_annotation_macros
from memtui.store.code.records import EdgeKind, SymbolKind

_DEFINED = {
    "test": (SymbolKind.TEST, ScopeKind.FUNCTION),
    "function": (SymbolKind.FUNCTION, ScopeKind.FUNCTION),
    "getter": (SymbolKind.PROPERTY, ScopeKind.FUNCTION),
    "interface": (SymbolKind.INTERFACE, ScopeKind.CLASS),
    "class": (SymbolKind.CLASS, ScopeKind.CLASS),
    "type": (SymbolKind.TYPE, ScopeKind.CLASS),
    "namespace": (SymbolKind.NAMESPACE, ScopeKind.MODULE),
}
_ANONYMOUS = {"closure": ScopeKind.FUNCTION, "block": ScopeKind.BLOCK, "object": ScopeKind.OBJECT}
_LONGEST_NAME = 200


def extract(path: str, language: Language, source: bytes) -> Facts:
    if language is Language.C and path.endswith(".h") and is_cpp_header(source.decode()):
        language = Language.CPP
    if language in COMPONENTS:
        found = _extract_component(path, language, source)
    else:
        source = without_annotation_macros(source) if language is Language.CPP else source
        tree = repairs.parse(language, source)
        found = _Extraction(path, language, tree, Builder(path, tree.source)).run()
    found.language = language
    return found


def _extract_component(path: str, language: Language, source: bytes) -> Facts:
    dialect, script = as_script(language, source.decode())
    builder = Builder(path, script.encode())
    component = builder.add_component(component_name(path), source)
    found = _Extraction(path, dialect, repairs.parse(dialect, script.encode()), builder).run()
    found.scopes[0].fields["default"] = [component]
    return found


class _Extraction:
    def __init__(self, path: str, language: Language, tree: repairs.Tree, builder: Builder) -> None:
        self._path, self._language, self._tree, self._file = path, language, tree, builder
        self._syntax = syntax_of(language, builder)
        self._read = self._syntax.read
        self._private: set[str] = set()
        self._callees: set[tuple[int, int]] = set()
        binder = Binder(language, builder, self._syntax)
        # A node that is captured in several roles is handled in this order.
        self._handlers: dict[str, Callable[[str, Node, Captures], None]] = {
            "branch": self._branch,
            "opens": self._open_namespace,
            "extension": self._extension,
            **dict.fromkeys(_DEFINED, self._define),
            **dict.fromkeys(("return", "yield", "returns", "base", "mixin", "package", "default"), self._describe),
            **dict.fromkeys(_ANONYMOUS, self._anonymous),
            **dict.fromkeys(("bind", "hoist", "assign", "self"), binder.bind),
            "narrow": binder.narrow,
            "import": binder.bind_imports,
            **dict.fromkeys(("call", "component", "token"), self._call),
            "use": self._use,
            "type_use": self._type_use,
        }

    def run(self) -> Facts:
        found = self._file.facts
        found.package = package_of(self._path, self._language)
        ranks = {role: rank for rank, role in enumerate(self._handlers)}
        events: dict[tuple[int, int, int], tuple[str, Captures]] = {}
        for captures in grammar(self._language).matches(self._tree.root):
            for role, node in captures.items():
                if role in ranks:
                    key = node.start_byte, -node.end_byte, ranks[role]
                    events[key] = role, (events[key][1] | captures if key in events else captures)
        for (start, _, _), (role, captures) in sorted(events.items()):
            self._file.move_to(start)
            self._handlers[role](role, captures[role], captures)
        found.broken = not self._tree.is_whole
        _mark_structural_interfaces(self._language, found)
        found.provides = provided_keys(self._path, self._language, found, self._private)
        return found

    def _branch(self, _: str, node: Node, __: Captures) -> None:
        self._file.open_branch(node)

    def _open_namespace(self, _: str, node: Node, captures: Captures) -> None:
        names, to_end = self._syntax.namespace_path(captures["name"]), "rest_of_file" in captures
        if self._language is not Language.RUBY:  # there, `class A::B` only refers to `A`
            self._file.add_namespace_symbol(".".join(names)[:_LONGEST_NAME], node, to_end=to_end)
        self._file.open_namespace(names, node, to_end=to_end)

    def _anonymous(self, role: str, node: Node, captures: Captures) -> None:
        if self._file.is_taken(node):
            return
        function = self._file.enclosing(ScopeKind.FUNCTION) if "returned" in captures else None
        this = self._syntax.lambda_receiver(node) if role == "closure" else None
        receiver = self._file.binding(this, node.start_byte) if this else None
        scope = self._file.open(_ANONYMOUS[role], node)
        scope.receiver = receiver
        if "implements" in captures:
            scope.bases.append(self._read(captures["implements"], typed=True))
        elif function and function.returns:
            scope.bases.append(function.returns)

    def _extension(self, _: str, node: Node, captures: Captures) -> None:
        owner = self._syntax.owner(captures["owner"])
        if owner is None:
            return
        while owner.op is Op.INDEX or (owner.op is Op.MEMBER and owner.name == "prototype"):
            owner = owner.parts[0]
        if owner not in (*EXPORTS, MODULE) and owner.op is not Op.SELF:
            self._file.open(ScopeKind.EXTENSION, node).owner = owner

    def _define(self, role: str, node: Node, captures: Captures) -> None:
        (kind, scope_kind), named = _DEFINED[role], self._syntax.name_node(captures["name"])
        if self._file.is_taken(named) or (role == "function" and "get" in captures):
            return
        self._file.take(named, captures["name"], captures.get("body", named), captures.get("target", named))
        name, decorators = self._syntax.name(named)[:_LONGEST_NAME], _decorators(node)
        if kind is SymbolKind.FUNCTION and self._file.scope.kind in HOLDERS:
            is_property = any(word.endswith(("property", "setter", "deleter")) for word in decorators)
            kind = SymbolKind.PROPERTY if is_property else SymbolKind.METHOD
        number = self._file.add_symbol(name, kind, node, named)
        if not (kind is SymbolKind.TEST or "constructor" in captures or decorators & {"setter", "deleter"}):
            self._bind_definition(number, node, captures)
        package = f"{self._file.package}.{name}" if "reopens" in captures else ""
        body = self._file.open(scope_kind, node, number)
        body.package = package
        symbol = self._file.facts.symbols[number]
        symbol.scope = self._file.here
        symbol.optional, symbol.is_synonym = "optional" in captures, "synonym" in captures
        if "alias" in captures:
            symbol.alias = self._read(captures["alias"], typed=True)
        self._syntax.describe(symbol, body, node, captures)

    def _bind_definition(self, number: int, node: Node, captures: Captures) -> None:
        name = self._file.facts.symbols[number].name
        if "macro" in captures:  # a Rust macro and a function may have the same name
            name += "!"
        if "static" in captures:
            self._private.add(name)
        since = node.end_byte if self._language is Language.PYTHON else 0
        binding = self._file.binding(UNKNOWN, node.start_byte, since, number)
        holder = self._file.enclosing(*HOLDERS) if "field" in captures else None
        names = holder.fields if holder else self._file.scope.names
        if "global" in captures:  # a C++ macro is in no namespace
            names = self._file.facts.scopes[0].names
        for each in self._syntax.binding_names(name, node):
            names.setdefault(each, []).append(binding)
        if "exported" in captures:
            self._file.scope.fields["default"] = [binding]

    def _describe(self, role: str, node: Node, _: Captures) -> None:
        """Record something about the enclosing function, class or file."""
        if role == "package":
            self._file.facts.package = text(node)
        elif role == "default":
            self._file.scope.fields["default"] = [self._file.binding(self._read(node), END)]
        elif role == "base":
            if holder := self._file.enclosing(*HOLDERS):
                holder.bases.append(self._read(node, typed=True))
        elif role == "mixin":  # its methods come before those of the superclass
            if self._file.scope.kind in HOLDERS:  # inside a block or a method, it is usually for another class
                self._file.scope.bases.insert(0, self._syntax.mixin(node))
        elif function := self._file.enclosing(ScopeKind.FUNCTION):
            if role == "returns":
                function.returns = self._read(node, typed=True)
            elif (value := self._read(node)).op is not Op.UNKNOWN:
                result = wrap(Op.LIST, value) if role == "yield" else value
                function.results.append(self._file.binding(result, node.start_byte))

    def _call(self, role: str, node: Node, _: Captures) -> None:
        if role == "call":
            callee = self._syntax.callee(node) or node
            if site := self._file.add_site(EdgeKind.CALLS, self._syntax.called(node), callee):
                site.arguments = self._syntax.arguments(node)
                self._callees.add((callee.start_byte, callee.end_byte))
        elif role == "token":
            if text(node.next_sibling)[:1] == "(" and text(node.prev_sibling) not in ("fn", "struct"):
                self._file.add_site(EdgeKind.CALLS, called_in_macro(self._syntax, node), node)
        elif not text(node).islower():  # a JSX component, and not a tag such as <div>
            self._file.add_site(EdgeKind.CALLS, self._read(node), node)

    def _use(self, _: str, node: Node, __: Captures) -> None:
        if self._file.is_taken(node) or (node.start_byte, node.end_byte) in self._callees:
            return
        target = self._read(node)
        local = self._file.scope.names.get(target.name) if target.op is Op.NAME and self._file.here else None
        if not local or local[-1].symbol or origin(local[-1].value).op in (Op.IMPORT, Op.PACKAGE):
            self._file.add_site(EdgeKind.USES, target, node)

    def _type_use(self, _: str, node: Node, __: Captures) -> None:
        kind = without_arguments(self._read(node, typed=True))
        for part in kind.parts if kind.op is Op.EITHER else [kind]:
            self._file.add_site(EdgeKind.USES, part, node)


def _mark_structural_interfaces(language: Language, found: Facts) -> None:
    """Go's and TypeScript's interfaces, and Python's protocols, are satisfied by any type that has their members."""
    for symbol in found.symbols:
        if symbol.scope < 0 or found.scopes[symbol.scope].kind is not ScopeKind.CLASS:
            continue
        body = found.scopes[symbol.scope]
        if language is Language.PYTHON:
            is_structural = any(without_arguments(base).name == "Protocol" for base in body.bases)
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
