"""From logs to stored turns. A page and its bookmark commit together, so a killed sync repeats nothing."""

import json
import os
import sqlite3
from collections.abc import Collection, Iterable, Iterator
from dataclasses import replace
from pathlib import PurePath

from memtui.core import sessions_off
from memtui.log_records import Bookmark, Conversation
from memtui.records import Role
from memtui.sources import worktrees, wsl
from memtui.sources.cleaning import clean
from memtui.sources.discovery import Log
from memtui.sources.jsonl import first_folder
from memtui.sources.projects import project_at
from memtui.sources.protocol import Page, UnreadableError
from memtui.sources.redaction import redact
from memtui.sources.transcript import WORKING_FOLDER
from memtui.store import Store

UNREADABLE = "cannot be read"  # the prefix of a bookmark's problem when the whole log was skipped
EXCLUDED = "excluded"  # in a bookmark's state: the exclusions under which some of the log was passed over
_SCRIPTED = "scripted"  # in a bookmark's state: the settings under which prompts from an SDK were read
_TURNS_AT_ONCE = 1000
_OPEN_QUESTIONS = "asks:"  # the prefix of the only state entries that hold a conversation's words


def unread(store: Store, logs: Iterable[Log]) -> list[Log]:
    """The logs with something new, the oldest first: a turn that a resume copied stays with its first session."""
    stamps = store.bookmarks.stamps()
    changed = {log.name: log for log in logs if stamps.get(bookmark_name(log)) != log.stamp}
    return sorted(changed.values(), key=lambda log: log.modified)


def read_log(store: Store, log: Log) -> Iterator[float]:
    """Store what is new in the log, and after each page yield the share that is done.

    A fault in the log is noted in its bookmark. A fault in the store is raised.
    """
    name, agent = bookmark_name(log), log.source.agent
    mark = store.bookmarks.get(name)
    if not mark or mark.agent != agent or _settings_changed(log, mark):
        mark = Bookmark(name, agent)
    if not mark.bad_lines:
        mark.problem = ""
    try:
        for page in log.reader.read(log.path, mark):
            page.conversation.cwd = wsl.local_path(page.conversation.cwd)
            _leave_out_excluded(log, page, mark)
            _attribute_scripted(log, page, mark)
            clean(page)
            project_id = _project(store, log, page, mark)
            is_new_project = project_id and not store.sessions.any_in(project_id)
            for part in _parts(page):
                with store.transaction():
                    if project_id:
                        _store(store, agent, part, project_id)
                    if part.progress is not None:
                        store.bookmarks.save(mark)
            if project_id and is_new_project:
                worktrees.adopt_removed(store, project_id)
            if page.progress is not None:
                yield page.progress
    except sqlite3.Error:
        raise
    except Exception as error:  # no log may stop the others
        if os.path.lexists(log.name):
            saved = store.bookmarks.get(name) or Bookmark(name, agent)
            store.bookmarks.save(replace(saved, stamp="", problem=f"{UNREADABLE}: {_reason(error)}"))
    else:
        if mark.problem.startswith(UNREADABLE):
            mark.problem = "an earlier line was not a record"
        with store.transaction():
            store.bookmarks.save(replace(mark, stamp=log.stamp))


def drop_stale_problems(store: Store) -> None:
    """A log that has gone is no longer a problem. Its turns stay."""
    for mark in store.bookmarks.troubled():
        if not os.path.lexists(mark.path):
            store.bookmarks.remove(mark.path)


def forget_in(mark: Bookmark, native_ids: Collection[str]) -> None:
    """Leave only what is needed to pass over the rest of forgotten sessions."""
    mark.state.pop(WORKING_FOLDER, None)
    for name in list(mark.state):
        if name.startswith(_OPEN_QUESTIONS) or (name.startswith("cwd:") and name.removeprefix("cwd:") in native_ids):
            del mark.state[name]
    if (native_id := json.loads(mark.state.get("conversation", "{}")).get("id")) in native_ids:
        mark.state["conversation"] = json.dumps({"id": native_id})


def bookmark_name(log: Log) -> str:
    return log.name if log.name.isascii() else log.name.encode(errors="backslashreplace").decode()


