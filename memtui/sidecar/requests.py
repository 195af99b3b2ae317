"""What the sidecar can be asked about memory. Each request runs in a thread of its own."""

import queue
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

from memtui.config import Settings
from memtui.hook.briefing import briefing
from memtui.inference.models import Models
from memtui.recall.foresight import DEPTH, Foresight
from memtui.recall.memories import Match, rank_memories
from memtui.recall.needs import needed
from memtui.recall.pages import rank_sections
from memtui.recall.results import memory_cosines
from memtui.recall.turn_index import TurnIndex
from memtui.recall.turns import Gates, search_turns
from memtui.records import Status
from memtui.sidecar.server import Requests
from memtui.store import Store

_MOST_CANDIDATES = 5  # of which the hook gives the first two that the context lacks


class Answers:
    def __init__(self, settings: Settings, models: Models) -> None:
        self._settings, self._models = settings, models
        self._index = TurnIndex()
        self._idle: queue.SimpleQueue[Store] = queue.SimpleQueue()
        # A writer serves one thread, and the jobs have the other. The two map the same weights.
        self.foresight = Foresight(self._predict, self._retrieve, lambda texts: models.embedder().embed(texts))

    def requests(self) -> Requests:
        asks = self.turns, self.memories, self.cosines, self.pages, self.prompt, self.search, self.briefing
        return {ask.__name__: ask for ask in asks}

    def turns(self, text: str, project_id: int | None, count: int) -> dict[str, object]:
        with self._store() as store:
            hits = search_turns(store, self._models, self._index, text, project_id, Gates(count))
        sent = [(hit.turn.id, hit.relevance, hit.weak, hit.later and hit.later.id) for hit in hits]
        return {"ids": [hit.turn.id for hit in hits], "hits": sent}

    def memories(self, text: str, project_id: int | None, statuses: list[str]) -> dict[str, object]:
        with self._store() as store:
            ranked = rank_memories(
                store, self._models, text, store.memories.of(project_id, list(map(Status, statuses)))
            )
        return {"ranked": [(match.memory.id, match.score, match.why) for match in ranked]}

    def cosines(self, text: str, ids: list[int]) -> dict[str, object]:
        with self._store() as store:
            return {"cosines": list(memory_cosines(store, self._models, text, store.memories.many(ids)).items())}

    def _deliverable(self, text: str, project_id: int, loadout: int = 0, count: int | None = None) -> dict[str, object]:
        """Memories as (id, score, why)."""
        with self._store() as store:
            ranked = self._rank(store, text, project_id, loadout)[:count]
        return {"query": text.lower(), "ranked": [(m.memory.id, m.score, m.why) for m in ranked]}

    def pages(self, text: str, project_id: int, count: int, loadout: int = 0) -> dict[str, object]:
        with self._store() as store:
            return {
                "sections": rank_sections(store, self._models, text, project_id, count, store.loadouts.get(loadout))
            }

    def prompt(self, text: str, project_id: int, context: str, loadout: int = 0) -> dict[str, object]:
        """The memories that a prompt needs, as (id, why). `context` names the agent's session."""
        with self._store() as store:
            if not self._models.has_embedder:
                return {}  # the hook goes by keywords
            memories = store.memories.deliverable(project_id, store.loadouts.get(loadout))
            found = needed(store, self._models, text, memories, self._settings.recall.floor)
            if self._settings.recall.foresight and project_id:
                self.foresight.begin(project_id, context, text, store.changes.fingerprint())
        return {"needed": [(match.memory.id, match.why) for match in found[:_MOST_CANDIDATES]]}

    def briefing(self, **asked: Any) -> dict[str, object]:
        """The pack for a session's start. The hook would need ten times as long just to import what builds it."""
        with self._store() as store:
            return briefing(store, **asked)

    def search(self, text: str, project_id: int, loadout: int = 0) -> dict[str, object]:
        """An agent's query: deliverable memories as (id, score, why), and the ids of turns."""
        if not self._models.has_embedder:
            return self._retrieve(project_id, text, loadout) | {"foreseen": False}
        from memtui.inference.encoder import embedding_once

        with self._store() as store:
            fingerprint = store.changes.fingerprint()
        with embedding_once():
            if (found := self.foresight.take(project_id, text, fingerprint)) is None:
                return self._retrieve(project_id, text, loadout) | {"foreseen": False}
            if loadout or found["query"] != text.lower():  # either can put another memory first
                found = found | self._deliverable(text, project_id, loadout, DEPTH)
            return found | {"foreseen": True}

    def _retrieve(self, project_id: int, text: str, loadout: int = 0) -> dict[str, object]:
        return self._deliverable(text, project_id, loadout, DEPTH) | self.turns(text, project_id, DEPTH)

    def _rank(self, store: Store, text: str, project_id: int, loadout: int) -> list[Match]:
        memories = store.memories.deliverable(project_id, store.loadouts.get(loadout))
        return rank_memories(store, self._models, text, memories)

    def _predict(self, project_id: int, task: str) -> Iterator[list[str]]:
        from memtui.distill.layers.predicting import predictions

        with self._store() as store:
            yield from predictions(store, self._models, project_id, task)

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
