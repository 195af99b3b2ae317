"""Pages and the code that they name. Names are looked up when asked for, so they follow the code as it changes."""

import re
from collections.abc import Iterable
from dataclasses import dataclass

from memtui.codegraph import lookup
from memtui.codegraph.impact import is_test
from memtui.store import Store
from memtui.store.code.records import AnchorKind, Symbol, SymbolKind
from memtui.store.wiki.records import Name, Page

_MOST_NAMES = 500
_PLAIN_WORD = re.compile(r"[a-z]+|[A-Z]+")
_NAMED_AS = {SymbolKind.MODULE: AnchorKind.PATH, SymbolKind.TARGET: AnchorKind.TARGET}
_STANDS_ALONE = (SymbolKind.CLASS, SymbolKind.INTERFACE, SymbolKind.FUNCTION)


@dataclass(frozen=True, slots=True)
class Named:
    name: str  # as the page has it
    path: str
    symbol: Symbol | None = None  # None for a whole file


def named_code(store: Store, project_id: int, names: Iterable[Name]) -> list[Named]:
    """The symbols and files that a page names, each once. An ambiguous name is left out."""
    found: dict[tuple[str, Symbol | None], Named] = {}
    for kind, name in list(dict.fromkeys((name.kind, name.name) for name in names))[:_MOST_NAMES]:
        if named := _meaning(store, project_id, kind, name):
            found.setdefault((named.path, named.symbol), named)
    return list(found.values())


def pages_about(store: Store, project_id: int, symbol: Symbol) -> list[tuple[Page, int]]:
    """The pages that name this symbol, or for a module that name or link to its file, each with the first line."""
    is_file, kind = symbol.kind is SymbolKind.MODULE, _NAMED_AS.get(symbol.kind, AnchorKind.SYMBOL)
    candidates = store.wiki.names_like(project_id, kind, symbol.path if is_file else symbol.name)
    meanings = {name: _meaning(store, project_id, kind, name) for name in {name.name for _, name in candidates}}
    lines: dict[Page, int] = {}
    for page, name in candidates:
        if (named := meanings[name.name]) and named.path == symbol.path and (is_file or named.symbol == symbol):
            lines.setdefault(page, name.line)
    if is_file and (links := store.wiki.links_to(project_id, symbol.path)):
        pages = {page.path: page for page in store.wiki.pages(project_id)}
        for link in links:
            lines.setdefault(pages[link.path], link.line)
    return list(lines.items())


def _meaning(store: Store, project_id: int, kind: AnchorKind, name: str) -> Named | None:
    if kind is AnchorKind.PATH:
        files = lookup.files_named(store, project_id, name) if re.search("[./A-Z]", name) else []
        return Named(name, files[0].path) if len(files) == 1 else None
    symbols = [
        symbol
        for symbol in lookup.symbols_named(store, project_id, name)
        if (symbol.kind is SymbolKind.TARGET) == (kind is AnchorKind.TARGET) and not is_test(symbol)
    ]
    if len({(symbol.path, symbol.qualified) for symbol in symbols}) != 1:  # overloads are one thing
        return None
    # `name` or `GET` in a page is seldom the attribute that happens to be called so.
    if kind is AnchorKind.SYMBOL and _PLAIN_WORD.fullmatch(name) and symbols[0].kind not in _STANDS_ALONE:
        return None
    return Named(name, symbols[0].path, symbols[0])
