"""Finding symbols and files in a project's index, and their neighbours in the graph."""

import difflib
import re
from collections.abc import Iterator, Sequence

from memtui.codegraph import dispatch
from memtui.codegraph.languages import C_FAMILY, NAMESPACED, language_of
from memtui.errors import MemtuiError
from memtui.store import Store
from memtui.store.code.records import CodeFile, Edge, EdgeKind, Symbol, SymbolKind

_SEPARATOR = re.compile(r"::|->|[.#\\]")
_PLACE = re.compile(r"(.+\.\w+|.*[Mm]akefile)::?(.+)")
_DEPENDS = tuple(kind for kind in EdgeKind if kind is not EdgeKind.IMPORTS)


def symbols_named(store: Store, project_id: int, name: str) -> list[Symbol]:
    """Those called `name`. It may be qualified, as in "Cart.total", "cart::total" or "shop.cart.Cart"."""
    *qualifiers, last = _SEPARATOR.split(name.removesuffix("()"))
    named = store.code.symbols.named(project_id, last) or store.code.symbols.named(project_id, name)
    tail = ".".join(["", *(part for part in qualifiers if part not in ("self", "this", "crate", "")), last])
    return [
        symbol
        for symbol in named
        if symbol.kind is not SymbolKind.MODULE
        and (symbol.name == name or any(spelling.endswith(tail) for spelling in _spellings(store, project_id, symbol)))
    ]


def files_named(store: Store, project_id: int, path: str) -> list[CodeFile]:
    """The file at `path`, or else those whose paths end with it."""
    if exact := store.code.file(project_id, path := path.removeprefix("./")):
        return [exact]
    return store.code.files_ending(project_id, f"/{path}")


def definitions(store: Store, project_id: int, name: str) -> list[Symbol]:
    """What a person means by `name`: symbols, a file's module, "cart.py:total", or the symbol around "cart.py:12"."""
    name = name.strip().strip("`").encode(errors="replace").decode()
    symbols = store.code.symbols
    if (place := _PLACE.fullmatch(name)) and (files := files_named(store, project_id, place[1])):
        if place[2].isdecimal() and len(place[2]) < 10:
            found = [s for file in files for s in around(symbols.in_file(project_id, file.path), int(place[2]))[-1:]]
        else:
            found = [s for s in symbols_named(store, project_id, place[2]) if any(s.path == f.path for f in files)]
    else:
        files = files_named(store, project_id, name)
        modules = (first for file in files for first in symbols.in_file(project_id, file.path)[:1])
        found = symbols_named(store, project_id, name) or list(modules)
    if found:
        return found
    require_index(store, project_id)
    if skipped := [file for file in files_named(store, project_id, name) if file.skipped]:
        raise MemtuiError(f"{skipped[0].path} was skipped ({skipped[0].skipped}), so its symbols are not known.")
    for path, what in store.code.unlisted(project_id).items():
        if f"{name}/".startswith(f"{path.rstrip('/')}/"):
            raise MemtuiError(f"{path} is not indexed ({what}). Run `memtui code` inside it to ask about its code.")
    last = _SEPARATOR.split(name)[-1]
    nearby = {s.qualified for part in (last[:4], last[-4:]) for s in symbols.containing(project_id, part, 500)}
    close = difflib.get_close_matches(name, nearby, 3)
    remedy = f"Did you mean {' or '.join(close)}?" if close else "Try `memtui code find` with a part of it."
    if store.code.unlisted(project_id) or store.code.incomplete_files(project_id):
        remedy += " It may also be in code that is not indexed, which `memtui code skipped` lists."
    raise MemtuiError(f"No symbol or source file is called {name!r}. {remedy}")


def search(store: Store, project_id: int, text: str, limit: int = 50) -> list[Symbol]:
    """Symbols and source files with `text` in their names, the closest first."""
    return store.code.symbols.containing(project_id, text.encode(errors="replace").decode(), limit)


def outline(store: Store, project_id: int, name: str) -> list[Symbol]:
    """A file or a class, and then all that it defines, in order."""
    return [part for whole in definitions(store, project_id, name) for part in with_members(store, project_id, whole)]


def with_members(store: Store, project_id: int, whole: Symbol) -> list[Symbol]:
    inside = store.code.symbols.in_file(project_id, whole.path)
    prefix = "" if whole.kind is SymbolKind.MODULE else f"{whole.qualified}."
    return [whole, *(symbol for symbol in inside if symbol != whole and symbol.qualified.startswith(prefix))]


def around(symbols: Sequence[Symbol], line: int) -> list[Symbol]:
    """Those of a file's symbols that hold this line, the outermost first."""
    return [symbol for symbol in symbols if symbol.first_line <= line <= symbol.last_line]


def callers(store: Store, symbols: Sequence[Symbol]) -> list[Edge]:
    """What calls or otherwise depends on these, then the calls through their interfaces. For a file, its importers."""
    is_file = any(symbol.kind is SymbolKind.MODULE for symbol in symbols)
    direct = store.code.symbols.edges_to([symbol.id for symbol in symbols], tuple(EdgeKind) if is_file else _DEPENDS)
    return list(dict.fromkeys([*direct, *(edge for edge, _ in dispatch.virtual_calls(store, symbols))]))


def callees(store: Store, symbols: Sequence[Symbol]) -> list[Edge]:
    return store.code.symbols.edges_from([symbol.id for symbol in symbols], tuple(EdgeKind))


def require_index(store: Store, project_id: int) -> str:
    """The folder that the project was indexed from."""
    if (root := store.code.root(project_id)) is None:
        raise MemtuiError("This project's code has not been indexed. Run `memtui code index` in its folder.")
    return root


def _spellings(store: Store, project_id: int, symbol: Symbol) -> Iterator[str]:
    """The symbol's name qualified by its file, by each folder above (any may re-export it), and by its namespace."""
    parts = symbol.path.rpartition(".")[0].split("/")
    yield from (".".join(["", *parts[:count], symbol.qualified]) for count in range(len(parts) + 1))
    if language_of(symbol.path) in NAMESPACED | C_FAMILY:
        outer = around(store.code.symbols.in_file(project_id, symbol.path), symbol.line)
        yield ".".join(["", *(s.name for s in outer if s.kind is SymbolKind.NAMESPACE), symbol.qualified])
