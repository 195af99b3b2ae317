"""Putting a candidate into the Inbox, or onto the memory that already says it."""

from dataclasses import dataclass, replace

from memtui.distill.classifiers.relations import compare
from memtui.distill.triggers import triggers
from memtui.inference.models import Models
from memtui.records import LONGEST_PROPOSAL, Memory, Origin, Relation, Status
from memtui.store import Store

# A wrong merge hides a statement, and a missed one only costs a key press: so merge only when sure.
_SURE_REPEAT = 0.7
_CLOSE = 0.6


@dataclass(frozen=True)
class Candidate:
    memory: Memory
    quotes: dict[int, str]  # by turn id
    doubt: str = ""


def repeated(store: Store, models: Models, candidate: Candidate) -> int | None:
    """The memory that the candidate says again, in any wording that it has had. Not within a transaction."""
    new = candidate.memory
    wordings: dict[str, list[int]] = {}
    for memory_id, text in store.wordings.of(new.project_id):
        wordings.setdefault(text, []).append(memory_id)
    texts = list(wordings)
    same = [
        memory_id
        for verdict in compare(store, models, new.text, texts, least_cosine=_CLOSE)
        if verdict.relation is Relation.SAME and verdict.probability >= _SURE_REPEAT
        for memory_id in wordings[texts[verdict.index]]
    ]
    matches = sorted(store.memories.many(same), key=lambda memory: not memory.status.is_living)
    return next((memory.id for memory in matches if _absorbs(store, memory, new.said_at)), None)


def file(store: Store, candidate: Candidate, repeat_of: int | None = None) -> int | None:
    """Within a transaction. Returns the memory that now holds the evidence; None if the user had it forgotten."""
    new = candidate.memory
    if len(new.text) > LONGEST_PROPOSAL or not candidate.quotes:
        raise ValueError("a proposal needs evidence, and a text within the limit")
    if store.forgotten.covers(candidate.quotes):
        return None
    memory_id = store.memories.quoting(candidate.quotes, new.origin) or repeat_of or store.wordings.owner(new)
    if memory_id is None:
        memory_id = store.memories.add(_with_trigger(store, new)).id
        store.doubts.replace(memory_id, "wording", filter(None, [candidate.doubt]))
    elif store.scores.is_untouched(memory_id, new.origin):
        _found_again(store, store.memories.get(memory_id), candidate)
    for turn_id, quote in candidate.quotes.items():
        store.memories.add_evidence(memory_id, turn_id, quote)
    return memory_id


def _with_trigger(store: Store, memory: Memory) -> Memory:
    if memory.trigger or memory.origin is Origin.OBSERVED:
        return memory
    return replace(memory, trigger=triggers.suggest_for(store, memory))


def _found_again(store: Store, old: Memory, candidate: Candidate) -> None:
    """A proposal takes its best score. One that was folded away returns in the wording that brought it back."""
    new = candidate.memory
    if not old.confidence and new.text != old.text:
        store.memories.save(replace(_with_trigger(store, new), id=old.id), None)
        store.doubts.replace(old.id, "wording", filter(None, [candidate.doubt]))
    store.scores.set_confidence(old.id, max(old.confidence, new.confidence))


def _absorbs(store: Store, memory: Memory, said_at: float) -> bool:
    """A rejection holds for good. But to say a retired rule again, after retiring it, is a change of mind."""
    if memory.origin is Origin.LEARNED:  # the agent's words must not swallow the user's
        return False
    if memory.status in (Status.SUPERSEDED, Status.ARCHIVED):
        return said_at <= store.memories.versions(memory.id)[-1].at
    return True
