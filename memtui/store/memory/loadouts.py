"""Loadouts, their entries, and the agents and roles that they are bound to."""

from collections.abc import Sequence

from memtui.core import loadouts
from memtui.core.loadouts import Loadout
from memtui.errors import MemtuiError
from memtui.store.tables import Tables


class Loadouts(Tables):
    def get(self, loadout_id: int) -> Loadout:
        """With no such loadout, the one that holds everything."""
        return loadouts.numbered(self._db, loadout_id)

    def bound(self, agent: str, *roles: str) -> Loadout:
        return loadouts.bound(self._db, agent, *roles)

    def all(self) -> list[Loadout]:
        return [self.get(row[0]) for row in self._db.execute("SELECT id FROM loadouts WHERE kept ORDER BY name")]

    def named(self, name: str) -> Loadout:
        if found := next((each for each in self.all() if each.name == name.strip().lower()), None):
            return found
        raise MemtuiError(f"There is no loadout {name!r}. See `memtui loadouts list` for the names.")

    def bindings(self) -> dict[str, int]:
        """Loadout ids by holder."""
        rows = self._db.execute("SELECT holder, loadout_id FROM bindings WHERE loadout_id ORDER BY holder")
        return {row[0]: row[1] for row in rows}

    def add(self, name: str, change_id: int) -> int:
        loadout_id = int(self._db.execute("INSERT INTO loadouts (name) VALUES (?) RETURNING id", (name,)).fetchone()[0])
        self.update(loadout_id, change_id, kept=True)
        return loadout_id

    def update(self, loadout_id: int, change_id: int, **values: object) -> None:
        self._overwrite(change_id, "loadouts", [loadout_id], **values)

    def set_priority(self, loadout_id: int, keys: Sequence[str], priority: int | None, change_id: int) -> None:
        """None removes the entries."""
        query = "INSERT INTO loadout_assets VALUES (NULL, ?, ?, NULL) ON CONFLICT DO UPDATE SET key = key RETURNING id"
        ids = [self._db.execute(query, (loadout_id, key)).fetchone()[0] for key in keys]
        self._overwrite(change_id, "loadout_assets", ids, priority=priority)

    def bind(self, holders: Sequence[str], loadout_id: int | None, change_id: int) -> None:
        query = "INSERT INTO bindings (holder) VALUES (?) ON CONFLICT DO UPDATE SET holder = holder RETURNING id"
        ids = [self._db.execute(query, (holder,)).fetchone()[0] for holder in holders]
        self._overwrite(change_id, "bindings", ids, loadout_id=loadout_id)
