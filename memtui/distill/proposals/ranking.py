"""The order of the Inbox: a review that can be finished starts with the best few."""

import math
import time

from memtui.records import Memory, Status
from memtui.store import Store

_YEAR = 365 * 86400
_DOUBT = 0.3  # what each doubt costs, on the scale of confidence


def inbox(store: Store, project_id: int | None) -> list[Memory]:
    """What waits for the user: approved memories that have gone stale, then proposals."""
    waiting, now = store.memories.waiting(project_id), time.time()
    doubts = store.doubts.counts()

    def place(memory: Memory) -> tuple[bool, float]:
        return memory.status is Status.PENDING, _DOUBT * doubts.get(memory.id, 0) - worth(memory, now)

    return sorted(waiting, key=place)


def worth(memory: Memory, now: float) -> float:
    return memory.confidence + 0.4 * memory.affinity + standing(memory, now)


def standing(memory: Memory, now: float) -> float:
    """On the scale of confidence: saying a thing twice adds 0.35, and each of its first two years costs 0.1."""
    return 0.35 * math.log2(max(1, memory.times)) - 0.1 * min(2.0, max(0.0, now - memory.said_at) / _YEAR)
