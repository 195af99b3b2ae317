"""The hook's own few queries on the store: which memories may be given, and the record of what was."""

import json
import sqlite3
import time

from memtui.core import loadouts, locations, repository
from memtui.core.asset_keys import memory_key
from memtui.core.deliverable import DELIVERABLE, attributed, worded
from memtui.core.dialects import Event
from memtui.hook.context import Context

# The channels through which a hook delivers.
START, PROMPT, NOTE, HOLD, BLOCK = "start", "prompt", "note", "trigger", "block"

_BUSY_SECONDS = 0.25
_DELIVERABLE = f"{DELIVERABLE} AND priority(id, kind)"


class Ledger:
    def __init__(self, event: Event, context: Context) -> None:
        self._db = sqlite3.connect(locations.database(), timeout=_BUSY_SECONDS, isolation_level=None)
        self._event, self.context = event, context
        places = repository.places(event.project_folder)
        self.project_id = repository.find_project(self._db, places) or 0  # 0 has only global memories
        self.loadout = loadouts.bound(self._db, event.agent, *event.roles)
        self._db.create_function("priority", 2, self.loadout.of_memory)
        if context.is_new:
            self._recall_deliveries()

    def close(self) -> None:
        """Record the deliveries. If the store is locked, a later hook of this context does."""
        try:
            if self.context.unrecorded:
                self._db.executescript("PRAGMA synchronous = NORMAL; BEGIN IMMEDIATE")
                self._db.executemany(
                    "INSERT INTO deliveries (at, agent, context, project_id, channel, item, why)"
                    " VALUES (?, ?, ?, ?, ?, ?, ?)",
                    [row for row in self.context.unrecorded if self._still_exists(str(row[5]))],
                )
                self._db.commit()
                self.context.unrecorded = []
        except sqlite3.OperationalError:
            return
        finally:
            self._db.close()

    def deliver(self, channel: str, reasons: dict[str, str]) -> None:
        """Count these items as given. `reasons` maps each item's key to why."""
        event, context = self._event, self.context
        for item, why in reasons.items():
            context.unrecorded.append([time.time(), event.agent, event.context, self.project_id, channel, item, why])
            if item not in context.given:
                context.given.append(item)

    def triggers(self) -> list[tuple[int, str, str]]:
        """(memory id, trigger, origin), the last said first."""
        query = f"SELECT id, trigger, origin FROM memories WHERE trigger != '' AND {_DELIVERABLE} ORDER BY said_at DESC"
        return self._db.execute(query, {"project": self.project_id}).fetchall()

    def wordings(self, ids: list[int]) -> dict[int, str]:
        """The wording of those memories that may be delivered here: by priority, and then in the given order."""
        rows = self._db.execute(
            "SELECT id, origin, text, kind, said_at, rationale, alternative"
            " FROM (SELECT key AS place, value AS wanted FROM json_each(:ids)) JOIN memories ON id = wanted"
            f" WHERE {_DELIVERABLE} ORDER BY priority(id, kind) DESC, place",
            {"project": self.project_id, "ids": json.dumps(ids)},
        )
        return {memory_id: attributed(worded(*parts), origin) for memory_id, origin, *parts in rows}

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

    def known(self) -> set[str]:
        """The items that the context has: given by memtui, or loaded by the agent from its own instruction files."""
        query = "SELECT memory_id FROM already_loaded WHERE project_id = ? AND agent = ?"
        loaded = self._db.execute(query, (self.project_id, self._event.agent))
        return {*self.context.given, *(memory_key(row[0]) for row in loaded)}

    def _recall_deliveries(self) -> None:
        """For a session that is older than its context's file."""
        query = "SELECT item, channel FROM deliveries WHERE context = ? AND agent = ?"
        rows = self._db.execute(query, (self._event.context, self._event.agent)).fetchall()
        self.context.given = sorted({item for item, _ in rows})
        self.context.has_pack = any(channel == START for _, channel in rows)
        self.context.is_new = False

    def _still_exists(self, item: str) -> bool:
        """A row that waited for the lock may name a memory that was forgotten meanwhile."""
        kind, _, number = item.partition(":")
        return kind != "memory" or bool(self._db.execute("SELECT 1 FROM memories WHERE id = ?", (number,)).fetchone())
