"""A few memories as one marked block of text."""

from memtui.core import marker
from memtui.core.asset_keys import memory_key
from memtui.hook.ledger import Ledger


def listed(ledger: Ledger, channel: str, reasons: dict[int, str], opening: str, room: int) -> tuple[str, list[int]]:
    """As many whole memories as fit into `room` bytes, counted as given. Returns the text, and their ids."""
    if not reasons:
        return "", []
    from memtui.deliver.inert import inert_bullet

    bullets: dict[int, str] = {}
    for memory_id, wording in ledger.wordings(list(reasons)).items():
        bullet = inert_bullet(wording)
        if len(marker.wrap("\n".join([opening, *bullets.values(), bullet])).encode()) <= room:
            bullets[memory_id] = bullet
    if not bullets:
        return "", []
    ledger.deliver(channel, {memory_key(memory_id): reasons[memory_id] for memory_id in bullets})
    return marker.wrap("\n".join([opening, *bullets.values()])), list(bullets)
