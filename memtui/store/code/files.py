"""The CodeGraph's tables: each project's files and commits. Symbols and anchors have modules of their own."""

import sqlite3
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import astuple

from memtui.store.code.anchors import Anchors
from memtui.store.code.records import CodeFile, Commit
from memtui.store.code.symbols import Symbols
from memtui.store.tables import Tables

_FILES = "SELECT id, path, language, size, stamp, digest, lines, skipped, broken FROM code_files WHERE project_id = ?"


class Code(Tables):
    def __init__(self, db: sqlite3.Connection) -> None:
        super().__init__(db)
        self.symbols = Symbols(db)
        self.anchors = Anchors(db)

    def root(self, project_id: int) -> str | None:
        """The folder that the project was last indexed from."""
        row = self._db.execute("SELECT path FROM code_roots WHERE project_id = ?", (project_id,)).fetchone()
        return row[0] if row else None

    def revision(self, project_id: int) -> int:
        """A number that rises whenever the project's index changes."""
        row = self._db.execute("SELECT revision FROM code_roots WHERE project_id = ?", (project_id,)).fetchone()
        return int(row[0]) if row else 0

    def begin(self, project_id: int, root: str, reader: int) -> None:
        """Start an indexing run: record the folder, and mark files parsed by another parser version as changed."""
        row = self._db.execute("SELECT path, reader FROM code_roots WHERE project_id = ?", (project_id,)).fetchone()
        if row is None or tuple(row) != (root, reader):
            if row and row["reader"] != reader:
                self._db.execute("UPDATE code_files SET stamp = '', digest = 0 WHERE project_id = ?", (project_id,))
            self._db.execute(
                "INSERT INTO code_roots VALUES (?1, ?2, ?3, 1) ON CONFLICT DO UPDATE SET path = ?2, reader = ?3",
                (project_id, root, reader),
            )

    def touch(self, project_id: int) -> None:
        self._db.execute("UPDATE code_roots SET revision = revision + 1 WHERE project_id = ?", (project_id,))

    def files(self, project_id: int) -> list[CodeFile]:
        return [_file(row) for row in self._db.execute(f"{_FILES} ORDER BY path", (project_id,))]

    def file(self, project_id: int, path: str) -> CodeFile | None:
        row = self._db.execute(f"{_FILES} AND path = ?", (project_id, path)).fetchone()
        return _file(row) if row else None

    def incomplete_files(self, project_id: int) -> list[CodeFile]:
        """The source files that were skipped, or parsed with syntax errors."""
        query = f"{_FILES} AND (skipped != '' OR broken) ORDER BY path"
        return [_file(row) for row in self._db.execute(query, (project_id,))]

    def unlisted(self, project_id: int) -> dict[str, str]:
        """By path, the submodules, links and other places whose contents are not among the files, and what each is."""
        query = "SELECT path, reason FROM code_unlisted WHERE project_id = ? ORDER BY path"
        return dict(map(tuple, self._db.execute(query, (project_id,))))

    def set_unlisted(self, project_id: int, reasons: Mapping[str, str]) -> None:
        self._db.execute("DELETE FROM code_unlisted WHERE project_id = ?", (project_id,))
        rows = [(project_id, path, reason) for path, reason in reasons.items()]
        self._db.executemany("INSERT INTO code_unlisted VALUES (?, ?, ?)", rows)

    def files_ending(self, project_id: int, ending: str) -> list[CodeFile]:
        query = f"{_FILES} AND substr(path, -length(?2)) = ?2 ORDER BY length(path), path"
        return [_file(row) for row in self._db.execute(query, (project_id, ending))]

    def replace_file(self, project_id: int, file: CodeFile) -> int:
        """Drop all that was known of the path, and return its new id."""
        self.remove_file(project_id, file.path)
        query = "INSERT INTO code_files VALUES (NULL, ?, ?, ?, ?, ?, ?, ?, ?, ?) RETURNING id"
        return int(self._db.execute(query, (project_id, *astuple(file)[1:])).fetchone()[0])

    def remove_file(self, project_id: int, path: str) -> None:
        self._db.execute("DELETE FROM code_files WHERE project_id = ? AND path = ?", (project_id, path))

    def restamp(self, file_id: int, stamp: str) -> None:
        self._db.execute("UPDATE code_files SET stamp = ? WHERE id = ?", (stamp, file_id))

    def set_facts(self, file_id: int, facts: bytes, provides: Iterable[str]) -> None:
        self._db.execute("INSERT INTO code_facts VALUES (?, ?)", (file_id, facts))
        self._db.execute("INSERT INTO code_keys VALUES (?, ?, NULL)", (file_id, "\n".join(provides)))

    def facts(self, file_id: int) -> bytes:
        return bytes(self._db.execute("SELECT facts FROM code_facts WHERE file_id = ?", (file_id,)).fetchone()[0])

    def keys(self, project_id: int) -> list[tuple[int, str, list[str], list[str] | None]]:
        """For each parsed file: its id, its path, the keys that it provides, and those that its edges depend on."""
        query = "SELECT id, path, provides, needs FROM code_files JOIN code_keys ON file_id = id WHERE project_id = ?"
        return [
            (file_id, path, provides.split("\n"), None if needs is None else needs.split("\n"))
            for file_id, path, provides, needs in self._db.execute(query, (project_id,))
        ]

    def has_unresolved(self, project_id: int) -> bool:
        query = "SELECT 1 FROM code_files JOIN code_keys ON file_id = id WHERE project_id = ? AND needs IS NULL"
        return self._db.execute(query, (project_id,)).fetchone() is not None

    def set_needs(self, file_id: int, needs: Iterable[str] | None) -> None:
        joined = None if needs is None else "\n".join(needs)
        self._db.execute("UPDATE code_keys SET needs = ? WHERE file_id = ?", (joined, file_id))

    def commits(self, project_id: int, limit: int = -1) -> list[Commit]:
        """The newest first."""
        query = "SELECT hash, at, subject, files FROM code_commits WHERE project_id = ? ORDER BY rowid LIMIT ?"
        rows = self._db.execute(query, (project_id, limit))
        return [Commit(row[0], row[1], row[2], tuple(filter(None, row[3].split("\n")))) for row in rows]

    def set_commits(self, project_id: int, commits: Sequence[Commit]) -> None:
        self._db.execute("DELETE FROM code_commits WHERE project_id = ?", (project_id,))
        self._db.executemany(
            "INSERT INTO code_commits VALUES (?, ?, ?, ?, ?)",
            [(project_id, commit.hash, commit.at, commit.subject, "\n".join(commit.files)) for commit in commits],
        )

    def checkouts(self, project_id: int) -> list[str]:
        """Every work tree that the project has had."""
        query = "SELECT value FROM places WHERE project_id = ? AND kind = 'checkout'"
        return [row[0] for row in self._db.execute(query, (project_id,))]

    def latest_folders(self, since: float) -> list[tuple[int, str]]:
        """The projects with a session since then, the most recent first, each with that session's folder."""
        query = "SELECT project_id, cwd, max(ended_at) AS at FROM sessions GROUP BY 1 HAVING at > ? ORDER BY at DESC"
        return [(row[0], row[1]) for row in self._db.execute(query, (since,))]

    def edited_paths(self, project_id: int, file_name: str) -> list[tuple[int, str, int, float, list[str]]]:
        """The edits that touch a file of this name: session, its folder, turn, time, and the paths as logged."""
        rows = self._db.execute(
            """
            SELECT session_id, cwd, turns.id, at, files FROM sessions JOIN turns INDEXED BY turns_that_edit
            ON session_id = sessions.id AND action = 'edit'
            WHERE project_id = ? AND instr(files, ?) AND failed IS NOT 1 ORDER BY at
            """,
            (project_id, file_name),
        )
        return [(row[0], row[1], row[2], row[3], row[4].split("\n")) for row in rows]

    def sessions_naming(self, name: str) -> set[int]:
        query = "SELECT DISTINCT session_id FROM turns_fts JOIN turns ON id = turns_fts.rowid WHERE turns_fts MATCH ?"
        phrase = name.replace('"', " ")
        return {row[0] for row in self._db.execute(query, (f'text : "{phrase}"',))}


def _file(row: sqlite3.Row) -> CodeFile:
    *columns, broken = row
    return CodeFile(*columns, broken=bool(broken))  # type: ignore[misc]
