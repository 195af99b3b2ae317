"""Building the pack that a context starts with. The sidecar does this for a hook; if none runs, the hook does."""

import os
from collections.abc import Collection

from memtui.config import PackSettings
from memtui.core import marker, repository
from memtui.core.asset_keys import type_of
from memtui.deliver.connect.receipts import receipt_of
from memtui.deliver.packs import Pack, PackRequest, build_pack
from memtui.hook import context
from memtui.recall.service import Recall
from memtui.records import Project
from memtui.store import Store
from memtui.text import plural

INVITATION = (
    "_When the user states a lasting rule, or the work uncovers a trap, call memtui's `propose_memory` tool._\n"
)


def briefing(
    store: Store, *, agent: str, folder: str, project_id: int, loadout: int, budget: int, room: int,
    known: Collection[str], is_new: bool, invites: bool,
) -> dict[str, object]:  # fmt: skip
    """The `text` of what the context lacks, its `items` with why, and a `summary` for the user. It writes nothing.

    `room` is in bytes. Only a session that `is_new` is told where work stands.
    """
    context.remove_old()
    project = store.projects.get(project_id) if project_id else Project(0, os.path.basename(folder), folder)
    bound, receipt = store.loadouts.get(loadout), receipt_of(agent)
    request = PackRequest(
        project,
        min(bound.budget or budget or PackSettings().budget, (room - len(INVITATION)) // 4 - 1),
        resume_branch=repository.branch(folder) if receipt and receipt.hot and is_new else None,
        known=set(known),
        loadout=bound,
    )
    pack = build_pack(store, Recall(store), request)
    text = pack.text if pack.included else ""
    if text and invites:
        text = text.replace(marker.END, f"\n{INVITATION}{marker.END}")
    items = {item.key: item.why for item in pack.included}
    waiting = store.memories.count_waiting(project_id) + sum(s.is_waiting for s in store.skills.of(project_id))
    return {"text": text, "items": items, "summary": _summary(pack, waiting)}


def _summary(pack: Pack, waiting: int) -> list[str]:
    kinds = [type_of(item.key) for item in pack.included]
    nouns = {"memory": "memory", "skill": "Skill"}
    loaded = [plural(kinds.count(kind), noun) for kind, noun in nouns.items() if kind in kinds]
    if "resume" in kinds:
        loaded.append("where work stands")
    parts = [f"loaded {', '.join(loaded)}"] if loaded else []
    if left_out := sum(type_of(item.key) == "memory" for item in pack.no_room):
        parts.append(f"{left_out:,} did not fit")
    if waiting:
        parts.append(f"{plural(waiting, 'proposal')} to review (run `memtui`)")
    return parts
