"""Memories, with their evidence, their links and their versions. Every write queues the work that follows from it."""

import json
import time
from collections.abc import Collection, Mapping, Sequence
from dataclasses import asdict, fields
from functools import lru_cache
from typing import Any

from memtui.core import terms
from memtui.core.deliverable import DELIVERABLE, IN_REACH
from memtui.core.loadouts import EVERYTHING, Loadout
from memtui.errors import MemtuiError
from memtui.records import Evidence, Job, Kind, Link, Memory, Origin, Relation, Role, Scope, Status, Version
from memtui.store.tables import Tables
from memtui.store.tasks import Tasks

_VERSIONED = "status, scope, kind, text, context, rationale, alternative, trigger"
_FIELDS = [field.name for field in fields(Memory)]  # the last, `times`, is no column
_SELECT = (
    f"SELECT m.{', m.'.join(_FIELDS[:-1])}, (SELECT count(*) FROM evidence WHERE memory_id = m.id) FROM memories AS m"
)
_IN_SCOPE = f"{IN_REACH} AND m.status IN (SELECT value FROM json_each(:statuses))"
_WAITING = f"{IN_REACH} AND (status = 'pending' OR (status = 'approved' AND stale != ''))"
_NOT_FOLDED = "(status != 'pending' OR confidence > 0)"
_LARGEST_ID = 2**63 - 1


