"""How memory stands, in a few numbers."""

import time
from dataclasses import dataclass

from memtui.distill.layers import dossiers, persona, scenarios
from memtui.records import Memory, Origin, Status
from memtui.store import Store
from memtui.store.memory.assets import Asset

DAY = 86400

_TOP = 50
_LONGEST_PAST = 2 * 365
_NOT_THE_USERS_WORDS = (Origin.OBSERVED, Origin.LEARNED, Origin.NOTED, Origin.SUGGESTED)


@dataclass(frozen=True)
class Repeat:
    memory: Memory
    sessions: int


@dataclass(frozen=True)
class Overview:
    prompts: dict[str, dict[int, int]]  # by agent, the busiest first, and by day
    deliveries: dict[int, int]  # by day
    repeated: list[Repeat]
    delivered: list[Asset]
    stale: list[Asset]
    layers: dict[str, int]


def overview(store: Store, project_id: int | None) -> Overview:
    assets, living = store.assets.of(project_id), store.memories.of(project_id, [Status.PENDING, Status.APPROVED])
    projects = [project_id] if project_id else [project.id for project in store.projects.in_use()]
    return Overview(
        prompts=dict(sorted(store.activity.prompts(project_id).items(), key=lambda each: -sum(each[1].values()))),
        deliveries=store.activity.deliveries(project_id, time.time() - _LONGEST_PAST * DAY),
        repeated=_most_repeated(store, living),
        delivered=sorted((asset for asset in assets if asset.uses), key=lambda asset: -asset.uses)[:_TOP],
        stale=[asset for asset in assets if asset.status == "stale"],
        layers={
            "Turns": store.activity.turns(project_id),
            "Memories": sum(memory.status is Status.APPROVED for memory in living),
            "Scenarios": sum(len(scenarios.scenarios(store, each)) for each in projects),
            "Dossiers": sum(len(dossiers.subjects(store, each)) for each in projects),
            "Persona": sum(map(len, persona.persona(store, project_id).values())),
            "Skills": len(store.skills.of(project_id, [Status.APPROVED])),
            "Pages": sum(asset.type == "wiki" for asset in assets),
            "Symbols": store.activity.symbols(project_id),
        },
    )


def _most_repeated(store: Store, living: list[Memory]) -> list[Repeat]:
    """Habits and rules, by the number of sessions in which the user had to say them."""
    said = {m.id: m for m in living if m.times > 1 and m.origin not in _NOT_THE_USERS_WORDS and m.confidence > 0}
    repeats = [Repeat(said[memory_id], count) for memory_id, count in store.findings.sessions_quoted(said).items()]
    return sorted((each for each in repeats if each.sessions > 1), key=lambda each: -each.sessions)[:_TOP]


def days_shown(found: Overview, fewest: int) -> range:
    """From the first activity, or two years ago, to today."""
    today = int(time.time() // DAY)
    first = min((day for days in found.prompts.values() for day in days), default=today)
    return range(max(today - _LONGEST_PAST, min(first, today + 1 - fewest)), today + 1)
