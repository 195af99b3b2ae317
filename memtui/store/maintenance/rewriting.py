"""Replacing passages in every text of a store or a snapshot, together with all that was derived from them.

It finds the tables and columns itself, so a new table is covered, and so is a snapshot in an older schema.
"""

import json
import sqlite3
from collections.abc import Callable, Iterator
from contextlib import closing, suppress
from pathlib import Path
from typing import Any, NamedTuple

from memtui.core import terms
from memtui.records import Job
from memtui.store.history.turns import error_terms
from memtui.store.maintenance import database_file


class Replacement(NamedTuple):
    start: int
    end: int
    text: str


Finder = Callable[[str], list[Replacement]]  # in order, and without overlaps

# These say where something is, and must keep matching it.
_PLACE_TABLES = ("places", "projects", "teams", "team_members", "copies", "kept_exports", "notes", "_sqlite_migrations")
_PLACE_COLUMNS = ("path", "paths", "cwd", "root", "native_id", "message_id", "stamp", "head", "uid")
_SHORT_COLUMNS = ("role", "action", "status", "scope", "kind", "job", "state", "terms")  # `terms` is made again
_LARGE_TABLES_WITHOUT_PROSE = ("code_symbols", "code_edges", "code_keys", "code_files", "tasks")


class _Cell(NamedTuple):
    table: str
    column: str
    key: dict[str, Any]  # the row's primary key
    text: str


def texts(path: Path) -> Iterator[str]:
    """Every text in the file. Of a column that holds JSON, each string in it."""
    with closing(database_file.connect(path)) as db:
        for cell in _cells(db):
            yield from _strings(_decoded(cell))


def rewrite(path: Path, find: Finder, note: tuple[str, str]) -> int:
    """Returns how many texts changed. If any did, `note` is set in the same transaction. The search takes no lock."""
    with closing(database_file.connect(path)) as db:
        db.executescript("PRAGMA foreign_keys = ON; PRAGMA secure_delete = ON")
        changes = [(cell, new) for cell in _cells(db) if (new := _rewritten(cell, find)) != cell.text]
        if not changes:
            return 0
        with db:
            db.execute("BEGIN IMMEDIATE")
            for cell, new in changes:
                if cell.table == "turns":
                    _move_passages(db, cell, find(cell.text), new)
            for cell, new in changes:
                if cell.table != "wiki_sections":  # they go with their page, and their index has no update trigger
                    _update(db, cell, new)
            for cell, _ in changes:
                _refresh_derived(db, cell)
            for cache in ("wording_vectors", "instruction_surveys"):
                db.execute(f"DELETE FROM {cache}")
            db.execute("INSERT OR REPLACE INTO notes VALUES (?, ?)", note)
    return len(changes)


def has_note(path: Path, name: str) -> bool:
    with closing(database_file.connect(path)) as db:
        return bool(db.execute("SELECT 1 FROM notes WHERE name = ? AND value != ''", (name,)).fetchone())


def _replaced(text: str, replacements: list[Replacement]) -> str:
    for start, end, new in reversed(replacements):
        text = text[:start] + new + text[end:]
    return text


def _cells(db: sqlite3.Connection) -> Iterator[_Cell]:
    query = (
        "SELECT name FROM sqlite_master WHERE type = 'table' AND name NOT GLOB '*_fts*' AND name NOT GLOB 'sqlite_*'"
    )
    for (table,) in db.execute(query).fetchall():
        about = db.execute("SELECT name, type, pk FROM pragma_table_info(?)", (table,)).fetchall()
        keys = [name for name, _, is_key in about if is_key] or ["rowid"]
        skipped = {*_PLACE_COLUMNS, *_SHORT_COLUMNS} - ({"state"} if table == "bookmarks" else set())
        columns = [name for name, kind, _ in about if kind in ("TEXT", "") and name not in skipped]
        if not columns or table in (*_PLACE_TABLES, *_LARGE_TABLES_WITHOUT_PROSE):
            continue
        for row in db.execute(f"SELECT {', '.join(map(_quoted, [*keys, *columns]))} FROM {table}"):
            for column, text in zip(columns, row[len(keys) :], strict=True):
                if text and isinstance(text, str):
                    yield _Cell(table, column, dict(zip(keys, row, strict=False)), text)