def _reason(error: Exception) -> str:
    if isinstance(error, OSError) and error.strerror:
        return f"{error.strerror}; give your user access to it"
    cause = redact(str(error))[:200].encode(errors="replace").decode()
    return cause if isinstance(error, UnreadableError) else f"{cause}; upgrade memtui, or move the file away"


def _parts(page: Page) -> Iterator[Page]:
    """Split a huge page, such as a log that is read whole: hooks wait while a transaction lasts."""
    starts = range(0, len(page.turns), _TURNS_AT_ONCE) or range(1)
    for start in starts[:-1]:
        yield Page(page.conversation, page.turns[start : start + _TURNS_AT_ONCE], progress=None)
    yield replace(page, turns=page.turns[starts[-1] :])


def _leave_out_excluded(log: Log, page: Page, mark: Bookmark) -> None:
    """A session can move into an excluded project, or reach into it, and leave again."""
    kept = [turn for turn in page.turns if not log.exclusions.cover_turn(turn, page.conversation.cwd)]
    if len(kept) < len(page.turns):
        page.turns, mark.state[EXCLUDED] = kept, log.exclusions.digest


def _settings_changed(log: Log, mark: Bookmark) -> bool:
    """Whether the log must be read again, because a setting that mattered for it has changed."""
    read_under = {EXCLUDED: log.exclusions.digest, _SCRIPTED: log.settings_digest}
    return any(mark.state.get(name, digest) != digest for name, digest in read_under.items())


def _attribute_scripted(log: Log, page: Page, mark: Bookmark) -> None:
    """Prompts that came through an SDK are a program's, except in the folders of `watch.typed_in`."""
    if not any(turn.scripted for turn in page.turns):
        return
    mark.state[_SCRIPTED] = log.settings_digest
    if any(PurePath(page.conversation.cwd).is_relative_to(folder) for folder in log.typed_in):
        return
    kept = []
    for turn in page.turns:
        if not turn.scripted:
            kept.append(turn)
        elif turn.role is Role.HUMAN:
            kept.append(replace(turn, role=Role.PROGRAM))
        else:
            page.disowned.append(turn.key)
    page.turns = kept


def _is_forgotten(store: Store, agent: str, talk: Conversation) -> bool:
    return any(store.forgotten.has_session(agent, native_id) for native_id in {talk.id, talk.log_id})


def _project(store: Store, log: Log, page: Page, mark: Bookmark) -> int | None:
    """The page's project, or None if there is nothing to store."""
    talk = page.conversation
    if any(map(sessions_off.is_marked, {talk.id, talk.log_id})):
        forget_in(mark, [talk.id])
        return None
    known = store.sessions.find(log.source.agent, talk.id)
    if not known and _is_forgotten(store, log.source.agent, talk):
        forget_in(mark, [talk.id])
        return None
    if not known and not page.turns:
        return None
    if page.is_cwd and not talk.cwd:
        talk.cwd = next(filter(page.is_cwd, [*log.exclusions.folders, *store.sessions.folders()]), "")
    began_in = first_folder(mark.state, talk)  # the agent still knows all that it saw there
    if log.exclusions.cover(talk.cwd or (known.cwd if known else "")) or (began_in and log.exclusions.cover(began_in)):
        mark.state[EXCLUDED] = log.exclusions.digest
        return None
    return known.project_id if known and (known.cwd or not talk.cwd) else project_at(store, talk.cwd, talk.remote).id


def _store(store: Store, agent: str, page: Page, project_id: int) -> None:
    session_id, before = store.sessions.save(agent, page.conversation, project_id), store.turns.last_id()
    changed = store.turns.add(agent, session_id, page.turns) + store.turns.complete(agent, page.outcomes)
    if changed:
        store.sessions.count_turns(session_id, before)
        store.tasks.follow_up(session_id, before)
    if store.turns.last_id() - before < len(page.turns):  # some were stored before
        store.attribution.correct(agent, session_id, page.turns)
    store.attribution.disown(agent, session_id, page.disowned)
    for rewind in page.rewinds:
        store.attribution.rewind(agent, page.conversation.log_id, rewind)
