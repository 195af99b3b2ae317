"""Proposing to archive what no agent has needed for a long time."""

from memtui.config import load_settings
from memtui.records import Memory, Status
from memtui.store import Store


def unused(store: Store, project_id: int | None) -> list[Memory]:
    """Approved memories that were not delivered, said or touched for a period in which agents were being served."""
    days = load_settings().keeping.unused_days
    return store.memories.many(store.disuse.unused(project_id, days * 86400)) if days else []


def keep_if_unused(store: Store, memories: list[Memory], change_id: int) -> None:
    """Keep those that are proposed for archiving, and do not propose that again for another period."""
    approved = [memory for memory in memories if memory.status is Status.APPROVED]
    projects = {memory.project_id for memory in approved}
    unused_ids = {project_id: {memory.id for memory in unused(store, project_id)} for project_id in projects}
    for memory in approved:
        if memory.id in unused_ids[memory.project_id]:
            store.disuse.keep(memory.id, change_id)
