"""The user's teams: their members as last seen, and the projects that are yet to be matched."""

import json
import time
from collections.abc import Mapping, Sequence

import msgspec

from memtui.errors import MemtuiError
from memtui.store.sharing.records import Member, Standing, Team, TeamProject, Wish
from memtui.store.tables import Tables


class Teams(Tables):
    def all(self, *, left_too: bool = False) -> list[Team]:
        rows = self._db.execute("SELECT * FROM teams WHERE ? OR standing != 'left' ORDER BY name", (left_too,))
        return [msgspec.convert(dict(row) | {"problems": json.loads(row["problems"])}, Team) for row in rows]

    def get(self, team_id: int) -> Team:
        if found := next((team for team in self.all(left_too=True) if team.id == team_id), None):
            return found
        raise MemtuiError("The store was restored to a time before that team. Join it again.")

    def join(self, name: str, url: str, member: str) -> Team:
        """A team that the user comes back to keeps its pinned keys, and what they rejected or forgot."""
        row = self._db.execute(
            "INSERT INTO teams (name, url, member, standing) VALUES (?1, ?2, ?3, 'member')"
            " ON CONFLICT DO UPDATE SET url = ?2, member = ?3, standing = 'member' RETURNING id",
            (name, url, member),
        ).fetchone()
        return self.get(row[0])

    def set_standing(self, team_id: int, standing: Standing) -> None:
        self._db.execute("UPDATE teams SET standing = ? WHERE id = ?", (standing, team_id))

    def note_sync(self, team_id: int, problems: Sequence[str], *, succeeded: bool) -> None:
        query = "UPDATE teams SET problems = ?, synced_at = max(synced_at, ?) WHERE id = ?"
        self._db.execute(query, (json.dumps(problems), time.time() * succeeded, team_id))

    def members(self, team_id: int) -> dict[str, Member]:
        """By name, former ones too: their keys stay pinned."""
        query = "SELECT name, key, listed_key, wish FROM team_members WHERE team_id = ? ORDER BY name"
        return {row[0]: Member(row[0], row[1], row[2], Wish(row[3])) for row in self._db.execute(query, (team_id,))}

    def save_member(self, team_id: int, member: Member) -> None:
        row = team_id, member.name, member.key, member.listed_key, member.wish
        self._db.execute("INSERT OR REPLACE INTO team_members VALUES (?, ?, ?, ?, ?)", row)

    def projects(self, team_id: int) -> list[TeamProject]:
        rows = self._db.execute("SELECT * FROM team_projects WHERE team_id = ? ORDER BY name, remote", (team_id,))
        return [TeamProject(*row) for row in rows]

    def set_waiting(self, team_id: int, counts: Mapping[tuple[str, str], int]) -> None:
        """`counts` is by a project's name and remote."""
        self._db.execute("UPDATE team_projects SET waiting = 0 WHERE team_id = ?", (team_id,))
        self._db.executemany(
            "INSERT INTO team_projects (team_id, name, remote, waiting) VALUES (?1, ?2, ?3, ?4)"
            " ON CONFLICT DO UPDATE SET waiting = ?4",
            [(team_id, name, remote, count) for (name, remote), count in counts.items()],
        )
        self._db.execute("DELETE FROM team_projects WHERE NOT waiting AND project_id IS NULL")

    def link(self, team_project_id: int, project_id: int) -> None:
        self._db.execute("UPDATE team_projects SET project_id = ? WHERE id = ?", (project_id, team_project_id))
