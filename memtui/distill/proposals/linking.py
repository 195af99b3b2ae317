"""The job that links a new or reworded memory to the one earlier memory that it repeats or replaces."""

from functools import cache

import numpy as np

from memtui.distill.classifiers.relations import compare
from memtui.inference.models import Models
from memtui.inference.vectors import Vectors
from memtui.recall.wordings import vectors_of
from memtui.records import Link, Memory, Origin, Relation, Status, Task
from memtui.store import Store

_CANDIDATES = 200


def relate(store: Store, models: Models, tasks: list[Task]) -> None:
    @cache
    def living_in(project_id: int) -> tuple[list[Memory], Vectors]:
        living = store.memories.of(project_id, [Status.PENDING, Status.APPROVED])
        return living, vectors_of(store, models, [memory.text for memory in living])

    def near(memory: Memory) -> list[Memory]:
        """Among thousands of memories, reading them all again for each task would be most of the work."""
        living, vectors = living_in(memory.project_id)
        if memory.origin is Origin.OBSERVED or len(living) <= _CANDIDATES:
            return living
        cosines = vectors @ vectors_of(store, models, [memory.text])[0]
        return [living[index] for index in np.argsort(-cosines)[:_CANDIDATES]]

    for task in tasks:
        found = store.memories.many([task.subject])
        if found and found[0].origin is Origin.SHARED:  # it stays linked to the projects' copies that it replaces
            store.tasks.finish(task, found=False)
            continue
        links = _links(store, models, found[0], near(found[0])) if found and found[0].status.is_living else []
        with store.transaction():
            if store.tasks.finish(task, found=bool(links)):
                store.memories.relink(task.subject, links)


def _links(store: Store, models: Models, memory: Memory, living: list[Memory]) -> list[Link]:
    """History is read newest first, so later memories may already be waiting for this one."""
    others = [other for other in living if other.id != memory.id and _are_comparable(memory, other)]
    earlier = [other for other in others if (other.said_at, other.id) < (memory.said_at, memory.id)]
    later = [other for other in others if (other.said_at, other.id) > (memory.said_at, memory.id)]

    links = []
    if related := _related(store, models, memory, earlier, others_are_newer=False):
        older, relation = max(related, key=_importance)  # of equals, the nearest
        links.append(Link(memory.id, older.id, relation))
    for newer, relation in _related(store, models, memory, later, others_are_newer=True):
        if newer.origin is not Origin.SHARED and not _is_linked_elsewhere(store, newer, memory):
            links.append(Link(newer.id, memory.id, relation))
    return links


def _are_comparable(one: Memory, other: Memory) -> bool:
    """Lessons and observed commands are not in the user's words, and must never retire what the user said."""
    if Origin.LEARNED in (one.origin, other.origin):
        return False
    return (one.origin is Origin.OBSERVED) == (other.origin is Origin.OBSERVED)


def _related(
    store: Store, models: Models, memory: Memory, others: list[Memory], *, others_are_newer: bool
) -> list[tuple[Memory, Relation]]:
    if memory.origin is Origin.OBSERVED:  # a command replaces another for the same purpose
        purpose, backtick, _ = memory.text.partition("`")
        return [(other, Relation.REPLACES) for other in others if backtick and other.text.startswith(f"{purpose}`")]
    texts = [other.text for other in others]
    verdicts = compare(store, models, memory.text, texts, others_are_newer=others_are_newer)
    return [(others[verdict.index], verdict.relation) for verdict in verdicts]


def _importance(related: tuple[Memory, Relation]) -> bool:
    """It matters most to know that agents are being given something outdated."""
    older, relation = related
    return relation is Relation.REPLACES and older.status is Status.APPROVED


def _is_linked_elsewhere(store: Store, newer: Memory, memory: Memory) -> bool:
    links = store.memories.links(newer.id)
    targets = store.memories.many([link.older for link in links if link.newer == newer.id and link.older != memory.id])
    return any(target.status.is_living for target in targets)
