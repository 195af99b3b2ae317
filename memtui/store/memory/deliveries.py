"""What was given to which agent, when and why; and the exported files that are kept current."""

import time
from collections.abc import Mapping
from dataclasses import astuple

from memtui.records import Delivery, KeptExport
from memtui.store.tables import Tables


class Deliveries(Tables):
    def record(self, agent: str, context: str, project_id: int, channel: str, items: Mapping[str, str]) -> None:
        """`items` maps each item's key, such as "memory:12", to the reason that it was given."""
        self._db.executemany(
            "INSERT INTO deliveries (at, agent, context, project_id, channel, item, why) VALUES (?, ?, ?, ?, ?, ?, ?)",
            [(time.time(), agent, context, project_id, channel, item, why) for item, why in items.items()],
        )

    def recent(self, project_id: int | None, limit: int, item: str | None = None) -> list[Delivery]:
        rows = self._db.execute(
            "SELECT at, agent, context, channel, item, why FROM deliveries"
            " WHERE (?1 IS NULL OR project_id = ?1) AND (?2 IS NULL OR item = ?2) ORDER BY id DESC LIMIT ?3",
            (project_id, item, limit),
        )
        return [Delivery(*row) for row in rows]

    def to_agent(self, agent: str, project_id: int | None, limit: int) -> list[Delivery]:
        rows = self._db.execute(
            "SELECT at, agent, context, channel, item, why FROM deliveries"
            " WHERE agent = ?1 AND (?2 IS NULL OR project_id = ?2) ORDER BY id DESC LIMIT ?3",
            (agent, project_id, limit),
        )
        return [Delivery(*row) for row in rows]

    def occasions(self, project_id: int | None, limit: int) -> dict[int, str]:
        """The latest turns that a trigger could have met, each with its session's folder."""
        rows = self._db.execute(
            "SELECT turns.id, cwd FROM turns JOIN sessions ON sessions.id = session_id"
            " WHERE (?1 IS NULL OR project_id = ?1) AND (role = 'human' OR action IN ('shell', 'edit', 'read'))"
            " ORDER BY at DESC, turns.id DESC LIMIT ?2",
            (project_id, limit),
        )
        return {row[0]: row[1] for row in rows}

    def kept_exports(self) -> list[KeptExport]:
        return [KeptExport(*row) for row in self._db.execute("SELECT * FROM kept_exports ORDER BY path")]

    def keep_export(self, export: KeptExport) -> None:
        self._db.execute("INSERT OR REPLACE INTO kept_exports VALUES (?, ?, ?, ?, ?, ?)", astuple(export))

    def release_export(self, path: str) -> bool:
        return self._db.execute("DELETE FROM kept_exports WHERE path = ?", (path,)).rowcount > 0
