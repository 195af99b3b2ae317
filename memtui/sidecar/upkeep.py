"""What is done for the store unasked, by the sidecar when it is idle and at the end of `sync`."""

import sqlite3
import time
from collections.abc import Callable
from contextlib import suppress

from memtui.config import KeepingSettings
from memtui.errors import MemtuiError
from memtui.home.maintenance_lock import BusyError, maintenance_lock
from memtui.maintenance import cooling, forgetting, redacting, restoring
from memtui.store import Store, explain
from memtui.store.maintenance.snapshots import Reason
from memtui.text import day, plural
from memtui.wiki import shared_pages

_DAY = 86400
_CURRENT = (Reason.DAILY, Reason.FORGET)
_MEASURED = "watermark last checked"


def redact_again(store: Store) -> list[str]:
    """Before any other work, so that nothing new is made of a secret. Returns what the user should be told."""
    try:
        if not redacting.is_due(store):
            return []
        with maintenance_lock():
            count = redacting.redact_again(store)
    except (MemtuiError, OSError, sqlite3.Error) as error:
        return [f"Stored text was not all redacted again. {_cause(error)}"]
    return [f"Redacted {plural(count, 'stored text')} in which today's rules find a secret."] if count else []


def keep_up(store: Store, settings: KeepingSettings) -> list[str]:
    """Returns what had to be skipped, and why."""
    problems: list[str] = []
    chores: dict[str, Callable[[], object]] = {
        "Forgetting is not finished": lambda: forgetting.finish(store),
        "Restoring is not finished": lambda: restoring.finish(store),
        "Shared pages were not written": lambda: problems.extend(shared_pages.mirror(store)),
        "Old turns were not compressed": lambda: _watch_the_watermark(store, settings.watermark_mb),
        "No snapshot was taken": lambda: _take_daily_snapshot(store, settings.snapshots),
    }
    with suppress(BusyError), maintenance_lock(patience=0):
        for failure, chore in chores.items():
            try:
                chore()
            except (MemtuiError, OSError, sqlite3.Error) as error:
                problems.append(f"{failure}. {_cause(error)}")
    return problems


def _cause(error: Exception) -> str:
    return explain(error) if isinstance(error, sqlite3.Error) else str(error)


def _watch_the_watermark(store: Store, watermark_mb: int) -> None:
    """Once a day: past the watermark, it reads every turn."""
    if store.notes.get(_MEASURED) != (today := f"{watermark_mb} {day(time.time())}"):
        cooling.to_watermark(store, watermark_mb)
        store.notes.set(_MEASURED, today)


def _take_daily_snapshot(store: Store, keep: int) -> None:
    is_fresh = any(
        abs(time.time() - snapshot.at) < _DAY for snapshot in store.snapshots.all() if snapshot.reason in _CURRENT
    )
    if keep and not is_fresh and store.projects.in_use():
        store.snapshots.take(Reason.DAILY, keep)
