"""Working through the queue: the same code for `sync` and for the sidecar."""

import importlib
import logging
import sqlite3
from collections.abc import Callable, Collection
from dataclasses import dataclass

from memtui.errors import MemtuiError
from memtui.inference.models import Models
from memtui.records import Job, Task
from memtui.store import Store
from memtui.text import one_line

Handler = Callable[[Store, Models, list[Task]], None]

_log = logging.getLogger(__name__)


@dataclass(frozen=True)
class Work:
    doing: str
    handler: str  # "module:function", imported when first needed: most runs have nothing to do
    batch: int
    needs_embedder: bool = True


# The most urgent first.
WORK: dict[Job, Work] = {}


def work_once(store: Store, models: Models, jobs: Collection[Job] = tuple(Job)) -> tuple[Job, int] | None:
    """Do one batch of the most urgent job. Returns the job and the batch's size, or None if nothing can be done."""
    for job, work in WORK.items():
        if (
            job in jobs
            and (models.has_embedder or not work.needs_embedder)
            and (tasks := store.tasks.due(job, work.batch))
        ):
            module, _, name = work.handler.partition(":")
            handle: Handler = getattr(importlib.import_module(module), name)
            try:
                handle(store, models, tasks)
            except sqlite3.OperationalError:  # a full disk or a lock is no fault of these tasks
                raise
            except Exception as error:
                _log.info("%s failed", job, exc_info=True)
                reason = str(error) if isinstance(error, MemtuiError) else f"{type(error).__name__}: {error}"
                for task in tasks:
                    store.tasks.fail(task, one_line(reason, 300))
            return job, len(tasks)
    return None
