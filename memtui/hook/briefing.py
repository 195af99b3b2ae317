"""The pack that a context starts with. It comes once, so unlike the other hooks it may open the whole store."""

from dataclasses import replace

from memtui.config import load_settings
from memtui.core import repository
from memtui.core.dialects import Event
from memtui.deliver.connect.receipts import receipt_of
from memtui.deliver.packs import PackRequest, build_pack
from memtui.hook.ledger import Ledger
from memtui.recall.service import Recall
from memtui.sources.exclusions import Exclusions
from memtui.sources.projects import project_at
from memtui.store import Store

_HAS_ITS_OWN_PAST = ("resume", "compact", "fork", "subagent")


def briefing(event: Event, ledger: Ledger, room: int) -> str:
    """What the context does not have yet, in at most `room` bytes; "" if that is nothing."""
    settings = load_settings()
    with Store() as store:  # first, as it brings the schema up to date
        if event.source in ("compact", "clear"):
            ledger.emptied()
        if not ledger.project_id and Exclusions(settings.watch.exclude_projects).cover(event.folder):
            return ""
        project = project_at(store, event.folder)
        ledger.project_id = project.id
        receipt = receipt_of(event.agent)
        is_new = event.source == "clear" or (event.source not in _HAS_ITS_OWN_PAST and ledger.is_briefed() is None)
        request = PackRequest(
            project,
            min(ledger.loadout.budget or settings.pack.budget, room // 4 - 1),
            resume_branch=repository.branch(event.folder) if receipt and receipt.hot and is_new else None,
            known=ledger.given() | ledger.already_loaded(),
            loadout=ledger.loadout,
        )
        pack = build_pack(store, Recall(store), request)
    new = ledger.claim("start", {item.key: item.why for item in pack.included})
    ledger.briefed()
    return replace(pack, included=[item for item in pack.included if item.key in new]).text if new else ""
