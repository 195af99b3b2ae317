"""Where in the app each kind of thing is shown."""

from memtui.core.asset_keys import memory_key, page_path
from memtui.records import Memory, Status
from memtui.store.memory.assets import Asset
from memtui.tui.app_context import AppContext


def show_memory(context: AppContext, memory: Memory) -> None:
    is_waiting = memory.status is Status.PENDING or (memory.status is Status.APPROVED and memory.stale)
    context.show("Inbox" if is_waiting else "Memories", memory_key(memory.id))


def show_asset(context: AppContext, asset: Asset) -> None:
    if asset.type == "memory":
        show_memory(context, context.store.memories.get(asset.number))
    elif asset.type == "skill":
        context.show("Skills", asset.key)
    else:
        context.project = context.store.projects.get(asset.project_id)  # these two lists show one project
        context.show(*(("Wiki", (page_path(asset.key), "")) if asset.type == "wiki" else ("Code", None)))
