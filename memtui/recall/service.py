"""Recall for any front: from the sidecar if one runs, since it has the vectors in memory, and else in this process."""

from typing import Any

from memtui.core import client
from memtui.core.loadouts import EVERYTHING, Loadout
from memtui.inference.models import Models
from memtui.recall.foresight import DEPTH
from memtui.recall.memories import Match, rank_memories
from memtui.recall.turn_index import TurnIndex
from memtui.recall.turns import Gates, search_turns
from memtui.records import Memory, Status, Turn
from memtui.store import Store

SEARCH_FLOOR = 0.15  # someone who searches wants to see more than an agent should be told unasked

_BY_MEANING = 10


class Recall:
    def __init__(self, store: Store, models: Models | None = None, *, patience: float = 5.0) -> None:
        """With no `models` and no sidecar, keywords answer alone. `patience` is for the sidecar, in seconds."""
        self._store, self._models, self._patience = store, models, patience
        self._indexes: dict[int | None, TurnIndex] = {}

    def turns(self, query: str, project_id: int | None, count: int) -> list[Turn]:
        answer: Any = client.ask("turns", self._patience, text=query, project_id=project_id, count=count)
        if answer is not None:
            return self._store.turns.many(answer["ids"])
        index = self._indexes.setdefault(project_id, TurnIndex(project_id))
        return search_turns(self._store, self._models, index, query, project_id, Gates(count))

    def turns_while_typing(self, query: str, project_id: int | None, count: int) -> list[Turn]:
        """The last word may be unfinished. Half a word that no turn has finds nothing, however near in meaning."""
        typed = self._store.turns.many(list(self._store.turns.matching(query, project_id, count, typing=True)))
        best = self.turns(query, project_id, _BY_MEANING) if typed or " " in query else []
        return list({turn.id: turn for turn in [*best, *typed]}.values())

    def for_agent(self, query: str, project_id: int, loadout: Loadout = EVERYTHING) -> tuple[list[Match], list[Turn]]:
        """Deliverable memories and turns, the best first. Foresight may have them ready."""
        answer: Any = client.ask("search", self._patience, text=query, project_id=project_id, loadout=loadout.id)
        ranked = self._ranked(query, self._store.memories.deliverable(project_id, loadout), answer)[:DEPTH]
        return ranked, self.turns(query, project_id, DEPTH) if answer is None else self._store.turns.many(answer["ids"])

    def deliverable(self, query: str, project_id: int, loadout: Loadout) -> list[Match]:
        """All that an agent with this loadout may be given, ranked."""
        answer = client.ask("deliverable", self._patience, text=query, project_id=project_id, loadout=loadout.id)
        return self._ranked(query, self._store.memories.deliverable(project_id, loadout), answer)

    def memories(
        self, query: str, project_id: int | None, statuses: tuple[Status, ...] = (Status.APPROVED,)
    ) -> list[Match]:
        """All of them, ranked."""
        answer = client.ask("memories", self._patience, text=query, project_id=project_id, statuses=statuses)
        return self._ranked(query, self._store.memories.of(project_id, statuses), answer)

    def _ranked(self, query: str, memories: list[Memory], answer: Any) -> list[Match]:
        if answer is None:
            return rank_memories(self._store, self._models, query, memories)
        by_id = {memory.id: memory for memory in memories}
        return [Match(by_id[key], score, why) for key, score, why in answer["ranked"] if key in by_id]
