"""A project's approved memories, by topic."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from memtui.distill.layers.topic_names import name_topic
from memtui.errors import MemtuiError
from memtui.inference.models import Models
from memtui.inference.vectors import Vectors, normalised
from memtui.recall.wordings import vectors_of
from memtui.records import Field, Memory, Scope, Session, Status
from memtui.store import Store

OTHER = "Other"

_LINKED = 0.26  # the mean cosine between two groups' memories at which they are one topic
_REGROUPED = 200  # up to so many memories are all grouped afresh after each change
_FILES = 8


@dataclass(frozen=True)
class Scenario:
    project_id: int
    name: str
    note: str
    memories: list[Memory]


def scenarios(store: Store, project_id: int) -> list[Scenario]:
    """The largest first."""
    groups: dict[str, list[Memory]] = {}
    for memory in _members(store, project_id):
        groups.setdefault(memory.pinned_topic or memory.topic or OTHER, []).append(memory)
    notes = store.edits.of(project_id, Field.SCENARIO_NOTE)
    ordered = sorted(groups, key=lambda name: (name == OTHER, -len(groups[name]), name))
    return [Scenario(project_id, name, notes.get(name, ""), groups[name]) for name in ordered]


def find(store: Store, project_id: int, name: str) -> Scenario:
    for scenario in scenarios(store, project_id):
        if scenario.name.lower() == name.lower():
            return scenario
    raise MemtuiError(f"There is no scenario named {name!r}. See `memtui scenarios` for the names.")


def behind(store: Store, scenario: Scenario) -> tuple[list[Session], list[str]]:
    """The sessions in which its memories were said, and the files that were then edited."""
    evidence = [item for memory in scenario.memories for item in store.memories.evidence(memory.id)]
    sessions = [store.sessions.get(session_id) for session_id in {item.session_id for item in evidence}]
    root = store.projects.get(scenario.project_id).path + "/"
    edited = store.habits.files_edited_after({item.turn_id for item in evidence}).most_common(_FILES)
    return sorted(sessions, key=lambda session: -session.ended_at), [path.removeprefix(root) for path, _ in edited]


def find_topics(store: Store, models: Models, project_id: int) -> dict[int, str]:
    """A topic for each memory. The user's own topics are kept, and draw in the memories that are like them.

    A large project also keeps the topics that were found before, so that only its new memories have to be placed.
    """
    memories = _members(store, project_id)
    if not memories:
        return {}
    is_large = len(memories) > _REGROUPED
    fixed = [memory.pinned_topic or (memory.topic if is_large else "") for memory in memories]
    vectors = vectors_of(store, models, [memory.text for memory in memories])
    topics: dict[int, str] = {}
    for group in _cluster(vectors, fixed):
        name = next((fixed[i] for i in group if fixed[i]), "")
        if not name and len(group) > 1:
            name = _name(store, models, [memories[i].text for i in group], normalised(vectors[group].mean(axis=0)))
        topics |= {memories[i].id: name for i in group}
    return topics


def _members(store: Store, project_id: int) -> list[Memory]:
    return [memory for memory in store.memories.of(project_id, [Status.APPROVED]) if memory.scope is Scope.PROJECT]


def _cluster(vectors: Vectors, pins: Sequence[str]) -> list[list[int]]:
    """Average linkage, starting from the pinned groups, no two of which are joined.

    It follows a chain of nearest neighbours to two groups that are each other's nearest. That takes quadratic time
    and linear memory, where searching all pairs for each join takes cubic time.
    """
    starts: dict[str | int, list[int]] = {}
    for number, pin in enumerate(pins):
        starts.setdefault(pin or number, []).append(number)
    groups = list(starts.values())
    means = np.stack([vectors[group].mean(axis=0) for group in groups])  # their dot product is the groups' linkage
    pinned = np.array([isinstance(key, str) for key in starts])
    is_open = np.ones(len(groups), dtype=bool)
    chain: list[int] = []
    while chain or is_open.any():
        chain = chain or [int(is_open.argmax())]
        one = chain[-1]
        linkage = np.where(is_open & ~(pinned & pinned[one]), means @ means[one], -np.inf)
        linkage[one] = -np.inf
        other = int(linkage.argmax())
        if linkage[other] < _LINKED:  # no later join can bring anything nearer
            is_open[chain.pop()] = False
        elif other not in chain:
            chain.append(other)
        else:
            del chain[chain.index(other) :]
            groups[one], groups[other], is_open[other] = groups[one] + groups[other], [], False
            means[one] = vectors[groups[one]].mean(axis=0)
            pinned[one] |= pinned[other]
    return [sorted(group) for group in groups if group]


def _name(store: Store, models: Models, texts: Sequence[str], centre: Vectors) -> str:
    return name_topic(texts, lambda names: vectors_of(store, models, names) @ centre)
