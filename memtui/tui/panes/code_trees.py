"""The trees of the Code tab, as rows: the files, and who calls, is called by or is reached from some code."""

from collections.abc import Callable, Collection, Iterator, Sequence
from dataclasses import dataclass, replace
from enum import StrEnum

from memtui.codegraph import impact, lookup
from memtui.store import Store
from memtui.store.code.records import CodeFile, Edge, EdgeKind, Symbol

Key = tuple[str, ...]


class Tree(StrEnum):
    FILES = "Code"
    CALLERS = "Callers"
    CALLEES = "Callees"
    IMPACT = "Impact"


@dataclass(frozen=True, slots=True)
class Row:
    name: str
    path: str  # a folder's ends with a slash
    symbol: Symbol | None = None
    line: int = 0  # the one to point out
    remark: str = ""
    key: Key = ()  # the names of its ancestors and its own, which stay valid when the file is edited
    has_children: bool = False
    is_open: bool = False


Children = Callable[[Row], Sequence[Row]]


def flatten(rows: Sequence[Row], children: Children, opened: Collection[Key], above: Key = ()) -> Iterator[Row]:
    counts: dict[str, int] = {}
    for row in rows:
        name = f"{row.path}:{row.symbol.qualified if row.symbol else ''}"
        counts[name] = counts.get(name, 0) + 1
        key = (*above, f"{name}:{counts[name]}")
        below = children(row) if key in opened else []
        yield replace(
            row, key=key, is_open=bool(below), has_children=row.has_children and (key not in opened or bool(below))
        )
        yield from flatten(below, children, opened, key)


def symbol_row(symbol: Symbol, line: int = 0, remark: str = "", *, has_children: bool = True) -> Row:
    return Row(symbol.qualified, symbol.path, symbol, line, remark, has_children=has_children)


class Files:
    """Folders, their source files, and in each file its symbols."""

    def __init__(self, store: Store, project_id: int) -> None:
        self._store, self._project_id = store, project_id
        files = [file for file in store.code.files(project_id) if file.language or file.skipped]
        self._rows = {file.path: _file_row(file) for file in files}
        self._rows |= {path: Row("", path, remark=what) for path, what in store.code.unlisted(project_id).items()}

    def below(self, row: Row) -> Sequence[Row]:
        if row.path.endswith("/") or not row.path:
            return self._in_folder(row.path)
        symbols = self._store.code.symbols.in_file(self._project_id, row.path)[1:]
        return _members(symbols, "" if row.symbol is None else row.symbol.qualified)

    def _in_folder(self, folder: str) -> list[Row]:
        inside = {path.removeprefix(folder): row for path, row in self._rows.items() if path.startswith(folder)}
        folders = sorted({rest.partition("/")[0] + "/" for rest in inside if "/" in rest.rstrip("/")})
        rows = [Row(name, folder + name, has_children=True) for name in folders]
        return rows + [replace(row, name=name) for name, row in inside.items() if name and "/" not in name.rstrip("/")]


def _file_row(file: CodeFile) -> Row:
    remark = "not indexed" if file.skipped else "partly parsed" if file.broken else ""
    return Row("", file.path, remark=remark, has_children=not file.skipped)


def _members(symbols: Sequence[Symbol], holder: str) -> list[Row]:
    """The symbols directly inside `holder`. A method whose type is in another file is listed at the top level."""
    names = {symbol.qualified for symbol in symbols}
    holders = {symbol.id: symbol.qualified.removesuffix(symbol.name).removesuffix(".") for symbol in symbols}
    holders = {number: name if name in names else "" for number, name in holders.items()}
    parents = set(holders.values())
    return [
        Row(symbol.name if holder else symbol.qualified, symbol.path, symbol, has_children=symbol.qualified in parents)
        for symbol in symbols
        if holders[symbol.id] == holder
    ]


def callers(store: Store, row: Row) -> list[Row]:
    edges = _first_of_each(lookup.callers(store, [row.symbol] if row.symbol else []), lambda edge: edge.source)
    return [
        symbol_row(edge.source, edge.line, _how(edge.kind) if edge.target == row.symbol else _through(edge.target))
        for edge in edges
    ]


def callees(store: Store, row: Row) -> list[Row]:
    edges = _first_of_each(lookup.callees(store, [row.symbol] if row.symbol else []), lambda edge: edge.target)
    return [symbol_row(edge.target, remark=_how(edge.kind)) for edge in edges]


def reach(found: impact.Impact) -> tuple[list[Row], Children]:
    following: dict[Symbol, list[impact.Reached]] = {}
    for step in found.reached:
        if step.before:
            following.setdefault(step.before.symbol, []).append(step)

    def row(symbol: Symbol, line: int = 0, how: str = "") -> Row:
        return symbol_row(symbol, line, "test" if impact.is_test(symbol) else how, has_children=symbol in following)

    def below(above: Row) -> list[Row]:
        steps = following.get(above.symbol, []) if above.symbol else []
        return [row(step.symbol, step.line, _through(step.via) if step.via else _how(step.how)) for step in steps]

    return [row(symbol) for symbol in found.roots], below


def _first_of_each(edges: Sequence[Edge], end: Callable[[Edge], Symbol]) -> list[Edge]:
    first: dict[int, Edge] = {}
    for edge in sorted(edges, key=lambda edge: edge.kind is not EdgeKind.CALLS):
        first.setdefault(end(edge).id, edge)
    return list(first.values())


def _through(method: Symbol) -> str:
    return f"through {method.qualified.rpartition('.')[0]}"


def _how(kind: str) -> str:
    return "" if kind == EdgeKind.CALLS else kind
