"""The order of the Inbox: a review that can be finished starts with the best few."""

import math
import time

from memtui.records import Memory, Origin, Status
from memtui.store import Store

_YEAR = 365 * 86400

# On the scale of confidence, which runs from 0 to 1.
_DOUBT = 0.3
_EACH_DOUBLING = 0.2  # of the times that it was said
_EACH_YEAR = 0.1  # of age, for two years at most

# Their confidence already reflects how many sessions they rest on.
_COUNTED_ALREADY = (Origin.REPEATED, Origin.LEARNED, Origin.OBSERVED)


def inbox(store: Store, project_id: int | None) -> list[Memory]:
    """What waits for the user: approved memories that have gone stale, then proposals, then those folded away."""
    doubts = store.doubts.counts()

    def place(memory: Memory) -> tuple[bool, bool, float]:
        return memory.status is Status.PENDING, is_folded(memory), _DOUBT * doubts.get(memory.id, 0) - worth(memory)

    return sorted(store.memories.waiting(project_id), key=place)


def worth(memory: Memory) -> float:
    """About the chance that the user will approve it, with a bonus for being said often and lately."""
    now = time.time()
    if memory.origin in _COUNTED_ALREADY:
        return memory.confidence + memory.affinity - _age_penalty(memory, now)
    return memory.confidence + memory.affinity + standing(memory, now)


def is_folded(memory: Memory) -> bool:
    """Whether earlier models proposed it and the present ones would not. It is kept, but not counted or shown."""
    return memory.status is Status.PENDING and not memory.confidence


def standing(memory: Memory, now: float) -> float:
    """What repetition adds and age takes away."""
    return _EACH_DOUBLING * math.log2(max(1, memory.times)) - _age_penalty(memory, now)


def _age_penalty(memory: Memory, now: float) -> float:
    return _EACH_YEAR * min(2.0, max(0.0, now - memory.said_at) / _YEAR)
