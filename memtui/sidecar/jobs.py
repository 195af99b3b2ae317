"""Working through the queue: the same code for `sync` and for the sidecar."""

import importlib
import logging
import math
import os
import sqlite3
import time
from collections.abc import Callable, Collection
from dataclasses import dataclass

from memtui.distill.proposals.rescoring import rescore_if_outdated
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
    settle: float = 0  # seconds of quiet to wait for, where an agent at work would queue it over and over


# The most urgent first.
WORK = {
    Job.SOFTEN: Work(
        "updating triggers", "memtui.distill.triggers.triggers:soften_old_suggestions", 8, needs_embedder=False
    ),
    Job.RELATE: Work("comparing memories", "memtui.distill.proposals.linking:relate", 8),
    Job.PROPOSE: Work("proposing", "memtui.distill.proposals.propose:propose", 1),
    Job.DIGEST: Work("digesting sessions", "memtui.distill.digest:digest_sessions", 1, needs_embedder=False, settle=15),
    Job.LESSON: Work("finding lessons", "memtui.distill.lessons.proposing:propose_lessons", 1),
    Job.REPEATS: Work("finding habits", "memtui.distill.repeats:compare_sessions", 1),
    Job.HABITS: Work("drafting Skills", "memtui.distill.digest:find_commands_and_skills", 1, needs_embedder=False),
    Job.LAYERS: Work("grouping memories", "memtui.distill.layers.rebuilding:rebuild", 1),
    Job.INSTRUCTIONS: Work(
        "reading agents' files", "memtui.instructions.checking:check_files", 1, needs_embedder=False
    ),
    Job.EMBED: Work("indexing", "memtui.recall.turn_index:embed_turns", 16),
    Job.PAGES: Work("indexing pages", "memtui.recall.pages:embed_pages", 1),
}


def queue_changed_instructions(store: Store, models: Models, since: float = 0) -> None:
    """Agents' own files are scattered, so they are looked at, not watched: for the projects worked in `since`."""
    from memtui.instructions.checking import is_outdated

    waiting = store.instructions.projects_queued()
    for project in store.projects.in_use():
        last = store.sessions.recent(project.id, 1)
        is_active = (not last or last[0].ended_at >= since) and os.path.isdir(project.path)
        if is_active and project.id not in waiting and is_outdated(store, models, project.id):
            store.tasks.queue(Job.INSTRUCTIONS, project.id)


def work_once(
    store: Store, models: Models, jobs: Collection[Job] = tuple(Job), *, patient: bool = False
) -> tuple[Job, int] | None:
    """Do one batch of the most urgent job. Returns the job and the batch's size, or None if nothing can be done."""
    if Job.PROPOSE in jobs and models.has_embedder:
        rescore_if_outdated(store, models)
    for job, work in WORK.items():
        possible = job in jobs and (models.has_embedder or not work.needs_embedder)
        before = time.time() - work.settle if patient and work.settle else math.inf
        if possible and (tasks := store.tasks.due(job, work.batch, before)):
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
