"""Recall for any front: from the sidecar if one runs, since it has the vectors in memory, and else in this process."""

from typing import Any

from memtui.config import load_settings
from memtui.core import client
from memtui.core.loadouts import EVERYTHING, HISTORY, Loadout
from memtui.inference.models import Models
from memtui.recall import needs
from memtui.recall.foresight import DEPTH
from memtui.recall.memories import Match, rank_memories, why_it_matches
from memtui.recall.pages import Hit, search_pages
from memtui.recall.query import Query
from memtui.recall.results import Result, memory_cosines, memory_result, one_ranking
from memtui.recall.turn_index import TurnIndex
from memtui.recall.turns import Gates, TurnHit, search_turns
from memtui.records import Memory, Status, Turn
from memtui.store import Store

SEARCH_FLOOR = 0.15  # someone who searches wants to see more than an agent should be told unasked

_BY_MEANING = 10
_MEMORIES = 100  # that are looked at more closely


class Recall:
    def __init__(self, store: Store, models: Models | None = None, *, patience: float = 5.0) -> None:
        """With no `models` and no sidecar, keywords answer alone. `patience` is for the sidecar, in seconds."""
        self._store, self._models, self._patience = store, models, patience
        self._indexes: dict[int | None, TurnIndex] = {}

    def history(self, query: str, project_id: int | None, count: int) -> list[TurnHit]:
        answer: Any = client.ask("turns", self._patience, text=query, project_id=project_id, count=count)
        if answer is not None and "hits" in answer:  # a sidecar that was started before an upgrade gives none
            return self._hits(answer)
        index = self._indexes.setdefault(project_id, TurnIndex(project_id))
        return search_turns(self._store, self._models, index, query, project_id, Gates(count))

    def turns_while_typing(self, query: str, project_id: int | None, count: int) -> list[Turn]:
        """The last word may be unfinished. Half a word that no turn has finds nothing, however near in meaning."""
        typed = self._store.turns.many(list(self._store.turns.matching(query, project_id, count, typing=True)))
        hits = self.history(query, project_id, _BY_MEANING) if typed or " " in query else []
        best = [hit.turn for hit in hits if not hit.weak]
        return list({turn.id: turn for turn in [*best, *typed]}.values())

    def everything(self, query: Query, project_id: int | None, pages_of: int | None, count: int) -> list[Result]:
        """For the user: approved and waiting memories, the documents of the project `pages_of`, and history."""
        matches = self.memories(query.text, project_id, (Status.APPROVED, Status.PENDING))[:_MEMORIES]
        pages = self._pages(query.text, pages_of, count, EVERYTHING) if pages_of else []
        turns = self.history(query.text, project_id, count)
        return one_ranking(query, self.judged(query, matches), pages, turns)

    def for_agent(self, query: Query, project_id: int, loadout: Loadout = EVERYTHING) -> list[Result]:
        """Only what an agent with this loadout may be given. Foresight may have it ready."""
        answer: Any = client.ask("search", self._patience, text=query.text, project_id=project_id, loadout=loadout.id)
        memories = self._store.memories.deliverable(project_id, loadout)
        matches = self._ranked(query.text, memories, answer)[:DEPTH]
        matches += self._by_keywords(query, memories, but=matches)
        turns: list[TurnHit] = []
        if loadout.priority(HISTORY):
            turns = self._hits(answer) if "hits" in (answer or ()) else self.history(query.text, project_id, DEPTH)
        pages = self._pages(query.text, project_id, DEPTH, loadout)
        return one_ranking(query, self.judged(query, matches), pages, turns)

    def judged(self, query: Query, matches: list[Match]) -> list[Result]:
        """These memories in their own order, each marked as an answer or as weak."""
        cosines = self._cosines(query.text, matches)
        return [memory_result(query, match, cosines.get(match.memory.id)) for match in matches]

    def needed(self, task: str, project_id: int, loadout: Loadout) -> list[Match]:
        """The memories that the task will run into, though it may not speak of them: those that a prompt would get."""
        memories = self._store.memories.deliverable(project_id, loadout)
        asked = {"text": task, "project_id": project_id, "context": "pack", "loadout": loadout.id}
        answer: Any = client.ask("prompt", self._patience, **asked)
        if answer:
            by_id = {memory.id: memory for memory in memories}
            return [Match(by_id[key], 1.0, why) for key, why in answer["needed"] if key in by_id]
        if self._models and self._models.has_embedder:
            return needs.needed(self._store, self._models, task, memories, load_settings().recall.floor)
        return []

    def memories(
        self, query: str, project_id: int | None, statuses: tuple[Status, ...] = (Status.APPROVED,)
    ) -> list[Match]:
        """All of them, ranked."""
        answer = client.ask("memories", self._patience, text=query, project_id=project_id, statuses=statuses)
        return self._ranked(query, self._store.memories.of(project_id, statuses), answer)

    def _by_keywords(self, query: Query, memories: list[Memory], but: list[Match]) -> list[Match]:
        """The ranking was trained on rules. It can bury a long lesson that has the query's very words."""
        bm25, taken = self._store.memories.matching(query.text, None, (Status.APPROVED,)), {m.memory.id for m in but}
        best = sorted((memory for memory in memories if memory.id in bm25), key=lambda memory: -bm25[memory.id])
        asked = set(query.weights)
        return [Match(each, 0, why_it_matches(each, asked, 0)) for each in best[:DEPTH] if each.id not in taken]

    def _cosines(self, query: str, matches: list[Match]) -> dict[int, float]:
        memories = [match.memory for match in matches]
        answer: Any = client.ask("cosines", self._patience, text=query, ids=[memory.id for memory in memories])
        if answer is None:
            return memory_cosines(self._store, self._models, query, memories)
        return dict(answer["cosines"])

    def _pages(self, query: str, project_id: int, count: int, loadout: Loadout) -> list[Hit]:
        if self._store.wiki.root(project_id) is None:
            return []
        patience = self._patience
        return search_pages(self._store, self._models, query, project_id, count, patience=patience, loadout=loadout)

    def _hits(self, answer: Any) -> list[TurnHit]:
        """The sidecar sends ids. A turn may have been erased since."""
        ids = [number for turn_id, _, _, later in answer["hits"] for number in (turn_id, later) if number]
        turns = {turn.id: turn for turn in self._store.turns.many(ids)}
        return [
            TurnHit(turns[turn_id], relevance, weak, turns.get(later))
            for turn_id, relevance, weak, later in answer["hits"]
            if turn_id in turns
        ]

    def _ranked(self, query: str, memories: list[Memory], answer: Any) -> list[Match]:
        if answer is None:
            return rank_memories(self._store, self._models, query, memories)
        by_id = {memory.id: memory for memory in memories}
        return [Match(by_id[key], score, why) for key, score, why in answer["ranked"] if key in by_id]
