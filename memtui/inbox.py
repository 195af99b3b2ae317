"""All that waits for the user."""

from dataclasses import dataclass
from typing import TYPE_CHECKING

from memtui.distill.proposals import ranking
from memtui.records import Memory, Skill
from memtui.review import disuse
from memtui.store import Store

if TYPE_CHECKING:
    from memtui.sharing.incoming import IncomingItem


@dataclass(frozen=True)
class Waiting:
    incoming_items: list["IncomingItem"]  # from teams and packs
    memories: list[Memory]  # stale ones, then proposals, the best first
    skills: list[Skill]
    unused: list[Memory]


def waiting(store: Store, project_id: int | None) -> Waiting:
    memories, unused = ranking.inbox(store, project_id), disuse.unused(store, project_id)
    return Waiting(_incoming(store, project_id), memories, _skills(store, project_id), unused)


def count(store: Store, project_id: int | None) -> int:
    others = [*_incoming(store, project_id), *_skills(store, project_id), *disuse.unused(store, project_id)]
    return store.memories.count_waiting(project_id) + len(others)


def _skills(store: Store, project_id: int | None) -> list[Skill]:
    return [skill for skill in store.skills.of(project_id) if skill.is_waiting]


def _incoming(store: Store, project_id: int | None) -> list["IncomingItem"]:
    if not store.teams.all() and not store.sharing.pages_waiting():
        return []
    from memtui.sharing import incoming  # brings the Wiki's parsers, which would hold up the app's first screen

    return [
        incoming_item
        for incoming_item in incoming.apart(store)
        if project_id is None or incoming_item.project_id in (None, project_id)
    ]
