"""Symbols, and the edges between them."""

import json
from collections.abc import Collection, Iterable, Iterator, Mapping, Sequence
from typing import Any

from memtui.store.code.records import Edge, EdgeKind, Symbol, SymbolKind, UnresolvedCall
from memtui.store.tables import Tables

_BITS = 20


def _columns(symbol: str, file: str) -> str:
    names = "{0}.id, {0}.name, {0}.qualified, {0}.kind, {1}.path, {0}.line, {0}.first_line, {0}.last_line, {0}.shape"
    return names.format(symbol, file)


# CROSS JOIN fixes the order of the loops: only one of the two directions has an index.
_BY_SYMBOL = f"SELECT {_columns('s', 'f')} FROM code_symbols AS s CROSS JOIN code_files AS f ON f.id = s.id >> {_BITS}"
_IN_FILE = f"s.id >= f.id << {_BITS} AND s.id < (f.id + 1) << {_BITS}"
_BY_FILE = f"SELECT {_columns('s', 'f')} FROM code_files AS f CROSS JOIN code_symbols AS s ON {_IN_FILE}"
_EDGES = f"""
    SELECT DISTINCT e.kind, {_columns("s", "f")}, {_columns("t", "g")}, e.line, e.name, e.is_static FROM {{table}} AS e
    CROSS JOIN code_symbols AS s ON s.id = e.source CROSS JOIN code_files AS f ON f.id = s.id >> {_BITS}
    CROSS JOIN code_symbols AS t ON t.id = e.target CROSS JOIN code_files AS g ON g.id = t.id >> {_BITS}
    WHERE e.kind IN (SELECT value FROM json_each(:kinds))
"""

EdgeRow = tuple[int, int, int, EdgeKind, str, bool]  # source, line, target, kind, name, is_static


def symbol_id(file_id: int, number: int) -> int:
    return (file_id << _BITS) + number


