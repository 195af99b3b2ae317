"""Proposing to archive what no agent has needed for a long time."""

from memtui.config import load_settings
from memtui.records import Memory, Status
from memtui.store import Store


def unused(store: Store, project_id: int | None) -> list[Memory]:
    """Approved memories that were not delivered, said or touched for a period in which agents were being served."""
    days = load_settings().keeping.unused_days
    return store.memories.many(store.disuse.unused(project_id, days * 86400)) if days else []


def keep_if_unused(store: Store, memory_id: int, change_id: int) -> None:
    """If the memory is proposed for archiving, keep it, and do not propose that again for another period."""
    memory = store.memories.get(memory_id)
    if memory.status is Status.APPROVED and memory in unused(store, memory.project_id):
        store.disuse.keep(memory_id, change_id)
