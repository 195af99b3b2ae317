"""Where in the app each kind of thing is shown."""

from memtui.records import Memory, Status
from memtui.store.assets import Asset
from memtui.tui.desk import Desk


def show_memory(desk: Desk, memory: Memory) -> None:
    is_waiting = memory.status is Status.PENDING or (memory.status is Status.APPROVED and memory.stale)
    desk.show("Inbox" if is_waiting else "Approved" if memory.status.is_living else "Retired", f"memory:{memory.id}")


def show_asset(desk: Desk, asset: Asset) -> None:
    if asset.type == "memory":
        show_memory(desk, desk.store.memories.get(asset.number))
    elif asset.type == "skill":
        desk.show("Skills", asset.key)
    else:
        desk.project = desk.store.projects.get(asset.project_id)  # these two tabs show one project
        desk.show(*(("Wiki", (asset.key.removeprefix("wiki:"), "")) if asset.type == "wiki" else ("Code", None)))
