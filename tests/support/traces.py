"""Looks for a word everywhere in memtui's home, knowing nothing of its tables or files."""

import sqlite3
import subprocess
import sys
from contextlib import closing

from memtui.store.maintenance import database_file

# In another process: closing a file that this one has open in SQLite would drop its locks.
_READ_FILES = """
import pathlib, sys
home, word = pathlib.Path(sys.argv[1]), sys.argv[2].encode()
for _ in range(100):
    try:
        found = [path for path in home.rglob("*") if path.is_file() and word in path.read_bytes().lower()]
    except FileNotFoundError:  # a sidecar renamed a draft, which must be read under its new name
        continue
    sys.exit(print(*(path.relative_to(home) for path in found), sep="\\n", end=""))
sys.exit("the files never came to rest")
"""


def traces_of(world, word):
    """Each "table.column" and each file that holds the word, in any case."""
    command = [sys.executable, "-c", _READ_FILES, world.data, word.lower()]
    found = set(subprocess.run(command, stdout=subprocess.PIPE, text=True, check=True).stdout.splitlines())
    with closing(sqlite3.connect(world.data / "memtui.db")) as db:
        for (table,) in db.execute("SELECT name FROM sqlite_master WHERE type = 'table'").fetchall():
            rows = db.execute(f"SELECT * FROM {table}")
            for row in rows:
                found |= {
                    f"{table}.{c[0]}"
                    for c, v in zip(rows.description, row, strict=True)
                    if word.lower() in str(v).lower()
                }
            if (
                table.endswith("_fts")
                and db.execute(f"SELECT 1 FROM {table} WHERE {table} MATCH ?", (f'"{word}"',)).fetchone()
            ):
                found.add(table)
        assert db.execute("PRAGMA foreign_key_check").fetchall() == []
    assert database_file.is_sound(world.data / "memtui.db", thorough=True)
    return found


def sql(path, statement, *values):
    with closing(sqlite3.connect(path, isolation_level=None)) as db:
        return db.execute(statement, values).fetchall()


def write_over(path, offset, data):
    code = "import sys; f = open(sys.argv[1], 'r+b'); f.seek(int(sys.argv[2])); f.write(sys.stdin.buffer.read())"
    subprocess.run([sys.executable, "-c", code, path, str(offset)], input=data, check=True)