def _decoded(cell: _Cell) -> object:
    """What a tool printed or a user wrote stays one text, even if it is JSON."""
    if cell.text[0] in "[{" and cell.column not in ("text", "output", "quote", "value"):
        with suppress(ValueError, RecursionError):
            return json.loads(cell.text)
    return cell.text


def _strings(value: object) -> Iterator[str]:
    if isinstance(value, str):
        yield value
    elif isinstance(value, list | dict):
        for member in value.values() if isinstance(value, dict) else value:
            yield from _strings(member)


def _rewritten(cell: _Cell, find: Finder) -> str:
    def walk(value: object) -> object:
        if isinstance(value, dict):
            return {name: walk(member) for name, member in value.items()}
        if isinstance(value, list):
            return [walk(member) for member in value]
        return _replaced(value, find(value)) if isinstance(value, str) else value

    old = _decoded(cell)
    new = walk(old)
    if new == old:
        return cell.text
    return new if isinstance(new, str) else json.dumps(new)


def _update(db: sqlite3.Connection, cell: _Cell, new: str) -> None:
    """A row that has changed since it was read is left alone: whatever is written now has been redacted."""
    row = " AND ".join(f"{_quoted(name)} = ?" for name in [*cell.key, cell.column])
    query = f"UPDATE OR REPLACE {cell.table} SET {_quoted(cell.column)} = ? WHERE {row}"
    db.execute(query, (new, *cell.key.values(), cell.text))


def _move_passages(db: sqlite3.Connection, turn: _Cell, replacements: list[Replacement], new: str) -> None:
    """Keep each quote a verbatim part of its turn, and each forgotten passage at its place."""

    def moved(start: int, end: int) -> tuple[int, int]:
        growth = [(each, len(each.text) - (each.end - each.start)) for each in replacements]
        start = min([start, *(each.start for each in replacements if each.start < start < each.end)])
        end = max([end, *(each.end for each in replacements if each.start < end < each.end)])
        return (
            start + sum(more for each, more in growth if each.end <= start),
            end + sum(more for each, more in growth if each.end <= end),
        )

    turn_id = turn.key["id"]
    for memory_id, quote in db.execute(
        "SELECT memory_id, quote FROM evidence WHERE turn_id = ?", (turn_id,)
    ).fetchall():
        if (start := turn.text.find(quote)) >= 0:
            moved_quote = new[slice(*moved(start, start + len(quote)))]
            query = "UPDATE evidence SET quote = ? WHERE memory_id = ? AND turn_id = ?"
            db.execute(query, (moved_quote, memory_id, turn_id))
    if turn.column == "text":
        query = (
            "DELETE FROM forgotten_spans WHERE key = (SELECT key FROM turns WHERE id = ?) RETURNING key, start, length"
        )
        for key, start, length in db.execute(query, (turn_id,)).fetchall():
            start, end = moved(start, start + length)
            db.execute("INSERT OR IGNORE INTO forgotten_spans VALUES (?, ?, ?)", (key, start, end - start))


def _refresh_derived(db: sqlite3.Connection, cell: _Cell) -> None:
    """The keyword indexes follow by their triggers."""
    row_id = cell.key.get("id")
    if cell.table == "turns":
        for text, output, failed in db.execute(
            "SELECT text, output, failed FROM turns WHERE id = ?", (row_id,)
        ).fetchall():
            hidden = terms.hidden_terms(text) + error_terms(output, failed)
            db.execute("UPDATE turns SET terms = ? WHERE id = ?", (hidden, row_id))
        if db.execute("DELETE FROM turn_vectors WHERE turn_id = ?", (row_id,)).rowcount:
            db.execute("UPDATE tasks SET state = 'pending' WHERE job = ? AND subject = ?", (Job.EMBED, row_id))
    elif cell.table == "memories":
        query = "SELECT text, context, rationale FROM memories WHERE id = ?"
        for text, context, rationale in db.execute(query, (row_id,)).fetchall():
            hidden = f"{terms.hidden_terms(text)} {context} {rationale}".strip()
            db.execute("UPDATE memories SET terms = ? WHERE id = ?", (hidden, row_id))
    elif cell.table == "wiki_pages":  # it is read again from its file
        db.execute("DELETE FROM wiki_pages WHERE id = ?", (row_id,))
    elif cell.table == "wiki_sections":
        db.execute("DELETE FROM wiki_pages WHERE id = (SELECT page_id FROM wiki_sections WHERE id = ?)", (row_id,))


def _quoted(name: str) -> str:
    return name if name == "rowid" else f'"{name}"'
