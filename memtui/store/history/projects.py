"""Projects, and every path and remote that each has had."""

import json
import os
from collections.abc import Sequence

from memtui.core import repository
from memtui.errors import MemtuiError
from memtui.records import Project
from memtui.store.tables import Tables

# What follows a project into a merge. Whatever else names a project is rebuilt from these.
_OWNED = ("places", "sessions", "memories", "skills", "edits", "shared_items", "shared_pages", "team_projects")


class Projects(Tables):
    def get(self, project_id: int) -> Project:
        row = self._db.execute("SELECT id, name, path FROM projects WHERE id = ?", (project_id,)).fetchone()
        if row is None:
            raise MemtuiError(f"There is no project {project_id}. See `memtui projects` for the ids.")
        return Project(*row)

    def many(self, ids: Sequence[int]) -> list[Project]:
        """Those that still exist."""
        query = "SELECT id, name, path FROM projects WHERE id IN (SELECT value FROM json_each(?))"
        return [Project(*row) for row in self._db.execute(query, (json.dumps(ids),))]

    def in_use(self) -> list[Project]:
        """The projects with a session or an asset, the most recently active first."""
        rows = self._db.execute("""
            SELECT id, name, path FROM projects AS p
            WHERE id IN (SELECT project_id FROM sessions) OR id IN (SELECT project_id FROM memories)
                OR id IN (SELECT project_id FROM skills) OR id IN (SELECT project_id FROM shared_pages)
            ORDER BY (SELECT max(ended_at) FROM sessions WHERE project_id = p.id) DESC, id
        """)
        return [Project(*row) for row in rows]

    def find(self, places: dict[str, str]) -> Project | None:
        project_id = repository.find_project(self._db, places)
        return self.get(project_id) if project_id else None

    def all(self) -> list[Project]:
        return [Project(*row) for row in self._db.execute("SELECT id, name, path FROM projects ORDER BY id")]

    def places(self, project_id: int, kind: str) -> list[str]:
        """The latest first."""
        query = "SELECT value FROM places WHERE project_id = ? AND kind = ? ORDER BY id DESC"
        return [row[0] for row in self._db.execute(query, (project_id, kind))]

    def knows(self, project: Project, places: dict[str, str]) -> bool:
        rows = self._db.execute("SELECT kind, value FROM places WHERE project_id = ?", (project.id,))
        return places.items() <= {tuple(row) for row in rows}

    def add(self, name: str, path: str) -> Project:
        row = self._db.execute("INSERT INTO projects (name, path) VALUES (?, ?) RETURNING id", (name, path)).fetchone()
        return Project(row[0], name, path)

    def seen_at(self, project: Project, places: dict[str, str], name: str, path: str) -> Project:
        """Note the places, and follow the project to `path` if its old folder is gone."""
        self._db.executemany(
            "INSERT INTO places (project_id, kind, value) VALUES (?, ?, ?)"
            " ON CONFLICT DO UPDATE SET project_id = excluded.project_id",
            [(project.id, kind, value) for kind, value in places.items()],
        )
        if os.path.isdir(path) and not os.path.isdir(project.path):
            self._db.execute("UPDATE projects SET name = ?, path = ? WHERE id = ?", (name, path, project.id))
        return self.get(project.id)

    def merge(self, project_id: int, into: int, change_id: int) -> None:
        # A page is shared by its path, at which the other project may have a document that was never shared.
        unlike = self._db.execute(
            """
            SELECT item_id FROM revisions JOIN shared_pages AS shared ON shared.id = page_id
            WHERE shared.project_id = ?1 AND shared.text = '' AND NOT is_twin AND NOT EXISTS (
                SELECT 1 FROM wiki_pages AS one JOIN wiki_pages AS other USING (path, text)
                WHERE (path, one.project_id, other.project_id) = (shared.path, ?1, ?2)
            )
            """,
            (project_id, into),
        )
        self._overwrite(change_id, "shared_items", [row[0] for row in unlike], visibility="private", readers="[]")
        for table in _OWNED:
            ids = [row[0] for row in self._db.execute(f"SELECT id FROM {table} WHERE project_id = ?", (project_id,))]
            self._overwrite(change_id, table, ids, project_id=into)
