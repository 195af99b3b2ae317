"""The hook's own few queries: what may be given in one context, and what has been."""

import json
import sqlite3
import time

from memtui.core import loadouts, locations, repository
from memtui.core.asset_keys import memory_key
from memtui.core.deliverable import DELIVERABLE, worded

TRIGGER = "trigger"

_BUSY_SECONDS = 1.0
_DELIVERABLE = f"{DELIVERABLE} AND priority(id, kind)"


class Ledger:
    def __init__(self, agent: str, context: str, folder: str, *roles: str) -> None:
        self._db = sqlite3.connect(locations.database(), timeout=_BUSY_SECONDS, isolation_level=None)
        self._agent, self._context = agent, context
        places = repository.places(folder)
        self.project_id = repository.find_project(self._db, places) or 0  # 0 has only global memories
        self.loadout = loadouts.bound(self._db, agent, *roles)
        self._db.create_function("priority", 2, self.loadout.of_memory)

    def close(self) -> None:
        self._db.close()

    def triggers(self) -> list[tuple[int, str]]:
        """(memory id, trigger), the last said first."""
        query = f"SELECT id, trigger FROM memories WHERE trigger != '' AND {_DELIVERABLE} ORDER BY said_at DESC"
        return self._db.execute(query, {"project": self.project_id}).fetchall()

    def wordings(self, ids: list[int]) -> dict[int, str]:
        """Of those that may be delivered here, whoever chose them: by priority, and then as given."""
        rows = self._db.execute(
            "SELECT id, text, kind, said_at, rationale, alternative"
            " FROM (SELECT key AS place, value AS wanted FROM json_each(:ids)) JOIN memories ON id = wanted"
            f" WHERE {_DELIVERABLE} ORDER BY priority(id, kind) DESC, place",
            {"project": self.project_id, "ids": json.dumps(ids)},
        )
        return {memory_id: worded(*parts) for memory_id, *parts in rows}

    def holders(self, words: list[str]) -> dict[str, list[int]]:
        """For each word, the memories that have it in some form."""
        query = (
            "SELECT id FROM memories WHERE id IN (SELECT rowid FROM memories_fts WHERE memories_fts MATCH :word)"
            f" AND {_DELIVERABLE}"
        )
        return {
            word: [row[0] for row in self._db.execute(query, {"project": self.project_id, "word": f'"{word}"'})]
            for word in words
        }

    def already_loaded(self) -> set[str]:
        """The items that this agent reads by itself, from its own instruction files."""
        query = "SELECT memory_id FROM already_loaded WHERE project_id = ? AND agent = ?"
        return {memory_key(row[0]) for row in self._db.execute(query, (self.project_id, self._agent))}

    def given(self, channel: str | None = None) -> set[str]:
        """The items delivered since the context was last emptied, through `channel` or through any."""
        rows = self._db.execute(
            "SELECT item FROM deliveries WHERE context = ?1 AND (?2 IS NULL OR channel = ?2)"
            " AND at >= coalesce((SELECT began FROM contexts WHERE context = ?1), 0)",
            (self._context, channel),
        )
        return {row[0] for row in rows}

    def claim(self, channel: str, reasons: dict[str, str]) -> list[str]:
        """Record the items that are new here, and return them. Of two hooks that run at once, only one gets each."""
        self._db.execute("PRAGMA synchronous = NORMAL")
        with self._db:
            self._db.execute("BEGIN IMMEDIATE")
            given = self.given(TRIGGER if channel == TRIGGER else None)
            new = [item for item in reasons if item not in given]
            self._db.executemany(
                "INSERT INTO deliveries (at, agent, context, project_id, channel, item, why)"
                " VALUES (?, ?, ?, ?, ?, ?, ?)",
                [(time.time(), self._agent, self._context, self.project_id, channel, i, reasons[i]) for i in new],
            )
        return new

    def emptied(self) -> None:
        """The agent compacted or cleared its context, so everything may be given again."""
        self._db.execute("INSERT OR REPLACE INTO contexts VALUES (?, ?, FALSE)", (self._context, time.time()))

    def is_briefed(self) -> bool | None:
        """Whether the context has had its pack; None if it is new."""
        row = self._db.execute("SELECT briefed FROM contexts WHERE context = ?", (self._context,)).fetchone()
        return bool(row[0]) if row else None

    def briefed(self) -> None:
        query = "INSERT INTO contexts VALUES (?, 0, TRUE) ON CONFLICT DO UPDATE SET briefed = TRUE"
        self._db.execute(query, (self._context,))
