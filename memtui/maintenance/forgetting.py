"""Forgetting: deleting the rows, and then every byte of them that memtui's own files still hold."""

import os
from contextlib import suppress

from memtui.core import locations, repository
from memtui.errors import MemtuiError
from memtui.home.maintenance_lock import maintenance_lock
from memtui.maintenance import forget_plan, retraction
from memtui.maintenance.forget_plan import Plan
from memtui.maintenance.losses import Loss, loss_of, phrases_of, telling
from memtui.records import Job
from memtui.sources import ingest
from memtui.sources.projects import project_at
from memtui.store import Store
from memtui.store.maintenance import database_file
from memtui.store.maintenance.snapshots import Reason
from memtui.wiki import shared_pages


def forget(store: Store, plan: Plan) -> Plan:
    """Returns the plan as it turned out. There is no undo."""
    with maintenance_lock():
        copies = store.copies.all()
        finish(store)
        database_file.need_room(store.path.parent, 2 * database_file.size(store.path))
        with store.transaction():
            loss = loss_of(store, plan.target)  # afresh: a session may have grown while the user read the plan
            store.forgotten.add_passages(plan.passages)
            for skill_id in plan.target.skill_ids:
                store.forgotten.add_runs_of(skill_id)
            _erase(store, loss)
            store.forgotten.set_unfinished(loss.project.id if loss.project else 0)
        try:
            finish(store)
        except MemtuiError as error:
            raise MemtuiError(f"It is deleted, but may linger on disk. {error} `memtui sync` then finishes.") from error
    return forget_plan.settled(plan, copies)


def finish(store: Store) -> None:
    """The part that can be done again. The caller holds the maintenance lock."""
    if (project_id := store.forgotten.unfinished()) is None:
        return
    retraction.rewrite(store)
    with store.transaction():
        if project_id:  # only now: its kept exports had to be written first
            _erase_project(store, project_id)
        # An installed Skill lies in its project, and so was indexed with it.
        removed = [copy.path for copy in store.copies.all() if copy.kind == "skill" and not os.path.exists(copy.path)]
        store.erasure.indexed_files(removed)
        store.copies.drop(removed)  # the path holds the Skill's name, which is made of the user's words
        store.erasure.leftovers()
        for project in store.projects.in_use():
            store.tasks.queue(Job.LAYERS, project.id)
        store.mark_reset()
    shared_pages.mirror(store)
    with suppress(FileNotFoundError):
        os.truncate(locations.sidecar_log(), 0)
    database_file.compact(store.path)
    _replace_snapshots(store)
    store.forgotten.set_unfinished(None)


def _erase(store: Store, loss: Loss) -> None:
    memory_ids, erasure = [memory.id for memory in loss.memories], store.erasure
    phrases, names = phrases_of(store, loss.memories), erasure.names_in(memory_ids, loss.turn_ids)
    erasure.memories(memory_ids)
    erasure.skills([skill.id for skill in loss.skills])
    _erase_turns(store, loss)
    erasure.names(names, phrases)
    erasure.repeats(telling(phrases))
    store.changes.begin("Forgot", undoable=False)
    store.mark_reset()


def _erase_turns(store: Store, loss: Loss) -> None:
    touched = store.traces.sessions_of_turns(loss.turn_ids)
    store.turns.erase(loss.turn_ids)
    store.erasure.around_turns(loss.turn_ids, touched)
    store.erasure.sessions([session.id for session in loss.sessions])
    for session_id in set(touched) - {session.id for session in loss.sessions}:
        store.sessions.count_turns(session_id, 0)
        store.tasks.queue(Job.DIGEST, session_id)
    for session in loss.sessions:
        store.forgotten.add_session(session.agent, session.native_id)
    for mark in store.bookmarks.of_sessions(native_ids := [session.native_id for session in loss.sessions]):
        ingest.forget_in(mark, native_ids)
        store.bookmarks.save(mark)


def _erase_project(store: Store, project_id: int) -> None:
    """The global rules that were said in it move to the project of no folder."""
    for export in store.deliveries.kept_exports():
        if (project := store.projects.find(repository.places(export.folder))) and project.id == project_id:
            store.deliveries.release_export(export.path)
    if spared := [memory.id for memory in store.memories.of(project_id) if memory.project_id == project_id]:
        store.erasure.move_memories(spared, home := project_at(store, "").id)
        if home == project_id:
            return
    store.erasure.project(project_id)


def _replace_snapshots(store: Store) -> None:
    """The new one comes first, if there is room for that."""
    if not store.snapshots.all():
        store.snapshots.drop_all()
        return
    try:
        store.snapshots.drop_all(but=store.snapshots.take(Reason.FORGET))
    except database_file.NoRoomError:
        store.snapshots.drop_all()
        with suppress(database_file.NoRoomError):  # `doctor` and `snapshots` tell of it
            store.snapshots.take(Reason.FORGET)
