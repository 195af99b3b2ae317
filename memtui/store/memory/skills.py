"""Skills, with every version of each and the tool calls that they were learned from."""

import itertools
import sqlite3
import time
from collections.abc import Collection, Iterable

import msgspec

from memtui.errors import MemtuiError
from memtui.records import Evidence, Procedure, Role, Skill, Status
from memtui.store.tables import Tables

_SELECT = """
    SELECT skills.*, now.procedure, now.by_user, next.procedure AS proposal FROM skills
    JOIN skill_versions AS now ON now.skill_id = skills.id AND now.number = version
    LEFT JOIN skill_versions AS next ON next.skill_id = skills.id AND next.number = proposed
"""


class Skills(Tables):
    def get(self, skill_id: int) -> Skill:
        row = self._db.execute(f"{_SELECT} WHERE id = ?", (str(skill_id),)).fetchone()
        if row is None:
            raise MemtuiError(f"There is no Skill {skill_id}. See `memtui skills list --all-projects` for the ids.")
        return _skill(row)

    def of(self, project_id: int | None, statuses: Collection[Status] = tuple(Status)) -> list[Skill]:
        rows = self._db.execute(f"{_SELECT} WHERE ?1 IS NULL OR project_id = ?1 ORDER BY id DESC", (project_id,))
        return [_skill(row) for row in rows if row["status"] in statuses]

    def deliverable(self, project_id: int | None) -> list[Skill]:
        return [skill for skill in self.of(project_id, [Status.APPROVED]) if not skill.stale]

    def add(self, project_id: int, procedure: Procedure) -> int:
        query = "INSERT INTO skills (project_id, status, version) VALUES (?, 'pending', 1) RETURNING id"
        skill_id = int(self._db.execute(query, (project_id,)).fetchone()[0])
        self.add_version(skill_id, procedure, by_user=False)
        return skill_id

    def add_version(self, skill_id: int, procedure: Procedure, *, by_user: bool) -> int:
        """Returns its number. It is not yet in force."""
        row = self._db.execute(
            "INSERT INTO skill_versions SELECT ?1, coalesce(max(number), 0) + 1, ?2, ?3, ?4 FROM skill_versions"
            " WHERE skill_id = ?1 RETURNING number",
            (skill_id, time.time(), by_user, msgspec.json.encode(procedure).decode()),
        ).fetchone()
        return int(row[0])

    def propose(self, skill_id: int, procedure: Procedure) -> None:
        number = self.add_version(skill_id, procedure, by_user=False)
        self._db.execute("UPDATE skills SET proposed = ? WHERE id = ?", (number, skill_id))

    def update(self, skill: Skill, change_id: int) -> None:
        self._overwrite(
            change_id, "skills", [skill.id], status=skill.status, version=skill.version, proposed=skill.proposed
        )

    def set_stale(self, skill_id: int, reason: str) -> None:
        self._db.execute("UPDATE skills SET stale = ?1 WHERE id = ?2 AND stale != ?1", (reason, skill_id))

    def versions(self, skill_id: int) -> list[Procedure]:
        """Every version, proposed or approved, oldest first."""
        rows = self._db.execute("SELECT procedure FROM skill_versions WHERE skill_id = ? ORDER BY number", (skill_id,))
        return [_procedure(row[0]) for row in rows]

    def add_evidence(self, skill_id: int, turn_ids: Iterable[int]) -> None:
        self._db.executemany("INSERT OR IGNORE INTO skill_evidence VALUES (?, ?)", [(skill_id, t) for t in turn_ids])

    def evidence(self, skill_id: int) -> list[Evidence]:
        """The request and the calls of each run in order, the latest run first."""
        rows = self._db.execute(
            "SELECT turn_id, text, role, at, session_id, native_id, agent FROM skill_evidence"
            " JOIN turns ON turns.id = turn_id JOIN sessions ON sessions.id = session_id"
            " WHERE skill_id = ? ORDER BY ended_at DESC, turn_id",
            (skill_id,),
        )
        return [Evidence(turn_id, text, Role(role), *rest) for turn_id, text, role, *rest in rows]

    def requests_and_calls(self, session_id: int, most_calls: int) -> list[int]:
        """The ids of the user's messages in a session, each followed by the last `most_calls` tool calls after it."""
        own = "FROM turns WHERE session_id = ? AND NOT delegated"
        query = f"SELECT id {own} AND role IN ('human', 'aside', 'answer') ORDER BY id"
        requests = [row[0] for row in self._db.execute(query, (session_id,))]
        query = f"SELECT id {own} AND role = 'tool' AND id > ? AND id < ? ORDER BY id DESC LIMIT ?"
        calls = []
        for start, end in itertools.pairwise([0, *requests, 2**62]):
            calls += [row[0] for row in self._db.execute(query, (session_id, start, end, most_calls))]
        return sorted(requests + calls)

    def forgotten_calls(self, project_id: int) -> set[int]:
        """The turns that a forgotten Skill of the project was learned from."""
        query = (
            "SELECT turns.id FROM forgotten_calls CROSS JOIN turns USING (key)"
            " JOIN sessions ON sessions.id = session_id WHERE project_id = ?"
        )
        return {row[0] for row in self._db.execute(query, (project_id,))}


def _procedure(text: str) -> Procedure:
    return msgspec.json.decode(text, type=Procedure)


def _skill(row: sqlite3.Row) -> Skill:
    return Skill(
        id=row["id"],
        project_id=row["project_id"],
        status=Status(row["status"]),
        version=row["version"],
        procedure=_procedure(row["procedure"]),
        edited=bool(row["by_user"]),
        proposed=row["proposed"],
        proposal=_procedure(row["proposal"]) if row["proposal"] else None,
        stale=row["stale"],
    )
