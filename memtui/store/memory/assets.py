"""Memories, Skills, Wiki pages and CodeGraphs, seen alike."""

from typing import NamedTuple

from memtui.core.asset_keys import type_of
from memtui.store.tables import Tables

_SAID_AGAIN = """
    SELECT turn_id FROM evidence JOIN turns ON turns.id = turn_id
    WHERE memory_id = m.id AND role IN ('human', 'aside') AND at > first
"""
_EVERY = f"""
    SELECT 'memory:' || m.id AS key, m.project_id, text, iif(stale != '', 'stale', status), version, kind, said_at,
        coalesce(count, 0), coalesce(last, 0), iif(count, (SELECT count(*) FROM ({_SAID_AGAIN})), 0)
    FROM memories AS m LEFT JOIN usage ON (usage.project_id, usage.key) = (0, 'memory:' || m.id)
    WHERE :project IS NULL OR m.project_id = :project OR scope = 'global'
    UNION ALL
    SELECT other.*, coalesce(count, 0), coalesce(last, 0), 0 FROM (
        SELECT 'skill:' || id AS key, project_id, json_extract(procedure, '$.name'),
            iif(stale != '', 'stale', status), version, '', at
        FROM skills JOIN skill_versions ON skill_id = id AND number = version
        UNION ALL
        SELECT 'wiki:' || path, project_id, title, 'indexed', version, '', 0
        FROM wiki_pages WHERE skipped = '' AND format != 'data'
        UNION ALL
        SELECT 'code', id, 'CodeGraph of ' || name, 'indexed', revision, '', 0
        FROM code_roots JOIN projects ON id = project_id
    ) AS other
    LEFT JOIN usage ON (usage.project_id, usage.key) = (iif(other.key GLOB 'skill:*', 0, other.project_id), other.key)
    WHERE :project IS NULL OR other.project_id = :project
"""


class Asset(NamedTuple):
    key: str  # "memory:12", "skill:3", and within its project "wiki:docs/api.md" or "code"
    project_id: int
    title: str
    status: str
    version: int
    kind: str  # a memory's
    at: float  # when it was said or made, if that is known
    uses: int
    last_used: float
    said_again: int  # since it was first delivered

    @property
    def type(self) -> str:
        return type_of(self.key)

    @property
    def number(self) -> int:
        """A memory's or a Skill's id."""
        return int(self.key.partition(":")[2])


class AssetVersion(NamedTuple):
    """One version of an asset, as lines that can be compared."""

    number: int
    at: float
    change: str
    text: str


class Assets(Tables):
    def of(self, project_id: int | None) -> list[Asset]:
        return list(map(Asset._make, self._db.execute(_EVERY, {"project": project_id})))

    def get(self, project_id: int, key: str) -> Asset | None:
        parameters = {"project": project_id, "key": key}
        row = self._db.execute(f"SELECT * FROM ({_EVERY}) WHERE key = :key", parameters).fetchone()
        return Asset._make(row) if row else None

    def skill_changes(self, skill_id: int) -> list[tuple[float, bool]]:
        """When each version was made, and whether by the user."""
        query = "SELECT at, by_user FROM skill_versions WHERE skill_id = ? ORDER BY number"
        return [(row[0], bool(row[1])) for row in self._db.execute(query, (skill_id,))]

    def page_versions(self, project_id: int, path: str) -> list[AssetVersion]:
        """The last few, the present one last."""
        rows = self._db.execute(
            """
            WITH page AS (SELECT * FROM wiki_pages WHERE project_id = ? AND path = ?), texts AS (
                SELECT number, replaced_at, v.text FROM wiki_versions AS v JOIN page ON page.id = page_id
                UNION ALL SELECT version, NULL, text FROM page
            )
            SELECT number, lag(replaced_at, 1, 0) OVER (ORDER BY number), 'Read', text FROM texts ORDER BY number
            """,
            (project_id, path),
        )
        return list(map(AssetVersion._make, rows))

    def was_given(self, key: str, session: str, before: float) -> bool:
        query = "SELECT 1 FROM deliveries WHERE context = ? AND item = ? AND at <= ?"
        return self._db.execute(query, (session, key, before)).fetchone() is not None

    def use(self, key: str) -> tuple[int, float]:
        """How often a memory or a Skill was delivered, and when first."""
        row = self._db.execute("SELECT count, first FROM usage WHERE project_id = 0 AND key = ?", (key,)).fetchone()
        return (row[0], row[1]) if row else (0, 0.0)
