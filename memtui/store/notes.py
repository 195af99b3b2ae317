"""Small things that memtui notes for itself, such as an offer that the user declined."""

from memtui.store.tables import Tables


class Notes(Tables):
    def get(self, name: str) -> str:
        row = self._db.execute("SELECT value FROM notes WHERE name = ?", (name,)).fetchone()
        return str(row[0]) if row else ""

    def set(self, name: str, value: str) -> None:
        self._db.execute("INSERT OR REPLACE INTO notes VALUES (?, ?)", (name, value))
