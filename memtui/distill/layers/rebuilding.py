"""What follows from a change to a project's memories: scenarios, the Inbox's order, and rules to make global."""

from dataclasses import replace

from memtui.distill.classifiers.relations import compare
from memtui.distill.layers import scenarios
from memtui.distill.proposals import taste
from memtui.inference.models import Models
from memtui.inference.vectors import Vectors
from memtui.recall.memories import RELEVANCE
from memtui.recall.wordings import vectors_of
from memtui.records import LONGEST_PROPOSAL, Kind, Link, Memory, Origin, Relation, Scope, Status, Task
from memtui.store import Store

_SHARED_COSINE = 0.75


def rebuild(store: Store, models: Models, tasks: list[Task]) -> None:
    for task in tasks:
        topics = scenarios.find_topics(store, models, task.subject)
        # Cache the vectors now, so that no hook has to wait for them.
        for adapter in (None, RELEVANCE):
            vectors_of(store, models, [memory.text for memory in store.memories.deliverable(task.subject)], adapter)
        affinities = taste.changed_affinities(store, models)
        shared = _shared_rules(store, models, task.subject)
        with store.transaction():
            if store.tasks.finish(task, found=bool(topics)):
                store.edits.set_found_topics(topics)
                store.scores.set_affinities(affinities)
                for copies in shared:
                    _propose_as_global(store, copies)


def _vectors(store: Store, models: Models, memories: list[Memory]) -> Vectors:
    return vectors_of(store, models, [memory.text for memory in memories])


def _shared_rules(store: Store, models: Models, project_id: int) -> list[list[Memory]]:
    """Each rule of this project that is approved in others too, with those copies, if not offered before."""
    everything = store.memories.of(None)
    approved = [m for m in everything if m.status is Status.APPROVED and m.scope is Scope.PROJECT]
    rules = [m for m in approved if m.kind is not Kind.FACT and len(m.text) <= LONGEST_PROPOSAL]
    own = [memory for memory in rules if memory.project_id == project_id]
    others = [memory for memory in rules if memory.project_id != project_id]
    if not own or not others:
        return []
    others += [memory for memory in everything if memory.scope is Scope.GLOBAL or memory.origin is Origin.SHARED]
    texts = [memory.text for memory in others]
    nearest = (_vectors(store, models, own) @ _vectors(store, models, others).T).max(axis=1)
    offered = {link.older for m in everything if m.origin is Origin.SHARED for link in store.memories.links(m.id)}
    shared = []
    for memory, cosine in zip(own, nearest, strict=True):
        if cosine < _SHARED_COSINE or memory.id in offered:
            continue
        verdicts = compare(store, models, memory.text, texts)
        same = [others[v.index] for v in verdicts if v.relation is Relation.SAME and v.cosine >= _SHARED_COSINE]
        if same and all(copy in rules and copy.id not in offered for copy in same):
            shared.append([memory, *same])
            offered.update(copy.id for copy in same)
    return shared


def _propose_as_global(store: Store, copies: list[Memory]) -> None:
    """Approving it retires the copies."""
    draft = replace(copies[0], origin=Origin.SHARED, status=Status.PENDING, scope=Scope.GLOBAL)
    proposal = store.memories.add(replace(draft, confidence=0.8, stale=""))
    store.memories.relink(proposal.id, [Link(proposal.id, copy.id, Relation.REPLACES) for copy in copies])
    for evidence in (item for copy in copies for item in store.memories.evidence(copy.id)):
        store.memories.add_evidence(proposal.id, evidence.turn_id, evidence.quote)
