"""Correcting which stored turns are the user's words, and withdrawing the proposals that rested on the others.

Nothing that the user has decided or edited changes. Call these within a transaction.
"""

import json
from collections.abc import Iterable, Sequence

from memtui.core import terms
from memtui.log_records import MOVED, NewTurn, Rewind
from memtui.records import Job, Role
from memtui.store.history.sessions import Sessions
from memtui.store.memory.memories import Memories
from memtui.store.tables import Tables, digest
from memtui.store.tasks import Tasks

_AMONG = "IN (SELECT value FROM json_each(?))"
_PROMPTS = "('human', 'aside', 'answer', 'program')"
# Proposals that claim to be the user's own words, and that the user has not touched.
_UNTOUCHED = (
    "SELECT id FROM memories WHERE status = 'pending' AND version = 1 AND origin IN ('said', 'accepted', 'repeated')"
)


class Attribution(Tables):
    def correct(self, agent: str, session_id: int, turns: Iterable[NewTurn]) -> None:
        """Update stored prompts that a reader now gives to another speaker, or gives without a wrapper."""
        prompts = [turn for turn in turns if turn.role.is_human or turn.role is Role.PROGRAM]
        by_key = {digest(f"{agent}:{turn.key}"): turn for turn in prompts}
        query = f"SELECT key, id, role, text FROM turns WHERE key {_AMONG} AND +session_id = ? AND role IN {_PROMPTS}"
        changed = []
        for key, turn_id, role, text in self._db.execute(query, (json.dumps(list(by_key)), session_id)).fetchall():
            turn = by_key[key]
            if role != turn.role:
                self._db.execute("UPDATE turns SET role = ? WHERE id = ?", (turn.role, turn_id))
            is_unwrapped = len(turn.text) < len(text) and self._unwrap(turn_id, turn.text)
            if role != turn.role or is_unwrapped:
                changed.append(turn_id)
        self._follow_up(session_id, changed)

    def disown(self, agent: str, session_id: int, keys: Sequence[str]) -> None:
        """Mark as a program's any of these turns that is stored as the user's."""
        if not keys:
            return
        rows = self._db.execute(
            f"UPDATE turns SET role = 'program' WHERE key {_AMONG} AND +session_id = ?"
            " AND role IN ('human', 'aside', 'answer') RETURNING id",
            (json.dumps([digest(f"{agent}:{key}") for key in keys]), session_id),
        ).fetchall()
        self._follow_up(session_id, [row[0] for row in rows])

    def rewind(self, agent: str, log_id: str, rewind: Rewind) -> None:
        """Mark a span of a log's turns as taken back, also where the session had moved to another repository."""
        rows = self._db.execute(
            """
            UPDATE turns SET rewound = 1 WHERE at >= :since AND at < :until AND NOT rewound AND session_id IN (
                SELECT id FROM sessions
                WHERE agent = :agent AND (native_id = :log OR substr(native_id, -length(:moved)) = :moved)
            ) RETURNING id, session_id
            """,
            {"since": rewind.since, "until": rewind.until, "agent": agent, "log": log_id, "moved": MOVED + log_id},
        ).fetchall()
        self._withdraw([row[0] for row in rows])
        for session_id in {row[1] for row in rows}:
            Tasks(self._db).queue(Job.DIGEST, session_id)

    def _unwrap(self, turn_id: int, text: str) -> bool:
        """Shorten a turn, unless that would lose a reviewed memory's quote or shift a forgotten passage."""
        cursor = self._db.execute(
            f"""
            UPDATE turns SET text = :text, terms = :terms WHERE id = :id
                AND key NOT IN (SELECT key FROM forgotten_spans)
                AND NOT EXISTS (
                    SELECT 1 FROM evidence
                    WHERE turn_id = :id AND NOT instr(:text, quote) AND memory_id NOT IN ({_UNTOUCHED})
                )
            """,
            {"id": turn_id, "text": text, "terms": terms.hidden_terms(text)},
        )
        return cursor.rowcount == 1

    def _follow_up(self, session_id: int, turn_ids: list[int]) -> None:
        if not turn_ids:
            return
        self._withdraw(turn_ids)
        self._db.execute("UPDATE sessions SET human_turns = 0, tool_calls = 0 WHERE id = ?", (session_id,))
        Sessions(self._db).count_turns(session_id, 0)
        tasks = Tasks(self._db)
        tasks.queue(Job.DIGEST, session_id)
        query = f"SELECT id, at FROM turns WHERE id {_AMONG} AND role != 'program' AND NOT rewound"
        for turn_id, at in self._db.execute(query, (json.dumps(turn_ids),)).fetchall():
            tasks.queue(Job.PROPOSE, turn_id, at)
            tasks.queue(Job.EMBED, turn_id, at)

    def _withdraw(self, turn_ids: list[int]) -> None:
        """Cancel the waiting work on these turns, and delete the untouched proposals that have no other evidence."""
        given = (json.dumps(turn_ids),)
        self._db.execute(
            f"DELETE FROM tasks WHERE job IN ('{Job.PROPOSE}', '{Job.LESSON}') AND subject {_AMONG}", given
        )
        query = f"DELETE FROM evidence WHERE turn_id {_AMONG} AND memory_id IN ({_UNTOUCHED}) RETURNING memory_id"
        memories = Memories(self._db)
        for memory in memories.many(list({row[0] for row in self._db.execute(query, given).fetchall()})):
            if not memory.times:
                memories.delete(memory.id)
