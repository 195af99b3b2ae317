"""What the sidecar can be asked about memory. Each request runs in a thread of its own."""

import queue
from collections.abc import Iterator
from contextlib import contextmanager

from memtui.config import Settings
from memtui.inference.models import Models
from memtui.recall.memories import rank_memories, relevant
from memtui.recall.turn_index import TurnIndex
from memtui.recall.turns import Gates, search_turns
from memtui.records import Status
from memtui.sidecar.server import Requests
from memtui.store import Store

_MOST_FOR_A_PROMPT = 5


class Answers:
    def __init__(self, settings: Settings, models: Models) -> None:
        self._settings, self._models = settings, models
        self._index = TurnIndex()
        self._idle: queue.SimpleQueue[Store] = queue.SimpleQueue()

    def requests(self) -> Requests:
        return {"turns": self.turns, "memories": self.memories, "prompt": self.prompt}

    def turns(self, text: str, project_id: int | None, count: int) -> dict[str, object]:
        with self._store() as store:
            return {
                "ids": [
                    turn.id for turn in search_turns(store, self._models, self._index, text, project_id, Gates(count))
                ]
            }

    def memories(self, text: str, project_id: int | None, statuses: list[str]) -> dict[str, object]:
        with self._store() as store:
            ranked = rank_memories(
                store, self._models, text, store.memories.of(project_id, list(map(Status, statuses)))
            )
        return {"ranked": [(match.memory.id, match.score, match.why) for match in ranked]}

    def prompt(self, text: str, project_id: int, context: str) -> dict[str, object]:
        """The memories that a prompt needs, as (id, why). `context` names the agent's session."""
        with self._store() as store:
            ranked = rank_memories(store, self._models, text, store.memories.deliverable(project_id))
        needed = relevant(ranked, self._settings.recall.floor, _MOST_FOR_A_PROMPT)
        return {"needed": [(match.memory.id, match.why) for match in needed]}

    @contextmanager
    def _store(self) -> Iterator[Store]:
        """Opening one takes as long as a whole prompt hook may, so they are passed from thread to thread."""
        try:
            store = self._idle.get_nowait()
        except queue.Empty:
            store = Store()
        try:
            yield store
        finally:
            self._idle.put(store)