class Symbols(Tables):
    def add(self, file_id: int, rows: Iterable[tuple[str, str, SymbolKind, int, int, int, int]]) -> None:
        """Each row is a name, qualified name, kind, line, first line, last line and shape."""
        numbered = [(number, *row) for number, row in enumerate(rows, symbol_id(file_id, 0))]
        self._db.executemany("INSERT INTO code_symbols VALUES (?, ?, ?, ?, ?, ?, ?, ?)", numbered)

    def set_edges(self, file_id: int, rows: Sequence[EdgeRow]) -> None:
        """Replace the edges that were found by resolving this file."""
        ids = symbol_id(file_id, 0), symbol_id(file_id + 1, 0)
        self._db.execute("DELETE FROM code_edges WHERE source >= ? AND source < ?", ids)
        self._db.execute("DELETE FROM code_implementations WHERE file_id = ?", (file_id,))
        references = [row for row in rows if row[3] is not EdgeKind.IMPLEMENTS]
        implementations = [(*row, file_id) for row in rows if row[3] is EdgeKind.IMPLEMENTS]
        self._db.executemany("INSERT OR IGNORE INTO code_edges VALUES (?, ?, ?, ?, ?, ?)", references)
        self._db.executemany("INSERT OR IGNORE INTO code_implementations VALUES (?, ?, ?, ?, ?, ?, ?)", implementations)

    def set_unresolved_calls(self, file_id: int, lines_by_name: Mapping[str, Sequence[int]]) -> None:
        self._db.execute("DELETE FROM code_unresolved WHERE file_id = ?", (file_id,))
        rows = [(file_id, name, lines[0], len(lines)) for name, lines in lines_by_name.items()]
        self._db.executemany("INSERT INTO code_unresolved VALUES (?, ?, ?, ?)", rows)

    def unresolved_calls(self, project_id: int, names: Collection[str]) -> list[UnresolvedCall]:
        query = """
            SELECT name, path, line, count FROM code_files CROSS JOIN code_unresolved ON file_id = id
            WHERE project_id = ? AND name IN (SELECT value FROM json_each(?)) ORDER BY path, line
        """
        return [UnresolvedCall(*row) for row in self._db.execute(query, (project_id, json.dumps(list(names))))]

    def named(self, project_id: int, name: str) -> list[Symbol]:
        return self._symbols(f"{_BY_SYMBOL} WHERE s.name = ? AND project_id = ? ORDER BY path, s.id", name, project_id)

    def in_file(self, project_id: int, path: str) -> list[Symbol]:
        """In the order of the text, the module first."""
        return self._symbols(f"{_BY_FILE} WHERE project_id = ? AND path = ? ORDER BY s.id", project_id, path)

    def shaped(self, project_id: int, shape: int) -> list[Symbol]:
        return self._symbols(f"{_BY_FILE} WHERE project_id = ? AND shape = ?", project_id, shape)

    def containing(self, project_id: int, text: str, limit: int) -> list[Symbol]:
        """Those with `text` in their qualified name, whatever the case, the closest first."""
        query = f"""
            {_BY_FILE} WHERE project_id = ?1 AND instr(lower(qualified), lower(?2))
            ORDER BY lower(s.name) != lower(?2), instr(lower(s.name), lower(?2)) != 1, kind = 'variable',
                length(qualified), path
            LIMIT ?3
        """
        return self._symbols(query, project_id, text, limit)

    def most_used(self, project_id: int, limit: int) -> list[tuple[Symbol, int]]:
        """Classes and functions, with the number of other files that use each."""
        query = f"""
            SELECT {_columns("s", "f")}, count(DISTINCT source >> {_BITS}) AS users FROM code_files AS f
            CROSS JOIN code_symbols AS s ON {_IN_FILE} CROSS JOIN code_edges ON target = s.id
            WHERE project_id = ? AND source >> {_BITS} != f.id AND s.kind IN ('class', 'interface', 'function')
            GROUP BY s.id ORDER BY users DESC, path, s.id LIMIT ?
        """
        return [(_symbol(row[:-1]), row[-1]) for row in self._db.execute(query, (project_id, limit))]

    def count(self, project_id: int) -> int:
        query = f"""
            SELECT count(*) FROM code_files AS f CROSS JOIN code_symbols AS s ON {_IN_FILE}
            WHERE project_id = ? AND kind != 'module'
        """
        return int(self._db.execute(query, (project_id,)).fetchone()[0])

    def edges_to(self, ids: Collection[int], kinds: Collection[EdgeKind]) -> list[Edge]:
        return list(self._edges("e.target IN (SELECT value FROM json_each(:given))", json.dumps(list(ids)), kinds))

    def edges_from(self, ids: Collection[int], kinds: Collection[EdgeKind]) -> list[Edge]:
        return list(self._edges("e.source IN (SELECT value FROM json_each(:given))", json.dumps(list(ids)), kinds))

    def edges(self, project_id: int, kinds: Collection[EdgeKind]) -> Iterator[Edge]:
        return self._edges("f.project_id = :given", project_id, kinds)

    def _symbols(self, query: str, *values: object) -> list[Symbol]:
        return [_symbol(row) for row in self._db.execute(query, values)]

    def _edges(self, condition: str, given: object, kinds: Collection[EdgeKind]) -> Iterator[Edge]:
        tables = ("code_edges", "code_implementations") if EdgeKind.IMPLEMENTS in kinds else ("code_edges",)
        for table in tables:
            query = f"{_EDGES.format(table=table)} AND {condition} ORDER BY f.path, e.line, e.name"
            for row in self._db.execute(query, {"given": given, "kinds": json.dumps(list(kinds))}):
                yield Edge(EdgeKind(row[0]), _symbol(row[1:10]), _symbol(row[10:19]), row[19], row[20], bool(row[21]))


def _symbol(row: Sequence[Any]) -> Symbol:
    return Symbol(row[0], row[1], row[2], SymbolKind(row[3]), *row[4:])
