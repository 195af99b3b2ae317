"""The names that import and export statements bind, in the languages of `common.py`."""

from collections.abc import Callable, Iterator
from functools import reduce

from tree_sitter import Node

from memtui.codegraph.facts import Expr, Op, member
from memtui.codegraph.languages import ECMASCRIPT, Language
from memtui.codegraph.parse.grammars import children, text
from memtui.codegraph.parse.syntax.base import EVERYTHING, Import

RUST_ROOTS = ("self", "super", "crate")


def rust_root(node: Node) -> Expr | None:
    return Expr(Op.IMPORT, node.type) if node.type in RUST_ROOTS else None


def read_imports(language: Language, statement: Node) -> Iterator[Import]:
    return _READERS[language](statement)


def _module(name: str) -> Expr:
    return Expr(Op.IMPORT, name)


def _python(statement: Node) -> Iterator[Import]:
    source = statement.child_by_field_name("module_name")
    module = _module("".join(text(source).split()))
    if any(part.type == "wildcard_import" for part in statement.named_children):
        yield Import(EVERYTHING, module, statement)
    for part in statement.children_by_field_name("name"):
        name, alias = text(part.child_by_field_name("name") or part), text(part.child_by_field_name("alias"))
        if source or alias or "." not in name:
            yield Import(alias or name, member(module, name) if source else _module(name), part)
        else:
            yield Import(top := name.partition(".")[0], _module(top), part)
            yield Import("", _module(name), part)


def _ecmascript(statement: Node) -> Iterator[Import]:
    source, exported = statement.child_by_field_name("source"), statement.type == "export_statement"
    module = _module(text(source)[1:-1])
    clauses = [part for part in children(statement) if part.type.endswith(("clause", "namespace_export"))]
    if source and not clauses:
        yield Import(EVERYTHING if exported else "", module, statement)
    waiting = clauses
    while waiting:
        part = waiting.pop()
        inner = children(part)
        if part.type == "identifier":
            yield Import(text(part), member(module, "default"), part)
        elif part.type in ("namespace_import", "namespace_export") and inner:
            yield Import(text(inner[-1]), module, part, exported)
        elif part.type == "import_require_clause" and inner:
            yield Import(text(inner[0]), _module(text(inner[-1])[1:-1]), part)
        elif part.type.endswith("specifier"):
            name = text(part.child_by_field_name("name"))
            value = member(module, name) if source else Expr(Op.NAME, name)
            yield Import(text(part.child_by_field_name("alias")) or name, value, part, exported)
        else:
            waiting += inner


def _go(spec: Node) -> Iterator[Import]:
    path = text(spec.child_by_field_name("path"))[1:-1]
    *_, before, last = ["", *path.split("/")]
    usual = before if last[:1] == "v" and last[1:].isdigit() else last.removeprefix("go-").partition(".")[0]
    name = text(spec.child_by_field_name("name")) or usual
    yield Import(EVERYTHING if name == "." else name, _module(path), spec)


def _rust(statement: Node) -> Iterator[Import]:
    if statement.type != "mod_item":
        yield from _rust_tree(statement.child_by_field_name("argument"), None)
    elif statement.child_by_field_name("body") is None:
        name = text(statement.child_by_field_name("name"))
        yield Import(name, _module(f"mod {name}"), statement)


def _rust_tree(node: Node | None, prefix: Expr | None) -> Iterator[Import]:
    if node is None:
        return
    parts = children(node)
    if node.type == "use_list":
        for part in parts:
            yield from _rust_tree(part, prefix)
    elif node.type == "scoped_use_list":
        yield from _rust_tree(parts[-1], _rust_path(parts[0], prefix) if len(parts) > 1 else prefix)
    elif node.type == "use_wildcard":
        if module := _rust_path(parts[0], prefix) if parts else prefix:
            yield Import(EVERYTHING, module, node)
    elif node.type == "use_as_clause":
        yield Import(text(parts[-1]), _rust_path(parts[0], prefix), node)
    else:
        path = _rust_path(node, prefix)
        yield Import(path.name, path, node)


def _rust_path(node: Node, prefix: Expr | None) -> Expr:
    if node.type == "scoped_identifier":
        parts = children(node)
        return member(_rust_path(parts[0], prefix), text(parts[-1])) if len(parts) > 1 else _module(text(parts[0]))
    if prefix:
        return prefix if node.type == "self" else member(prefix, text(node))
    return rust_root(node) or Expr(Op.NAME, text(node))


def _java(statement: Node) -> Iterator[Import]:
    parts = children(statement)
    if not parts:
        return
    first, *rest = text(parts[0]).split(".")
    path = reduce(member, rest, _module(first))
    yield Import(EVERYTHING if parts[-1].type == "asterisk" else path.name, path, statement)


def _c(statement: Node) -> Iterator[Import]:
    """What headers define is visible throughout the project, so only an included `.c` file brings new names."""
    path = text(statement.child_by_field_name("path"))[1:-1]
    yield Import(EVERYTHING if path.endswith(".c") else "", _module(path), statement)


_READERS: dict[Language, Callable[[Node], Iterator[Import]]] = {
    Language.PYTHON: _python,
    **dict.fromkeys(ECMASCRIPT, _ecmascript),
    Language.GO: _go,
    Language.RUST: _rust,
    Language.JAVA: _java,
    Language.C: _c,
}
