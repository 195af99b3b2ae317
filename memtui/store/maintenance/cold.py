"""The cold tier: old turns without their vectors and tool output. And how much room each layer takes."""

import json
from collections.abc import Sequence

from memtui.records import Job
from memtui.store.tables import Tables

_QUOTED = "SELECT turn_id FROM evidence UNION ALL SELECT turn_id FROM skill_evidence"
_FAILED = "SELECT turn_id FROM steps WHERE failed"
_LAYERS = {
    "memories": ("memories", "versions", "evidence", "links", "skill", "edits", "steps", "mentions", "wording"),
    "keywords": ("turns_fts",),
    "turns": ("turns", "sessions"),
    "vectors": ("turn_vectors",),
    "code": ("code_",),
    "wiki": ("wiki",),
}  # each with how the names of its tables begin


class Cold(Tables):
    def count(self) -> int:
        return int(self._db.execute("SELECT count(*) FROM cold_turns").fetchone()[0])

    def candidates(self, before: float) -> list[tuple[int, int]]:
        """The warm turns that nothing quotes, the oldest first, each with the bytes that cooling it frees."""
        rows = self._db.execute(
            f"""
            SELECT turns.id, length(CAST(output AS BLOB)) + coalesce(length(vector), 0)
            FROM turns LEFT JOIN turn_vectors ON turn_id = turns.id
            WHERE turns.at < ? AND turns.id NOT IN cold_turns AND turns.id NOT IN ({_QUOTED}) ORDER BY turns.at
            """,
            (before,),
        )
        return [(row[0], row[1]) for row in rows]

    def cool(self, turn_ids: Sequence[int]) -> int:
        """Drop these turns' vectors and output, except any that became evidence meanwhile. Returns how many changed."""
        rows = self._db.execute(
            "INSERT OR IGNORE INTO cold_turns SELECT id FROM turns"
            f" WHERE id IN (SELECT value FROM json_each(?)) AND id NOT IN ({_QUOTED}) RETURNING turn_id",
            (json.dumps(list(turn_ids)),),
        ).fetchall()
        chosen, given = "IN (SELECT value FROM json_each(?))", (json.dumps([row[0] for row in rows]),)
        # Of `pytest | tail`, only the output says that it failed.
        self._db.execute(f"UPDATE turns SET failed = 1 WHERE id IN ({_FAILED} AND turn_id {chosen})", given)
        self._db.execute(f"UPDATE turns SET output = '' WHERE id {chosen} AND output != ''", given)
        self._db.execute(f"DELETE FROM turn_vectors WHERE turn_id {chosen}", given)
        self._db.execute(f"DELETE FROM tasks WHERE job = '{Job.EMBED}' AND subject {chosen}", given)
        return len(rows)

    def bytes_by_layer(self) -> dict[str, int]:
        """The size of each layer's values, without indexes. It scans the file, as not every SQLite has `dbstat`."""
        sizes = dict.fromkeys(("turns", "cold_turns", "tool_output", *_LAYERS), 0)
        query = "SELECT name FROM sqlite_master WHERE type = 'table' AND sql NOT LIKE 'CREATE VIRTUAL%'"
        for (table,) in self._db.execute(query).fetchall():
            if table == "turns":
                sizes["turns"] += self._bytes(table, "id NOT IN cold_turns", but="output")
                sizes["cold_turns"] = self._bytes(table, "id IN cold_turns")
            elif layer := next((name for name, starts in _LAYERS.items() if table.startswith(starts)), None):
                sizes[layer] += self._bytes(table)
        sizes["tool_output"] = int(
            self._db.execute("SELECT total(length(CAST(output AS BLOB))) FROM turns").fetchone()[0]
        )
        return sizes

    def _bytes(self, table: str, where: str = "TRUE", but: str = "") -> int:
        columns = self._db.execute("SELECT name, type FROM pragma_table_info(?) WHERE name != ?", (table, but))
        lengths = [
            f'total(length(CAST("{name}" AS BLOB)))' for name, kind in columns if kind not in ("INTEGER", "REAL")
        ]
        query = f"SELECT {' + '.join(lengths)} FROM {table} WHERE {where}"
        return int(self._db.execute(query).fetchone()[0]) if lengths else 0
