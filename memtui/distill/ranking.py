"""The order of the Inbox: a review that can be finished starts with the best few."""

import math
import time

from memtui.records import Memory, Status
from memtui.store import Store

_YEAR = 365 * 86400


def inbox(store: Store, project_id: int | None) -> list[Memory]:
    """What waits for the user: approved memories that have gone stale, then proposals."""
    living = store.memories.of(project_id, [Status.PENDING, Status.APPROVED])
    now = time.time()
    waiting = [memory for memory in living if memory.status is Status.PENDING or memory.stale]
    return sorted(waiting, key=lambda memory: (memory.status is Status.PENDING, -worth(memory, now)))


def worth(memory: Memory, now: float) -> float:
    """Saying a thing twice counts for as much as 0.35 of confidence; a year's age costs 0.1."""
    age = min(1.0, max(0.0, now - memory.said_at) / (2 * _YEAR))
    return memory.confidence + 0.35 * math.log2(max(1, memory.times)) + 0.4 * memory.affinity - 0.2 * age
