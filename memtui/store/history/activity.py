"""Counts over time, for the overview."""

from memtui.store.tables import Tables

_OF_PROJECT = "(:project IS NULL OR project_id = :project)"


class Activity(Tables):
    def prompts(self, project_id: int | None) -> dict[str, dict[int, int]]:
        """By agent, how many prompts the user wrote on each day since the epoch."""
        rows = self._db.execute(
            "SELECT agent, CAST(at / 86400 AS INTEGER), count(*) FROM sessions JOIN turns ON session_id = sessions.id"
            f" WHERE role = 'human' AND {_OF_PROJECT} GROUP BY 1, 2",
            {"project": project_id},
        )
        days: dict[str, dict[int, int]] = {}
        for agent, day, count in rows:
            days.setdefault(agent, {})[day] = count
        return days

    def deliveries(self, project_id: int | None, since: float) -> dict[int, int]:
        """How many items agents were given on each day."""
        query = f"SELECT CAST(at / 86400 AS INTEGER), count(*) FROM deliveries WHERE at >= :since AND {_OF_PROJECT}"
        return {
            row[0]: row[1] for row in self._db.execute(f"{query} GROUP BY 1", {"project": project_id, "since": since})
        }
