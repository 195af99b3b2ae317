"""Did a memory work? It did if, once agents were given it, the user no longer had to say it."""

from dataclasses import dataclass

from memtui.core.asset_keys import memory_key
from memtui.records import Delivery, Evidence, Relation, Role, Status
from memtui.store import Store
from memtui.text import plural

_LISTED = 5


@dataclass(frozen=True)
class Repeat:
    evidence: Evidence
    agent_had_it: bool  # in that very session


@dataclass(frozen=True)
class Effect:
    times_given: int
    latest: list[Delivery]
    repeats: list[Repeat]  # the newest first

    @property
    def worked(self) -> bool | None:
        return not self.repeats if self.times_given else None

    @property
    def verdict(self) -> str:
        if not self.times_given:
            return "No agent has been given it yet."
        given = f"Given {_times(self.times_given)}"
        if not self.repeats:
            return f"{given}, and you have not had to say it since."
        ignored = any(repeat.agent_had_it for repeat in self.repeats)
        advice = "The agent had it: reword it, or give it a trigger." if ignored else "No hook gave it in that session."
        return f"{given}, but you said it again {_times(len(self.repeats))}. {advice}"


def effect_of(store: Store, memory_id: int) -> Effect:
    key = memory_key(memory_id)
    count, first = store.assets.use(key)
    if not count:
        return Effect(0, [], [])
    # A repeat in other words may still wait in the Inbox, unmerged.
    newer = [k.newer for k in store.memories.links(memory_id) if k.older == memory_id and k.relation is Relation.SAME]
    sayings = [memory_id, *(m.id for m in store.memories.many(newer) if m.status is Status.PENDING)]
    said = {e.turn_id: e for each in sayings for e in store.memories.evidence(each)}.values()
    again = sorted((e for e in said if e.at > first and e.role in (Role.HUMAN, Role.ASIDE)), key=lambda e: -e.at)
    repeats = [Repeat(e, store.assets.was_given(key, e.session, e.at)) for e in again]
    return Effect(count, store.deliveries.recent(None, _LISTED, key), repeats)


def _times(count: int) -> str:
    return "once" if count == 1 else plural(count, "time")