class Memories(Tables):
    def get(self, memory_id: int) -> Memory:
        row = self._db.execute(f"{_SELECT} WHERE id = ?", (min(abs(memory_id), _LARGEST_ID),)).fetchone()
        if row is None or row["id"] != memory_id:
            raise MemtuiError(f"There is no memory {memory_id}. See `memtui list --all-projects` for the ids.")
        return _memory(*row)

    def many(self, ids: Sequence[int]) -> list[Memory]:
        """The memories that still exist, in the order of `ids`."""
        query = f"{_SELECT} JOIN json_each(?) AS wanted ON wanted.value = m.id ORDER BY wanted.key"
        return [_memory(*row) for row in self._db.execute(query, (json.dumps(list(ids)),))]

    def of(self, project_id: int | None, statuses: Collection[Status] = tuple(Status)) -> list[Memory]:
        """A project's memories and the global ones, or with None everyone's, the last said first."""
        query = f"{_SELECT} WHERE {_IN_SCOPE} ORDER BY said_at DESC, id DESC"
        rows = self._db.execute(query, {"project": project_id, "statuses": json.dumps(list(statuses))})
        return [_memory(*row) for row in rows]

    def ids(self, project_id: int | None, statuses: Collection[Status]) -> list[int]:
        """The ids of what `of` returns. For thousands of memories this is much faster."""
        query = f"SELECT id FROM memories AS m WHERE {_IN_SCOPE} ORDER BY said_at DESC, id DESC"
        return [
            row[0] for row in self._db.execute(query, {"project": project_id, "statuses": json.dumps(list(statuses))})
        ]

    def deliverable(self, project_id: int | None, loadout: Loadout = EVERYTHING) -> list[Memory]:
        """What an agent may be given: approved, still true of the code, and in its loadout."""
        query = f"{_SELECT} WHERE {DELIVERABLE} ORDER BY said_at DESC, id DESC"
        memories = [_memory(*row) for row in self._db.execute(query, {"project": project_id})]
        return [memory for memory in memories if loadout.of_memory(memory.id, memory.kind)]

    def personal(self, project_id: int | None) -> list[Memory]:
        """The deliverable ones that are about the user: what holds everywhere, and preferences."""
        about = "(scope = 'global' OR kind = 'preference')"
        query = f"{_SELECT} WHERE {DELIVERABLE} AND {about}"
        return [_memory(*row) for row in self._db.execute(query, {"project": project_id})]

    def waiting(self, project_id: int | None) -> list[Memory]:
        """Proposals, and approved memories that have gone stale."""
        rows = self._db.execute(f"{_SELECT} WHERE {_WAITING} ORDER BY id DESC", {"project": project_id})
        return [_memory(*row) for row in rows]

    def count_by_project(self, status: Status) -> dict[int, int]:
        query = f"SELECT project_id, count(*) FROM memories WHERE status = ? AND {_NOT_FOLDED} GROUP BY project_id"
        return {row[0]: row[1] for row in self._db.execute(query, (status,))}

    def count_waiting(self, project_id: int | None) -> int:
        query = f"SELECT count(*) FROM memories AS m WHERE {_WAITING} AND {_NOT_FOLDED}"
        return int(self._db.execute(query, {"project": project_id}).fetchone()[0])

    def matching(
        self, text: str, project_id: int | None, statuses: Collection[Status], *, typing: bool = False
    ) -> dict[int, float]:
        """BM25 scores by memory id, the best first."""
        if not (query := terms.match_any(text, typing=typing)):
            return {}
        rows = self._db.execute(
            "SELECT m.id, -rank FROM memories_fts JOIN memories AS m ON m.id = memories_fts.rowid"
            f" WHERE memories_fts MATCH :query AND {_IN_SCOPE} ORDER BY rank",
            {"query": query, "project": project_id, "statuses": json.dumps(list(statuses))},
        )
        return {row[0]: row[1] for row in rows}

    def add(self, memory: Memory, change_id: int | None = None) -> Memory:
        row = self._db.execute(
            f"""
            INSERT INTO memories (project_id, origin, said_at, confidence, version, stale, terms, {_VERSIONED})
            VALUES (
                :project_id, :origin, :said_at, :confidence, 1, :stale, :terms,
                :status, :scope, :kind, :text, :context, :rationale, :alternative, :trigger
            ) RETURNING id
            """,
            _columns(memory),
        ).fetchone()
        return self._written(row[0], change_id, needs_comparing=True)

    def save(self, memory: Memory, change_id: int | None) -> Memory:
        """Make `memory` the next version."""
        old = self.get(memory.id)
        self._db.execute(
            f"""
            UPDATE memories SET version = version + 1, terms = :terms, ({_VERSIONED}) =
                (:status, :scope, :kind, :text, :context, :rationale, :alternative, :trigger)
            WHERE id = :id
            """,
            _columns(memory),
        )
        return self._written(memory.id, change_id, needs_comparing=(memory.text, memory.scope) != (old.text, old.scope))

    def set_status(self, ids: Collection[int], status: Status, change_id: int) -> None:
        """Like `save` for each memory whose status differs, but quick enough to hold the lock for thousands."""
        changed = self._db.execute(
            "UPDATE memories SET status = ?2, version = version + 1"
            " WHERE id IN (SELECT value FROM json_each(?1)) AND status != ?2 RETURNING id, project_id",
            (json.dumps(list(ids)), status),
        ).fetchall()
        self._keep_versions([row["id"] for row in changed], change_id)
        for project_id in {row["project_id"] for row in changed}:
            Tasks(self._db).queue(Job.LAYERS, project_id)

    def statuses_before(self, versions: Mapping[int, int]) -> dict[int, Status]:
        """By memory id, the status before the given version, for those of which nothing else has changed since."""
        same = " AND ".join(f"m.{name} = v.{name}" for name in _VERSIONED.split(", ") if name != "status")
        rows = self._db.execute(
            "SELECT m.id, v.status FROM json_each(?) AS given"
            " CROSS JOIN memories AS m ON m.id = CAST(given.key AS INTEGER)"
            f" CROSS JOIN versions AS v ON v.memory_id = m.id AND v.number = given.value - 1 WHERE {same}",
            (json.dumps(versions),),
        )
        return {row[0]: Status(row[1]) for row in rows}

    def delete(self, *ids: int) -> None:
        query = "DELETE FROM memories WHERE id IN (SELECT value FROM json_each(?)) RETURNING project_id"
        for project_id in {row[0] for row in self._db.execute(query, (json.dumps(ids),))}:
            Tasks(self._db).queue(Job.LAYERS, project_id)

    def set_stale(self, memory_id: int, reason: str) -> None:
        """Set or clear the stale mark. It makes no version, because it follows the code and clears by itself."""
        self._db.execute("UPDATE memories SET stale = ?1 WHERE id = ?2 AND stale != ?1", (reason, memory_id))

    def versions(self, memory_id: int) -> list[Version]:
        rows = self._db.execute(
            "SELECT number, versions.at, coalesce(label, 'Proposed'), text, kind, scope, status FROM versions"
            " LEFT JOIN changes ON changes.id = change_id WHERE memory_id = ? ORDER BY number",
            (memory_id,),
        )
        return [Version(row[0], row[1], row[2], row[3], Kind(row[4]), Scope(row[5]), Status(row[6])) for row in rows]

    def as_of(self, memory_id: int, version: int) -> Memory:
        query = f"SELECT {_VERSIONED} FROM versions WHERE memory_id = ? AND number = ?"
        then = self._db.execute(query, (memory_id, version)).fetchone()
        return _memory(*(asdict(self.get(memory_id)) | dict(then)).values())

    def add_evidence(self, memory_id: int, turn_id: int, quote: str) -> None:
        """Tie a memory to words of a turn. A quote that is not in the turn is refused."""
        turn = self._db.execute("SELECT text, output, at FROM turns WHERE id = ?", (turn_id,)).fetchone()
        if not quote or turn is None or (quote not in turn["text"] and quote not in turn["output"]):
            raise MemtuiError("That passage is not in the turn. Select it again.")
        self._db.execute("INSERT OR IGNORE INTO evidence VALUES (?, ?, ?)", (memory_id, turn_id, quote))
        self._db.execute("UPDATE memories SET said_at = max(said_at, ?) WHERE id = ?", (turn["at"], memory_id))

    def evidence(self, memory_id: int) -> list[Evidence]:
        """The newest first."""
        rows = self._db.execute(
            """
            SELECT turn_id, quote, role, at, session_id, native_id AS session, agent FROM evidence
            JOIN turns ON turns.id = turn_id JOIN sessions ON sessions.id = session_id
            WHERE memory_id = ? ORDER BY at DESC, turn_id DESC
            """,
            (memory_id,),
        )
        return [Evidence(turn_id, quote, Role(role), *rest) for turn_id, quote, role, *rest in rows]

    def quoting(self, quotes: Mapping[int, str], origin: Origin) -> int | None:
        """The memory that already quotes one of these passages. Never an observed one: a call shows several facts."""
        for turn_id, quote in {} if origin is Origin.OBSERVED else quotes.items():
            query = "SELECT memory_id FROM evidence WHERE turn_id = ?1 AND (instr(quote, ?2) OR instr(?2, quote))"
            if row := self._db.execute(query, (turn_id, quote)).fetchone():
                return int(row[0])
        return None

    def quotes_in(self, session_id: int) -> dict[int, list[str]]:
        """By turn id, the passages of a session that living memories quote."""
        rows = self._db.execute(
            "SELECT turn_id, quote FROM turns JOIN evidence ON turn_id = turns.id"
            " JOIN memories AS m ON m.id = memory_id WHERE session_id = ? AND status IN ('pending', 'approved')",
            (session_id,),
        )
        quotes: dict[int, list[str]] = {}
        for turn_id, quote in rows:
            quotes.setdefault(turn_id, []).append(quote)
        return quotes

    def relink(self, memory_id: int, links: Sequence[Link]) -> None:
        """Replace a memory's suggested links. Links to superseded memories are history, and are kept."""
        self._db.execute(
            "DELETE FROM links WHERE (newer = ?1 OR older = ?1)"
            " AND older NOT IN (SELECT id FROM memories WHERE status = 'superseded')",
            (memory_id,),
        )
        self._db.executemany("INSERT OR REPLACE INTO links VALUES (:newer, :older, :relation)", map(asdict, links))

    def links(self, memory_id: int) -> list[Link]:
        """The links from this memory to earlier ones, and from later ones to it."""
        rows = self._db.execute("SELECT * FROM links WHERE newer = ?1 OR older = ?1", (memory_id,))
        return [Link(newer, older, Relation(relation)) for newer, older, relation in rows]

    def _keep_versions(self, ids: list[int], change_id: int | None) -> None:
        self._db.execute(
            f"INSERT INTO versions (memory_id, number, change_id, at, {_VERSIONED})"
            f" SELECT id, version, ?, ?, {_VERSIONED} FROM memories WHERE id IN (SELECT value FROM json_each(?))",
            (change_id, time.time(), json.dumps(ids)),
        )

    def _written(self, memory_id: int, change_id: int | None, *, needs_comparing: bool) -> Memory:
        """Keep the row as a version, and queue the layers and, for a new wording, the search for repeats."""
        self._keep_versions([memory_id], change_id)
        memory, tasks = self.get(memory_id), Tasks(self._db)
        tasks.queue(Job.LAYERS, memory.project_id)
        if needs_comparing:
            tasks.queue(Job.RELATE, memory_id)
            tasks.queue(Job.INSTRUCTIONS, memory.project_id)
        return memory


def _columns(memory: Memory) -> dict[str, object]:
    return asdict(memory) | {"terms": f"{terms.hidden_terms(memory.text)} {memory.context} {memory.rationale}".strip()}


@lru_cache(maxsize=2**14)  # lists of thousands are read again after each act, with one row changed
def _memory(
    text: str, kind: str, project_id: int, origin: str, at: float, status: str, scope: str, *rest: Any
) -> Memory:
    return Memory(text, Kind(kind), project_id, Origin(origin), at, Status(status), Scope(scope), *rest)
