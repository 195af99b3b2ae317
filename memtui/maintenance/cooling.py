"""The watermark: past it, the oldest turns lose their vectors and tool output, and stay searchable by keyword."""

import time
from dataclasses import dataclass

from memtui.config import load_settings
from memtui.home.maintenance_lock import maintenance_lock
from memtui.store import Store
from memtui.store.maintenance import database_file

WARM_DAYS = 14  # the watermark leaves these alone: resume cards are made of them

_LOW_WATER = 0.8  # of the watermark, so that it is not crossed again tomorrow
_WORTH_COMPACTING = 0.05  # of the file
_TURNS_AT_ONCE = 2_000  # hooks wait while a transaction lasts
_UNRECLAIMED = "bytes cooled since compacting"


@dataclass(frozen=True)
class Cooled:
    turns: int
    bytes_before: int
    bytes_after: int


def cool(store: Store, older_than_days: float | None = None) -> Cooled:
    """Down to the watermark now; or, whatever the size, all that is older than so many days."""
    with maintenance_lock():
        if older_than_days is None:
            return to_watermark(store, load_settings().keeping.watermark_mb, worth_compacting=0)
        return _cool(store, store.cold.candidates(_days_ago(older_than_days)), 0)


def to_watermark(store: Store, watermark_mb: int, worth_compacting: float = _WORTH_COMPACTING) -> Cooled:
    """The caller holds the maintenance lock."""
    size, chosen = database_file.size(store.path), []
    if watermark_mb and size > watermark_mb * 1e6:
        excess = size - _LOW_WATER * watermark_mb * 1e6 - _unreclaimed(store)
        for turn_id, freed in store.cold.candidates(_days_ago(WARM_DAYS)):
            if excess <= 0:
                break
            chosen.append((turn_id, freed))
            excess -= freed
    return _cool(store, chosen, worth_compacting)


def _cool(store: Store, chosen: list[tuple[int, int]], worth_compacting: float) -> Cooled:
    before, count = database_file.size(store.path), 0
    for start in range(0, len(chosen), _TURNS_AT_ONCE):
        batch = dict(chosen[start : start + _TURNS_AT_ONCE])
        with store.transaction():
            count += store.cold.cool(list(batch))
            store.notes.set(_UNRECLAIMED, str(_unreclaimed(store) + sum(batch.values())))
    if count:
        store.mark_reset()
    if _unreclaimed(store) > worth_compacting * before:
        database_file.compact(store.path)
        store.notes.set(_UNRECLAIMED, "")
    return Cooled(count, before, database_file.size(store.path))


def _unreclaimed(store: Store) -> int:
    return int(store.notes.get(_UNRECLAIMED) or 0)


def _days_ago(days: float) -> float:
    return time.time() - days * 86400
