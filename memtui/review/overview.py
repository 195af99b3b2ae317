"""What the overview shows of memory: the activity of each day, and the memories that need attention."""

import time
from dataclasses import dataclass

from memtui.records import Memory, Origin, Status
from memtui.store import Store
from memtui.store.memory.assets import Asset

DAY = 86400

_MOST_REPEATED = 10
_LONGEST_PAST = 2 * 365  # days
_NOT_THE_USERS_WORDS = (Origin.OBSERVED, Origin.LEARNED, Origin.NOTED, Origin.SUGGESTED)


@dataclass(frozen=True)
class Repeat:
    memory: Memory
    sessions: int


@dataclass(frozen=True)
class Overview:
    prompts: dict[str, dict[int, int]]  # by agent, the busiest first, and by day
    deliveries: dict[int, int]  # by day
    repeated: list[Repeat]  # proposals that the user has said in several sessions
    said_again: list[Asset]  # approved memories that the user had to repeat after agents got them
    stale: list[Asset]


def overview(store: Store, project_id: int | None) -> Overview:
    assets = store.assets.of(project_id)
    said_again = [asset for asset in assets if asset.said_again and asset.status == Status.APPROVED]
    return Overview(
        prompts=dict(sorted(store.activity.prompts(project_id).items(), key=lambda each: -sum(each[1].values()))),
        deliveries=store.activity.deliveries(project_id, time.time() - _LONGEST_PAST * DAY),
        repeated=_most_repeated(store, store.memories.of(project_id, [Status.PENDING])),
        said_again=sorted(said_again, key=lambda asset: -asset.said_again),
        stale=[asset for asset in assets if asset.status == "stale"],
    )


def _most_repeated(store: Store, proposals: list[Memory]) -> list[Repeat]:
    said = {m.id: m for m in proposals if m.times > 1 and m.origin not in _NOT_THE_USERS_WORDS and m.confidence > 0}
    repeats = [Repeat(said[memory_id], count) for memory_id, count in store.findings.sessions_quoted(said).items()]
    return sorted((each for each in repeats if each.sessions > 1), key=lambda each: -each.sessions)[:_MOST_REPEATED]


def days_shown(found: Overview, fewest: int) -> range:
    """From the first activity, or two years ago, to today."""
    today = int(time.time() // DAY)
    first = min((day for days in found.prompts.values() for day in days), default=today)
    return range(max(today - _LONGEST_PAST, min(first, today + 1 - fewest)), today + 1)
